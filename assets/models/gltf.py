"""glTF 2 and GLB: the default scene's tree, skins and animations."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from tain.assets.cache import frozen
from tain.assets.models.clips import PROPERTIES, Clip, Track, unit_quaternions
from tain.assets.models.data import ModelData, Node, Skeleton, Surface, distinct, morph_places
from tain.assets.models.gltf_document import Document, extension, pick, sized
from tain.assets.models.gltf_fixtures import Fixtures
from tain.assets.models.gltf_materials import Materials
from tain.assets.models.gltf_meshes import Geometries
from tain.assets.models.source import Source
from tain.core.limits import MODEL_DEPTH, MODEL_PARTS
from tain.core.maths import IDENTITY, POSE, Array, Quaternion
from tain.core.rigid import quaternions


@dataclass
class _Instancing:
    attributes: dict[str, int] = field(default_factory=dict)


def read(source: Source) -> ModelData:
    """The model in a glTF or GLB file."""
    document = Document(source)
    scene = _Scene(document)
    animations = document.root.animations
    names = distinct([animation.name or f"clip {number}" for number, animation in enumerate(animations)])
    weights = morph_places(scene.nodes)
    clips = [_read_clip(document, animation, scene.places, weights) for animation in animations]
    model = ModelData(source, scene.nodes, dict(zip(names, clips, strict=True)), faces_back=True)
    if not (model.triangle_count or model.lights or model.cameras):
        source.warn("it holds no triangles, and points and lines are not drawn")
    elif scene.geometries.has_points_or_lines:
        source.warn("its points and lines are not drawn")
    return model


class _Scene:
    """The default scene's `nodes`, parents first. `places` has where each of the file's nodes is among them."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.nodes: list[Node] = []
        self.places: dict[int, int] = {}
        self._materials, self.geometries = Materials(document), Geometries(document)
        self._fixtures = Fixtures(document)
        self._meshes: dict[tuple[int, tuple[float, ...]], tuple[Surface, ...]] = {}
        self._skeletons: dict[int, Skeleton] = {}
        self._parts = 0
        entries = document.root.nodes
        waiting: list[tuple[int, int | None, int]] = [(number, None, 1) for number in reversed(self._roots())]
        while waiting:
            number, parent, depth = waiting.pop()
            entry = pick(entries, number, "node")
            if number in self.places:
                raise ValueError(f"node {number} has two parents or is its own ancestor, but nodes must form a tree")
            MODEL_DEPTH.check(depth)
            place = self.places[number] = self._add(entry, parent)
            waiting += [(child, place, depth + 1) for child in reversed(entry.children)]
        for number, place in self.places.items():
            if entries[number].skin is not None:
                self.nodes[place] = self._skinned(self.nodes[place], entries[number].skin)

    def _roots(self) -> list[int]:
        root = self.document.root
        if root.scenes:
            return list(dict.fromkeys(pick(root.scenes, root.scene or 0, "scene").nodes))
        children = {child for node in root.nodes for child in node.children}
        return [number for number in range(len(root.nodes)) if number not in children]

    def _append(self, node: Node) -> int:
        self._parts += max(len(node.surfaces), 1)
        MODEL_PARTS.check(self._parts)
        self.nodes.append(node)
        return len(self.nodes) - 1

    def _add(self, entry: Any, parent: int | None) -> int:
        """Add a node, and any others that it takes to place its mesh. Returns its place."""
        position = sized(entry.translation, (0, 0, 0), "a node's translation")
        quaternion = tuple(unit_quaternions(np.array(sized(entry.rotation, IDENTITY, "a node's rotation"))).tolist())
        scale = sized(entry.scale, (1, 1, 1), "a node's scale")
        matrix = np.reshape(sized(entry.matrix, np.eye(4).ravel().tolist(), "a node's matrix"), (4, 4)).T
        if (matrix != np.eye(4)).any():
            position, (quaternion, scale, first_turn) = tuple(matrix[:3, 3].tolist()), _decompose(matrix[:3, :3])
            if first_turn is not None:
                parent = self._append(Node("", parent, position=position, quaternion=quaternion, scale=scale))
                position, quaternion, scale = (0, 0, 0), first_turn, (1, 1, 1)
        (light, light_name), (camera, camera_name) = self._fixtures.light(entry), self._fixtures.camera(entry)
        node = Node(entry.name or "", parent, (), None, position, quaternion, scale, light=light, camera=camera)
        surfaces: tuple[Surface, ...] = ()
        if entry.mesh is not None:
            mesh = pick(self.document.root.meshes, entry.mesh, "mesh")
            self.document.spend(len(mesh.primitives))
            weights, names = _morph_targets(entry, mesh)
            node = replace(node, name=node.name or mesh.name or "", morph_weights=weights, morph_names=names)
            surfaces = self._surfaces(entry.mesh, weights)
        copies = extension(entry, "EXT_mesh_gpu_instancing", _Instancing).attributes
        name = node.name or camera_name or light_name
        place = self._append(replace(node, name=name, surfaces=() if copies else surfaces))
        if copies:
            self._add_copies(copies, place, surfaces)
        return place

    def _add_copies(self, attributes: dict[str, int], parent: int, surfaces: tuple[Surface, ...]) -> None:
        count = min(map(self.document.count, attributes.values()))
        MODEL_PARTS.check(count)
        positions, turns, scales = (
            self.document.finite_rows(attributes[name], len(rest))[:count]
            if name in attributes
            else np.tile(rest, (count, 1))
            for name, rest in (("TRANSLATION", (0, 0, 0)), ("ROTATION", IDENTITY), ("SCALE", (1, 1, 1)))
        )
        for position, turn, scale in zip(
            positions.tolist(), unit_quaternions(turns.T).T.tolist(), scales.tolist(), strict=True
        ):
            self._append(Node("", parent, surfaces, None, tuple(position), tuple(turn), tuple(scale)))

    def _surfaces(self, mesh: int, weights: tuple[float, ...]) -> tuple[Surface, ...]:
        self.document.spend(len(weights))
        key = (mesh, weights)
        if key not in self._meshes:
            self._meshes[key] = tuple(
                Surface(geometry, *self._materials.get(primitive.material))
                for primitive in self.document.root.meshes[mesh].primitives
                if (geometry := self.geometries.get(primitive, weights))
            )
        return self._meshes[key]

    def _skinned(self, node: Node, number: int) -> Node:
        skin = pick(self.document.root.skins, number, "skin")
        if number not in self._skeletons:
            if outside := set(skin.joints) - self.places.keys():
                raise ValueError(f"skin {number} uses node {min(outside)}, which is not in the scene")
            binds = np.tile(np.eye(4), (len(skin.joints), 1, 1))
            if skin.inverseBindMatrices is not None:
                binds = self.document.finite_rows(skin.inverseBindMatrices, 16).reshape(-1, 4, 4).transpose(0, 2, 1)
            if len(binds) < len(skin.joints):
                raise ValueError(f"skin {number} has {len(skin.joints)} joints but {len(binds)} matrices for them")
            joints = tuple(self.places[joint] for joint in skin.joints)
            self._skeletons[number] = Skeleton(joints, frozen(binds[: len(joints)]))
        for surface in node.surfaces:
            if (used := surface.geometry.joints) is not None:
                self.document.spend(16 * len(skin.joints) + used.size)
                if used.max() >= len(skin.joints):
                    raise ValueError(f"a vertex uses joint {used.max():g}, but skin {number} has {len(skin.joints)}")
        return replace(node, skeleton=self._skeletons[number])


