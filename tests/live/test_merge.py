import random

import numpy as np
import pytest
from live.editing import every, kind, picture_of

from tain import Bounce, Camera, Material, Orbit, Parent, Spin, Transform, load, load_game, save_game

GAME = """
    @dataclass
    class Score:
        points: int = 0
        goal: int = 3
        found: list = field(default_factory=list)

    @dataclass
    class Coin:
        worth: int = 1

    def setup(world):
        world.spawn(Score(goal=3), name="score")
        world.spawn(Mesh.cube(), Material("red"), Transform((0, 1, 0)), name="player")
        for x in range(1, 5):
            world.spawn(Coin(), Transform((x, 0, 0)))
        world.spawn(Mesh.sphere(), Transform((9, 9, 9)))  # end

    def update(world, dt):
        world.get("player", Transform).x += 1
"""


def coins(world):
    return {world.get(e, Transform).x: e for e in world.entities() if "Coin" in str(world.components(e))}


def test_an_edit_changes_only_what_it_touches(editor):
    world = editor.start(GAME)
    world.step(5)
    (score,) = every(world, "Score")
    score.points, score.found = 2, ["key"]
    bullet = world.spawn(Transform((7, 7, 7)))
    editor.change('"red"', '"blue"')
    editor.edit("Score(goal=3)", "Score(goal=8)")
    assert world is editor.live.world and world.steps == 5
    assert world.get("player", Material).color == (0, 0, 1)
    assert world.get("player", Transform).position == (5, 1, 0)
    assert (score.points, score.goal, score.found) == (2, 8, ["key"])
    assert world.get(bullet, Transform).position == (7, 7, 7)


def test_position_and_scale_merge_by_axis(editor):
    world = editor.start(GAME)
    world.step(5)
    world.get("player", Transform).scale = (4, 1, 1)
    editor.edit("Transform((0, 1, 0))", "Transform((0, 2, 0), scale=(1, 1, 3))")
    assert world.get("player", Transform).position == (5, 2, 0)
    assert world.get("player", Transform).scale == (4, 1, 3)


def test_a_pose_that_looks_at_a_point_is_kept_or_replaced_whole(editor):
    world = editor.start("def setup(w): w.spawn(Camera(45), Transform((0, 3, 8), look_at=(0, 1, 0)), name='eye')")
    eye = world.get("eye", Transform)
    eye.position, eye.look_at = (5, 5, 5), (1, 1, 1)
    editor.edit("45", "60")
    assert (eye.position, eye.look_at, world.get("eye", Camera).fov) == ((5, 5, 5), (1, 1, 1), 60)
    editor.edit("(0, 3, 8)", "(0, 4, 8)")
    fresh = Transform((0, 4, 8), look_at=(0, 1, 0))
    assert (eye.position, eye.look_at, eye.quaternion) == (fresh.position, fresh.look_at, fresh.quaternion)


def test_an_edited_height_is_without_the_bounce(editor):
    world = editor.start("def setup(w): w.spawn(Transform((0, 1, 0)), Bounce(2, 2), name='ball')")
    world.run(1)
    editor.edit("(0, 1, 0)", "(0, 5, 0)")
    assert world.get("ball", Transform).y == pytest.approx(7)
    editor.edit(" Bounce(2, 2),", "")
    assert world.get("ball", Transform).y == pytest.approx(5) and not world.has("ball", Bounce)


def test_a_new_radius_keeps_the_angle_and_a_new_orbit_joins_at_the_clock(editor):
    world = editor.start("def setup(w):\n    w.spawn(Orbit(radius=1, speed=90), name='moon')\n")
    world.run(1)
    editor.edit(
        "radius=1, speed=90), name='moon')", "radius=3, speed=10), name='moon'); w.spawn(Orbit(speed=90), name='b')"
    )
    assert world.get("moon", Transform).position == pytest.approx((0, 0, -3))
    assert world.get("b", Transform).position == pytest.approx((0, 0, -1))
    assert world.get("moon", Orbit).speed == 10
    editor.edit("Orbit(radius=3, speed=10)", "Transform((0, 2, 0))")
    assert world.get("moon", Transform).position == (0, 2, 0)


def test_a_new_component_may_refer_to_what_play_despawned(editor):
    world = editor.start("def setup(w):\n    w.spawn(Transform(), name='hero')  # end")
    world.despawn("hero")
    editor.edit("  # end", "; w.spawn(FollowCamera('hero'), name='eye')")
    assert world.has("eye", Camera)


