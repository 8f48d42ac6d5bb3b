"""A view as a value. The camera, each subview, each cube face and each shadow map are views."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np

from tain.core.maths import Array
from tain.systems.scene.apertures import Aperture
from tain.systems.views.subview import Composite, Subview

Box = tuple[int, int, int, int]  # left, bottom, width, height, in pixels
Light = tuple[float, float, float]

EVERYWHERE = np.array([0.0, 0.0, 0.0, 1.0])  # as a clip plane, it clips nothing
WHITE: Light = (1.0, 1.0, 1.0)


@dataclass(eq=False, slots=True)  # frozen, it would take five times as long to make
class View:
    """One look at the scene, and the looks into the subviews that it sees. It is shared, so do not change it.

    Attributes:
        matrix: From world space to clip space, through every subview on the way.
        rays: Its columns are right, up, ahead and origin. In perspective, the pixel at (x, y), each from -1 to 1, looks
            from the origin along x·right + y·up + ahead; otherwise from origin + x·right + y·up along ahead.
        front: The plane that its rays start from: its subview's clip plane, or the one through the eye.
        scissor: Left, bottom, width and height of the pixels that it can touch.
        orthographic: Whether its rays are parallel.
        clip_plane: What lies behind this plane is not drawn.
        weight: What its colours are multiplied by on their way into the target.
        children: The views into subviews, nearest first.
        near: Its depth is as precise as with a near plane at this distance; 0 if it cannot be cut into slabs.
        far: The distance at which it ends.
        slab: If it is a slab of a view, the distances between which translucent things are its to draw, and how
            far past `clip_plane` they may go, so that no sample is missed of a pixel whose middle lies between.
        level: How many subviews it looks through, which is its stencil value.
        subview: The last of those.
        strength: Below 1 as the budget is about to drop it, and its aperture fades to its own material.
        mirrored: Whether counter-clockwise triangles appear clockwise in it.
        scale: The metres of the world that appear as one metre in it.
        layered: Whether it is drawn aside and read back, as a shader cannot read the target that it draws to.
        stacked: Whether it is laid over an earlier view in the same face.
        legs: The parts of the way to it that have another scale than its own; see `legs.py`.
        position: The origin of its rays, as plain numbers.
    """

    matrix: Array
    rays: Array
    front: Array
    scissor: Box
    orthographic: bool
    clip_plane: Array
    weight: Light = WHITE
    children: tuple[View, ...] = ()
    near: float = 0.0
    far: float = math.inf
    slab: tuple[float, float, float] | None = None
    level: int = 0
    subview: Subview | None = None
    strength: float = 1.0
    mirrored: bool = False
    scale: float = 1.0
    layered: bool = False
    stacked: bool = False
    legs: tuple[float, ...] = ()
    position: list[float] = field(init=False)

    def __post_init__(self) -> None:
        self.position = self.rays[:3, 3].tolist()

    @property
    def aperture(self) -> Aperture:
        """The face that it is seen in. Only a view into a subview has one."""
        assert self.subview is not None
        return self.subview.aperture

    @property
    def composite(self) -> Composite:
        """How it is laid over that face."""
        assert self.subview is not None
        return self.subview.composite

    @property
    def eye(self) -> Array:
        """The moved eye as x, y, z, 1; or if orthographic, the direction toward it as x, y, z, 0."""
        return -self.rays[:, 2] if self.orthographic else self.rays[:, 3]

    def walk(self) -> list[View]:
        """This view and all below it, in drawing order."""
        views = [self]
        for child in self.children:
            views += child.walk()
        return views


@dataclass(frozen=True, eq=False, slots=True)
class Lens:
    """A look at the scene before any subview. `matrix` and `rays` are as in `View`."""

    matrix: Array
    rays: Array
    size: tuple[int, int]
    near: float
    far: float | None = None
    orthographic: bool = False

    @property
    def front(self) -> Array:
        """The plane through the eye that faces the way it looks."""
        if not self.orthographic:
            return self.matrix[3]  # type: ignore[no-any-return]
        return np.append(self.rays[:3, 2], -self.rays[:, 2] @ self.rays[:, 3])

    @property
    def longest_ray(self) -> float:
        """A bound on how much further than `near` a corner of the near plane lies."""
        return float(sum(map(abs, self.rays[:3, :3].ravel().tolist())))

    def view(self, weight: Light = WHITE, children: tuple[View, ...] = ()) -> View:
        """The view through it."""
        front = self.front
        # Apertures close to the eye are drawn with depth clamped, so the far plane has to be a clip plane too.
        clip = EVERYWHERE if self.far is None else self.far * EVERYWHERE - front
        box = (0, 0, *self.size)
        near, far = 0.0 if self.orthographic else self.near, self.far or math.inf
        return View(self.matrix, self.rays, front, box, self.orthographic, clip, weight, children, near, far)


# Right, up and ahead for each face of a GL cubemap: +X, -X, +Y, -Y, +Z, -Z.
CUBE_FACES = np.array(
    [
        [(0, 0, -1), (0, -1, 0), (1, 0, 0)],
        [(0, 0, 1), (0, -1, 0), (-1, 0, 0)],
        [(1, 0, 0), (0, 0, 1), (0, 1, 0)],
        [(1, 0, 0), (0, 0, -1), (0, -1, 0)],
        [(1, 0, 0), (0, -1, 0), (0, 0, 1)],
        [(-1, 0, 0), (0, -1, 0), (0, 0, -1)],
    ],
    float,
)


def square_lenses(bases: Array, eye: Array, size: int, near: float, reach: float = 1.0) -> list[Lens]:
    """Square lenses with no far plane, one for each right, up and ahead. `reach` is the tangent of half their angle."""
    spread = np.array([reach, reach, 1.0])
    rays, matrices = np.zeros((2, len(bases), 4, 4))
    rays[:, :3, :3] = bases.transpose(0, 2, 1) * spread
    rays[:, :3, 3], rays[:, 3, 3] = eye, 1
    matrices[:, :3, :3] = bases / spread[:, None]
    matrices[:, :3, 3] = matrices[:, :3, :3] @ -eye
    matrices[:, 3] = matrices[:, 2]
    matrices[:, 2, 3] -= 2 * near
    return [Lens(matrices[face], rays[face], (size, size), near) for face in range(len(bases))]


@lru_cache(maxsize=64)
def cube_lenses(eye: tuple[float, ...], size: int, near: float, reach: float = 1.0) -> list[Lens]:
    """A lens for each face of a cube: the same ones for as long as it holds still."""
    return square_lenses(CUBE_FACES, np.array(eye), size, near, reach)
