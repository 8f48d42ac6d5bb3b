"""The passes that use no GL."""

import esper

from tain.systems.render.frame import Frame
from tain.systems.views.lights import Lights
from tain.systems.views.plan import plan_shots
from tain.systems.views.shadows import plan_shadows


class FollowWorld(esper.Processor):
    """Brings world matrices, batches, mirror planes and reflection matrices up to date."""

    name = "scene"

    def process(self, frame: Frame) -> None:
        frame.scene.update(frame.world, frame.poses)


class PlanViews(esper.Processor):
    """Plans the views of the cameras, their mirrors and the lights."""

    name = "planning"

    def __init__(self) -> None:
        self._lights = Lights()

    def process(self, frame: Frame) -> None:
        frame.shots = plan_shots(frame.world, frame.scene, frame.size, frame.quality)
        frame.lighting = self._lights.update(frame.world, frame.scene)
        frame.shadows = plan_shadows(frame.scene, frame.lighting, frame.quality, frame.shots)