@pytest.mark.parametrize(
    ("old", "new", "left"),
    [
        ("range(1, 5)", "range(0, 5)", {0, 1, 3, 4}),
        ("range(1, 5)", "range(1, 7)", {1, 3, 4, 5, 6}),
        ("range(1, 5)", "range(2, 5)", {3, 4}),
        ("range(1, 5)", "range(2, 6)", {2, 4, 5}),
        ("(x, 0, 0)", "(x + 1, 0, 0)", {2, 4, 5}),
        ("Coin(), ", "Coin(5), Spin(), ", {1, 3, 4}),
        ("    for x in", "    world.spawn(Coin(), Transform((-1, 0, 0)))\n    for x in", {-1, 1, 3, 4}),
    ],
)
def test_the_same_coin_stays_collected(editor, old, new, left):
    world = editor.start(GAME)
    world.despawn(coins(world)[2])
    editor.edit(old, new)
    assert set(coins(world)) == left


def test_a_loop_whose_values_depend_on_its_count_pairs_by_statement(editor):
    world = editor.start("def setup(w):\n    n = 4\n    for i in range(n): w.spawn(Transform((1 + i / n, n, 0)))")
    before = world.entities()
    world.despawn(before[1])
    editor.edit("n = 4", "n = 5")
    assert [world.get(e, Transform).x for e in world.entities()] == pytest.approx([1, 1.4, 1.6, 1.8])


def test_reordered_spawns_keep_their_identity(editor):
    first, second = "    w.spawn(Spin(1))\n", "    w.spawn(Spin(2))\n"
    world = editor.start(f"def setup(w):\n{first}{second}")
    world.despawn(1)
    editor.edit(first + second, second + first)
    assert [(e, spin.speed) for e, (spin,) in world.query(Spin)] == [(2, 2)]


def test_an_edited_unnamed_entity_is_the_same_entity(editor):
    world = editor.start(GAME)
    ball = world.entities()[-1]
    world.get(ball, Transform).x = 0
    editor.edit("Mesh.sphere(), Transform((9, 9, 9))", "Mesh.sphere(), Transform((9, 3, 9)), Spin()")
    assert world.get(ball, Transform).position == (0, 3, 9) and world.has(ball, Spin)


def test_a_rename_alone_keeps_the_entity(editor):
    world = editor.start(GAME)
    player = world.entity("player")
    editor.edit('"player"', '"hero"')
    assert world.entity("hero") == player and not world.alive("player")


def test_a_new_entity_never_takes_the_id_of_one_spawned_in_play(editor):
    world = editor.start(GAME)
    gone, bullet = world.spawn(Spin()), world.spawn(Spin())
    world.despawn(gone)
    editor.edit("  # end", "; world.spawn(Spin(5), name='new')")
    assert world.entity("new") > bullet and not world.alive(gone)


def test_references_follow_the_entities_that_they_name(editor):
    world = editor.start("""
        @dataclass
        class Patrol:
            stops: list

        def setup(w):
            # top
            stops = []
            for x in range(1, 3):
                stops.append(w.spawn(Transform((x, 0, 0))))
                w.spawn(Mesh.cube(), Parent(stops[-1]))
            w.spawn(Patrol(stops), name="guard")
    """)
    first, lamp = world.entities()[:2]
    editor.change("# top", "w.spawn(Spin())")
    editor.edit("range(1, 3)", "range(0, 3)")
    stops = every(world, "Patrol")[0].stops
    assert [world.get(stop, Transform).x for stop in stops] == [0, 1, 2]
    assert stops[1] == first and world.children(first) == [lamp]
    assert all(len(world.children(stop)) == 1 for stop in stops)


def test_a_removed_entity_returns_with_its_live_state_and_its_children(editor):
    world = editor.start(GAME)
    world.step(3)
    player, transform = world.entity("player"), world.get("player", Transform)
    hat = world.spawn(Parent(player), name="hat")
    editor.edit("world.spawn(Mesh.cube()", "#world.spawn(Mesh.cube()")
    assert not world.alive(player) and not world.alive(hat)
    editor.edit('#world.spawn(Mesh.cube(), Material("red")', 'world.spawn(Mesh.cube(), Material("lime")')
    assert world.entity("player") == player and world.children(player) == [world.entity("hat")]
    assert world.get(player, Transform) is transform and transform.x == 3
    assert world.get(player, Material).color == (0, 1, 0)


def test_a_half_written_file_costs_no_state(editor):
    world = editor.start(GAME.replace("  # end", "; world.add('player', Coin(1))"))
    world.step(3)
    world.despawn(coins(world)[2])
    every(world, "Score")[0].points, every(world, "Coin")[0].worth = 7, 9
    before, whole = picture_of(world), editor.path.read_text()
    for cut in ("    world.spawn(Mesh.cube()", "    for x in", "    world.spawn(Mesh.sphere()", "def update"):
        editor.path.write_text(whole[: whole.index(cut)])
        editor.taken()
        editor.path.write_text(whole)
        editor.taken()
        assert picture_of(world) == before


