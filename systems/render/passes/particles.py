"""Puts the particles on the device, for every view to draw."""

import esper

from tain.systems.particles.clouds import CloudWatcher
from tain.systems.render.frame import Frame
from tain.systems.render.particle_buffers import ParticleBuffers


class ParticlePass(esper.Processor):
    """Gives the painter its `particles`, or None."""

    name = "particles"

    def __init__(self) -> None:
        self._watcher = CloudWatcher()

    def process(self, frame: Frame) -> None:
        painter, clouds = frame.painter, self._watcher.follow(frame.world, frame.poses.behind if frame.poses else 0.0)
        painter.particles = None
        if clouds is not None and frame.inspect != "stencil":
            painter.particles = painter.uploaded.get(("particles",), lambda: ParticleBuffers(painter.device))
            painter.particles.hold(clouds)
