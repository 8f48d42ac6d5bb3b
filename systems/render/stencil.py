"""Draws a view and, by the stencil, every subview in it."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import groupby, pairwise, product
from typing import NamedTuple

import numpy as np

from tain.core.entity import Entity
from tain.core.maths import Array, to_srgb
from tain.systems.render.blur import blurred
from tain.systems.render.canvas import Canvas
from tain.systems.render.composite import SKY_DISTANCE, composite_key, set_composite
from tain.systems.render.gl.device import Pipeline
from tain.systems.render.gl.textures import Target
from tain.systems.render.painter import NO_MAP, AmbientPlace, Painter
from tain.systems.render.particles import ViewParticles, clouds_seen
from tain.systems.render.probes import ProbeBinding
from tain.systems.render.programs import UNITS, Variant
from tain.systems.render.refraction import body_key, set_body, set_water, water_key
from tain.systems.render.shader_keys import MASK, GlassKey, MaskKey, ShadeKey, Stores
from tain.systems.render.tracer.picture import TracedPicture
from tain.systems.scene.batches import Batch
from tain.systems.scene.lights import Lighting
from tain.systems.scene.scene import Origin
from tain.systems.views.culling import Draw, VisibleSet
from tain.systems.views.depth import GAP, depth_slices
from tain.systems.views.draw_lists import DrawList, draw_lists
from tain.systems.views.ordering import FEW, far_to_near
from tain.systems.views.plan import origin_for
from tain.systems.views.view import EVERYWHERE, Lens, View

Entered = Mapping[Entity | None, list[View]]  # a view's children, by the entity that they are seen in

_SKY_VARIANT = Variant("sky.vert", "sky.frag")
_PLAIN_KEYS: dict[Stores, ShadeKey] = {stores: ShadeKey(stores) for stores in (None, "light", "height", "distance")}
_OUTSIDE = (0.0, 0.0, 0.0, -1.0)  # what a layer holds outside its aperture
_WORTH_ENCODING = 100_000  # pixels of one colour, which software GL would turn into sRGB one by one


def _at_any_level(**state: object) -> tuple[Pipeline, Pipeline]:
    """A pipeline for the camera's own view, which needs no stencil test, and one for subviews."""
    return Pipeline(**state), Pipeline(stencil="test", **state)  # type: ignore[arg-type]


_OPAQUE = _at_any_level()
_SKY = _at_any_level(writes_depth=False)
_TRANSLUCENT = _at_any_level(writes_depth=False, blend="keep")
_GLASS_BIAS = (-0.1, -16)  # so that it wins over the table or the mirror that it stands on
_FAR_SIDE = _at_any_level(bias=_GLASS_BIAS)
_NEAR_SIDE = _at_any_level(writes_depth=False, blend="keep", bias=_GLASS_BIAS)
# The bias lets an aperture win over the wall that it lies on.
_MARK = Pipeline("less_equal", writes_depth=False, stencil="raise", bias=(-0.02, -4))
_MARK_ENCODED = replace(_MARK, encodes=False)
_MARK_ONLY = replace(_MARK, writes_color=False)
_COVER = Pipeline("always", stencil="lower")
_COVER_BLENDED = replace(_COVER, blend="keep")
_UNMARK_ONLY = replace(_COVER, writes_color=False)


@lru_cache
def _clamped(pipeline: Pipeline) -> Pipeline:
    return replace(pipeline, clamps_depth=True)


@lru_cache
def _encoded(light: tuple[float, ...]) -> tuple[float, ...]:
    return *to_srgb(np.array(light[:3])).tolist(), 1.0


@lru_cache(maxsize=16)
def _near_reach(lens: Lens) -> float:
    """A bound on how far from the eye a corner of the near plane lies."""
    return lens.near * lens.longest_ray


class Destination(NamedTuple):
    """Where a view is drawn: a target, what that holds, and how many layers are in use on the way to it."""

    target: Target
    stores: Stores = None
    layers: int = 0


class _Face(NamedTuple):
    """An aperture as its parent view draws it: in some of its slabs, of which one may need its depth clamped."""

    view: View  # that is seen in it
    batch: Batch
    slabs: list[DrawList]
    clamped: DrawList | None


