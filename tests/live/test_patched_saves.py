"""A save opens after its game has been patched: the player's changes come from the save, the rest from the script."""

import warnings

import pytest
from live.editing import every

from tain import Material, SaveError, SaveOutdated, Spin, Timer, Transform, load, load_game, save_game

pytestmark = pytest.mark.filterwarnings("error")

GAME = """
class Job(Enum):
    COOK = 1
    GUARD = 2

@dataclass
class Weapon:
    name: str
    damage: int
    ammo: int = 10

@dataclass
class Purse:
    gold: int = 0
    limit: int = 100
    job: Job = Job.COOK
    weapons: list = field(default_factory=list)

@dataclass
class Tick:
    pass

def setup(world):
    world.spawn(Mesh.plane(9, 9), Material("green"))
    world.spawn(Mesh.cube(), Purse(weapons=[Weapon("bow", 3), Weapon("axe", 5)]), name="hero")
    world.spawn(Mesh.cube(), Transform((5, 0, 0)), Material("red"), name="door")
    world.spawn(Mesh.sphere(), name="key")
    for x in range(3):
        world.spawn(Mesh.disc(0.2), Transform((x, 1, 3)), Spin())

def update(world, dt):
    world.emit(Tick())
"""


def coins(world):
    return [entity for entity, _ in world.query(Spin)]


def coin_places(world):
    return sorted(world.get(coin, Transform).x for coin in coins(world))


@pytest.fixture
def patched(editor, slot):
    """Plays and saves, and gives a function that loads the save after some replacements in the script."""
    world = load(editor.write(GAME))
    (purse,) = every(world, "Purse")
    purse.gold, purse.job, purse.weapons[0].ammo = 7, type(purse.job).GUARD, 4
    world.get("hero", Transform).x = 2
    world.despawn("key")
    world.despawn(coins(world)[1])
    world.spawn(type(purse)(gold=3), name="dropped")
    world.step(5)
    save_game(world, slot)

    def patched(*replacements):
        for old, new in zip(replacements[::2], replacements[1::2], strict=True):
            editor.change(old, new)
        later = load(editor.path)
        load_game(later, slot)
        later.step()
        assert later.get("hero", Transform).x == 2 and not later.alive("key")
        return later

    return patched


def test_patches_of_what_play_left_alone_arrive(patched):
    world = patched("(5, 0, 0)", "(9, 0, 0)", '"red"', '"blue"', "range(3)", "range(4)", "int = 100", "int = 200")
    assert world.get("door", Transform).x == 9 and world.get("door", Material).color == Material("blue").color
    assert coin_places(world) == [0, 2, 3]
    assert (every(world, "Purse")[0].gold, every(world, "Purse")[0].limit) == (7, 200)


def test_the_players_change_wins_over_a_patch_of_the_same_field(patched):
    assert every(patched("Purse(weapons", "Purse(gold=50, weapons"), "Purse")[0].gold == 7


@pytest.mark.parametrize(
    ("old", "new", "places"),
    [
        ("range(3)", "range(-1, 3)", [-1, 0, 2]),
        ("range(3)", "range(2)", [0]),
        ("range(3)", "range(1, 3)", [2]),
        ("range(3)", "(2, 1, 0)", [0, 2]),
        ("(x, 1, 3)", "(2 * x, 1, 3)", [0, 4]),
        ("Mesh.disc(0.2)", "Mesh.sphere(0.3), Material('gold')", [0, 2]),
        ("def setup(world):", "def setup(world):\n    world.spawn(Mesh.cube())", [0, 2]),
        ("    for x in range(3):", "    scatter(world)\ndef scatter(world):\n    for x in range(3):", [0, 2]),
    ],
)
def test_the_same_coin_stays_collected(patched, old, new, places):
    assert coin_places(patched(old, new)) == places


def test_a_patch_reaches_inside_a_list_whose_item_play_has_changed(patched):
    world = patched('Weapon("bow", 3)', 'Weapon("sling", 1), Weapon("bow", 4)')
    weapons = [(each.name, each.damage, each.ammo) for each in every(world, "Purse")[0].weapons]
    assert weapons == [("sling", 1, 10), ("bow", 4, 4), ("axe", 5, 10)]


def test_an_item_that_a_patch_renames_keeps_what_play_changed(patched):
    weapons = every(patched('"bow"', '"longbow"'), "Purse")[0].weapons
    assert [(each.name, each.ammo) for each in weapons] == [("longbow", 4), ("axe", 10)]


def test_components_come_and_go_with_a_patch(patched):
    world = patched('name="hero"', 'Timer(9), name="hero"', 'Material("red"), ', "")
    assert world.has("hero", Timer) and not world.has("door", Material)


def test_an_entity_is_renamed_or_removed(patched):
    world = patched('name="door"', 'name="gate"', '    world.spawn(Mesh.plane(9, 9), Material("green"))\n', "")
    assert world.alive("gate") and not world.alive("door") and len(world.query(Material)) == 1


def test_a_new_field_takes_its_default_and_one_without_is_refused_by_name(patched):
    assert [each.luck for each in every(patched("    limit:", "    luck: int = 4\n    limit:"), "Purse")] == [4, 4]
    with pytest.raises(SaveError, match=r"Purse\.luck"):
        patched("    luck: int = 4\n", "", "    gold:", "    luck: int\n    gold:", "Purse(weapons", "Purse(1, weapons")


