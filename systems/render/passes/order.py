"""The passes of a frame, in order."""

from collections.abc import Mapping, Sequence

import esper

from tain.core.errors import NotFoundError, suggestion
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


def pass_name(each: esper.Processor) -> str:
    """A pass's `name`, or else the name of its class."""
    return getattr(each, "name", type(each).__name__)


def with_added(passes: Sequence[esper.Processor], added: Mapping[esper.Processor, str]) -> list[esper.Processor]:
    """A renderer's passes with a world's, each just before the one that it names, which may be another of those."""
    merged, waiting = list(passes), dict(added)
    while waiting:
        names = [pass_name(each) for each in merged]
        ready = next((each for each, before in waiting.items() if before in names), None)
        if ready is None:
            raise _unplaced(waiting, names)
        merged.insert(names.index(waiting.pop(ready)), ready)
    return merged


def _unplaced(waiting: Mapping[esper.Processor, str], names: list[str]) -> Exception:
    waiting_names = [pass_name(each) for each in waiting]
    for each, before in waiting.items():
        if before not in waiting_names:
            return NotFoundError(
                f"the pass {pass_name(each)!r} is to come before {before!r}, but no pass has that name; "
                f"there are {names}.{suggestion(str(before), names)}"
            )
    return ValueError(f"the passes {waiting_names} name only each other as `before`; one must name one of {names}")