@dataclass
class StencilRenderer:
    """Draws the views of a visible set. Chrome reflects in those of a level that it has a probe for."""

    painter: Painter
    lighting: Lighting
    canvas: Canvas
    visible: VisibleSet
    bounces: int
    probes: Mapping[tuple[Entity, int], ProbeBinding] = field(default_factory=dict)
    fine: bool = True
    traced: TracedPicture | None = None
    measure_from: Callable[[Origin], None] | None = None  # moves the origin, for a subview of a far-off place
    ambient: Mapping[View, AmbientPlace] = field(default_factory=dict)  # where each view's map of occlusion is

    def __post_init__(self) -> None:
        self.painter.fine = self.fine
        self.device, self.scene = self.painter.device, self.painter.scene
        self.slices = depth_slices(self.bounces)
        self.clouds = clouds_seen(self.painter, self.visible, self.canvas.size)
        self.lists = draw_lists(self.scene, self.visible, self.bounces, self._particles_reach)
        self.draws, self.slabs = self.lists.draws, self.lists.slabs
        self.load()

    def _particles_reach(self, view: View) -> float:
        return self.clouds[view].reach() if view in self.clouds else 0.0

    def load(self) -> None:
        """Give the painter the views."""
        maps = self.ambient and [self.ambient.get(view, NO_MAP) for view, slabs in self.slabs.items() for _ in slabs]
        self.painter.load(self.lists.views, tuple(maps or ()))

    def slabs_with(self, view: View, batch: Batch) -> list[DrawList]:
        """Those of a view's slabs that a batch reaches into, nearest first."""
        slabs = self.slabs[view]
        if len(slabs) == 1:
            return slabs
        return [slab for slab in slabs if any(batch is draw[0] for draw in slab.draws)]

    def draw(self, root: View, lens: Lens, into: Destination) -> None:
        """Fill a target with one of the trees."""
        self.begin(root, lens, into.target)
        self.draw_view(root, into)

    def begin(self, root: View, lens: Lens, target: Target) -> None:
        """Open a target and clear it to the background."""
        self.lens = lens
        target.open()
        self.device.clear(self.backdrop(root), depth=1.0)

    def backdrop(self, view: View) -> tuple[float, ...] | None:
        """The colour that a view starts as; None if a sky will be painted."""
        if self.lighting.show_sky:
            return None
        (red, green, blue), weight = self.lighting.background, view.weight
        return red * weight[0], green * weight[1], blue * weight[2], SKY_DISTANCE

    def enter(self, slab: DrawList) -> None:
        """Draw through a view, in its box and its range of depth."""
        self.painter.look_through(slab.view)
        self.device.scissor(slab.view.scissor)
        self.device.depth_range(slab.depths)

    def draw_view(self, view: View, into: Destination, sky: bool = True) -> None:
        """Opaque things, then subviews, then the sky in what is left, then translucent things."""
        entered: dict[Entity | None, list[View]] = {}
        for child in view.children:
            entered.setdefault(child.aperture.entity, []).append(child)
        translucent = self.draw_opaque(view, into.stores, entered)
        for child in self._in_order(view):
            if self.scene.solo_alphas[child.aperture.entity] != "blend":
                self.draw_subview(view, child, into)
        if sky and self.lighting.show_sky:
            self.draw_sky(view)
        if translucent:
            self.draw_translucent(view, translucent, entered, into)
        if particles := self.clouds.get(view):
            self._draw_particles(particles, None, into)

    def _draw_particles(self, particles: ViewParticles, before: int | None, into: Destination) -> None:
        """Those that come before the translucent thing at a place in the order, or with None after all of them."""
        if particles.ready(before, into.stores):
            for slab in reversed(self.slabs[particles.view]):
                self.enter(slab)
                particles.draw()

    def _in_order(self, view: View) -> Sequence[View]:
        """A view's children, near to far. Those at the eye go far to near: their depths are equal, so the last wins."""
        if view.level or len(view.children) < 2:
            return view.children
        close = [child for child in view.children if self._is_close(view, child)]
        if len(close) < 2:
            return view.children
        close.sort(key=lambda child: -float(child.aperture.plane @ view.rays[:, 3]))
        return close + [child for child in view.children if child not in close]

    def draw_opaque(self, view: View, stores: Stores, entered: Entered, masked: bool = True) -> list[Draw]:
        """Draw all that hides what is behind it, but the faces that will show subviews. Returns the rest."""
        key, traced = _PLAIN_KEYS[stores], self.traced.entities if self.traced else ()
        refractors, masked = self.scene.refractors, masked and view.level > 0
        self.device.apply(_OPAQUE[masked], view.level)
        for slab in self.slabs[view]:
            self.enter(slab)
            for batch, first, count in slab.draws:
                if batch.entity in refractors:
                    if refractors[batch.entity].is_solid and self._probe_for(view, batch):
                        self.device.apply(_FAR_SIDE[masked], view.level)
                        self._draw_glass(view, batch, stores, far_side=True)
                        self.device.apply(_OPAQUE[masked], view.level)
                    continue
                if batch.material.alpha == "blend" or batch.entity in traced:
                    continue
                if batch.entity in entered:
                    self._draw_plain_faces(view, batch, key, entered[batch.entity])
                else:
                    self._ready(view, batch, key)
                    self.painter.draw(batch, first, count, batch.material.culled)
            if self.traced:
                self.traced.draw(self.painter, view, stores)
        if not (self.scene.has_translucent or refractors):
            return []
        return [
            (batch, first, count)
            for batch, first, count in self.draws[view]
            if batch.material.alpha == "blend" or (batch.entity in refractors and batch.entity not in entered)
            if batch.entity not in traced
        ]

    def _probe_for(self, view: View, batch: Batch) -> ProbeBinding | None:
        """A batch's probe, if it has one and a bounce is left."""
        return self.probes.get((batch.entity, view.level)) if batch.entity and view.level < self.bounces else None

    def _draw_glass(self, view: View, batch: Batch, stores: Stores, far_side: bool) -> None:
        """One side of glass, or water that has got no view."""
        probe, body = self._probe_for(view, batch), body_key(self.painter, batch)
        if far_side and body.thin:
            return
        exits = 2 if self.fine else 1
        glass = GlassKey(body, exits if far_side else None, reflects=view.level < self.bounces)
        key = ShadeKey(stores, translucent=not far_side, blends=not far_side, glass=glass)
        program = probe.ready(self.painter, batch, key) if probe else self.painter.program_for(batch, key)
        set_body(self.painter, program, batch)
        self.painter.draw(batch, batch.first, 1, None if body.sheet else "front" if far_side else "back")

    def _ready(self, view: View, batch: Batch, key: ShadeKey) -> None:
        """Get a batch ready to draw, as chrome if it can be."""
        if batch.entity and self.probes and (probe := self._probe_for(view, batch)):
            probe.ready(self.painter, batch, key)
        else:
            self.painter.program_for(batch, key)

    def _draw_plain_faces(self, view: View, batch: Batch, key: ShadeKey, children: list[View]) -> None:
        """The faces of a mesh that get no view, and so show their own material."""
        faces = len(batch.geometry.faces or ())
        plain = set(range(faces)) - {child.aperture.face for child in children} if faces > 1 else ()
        if plain:
            self._ready(view, batch, key)
            for face in sorted(plain):
                self.painter.draw_face(batch, face, batch.first, batch.material.culled)

    def draw_sky(self, view: View) -> None:
        """Paint the sky where nothing of this view has been drawn."""
        self.enter(self.slabs[view][0])
        beyond = self.slices[view.level][1] + GAP / 2
        self.device.depth_range((beyond, beyond))
        self.device.apply(_SKY[view.level > 0], view.level)
        self.painter.programs.get(_SKY_VARIANT).use()
        self.painter.cover()

    def draw_translucent(self, view: View, batches: list[Draw], entered: Entered, into: Destination) -> None:
        """Blend translucent things in, far to near. Neighbours in that order that look alike share a draw call."""
        single_key = ShadeKey(into.stores, translucent=True, blends=True)
        run_key = single_key._replace(sorted=True)
        instances = np.concatenate([np.arange(first, first + count) for _, first, count in batches])
        order = far_to_near(self.scene, view, instances).astype(np.int32)
        particles = self.clouds.get(view)
        for batch, start, count in _runs(order, batches, particles.place_among(order) if particles else []):
            if particles:
                self._draw_particles(particles, start, into)
            self.device.apply(_TRANSLUCENT[view.level > 0], view.level)
            slabs = self.slabs_with(view, batch)[::-1]
            if batch.entity in entered:
                for slab in slabs:
                    self.enter(slab)
                    self._draw_plain_faces(view, batch, single_key, entered[batch.entity])
                for child in _far_faces_first(entered[batch.entity]):
                    self.draw_subview(view, child, into)
                continue
            if batch.entity in self.scene.refractors:
                self.device.apply(_NEAR_SIDE[view.level > 0], view.level)
                for slab in slabs:
                    self.enter(slab)
                    self._draw_glass(view, batch, into.stores, far_side=False)
                continue
            sides = [batch.material.culled]
            if count > 1:
                self.painter.order.hold(order)
                key, first = run_key, start
            else:
                key, first = single_key, int(order[start])
                if batch.material.two_sided:
                    sides = ["front", "back"]  # the inside of a glass before its outside
            self._ready(view, batch, key)
            for slab, culled in product(slabs, sides):
                self.enter(slab)
                self.painter.draw(batch, first, count, culled)

    def draw_subview(self, parent: View, view: View, into: Destination) -> None:
        """Mark an aperture's pixels, draw the view in them, then lay the surface over that and unmark them."""
        batch = self.scene.solos[view.aperture.entity]
        clamped = self.slabs[parent][0] if self._is_close(parent, view) else None
        face = _Face(view, batch, self.slabs_with(parent, batch), clamped)
        if view.composite.water and self.uses_layer(view):
            self._draw_water(parent, face, into)
            return
        layer = self._open_layer(view, into.layers) if self.uses_layer(view) else None
        self._mark(face, layer or into.target)
        if layer:
            self._draw_from_nearby(view, Destination(layer, "height", into.layers + 1))
            layer = self._close_layer(view, layer)
            into.target.bind()
        else:
            self._draw_from_nearby(view, into)
        self._cover(face, self.cover_key(view, batch, into.stores, layer))

    def _draw_from_nearby(self, view: View, into: Destination) -> None:
        """Draw a subview from an origin that is near its eye, which a portal may have taken a long way."""
        home = self.painter.origin
        origin = origin_for(view.position, home)
        if origin == home or not self.measure_from:
            self.draw_view(view, into)
            return
        self.measure_from(origin)
        self.load()
        self.draw_view(view, into)
        self.measure_from(home)
        self.load()

    def _draw_water(self, parent: View, face: _Face, into: Destination) -> None:
        """Bent rays reach what a thing before the water hides of it, so its view has a depth buffer of its own."""
        view, canvas = face.view, self.canvas
        self.canvas = canvas.aside()
        layer = self.canvas.target(0, "half")
        layer.bind()
        self.device.scissor(view.scissor)
        self.device.clear(_OUTSIDE, depth=1.0, level=parent.level)
        self._mark(face, layer)
        self.draw_view(view, Destination(layer, "height", 1))
        self._close_layer(view, layer)
        self.canvas = canvas
        into.target.bind()
        self.painter.program_for(face.batch, MASK)
        self._draw_aperture(face, _MARK_ONLY, parent.level)
        key = water_key(view, into.stores, canvas.samples, self.painter.quality)
        set_water(self.painter.program_for(face.batch, key), parent, view, canvas.size, self.painter.time)
        self._draw_aperture(face, _COVER_BLENDED if key.blends else _COVER, view.level)

    def uses_layer(self, view: View) -> bool:
        """Whether a view is drawn aside."""
        return view.layered

    def cover_key(self, view: View, batch: Batch, stores: Stores, layer: Target | None) -> ShadeKey | MaskKey:
        """The variant with which a surface is drawn over its view."""
        samples = layer.color.samples if layer and layer.color else None
        translucent, fog = batch.material.alpha == "blend", self.lighting.fog is not None
        return composite_key(view, stores, samples, translucent, fog)

    def _open_layer(self, view: View, number: int) -> Target:
        layer, composite = self.canvas.target(number, "half"), view.composite
        self.device.scissor(view.scissor)
        layer.bind()
        reads_outside = composite.roughness or composite.distorts or self.canvas.samples > 1
        if reads_outside:
            self.device.clear(_OUTSIDE)
        return layer

    def _close_layer(self, view: View, layer: Target) -> Target:
        """Blur a layer if its surface is rough, and let shaders read the result."""
        if roughness := view.composite.roughness:
            layer = blurred(self.painter, self.canvas, layer, view, roughness)
        assert layer.color is not None
        layer.color.bind(UNITS["u_layer"], self.painter.images.sampler("nearest"))
        return layer

    def _mark(self, face: _Face, target: Target) -> None:
        program, pipeline = self.painter.program_for(face.batch, MASK), _MARK_ONLY
        if backdrop := self.backdrop(face.view):
            pipeline, (_, _, width, height) = _MARK, face.view.scissor
            is_srgb = target.color is not None and target.color.format == "srgb"
            if is_srgb and self.device.info.software and width * height >= _WORTH_ENCODING:
                pipeline, backdrop = _MARK_ENCODED, _encoded(backdrop)
            program.set("u_constants", backdrop)
        self._draw_aperture(face, pipeline, face.view.level - 1)

    def _cover(self, face: _Face, key: ShadeKey | MaskKey) -> None:
        program = self.painter.program_for(face.batch, key)
        pipeline = _UNMARK_ONLY
        if isinstance(key, ShadeKey):
            set_composite(program, face.view, self.canvas.size)
            pipeline = _COVER_BLENDED if key.blends else _COVER
        self._draw_aperture(face, pipeline, face.view.level)

    def _draw_aperture(self, face: _Face, pipeline: Pipeline, level: int) -> None:
        """Draw a face with the program that is ready, where the stencil is at a level."""
        view, batch, slabs, clamped = face
        aperture = view.aperture
        culled = None if aperture.back else batch.material.culled
        for slab in slabs:
            self.painter.look_through(slab.view)
            self.device.scissor(view.scissor)
            self.device.depth_range(slab.depths)
            self.device.apply(_clamped(pipeline) if slab is clamped else pipeline, level)
            self.painter.draw_face(batch, aperture.face, batch.first, culled)

    def _is_close(self, parent: View, view: View) -> bool:
        """Whether the near plane could cut a hole in an aperture, which clamping its depth prevents."""
        has_oblique_near_plane = parent.level and parent.clip_plane is EVERYWHERE
        if parent.orthographic or has_oblique_near_plane:
            return False
        eye_height = float(view.aperture.plane.dot(parent.rays[:, 3]))
        return eye_height < _near_reach(self.lens) * parent.scale


