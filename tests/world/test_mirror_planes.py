"""The planes and reflection matrices that come from a mirror's geometry."""

import numpy as np
import pytest

from tain import Hidden, Material, Mesh, Mirror, Parent, Spin, Transform, World, mirror_planes, new_world


def test_a_floor():
    world = World()
    floor = world.spawn(Mesh.plane(4, 4), Mirror(), Transform((0, 1, 0)))
    (mirror,) = mirror_planes(world)
    assert mirror.entity == floor and mirror.plane == pytest.approx((0, 1, 0, -1))
    assert mirror.reflection @ (2, 3, 4, 1) == pytest.approx((2, -1, 4, 1))


@pytest.mark.parametrize("seed", range(20))
def test_a_cubes_planes_face_outward_under_sheared_and_negative_parents(seed):
    world, generator, parent = World(), np.random.default_rng(seed), ()
    for _ in range(3):
        scale = generator.uniform(0.3, 3, 3) * generator.choice([-1, 1], 3)
        transform = Transform(generator.uniform(-5, 5, 3), generator.uniform(-180, 180, 3), scale)
        entity = world.spawn(transform, *parent)
        parent = (Parent(entity),)
    world.add(entity, Mesh.cube())
    world.add(entity, Mirror())
    corners = np.array([(x, y, z, 1) for x in (-0.5, 0.5) for y in (-0.5, 0.5) for z in (-0.5, 0.5)])
    corners = corners @ transform.world_matrix.T
    assert len(mirror_planes(world)) == 6
    for mirror in mirror_planes(world):
        heights = np.sort(corners @ mirror.plane)
        assert (heights[:4] < -1e-4).all() and np.allclose(heights[4:], 0)
        assert np.allclose(mirror.outline @ mirror.plane, 0) and np.linalg.norm(mirror.plane[:3]) == pytest.approx(1)
        assert np.allclose(mirror.reflection @ mirror.reflection, np.eye(4))
        assert np.allclose(corners @ mirror.reflection.T @ mirror.plane, -corners @ mirror.plane)


@pytest.mark.parametrize(("scale", "facing"), [((-1, 1, 1), 1), ((1, 1, -1), -1), (-1, -1), ((1, 1, 0), 1)])
def test_a_quad_faces_where_its_own_z_goes(scale, facing):
    world = World()
    world.spawn(Mesh.quad(), Mirror(), Transform(scale=scale))
    assert mirror_planes(world)[0].plane == pytest.approx((0, 0, facing, 0))


def test_planes_follow_every_kind_of_change():
    world, material = new_world(), Material()
    holder = world.spawn(Spin(90))
    mirror = world.spawn(Mesh.quad(), Mirror(), material, Parent(holder))
    assert mirror_planes(world) is mirror_planes(world)
    world.run(1)
    assert mirror_planes(world)[0].plane == pytest.approx((1, 0, 0, 0))
    material.double_sided = True
    assert [each.plane[0] for each in mirror_planes(world)] == pytest.approx([1, -1])
    world.add(mirror, Mesh.cube())
    assert len(mirror_planes(world)) == 12
    world.add(holder, Hidden())
    assert mirror_planes(world) == []
    world.remove(holder, Hidden)
    world.get(holder, Transform).scale = 0
    assert mirror_planes(world) == []
