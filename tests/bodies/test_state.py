"""Bodies through rewinds, edits and saves."""

import sys
from multiprocessing import get_context

import pytest
from bodies.yard import crate, events_over, place, state, yard
from live.editing import wait_for

from tain import Body, Collided, Hinge, Loop, Transform, load, load_game, raycast, save_game, touching

LEVEL = """
def setup(world):
    world.spawn(Mesh.plane(900, 900), Collider(), name="floor")
    for level in range(6):
        for x in range(2):
            at = Transform((x * 1.02 + level * 0.03, 0.5 + level, 0))
            world.spawn(Mesh.cube(), at, Body(), name=f"box {level} {x}")
    world.spawn(Mesh.sphere(), Transform((-6, 0.5, 0.2)), Body(mass=20), name="ball")
    world.spawn(Mesh.teapot(1, 8), Transform((20, 1, 0), (40, 0, 0)), Body(), name="teapot")
    hinge = Hinge(at=(30, 4, 0), axis=(0, 0, 1))
    world.spawn(Mesh.box(2, 0.1, 1), Transform((31, 4, 0)), Body(drag=2), hinge, name="flap")
    # more

def update(world, dt):
    if world.input.pressed("space"):
        world.get("ball", Body).velocity = (25, 3, 0)
"""
BUSY = """
    world.spawn(Character(move=(1, 0, 0.05)), Transform((-9, 0, 0)))
    world.spawn(Mesh.box(6, 0.3, 0.3), Transform((3, 0.3, 0)), Collider(), Spin(50))
    world.spawn(Mesh.cube(3), Transform((4, 1, 0)), Collider(trigger=True))
    world.spawn(Mesh.quad(4, 4), Transform((6, 1, 0), (0, -90, 0)), Portal("teapot"))
    world.spawn(Mesh.cube(), Transform((0, 9, 3)), Rope(world.spawn(Orbit((0, 9, 0)))))
"""


def play(loop, steps):
    for _ in range(steps):
        loop.advance(1 / 60)


def knock_down(world, loop):
    play(loop, 20)
    world.input.press("space")
    return {play(loop, 1) or world.steps: (state(world), world.events(object)) for _ in range(160)}


@pytest.mark.parametrize("more", ["", BUSY], ids=["plain", "busy"])
def test_scrubbing_through_a_collapse_is_exact(editor, more):
    world = editor.start(LEVEL)
    editor.edit("    # more", more + "    # edited")
    loop = Loop(editor.live)
    seen = knock_down(world, loop)
    assert place(world, "box 5 0").y < 3
    for step in (50, 179, 21, 95, 96, 61, 130, 180):
        loop.seek(step)
        raycast(world, (0, 9, 0), (0, -1, 0))
        assert (state(world), world.events(object)) == seen[step]


def test_a_snapshot_at_any_step_goes_on_the_same_way(editor):
    world, control = (load(editor.write(LEVEL.replace("    # more", BUSY))) for _ in range(2))
    for each in (world, control):
        each.get("ball", Body).velocity = (25, 3, 0)
    for _ in range(150):
        snapshot = world.snapshot()
        world.step()
        world.restore(snapshot)
        for each in (world, control):
            each.step()
        assert state(world) == state(control) and world.events(object) == control.events(object)


def test_an_edited_mass_falls_again_under_the_same_input(editor):
    world = editor.start(LEVEL)
    loop = Loop(editor.live)
    first = knock_down(world, loop)[180]
    world.input.release("space")
    outcomes = []
    for old, new in (("mass=20", "mass=0.01"), ("mass=0.01", "mass=20")):
        loop.seek(10)
        reloads = loop.reloads
        editor.change(old, new)
        wait_for(lambda reloads=reloads: loop.advance(0) or loop.reloads > reloads)
        while world.steps < 180:
            play(loop, 1)
        outcomes.append(state(world))
        assert (place(world, "box 5 0").y > 5) is (new == "mass=0.01")
    assert outcomes[0] != first[0] == outcomes[1]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("# more", "# edited"),
        ("# more", "world.spawn(Mesh.cube(), Transform((-30, 1, 9)), Collider())"),
    ],
)
def test_an_edit_changes_only_the_bodies_that_it_touches(editor, old, new):
    world, control = editor.start(LEVEL), load(editor.path)
    for each in (world, control):
        each.input.press("space")
        each.step(30)
    editor.edit(old, new)
    for each in (world, control):
        each.step(60)
    assert state(world)[:13] == state(control)[:13]


def test_an_edit_moves_one_body_while_the_others_fly_on(editor):
    world, control = editor.start(LEVEL), load(editor.path)
    for each in (world, control):
        each.input.press("space")
        each.step(30)
    editor.edit("(20, 1, 0)", "(20, 7, 0)")
    for each in (world, control):
        each.step(3)
    assert place(world, "teapot").y > 6.5
    for ours, theirs in zip(state(world)[:13], state(control), strict=False):
        assert ours[1] == pytest.approx(theirs[1], abs=1e-3)


