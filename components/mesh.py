"""The shape of a thing."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any, Self, overload

import numpy as np

from tain.assets import assembly, shapes
from tain.assets.cache import Asset, fingerprint, frozen
from tain.assets.colors import linear_colors
from tain.assets.geometry import Geometry, checked_rows
from tain.assets.terrain import grid_of, heights_at, terrain
from tain.components.transform import Transform
from tain.core.arguments import checked, to_items, to_numbers
from tain.core.entity import Entity
from tain.core.errors import NotFoundError, suggestion
from tain.core.fields import Field, to_integer, to_number, to_positive
from tain.core.limits import MESH_SIZE, MESH_TRIANGLES, SEGMENTS
from tain.core.maths import Array, to_srgb
from tain.core.record import Record
from tain.core.schema import ColumnComponent, Component
from tain.core.vector import ColorLike, VecLike, to_color


def _geometry(value: Any) -> Geometry:
    if not isinstance(value, Geometry):
        raise TypeError(f"expected another mesh's geometry, not {value!r}")
    return value


def _sizes(**sizes: float) -> list[float]:
    return [
        size if type(size) is float and 0 < size <= MESH_SIZE.most else checked(f"a mesh's {name}", _size, size)
        for name, size in sizes.items()
    ]


def _size(size: float) -> float:
    MESH_SIZE.check(to_positive(size))
    return float(size)


def _colors(colors: Any) -> Array | None:
    return None if colors is None else checked("a mesh's colors", linear_colors, colors)


def _segments(segments: int) -> int:
    return checked("a mesh's segments", to_integer, segments, 3, SEGMENTS)


class Mesh(ColumnComponent):
    """Counter-clockwise triangles, flat-shaded without normals. Equal meshes share storage and a draw call.

    Texture coordinates start at an image's top left. The ready-made shapes are centred, but for the teapot.

    `colors` has one for each vertex, which multiplies the material's: names, rows of three or four numbers from 0 to 1,
    or an array of bytes. The fourth number is alpha.
    """

    _needs = (Transform,)
    geometry: Field[Geometry, Geometry] = Field(convert=_geometry)

    def __init__(self, vertices: Any, triangles: Any, normals: Any = None, uvs: Any = None, colors: Any = None) -> None:
        self._hold({"geometry": Geometry.of(vertices, triangles, normals, uvs, colors=_colors(colors))})

    @classmethod
    def of(cls, geometry: Geometry) -> Self:
        """A mesh with the `geometry` of another."""
        mesh = cls.__new__(cls)
        mesh._hold({"geometry": _geometry(geometry)})  # noqa: SLF001 (one of its own)
        return mesh

    @classmethod
    def plane(cls, width: float = 1, depth: float = 1) -> Self:
        """A floor that faces +Y. An image's first row lies at its -Z edge."""
        return cls.of(shapes.plane(*_sizes(width=width, depth=depth)))

    @classmethod
    def quad(cls, width: float = 1, height: float = 1) -> Self:
        """An upright rectangle that faces +Z."""
        return cls.of(shapes.quad(*_sizes(width=width, height=height)))

    @classmethod
    def disc(cls, radius: float = 0.5, segments: int = 64) -> Self:
        """An upright circle that faces +Z."""
        return cls.of(shapes.disc(*_sizes(radius=radius), _segments(segments)))

    @classmethod
    def cube(cls, size: float = 1) -> Self:
        """A cube with the whole texture on each side."""
        return cls.of(shapes.box(*_sizes(size=size) * 3))

    @classmethod
    def box(cls, width: float = 1, height: float = 1, depth: float = 1) -> Self:
        """A box with the whole texture on each side."""
        return cls.of(shapes.box(*_sizes(width=width, height=height, depth=depth)))

    @classmethod
    def sphere(cls, radius: float = 0.5, segments: int = 64) -> Self:
        """A ball, with `segments` around its equator."""
        return cls.of(shapes.sphere(*_sizes(radius=radius), _segments(segments)))

    @classmethod
    def cylinder(cls, radius: float = 0.5, height: float = 1, segments: int = 64) -> Self:
        """A closed drum about +Y."""
        return cls.of(shapes.cylinder(*_sizes(radius=radius, height=height), _segments(segments)))

    @classmethod
    def cone(cls, radius: float = 0.5, height: float = 1, segments: int = 64) -> Self:
        """A closed cone that points to +Y."""
        return cls.of(shapes.cone(*_sizes(radius=radius, height=height), _segments(segments)))

    @classmethod
    def capsule(cls, radius: float = 0.5, height: float = 2, segments: int = 48) -> Self:
        """An upright drum with round ends. `height` includes them."""
        radius, height = _sizes(radius=radius, height=height)
        if height < 2 * radius:
            raise ValueError(f"a capsule's height includes its ends, so make it {2 * radius:g} or more, not {height:g}")
        return cls.of(shapes.capsule(radius, height, _segments(segments)))

    @classmethod
    def torus(cls, radius: float = 0.5, thickness: float = 0.25, segments: int = 64) -> Self:
        """A ring that lies flat: a tube `thickness` across, whose middle is `radius` from the centre."""
        return cls.of(shapes.torus(*_sizes(radius=radius, thickness=thickness), _segments(segments)))

    @classmethod
    def line(cls, points: Iterable[VecLike], width: float = 0.02) -> Self:
        """A thin tube through points, such as a ray's path. It is cheap enough to make anew every step."""
        if isinstance(points, Iterable) and not isinstance(points, np.ndarray):
            points = list(points)
        return cls.of(shapes.line(checked_rows("points", points, 3, np.float64), *_sizes(width=width)))

    @classmethod
    def lathe(cls, profile: Iterable[Iterable[float]], segments: int = 32) -> Self:
        """A vase or a column: points (radius, y), from the bottom up, turned about +Y. Sharp bends stay sharp."""
        points = checked_rows("profile", checked("a lathe's profile", to_items, profile), 2, np.float64)
        MESH_TRIANGLES.check(2 * (len(points) - 1) * _segments(segments), "Mesh.lathe")
        return cls.of(assembly.lathed(points, _segments(segments)))

    @classmethod
    def joined(cls, parts: Iterable[Mesh | tuple[Mesh | Transform | ColorLike, ...]], flat: bool = False) -> Self:
        """One mesh of many, which is quicker to draw and to aim at than its parts. `flat` drops their normals.

        A part is a mesh, or a tuple of a mesh, any `Transform`s that move it in turn, and a colour if it has one.
        """
        given = checked("Mesh.joined", to_items, parts)
        pieces = [_piece(*part) if isinstance(part, tuple | list) else _piece(part) for part in given]
        MESH_TRIANGLES.check(sum(len(shape.triangles) for shape, _, _ in pieces), "Mesh.joined")
        if not pieces:
            raise ValueError("Mesh.joined needs at least one part")
        return cls.of(assembly.joined(pieces, flat))

    @classmethod
    def teapot(cls, height: float = 1, segments: int = 48) -> Self:
        """Newell's teapot, standing on y = 0 with its spout to +X, with `segments` around its body."""
        return cls.of(shapes.teapot(*_sizes(height=height), _segments(segments)))

    @classmethod
    def terrain(
        cls,
        heights: Any,
        size: float | tuple[float, float],
        *,
        height: float = 1,
        colors: Any = None,
        smooth: bool = True,
    ) -> Self:
        """Ground over a centred square of side `size`, or over a width and a depth. A texture lies once over it all.

        `heights` is rows of metres, with columns along +X and rows along +Z; or an image, in which black is 0 and white
        is 1. `height` multiplies them. `colors` has one for each height, and `smooth=False` shows flat facets.
        """
        sides = size if np.iterable(size) else (size, size)
        width, depth = (
            _sizes(size=side)[0] for side in checked("a terrain's size", to_numbers, sides, "width", "depth")
        )
        height = checked("a terrain's height", to_number, height)
        return cls.of(terrain(heights, width, depth, height, _colors(colors), smooth))

    @overload
    def height_at(self, x: float, z: float) -> float: ...
    @overload
    def height_at(self, x: Array, z: Array) -> Array: ...
    def height_at(self, x: float | Array, z: float | Array) -> float | Array:
        """How high a terrain's surface is over a point of its own space, or over arrays of them.

        Beyond its edge, this is the height of the edge.
        """
        if (grid := grid_of(self.geometry)) is None:
            raise ValueError("only a mesh from Mesh.terrain has height_at; for others, use raycast straight down")
        across, down = (checked("height_at", np.asarray, each, float) for each in (x, z))
        if np.isnan(across).any() or np.isnan(down).any():
            raise ValueError("height_at needs numbers for x and z, not NaN or None")
        heights = heights_at(grid, across, down)
        return heights if heights.ndim else float(heights)

    @property
    def vertices(self) -> Array:
        """The positions, read-only. To change a mesh, add a new one."""
        return self.geometry.vertices

    @property
    def triangles(self) -> Array:
        """Three vertex numbers for each triangle, read-only."""
        return self.geometry.triangles

    @property
    def normals(self) -> Array | None:
        """One for each vertex, or None for a flat-shaded mesh."""
        return self.geometry.normals

    @property
    def uvs(self) -> Array | None:
        """Texture coordinates for each vertex, if it has any."""
        return self.geometry.uvs

    @property
    def colors(self) -> Array | None:
        """Red, green, blue and alpha from 0 to 1 for each vertex, if it has any."""
        linear = self.geometry.colors
        return None if linear is None else frozen(np.column_stack([to_srgb(linear[:, :3]), linear[:, 3]]))


