"""Traces the chrome, glass and water of a shot, in all of its views at once."""

from __future__ import annotations

import math
from collections.abc import Hashable, Mapping, Sequence

import numpy as np

from tain.core import limits
from tain.core.entity import Entity
from tain.core.maths import Array
from tain.systems.render.cubes import given_cube
from tain.systems.render.frame import Frame
from tain.systems.render.gl.buffers import StagingBuffer
from tain.systems.render.gl.device import Device
from tain.systems.render.gl.packets import (
    IntegerBuffer,
    Points,
    Sheets,
    SheetTarget,
    check_errors,
    forget_errors,
    most_texels,
    sample_places,
)
from tain.systems.render.gl.textures import Target
from tain.systems.render.programs import UNITS
from tain.systems.render.shader_keys import MediaKey
from tain.systems.render.tracer.failures import falling_back
from tain.systems.render.tracer.groups import Group, group_batches
from tain.systems.render.tracer.particles import TracedParticles
from tain.systems.render.tracer.picture import TracedPicture, clearance
from tain.systems.render.tracer.wavefront import Generation, Wavefront
from tain.systems.scene.scene import Origin
from tain.systems.tracing.errors import UntraceableError
from tain.systems.tracing.optics import TRACED, Optics
from tain.systems.tracing.ray_scene import HIDDEN_FROM, RayScene
from tain.systems.tracing.tiles import PACKET, Tiles, tiles_of
from tain.systems.views.plan import Shot
from tain.systems.views.view import EVERYWHERE, Box, View

_HOMES_ACROSS = 512  # as in packets.glsl
_MOST_SAMPLES = 4  # of a pixel that get rays of their own
_MOST_PACKETS = 4096  # at once, with eight bounces
_MOST_PACKETS_ON_A_GPU = 16384  # where each generation's census costs a wait, however few its packets
_MOST_TEXELS = 1 << 27


class _Tracer:
    """The scene on the device, and room for rays. All shots share it."""

    def __init__(self, device: Device) -> None:
        self.scene = RayScene(min(most_texels(), _MOST_TEXELS))
        self.shapes, self.lists = IntegerBuffer(device), IntegerBuffer(device)
        self.staging, self.points = StagingBuffer(device), Points(device)
        self.spare: dict[bool, list[Generation]] = {False: [], True: []}  # by whether they have room for fades
        self.groups: list[Group] = []
        self.particles = TracedParticles(device)
        self._state: object = None
        self._held: Array | None = None

    def update(self, frame: Frame, origin: Origin) -> None:
        state = (_scene_state(frame), origin)
        if state != self._state:
            self._state = None
            self.optics = Optics(frame.world, frame.traced, frame.planner.subviews.subviews, origin)
            self.groups, kinds = group_batches(frame, self.optics)
            self.scene.update(frame.scene, origin, self.optics, kinds)
            self._upload()
            self._state = state
        self.shapes.bind(UNITS["u_shapes"])

    def _upload(self) -> None:
        heap, buffer = self.scene.heap, self.shapes.buffer
        if heap.texels is not self._held:
            self._held = heap.texels
            buffer.fill(heap.texels)
            check_errors()
        elif heap.written:
            buffer.patch(heap.texels, heap.written, self.staging)
        buffer.device.uploads += bool(heap.written)
        heap.written = []

    def delete(self) -> None:
        for resource in (self.shapes, self.lists, self.staging, self.points, self.particles):
            resource.delete()
        for generation in self.spare[False] + self.spare[True]:
            generation.delete()


class _Home:
    """Where a shot's light is summed, and what that last showed."""

    def __init__(self, device: Device, rows: int, blurs: bool) -> None:
        self.light = Sheets(device, "float", (_HOMES_ACROSS * PACKET, rows * PACKET), 1 + blurs)
        self.target = SheetTarget(self.light, (0, 1) if blurs else (0,))
        self.shown: object = None

    def delete(self) -> None:
        self.target.delete()
        self.light.delete()


