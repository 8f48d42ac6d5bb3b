"""A frame's particles on the device."""

from __future__ import annotations

from collections.abc import Hashable

import numpy as np

from tain.assets.sprites import SHAPES, shape_sprite, texture_sprite
from tain.assets.texture import Texture
from tain.core.maths import Array
from tain.systems.particles.clouds import Clouds
from tain.systems.particles.emissions import Cloud, Run
from tain.systems.render.gl.billboards import Pictures, Quads
from tain.systems.render.gl.buffers import StagingBuffer, TexelBuffer
from tain.systems.render.gl.device import Device
from tain.systems.render.gl.program import Program
from tain.systems.render.gl.textures import Sampler
from tain.systems.render.programs import UNITS

_ERA = 64.0  # as in particles.glsl
_CELL = np.array([[256.0], [256.0], [256.0], [_ERA]])
_RUN_FLOATS = 36
_MOST_KEPT = 32  # pictures
# Particles have no material, so they borrow the units that each batch binds anew.
BORROWED_UNITS = {
    "u_sprites": UNITS["u_texture"],
    "u_particles": UNITS["u_normal_map"],
    "u_runs": UNITS["u_metal_rough_map"],
    "u_looks": UNITS["u_occlusion_map"],
}


class ParticleBuffers:
    """Holds one `Clouds` after another, and uploads each run only once."""

    def __init__(self, device: Device) -> None:
        self.device, self.quads = device, Quads(device)
        self._buffers = {
            name: TexelBuffer(device, name == "u_particles") for name in ("u_particles", "u_runs", "u_looks")
        }
        self._staging = StagingBuffer(device)
        self._runs: Array = np.zeros((0, _RUN_FLOATS), np.float32)
        self._edition: object = None
        self._uploaded = self.nbytes = 0
        self._sprites: dict[Hashable, Array] = {}
        self._pictures: Pictures | None = None

    def hold(self, clouds: Clouds) -> None:
        """Catch up."""
        self.clouds = clouds
        self._buffers["u_particles"].hold(clouds.particles)
        self._hold_runs(clouds)
        layers, looks = self._hold_sprites(clouds.sprites), clouds.looks
        if len(layers) > len(SHAPES):  # which always come first
            looks = looks.copy()
            looks[:, Cloud.SHAPE] = layers.take(looks[:, Cloud.SHAPE].astype(int), mode="clip")
        self._buffers["u_looks"].hold(looks)

    @property
    def revision(self) -> object:
        """Differs whenever they may look different."""
        return self.clouds, self._pictures

    def _hold_runs(self, clouds: Clouds) -> None:
        buffer, count = self._buffers["u_runs"].buffer, clouds.runs.shape[1]
        anew = clouds.edition is not self._edition or count > len(self._runs)
        if anew:
            self._edition, self._uploaded = clouds.edition, 0
            if not 3 * count // 2 + 64 <= len(self._runs) <= 4 * count + 64:
                self._runs = np.zeros((2 * count + 64, _RUN_FLOATS), np.float32)
        fresh = slice(self._uploaded, count)
        if fresh.start < count:
            self._uploaded, runs = count, clouds.runs[:, fresh]
            # 32 bits hold a round number exactly, however far off or late it is, and the small rest precisely.
            cells = np.floor(runs[:4] / _CELL + 0.5) * _CELL
            texels = self._runs[fresh].T
            texels[:4], texels[4 : Run.COUNT], texels[Run.COUNT :] = runs[:4] - cells, runs[4 : Run.COUNT], cells
            buffer.fill(self._runs) if anew else buffer.patch(self._runs, [fresh], self._staging)

    def _hold_sprites(self, sprites: tuple[str | Texture, ...]) -> Array:
        """Returns the layer of each. Some that are not in use stay, as a burst's soon comes again."""
        wanted = {each if isinstance(each, str) else (each, each.image.revision): each for each in sprites}
        if missing := [key for key in wanted if key not in self._sprites]:
            if len(self._sprites) + len(missing) > _MOST_KEPT:
                self._sprites = {key: pixels for key, pixels in self._sprites.items() if key in wanted}
            for key in missing:
                sprite = wanted[key]
                self._sprites[key] = shape_sprite(sprite) if isinstance(sprite, str) else texture_sprite(sprite)
            if self._pictures:
                self._pictures.delete()
            self._pictures = Pictures(self.device, list(self._sprites.values()))
            self.nbytes = self._pictures.nbytes * len(self._sprites)
        layers = {key: layer for layer, key in enumerate(self._sprites)}
        return np.array([layers[key] for key in wanted], np.float32)

    def ready(self, program: Program, sampler: Sampler) -> None:
        """Use a program, and let it read all of this."""
        assert self._pictures is not None
        program.use()
        for name, unit in BORROWED_UNITS.items():
            program.set(name, (unit,))
        for name, buffer in self._buffers.items():
            buffer.bind(BORROWED_UNITS[name])
        self._pictures.bind(BORROWED_UNITS["u_sprites"], sampler)
        era, rest = divmod(self.clouds.time, _ERA)
        program.set("u_now", (era * _ERA, rest))
        program.set("u_particle_count", (self.clouds.particles.shape[1],))

    def delete(self) -> None:
        """Free it."""
        for buffer in self._buffers.values():
            buffer.delete()
            buffer.buffer.delete()
        for resource in (self.quads, self._staging, self._pictures):
            if resource:
                resource.delete()
