"""The shapes that bodies get, and the colliders that they rest on."""

import math

import numpy as np
import pytest
from bodies.yard import ball, crate, place, yard

from tain import Body, Character, Collider, Mesh, Model, Parent, Transform, new_world, overlapping, raycast, touching


def hills(cells=32):
    line = np.linspace(-16, 16, cells + 1)
    vertices = [(x, 0.02 * (x * x + z * z), z) for z in line for x in line]
    corners = [row * (cells + 1) + column for row in range(cells) for column in range(cells)]
    return Mesh(
        vertices, [t for c in corners for t in ((c, c + cells + 1, c + 1), (c + 1, c + cells + 1, c + cells + 2))]
    )


@pytest.mark.parametrize(
    ("mesh", "scale", "height"),
    [
        (Mesh.cube, 1, 0.5),
        (Mesh.cube, (2, 0.4, 1), 0.2),
        (Mesh.cube, (-1, 1, 1), 0.5),
        (Mesh.sphere, 3, 1.5),
        (Mesh.cylinder, (2, 1, 1), 0.5),
        (lambda: Mesh.cylinder(segments=8), 1, 0.5),
        (Mesh.teapot, 1, -Mesh.teapot().vertices[:, 1].min()),
        (Mesh.cylinder, 1, 0.5),
        (Mesh.cone, 1, 0.5),
        (Mesh.torus, 1, 0.125),
        (Mesh.plane, 1, 0),
        (Mesh.disc, (1, 0, 1), 0),
        (Mesh.cube, 0, 0),
    ],
)
def test_a_body_comes_to_rest_on_its_own_shape(mesh, scale, height):
    world = yard()
    thing = world.spawn(mesh(), Transform((0, height + 0.3, 0), scale=scale), Body())
    world.run(3)
    assert place(world, thing).y == pytest.approx(height, abs=0.01)
    assert world.get(thing, Body).asleep


def test_a_squashed_ball_is_no_ball():
    world = yard()
    stone = world.spawn(Mesh.sphere(), Transform((0, 0.5, 0), scale=(2, 0.5, 2)), Body(spin_drag=1))
    walker = world.spawn(Character(), Transform((0, 2, 0)))
    world.run(2)
    assert [place(world, each).y for each in (stone, walker)] == pytest.approx([0.25, 0.5], abs=0.02)


def test_a_capsule_falls_on_its_side():
    world = yard()
    pill = world.spawn(Mesh.capsule(0.25, 2), Transform((0, 1.2, 0), (0, 0, 20)), Body())
    world.run(3)
    assert place(world, pill).y == pytest.approx(0.25, abs=0.01)


@pytest.mark.parametrize(("collider", "rolls"), [({}, True), ({"ignores": "wall"}, True), ({"shape": "box"}, False)])
def test_a_collider_keeps_only_a_shape_that_was_asked_for(collider, rolls):
    world = yard()
    world.spawn(name="wall")
    thing = ball(world, (0, 0.5, 0), Collider(**collider), velocity=(1, 0, 0))
    world.run(1)
    assert (world.get(thing, Body).spin.length > 10) is rolls


def test_a_model_gets_one_hull(tmp_path):
    """Two slabs with a gap between, which only a hull around both can lie on a post by."""
    corners = [(x + side, y, z) for side in (-1.5, 1.5) for x in (-0.5, 0.5) for y in (0, 0.2) for z in (-1, 1)]
    faces = "o a\nf 1 2 3\nf 4 5 6\nf 6 7 8\no b\nf 9 10 11\nf 12 13 14\nf 14 15 16\n"
    (tmp_path / "pair.obj").write_text("".join(f"v {x} {y} {z}\n" for x, y, z in corners) + faces)
    world = yard()
    world.spawn(Mesh.cube(), Transform((0, 0.5, 0)), Collider())
    pair = world.spawn(Model(tmp_path / "pair.obj"), Transform((0, 1.5, 0)), Body())
    world.run(2)
    assert place(world, pair).y == pytest.approx(1, abs=0.01)
    world.get(pair, Model).fit = 0.4
    world.get(pair, Transform).x = 5
    world.run(2)
    assert place(world, pair).y == pytest.approx(0, abs=0.01)


@pytest.mark.parametrize("own_colliders", [False, True])
def test_children_make_a_compound(own_colliders):
    world = yard()
    table = world.spawn(Mesh.box(3, 0.1, 3), Transform((0, 1.5, 0)), Body(), name="table")
    legs = [
        world.spawn(Mesh.box(0.1, 1, 0.1), Transform((x, -0.5, z)), Parent(table), *[Collider()] * own_colliders)
        for x in (-1.4, 1.4)
        for z in (-1.4, 1.4)
    ]
    under = crate(world, (0, 0.25, 0), size=0.5)
    world.run(2)
    assert place(world, table).y == pytest.approx(1, abs=0.01)
    assert touching(world, under) == [world.entity("floor")]
    for leg in legs:
        world.get(leg, Transform).y = -0.3
    world.run(2)
    assert place(world, table).y == pytest.approx(0.8, abs=0.01)
    for leg in legs:
        world.despawn(leg)
    world.run(2)
    assert place(world, table).y == pytest.approx(0.55, abs=0.01)


