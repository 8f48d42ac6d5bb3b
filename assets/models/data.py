"""What a model file holds, whatever its format."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from types import MappingProxyType
from typing import Any

import numpy as np

from tain.assets.bend import bent_vertices
from tain.assets.geometry import Geometry
from tain.assets.models.clips import Clip
from tain.assets.models.source import Source
from tain.core import maths
from tain.core.immutable import Immutable
from tain.core.limits import MODEL_PARTS, MODEL_TRIANGLES
from tain.core.maths import POSE, Array, Quaternion
from tain.core.vector import Vec3

TWO_SIDED: Mapping[str, Any] = MappingProxyType({"double_sided": True})
"""The material of formats that cannot say which side is the front: their authors saw both."""

_MOMENTS = 9  # at which a clip is measured


@dataclass(frozen=True, eq=False)
class Surface:
    """Triangles of one material. `material` has arguments for `Material`."""

    geometry: Geometry
    material: Mapping[str, Any]
    material_name: str = ""


@dataclass(frozen=True, eq=False)
class Skeleton:
    """The nodes that bend a surface, and the inverse of each one's matrix when the surface was bound to it."""

    joints: tuple[int, ...]
    inverse_binds: Array


@dataclass(frozen=True, eq=False)
class Light:
    """A "directional", "point" or "spot" light along its node's -Z, as arguments for the component of that kind."""

    kind: str
    arguments: Mapping[str, Any]


@dataclass(frozen=True, eq=False)
class Node:
    """One place in a model's tree. `parent` is the number of an earlier node, or None.

    `morph_weights` has one for each morph target of its surfaces. `camera` has arguments for `Camera`.
    """

    name: str
    parent: int | None = None
    surfaces: tuple[Surface, ...] = ()
    skeleton: Skeleton | None = None
    position: tuple[float, ...] = (0.0, 0.0, 0.0)
    quaternion: Quaternion = maths.IDENTITY
    scale: tuple[float, ...] = (1.0, 1.0, 1.0)
    morph_weights: tuple[float, ...] = ()
    morph_names: tuple[str, ...] = ()
    light: Light | None = None
    camera: Mapping[str, Any] | None = None