def _piece(mesh: object = None, *details: Any) -> assembly.Piece:
    if not isinstance(mesh, Mesh):
        raise TypeError(f"a part of Mesh.joined is a mesh, or a tuple that starts with one, not {mesh!r}")
    matrix, color = np.eye(4), None
    for detail in details:
        if isinstance(detail, Transform):
            matrix = detail.world_matrix @ matrix
        else:
            color = checked("a part's Transform or colour", to_color, detail).linear
    return mesh.geometry, matrix, color


def _matrices(value: Any) -> Asset[Array]:
    if isinstance(value, Asset):
        return value
    matrices = frozen(value, np.float64).reshape(-1, 4, 4)
    return Asset.holding(fingerprint(matrices), matrices)


class Skin(Component):
    """Bends the mesh with other entities, as a model's skeleton does. The mesh's own transform is not used.

    A vertex goes to Σ weight · (joint's world matrix) · (its inverse bind matrix) · vertex.
    """

    _needs = (Transform,)
    joints: Field[tuple[Entity, ...], Any] = Field(convert=lambda joints: tuple(map(Entity, joints)))
    inverse_binds: Field[Asset[Array], Any] = Field(convert=_matrices)


def _weights(value: Any) -> tuple[float, ...]:
    if isinstance(value, str | Mapping) or not isinstance(value, Iterable):
        raise TypeError(f"expected a number for each morph target, such as (0, 1), not {value!r}")
    return tuple(map(to_number, value))


class Morph(ColumnComponent):
    """How far a mesh has gone toward each of its morph targets, which are also called blend shapes or shape keys.

    It shapes the mesh of its own entity, and those of its children that have no `Morph`.

    Attributes:
        weights: One for each target, most often from 0 to 1. Targets past the last stay as the mesh has them.
        names: What the targets are called, if anything.
    """

    weights: Field[tuple[float, ...], Iterable[float]] = Field((), _weights)
    names: Field[tuple[str, ...], Iterable[str]] = Field((), lambda names: tuple(map(str, names)))

    def set(self, name: str, weight: float) -> None:
        """Change the weight of one target."""
        if name not in self.names:
            known = ", ".join(map(repr, self.names)) or "no names, so set its weights"
            raise NotFoundError(f"this Morph has no target {name!r}; it has {known}.{suggestion(name, self.names)}")
        weights = [*self.weights, *[0.0] * (len(self.names) - len(self.weights))]
        weights[self.names.index(name)] = weight
        self.weights = weights


def morph_owner(record: Record) -> Record:
    """The entity whose `Morph`, if it has one, shapes this one's mesh."""
    parent = None if Morph in record else record.world.parent(record.entity)
    return record if parent is None else record.world.record(parent)
