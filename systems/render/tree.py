"""Draws a view and, by the stencil, every mirror in it."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np

from tain.core.entity import Entity
from tain.core.maths import Array
from tain.systems.render.blur import ORTHOGRAPHIC_DISTANCE, blurred, readable_pixels
from tain.systems.render.canvas import Canvas
from tain.systems.render.gl.device import Pipeline
from tain.systems.render.gl.textures import Sampler, Target, TextureCube
from tain.systems.render.painter import MASK, Painter
from tain.systems.render.programs import UNITS, Variant
from tain.systems.views.batches import Batch
from tain.systems.views.culling import Draw, Sight, draws
from tain.systems.views.depth import GAP, depth_slices, slabs_of
from tain.systems.views.finish import Finish
from tain.systems.views.lights import Lighting
from tain.systems.views.ordering import FEW, far_to_near
from tain.systems.views.view import EVERYWHERE, Lens, View

SKY_DISTANCE = 60000.0
_SKY_VARIANT = Variant("sky.vert", "sky.frag", "")
_OUTSIDE = (0.0, 0.0, 0.0, -1.0)  # what a layer holds outside its mirror


def _at_any_level(**state: object) -> tuple[Pipeline, Pipeline]:
    """A pipeline for the camera's own view, which needs no stencil test, and one for mirrors."""
    return Pipeline(**state), Pipeline(stencil="test", **state)  # type: ignore[arg-type]


_OPAQUE = _at_any_level()
_SKY = _at_any_level(writes_depth=False)
_SEE_THROUGH = _at_any_level(writes_depth=False, blend="keep")
# The bias lets a mirror win over the wall that it lies on.
_MARK = Pipeline("less_equal", writes_depth=False, stencil="raise", bias=(-0.02, -4))
_COVER = Pipeline("always", stencil="lower")


@lru_cache
def _varied(pipeline: Pipeline, writes_color: bool, blend: str | None, clamps_depth: bool) -> Pipeline:
    return replace(pipeline, writes_color=writes_color, blend=blend, clamps_depth=clamps_depth)


class Stage(NamedTuple):
    """A view, or one of its slabs, with its range of depth and what there is to draw in it."""

    view: View
    depths: tuple[float, float]
    draws: list[Draw]


class Shine(NamedTuple):
    """How a curved mirror is drawn: its cubemap, its role's defines and its `u_chrome`."""

    cubemap: TextureCube
    sampler: Sampler
    role: str
    numbers: tuple[float, ...]