def _morph_targets(node: Any, mesh: Any) -> tuple[tuple[float, ...], tuple[str, ...]]:
    """The weight at rest of each of a node's morph targets, and their names if the file has them."""
    count = max((len(primitive.targets) for primitive in mesh.primitives), default=0)
    weights = [*(node.weights or mesh.weights), *[0.0] * count][:count]
    names = mesh.extras.get("targetNames") if isinstance(mesh.extras, dict) else None
    return tuple(weights), tuple(map(str, names[:count])) if isinstance(names, list) else ()


def _decompose(matrix: Array) -> tuple[Quaternion, tuple[float, ...], Quaternion | None]:
    """A 3x3 matrix as a turn after a scale; and, if it shears or flattens, another turn before them."""
    scale = np.linalg.norm(matrix, axis=0)
    scale[0] *= np.sign(np.linalg.det(matrix))
    if scale.all() and np.abs((turn := matrix / scale).T @ turn - np.eye(3)).max() < 1e-4:
        return _quaternion(turn), tuple(scale.tolist()), None
    after, scale, before = np.linalg.svd(matrix)
    flips = np.sign(np.linalg.det([after, before]))
    return _quaternion(after * flips[0]), tuple((scale * flips.prod()).tolist()), _quaternion(before * flips[1])


def _quaternion(turn: Array) -> Quaternion:
    return tuple(quaternions(turn[..., None])[:, 0].tolist())


def _places(node: int, path: str, weights: dict[int, range]) -> range | None:
    """Where a property of a node lies in the model's pose; None if it has no such thing."""
    if path in PROPERTIES:
        return range(node * POSE + PROPERTIES[path].start, node * POSE + PROPERTIES[path].stop)
    return weights.get(node) if path == "weights" else None


def _read_clip(document: Document, animation: Any, nodes: dict[int, int], weights: dict[int, range]) -> Clip:
    tracks: dict[range, Track] = {}
    duration = 0.0
    for channel in animation.channels:
        sampler, target = pick(animation.samplers, channel.sampler, "animation sampler"), channel.target
        times = document.finite_rows(sampler.input, 1)[:, 0]
        duration = max(duration, float(times.max(initial=0)))
        places = _places(nodes[target.node], target.path, weights) if target and target.node in nodes else None
        if places is None or not len(times):
            continue
        if sampler.interpolation not in ("STEP", "LINEAR", "CUBICSPLINE"):
            raise ValueError(f"an animation has the unknown interpolation {sampler.interpolation!r:.40}")
        values = document.finite_rows(sampler.output, 1 if target.path == "weights" else len(places))
        each_key = 3 if sampler.interpolation == "CUBICSPLINE" else 1
        if values.size != each_key * len(times) * len(places):
            raise ValueError(
                f"an animation has {len(times)} times, but {len(values)} values in accessor {sampler.output}"
            )
        times = np.maximum.accumulate(times.clip(0))
        keys = values.reshape(len(times), each_key, -1)
        tracks[places] = Track(places, target.path == "rotation", sampler.interpolation, times, keys)
    return Clip(list(tracks.values()), duration)
