"""Wavefront OBJ. Each object and group is a named part."""

from __future__ import annotations

import re
from array import array
from dataclasses import dataclass, field
from itertools import repeat

import numpy as np

from tain.assets.geometry import Geometry
from tain.assets.models.data import TWO_SIDED, ModelData, Node, Surface
from tain.assets.models.mtl import read_materials, statements
from tain.assets.models.polygons import triangulate, vertex_colors
from tain.assets.models.source import Source
from tain.core.limits import MODEL_PARTS
from tain.core.maths import Array, unit

_EMPTY_INDEX = re.compile(r"/(?=[/ ]|$)")
_FACE_COUNT = re.compile(
    r"^#[ \t]*faces[ \t]*:[ \t]*(\d{1,12})\s*$", re.IGNORECASE | re.MULTILINE
)  # as MeshLab writes it
_GEOMETRY = frozenset(("v", "vt", "vn", "f", "l", "p", "curv", "surf"))
_HEADER = 1000  # characters
_CUT_OFF = "the file is cut off: {}; copy or export it again"


@dataclass
class _Contents:
    """A file's statements, sorted by kind."""

    points: array[float] = field(default_factory=lambda: array("d"))  # x, y, z, red, green, blue
    uvs: array[float] = field(default_factory=lambda: array("d"))
    normals: array[float] = field(default_factory=lambda: array("d"))
    corners: list[str] = field(default_factory=list)
    # For each face: its line, size, surface and smoothing group, and how many points, uvs and normals came before.
    faces: array[int] = field(default_factory=lambda: array("q"))
    surfaces: dict[tuple[str, str, str], int] = field(default_factory=dict)  # by object, group and material
    libraries: dict[str, None] = field(default_factory=dict)
    last_keyword: str = ""  # of those for vertices and what is made of them


def read(source: Source) -> ModelData:
    """The model in an OBJ file and its MTL files."""
    text = source.text(source.path)
    _refuse_unfinished_line(text)
    contents = _parse(text)
    if not contents.faces:
        raise ValueError("it holds no faces, or is cut off before them; export the model as polygons, in UTF-8 text")
    _refuse_missing_faces(source, text, contents)
    MODEL_PARTS.check(len(contents.surfaces))
    materials = read_materials(source, list(contents.libraries), {name for *_, name in contents.surfaces})
    groups: dict[str, dict[str, list[Surface]]] = {}
    for (whole, group, name), geometry in zip(contents.surfaces, _geometries(contents), strict=True):
        surface = Surface(geometry, materials.get(name, TWO_SIDED), name)
        groups.setdefault(whole, {}).setdefault(group, []).append(surface)
    nodes: list[Node] = []
    for whole, members in groups.items():
        parent = len(nodes)
        nodes.append(Node(whole or source.path.stem, surfaces=tuple(members.pop("", ()))))
        nodes += [Node(group, parent, tuple(surfaces)) for group, surfaces in members.items()]
    return ModelData(source, nodes)


def _refuse_unfinished_line(text: str) -> None:
    """A hand-written file may lack its last line break too, so the line itself has to show that it was cut."""
    if text.endswith("\0\0"):  # the room that a download had set aside
        raise ValueError(_CUT_OFF.format("it ends in zeros"))
    line = text[max(text.rfind("\n"), text.rfind("\r")) + 1 :]
    keyword, *corners = line.partition("#")[0].lower().split() or [""]
    forms = {tuple(map(bool, corner.split("/"))) for corner in corners}
    if keyword == "f" and (len(corners) < 3 or len(forms) > 1):
        raise ValueError(_CUT_OFF.format(f"it ends within the face {line[:80]!r}"))


def _refuse_missing_faces(source: Source, text: str, contents: _Contents) -> None:
    """Refuse a file that has fewer faces than it says, or that ends before its last vertices have had theirs."""
    faces = np.reshape(contents.faces, (-1, 7))
    declared, triangles = _FACE_COUNT.search(text[:_HEADER]), (faces[:, 1] - 2).sum()
    if declared and triangles < int(declared[1]) and "end of file" not in text[-_HEADER:].lower():
        raise ValueError(_CUT_OFF.format(f"it declares {int(declared[1]):,} faces and holds {len(faces):,}"))
    if contents.last_keyword not in ("v", "vt", "vn"):
        return
    # Faces may come before their vertices, though few files have them so.
    firsts = (corner.partition("/")[0] for corner in contents.corners)
    if max((int(first) for first in firsts if first.isdecimal() and len(first) < 19), default=0) <= faces[-1, 4]:
        if contents.last_keyword != "v" or not text.endswith(("\n", "\r")):
            raise ValueError(_CUT_OFF.format("it ends in vertices that no face uses"))
        source.warn("it ends in vertices that no face uses, so it may be cut off")


def _parse(text: str) -> _Contents:
    contents = _Contents()
    points, uvs, normals = contents.points, contents.uvs, contents.normals
    whole = group = material = ""
    smoothing = 0
    smoothing_groups = {"": 0, "off": 0, "0": 0}
    for line, keyword, rest in statements(text):
        words = rest.partition("#")[0].split()
        if keyword in _GEOMETRY:
            contents.last_keyword = keyword
        try:
            if keyword == "f" and len(words) >= 3:
                surface = contents.surfaces.setdefault((whole, group, material), len(contents.surfaces))
                before = len(points) // 6, len(uvs) // 2, len(normals) // 3
                contents.faces.extend((line, len(words), surface, smoothing, *before))
                contents.corners += words
            elif keyword == "v":
                x, y, z, *color = map(float, words)
                points.extend((x, y, z, *color[:3]) if len(color) >= 3 else (x, y, z, 1, 1, 1))
            elif keyword == "vt":
                u, *others = map(float, words)
                uvs.extend((u, 1 - others[0] if others else 1))
            elif keyword == "vn":
                x, y, z = map(float, words)
                normals.extend((x, y, z))
            elif keyword == "o":
                whole, group = rest, ""
            elif keyword == "g":
                group = rest
            elif keyword == "s":
                smoothing = smoothing_groups.setdefault("".join(words).lower(), len(smoothing_groups))
            elif keyword == "usemtl":
                material = " ".join(rest.split())
            elif keyword == "mtllib":
                contents.libraries[rest] = None
        except ValueError:
            raise ValueError(f"line {line}: expected numbers such as 1.5 0 -2, not {rest[:80]!r}") from None
    return contents


