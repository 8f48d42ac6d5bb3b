"""Draws each camera's view, with the flat mirrors in it."""

from __future__ import annotations

from dataclasses import replace

import esper

from tain.systems.render.frame import Frame
from tain.systems.render.gl.textures import Target
from tain.systems.render.passes.inspection import StencilLevels
from tain.systems.render.passes.lights import upload_lights
from tain.systems.render.passes.post import needs_post
from tain.systems.render.tree import Tree
from tain.systems.views.culling import cull
from tain.systems.views.finish import switches
from tain.systems.views.plan import Shot
from tain.systems.views.view import EVERYWHERE


class MirrorPass(esper.Processor):
    """Gives each shot its picture, as linear light if a later pass will work on it."""

    name = "mirrors"

    def process(self, frame: Frame) -> None:
        frame.pictures = [_draw(frame, number, shot) for number, shot in enumerate(frame.shots)]


def _draw(frame: Frame, number: int, shot: Shot) -> Target:
    if shot.origin != frame.painter.origin:
        frame.painter.measure_from(shot.origin)
        upload_lights(frame)
    canvas, root = frame.canvas(number, shot.lens.size, frame.samples), shot.sight.views[0]
    format, stores = ("half", "STORES_LIGHT") if needs_post(frame, shot) else ("srgb", "")
    target = canvas.target("picture", format)
    frame.stats.views += len(shot.sight.views)
    inspecting = frame.inspect == "stencil"
    kind = StencilLevels if inspecting else Tree
    tree = kind(frame.painter, frame.lighting, canvas, shot.sight, shot.camera.bounces, frame.shines)
    if inspecting or switches(frame.world).stencil:
        tree.draw(root, shot.lens, target, stores)
    else:
        _draw_leaking(frame, shot, target, stores, tree)
    return target


def _draw_leaking(frame: Frame, shot: Shot, target: Target, stores: str, tree: Tree) -> None:
    """The lesson without a stencil: first reflections go all over the backdrop, and the scene is drawn on top."""
    root, clipped = shot.sight.views[0], switches(frame.world).clipping != "off"
    leaks = [
        replace(
            view,
            matrix=root.matrix @ view.mirror.reflection,
            scissor=root.scissor,
            clip_plane=view.front if clipped else EVERYWHERE,
            weight=root.weight,
            children=(),
            near=0.0,
        )
        for view in root.children
        if view.mirror
    ]
    tree.lens = shot.lens
    tree.clear(root, target)
    if frame.lighting.show_sky:
        tree.draw_sky(root)
    if leaks:
        leaking = replace(tree, sight=cull(frame.scene, leaks, shot.lens.size, clipped))
        for view in leaks:
            leaking.draw_solids(view, stores, {}, masked=False)
        tree.device.clear(depth=1.0)
        tree.load()
    tree.draw_view(root, target, stores, 0, sky=False)
