"""Puts the scene, its lights and its sky on the device."""

import math

import esper
import numpy as np

from tain.components.camera import PostEffect
from tain.systems.render.cubes import given_cube
from tain.systems.render.frame import Frame
from tain.systems.render.gl.buffers import Buffer
from tain.systems.render.occlusion import any_occlusion
from tain.systems.render.passes.post import post_program
from tain.systems.render.programs import BLOCKS, UNITS
from tain.systems.render.shader_keys import LightKey
from tain.systems.scene.scene import Origin
from tain.systems.views.shadows import measured_from

_NO_HARMONICS = [0.0] * 36


class _LightBlock(Buffer):
    made_from: object = None


class UploadPass(esper.Processor):
    """Uploads what every later pass reads."""

    name = "uploads"

    def __init__(self) -> None:
        self._described: tuple[object, ...] = ()

    def process(self, frame: Frame) -> None:
        painter, lighting, scene = frame.painter, frame.lighting, frame.scene
        painter.begin(scene, frame.planner.subviews.gloss_maps, frame.quality, frame.world.time, frame.shots[0].origin)
        for shot in frame.shots:
            if shot.entity in frame.world.having(PostEffect):
                post_program(frame, shot)  # a bad one is found now, before the last picture has been drawn over
        harmonics, side_power = _NO_HARMONICS, 0.0
        if lighting.sky:
            sky = given_cube(painter, lighting.sky)
            if lighting.sky_light or scene.has_metal or scene.has_chrome:
                sky.prefilter(painter)
            if lighting.sky_light:
                harmonics = [part for color in (sky.harmonics * lighting.sky_light).tolist() for part in (*color, 0.0)]
            sky.texture.bind(UNITS["u_sky"], painter.images.sampler("trilinear"))
            sky.texture.bind(UNITS["u_backdrop"], painter.images.sampler("linear"))
            side_power = math.log2(sky.side)
        sky_numbers = (lighting.sky_light, lighting.sky_light or 1, side_power, 0)
        fog = lighting.fog or (0, 0, 0, 0)
        frame.surroundings = [*lighting.background, lighting.ambient, *fog, *sky_numbers, *harmonics]
        upload_lights(frame)
        described = (
            lighting,
            frame.shadows.close_maps,
            frame.shadows.translucent,
            frame.planner.subviews.changes_lengths,
            any_occlusion(frame),
        )
        if described != self._described:
            self._described = described
            painter.light_with(_light_key(frame))
        sky_state = lighting.sky and (lighting.sky, lighting.sky.revision)
        numbers = frame.surroundings, frame.shadows.numbers
        frame.light_state = (numbers, painter.lights, sky_state, painter.programs.edition, frame.quality)


def measure_from(frame: Frame, origin: Origin) -> None:
    """Have the device hold the scene and its lights relative to this point."""
    if origin != frame.painter.origin:
        frame.painter.measure_from(origin)
        upload_lights(frame)


def upload_lights(frame: Frame) -> None:
    """Give shaders the lights, as measured from the painter's origin."""
    block = frame.targets.get(("lights",), lambda: _LightBlock(frame.painter.device))
    made_from = frame.surroundings, frame.shadows.numbers, frame.painter.origin
    if made_from != block.made_from:
        block.made_from = made_from
        numbers = frame.surroundings + measured_from(frame.painter.origin, frame.shadows.numbers, frame.lighting)
        block.fill(np.array(numbers, np.float32))
    block.bind_block(BLOCKS["LightBlock"])


def _light_key(frame: Frame) -> LightKey:
    lighting = frame.lighting
    shadowed = [lamp for lamp in lighting.lamps if lamp.shadows]
    return LightKey(
        suns=len(lighting.suns),
        shadowed_suns=sum(sun.shadows for sun in lighting.suns),
        thrown=len(lighting.thrown),
        lamps=len(lighting.lamps),
        shadowed_lamps=len(shadowed),
        shadowed_points=sum(lamp.axis is None for lamp in shadowed),
        thrown_lamps=lighting.thrown_lamp_slots,
        spots=any(lamp.axis for lamp in lighting.lamps),
        close_maps=frame.shadows.close_maps or None,
        translucent_shadows=frame.shadows.translucent,
        fog=lighting.fog is not None,
        scaled_fog=lighting.fog is not None and frame.planner.subviews.changes_lengths,
        sky=lighting.sky is not None,
        sky_light=bool(lighting.sky_light),
        shows_sky=lighting.show_sky,
        occlusion=any_occlusion(frame),
    )
