import pytest

from tain import Glass, Mesh, Mirror, Portal, Reflective, Water, World


@pytest.mark.parametrize("mesh", [Mesh.sphere(), Mesh.teapot(), Mesh.box(3, 2, 0.001)])
def test_glass_takes_any_mesh_with_an_inside(mesh):
    world = World()
    assert world.get(world.spawn(mesh, Glass(1.31, "red")), Glass).ior == 1.31


@pytest.mark.parametrize("mesh", [Mesh.quad(), Mesh.disc(), Mesh([(0, 0, 1), (1, 2, 0), (3, 1, 1)], [(0, 1, 2)])])
def test_a_flat_mesh_can_be_water_but_not_glass(mesh):
    world = World()
    world.spawn(mesh, Water())
    with pytest.raises(ValueError, match="Glass needs a closed mesh"):
        world.spawn(mesh, Glass())


def test_water_refuses_a_mesh_that_is_not_flat_even_when_it_comes_later():
    world = World()
    pool = world.spawn(Water())
    with pytest.raises(ValueError, match="Water needs a flat mesh"):
        world.add(pool, Mesh.cube())


@pytest.mark.parametrize("rival", [Mirror(), Reflective(), Portal(), Glass()])
def test_a_surface_is_of_one_kind(rival):
    world = World()
    with pytest.raises(ValueError, match="not both"):
        world.add(world.spawn(Water()), rival)


@pytest.mark.parametrize("make", [lambda: Glass(ior=0.5), lambda: Water(waves=-1)])
def test_impossible_numbers_are_refused(make):
    with pytest.raises(ValueError, match=r"ior|waves"):
        make()
