"""Follows packets of rays a generation at a time: finds their hits, shades those by group, and sums the light.

Only a census of each packet comes back from the device. From that come the packets that each group's shader has to
visit, and those that go on, so a generation costs only as much as is left of it.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tain.core import limits
from tain.core.maths import Array
from tain.systems.render.gl.device import Device
from tain.systems.render.gl.packets import IntegerBuffer, Points, Sheets, SheetTarget, summing
from tain.systems.render.gl.program import Program
from tain.systems.render.painter import Painter
from tain.systems.render.programs import UNITS, Variant
from tain.systems.render.shader_keys import GatherKey, MediaKey, TraceKey
from tain.systems.render.tracer.groups import FIRST_GROUP, Group
from tain.systems.render.tracer.particles import TracedParticles
from tain.systems.tracing.errors import UntraceableError
from tain.systems.tracing.tiles import PACKET
from tain.systems.tracing.tree import DEEPEST

SLOTS_ACROSS = 64  # as in packets.glsl
_SLOT, _HOME, _SOURCE, _TILE = range(4)
_GAVE_UP, _CENSUS_BITS = 2, 128
_STACK = 2 * DEEPEST + 4
_CENSUS = Variant("screen.vert", "census.frag")


class Generation:
    """Room for some rows of packets: their rays and hits, and what the surfaces that they meet send on."""

    def __init__(self, device: Device, rows: int, fades: bool) -> None:
        size = (SLOTS_ACROSS * PACKET, rows * PACKET)
        self.rows = rows
        self.rays, self.spawned = Sheets(device, "float", size, 6), Sheets(device, "float", size, 8)
        self.census = Sheets(device, "integer", (SLOTS_ACROSS, rows), 1)
        self.tracing = SheetTarget(self.rays, (0, 1, 2, 3 if fades else None, 4))
        self.tracing_particles = SheetTarget(self.rays, (0, 1, 2, 3 if fades else None, 4, 5))
        self.counting = SheetTarget(self.census, (0,))
        layers = (0, 1, 2, 3, 4 if fades else None, 5, 6, 7)
        self.shading = [SheetTarget(self.spawned, layers[:count]) for count in (1, 5, 8)]  # by branches

    def delete(self) -> None:
        """Free it."""
        targets = (self.tracing, self.tracing_particles, self.counting, *self.shading)
        for resource in (*targets, self.rays, self.spawned, self.census):
            resource.delete()


class _Job(NamedTuple):
    """Packets that wait to be traced: the children of a generation, or with None those of views."""

    parent: Generation | None
    packets: Array
    depth: int


def _kept(jobs: list[_Job]) -> int:
    """How many generations these hold on to."""
    return sum(job.parent is not None for job in jobs)


@dataclass
class Wavefront:
    """One shot's rays. `uniforms` go to every shader, and `spare` has the generations that may be used again."""

    painter: Painter
    groups: list[Group]
    media: MediaKey
    blurs: bool
    uniforms: dict[str, tuple[float, ...]]
    home: SheetTarget
    lists: IntegerBuffer
    points: Points
    spare: list[Generation]
    most_packets: int  # at once, which bounds the memory in use and the time that a call holds the device
    most_while_deep: int  # that halves down to this for each generation that has to be kept meanwhile
    particles: TracedParticles | None = None  # those before a first hit are the rasteriser's
    traced: int = 0

    def __post_init__(self) -> None:
        self.used: list[Generation] = []
        self._bits = FIRST_GROUP + np.arange(len(self.groups)) % (_CENSUS_BITS - FIRST_GROUP)
        self._branches = np.array([group.branches for group in self.groups])

    def follow(self, packets: Array, views: Array) -> None:
        """Sum all the light of some packets at their homes. Their sources count from the start of `views`."""
        branches = limits.TRACED_BRANCHES
        jobs, started = [_Job(None, packets, 0)], 0
        while jobs:
            parent, waiting, depth = jobs.pop()
            if depth > limits.TRACED_SURFACES.most:
                raise UntraceableError(f"a ray is past the limit of {depth - 1} {limits.TRACED_SURFACES.what}")
            packets = waiting[: max(self.most_packets >> _kept(jobs), self.most_while_deep)].copy()
            started += 0 if parent else len(packets)
            if self.traced > branches.most * started:
                raise UntraceableError(f"it is past the limit of {branches.most:,} {branches.what}")
            packets[:, _SLOT] = np.arange(len(packets))
            generation = self._generation(len(packets))
            self._trace(generation, packets, parent, views)
            if len(waiting) > len(packets):
                jobs.append(_Job(parent, waiting[len(packets) :], depth))
            elif parent:
                self.spare.append(parent)
            children = self._shade(generation, packets, first=parent is None)
            if len(children):
                jobs.append(_Job(generation, children, depth + 1))
            else:
                self.spare.append(generation)

    def _generation(self, packets: int) -> Generation:
        rows = 1 << ((packets - 1) // SLOTS_ACROSS).bit_length()
        fitting = [each for each in self.spare if each.rows >= rows]
        if fitting:
            generation = min(fitting, key=lambda each: each.rows)
            self.spare.remove(generation)
        else:
            generation = Generation(self.painter.device, rows, self.media.fades)
        if generation not in self.used:
            self.used.append(generation)
        return generation

    def _trace(self, generation: Generation, packets: Array, parent: Generation | None, views: Array) -> None:
        if parent:
            self._read(parent)
        self._list(packets if parent else np.concatenate([views, packets]))
        particles = self.particles if parent else None
        target = generation.tracing_particles if particles else generation.tracing
        target.open()
        key = TraceKey(_STACK, not parent, self.media.fades, particles is not None)
        program = self.painter.programs.get(Variant("packet.vert", "trace.frag", key))
        if particles:
            particles.ready(self.painter, program)
        self._draw(program, target, 0 if parent else len(views), len(packets))
        self.traced += len(packets)

    def _census(self, generation: Generation, packets: int) -> Array:
        """Four rows of words, with a column for each packet and a bit for each thing that its rays have met."""
        rows = -(-packets // SLOTS_ACROSS)
        generation.counting.open(rows)
        self.painter.programs.get(_CENSUS).use()
        self.painter.cover()
        return np.ascontiguousarray(generation.counting.read_integers(rows)[:packets].T).view(np.uint32)

    def _shade(self, generation: Generation, packets: Array, first: bool) -> Array:
        """Shade a generation's hits and send their light home. Returns the packets of the next."""
        self._read(generation)
        census = self._census(generation, len(packets))
        met_by_any = np.unpackbits(np.bitwise_or.reduce(census, 1).view(np.uint8), bitorder="little")
        if met_by_any[_GAVE_UP]:
            raise UntraceableError("so many triangles overlap that a ray could not find its way among them in time")
        alive = packets.compress((census[0] > 1) | census[1:].any(0), 0)
        if not len(alive):
            return alive
        present = np.flatnonzero(met_by_any[self._bits])
        present = present[np.argsort(self._branches[present], kind="stable")]  # each count has its framebuffer
        word, bit = np.divmod(self._bits[present], 32)
        met = census[word] & (1 << bit[:, None]).astype(np.uint32) != 0
        lists = [packets.compress(its, 0) for its in met]
        self._list(np.concatenate([alive, *lists]))
        start = len(alive)
        for number, its in zip(present.tolist(), lists, strict=True):
            self._shade_group(generation, number, start, len(its))
            start += len(its)
        self._gather(len(alive), first)

        branches = self._branches[present]
        sources = np.flatnonzero(np.stack([met[branches > 0].any(0), met[branches > 1].any(0)], 1))
        children = packets.take(sources >> 1, 0)
        children[:, _SOURCE] = sources
        return np.asarray(children)

    def _shade_group(self, generation: Generation, number: int, start: int, count: int) -> None:
        batch, key, branches, uv_sets, probe = self.groups[number]
        target = generation.shading[branches]
        target.open()
        program = probe.ready(self.painter, batch, key) if probe else self.painter.program_for(batch, key)
        program.set("u_group", (FIRST_GROUP + number,))
        program.set("u_uv_sets", uv_sets)
        if (plane := batch.cut_by) is not None:
            program.set("u_cut", (*plane[:3].tolist(), float(plane @ (*self.painter.origin, 1))))
        self._draw(program, target, start, count)

    def _gather(self, count: int, first: bool) -> None:
        self.home.open()
        key = GatherKey(self.painter.lights, self.media, self.blurs, self.particles is not None and not first)
        program = self.painter.programs.get(Variant("packet.vert", "gather.frag", key))
        program.use()
        program.set("u_first_generation", (first,))
        with summing():
            self._draw(program, self.home, 0, count)

    def _read(self, generation: Generation) -> None:
        nearest = self.painter.images.sampler("nearest")
        generation.rays.bind(UNITS["u_rays"], nearest)
        generation.spawned.bind(UNITS["u_spawned"], nearest)

    def _list(self, texels: Array) -> None:
        self.lists.buffer.fill(np.ascontiguousarray(texels, np.int32))
        self.lists.bind(UNITS["u_packets"])

    def _draw(self, program: Program, target: SheetTarget, first: int, count: int) -> None:
        program.use()
        program.set("u_target", target.size)
        for name, values in self.uniforms.items():
            program.set(name, values)
        self.points.draw_points(first, count, PACKET)