def test_an_edit_leaves_a_sleeping_pile_asleep(editor):
    world = editor.start(LEVEL)
    world.run(3)
    pile = state(world)[:12]
    editor.edit("mass=20", "mass=5")
    world.step(2)
    assert state(world)[:12] == pile and all(asleep for *_, asleep, _ in pile)


def test_a_hinge_is_edited_as_it_was_declared(editor):
    world = editor.start(LEVEL)
    world.run(8)
    editor.edit("at=(30, 4, 0)", "at=(30.5, 4, 0), limits=(-45, 0)")
    world.run(5)
    assert world.get("flap", Hinge).angle == pytest.approx(-45, abs=1)
    assert place(world, "flap").distance((30.5, 4, 0)) == pytest.approx(0.5, abs=0.01)


def test_an_edit_can_make_scenery_a_body_and_back(editor):
    world = editor.start(LEVEL.replace("# more", "world.spawn(Mesh.sphere(), Transform((9, 3, 9)), name='moon')"))
    world.run(0.2)
    editor.edit("name='moon'", "Body(), name='moon'")
    world.run(2)
    assert place(world, "moon").y == pytest.approx(0.5, abs=0.01)
    editor.edit("(9, 3, 9)), Body(), ", "(9, 4, 9)), ")
    world.run(1)
    assert place(world, "moon").y == 4


def test_a_failed_edit_changes_nothing(editor):
    world, control = editor.start(LEVEL), load(editor.path)
    for each in (world, control):
        each.input.press("space")
        each.step(30)
    assert "Body.mass" in editor.refuse("mass=20", "mass=0").message
    for each in (world, control):
        each.step(30)
    assert state(world) == state(control)


def test_a_loaded_pile_stays_at_rest(editor, slot):
    world = editor.start(LEVEL.replace("Body(mass=20", "Body(spin_drag=4, mass=20"))
    world.input.press("space")
    world.run(15)
    resting = state(world)
    assert all(asleep for *_, asleep, _ in resting)
    save_game(world, slot)
    for each in (world, load(editor.path)):
        each.run(0.1)
        load_game(each, slot)
        assert events_over(each, Collided, 120) == []
        for now, then in zip(state(each), resting, strict=True):
            assert now[1] == then[1] and now[2] == pytest.approx(then[2], abs=1e-6) and now[3:] == then[3:]
        each.despawn("floor")
        each.run(1)
        assert place(each, "box 0 0").y < -3


def test_a_save_in_mid_air_goes_on_flying(editor, slot):
    world = editor.start(LEVEL)
    crate(world, (-20, 9, 0), name="thrown", velocity=(0, 5, 3), spin=(10, 200, 30))
    world.run(0.5)
    save_game(world, slot)
    other = load(editor.path)
    load_game(other, slot)
    for each in (world, other):
        each.run(0.5)
    assert place(other, "thrown") == pytest.approx(place(world, "thrown"), abs=1e-4)
    assert other.get("thrown", Transform).up == pytest.approx(world.get("thrown", Transform).up, abs=1e-4)
    assert other.get("flap", Hinge).angle == pytest.approx(world.get("flap", Hinge).angle, abs=0.01)


def test_a_loaded_body_falls_if_its_floor_has_been_edited_away(editor, slot):
    world = editor.start(LEVEL)
    world.run(3)
    save_game(world, slot)
    other = load(editor.write(LEVEL.replace("Collider(), name", "Transform((0, -2, 0)), Collider(), name")))
    load_game(other, slot)
    other.run(2)
    assert place(other, "ball").y == pytest.approx(-1.5, abs=0.02) and place(other, "box 5 0").y < 3.6


def test_a_sleeping_world_shares_its_state_between_snapshots():
    world = yard()
    box = crate(world)
    world.run(2)
    first = dict(world.snapshot().rest.kept)["bodies"]
    world.step(5)
    assert dict(world.snapshot().rest.kept)["bodies"] is first
    world.get(box, Body).push((0, 1, 0))
    world.step()
    assert dict(world.snapshot().rest.kept)["bodies"] is not first


def test_a_snapshot_goes_into_another_world():
    world, other = yard(), yard()
    box = crate(world, (0, 1, 0), spin=(99, 0, 9))
    world.step(25)
    other.restore(world.snapshot())
    for each in (world, other):
        each.step(60)
    assert state(world) == state(other) and touching(other, box) == [other.entity("floor")]


def test_a_restart_begins_afresh(editor):
    world = editor.start(LEVEL)
    loop = Loop(editor.live)
    first = knock_down(world, loop)
    world.input.release("space")
    loop.restart()
    assert knock_down(editor.live.world, loop) == first


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks by default")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_process_goes_on_with_the_bodies():
    world = yard()
    box = crate(world, (0, 3, 0))
    world.step()
    child = get_context("fork").Process(target=lambda: sys.exit(world.run(2) or place(world, box).y > 0.6))
    child.start()
    child.join(60)
    child.kill()
    assert child.exitcode == 0
