"""Where a portal leads, and what it refuses."""

import numpy as np
import pytest

from tain import Hidden, Mesh, Mirror, Parent, Portal, Text, Transform, World, new_world
from tain.systems.portals.links import portal_links
from tain.systems.portals.segments import first_crossing


def test_the_map_turns_half_round_between_the_two_placements():
    world = World()
    stand = world.spawn(Transform((1, 2, 3), rotation=(0, 40, 0), scale=2))
    door = world.spawn(Mesh.quad(), Portal("exit"), Transform((0, 1, 0), rotation=(10, 0, 5)), Parent(stand))
    assert portal_links(world) == {}
    way_out = world.spawn(Transform((9, 0, 0), rotation=(0, 90, 20), scale=0.5), name="exit")
    link = portal_links(world)[door]
    own, other = (world.get(each, Transform).world_matrix for each in (door, way_out))
    assert np.allclose(link.matrix, other @ np.diag([-1, 1, -1, 1]) @ np.linalg.inv(own))
    assert (link.partner, link.scale) == (way_out, pytest.approx(0.25))
    assert np.allclose(link.exit_plane, (1, 0, 0, -9))
    world.spawn(Mesh.cube())
    assert portal_links(world)[door] is link


@pytest.mark.parametrize(
    "close",
    [
        lambda world: world.despawn("exit"),
        lambda world: world.add("door", Hidden()),
        lambda world: setattr(world.get("door", Portal), "to", None),
        lambda world: setattr(world.get("exit", Transform), "scale", 0),
    ],
)
def test_a_portal_can_be_closed(close):
    world = World()
    world.spawn(Mesh.quad(), Portal(world.spawn(Transform((5, 0, 0)), name="exit")), name="door")
    assert portal_links(world)
    close(world)
    assert not portal_links(world)


def test_a_segment_enters_only_from_the_front_and_within_the_shape():
    world = World()
    world.spawn(Transform((5, 0, 0)), name="exit")
    world.spawn(Mesh.disc(1), Portal("exit"), Transform((0, 0, -0.5)))
    near = world.spawn(Mesh.disc(1), Portal("exit"))
    links = portal_links(world).values()
    link, share, point = first_crossing(links, (0.5, 0.5, 1), (0.5, 0.5, -3))
    assert (link.portal, share, point) == (near, 0.25, (0.5, 0.5, 0))
    assert first_crossing(links, (0, 0, 1), (0, 0, -1))  # where all of its triangles meet
    assert first_crossing(links, (0.5, 0.5, -3), (0.5, 0.5, 1)) is None
    assert first_crossing(links, (0.95, 0.39, 1), (0.95, 0.39, -1)) is None


@pytest.mark.parametrize(
    ("parts", "said"),
    [
        (lambda: [Mesh.cube()], "is not flat"),
        (lambda: [Mesh.sphere()], "is not flat"),
        (lambda: [Mesh.plane()], r"faces \(0, 1, 0\)"),
        (lambda: [Mesh.quad(), Mirror()], "not both"),
    ],
)
def test_what_cannot_be_a_portal_is_refused(parts, said):
    world = World()
    with pytest.raises(ValueError, match=said):
        world.spawn(*parts(), Portal("exit"))
    assert not world.entities()


def test_a_wrong_partner_is_named():
    with pytest.raises(TypeError, match=r"Portal\.to: expected an entity or its name"):
        Portal((1, 2, 3))
    world = World()
    door = world.spawn(Mesh.quad(), Portal("score"), name="door")
    world.spawn(Text("0"), name="score")
    with pytest.raises(ValueError, match="'door' leads to 'score', which has no Transform"):
        portal_links(world)
    with pytest.raises(ValueError, match="entity 99, which does not exist"):
        world.get(door, Portal).to = 99


def test_a_name_that_looks_misspelt_gets_one_warning(caplog):
    world = new_world()
    world.spawn(Mesh.quad(), Portal("bleu"), name="orange")
    world.spawn(Mesh.quad(), Portal("orange"), name="blue")
    world.spawn(Mesh.quad(), Portal("door 2"), name="door 1")
    world.step(3)
    assert caplog.messages == ["A Portal leads to 'bleu', and nothing has that name. Did you mean 'blue'?"]


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_a_partner_too_large_for_any_number_closes_it():
    world = World()
    world.spawn(Mesh.quad(), Portal(world.spawn(Transform(scale=1e300))))
    assert portal_links(world) == {}