def test_a_child_of_what_play_despawned_is_not_spawned(editor):
    world = editor.start("def setup(w):\n    w.spawn(Transform(), name='coin')\n")
    world.despawn("coin")
    editor.edit("'coin')", "'coin'); w.spawn(Parent('coin'), name='glow')")
    assert world.entities() == []


def test_an_edit_reaches_a_respawned_namesake(editor):
    world = editor.start(GAME)
    world.despawn("player")
    world.spawn(Material("red"), Transform(), name="player")
    editor.edit('"red"', '"blue"')
    assert world.get("player", Material).color == (0, 0, 1)


def test_containers_and_arrays_are_compared_with_a_frozen_copy(editor):
    world = editor.start("""
        import numpy as np

        @dataclass
        class Bag:
            items: list
            grid: object
            counts: dict

        def setup(w):
            w.spawn(Bag(["map"], np.zeros(2), {"gold": 1}))  # end
    """)
    (bag,) = every(world, "Bag")
    bag.items.append("key")
    bag.grid[0] = bag.counts["gold"] = 5
    editor.edit("# end", "# edited")
    assert (bag.items, bag.grid.tolist(), bag.counts) == (["map", "key"], [5, 0], {"gold": 5})
    editor.edit('["map"]', '["rope"]')
    assert (bag.items, bag.grid.tolist()) == (["rope"], [5, 0])


def test_setup_always_draws_the_same_numbers_and_leaves_the_live_generators_alone(editor):
    world = editor.start("""
        import random, numpy
        def setup(w):
            w.spawn(Transform((w.random.random(), random.random(), numpy.random.random())), name="rock")  # end
    """)
    rock = world.get("rock", Transform)
    assert rock.position == load(editor.path).get("rock", Transform).position
    rock.position = (0, 0, 0)
    world.random.random()
    before = world.random.getstate(), random.getstate(), np.random.get_state()[1].tolist()
    editor.edit("# end", "# edited")
    assert rock.position == (0, 0, 0)
    assert before == (world.random.getstate(), random.getstate(), np.random.get_state()[1].tolist())


def test_an_edit_that_the_live_world_cannot_take_changes_nothing(editor):
    world = editor.start("def setup(w):\n    w.spawn(Spin(1), name='a')\n    w.spawn(Transform(), name='b')\n")
    world.add("a", Parent("b"))
    before = picture_of(world)
    editor.change("Spin(1)", "Spin(2)")
    error = editor.refuse("Transform()", "Parent('a')")
    assert "cycle" in str(error) and error.path == editor.path
    assert picture_of(world) == before and world.children("b") == [world.entity("a")]


def test_a_declaration_is_the_state_when_setup_returns(editor):
    world = editor.start("def setup(w):\n    pass")
    editor.edit("pass", "w.get(w.spawn(Orbit(), Collider()), Transform).position = (7, 7, 7)")
    assert picture_of(world) == picture_of(load(editor.path))


def random_level(generator):
    def components():
        choices = [
            f"Transform(({generator.randint(0, 2)}, {generator.randint(0, 1)}, i), scale={generator.randint(1, 2)}"
            + generator.choice([")", ", rotation=(0, 45, 0))", ", look_at=(5, 5, 5))"]),
            generator.choice(["Mesh.cube()", "Mesh.cube(2)", "Mesh.quad(), Mirror(0.5)"]),
            f"Material({generator.choice(['red', 'blue'])!r})",
            f"Orbit(radius={generator.randint(1, 2)}, phase=60 * i)",
            f"Bounce({generator.randint(1, 2)})",
            f"Timer({generator.randint(1, 2)})",
            f"Note({generator.randint(0, 2)}, made[{generator.choice(['0', '-1'])}], [i] * {generator.randint(0, 2)})",
            f"Parent(made[{generator.choice(['0', '-1'])}])",
        ]
        return ", ".join(generator.sample(choices, generator.randint(1, 5)))

    lines, names = [], generator.sample("abcdef", 6)
    for _ in range(generator.randint(0, 6)):
        spawn = f"made.append(w.spawn({components()}, name={generator.choice([None, None, names.pop()])!r}))"
        loop = "name=None" in spawn and generator.random() < 0.5
        lines.append(f"    for i in range({generator.randint(0, 4)}): {spawn}" if loop else f"    i = 0; {spawn}")
    return lines


def as_level(lines):
    top = "@dataclass\nclass Note:\n    n: int\n    about: Entity\n    tags: list\n"
    return "\n".join([top, "def setup(w):", "    made = [w.spawn(Transform(), name='root')]", *lines, ""])


def up_to_ids(world):
    from tain import Entity
    from tain.saving.writer import fields_of

    def describe(value):
        if not isinstance(value, Entity):
            return repr(value)
        parts = {type(c).__name__: fields_of(c) for c in world.components(value)}
        return hash((world.name(value), *((k, n, describe(v)) for k in sorted(parts) for n, v in parts[k].items())))

    return sorted((describe(entity), len(world.children(entity))) for entity in world.entities())