@falling_back()
def trace_shot(
    frame: Frame, name: Hashable, shot: Shot, target: Target, occlusion: Mapping[str, tuple[float, ...]]
) -> TracedPicture:
    """Follow the rays that a shot needs, unless they would find what they did in the last frame."""
    painter, scene = frame.painter, frame.scene
    entities: set[Entity | None] = set(frame.traced)
    tracer = frame.targets.get(("tracer",), lambda: _Tracer(painter.device))
    tiles = tiles_of(scene, [scene.solos[entity] for entity in frame.traced], shot.visible, shot.lens.size)
    if not tiles:
        return TracedPicture(entities)
    forget_errors()
    places = sample_places(target, frame.samples)
    samples = min(len(places) // 2, _MOST_SAMPLES)
    homes, total = {}, 0
    for view, (box, _) in tiles.items():
        homes[view] = box, total
        total += samples * box[2] * box[3]
    rows = _rounded_up(-(-total // _HOMES_ACROSS))
    if total * PACKET**2 > limits.TRACED_SAMPLES.most or rows * PACKET > painter.device.largest_texture:
        raise UntraceableError(
            f"{total * PACKET**2:,} is past the limit of {limits.TRACED_SAMPLES.most:,} {limits.TRACED_SAMPLES.what}"
        )

    tracer.update(frame, shot.origin)
    optics = tracer.optics
    home = frame.targets.get(("traced", name, rows, optics.blurs), lambda: _Home(painter.device, rows, optics.blurs))
    picture = {"u_picture": (*shot.lens.size, shot.lens.orthographic), "u_sample_places": places[: 2 * samples]}
    camera_bit = frame.planner.placed(frame.world, shot.entity).bit if shot.entity else 0
    described = [_view_texels(view, shot, camera_bit) for view in tiles]
    views = np.concatenate(described)
    time = frame.world.time if optics.waves else 0.0
    light = (frame.light_state, occlusion, shot.camera.occlusion, painter.particles and painter.particles.revision)
    shown = (_scene_state(frame), light, views.tobytes(), list(homes.values()), picture, time)
    if shown != home.shown or painter.screens:  # whose pictures are new in each frame
        home.shown = None
        uniforms = {
            "u_addresses": tracer.scene.addresses,
            "u_wave_time": (time,),
            "u_pixel": _pixel_width(shot),
            "u_anisotropy": (max(frame.quality.anisotropy, 1),),
            **occlusion,
        }
        _follow(frame, shot, tracer, home, picture | uniforms, _packets(tiles, homes, described, samples), views)
        home.shown = shown
    every_nth = sum(1 << sample for sample in range(0, len(places) // 2, samples))
    masks = tuple([every_nth << number if samples > 1 else None for number in range(samples)])
    return TracedPicture(entities, homes, home.light, optics.blurs, masks, picture, shot.lens.near)


def _follow(
    frame: Frame,
    shot: Shot,
    tracer: _Tracer,
    home: _Home,
    uniforms: dict[str, tuple[float, ...]],
    packets: Array,
    views: Array,
) -> None:
    painter, optics = frame.painter, tracer.optics
    if optics.blurs and frame.lighting.sky:
        given_cube(painter, frame.lighting.sky).prefilter(painter)
    painter.fine = True
    painter.load(shot.visible.views[:1])
    painter.look_through(shot.visible.views[0])
    has_particles = painter.particles and tracer.particles.update(painter, frame.light_state, frame.lighting.fog)
    home.target.open()
    home.target.clear()
    spare = tracer.spare[optics.fades]
    most_packets = _MOST_PACKETS >> max((shot.camera.bounces - 1).bit_length() - 3, 0)
    wavefront = Wavefront(
        painter=painter,
        groups=tracer.groups,
        media=MediaKey(optics.fades, optics.absorbs),
        blurs=optics.blurs,
        uniforms=uniforms,
        home=home.target,
        lists=tracer.lists,
        points=tracer.points,
        spare=spare,
        most_packets=most_packets if painter.device.info.software else _MOST_PACKETS_ON_A_GPU,
        most_while_deep=most_packets,
        particles=tracer.particles if has_particles else None,
    )
    try:
        wavefront.follow(packets, views)
    finally:
        for unused in set(spare) - set(wavefront.used):
            unused.delete()
        spare[:] = wavefront.used
    check_errors()
    frame.stats.rays += wavefront.traced * PACKET**2


def _scene_state(frame: Frame) -> object:
    """A value that differs whenever anything that a ray can meet does."""
    scene, subviews = frame.scene, frame.planner.subviews
    drawables = [frame.painter.drawable_of(batch) for batch in scene.batches]
    return scene.version, scene.batches, drawables, subviews, frame.world.stamp(*TRACED), frame.given_probes


def _rounded_up(rows: int) -> int:
    """In steps of up to a quarter, so that a thing that moves does not need new room in every frame."""
    step = 1 << max(rows.bit_length() - 3, 0)
    return -(-rows // step) * step


def _pixel_width(shot: Shot) -> tuple[float, float]:
    width = 2 * math.hypot(*shot.lens.rays[:3, 1]) / shot.lens.size[1]
    return (width, 0.0) if shot.lens.orthographic else (0.0, width)


def _view_texels(view: View, shot: Shot, camera_bit: int) -> Array:
    """A view as trace.frag reads it."""
    rays, start = view.rays.copy(), view.front - clearance(view, shot.lens.near) * EVERYWHERE
    rays[:3, 3] -= shot.origin
    start[3] += start[:3] @ shot.origin
    legs = np.reshape(view.legs, (-1, 4))
    texels = np.vstack([rays.T, start, np.zeros(4), legs]).astype(np.float32, order="C").view(np.int32)
    unseen = 0 if view.level else (camera_bit << HIDDEN_FROM) & 0x7FFFFFFF
    texels[5, :3] = shot.camera.bounces - view.level, unseen, len(legs) // 3
    return texels


def _packets(
    tiles: Mapping[View, Tiles], homes: Mapping[View, tuple[Box, int]], views: Sequence[Array], samples: int
) -> Array:
    """A packet for each sample of each tile that is wanted, as `packets.glsl` describes them."""
    packets, source = [], 0
    for (view, ((left, bottom, width, height), wanted)), texels in zip(tiles.items(), views, strict=True):
        sample, y, x = np.nonzero(np.broadcast_to(wanted, (samples, height, width)))
        home = homes[view][1] + (sample * height + y) * width + x
        tile = (left + x) | (bottom + y) << 10 | sample << 20
        packets.append(np.column_stack([home, home, np.full(len(home), source), tile]))
        source += len(texels)
    return np.concatenate(packets).astype(np.int32)