@dataclass(frozen=True, eq=False, repr=False)
class ModelData(Immutable):
    """A model file's default scene, as `load_model` gives it."""

    advice = "write Model(...) with the name of its file"
    source: Source
    nodes: Sequence[Node]
    animations: Mapping[str, Clip] = field(default_factory=dict)
    faces_back: bool = False  # whether its format puts a model's front at +Z, where an entity's is at -Z

    def __post_init__(self) -> None:
        MODEL_PARTS.check(sum(max(len(node.surfaces), 1) for node in self.nodes))
        MODEL_TRIANGLES.check(self.triangle_count)
        if not np.abs(self._matrices(self.rest_poses)).max(initial=0) < 1e30:
            raise ValueError("its parts are scaled or moved past any size that can be drawn")

    @cached_property
    def triangle_count(self) -> int:
        """How many triangles it draws."""
        return sum(len(surface.geometry.triangles) for node in self.nodes for surface in node.surfaces)

    @cached_property
    def bounds(self) -> tuple[Vec3, Vec3]:
        """The least and greatest corner of the box around it at rest, in the file's own units."""
        return self._bounds_in([self.rest_poses])

    def bounds_during(self, clip: str) -> tuple[Vec3, Vec3]:
        """The box around it at several moments spread over one of its clips."""
        animation = self.animations[clip]
        poses = np.tile(self.rest_poses, (_MOMENTS, 1))
        poses[:, animation.places] = animation.sample(np.linspace(0, animation.duration, _MOMENTS)).T
        return self._bounds_in(poses)

    def _bounds_in(self, moments: Iterable[Array]) -> tuple[Vec3, Vec3]:
        corners = []
        for poses in moments:
            matrices = self._matrices(poses)
            for number, node in enumerate(self.nodes):
                weights = poses[list(self.morph_places.get(number, ()))].tolist()
                for surface in node.surfaces:
                    points = _placed(surface.geometry, node.skeleton, weights, matrices, number)
                    corners += [points.min(1), points.max(1)]
        extremes = np.array(corners or [(0, 0, 0)], float)
        return Vec3(*extremes.min(0).tolist()), Vec3(*extremes.max(0).tolist())

    @cached_property
    def parts(self) -> tuple[str, ...]:
        """The names of its objects and bones, then of its materials."""
        materials = [surface.material_name for node in self.nodes for surface in node.surfaces]
        return tuple(filter(None, dict.fromkeys([node.name for node in self.nodes] + materials)))

    @cached_property
    def clips(self) -> Mapping[str, float]:
        """The name of each animation, and how many seconds it lasts."""
        return {name: clip.duration for name, clip in self.animations.items()}

    @cached_property
    def lights(self) -> Mapping[str, Light]:
        """Its lights, by the names of their objects."""
        found = [(node.name, node.light) for node in self.nodes if node.light]
        return dict(zip(distinct([name for name, _ in found]), [light for _, light in found], strict=True))

    @cached_property
    def cameras(self) -> Mapping[str, int]:
        """The name of each object that has a camera, and its number among the nodes."""
        numbers = [number for number, node in enumerate(self.nodes) if node.camera]
        return dict(zip(distinct([self.nodes[number].name for number in numbers]), numbers, strict=True))

    @property
    def files(self) -> tuple[Path, ...]:
        """The other files that it names: buffers, materials and images."""
        return self.source.side_files

    @cached_property
    def rest_poses(self) -> Array:
        """Each node's position, quaternion and scale, and after all of those their morph weights, in one line."""
        poses = [number for node in self.nodes for number in (*node.position, *node.quaternion, *node.scale)]
        return np.array(poses + [weight for node in self.nodes for weight in node.morph_weights])

    @cached_property
    def morph_places(self) -> Mapping[int, range]:
        """Where in that line the morph weights lie, for each node that has some."""
        return morph_places(self.nodes)

    def _matrices(self, poses: Array) -> Array:
        matrices = np.zeros((len(self.nodes), 4, 4))
        transforms = poses[: len(self.nodes) * POSE].reshape(-1, POSE).tolist()
        for number, (node, pose) in enumerate(zip(self.nodes, transforms, strict=True)):
            local = maths.compose(pose[:3], tuple(pose[3:7]), pose[7:])
            matrices[number] = local if node.parent is None else matrices[node.parent] @ local
        return matrices

    def __repr__(self) -> str:
        return f"<{self.source.path.name}: {self.triangle_count} triangles, {len(self.animations)} clips>"


def _placed(geometry: Geometry, skeleton: Skeleton | None, weights: list[float], matrices: Array, node: int) -> Array:
    """A surface's vertices, given its morph weights and every node's matrix, shaped (3, vertices)."""
    if skeleton is None or geometry.joints is None:
        return np.asarray(matrices[node, :3, :3] @ bent_vertices(geometry, None, weights).T + matrices[node, :3, 3:])
    return bent_vertices(geometry, (matrices[list(skeleton.joints)] @ skeleton.inverse_binds)[:, :3], weights).T


def morph_places(nodes: Sequence[Node]) -> dict[int, range]:
    """Where in a pose of these nodes the morph weights lie, for each node that has some."""
    places, start = {}, len(nodes) * POSE
    for number, node in enumerate(nodes):
        if node.morph_weights:
            places[number] = range(start, start + len(node.morph_weights))
            start = places[number].stop
    return places


def distinct(names: Sequence[str]) -> list[str]:
    """The same names, with a number after each one that repeats an earlier one: "Walk", "Walk 2"."""
    taken: dict[str, int] = {}
    for name in names:
        candidate = name
        while candidate in taken:
            taken[name] += 1
            candidate = f"{name} {taken[name]}"
        taken[candidate] = 1
    return list(taken)


def glow(light: Array) -> dict[str, Any]:
    """The arguments of a `Material` that gives off this linear light, of any brightness."""
    strength = max(float(light.max()), 1)
    return {"emissive": maths.to_srgb(light / strength).tolist(), "emissive_strength": strength}
