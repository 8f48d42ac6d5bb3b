"""Particles as rays meet them. The device works out where each is, and a tree of boxes is built over what it says."""

from __future__ import annotations

import numpy as np

from tain.assets.sprites import SHAPES
from tain.core import limits
from tain.core.maths import Array
from tain.systems.render.gl.device import Device
from tain.systems.render.gl.packets import IntegerBuffer, Sheets, SheetTarget
from tain.systems.render.gl.program import Program
from tain.systems.render.painter import Painter
from tain.systems.render.particle_buffers import BORROWED_UNITS
from tain.systems.render.particles import particle_key
from tain.systems.tracing.errors import UntraceableError
from tain.systems.tracing.tree import MortonTree

_ACROSS = 512
_LEAF_TEXELS = 4
_FIRST_CORNERED = SHAPES.index("flame")  # the pictures before it are round


class TracedParticles:
    """The painter's particles, for trace.frag."""

    def __init__(self, device: Device) -> None:
        self._tree = IntegerBuffer(device)
        self._leaves: tuple[Sheets, SheetTarget] | None = None
        self._state: object = None
        self._root: int | None = None
        self._fog: tuple[float, ...] = ()

    def update(self, painter: Painter, light_state: object, fog: tuple[float, ...] | None) -> bool:
        """Catch up, with a view loaded. Returns whether there are any for a ray to meet."""
        assert painter.particles is not None
        state, self._fog = (painter.particles.revision, painter.origin, light_state), fog or (0, 0, 0, 0)
        if state != self._state:
            leaves = self._work_out(painter)
            self._root = self._plant(leaves) if len(leaves) else None
            self._state = state
        return self._root is not None

    def _work_out(self, painter: Painter) -> Array:
        """The texels of each particle that is alive."""
        assert painter.particles is not None
        count, limit = painter.particles.clouds.particles.shape[1], limits.TRACED_PARTICLES
        if count > limit.most:
            raise UntraceableError(f"{count:,} is past the limit of {limit.most:,} {limit.what}")
        rows = 1 << ((count - 1) // _ACROSS).bit_length()
        if self._leaves is None or self._leaves[0].size[1] != rows:
            self._drop_leaves()
            sheets = Sheets(painter.device, "float", (_ACROSS, rows), _LEAF_TEXELS)
            self._leaves = sheets, SheetTarget(sheets, range(_LEAF_TEXELS))
        sheets, target = self._leaves
        target.open()
        program = painter.screen_program("particle_leaf.frag", particle_key(painter))
        painter.particles.ready(program, painter.images.sampler("trilinear"))
        program.set("u_across", (_ACROSS,))
        painter.cover()
        leaves = sheets.read_floats().reshape(_LEAF_TEXELS, -1, 4)[:, :count].swapaxes(0, 1)
        return np.asarray(leaves[(leaves[:, 0, 3] > 0) & np.isfinite(leaves[:, :2].sum((1, 2)))])

    def _plant(self, leaves: Array) -> int:
        centres, radii, streaks, sprites = leaves[:, 0, :3], leaves[:, 0, 3:], leaves[:, 1, :3], leaves[:, 3, :1]
        halves = np.where(sprites < _FIRST_CORNERED, radii, 1.42 * radii)
        halves += np.sqrt((streaks * streaks).sum(1, keepdims=True)) / 2
        low, high = centres - halves, centres + halves
        tree = MortonTree(low, high)
        ordered = leaves[tree.order].reshape(-1, 4).view(np.int32)
        self._tree.buffer.fill(np.concatenate([tree.nodes(low, high, _LEAF_TEXELS), ordered]))
        return tree.root

    def ready(self, painter: Painter, program: Program) -> None:
        """Use a variant of trace.frag, and let it read them."""
        assert painter.particles is not None and self._root is not None
        painter.particles.ready(program, painter.images.sampler("trilinear"))
        self._tree.bind(BORROWED_UNITS["u_particles"])
        program.set("u_particle_root", (self._root,))
        program.set("u_fog", self._fog)

    def _drop_leaves(self) -> None:
        for resource in self._leaves or ():
            resource.delete()
        self._leaves = None

    def delete(self) -> None:
        """Free it."""
        self._drop_leaves()
        self._tree.delete()