def _indices(corners: list[str], lines: Array, before: Array, totals: Array) -> Array:
    """Each corner's point, uv and normal, counted from 0. One that it lacks is -1."""
    widths = np.fromiter(map(str.count, corners, repeat("/")), int, len(corners)) + 1
    try:
        numbers = np.array(_EMPTY_INDEX.sub("/0", " ".join(corners)).replace("/", " ").split(), np.int64)
    except (ValueError, OverflowError):
        numbers = np.zeros(0, np.int64)
    if len(numbers) != widths.sum() or widths.max() > 3:
        first = next(at for at, text in enumerate(corners) if not re.fullmatch(r"-?\d{1,18}(/(-?\d{1,18})?){,2}", text))
        raise ValueError(f"line {lines[first]}: a face's corner is like 7, 7/2 or 7/2/5, not {corners[first][:80]!r}")
    written = np.zeros((len(corners), 3), np.int64)
    written[np.arange(3) < widths[:, None]] = numbers
    written[:, 1:] *= totals[1:] > 0  # some exporters number uvs or normals and then write none
    indices = np.where(written < 0, before + written, written - 1)
    wrong = (indices >= totals) | ((indices < 0) & ((written != 0) | (True, False, False)))
    if wrong.any():
        corner, kind = np.argwhere(wrong)[0]
        what = f"{('vertex', 'texture coordinate', 'normal')[kind]} {written[corner, kind]}"
        raise ValueError(f"line {lines[corner]}: a face uses {what}, but there are {totals[kind]}, counted from 1")
    return indices


def _geometries(contents: _Contents) -> list[Geometry]:
    """The triangles of each surface."""
    points, uvs = np.reshape(contents.points, (-1, 6)), np.reshape(contents.uvs, (-1, 2))
    normals = unit(np.nan_to_num(np.reshape(contents.normals, (-1, 3))))
    faces = np.reshape(contents.faces, (-1, 7))
    lines, sizes, surfaces, smoothing = faces[:, :4].T
    face_of = np.arange(len(faces)).repeat(sizes)
    totals = np.array([len(points), len(uvs), len(normals)])
    corners = _indices(contents.corners, lines[face_of], faces[face_of, 4:], totals)
    positions = points[corners[:, 0], :3]
    triangles = triangulate(positions, sizes)

    lacking = ~np.append(normals.any(1), False)[corners[:, 2]]
    smooth = smoothing[face_of] > 0
    shaded = np.bincount(surfaces[face_of], ~lacking | smooth) > 0  # the other surfaces need no normals
    corners[lacking, 2] = -1
    if (lacking := lacking & shaded[surfaces[face_of]]).any():
        # A smoothing group's corners at one point share a normal, and so do all of a flat face's.
        keys = np.where(smooth, smoothing[face_of] * len(points) + corners[:, 0], -1 - face_of)
        shared = np.unique(keys, return_inverse=True)[1]
        corners[lacking, 2] = len(normals) + shared[lacking]
        normals = np.vstack([normals, _shared_normals(positions, triangles, shared)])

    uvs, colors = np.vstack([np.nan_to_num(uvs), (0, 1)]), _colors(points[:, 3:])
    surface_of = surfaces[face_of[triangles[:, 0]]]
    geometries = []
    for own in np.split(triangles[surface_of.argsort(kind="stable")], np.bincount(surface_of).cumsum()[:-1]):
        vertices, numbers = _welded(corners[own.ravel()])
        point, uv, normal = vertices.T
        geometries.append(
            Geometry.of(
                points[point, :3],
                numbers,
                normals[normal] if normal.max() >= 0 else None,
                uvs[uv] if uv.max() >= 0 else None,
                colors=None if colors is None else colors[point],
            )
        )
    return geometries


def _colors(srgb: Array) -> Array | None:
    return None if (srgb == 1).all() else vertex_colors(srgb)


def _shared_normals(positions: Array, triangles: Array, shared: Array) -> Array:
    """The mean normal of each set of corners, weighted by their angles so that the cut into triangles is unseen."""
    edges = unit(positions[np.roll(triangles, -1, 1)] - positions[triangles])
    angles = np.arccos(-(edges * np.roll(edges, 1, 1)).sum(2).clip(-1, 1))
    pulls = unit(np.cross(edges[:, 0], edges[:, 1]))[:, None] * angles[..., None]
    sums = [np.bincount(shared[triangles].ravel(), pull, shared.max() + 1) for pull in pulls.reshape(-1, 3).T]
    return unit(np.stack(sums, 1))


def _welded(corners: Array) -> tuple[Array, Array]:
    """The distinct rows, and the number of each given row among them."""
    order = np.lexsort(corners.T[::-1])
    ordered = corners[order]
    is_new = np.append(True, (ordered[1:] != ordered[:-1]).any(1))
    numbers = np.empty(len(corners), int)
    numbers[order] = is_new.cumsum() - 1
    return ordered[is_new], numbers
