import threading
from dataclasses import dataclass, field

import numpy as np
import pytest
from live.editing import every, picture_of

from tain import Camera, Material, Mesh, NotFoundError, Parent, Spin, Transform, World, load

BUSY = """
    @dataclass
    class Ship:
        shots: list = field(default_factory=list)

    @dataclass
    class Fired:
        shot: Entity

    def setup(w):
        w.spawn(Ship(), Mesh.cube(), Bounce(), Collider(), name="ship")
        w.spawn(Orbit(), Spin(), Timer(0.3, repeat=True), name="moon")
        w.spawn(Camera(), Transform((0, 2, 9), look_at=(0, 0, 0)), OrbitControls(), name="camera")
        w.spawn(Text("hello"), name="label")
        w.spawn(Tween(Transform, "z", 4, seconds=2, target="ship"))

    def update(w, dt):
        ship, at = w.single(Ship), w.get("ship", Transform)
        at.x += w.input.axis("a", "d") * dt
        if w.random.random() < 0.2:
            w.emit(Fired(w.spawn(Mesh.sphere(0.1, 8), Transform(at.position), Parent("moon"), Lifetime(0.4))))
        ship.shots += [fired.shot for fired in w.events(Fired)]
"""


@dataclass
class Bag:
    items: list = field(default_factory=list)
    other: object = None


def play(world):
    world.input.press("d")
    world.step(20)
    world.input.release("d")
    world.step(40)
    return picture_of(world)


def test_a_restored_world_repeats_its_run_exactly(editor):
    world = load(editor.write(BUSY))
    world.step(33)
    snapshot, before = world.snapshot(), picture_of(world)
    first = play(world)
    later = world.snapshot()
    for _ in range(2):
        world.restore(snapshot)
        assert picture_of(world) == before and play(world) == first != before
    world.restore(snapshot)
    world.restore(later)
    assert picture_of(world) == first


def test_a_snapshot_goes_into_another_world_as_a_copy(editor):
    world, other = load(editor.write(BUSY)), load(editor.path)
    world.step(33)
    other.step(5)
    held = other.get("ship", Transform)
    other.restore(world.snapshot())
    assert other.get("ship", Transform) is held
    assert play(other) == play(world)


def test_components_in_hand_come_back_to_life():
    world, transform, camera, bag = World(), Transform((1, 2, 3)), Camera(50), Bag([np.ones(2)])
    entity = world.spawn(transform, camera, bag, name="a")
    child = world.spawn(Parent(entity))
    snapshot, items = world.snapshot(), bag.items
    transform.x, camera.fov, items[0][0] = 9, 9, 9
    items.append(1)
    world.despawn(entity)
    extra = world.spawn(Spin())
    world.restore(snapshot)
    assert world.components("a") == [transform, camera, bag] and world.get("a", Transform) is transform
    assert (transform.x, camera.fov, len(items), items[0][0]) == (1, 50, 1, 1) and bag.items is items
    assert world.children(entity) == [child] and not world.alive(extra) and world.query(Spin) == []
    assert world.spawn() == extra


def test_other_objects_are_kept_by_reference_and_cycles_survive():
    world, lock = World(), threading.Lock()
    first, second = Bag(other=lock), Bag()
    first.items, second.items = [second], [first]
    world.spawn(first)
    snapshot = world.snapshot()
    first.other, second.items = None, []
    world.restore(snapshot)
    assert first.other is lock and first.items[0].items[0] is first


def test_a_snapshot_from_before_a_save_is_merged_forward(editor):
    world = editor.start("""
        def setup(w):
            w.spawn(Material("red"), Transform(), name="ball")
            w.spawn(Spin(), name="old")
        def update(w, dt): w.get("ball", Transform).x += 1
    """)
    world.step(2)
    early = world.snapshot()
    bullet = world.spawn(Mesh.cube())
    late = world.snapshot()
    world.restore(early)
    editor.change('"red"', '"blue"')
    editor.change('name="old")', 'Camera(), name="new")')
    editor.edit("+= 1", "+= 10")
    for snapshot in (late, early):
        world.restore(snapshot)
        world.step()
        assert (world.get("ball", Transform).x, world.get("ball", Material).color) == (12, (0, 0, 1))
        assert world.alive("new") and not world.alive("old")
        assert world.has(bullet, Mesh) == (snapshot is late)


def test_a_rewound_entity_is_still_the_one_that_a_new_system_captured(editor):
    world = editor.start("""
        def setup(w):
            spin = Spin(1)
            w.spawn(spin, name="top")
            w.add_system(lambda w, dt: setattr(spin, "speed", 2))
    """)
    snapshot = world.snapshot()
    world.despawn("top")
    editor.edit("2", "3")
    world.restore(snapshot)
    world.step()
    assert world.get("top", Spin).speed == 3


FIRST = """
    from rules import Score
    def setup(w):
        w.spawn(Score(), Transform(), name="player")
        w.spawn(Parent("player"), name="hat")
        w.spawn(Spin(), name="door")
    def update(w, dt):
        w.single(Score).points += 1
        if w.steps == 3:
            w.change_level("second.py", keep=["player"])
            assert w.alive("door")
"""
SECOND = """
    from rules import Score
    def setup(w):
        score = Score()
        player = w.spawn(score, name="player")
        w.spawn(Camera(hides=player), Spin(5), name="camera")
        w.add_system(lambda w, dt: setattr(score, "points", score.points + 100))
"""


@pytest.fixture
def two_levels(editor):
    editor.write("@dataclass\nclass Score:\n    points: int = 0", "rules.py")
    editor.write(SECOND, "second.py")
    return editor.start(FIRST)


def test_changing_level_keeps_what_it_is_told_to(two_levels):
    world = two_levels
    player, door = world.entity("player"), world.entity("door")
    world.step(4)
    assert [world.name(entity) for entity in world.entities()] == ["player", "hat", "camera"]
    assert world.get("camera", Camera).hides == player and not world.alive(door)
    assert every(world, "Score")[0].points == 103 and world.steps == 1


def test_live_editing_follows_a_change_of_level(editor, two_levels):
    two_levels.step(3)
    assert editor.live.path.name == "second.py"
    editor.edit("Spin(5)", "Spin(6)", "second.py")
    assert two_levels.single(Spin).speed == 6 and every(two_levels, "Score")[0].points == 3


def test_a_snapshot_brings_back_its_own_level(editor, two_levels):
    snapshot = two_levels.snapshot()
    two_levels.step(4)
    two_levels.restore(snapshot)
    two_levels.step()
    assert editor.live.path.name == "level.py" and every(two_levels, "Score")[0].points == 1


def test_a_change_of_level_that_fails_changes_nothing(editor, two_levels):
    before = picture_of(two_levels)
    with pytest.raises(NotFoundError, match=r"second\.py"):
        two_levels.change_level("secnd.py")
    editor.change("score = Score()", "1 / 0", "second.py")
    with pytest.raises(ZeroDivisionError):
        two_levels.change_level("second.py")
    assert picture_of(two_levels) == before


def test_a_restart_gives_the_run_that_loading_gives(editor):
    world = editor.start(BUSY)
    play(world)
    editor.live.restart()
    assert play(world) == play(load(editor.path))
