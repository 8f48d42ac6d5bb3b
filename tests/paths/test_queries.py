"""Asking what is in a ball, what a choosy ray meets, and where a point is in the window."""

from dataclasses import dataclass

import numpy as np
import pytest

from tain import (
    Camera,
    Character,
    Collider,
    Material,
    Mesh,
    Mirror,
    Parent,
    Renderer,
    Transform,
    mouse_ray,
    new_world,
    overlapping,
    pick,
    ray_path,
    raycast,
    to_screen,
)


@dataclass
class Enemy:
    pass


@pytest.mark.parametrize(
    ("parts", "center", "gap"),
    [
        ((Mesh.cube(2), Collider()), (2, 2, 0), 2**0.5),
        ((Mesh.cube(2), Collider(), Transform(rotation=(0, 45, 0))), (3, 0, 0), 3 - 2**0.5),
        ((Mesh.cube(2), Collider("sphere", trigger=True)), (2, 2, 0), 8**0.5 - 1),
        ((Mesh.cube(2), Collider("mesh")), (0.5, 0, 0), 0.5),
        ((Character(),), (0, 3, 0), 1.2),
    ],
)
def test_a_ball_touches_a_shape_from_its_true_distance(parts, center, gap):
    world = new_world()
    thing = world.spawn(*parts)
    assert overlapping(world, center, gap - 0.001) == []
    assert overlapping(world, center, gap + 0.001) == [thing]


def test_overlapping_is_in_id_order_and_up_to_date():
    world = new_world()
    assert overlapping(world, (0, 0, 0), 5) == []
    first, _ = world.spawn(Collider()), world.spawn(Collider())
    world.despawn(first)  # so that a later entity gets an earlier row
    world.spawn(Collider(enabled=False))
    world.spawn(Mesh.cube())
    far, enemy = world.spawn(Collider(layer="loot"), Transform((9, 0, 0))), world.spawn(Collider(), Enemy())
    assert overlapping(world, (0, 0, 0), 0) == [2, enemy]
    world.get(far, Transform).x = 1
    assert overlapping(world, (0, 0, 0), 1) == [2, far, enemy]
    assert overlapping(world, (0, 0, 0), 1, only=[Enemy, "loot"]) == [far, enemy]
    with pytest.raises(ValueError, match="radius"):
        overlapping(world, (0, 0, 0), -1)


def test_a_ray_meets_only_what_is_chosen():
    world = new_world()
    bush = world.spawn(Mesh.cube(), Transform((0, 0, -2)))
    wall = world.spawn(Transform((0, 0, -4)), Collider(layer="walls"))
    brick = world.spawn(Mesh.cube(), Parent(wall))
    head = world.spawn(Mesh.cube(), Parent(world.spawn(Transform((0, 0, -6)), Enemy())))
    ray = (0, 0, 0), (0, 0, -1)
    for only, met in [(None, bush), ("default", bush), ("walls", brick), (Enemy, head), ((Enemy, "walls"), brick)]:
        assert raycast(world, *ray, only=only).entity == met
    assert raycast(world, *ray, only="loot") is None
    assert ray_path(world, *ray, only=Enemy)[-1] == pytest.approx((0, 0, -5.5))
    with pytest.raises(TypeError, match="only"):
        raycast(world, *ray, only=bush)


def test_a_choosy_ray_still_follows_mirrors():
    world = new_world()
    world.spawn(Camera(), Transform())
    world.spawn(Mesh.quad(2, 2), Mirror(), Transform((0, 0, -3), rotation=(0, 45, 0)))
    world.spawn(Mesh.cube(), Transform((2, 0, -3)))
    enemy = world.spawn(Mesh.cube(), Transform((4, 0, -3)), Enemy())
    assert raycast(world, (0, 0, 0), (0, 0, -1), only=Enemy) is None
    assert pick(world, (640, 360), only=Enemy).entity == enemy
    assert pick(world, (640, 360), only="loot") is None


@pytest.mark.parametrize("lens", [{}, {"ortho_height": 9}, {"viewport": (0.5, 0.25, 0.5, 0.5), "shift": (0.1, -0.2)}])
def test_a_point_is_drawn_where_to_screen_says(lens):
    world, point = new_world(), (1.2, 0.7, -0.4)
    world.spawn(Camera(**lens), Transform((3, 2, 6), look_at=(0, 0, 0), scale=2))
    world.spawn(Mesh.sphere(0.15), Transform(point), Material((1, 0, 0), unlit=True))
    place = to_screen(world, point)
    with Renderer((320, 180)) as renderer:
        renderer.draw(world)
        picture = renderer.read().astype(int)
    rows, columns = np.nonzero(picture[..., 0] - picture[..., 1] > 100)
    assert place == pytest.approx((4 * (columns.mean() + 0.5), 4 * (rows.mean() + 0.5)), abs=3)
    origin, direction = mouse_ray(world, place)
    assert direction.cross(origin - point).length < 1e-9
    assert to_screen(world, (6, 4, 12)) is None


def test_to_screen_uses_the_main_camera_unless_given_another():
    world = new_world()
    world.spawn(Mesh.cube())
    assert to_screen(world, (0, 0, 0)) == pytest.approx((640, 360))
    world.spawn(Camera(), Transform((0, 0, 5)))
    world.spawn(Camera(viewport=(0.5, 0, 0.5, 0.5)), Transform((0, 0, 5)), name="map")
    assert to_screen(world, (0, 0, 0)) == pytest.approx((640, 360))
    assert to_screen(world, (0, 0, 0), camera="map") == pytest.approx((960, 180))
    assert to_screen(world, (-50, 0, 0))[0] < 0