@pytest.mark.parametrize("options", ["(slots=True)", "(frozen=True)", "(kw_only=True)"])
def test_a_class_changes_its_build(patched, options):
    world = patched("@dataclass\nclass Purse", f"@dataclass{options}\nclass Purse")
    assert [each.gold for each in every(world, "Purse")] == [7, 3]


def test_a_class_moves_to_a_module_of_its_own(editor, patched):
    classes = GAME[: GAME.index("def setup")]
    editor.write(classes, "things.py")
    world = patched(classes, "from things import *\n")
    assert [(each.gold, each.job.name) for each in every(world, "Purse")] == [(7, "GUARD"), (3, "COOK")]


def test_a_waiting_event_whose_class_is_gone_does_not_stop_the_load(patched):
    with warnings.catch_warnings(action="ignore"):
        assert patched("class Tick", "class Other", "world.emit(Tick())", "pass").steps == 6


@pytest.mark.parametrize(
    ("replacements", "lost"),
    [(("gold", "coins"), "Purse.gold"), (("Purse", "Wallet"), "Purse"), (("GUARD", "SENTRY"), "Job.GUARD")],
)
def test_what_has_no_home_is_reported(patched, slot, replacements, lost):
    with pytest.warns(UserWarning, match=lost) as caught:
        (outdated,) = patched(*replacements).events(SaveOutdated)
    assert outdated.path == slot and any(lost in each for each in outdated.lost)
    assert caught[0].filename == __file__


def test_formerly_carries_a_class_a_field_and_a_member_over(patched):
    world = patched(
        *("Purse", "Wallet", "gold", "coins", "GUARD", "SENTRY", "Weapon", "Arm", "ammo", "shots"),
        *("@dataclass\nclass Wallet", '@formerly("Purse", coins="gold")\n@dataclass\nclass Wallet'),
        *("@dataclass\nclass Arm", '@formerly("Weapon", shots="ammo")\n@dataclass\nclass Arm'),
        *("class Job", '@formerly(SENTRY="GUARD")\nclass Job'),
    )
    hero, dropped = every(world, "Wallet")
    assert (hero.coins, hero.job.name, hero.weapons[0].shots, dropped.coins) == (7, "SENTRY", 4, 3)
    assert not world.events(SaveOutdated)


def test_a_component_that_another_has_captured_takes_its_patch(editor, slot):
    level = """
    @dataclass
    class Aim:
        at: Transform
    def setup(world):
        world.spawn(Transform((1, 0, 0), scale=2), name="target")
    def update(world, dt):
        world.spawn(Aim(pose := world.get("target", Transform)))
        pose.scale = 1
    """
    world = load(editor.write(level))
    world.step()
    save_game(world, slot)
    editor.change("(1, 0, 0)", "(6, 0, 0)")
    load_game(later := load(editor.path), slot)
    pose = later.get("target", Transform)
    assert every(later, "Aim")[0].at is pose and (pose.x, pose.scale) == (6, (1, 1, 1))


def test_a_dict_merges_by_key(editor, slot):
    level = """
    class Ore(Enum):
        TIN = 1
        COAL = 2
        SALT = 3
        SAND = 4
    @dataclass
    class Store:
        amounts: dict
    def setup(world):
        world.spawn(Store({Ore.TIN: 0, Ore.COAL: 1, Ore.SALT: 2, Ore.SAND: 3}))
    def update(world, dt):
        world.single(Store).amounts[Ore.TIN] += 5
        del world.single(Store).amounts[Ore.SALT]
    """
    world = load(editor.write(level))
    world.step()
    save_game(world, slot)
    editor.change("SAND = 4", "SAND = 4\n    IRON = 5")
    editor.change("Ore.COAL: 1, Ore.SALT: 2, Ore.SAND: 3", "Ore.COAL: 9, Ore.SALT: 2, Ore.IRON: 4")
    load_game(world := load(editor.path), slot)
    (store,) = every(world, "Store")
    assert {ore.name: each for ore, each in store.amounts.items()} == {"TIN": 5, "COAL": 9, "IRON": 4}


def test_a_textures_file_is_renamed(editor, slot):
    image = editor.folder / "mud.ppm"
    image.write_bytes(b"P6 1 1 255 xyz")
    world = load(editor.write('def setup(world):\n    world.spawn(Mesh.quad(), Material(texture="mud.ppm"))'))
    world.single(Material).opacity = 0.5
    save_game(world, slot)
    image.rename(image.with_name("clay.ppm"))
    editor.change("mud", "clay")
    load_game(later := load(editor.path), slot)
    assert later.single(Material).texture.image.path.name == "clay.ppm" and later.single(Material).opacity == 0.5


def test_play_uses_a_constant_that_a_patch_has_tuned(editor, slot):
    level = """
    @dataclass(frozen=True)
    class Species:
        name: str
        speed: int
    @dataclass
    class Enemy:
        species: Species
    BESTIARY = [Species("wolf", 3)]
    WOLF = BESTIARY[-1]
    def setup(world):
        world.spawn(Enemy(WOLF))
    def update(world, dt):
        world.spawn(Enemy(WOLF))
        assert all(enemy.species == WOLF for _, (enemy,) in world.query(Enemy))
    """
    world = load(editor.write(level))
    world.step()
    save_game(world, slot)
    editor.change('"wolf", 3', '"bear", 1), Species("wolf", 4')
    load_game(later := load(editor.path), slot)
    later.step()
    assert [each.species.speed for each in every(later, "Enemy")] == [4, 4, 4]
