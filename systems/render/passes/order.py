"""The passes of a frame, in order."""

import esper

from tain.systems.render.passes.cubemaps import CubemapPass
from tain.systems.render.passes.inspection import InspectionPass
from tain.systems.render.passes.overlay import OverlayPass
from tain.systems.render.passes.particles import ParticlePass
from tain.systems.render.passes.planning import FollowWorld, PlanViews
from tain.systems.render.passes.post import PostPass
from tain.systems.render.passes.screens import ScreenPass
from tain.systems.render.passes.shadows import ShadowPass
from tain.systems.render.passes.uploads import UploadPass
from tain.systems.render.passes.views import ViewPass


def standard_passes() -> list[esper.Processor]:
    """New passes for one renderer. The first two use no GL."""
    return [
        FollowWorld(),
        PlanViews(),
        UploadPass(),
        ParticlePass(),
        ShadowPass(),
        ScreenPass(),
        CubemapPass(),
        ViewPass(),
        PostPass(),
        InspectionPass(),
        OverlayPass(),
    ]
