"""From each camera's picture to the frame: samples averaged, effects run, tones mapped, viewports placed."""

from __future__ import annotations

from collections.abc import Hashable

import esper

from tain.components.camera import PostEffect
from tain.systems.render.bloom import bloom_strength, draw_glow, set_bloom
from tain.systems.render.frame import Frame
from tain.systems.render.gl.device import FLAT
from tain.systems.render.gl.program import Program
from tain.systems.render.gl.textures import Target
from tain.systems.render.programs import UNITS
from tain.systems.render.shader_keys import LayerKey, PostKey
from tain.systems.views.depth import depth_slices, slabs_of
from tain.systems.views.plan import Shot


class PostPass(esper.Processor):
    """Fills `frame.output`."""

    name = "post"

    def process(self, frame: Frame) -> None:
        pictures = [finish_shot(frame, number, shot, frame.pictures[number]) for number, shot in enumerate(frame.shots)]
        covered = frame.shots[0].box == (0, 0, *frame.size)
        if frame.window is None and covered and pictures[0].size == frame.size:
            frame.output = pictures[0]
        else:
            frame.output = frame.window or frame.canvas("output", frame.size).target("picture", "srgb", depth=False)
        if not covered:
            frame.output.open()
            frame.painter.device.clear((0, 0, 0, 1))
        for shot, picture in zip(frame.shots, pictures, strict=True):
            if picture is not frame.output:
                picture.copy_to(frame.output, shot.box)


def _effect(frame: Frame, shot: Shot) -> PostEffect | None:
    has_effect = shot.entity in frame.world.having(PostEffect)
    return frame.world.get(shot.entity, PostEffect) if shot.entity and has_effect else None


def needs_post(frame: Frame, shot: Shot) -> bool:
    """Whether a shot is drawn as linear light, for a shader to finish."""
    finished = shot.camera.tone_map != "none" or _effect(frame, shot) is not None or bloom_strength(frame, shot) > 0
    return frame.inspect != "stencil" and (finished or _dims_glare(frame, shot))


def _dims_glare(frame: Frame, shot: Shot) -> bool:
    """Whether a blend may dim light that is brighter than white, which an 8-bit target would have cut off first."""
    scene, lighting = frame.scene, frame.lighting
    glossy = frame.planner.subviews.dims_by_blending
    if not (frame.quality.keeps_glare and (glossy or scene.has_translucent)):
        return False
    daylight = lighting.ambient + sum(max(sun.color) for sun in lighting.suns + lighting.thrown)
    unbounded = lighting.lamps or (lighting.sky and lighting.sky.hdr) or scene.has_emissive
    return bool(unbounded) or max(daylight, 1) * shot.camera.exposure > 1


def post_program(frame: Frame, shot: Shot) -> Program:
    """Get ready to finish a shot."""
    effect = _effect(frame, shot)
    key = PostKey(shot.camera.tone_map, effect is not None, shot.lens.orthographic, bloom_strength(frame, shot) > 0)
    return frame.painter.screen_program("post.frag", key, effect.shader if effect else None)


def _describe_depth(program: Program, frame: Frame, shot: Shot) -> None:
    """Say how to get distances from the depth buffer."""
    depths = depth_slices(shot.camera.bounces)[0]
    slabs = slabs_of(frame.scene, shot.visible.views[0], shot.visible.seen[0], depths)
    distances = [slab.distances for slab in slabs] or [shot.camera.depth_range]
    program.set("u_slice", (*depths, len(distances)))
    program.set("u_slabs", [distance for ends in distances for distance in ends])


def _resolve(frame: Frame, picture: Target, averaged: Target) -> None:
    """Average each pixel's samples as linear light."""
    assert picture.color is not None
    if picture.color.format != "srgb":
        picture.copy_to(averaged, averaged.box, depth=averaged.depth is not None)
        return
    averaged.open()
    frame.painter.device.apply(FLAT)
    picture.color.bind(UNITS["u_layer"], frame.painter.images.sampler("nearest"))
    frame.painter.screen_program("resolve.frag", LayerKey(picture.color.samples))
    frame.painter.cover()


def finish_shot(frame: Frame, name: Hashable, shot: Shot, picture: Target) -> Target:
    """What `draw_shot` drew under this name, in sRGB and with one sample to a pixel."""
    assert picture.color is not None
    is_linear = picture.color.format != "srgb"
    if frame.samples == 1 and not is_linear:
        return picture
    painter, canvas = frame.painter, frame.canvas(name, shot.lens.size, frame.samples)
    has_effect = _effect(frame, shot) is not None
    if frame.samples > 1:
        averaged = canvas.target("picture", picture.color.format, resolved=True, depth=has_effect)
        _resolve(frame, picture, averaged)
        picture = averaged
    if not is_linear:
        return picture
    assert picture.color is not None
    if blooms := bloom_strength(frame, shot):
        draw_glow(frame, name, shot, picture.color)
    finished = canvas.target("finished", "srgb", resolved=True, depth=False)
    finished.open()
    painter.device.apply(FLAT)
    picture.color.bind(UNITS["u_layer"], painter.images.sampler("linear"))
    if picture.depth:
        picture.depth.bind(UNITS["u_depth"], painter.images.sampler("nearest"))
    program = post_program(frame, shot)
    if has_effect:
        _describe_depth(program, frame, shot)
    if blooms:
        set_bloom(program, frame, shot)
    program.set("resolution", shot.lens.size)
    painter.cover()
    return finished
