from dataclasses import dataclass, field

import pytest

from tain import Lifetime, Mesh, Parent, Timer, TimerDone, new_world


@dataclass
class Wave:
    enemies: list = field(default_factory=list)


def steps_with(world, kind, count):
    """The number of each of the next steps that ends with an event of this kind, once for each such event."""
    found = []
    for _ in range(count):
        world.step()
        found += [world.steps] * len(world.events(kind))
    return found


@pytest.mark.parametrize(("seconds", "step"), [(0, 1), (0.001, 1), (0.1, 6), (0.11, 7), (1, 60), (7, 420)])
def test_a_timer_fires_once_in_the_step_that_reaches_its_time(seconds, step):
    world = new_world()
    world.spawn(Timer(seconds, Wave()))
    assert steps_with(world, Wave, 500) == [step]


def test_a_finished_timer_leaves_only_what_has_a_use():
    world = new_world()
    bare, named, gun = world.spawn(Timer(0)), world.spawn(Timer(0), name="clock"), world.spawn(Timer(0), Mesh.cube())
    world.step()
    assert world.events(TimerDone) == [TimerDone(bare), TimerDone(named), TimerDone(gun)]
    assert world.entities() == [named, gun] and world.query(Timer) == []


@pytest.mark.parametrize(("seconds", "times"), [(0.5, 20), (0.025, 400), (0.004, 2500), (0, 600), (1e-9, 10_000)])
def test_a_repeating_timer_does_not_drift(seconds, times):
    world = new_world()
    world.spawn(Timer(seconds, Wave(), repeat=True))
    assert len(steps_with(world, Wave, 600)) == times


def test_cutting_a_period_short_fires_once():
    world, timer = new_world(), Timer(100, repeat=True)
    world.spawn(timer)
    world.run(5)
    timer.seconds = 0.5
    assert steps_with(world, TimerDone, 40) == [301, 330]


def test_pause_restart_and_remaining():
    world, timer = new_world(), Timer(2)
    world.spawn(timer)
    world.run(0.5)
    timer.paused = True
    world.run(5)
    assert timer.remaining == pytest.approx(1.5)
    timer.paused = False
    timer.restart()
    assert steps_with(world, TimerDone, 200) == [330 + 120]


def test_changing_an_event_does_not_change_the_timer():
    world, wave = new_world(), Wave(["bat"])
    world.spawn(Timer(0, wave, repeat=True))
    wave.enemies.clear()
    world.step()
    world.events(Wave)[0].enemies.clear()
    world.step()
    assert world.events(Wave) == [Wave(["bat"])]


def test_events_come_in_id_order_whatever_the_rows():
    world = new_world()
    placeholder, first = world.spawn(), world.spawn(Timer(0))
    world.despawn(placeholder)
    second = world.spawn(Timer(0))
    world.step()
    assert [done.entity for done in world.events(TimerDone)] == [first, second]


def test_a_lifetime_takes_the_children_and_lets_a_timer_fire_first():
    world = new_world()
    parent = world.spawn(Lifetime(1), Timer(1, Wave()))
    child = world.spawn(Lifetime(1), Parent(parent))
    world.step(59)
    assert world.alive(child) and world.get(parent, Lifetime).remaining == pytest.approx(1 / 60)
    world.step()
    assert world.entities() == [] and world.events(Wave) == [Wave()]


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: Timer(), "needs 'seconds'"),
        (lambda: Lifetime(-1), "Lifetime.seconds: expected at least 0"),
        (lambda: Timer(1, Wave), r"Timer.event: .* write Wave\(\)"),
        (lambda: Timer(1, print), "act on it in a system"),
    ],
)
def test_mistakes(mistake, message):
    with pytest.raises((TypeError, ValueError), match=message):
        mistake()
