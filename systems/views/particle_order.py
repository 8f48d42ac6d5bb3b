"""The order in which a view draws particles among its see-through things.

Clouds go far to near. A see-through thing that may have particles behind it is a *screener*. Those that it hides are
drawn just before it, and all others after the last. Only the device knows where each particle is, so it decides.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from tain.core.maths import Array
from tain.systems.particles.clouds import Clouds
from tain.systems.scene.scene import Origin, Scene
from tain.systems.views.ordering import side_normals
from tain.systems.views.view import View

MOST_SCREENERS = 16
_THINNEST = 1e-4  # metres


class ParticleOrder(NamedTuple):
    """Turns at which to draw some clouds: one before each screener, and one at the end.

    Attributes:
        places: Where each screener comes in the order of the see-through things.
        turns: For each turn, its clouds, far to near.
        screeners: For each, three lines that take a point into its box, which runs from -1 to 1, and its near side.
    """

    places: list[int]
    turns: list[Array]
    screeners: tuple[float, ...]


def order_particles(
    scene: Scene, clouds: Clouds, view: View, seen: Array, instances: Array, origin: Origin
) -> ParticleOrder:
    """For the clouds that are `seen`, and see-through instances in the order that they are drawn in."""
    numbers = np.flatnonzero(seen)
    ways, distances, radii = _from_eye(view, clouds.boxes.take(numbers, 1))
    order = np.argsort(-distances, kind="stable")
    if not len(instances):
        return ParticleOrder([], [numbers[order]], ())
    numbers, ways, distances, radii = numbers[order], ways[:, order], distances[order], radii[order]
    their_ways, their_distances, their_radii = _from_eye(view, scene.boxes.take(instances, 1))
    widths, their_widths = _widths(view, distances, radii), _widths(view, their_distances, their_radii)
    largest = np.argsort(-their_widths, kind="stable")[: 8 * MOST_SCREENERS]
    apart = np.sqrt(((their_ways[:, largest, None] - ways[:, None]) ** 2).sum(0))
    hides = apart < their_widths[largest, None] + widths
    hides &= (their_distances - their_radii)[largest, None] < distances + radii
    chosen = np.flatnonzero(hides.any(1))[:MOST_SCREENERS]
    chosen = chosen[np.argsort(largest[chosen])]
    places = largest[chosen]
    screeners = _screeners(scene, view, instances[places], origin) if len(places) else ()
    return ParticleOrder(places.tolist(), [*(numbers[each] for each in hides[chosen]), numbers], screeners)


def _from_eye(view: View, boxes: Array) -> tuple[Array, Array, Array]:
    """For a ball around each box: where it appears, how far off it is, and its radius."""
    eye, radii = view.eye[:3], np.sqrt((boxes[4:] ** 2).sum(0))
    if view.orthographic:
        ahead = -eye / np.linalg.norm(eye)
        distances = ahead @ boxes[:3]
        return boxes[:3] - ahead[:, None] * distances, distances, radii
    ways = boxes[:3] - eye[:, None]
    distances = np.sqrt((ways * ways).sum(0)) + 1e-12
    return ways / distances, distances, radii


def _widths(view: View, distances: Array, radii: Array) -> Array:
    """Half of how wide balls appear: an angle, or metres if the view is orthographic."""
    if view.orthographic:
        return radii
    return np.where(radii < distances, np.arcsin(np.minimum(radii / distances, 1)), np.pi)


def _screeners(scene: Scene, view: View, instances: Array, origin: Origin) -> tuple[float, ...]:
    matrices = scene.matrices_of(instances)
    centres = np.add.reduce(matrices * scene.local_centres.take(instances, 1), 1) - np.array(origin)[:, None]
    axes = matrices[:, :3]
    halves = np.maximum(np.sqrt(np.add.reduce(axes * axes)) * scene.local_halves.take(instances, 1), _THINNEST)
    planes = np.empty((4, 3, len(instances)))  # the four numbers of each axis's plane
    normals = planes[:3] = side_normals(matrices)
    planes[3] = -np.add.reduce(normals * centres[:, None])
    *eye, is_point = view.eye.tolist()
    from_origin = [part - start * is_point for part, start in zip(eye, origin, strict=True)]
    heights = np.dot((*from_origin, is_point), planes.reshape(4, -1)).reshape(3, -1)
    facing = (np.abs(heights) / halves).argmax(0), np.arange(len(instances))  # the side that looks largest
    lines = np.empty((4, 4, len(instances)))
    lines[:, :3] = planes / halves
    lines[:, 3] = planes[:, *facing] * np.where(heights[facing] < 0, -1, 1)
    lines[3, 3] -= halves[facing]
    return tuple(lines.T.ravel().tolist())
