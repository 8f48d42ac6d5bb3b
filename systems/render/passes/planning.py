"""The passes that use no GL."""

import esper

from tain.systems.render.frame import Frame
from tain.systems.scene.lights import Lights
from tain.systems.tracing.optics import traced_entities
from tain.systems.views.screens import plan_screens
from tain.systems.views.shadows import plan_shadows


class FollowWorld(esper.Processor):
    """Brings world matrices, batches and subviews up to date."""

    name = "scene"

    def process(self, frame: Frame) -> None:
        frame.planner.update(frame.world, frame.settings, frame.poses, frame.quality.traces)
        if frame.quality.traces:
            frame.traced = traced_entities(frame.world, frame.scene)


class PlanViews(esper.Processor):
    """Plans the views of the cameras, their subviews, the screens and the lights."""

    name = "planning"

    def __init__(self) -> None:
        self._lights = Lights()

    def process(self, frame: Frame) -> None:
        frame.shots = frame.planner.camera_shots(frame.world, frame.size, frame.quality)
        if frame.stand_in is not None:
            detail = frame.shots[0].lens.size[0] / frame.shots[0].box[2]
            frame.shots = [frame.planner.shot(frame.stand_in, (0, 0, *frame.size), frame.quality.views, detail)]
        for name, shot in frame.offscreen_shots.items():
            frame.offscreen_shots[name] = shot.sharing_origin(frame.shots[0])
        shots = frame.lit_shots = frame.all_shots
        frame.feeds = plan_screens(frame.world, frame.planner, shots, frame.quality)
        for level in frame.feeds:
            shots += [feed.shot for feed in level]
        frame.lighting = self._lights.update(frame.world, frame.scene)
        frame.shadows = plan_shadows(frame.scene, frame.lighting, frame.quality, shots)
