"""Systems, the clock, events, input and chance, and worlds side by side."""

import gc
import subprocess
import sys
import weakref
from dataclasses import dataclass

import esper
import pytest

from tain import Mesh, NotFoundError, Orbit, Spin, Transform, World, mirror_planes, new_world


@dataclass
class Ping:
    number: int = 0


def test_a_bare_world_runs_nothing_and_a_new_one_animates():
    for make, angle in ((World, 0), (new_world, 45)):
        world = make()
        entity = world.spawn(Spin(90))
        world.run(0.5)
        assert world.get(entity, Transform).rotation == pytest.approx((0, angle, 0))


def test_steps_are_a_sixtieth_and_run_rounds():
    world, seen = World(), []
    world.add_system(lambda world, dt: seen.append(dt))
    world.step()
    world.step(2)
    world.step(0)
    world.run(0.11)
    assert seen == [1 / 60] * 10 and world.time == 10 / 60
    world.run(60 - world.time)
    assert world.time == 60


def test_order_of_stages():
    world, calls = new_world(), []
    transform = world.get(world.spawn(Orbit(speed=60)), Transform)

    class Second(esper.Processor):
        def process(self, dt):
            calls.append(("second", transform.z != 0))

    def noting(name):
        return lambda world, dt: calls.append((name, transform.z != 0))

    world.add_system(noting("late"), "late")
    world.add_system(noting("frame"), "frame")
    world.add_system(noting("first"))
    world.add_system(Second())
    world.add_system(noting("third"), stage="update")
    world.step()
    assert calls == [("first", False), ("second", False), ("third", False), ("late", True)]
    world.frame(0.01)
    assert calls[4:] == [("frame", True)] and world.steps == 1


def test_systems_added_or_removed_in_a_step_count_from_the_next():
    world, calls = World(), []

    def once(world, dt):
        calls.append("once")
        world.remove_system(once)
        world.add_system(lambda world, dt: calls.append("new"))

    world.add_system(once)
    world.add_system(lambda world, dt: calls.append("always"))
    world.step(2)
    assert calls == ["once", "always", "always", "new"]


@pytest.mark.parametrize(
    ("mistake", "error", "message"),
    [
        (lambda w: w.add_system(esper.Processor), TypeError, r"write Processor\(\)"),
        (lambda w: w.add_system(3), TypeError, "a system is a function"),
        (lambda w: w.add_system(print, "lat"), ValueError, "Did you mean 'late'"),
        (lambda w: w.step(-1), ValueError, "at least 0"),
        (lambda w: w.step(0.5), ValueError, "whole number"),
        (lambda w: w.run(float("nan")), ValueError, "finite"),
        (lambda w: w.emit(Ping), TypeError, r"write Ping\(\)"),
        (lambda w: w.input.held("spcae"), NotFoundError, "Did you mean 'space'"),
        (lambda w: w.input.press("W"), NotFoundError, "Did you mean 'w'"),
        (lambda w: w.input.press("w", 2), ValueError, "pressure"),
    ],
)
def test_mistakes(mistake, error, message):
    with pytest.raises(error, match=message):
        mistake(World())


def test_a_world_cannot_step_inside_itself():
    world = World()
    world.add_system(lambda world, dt: world.step())
    with pytest.raises(RuntimeError, match="inside one of its own systems"):
        world.step()


def test_a_step_that_raises_neither_repeats_events_nor_delivers_its_own():
    world, seen = World(), []

    def count(world, dt):
        seen.extend(world.events(int))
        world.emit(world.steps)
        assert world.steps != 2

    world.add_system(count)
    world.step()
    world.emit(100)
    with pytest.raises(AssertionError):
        world.step()
    world.step(2)
    assert seen == [1, 100, 3]


def test_a_step_that_raises_leaves_the_world_usable():
    world, before = new_world(), esper.current_world
    transform = world.get(world.spawn(Orbit()), Transform)

    def broken(world, dt):
        raise ZeroDivisionError

    world.add_system(broken)
    with pytest.raises(ZeroDivisionError):
        world.step()
    assert esper.current_world == before and esper.list_worlds() == [before]
    world.remove_system(broken)
    world.input.press("w")
    assert world.input.held("w")
    world.step()
    assert transform.z < 0