@pytest.mark.parametrize("seed", range(6))
def test_merging_gives_the_world_that_loading_gives(editor, seed):
    generator = random.Random(seed)
    lines = random_level(generator)
    world = editor.start(as_level(lines))
    for turn in range(25):
        kept = [line for line in lines if generator.random() < 0.7 and "name='" not in line]
        lines = kept[:4] + random_level(generator)
        generator.shuffle(lines)
        editor.save(as_level(lines) + f"# {turn}")
        assert up_to_ids(world) == up_to_ids(load(editor.path))


@pytest.mark.parametrize("seed", range(6))
def test_saving_an_unchanged_level_changes_nothing(editor, seed):
    generator = random.Random(seed)
    for _ in range(5):
        text = as_level(random_level(generator))
        world = editor.start(text)
        world.step(generator.randint(0, 90))
        world.despawn(generator.choice(world.entities()))
        for note in every(world, "Note"):
            note.tags.append("played")
        before = picture_of(world)
        editor.save("\n\n" + text)
        assert picture_of(world) == before


@pytest.mark.parametrize(
    "body",
    [
        "w.spawn(Coin(), Model('two.obj'), Transform((x, 0, 0)))",
        "glow = w.spawn(Mesh.cube()); w.add(glow, Parent(w.spawn(Coin(glow), Transform((x, 0, 0)))))",
        "w.spawn(Coin(w.spawn(Mesh.cube())), Transform((x, 0, 0)))",
        "w.spawn(Coin(w.spawn(Mesh.cube())), Transform((x, 0, 0)), name=f'coin {x}')",
    ],
)
def test_a_loop_of_entities_that_own_others_grows_at_its_front(editor, body):
    (editor.folder / "two.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\no a\nf 1 2 3\no b\nf 3 2 1\n")
    world = editor.start(f"""
        @dataclass
        class Coin:
            held: object = None

        def setup(w):
            for x in range(1, 4):
                {body}
    """)

    def coins():
        found = world.query(kind(world, "Coin"), Transform)
        return {place.x: (entity, coin.held, world.children(entity)) for entity, (coin, place) in found}

    world.step()
    world.despawn(coins()[2][0])
    before = coins()
    editor.edit("range(1, 4)", "range(0, 4)")
    after = coins()
    assert after.keys() == {0, 1, 3} and (after[1], after[3]) == (before[1], before[3])
    assert len(after[0][2]) == len(after[1][2])


def test_a_dataclass_inside_a_component_merges_by_field(editor):
    world = editor.start("""
        @dataclass
        class Stats:
            health: int = 10
            speed: int = 1

        @dataclass
        class Hero:
            stats: Stats = field(default_factory=Stats)

        def setup(w): w.spawn(Hero())
    """)
    (hero,) = every(world, "Hero")
    hero.stats.health = hero.stats.speed = 4
    before = world.snapshot()
    hero.stats.health = 3
    editor.edit("speed: int = 1", "speed: int = 2\n    mana: int = 7")
    assert vars(hero.stats) == {"health": 3, "speed": 2, "mana": 7}
    world.restore(before)
    assert vars(hero.stats) == {"health": 4, "speed": 2, "mana": 7}


@pytest.mark.parametrize(
    "versions",
    [
        ["", "w.spawn(Spin(2), name='a')", ""],
        ["w.spawn(Spin(1), Bounce(), name='a')", "w.spawn(Spin(2), name='a')", ""],
        ["w.spawn(Spin(1), name='a')", "w.spawn(Spin(2), name='a')", "w.spawn(Transform(), name='a')"],
    ],
    ids=["came and went", "edited and removed", "component edited and removed"],
)
def test_what_saves_removed_returns_as_declared_after_a_rewind_past_them(editor, versions):
    first, second, third = (f"def setup(w): pass; {version}" for version in versions)
    world = editor.start(first)
    world.step()
    early = world.snapshot()
    editor.save(second)
    editor.save(third)
    world.restore(early)
    editor.save(second)
    assert world.get("a", Spin).speed == 2 and not world.has("a", Bounce)


@pytest.mark.parametrize("back", ["rewind", "saved game"])
def test_a_returning_entity_never_takes_the_id_of_one_spawned_in_play(editor, back):
    world = editor.start("def setup(w): pass")
    early = world.snapshot()
    save_game(world, editor.folder / "early.save")
    editor.edit("pass", "w.spawn(Spin())")
    editor.edit("w.spawn(Spin())", "pass")
    world.restore(early) if back == "rewind" else load_game(world, editor.folder / "early.save")
    shot = world.spawn(Bounce())
    editor.edit("pass", "w.spawn(Spin())")
    assert world.has(shot, Bounce) and not world.has(shot, Spin) and len(world.query(Spin)) == 1