@dataclass
class Tree:
    """Draws the views of a `Sight`. A curved mirror reflects in those of a level that it has a `Shine` for."""

    painter: Painter
    lighting: Lighting
    canvas: Canvas
    sight: Sight
    bounces: int
    shines: Mapping[tuple[Entity, int], Shine] = field(default_factory=dict)
    fine: bool = True

    def __post_init__(self) -> None:
        self.painter.fine = self.fine
        self.device, self.scene = self.painter.device, self.painter.scene
        self.slices = depth_slices(self.bounces)
        self.draws = dict(zip(self.sight.views, draws(self.scene, self.sight.seen), strict=True))
        self.stages = {view: self._stages_of(view, seen) for view, seen in zip(*self.sight, strict=True)}
        self.load()

    def _stages_of(self, view: View, seen: Array) -> list[Stage]:
        slabs = slabs_of(self.scene, view, seen, self.slices[view.level])
        if not slabs:
            return [Stage(view, self.slices[view.level], self.draws[view])]
        lists = draws(self.scene, np.array([slab.seen for slab in slabs]))
        return [Stage(slab.view, slab.depths, its) for slab, its in zip(slabs, lists, strict=True)]

    def load(self) -> None:
        """Give the painter the views."""
        self.painter.load([stage.view for stages in self.stages.values() for stage in stages])

    def stages_with(self, view: View, batch: Batch) -> list[Stage]:
        """Those of a view's stages that a batch reaches into, nearest first."""
        stages = self.stages[view]
        return stages if len(stages) == 1 else [each for each in stages if any(batch is draw[0] for draw in each.draws)]

    def draw(self, root: View, lens: Lens, target: Target, stores: str = "") -> None:
        """Fill a target with one of the trees. `stores` is the define for what its texture holds beside colour."""
        self.lens = lens
        self.clear(root, target)
        self.draw_view(root, target, stores, 0)

    def clear(self, root: View, target: Target) -> None:
        """Open a target and clear it to the background."""
        target.open()
        self.device.clear(self.backdrop(root), depth=1.0)

    def backdrop(self, view: View) -> tuple[float, ...] | None:
        """The colour that a view starts as; None if a sky will be painted."""
        if self.lighting.show_sky:
            return None
        (red, green, blue), weight = self.lighting.background, view.weight
        return red * weight[0], green * weight[1], blue * weight[2], SKY_DISTANCE

    def enter(self, stage: Stage) -> None:
        """Draw through a view, in its box and its range of depth."""
        self.painter.look_through(stage.view)
        self.device.scissor(stage.view.scissor)
        self.device.depth_range(stage.depths)

    def draw_view(self, view: View, target: Target, stores: str, layers: int, sky: bool = True) -> None:
        """Solid things, then mirrors, then the sky in what is left, then see-through things."""
        entered: dict[Entity | None, list[View]] = {}
        for child in view.children:
            assert child.mirror is not None
            entered.setdefault(child.mirror.entity, []).append(child)
        see_through = self.draw_solids(view, stores, entered)
        for child in view.children:
            assert child.mirror is not None
            if self.scene.finishes[child.mirror.entity].alpha != "blend":
                self.draw_mirror(view, child, target, stores, layers)
        if sky and self.lighting.show_sky:
            self.draw_sky(view)
        if see_through:
            self.draw_see_through(view, see_through, entered, target, stores, layers)

    def draw_solids(
        self, view: View, stores: str, entered: Mapping[Entity | None, list[View]], masked: bool = True
    ) -> list[Draw]:
        """Draw all that hides what is behind it, but the faces that will be mirrors. Returns the rest."""
        self.device.apply(_OPAQUE[masked and view.level > 0], view.level)
        for stage in self.stages[view]:
            self.enter(stage)
            for batch, first, count in stage.draws:
                if batch.look.alpha == "blend":
                    continue
                if batch.entity in entered:
                    self._draw_plain_faces(view, batch, stores, entered[batch.entity])
                else:
                    self.ready(view, batch, stores)
                    self.painter.draw(batch, first, count, None if batch.look.two_sided else "back")
        return [draw for draw in self.draws[view] if draw[0].look.alpha == "blend"]

    def ready(self, view: View, batch: Batch, role: str) -> None:
        """Get a batch ready to draw, with its cubemap if it has one."""
        shine = self.shines.get((batch.entity, view.level)) if batch.entity and view.level < self.bounces else None
        if shine is None:
            self.painter.program_for(batch, role)
            return
        numbers, origin = shine.numbers, self.painter.origin
        if any(origin):
            numbers = (*numbers[:4], *np.subtract(numbers[4:7], origin).tolist(), *numbers[7:])
        self.painter.program_for(batch, f"{role} {shine.role}").set("u_chrome", numbers)
        shine.cubemap.bind(UNITS["u_cubemap"], shine.sampler)
        shine.cubemap.bind(UNITS["u_distances"], self.painter.images.sampler("nearest"))

    def _draw_plain_faces(self, view: View, batch: Batch, role: str, entered: list[View]) -> None:
        """The faces of a mirror that get no view, and so show their own material."""
        faces = range(len(batch.look.geometry.faces or ()))
        if len(faces) > len(entered):
            self.ready(view, batch, role)
            for face in sorted(set(faces) - {child.mirror.face for child in entered if child.mirror}):
                self.painter.draw_face(batch, face, batch.first, None if batch.look.two_sided else "back")

    def draw_sky(self, view: View) -> None:
        """Paint the sky where nothing of this view has been drawn."""
        self.enter(self.stages[view][0])
        beyond = self.slices[view.level][1] + GAP / 2
        self.device.depth_range((beyond, beyond))
        self.device.apply(_SKY[view.level > 0], view.level)
        self.painter.programs.get(_SKY_VARIANT).use()
        self.painter.cover()

    def draw_see_through(
        self,
        view: View,
        batches: list[Draw],
        entered: Mapping[Entity | None, list[View]],
        target: Target,
        stores: str,
        layers: int,
    ) -> None:
        """Blend see-through things in, far to near. Neighbours in that order that look alike share a draw call."""
        painter, role = self.painter, f"{stores} SEE_THROUGH BLENDS"
        order = far_to_near(self.scene, view, np.concatenate([np.arange(first, first + n) for _, first, n in batches]))
        owners = np.searchsorted([first for _, first, _ in batches], order, "right") - 1
        apart = np.diff(owners, prepend=-1) != 0
        if len(order) <= FEW:  # a glass needs its inside and its outside drawn before the next one's
            apart |= np.array([batch.look.two_sided for batch, _, _ in batches])[owners]
        starts: list[int] = np.flatnonzero(apart).tolist()
        in_order = order.astype(np.int32)
        for start, end in zip(starts, [*starts[1:], len(order)], strict=True):
            batch = batches[owners[start]][0]
            self.device.apply(_SEE_THROUGH[view.level > 0], view.level)
            stages = self.stages_with(view, batch)[::-1]
            if batch.entity in entered:
                for stage in stages:
                    self.enter(stage)
                    self._draw_plain_faces(view, batch, role, entered[batch.entity])
                for child in reversed(entered[batch.entity]):
                    self.draw_mirror(view, child, target, stores, layers)
                continue
            sorted_run = end - start > 1
            if sorted_run:
                painter.order.hold(in_order)
            self.ready(view, batch, f"{role} SORTED" if sorted_run else role)
            sides = ["back"] if not batch.look.two_sided else [None] if sorted_run else ["front", "back"]
            for stage, culled in product(stages, sides):  # the inside of a glass before its outside
                self.enter(stage)
                painter.draw(batch, start if sorted_run else int(order[start]), end - start, culled)

    def draw_mirror(self, parent: View, view: View, target: Target, stores: str, layers: int) -> None:
        """Mark a mirror's pixels, draw its view in them, then lay its own surface over that and unmark them."""
        assert view.mirror is not None
        painter, device = self.painter, self.device
        batch, finish = self.scene.solos[view.mirror.entity], self.scene.finishes[view.mirror.entity]
        layer = self.canvas.target(layers, "half") if self.uses_layer(finish) else None
        if layer:
            device.scissor(view.scissor)
            layer.bind()
            if finish.roughness or finish.bends or self.canvas.samples > 1:
                device.clear(_OUTSIDE)
        backdrop = self.backdrop(view)
        program = painter.program_for(batch, MASK)
        if backdrop:
            program.set("u_role", backdrop)
        self._draw_aperture(parent, view, batch, _MARK, backdrop is not None, None)

        self.draw_view(view, layer or target, "STORES_HEIGHT" if layer else stores, layers + bool(layer))

        if layer:
            layer = blurred(painter, self.canvas, layer, view, finish.roughness) if finish.roughness else layer
            assert layer.color is not None
            layer.color.bind(UNITS["u_layer"], painter.images.sampler("nearest"))
            target.bind()
        role = self.cover_role(finish, view.strength, stores, layer)
        numbers = (*finish.tint, finish.reflectivity, view.strength, 1 / (finish.fade_distance or math.inf), 0, 0)
        program = painter.program_for(batch, role)
        program.set("u_role", numbers)
        if finish.bends:
            sky = ORTHOGRAPHIC_DISTANCE if view.orthographic else SKY_DISTANCE
            program.set("u_bend", (self.canvas.size[0] / 2, self.canvas.size[1] / 2, sky, 0))
            program.set("u_box", readable_pixels(view))
        self._draw_aperture(parent, view, batch, _COVER, role is not MASK, "keep" if "BLENDS" in role else None)

    def _draw_aperture(
        self, parent: View, view: View, batch: Batch, pipeline: Pipeline, writes_color: bool, blend: str | None
    ) -> None:
        """Draw the face that a view is seen in, with the program that is ready, to mark it or to cover it."""
        assert view.mirror is not None
        nearest = self.stages[parent][0] if self._is_close(parent, view) else None
        level = parent.level if pipeline is _MARK else view.level
        for stage in self.stages_with(parent, batch):
            self.painter.look_through(stage.view)
            self.device.scissor(view.scissor)
            self.device.depth_range(stage.depths)
            self.device.apply(_varied(pipeline, writes_color, blend, stage is nearest), level)
            self.painter.draw_face(batch, view.mirror.face, batch.first, None if batch.look.two_sided else "back")

    def uses_layer(self, finish: Finish) -> bool:
        """Whether a mirror's view is drawn aside."""
        return finish.needs_layer

    def cover_role(self, finish: Finish, strength: float, stores: str, layer: Target | None) -> str:
        """The role in which a mirror's own surface is drawn over its view."""
        role = f"{stores} MIRROR FRESNEL" if finish.fresnel else f"{stores} MIRROR"
        if layer and layer.color:
            role += f" SAMPLES={layer.color.samples}{' BENDS' * finish.bends}"
            return f"{role} SEE_THROUGH BLENDS" if finish.alpha == "blend" else role
        if finish.reflectivity == strength == 1 and not finish.gloss:
            measures = stores in ("STORES_HEIGHT", "STORES_DISTANCE")
            return f"{role} ALL_REFLECTION BLENDS" if measures or self.lighting.fog else MASK
        return f"{role} BLENDS"

    def _is_close(self, parent: View, view: View) -> bool:
        """Whether the near plane could cut a hole in a mirror, which clamping its depth prevents."""
        if parent.orthographic or (parent.level and parent.clip_plane is EVERYWHERE):
            return False
        return float(view.front @ parent.rays[:, 3]) < self.lens.near * self.lens.longest_ray
