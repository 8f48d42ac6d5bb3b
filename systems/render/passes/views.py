"""Draws each camera's view, with the subviews in it."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import replace
from functools import partial

import esper

from tain.systems.render.frame import Frame
from tain.systems.render.gl.textures import Target
from tain.systems.render.occlusion import occlusion_of
from tain.systems.render.passes.inspection import StencilLevels
from tain.systems.render.passes.post import needs_post
from tain.systems.render.passes.uploads import measure_from
from tain.systems.render.replays import draw_tree
from tain.systems.render.stencil import Destination, StencilRenderer
from tain.systems.render.tracer.shots import trace_shot
from tain.systems.views.culling import cull
from tain.systems.views.plan import Shot
from tain.systems.views.view import EVERYWHERE


class ViewPass(esper.Processor):
    """Gives each shot its picture, as linear light if a later pass will work on it."""

    name = "views"

    def process(self, frame: Frame) -> None:
        frame.pictures = [draw_shot(frame, number, shot) for number, shot in enumerate(frame.shots)]


def draw_shot(frame: Frame, name: Hashable, shot: Shot) -> Target:
    """Draw any shot on the canvas of this name. `post.finish_shot` makes the result fit to be shown."""
    measure_from(frame, shot.origin)
    canvas = frame.canvas(name, shot.lens.size, frame.samples)
    if needs_post(frame, shot):
        into = Destination(canvas.target("picture", "half"), "light")
    else:
        into = Destination(canvas.target("picture", "srgb"))
    frame.stats.views += len(shot.visible.views)
    inspecting = frame.inspect == "stencil"
    kind = StencilLevels if inspecting else StencilRenderer
    ambient, for_rays = occlusion_of(frame, name, shot)
    traced = trace_shot(frame, name, shot, into.target, for_rays) if frame.traced else None
    bounces = shot.camera.bounces
    stencil = kind(
        frame.painter, frame.lighting, canvas, shot.visible, bounces, frame.probes, traced=traced, ambient=ambient
    )
    stencil.measure_from = None if traced else partial(measure_from, frame)
    if inspecting or frame.settings.stencil:
        draw_tree(frame, stencil, shot.visible.views[0], shot.lens, into)
    else:
        _draw_leaking(frame, shot, into, stencil)
    return into.target


def _draw_leaking(frame: Frame, shot: Shot, into: Destination, stencil: StencilRenderer) -> None:
    """With the stencil off, the first subviews go all over the backdrop, and the scene is drawn on top."""
    root, clips = shot.visible.views[0], frame.settings.clips
    leaks = [
        replace(
            view,
            matrix=root.matrix @ view.subview.inverse,
            scissor=root.scissor,
            clip_plane=view.front if clips else EVERYWHERE,
            weight=root.weight,
            children=(),
            near=0.0,
        )
        for view in root.children
        if view.subview
    ]
    stencil.begin(root, shot.lens, into.target)
    if frame.lighting.show_sky:
        stencil.draw_sky(root)
    if leaks:
        leaking = replace(stencil, visible=cull(frame.scene, leaks, shot.lens.size, clips))
        for view in leaks:
            leaking.draw_opaque(view, into.stores, {}, masked=False)
        stencil.device.clear(depth=1.0)
        stencil.load()
    stencil.draw_view(root, into, sky=False)