def test_a_new_mesh_or_scale_is_a_new_shape():
    world = yard()
    thing = crate(world)
    world.run(1)
    world.add(thing, Mesh.sphere(0.2))
    world.run(1)
    assert place(world, thing).y == pytest.approx(0.2, abs=0.01)
    world.get(thing, Transform).scale = 2
    world.run(1)
    assert place(world, thing).y == pytest.approx(0.4, abs=0.01)


def test_a_ball_rolls_to_the_bottom_of_a_terrain():
    world = new_world()
    world.spawn(hills(), Collider("mesh"))
    marble = ball(world, (8, 3, 5), drag=0.7)
    world.run(25)
    assert place(world, marble).distance((0, 0.5, 0)) < 0.2


def test_a_crate_slides_over_the_seams_of_a_mesh():
    world = new_world()
    world.spawn(hills(), Transform(scale=(1, 0, 1)), Collider("mesh"))
    box = crate(world, (-12, 0.5, 0.3), friction=0, velocity=(10, 0, 0))
    world.run(2)
    assert world.get(box, Body).velocity == pytest.approx((10, 0, 0), abs=0.05)


def test_scenery_may_be_a_group_of_meshes_that_move_apart():
    world = new_world()
    level = world.spawn(Transform((0, 1, 0), scale=2), Collider("mesh"))
    halves = [world.spawn(Mesh.plane(2, 2), Transform((x, 0, 0)), Parent(level)) for x in (-1, 1)]
    box = crate(world, (0, 2, 0))
    world.run(1)
    assert place(world, box).y == pytest.approx(1.5, abs=0.01) and touching(world, box) == [level]
    world.get(box, Transform).x = 2
    world.despawn(halves[0])
    world.run(1)
    assert touching(world, box) == [level]
    world.despawn(halves[1])
    world.run(0.5)
    assert place(world, box).y < 1 and touching(world, box) == []


WALLS = {
    "plane": lambda: (Mesh.quad(20, 20), Collider()),
    "mesh": lambda: (Mesh.quad(20, 20), Collider("mesh")),
    "body": lambda: (Mesh.box(20, 20, 0.05), Body(1e6)),
}


@pytest.mark.parametrize("wall", WALLS)
@pytest.mark.parametrize("mesh", [lambda: Mesh.sphere(0.05), lambda: Mesh.cube(0.1), lambda: Mesh.cone(0.1, 0.2)])
@pytest.mark.parametrize("start", [0.3, 4.1, 5.2])
def test_nothing_tunnels_at_100_metres_a_second(wall, mesh, start):
    world = new_world()
    world.spawn(*WALLS[wall]())
    shot = world.spawn(mesh(), Transform((0, 0, start), (10, 20, 30)), Body(velocity=(0, 0, -100), spin=(200, 0, 0)))
    world.run(0.3)
    assert place(world, shot).z > -0.01


def test_two_shots_meet_head_on():
    world = new_world()
    shots = [ball(world, (4.3 * side, 0, 0), radius=0.1, velocity=(-100 * side, 0, 0)) for side in (-1, 1)]
    world.run(0.2)
    assert [place(world, shot).x for shot in shots] == pytest.approx([-0.1, 0.1], abs=0.1)


def test_a_body_under_a_parent_falls_in_world_space():
    world = yard()
    room = world.spawn(Transform((3, 1, 0), (30, 40, 50), 2))
    box = crate(world, (0, 1, 0), Parent(room))
    rider = ball(world, (0, 0, 9), Parent(box), radius=0.1)
    before = [place(world, each) for each in (box, rider)]
    world.run(0.2)
    for each, start in zip((box, rider), before, strict=True):
        assert place(world, each) == pytest.approx(start - (0, 9.81 * 0.02, 0), abs=0.01)
    world.run(5)
    assert place(world, box).y == pytest.approx(1, abs=0.01) and world.get(box, Body).asleep


def test_a_body_rests_on_its_own_parent():
    world = yard()
    box = crate(world, (0, 2, 0), Parent("floor"))
    world.run(1)
    assert place(world, box).y == pytest.approx(0.5, abs=0.01)


def test_rays_find_a_body_where_it_is():
    world = yard()
    box = crate(world, (0, 5, 0))
    world.run(2)
    hit = raycast(world, (0, 9, 0), (0, -1, 0))
    assert hit.entity == box and math.isclose(hit.point.y, 1, abs_tol=0.01)


@pytest.mark.parametrize("scale", [1, (-1, 1, 1)])
def test_a_ball_inside_a_body_overlaps_it(scale):
    world = yard()
    barrel = world.spawn(Mesh.cylinder(1, 2), Transform((0, 3, 0), scale=scale), Body())
    assert overlapping(world, (0.2, 3.3, 0), 0.1) == [barrel]
    assert overlapping(world, (0.9, 3, 0.9), 0.1) == []
