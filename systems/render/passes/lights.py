"""Puts the scene, its lights and its sky on the device."""

import math

import esper
import numpy as np

from tain.components.camera import PostEffect
from tain.systems.render.cubes import given_cube
from tain.systems.render.drawable import defines_of
from tain.systems.render.frame import Frame
from tain.systems.render.gl.buffers import Buffer
from tain.systems.render.passes.post import post_program
from tain.systems.render.programs import BLOCKS, UNITS


class LightPass(esper.Processor):
    """Uploads what every later pass reads."""

    name = "uploads"

    def __init__(self) -> None:
        self._numbers: list[float] = []
        self._described: tuple[object, ...] = ()

    def process(self, frame: Frame) -> None:
        painter, lighting, scene = frame.painter, frame.lighting, frame.scene
        painter.begin(scene, frame.quality, frame.world.time)
        for shot in frame.shots:
            if shot.entity and frame.world.has(shot.entity, PostEffect):
                post_program(frame, shot)  # a bad one is found now, before the last picture has been drawn over
        harmonics, side_power = [0.0] * 36, 0.0
        if lighting.sky:
            sky = given_cube(painter, lighting.sky)
            if lighting.sky_light or scene.has_metal or scene.has_chrome:
                sky.prefilter(painter)
            if lighting.sky_light:
                harmonics = np.pad(sky.harmonics * lighting.sky_light, ((0, 0), (0, 1))).ravel().tolist()
            sky.texture.bind(UNITS["u_sky"], painter.images.sampler("trilinear"))
            sky.texture.bind(UNITS["u_backdrop"], painter.images.sampler("linear"))
            side_power = math.log2(sky.side)
        numbers = [
            *(*lighting.background, lighting.ambient),
            *(lighting.fog or (0, 0, 0, 0)),
            *(lighting.sky_light, lighting.sky_light or 1, side_power, 0),
            *harmonics,
            *frame.shadows.numbers,
        ]
        block = frame.targets.get(("lights",), lambda: Buffer(painter.device))
        if numbers != self._numbers or not block.nbytes:
            self._numbers = numbers
            block.fill(np.array(numbers, np.float32))
        block.bind_block(BLOCKS["LightBlock"])
        if (lighting, frame.shadows.close_maps) != self._described:
            self._described = (lighting, frame.shadows.close_maps)
            painter.light_with(_defines(frame))
        sky_state = lighting.sky and (lighting.sky, lighting.sky.revision)
        frame.light_state = (numbers, painter.lighting, sky_state, painter.programs.edition, frame.quality)


def _defines(frame: Frame) -> str:
    lighting = frame.lighting
    shadowed = [lamp for lamp in lighting.lamps if lamp.shadows]
    counts = {
        "SUNS": len(lighting.suns),
        "SHADOWED_SUNS": sum(sun.shadows for sun in lighting.suns),
        "THROWN": len(lighting.thrown),
        "LAMPS": len(lighting.lamps),
        "SHADOWED_LAMPS": len(shadowed),
        "SHADOWED_POINTS": sum(lamp.axis is None for lamp in shadowed),
    }
    features = {
        "SPOTS": any(lamp.axis for lamp in lighting.lamps),
        "CLOSE_MAPS": frame.shadows.close_maps,
        "FOG": lighting.fog,
        "SKY": lighting.sky,
        "SKY_LIGHT": lighting.sky_light,
        "SHOWS_SKY": lighting.show_sky,
    }
    return " ".join([*(f"{name}={count}" for name, count in counts.items()), defines_of(features)])
