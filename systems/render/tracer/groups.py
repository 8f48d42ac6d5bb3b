"""Sorts batches into the groups whose hits one call can shade."""

from __future__ import annotations

from collections.abc import Hashable
from typing import NamedTuple

from tain.systems.render.frame import Frame
from tain.systems.render.probes import ProbeBinding
from tain.systems.render.shader_keys import CompositeKey, HitKey, MediaKey, ShadeKey
from tain.systems.scene.batches import Batch
from tain.systems.scene.materials import mentions
from tain.systems.tracing.optics import Optics, Role

FIRST_GROUP = 3  # as in rays.glsl
_UV_SETS = 8
_FEW_TRIANGLES = 1024  # among more, finding the flat faces takes too long
_UNGUARDED_LOOKUPS = ("textureLod", "textureGrad", "textureProj", "textureOffset", "textureLodOffset")


class Group(NamedTuple):
    """One of the batches whose materials differ only in numbers, and how to shade the hits on any of them."""

    batch: Batch
    key: ShadeKey
    branches: int
    uv_sets: tuple[int, ...]
    probe: ProbeBinding | None


def group_batches(frame: Frame, optics: Optics) -> tuple[list[Group], list[int]]:
    """The groups, and for each batch what a hit on it records: the number of its group, and its branches."""
    media, software = MediaKey(optics.fades, optics.absorbs), frame.painter.device.info.software
    # Only in flat chrome, which is as a mirror is, could the driver's filter be told from the quicker one.
    chrome = {frame.scene.solos[each].geometry for each in frame.traced if optics.entries[each].role.kind == "chrome"}
    has_flat_chrome = any(len(geometry.triangles) <= _FEW_TRIANGLES and geometry.faces for geometry in chrome)
    groups: list[Group] = []
    numbers: dict[Hashable, int] = {}
    kinds = []
    for batch in frame.scene.batches:
        drawable, material, entity = frame.painter.drawable_of(batch), batch.material, batch.entity
        entry, probe = (optics.entries.get(entity), frame.given_probes.get(entity)) if entity else (None, None)
        role = entry.role if entry else None
        alone = entity if batch.is_screen or batch.cut_by is not None else None
        maps = (tuple(drawable.textures), drawable.placed_maps, drawable.uv_sets)
        look = (drawable.surface, maps, material, role, probe, alone)
        if look not in numbers:
            numbers[look] = len(groups)
            unguarded = any(mentions(material.shader, lookup) for lookup in _UNGUARDED_LOOKUPS)
            own_taps = software and drawable.surface.uvs and (unguarded or not has_flat_chrome)
            hit = HitKey(_branches(batch, role), media, own_taps)
            uv_sets = (drawable.uv_sets + drawable.uv_sets[-1:] * _UV_SETS)[:_UV_SETS]
            groups.append(Group(batch, _key(batch, role, hit), hit.branches, uv_sets, probe))
        kinds.append(4 * (FIRST_GROUP + numbers[look]) + groups[numbers[look]].branches)
    return groups, kinds


def _branches(batch: Batch, role: Role | None) -> int:
    if role is None:
        return int(batch.material.alpha != "opaque" or batch.cut_by is not None)
    return 2 if role.kind == "glass" or batch.material.alpha == "blend" else 1


def _key(batch: Batch, role: Role | None, hit: HitKey) -> ShadeKey:
    translucent = batch.material.alpha == "blend"
    if role is None:
        return ShadeKey(translucent=translucent, hit=hit)
    if role.kind == "subview":
        return ShadeKey(translucent=translucent, composite=CompositeKey(role.fresnel, distorts=role.distorts), hit=hit)
    return ShadeKey(translucent=translucent, hit=hit._replace(optics=role.kind, waves=role.waves))