def _runs(order: Array, batches: list[Draw], breaks: list[int]) -> list[Draw]:
    """Neighbours in an order of instances that can share a draw call: their batch, where they start, and how many."""
    batches = sorted(batches, key=lambda draw: draw[1])
    firsts = [first for _, first, _ in batches]
    if len(order) > FEW:
        owners = np.searchsorted(firsts, order, "right") - 1
        starts = sorted({0, *breaks, *((owners[1:] != owners[:-1]).nonzero()[0] + 1).tolist()})
        return [(batches[owners[start]][0], start, end - start) for start, end in pairwise([*starts, len(order)])]
    runs: list[Draw] = []
    for place, instance in enumerate(order.tolist()):
        batch = batches[bisect(firsts, instance) - 1][0]
        # A glass needs its inside and its outside drawn before the next one's.
        if runs and runs[-1][0] is batch and not batch.material.two_sided and place not in breaks:
            runs[-1] = batch, runs[-1][1], runs[-1][2] + 1
        else:
            runs.append((batch, place, 1))
    return runs


def _far_faces_first(children: list[View]) -> list[View]:
    """The views of one entity with its faces in the opposite order. Those of one face keep theirs."""
    faces = [list(views) for _, views in groupby(children, lambda child: child.aperture.face)]
    return [view for views in reversed(faces) for view in views]