def test_each_system_sees_each_event_once_and_a_test_can_read_them():
    world, early, late = World(), [], []
    world.add_system(lambda world, dt: early.extend(world.events(Ping)))
    world.add_system(lambda world, dt: [world.emit(Ping(n)) for n in (1, 2) if world.steps == 1])
    world.add_system(lambda world, dt: late.extend(world.events(Ping)), "late")
    world.step()
    assert world.events(Ping) == [Ping(1), Ping(2)] and world.events(Transform) == []
    world.step(3)
    assert early == late == [Ping(1), Ping(2)] and world.events(Ping) == []


def watch(world, read, stage="update"):
    seen = []
    world.add_system(lambda world, dt: seen.append(read(world.input)), stage)
    return seen


def test_press_release_and_tap():
    world = World()
    seen = watch(world, lambda keys: (keys.pressed("w"), keys.held("w"), keys.released("w")))
    for action in (world.input.press, world.input.release, world.input.tap):
        action("w")
        world.step(2)
    down, still, up, idle = (True, True, False), (False, True, False), (False, False, True), (False, False, False)
    assert seen == [down, still, up, idle, down, up]


def test_axis_and_pressure():
    world = World()
    seen = watch(world, lambda keys: keys.axis("a", "d"))
    for key, pressure in (("a", 1), ("d", 1), ("a", 0.25)):
        world.input.press(key, pressure)
        world.step()
    assert seen == [-1, 0, 0.75]


def test_mouse_and_wheel_changes_last_one_step():
    world = World()
    seen = watch(world, lambda mouse: (mouse.mouse, mouse.mouse_delta, mouse.wheel, mouse.window_size))
    world.input.window_size = (640, 480)
    world.input.move_mouse(10, 5)
    world.input.move_mouse(30, 20)
    world.input.scroll(2)
    world.step(2)
    assert seen == [((30, 20), (30, 20), 2, (640, 480)), ((30, 20), (0, 0), 0, (640, 480))]


def test_steps_and_frames_each_see_a_press_once():
    world = World()
    steps, frames = (watch(world, lambda keys: keys.pressed("e"), stage) for stage in ("update", "frame"))
    world.input.tap("e")
    for _ in range(3):
        world.frame(0.004)
    world.step(2)
    assert (steps, frames) == ([True, False], [True, False, False])


def test_the_same_seed_gives_the_same_run():
    first, second, other = (world.random.random() for world in (new_world(), new_world(), new_world(seed=1)))
    assert first == second != other


def test_worlds_live_side_by_side_and_may_step_each_other():
    outer, inner, counts = new_world(), new_world(), []
    for world, count in ((outer, 1), (inner, 2)):
        for _ in range(count):
            world.spawn(Ping())
    inner.add_system(lambda world, dt: counts.append(len(esper.get_component(Ping))))
    outer.add_system(lambda world, dt: (inner.step(2), counts.append(len(esper.get_component(Ping)))))
    outer.step()
    assert counts == [2, 2, 1] and (outer.steps, inner.steps) == (1, 2) and esper.get_component(Ping) == []


def test_a_dropped_world_is_freed_though_its_systems_refer_to_it():
    def make():
        world = new_world()
        world.spawn(Mesh.cube(), Spin(), Orbit())
        world.add_system(lambda _, dt: world.query(Spin))
        world.step(2)
        mirror_planes(world)
        return weakref.ref(world)

    dropped = make()
    gc.collect()
    assert dropped() is None


def test_importing_and_stepping_load_nothing_heavy():
    heavy = "pyglet watchdog trimesh pygltflib av tqdm pytest soundfile scipy"
    code = (
        "import sys; from tain import *; world = new_world(); world.spawn(Mesh.cube(), Mirror(), Spin()); world.step();"
        f"print([name for name in {heavy.split()} if name in sys.modules])"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "[]\n"
