"""The one path by which any view draws a batch."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from functools import lru_cache

import numpy as np

from tain.assets.cache import Reloads
from tain.assets.shader import Shader
from tain.assets.texture import Texture
from tain.core.entity import Entity
from tain.core.maths import Array
from tain.systems.render.drawable import Drawable, DrawableKey, make_drawable
from tain.systems.render.errors import ShaderError
from tain.systems.render.gl.buffers import Buffer, StagingBuffer, TexelBuffer, VertexArray
from tain.systems.render.gl.device import Device
from tain.systems.render.gl.program import Program
from tain.systems.render.gl.textures import Sampler, Texture2D
from tain.systems.render.images import Images
from tain.systems.render.particle_buffers import ParticleBuffers
from tain.systems.render.pool import Pool
from tain.systems.render.programs import BLOCKS, UNITS, Programs, Variant
from tain.systems.render.shader_keys import (
    MASK,
    LightKey,
    MaskKey,
    MeshKey,
    RecordKey,
    ShadeKey,
    ShaderKey,
    is_sun_alone,
)
from tain.systems.scene.batches import Batch
from tain.systems.scene.scene import Origin, Scene
from tain.systems.views.quality import Quality
from tain.systems.views.view import View

_SURFACE_CHECK = MaskKey(runs_surface=True)
_SHORT_CALL = 30_000  # triangles
_VIEW_FLOATS = 60
_EMPTY_UNIT = 46  # no texture is ever bound there, so it reads as black
_NO_SLAB = (-1.0, 1e30, 0.0)

AmbientPlace = tuple[float, float, float]  # `ambient_map` of view.glsl
NO_MAP: AmbientPlace = (0.0, 0.0, 0.0)


class Painter:
    """Holds a scene on the device and draws its batches. A pass says how with a `ShadeKey` or a `MaskKey`."""

    def __init__(self, device: Device) -> None:
        self.device = device
        self.uploaded = Pool(patient=True)
        self.programs, self.images = Programs(device), Images(device, self.uploaded)
        self.placements, self.materials = TexelBuffer(device), TexelBuffer(device)
        self.morphs = TexelBuffer(device)
        self.order = TexelBuffer(device, integers=True)
        self.corners = VertexArray(device)
        self.in_use: set[Hashable] = set()
        self.lights = LightKey()
        self.screens: Mapping[Entity, Texture2D] = {}  # what each shows just now
        self.particles: ParticleBuffers | None = None
        self.fine = True  # False in captures, where soft shadows and fine filtering would not show
        self._views, self._staging = Buffer(device), StagingBuffer(device)
        self._stride = -(-4 * _VIEW_FLOATS // device.block_alignment) * device.block_alignment
        self._loaded: Array | None = None
        self.slots: dict[View, int] = {}
        self._view: View | None = None
        self._keys: dict[Batch, DrawableKey] = {}
        self._drawables: dict[Batch, Drawable] = {}
        self._by_key: dict[DrawableKey, Drawable] = {}  # these outlast the batches, which come and go
        self._reloads = Reloads()
        self.edition = 0  # goes up whenever a batch may be drawn with other objects or programs
        self._made_with: tuple[object, ...] = ()
        self._made_for: tuple[object, ...] = ()

    def begin(
        self, scene: Scene, gloss_maps: Mapping[Entity, Texture], quality: Quality, time: float, origin: Origin
    ) -> None:
        """Start a frame, uploading what has changed."""
        self.scene, self.quality, self.time = scene, quality, time
        self.programs.follow_edits()
        self.measure_from(origin)
        self.materials.follow(scene.material_texels, self._staging)
        self.morphs.hold(scene.morphs.texels)
        self.morphs.bind(UNITS["u_morphs"])
        self.placements.bind(UNITS["u_placements"])
        self.materials.bind(UNITS["u_materials"])
        self.order.bind(UNITS["u_order"])
        made_with = (quality, self.programs.edition, self._reloads.count())
        if made_with != self._made_with:
            self._made_with, self._made_for, self._by_key = made_with, (), {}
        if (scene.batches, gloss_maps) != self._made_for or scene.batches is not self._made_for[0]:
            self._follow_batches(scene, gloss_maps)
            self._made_for = (scene.batches, gloss_maps)

    def measure_from(self, origin: Origin) -> None:
        """Place the scene, and the views that are loaded from now on, relative to this point."""
        self.origin = origin
        self.placements.follow(self.scene.placements_from(origin), self._staging)

    def _follow_batches(self, scene: Scene, gloss_maps: Mapping[Entity, Texture]) -> None:
        self._drawables, self.edition = {}, self.edition + 1
        self._keys = {
            batch: DrawableKey.of(batch, gloss_maps.get(batch.entity) if batch.entity else None)
            for batch in scene.batches
        }
        wanted = set(self._keys.values())
        self._by_key = {key: drawable for key, drawable in self._by_key.items() if key in wanted}
        textures = [texture for key in wanted for texture in (*key.material.maps, key.gloss_map) if texture]
        self._reloads.watch(texture.image for texture in textures)
        self.in_use = {(texture.image, texture.image.revision) for texture in textures}
        self.in_use |= {key.geometry for key in wanted}
        for batch in scene.batches:
            if batch.material.shader:  # a bad one is found now, before the last picture has been drawn over
                self.program_for(batch, _SURFACE_CHECK)

    def light_with(self, lights: LightKey) -> None:
        """Say what lights there are."""
        if lights != self.lights:
            self.lights, self.edition = lights, self.edition + 1
            for drawable in self._by_key.values():
                drawable.programs = ({}, {})

    def load(self, views: Sequence[View], ambient: tuple[AmbientPlace, ...] = ()) -> None:
        """Upload the views that are about to be drawn, in place of the last ones, with any maps of occlusion."""
        numbers, self.slots = _packed(tuple(views), self._stride, self.origin, ambient)
        if numbers is not self._loaded:
            self._loaded = numbers
            self._views.fill(numbers)
            # The last view's range may now lie past the end. If NVIDIA's driver clears so, it draws nothing after.
            self._views.bind_block(BLOCKS["ViewBlock"], 0, 4 * _VIEW_FLOATS)
        self.forget_view()

    def forget_view(self) -> None:
        """Assume nothing about which view is bound."""
        self._view = None

    def look_through(self, view: View) -> None:
        """Draw through one of the loaded views."""
        if view is not self._view:
            self._view, self._mirrored = view, view.mirrored
            self._views.bind_block(BLOCKS["ViewBlock"], self.slots[view] * self._stride, 4 * _VIEW_FLOATS)

    def program_for(self, batch: Batch, key: ShadeKey | MaskKey) -> Program:
        """Get ready to draw a batch. The program is returned for the pass's own uniforms."""
        picture = None
        if batch.entity and batch.entity in self.screens and isinstance(key, ShadeKey):
            key, picture = key._replace(screen=True), self.screens[batch.entity]
        drawable = self._drawable = self._drawables.get(batch) or self._prepare(batch)
        program = self._program = drawable.programs[self.fine].get(key) or self._compile(batch, drawable, key)
        if self.device.program is not program:
            program.use()
        if drawable.is_plain and not picture:
            return program
        if drawable.mesh.records:
            drawable.mesh.records.bind(UNITS["u_records"])
        if key is not MASK or drawable.surface.cutout:
            own_taps = isinstance(key, ShadeKey) and key.hit is not None and key.hit.own_taps
            for unit, texture, samplers in drawable.textures:
                texture.bind(unit, self._sampler(*samplers, own_taps))
            if drawable.placed_maps:
                program.set("u_maps", drawable.placed_maps)
            if batch.material.shader:
                self.set_parameters(program, batch.material.shader, own_taps)
        if picture:
            picture.bind(UNITS["u_emissive_map"], self.images.sampler("trilinear"))
        return program

    def draw(self, batch: Batch, first: int, count: int, culled: str | None) -> None:
        """Draw instances of the batch that is ready, leaving out their "back" or "front" faces or none."""
        mesh, program = self._drawable.mesh, self._program
        self._start_drawing(batch, culled)
        if mesh.copies == 1 and mesh.triangles * count <= _SHORT_CALL:
            program.start_at(first)
            mesh.draw(0, mesh.triangles, count)
            return
        whole, rest = divmod(count, mesh.copies)
        # Software GL sorts a call's triangles on one thread before its others can fill them, so it gets shorter calls.
        most = _SHORT_CALL // (mesh.triangles * mesh.copies + 1) + 1 if self.device.info.software else whole + 1
        for done in range(0, whole, most):
            program.start_at(first + done * mesh.copies)
            mesh.draw(0, mesh.triangles * mesh.copies, min(whole - done, most))
        if rest:
            program.start_at(first + count - rest)
            mesh.draw(0, mesh.triangles * rest, 1)

    def draw_face(self, batch: Batch, face: int, first: int, culled: str | None) -> None:
        """Draw one face of the batch that is ready."""
        mesh = self._drawable.mesh
        self._start_drawing(batch, culled)
        self._program.start_at(first)
        mesh.draw(*mesh.faces[face], 1)

    def _start_drawing(self, batch: Batch, culled: str | None) -> None:
        self.device.cull(culled, self._mirrored != batch.flipped)
        if (plane := batch.cut_by) is not None:
            self._program.set("u_cut", (*plane[:3].tolist(), float(plane @ (*self.origin, 1))))
        if self.lights.scaled_fog and self._view:
            self._program.set("u_leg_count", (len(self._view.legs) // 12,))
            self._program.set("u_legs", self._view.legs)

    def screen_program(self, fragment: str, key: ShaderKey | None = None, shader: Shader | None = None) -> Program:
        """Get ready to `cover` the viewport with a fragment shader."""
        program = self.programs.get(Variant("screen.vert", fragment, key, shader.source if shader else None))
        program.use()
        if shader:
            self.set_parameters(program, shader)
        return program

    def cover(self) -> None:
        """Draw over the whole viewport."""
        self.corners.draw_strip(3)

    def set_parameters(self, program: Program, shader: Shader, own_taps: bool = False) -> None:
        """Give a user's shader its values. Those that it has from an earlier batch are put back to zero."""
        program.set("time", (self.time,))
        if program.numbers_of is shader:
            return
        program.numbers_of = None
        given = {program.aliases.get(name, name): name for name in shader.parameters}
        for uniform in (program.given | (program.pictures - UNITS.keys())) - given.keys():
            program.set(uniform, (0.0,) * (program.parts(uniform) or 0) or (_EMPTY_UNIT,))
        program.given = set(given)
        unit = len(UNITS)
        for uniform, name in given.items():
            value, parts = shader.parameters[name], program.parts(uniform)
            if parts is None:
                continue
            if parts != (0 if isinstance(value, Texture) else len(value)):
                wanted = f"{parts} number{'s' * (parts > 1)}" if parts else "a Texture"
                raise ShaderError(shader.source.path, None, f"the uniform {name!r} takes {wanted}, not {value!r}")
            if isinstance(value, Texture):
                texture, samplers = self.images.bound(value, "color", None, self.quality)
                texture.bind(unit, self._sampler(*samplers, own_taps))
                value, unit = (unit,), unit + 1
            program.set(uniform, value)
        program.numbers_of = shader if unit == len(UNITS) and "time" not in given else None

    def _sampler(self, coarse: Sampler, fine: Sampler, own_taps: bool) -> Sampler:
        if own_taps and fine is not coarse:
            return self.images.sampler("trilinear", fine.wrap)
        return fine if self.fine else coarse

    def drawable_of(self, batch: Batch) -> Drawable:
        """What a batch is drawn with."""
        return self._drawables.get(batch) or self._prepare(batch)

    def _prepare(self, batch: Batch) -> Drawable:
        key = self._keys[batch]
        if key not in self._by_key:
            self._by_key[key] = make_drawable(key, self.images, self.quality)
        drawable = self._drawables[batch] = self._by_key[key]
        return drawable

    def _compile(self, batch: Batch, drawable: Drawable, key: ShadeKey | MaskKey) -> Program:
        vertex, surface = drawable.vertex, drawable.surface
        user = batch.material.shader.source if batch.material.shader else None
        if isinstance(key, ShadeKey):
            surface = surface._replace(unlit=True, emissive=False) if key.screen else surface
            lights = self.lights._replace(soft_shadows=self.fine and self.quality.soft_shadows)
            files = ("packet.vert", "hit.frag") if key.hit else ("mesh.vert", _fragment_shader(key))
            if key.hit:  # rays meet meshes as they are posed
                vertex = vertex._replace(skinned=False, copies=None, records=RecordKey())
            sun_alone = is_sun_alone(vertex, surface, key, lights)
            variant = Variant(*files, MeshKey(vertex, surface, None, key, lights, sun_alone), user)
        elif key.normals:
            variant = Variant("mesh.vert", "occluder.frag", MeshKey(vertex, surface, key), user)
        elif key.body:
            variant = Variant("mesh.vert", "glass_shadow.frag", MeshKey(vertex, surface, key), user)
        elif key.runs_surface or key.keeps or surface.cutout:
            variant = Variant("mesh.vert", "mask.frag", MeshKey(vertex, surface, MaskKey(keeps=key.keeps)), user)
        else:
            variant = Variant("mesh.vert", "mask.frag", MeshKey(vertex, None, key))
        program = drawable.programs[self.fine][key] = self.programs.get(variant)
        return program


def _fragment_shader(key: ShadeKey) -> str:
    return "glass.frag" if key.glass else "water.frag" if key.water else "mesh.frag"


@lru_cache(maxsize=16)
def _packed(
    views: tuple[View, ...], stride: int, origin: Origin, ambient: tuple[AmbientPlace, ...]
) -> tuple[Array, dict[View, int]]:
    """Views as `view.glsl` reads them, `stride` bytes apart, and the place of each."""
    padding = np.zeros(stride // 4 - _VIEW_FLOATS)
    parts: list[Array] = []
    for view in views:
        parts += (view.matrix, view.rays, view.eye, view.front, view.clip_plane)
        slab = (1 / view.slab[1], 1 / max(view.slab[0], 1e-30), view.slab[2]) if view.slab else _NO_SLAB
        parts += (np.array((*view.weight, view.level, *origin, 0, *slab, 0, *NO_MAP, 0)), padding)
    lines = np.concatenate(parts, axis=None).reshape(len(views), -1, 4)
    if ambient:
        lines[:, 14, :3] = ambient
    if any(origin):
        for planes in (lines[:, :4], lines[:, 9:11]):  # the matrix; the front and the clip plane
            planes[..., 3] += planes[..., :3] @ origin
        lines[:, 4:7, 3] -= origin
        lines[:, 8, :3] -= lines[:, 8, 3:] * origin
    return lines.astype(np.float32), {view: slot for slot, view in enumerate(views)}
