"""Sorts batches into the groups whose hits one call can shade."""

from __future__ import annotations

from collections.abc import Hashable
from typing import NamedTuple

from tain.systems.render.frame import Frame
from tain.systems.render.probes import ProbeBinding
from tain.systems.render.shader_keys import CompositeKey, HitKey, MediaKey, ShadeKey
from tain.systems.scene.batches import Batch
from tain.systems.tracing.optics import Optics, Role

FIRST_GROUP = 3  # as in rays.glsl
_UV_SETS = 8


class Group(NamedTuple):
    """One of the batches whose materials differ only in numbers, and how to shade the hits on any of them."""

    batch: Batch
    key: ShadeKey
    branches: int
    uv_sets: tuple[int, ...]
    probe: ProbeBinding | None


def group_batches(frame: Frame, optics: Optics) -> tuple[list[Group], list[int]]:
    """The groups, and for each batch what a hit on it records: the number of its group, and its branches."""
    media = MediaKey(optics.fades, optics.absorbs)
    groups: list[Group] = []
    numbers: dict[Hashable, int] = {}
    kinds = []
    for batch in frame.scene.batches:
        drawable, material = frame.painter.drawable_of(batch), batch.material
        entry = optics.entries.get(batch.entity) if batch.entity else None
        role, probe = entry and entry.role, frame.given_probes.get(batch.entity) if batch.entity else None
        cut = batch.cut_by is not None
        alone = batch.entity if batch.is_screen or cut else None
        look = (
            drawable.surface,
            tuple(drawable.textures),
            drawable.placed_maps,
            drawable.uv_sets,
            material,
            role,
            probe,
            alone,
        )
        if look not in numbers:
            numbers[look] = len(groups)
            key = _key(material.alpha, role, media, cut)
            uv_sets = (drawable.uv_sets + drawable.uv_sets[-1:] * _UV_SETS)[:_UV_SETS]
            groups.append(Group(batch, key, key.hit.branches if key.hit else 0, uv_sets, probe))
        kinds.append(4 * (FIRST_GROUP + numbers[look]) + groups[numbers[look]].branches)
    return groups, kinds


def _key(alpha: str, role: Role | None, media: MediaKey, cut: bool) -> ShadeKey:
    translucent = alpha == "blend"
    if role is None:
        return ShadeKey(translucent=translucent, hit=HitKey(int(alpha != "opaque" or cut), media))
    if role.kind == "glass":
        return ShadeKey(hit=HitKey(2, media, "glass", role.waves))
    if role.kind == "chrome":
        return ShadeKey(translucent=translucent, hit=HitKey(1 + translucent, media, "chrome"))
    composite = CompositeKey(role.fresnel, distorts=role.distorts)
    return ShadeKey(translucent=translucent, composite=composite, hit=HitKey(1 + translucent, media))
