"""The tree of entities, and its search."""

from dataclasses import dataclass

from tain import Mesh, Parent, PointLight, Transform, new_world
from tain.inspector.tree import EntityTree, title_of


@dataclass
class Coin:
    worth: int = 1


def listed(world, search="", unfolded=()):
    tree = world.derived(EntityTree).update(search, set(unfolded))
    return list(zip(tree.lines.tolist(), tree.depths.tolist(), strict=True))


def test_children_are_listed_under_what_is_unfolded():
    world = new_world()
    assert listed(world) == []
    car, tree = world.spawn(Transform()), world.spawn(Transform())
    wheel, door = world.spawn(Parent(car)), world.spawn(Parent(car))
    nut = world.spawn(Parent(wheel))
    assert listed(world) == listed(world, "", [wheel]) == [(car, 0), (tree, 0)]
    assert listed(world, "", [car, wheel]) == [(car, 0), (wheel, 1), (nut, 2), (door, 1), (tree, 0)]
    world.get(wheel, Parent).entity = tree
    world.despawn(door)
    late = world.spawn()
    assert listed(world, "", [car, wheel, tree]) == [(car, 0), (tree, 0), (wheel, 1), (nut, 2), (late, 0)]


def test_a_search_matches_every_word_in_names_components_and_ids():
    world = new_world()
    gold, street = world.spawn(Coin(), name="Gold ##1"), world.spawn(PointLight(), name="Straße 猫")
    lamp = world.spawn(PointLight(), Coin(), Parent(street))

    def found(search):
        return [entity for entity, _ in listed(world, search)]

    assert found("coin") == [gold, lamp] and found("light COIN") == found(str(lamp)) == [lamp]
    assert found("STRASSE") == found("猫") == [street] and found("##") == [gold] and found(".*") == []
    world.add(street, Coin())
    assert found("coin") == [gold, street, lamp]
    before = world.snapshot()
    world.despawn(gold)
    silver = world.spawn(name="silver")
    assert found("silver") == [silver] and found("gold") == []
    world.restore(before)
    assert found("gold") == [gold]


def test_an_unnamed_entity_goes_by_what_it_is():
    world = new_world()
    things = [(Mesh.cube(),), (Mesh.sphere(), Coin()), (PointLight(),), (Mesh.sphere(), PointLight()), ()]
    titles = [title_of(world, world.spawn(*components)) for components in things]
    assert titles == ["Box", "Coin", "PointLight", "Sphere, PointLight", "Empty"]


def test_a_tag_on_nearly_everything_does_not_name_it_all():
    @dataclass
    class InRoom:
        pass

    world = new_world()
    walls = [world.spawn(InRoom(), Mesh.cube()) for _ in range(20)]
    coin, lamp = world.spawn(InRoom(), Mesh.sphere(), Coin()), world.spawn(InRoom(), PointLight())
    assert [title_of(world, each) for each in (walls[0], coin, lamp)] == ["Box, InRoom", "Coin", "PointLight"]


def test_typing_a_search_and_enter_selects_and_only_lines_in_sight_are_looked_at(bench, monkeypatch):
    bench = bench("def setup(world):\n    for n in range(3000): world.spawn(name=f'thing {n}')")
    looked_at = []
    monkeypatch.setattr("tain.inspector.tree_panel.title_of", lambda world, entity: looked_at.append(entity) or "")
    bench.key("ctrl", "f")
    bench.frames()
    bench.input.type("thing 2998")
    bench.frames()
    bench.key("enter")
    assert bench.stage.selected == 2998 and len(set(looked_at)) < 10
    bench.key("down")
    assert bench.world.name(bench.stage.selected) == "thing 2998"
