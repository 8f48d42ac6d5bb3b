from dataclasses import dataclass, field

import numpy as np
import pytest

from tain import Camera, Material, NotFoundError, Orbit, PointLight, Text, Transform, Tween, Vec3, new_world


@dataclass
class Stats:
    charge: float = 0
    coins: int = 0
    aim: Vec3 = field(default_factory=Vec3)
    glow: str = "black"
    weights: np.ndarray = field(default_factory=lambda: np.zeros(2))
    title: str = "Sir"


@dataclass
class Arrived:
    pass


@pytest.mark.parametrize(
    ("make", "name", "to", "half", "end"),
    [
        (Transform, "position", (2, 4, 6), (1, 2, 3), (2, 4, 6)),
        (Transform, "y", 3, 1.5, 3),
        (Transform, "rotation", (0, 720, 0), (0, 360, 0), (0, 720, 0)),
        (Transform, "scale", 3, (2, 2, 2), (3, 3, 3)),
        (Material, "color", "red", (1, 0.5, 0.5), (1, 0, 0)),
        (Material, "opacity", 0.1, 0.55, 0.1),
        (PointLight, "intensity", 0, 0.5, 0),
        (Camera, "bounces", 3, 6, 3),
        (Camera, "viewport", (0.5, 0, 0.5, 1), (0.25, 0, 0.75, 1), (0.5, 0, 0.5, 1)),
        (Text, "offset", (10, -10), (5, -5), (10, -10)),
        (Stats, "charge", 1, 0.5, 1),
        (Stats, "coins", 12, 6, 12),
        (Stats, "aim", (0, 2, 0), (0, 1, 0), (0, 2, 0)),
        (Stats, "glow", "white", (0.5, 0.5, 0.5), (1, 1, 1)),
        (Stats, "weights", (2, 4), (1, 2), (2, 4)),
    ],
)
def test_any_number_vector_or_colour(make, name, to, half, end):
    world, subject = new_world(), make()
    entity = world.spawn(subject, Tween(make, name, to, 1, ease="linear"))
    world.step(30)
    assert getattr(subject, name) == pytest.approx(half, abs=0.51 if name == "bounces" else 1e-9)
    world.step(30)
    assert np.array_equal(getattr(subject, name), end) and not world.has(entity, Tween)


def test_a_users_fields_keep_their_types():
    world, stats = new_world(), Stats()
    world.spawn(stats, name="hero")
    for name in ("coins", "aim", "weights"):
        world.spawn(Tween(Stats, name, 5, target="hero"))
    world.step(20)
    assert (type(stats.coins), type(stats.aim), type(stats.weights)) == (int, Vec3, np.ndarray)
    world.step(40)
    assert stats.aim == (5, 5, 5) and world.entities() == [world.entity("hero")]


def path(steps, **settings):
    world, transform, values = new_world(), Transform(), []
    world.spawn(transform, Tween(Transform, "x", 1, event=Arrived(), **settings))
    arrivals = []
    for _ in range(steps):
        world.step()
        values.append(transform.x)
        arrivals += [world.steps] * len(world.events(Arrived))
    return np.array(values), arrivals


@pytest.mark.parametrize(
    ("ease", "quarter", "overshoots"),
    [
        ("linear", 0.25, False),
        ("smooth", 0.156, False),
        ("in", 0.016, False),
        ("out", 0.578, False),
        ("back", 0.817, True),
        ("elastic", 0.906, True),
        ("bounce", 0.473, False),
    ],
)
def test_easings_run_from_start_to_end_without_a_jump(ease, quarter, overshoots):
    values, _ = path(600, seconds=10, ease=ease)
    assert values[149] == pytest.approx(quarter, abs=1e-3) and values[-1] == 1
    assert (values.max() > 1.01) == overshoots and abs(np.diff(values, prepend=0)).max() < 0.03


def test_delay_start_and_event():
    values, arrivals = path(100, seconds=0.5, delay=0.5, start=-1, ease="linear")
    assert not values[:30].any() and values[[30, 44, 59]] == pytest.approx([-1 + 1 / 15, 0, 1]) and arrivals == [60]


@pytest.mark.parametrize(("repeat", "expected"), [("loop", [0.25, 0, 0.25, 0]), ("swing", [0.25, 1, 0.75, 0])])
def test_repeats(repeat, expected):
    values, arrivals = path(180, repeat=repeat, ease="linear")
    assert values[[14, 59, 74, 119]] == pytest.approx(expected, abs=1e-6) and arrivals == [60, 120, 180]


def test_no_time_at_all():
    values, arrivals = path(3, seconds=0)
    assert values.tolist() == [1, 1, 1] and arrivals == [1]


@pytest.mark.parametrize(("kind", "name"), [(Material, "opacity"), (PointLight, "intensity")])
def test_an_overshoot_stops_at_what_the_field_can_take(kind, name):
    world, subject = new_world(), kind()
    world.spawn(subject, Tween(kind, name, 0, ease="back"))
    world.step(40)
    assert getattr(subject, name) == 0


def test_a_field_that_does_something_when_set_still_does_it():
    world = new_world()
    entity = world.spawn(Orbit(speed=0), Tween(Orbit, "radius", 4))
    world.run(1)
    assert world.get(entity, Transform).x == 4


def test_a_new_tween_takes_over_from_where_the_old_one_was():
    world, transform = new_world(), Transform()
    door = world.spawn(transform, Tween(Transform, "y", 4, ease="linear"))
    world.run(0.5)
    world.add(door, Tween(Transform, "y", 0, ease="linear"))
    world.run(0.5)
    assert transform.y == pytest.approx(1)
    world.get(door, Tween).paused = True
    world.run(1)
    assert transform.y == pytest.approx(1)


def test_many_at_once_each_go_their_own_way():
    world = new_world()
    for index in range(300):
        target = world.spawn(Transform())
        world.spawn(Tween(Transform, "position", (index, 0, 0), index % 3 + 1, ease="linear", target=target))
    world.run(1)
    places = [transform.x for _, (transform,) in world.query(Transform)]
    assert places == pytest.approx([index / (index % 3 + 1) for index in range(300)])
    assert len(world.query(Tween)) == 200


@pytest.mark.parametrize("steps", [0, 5])
@pytest.mark.parametrize(("kind", "name"), [(Material, "opacity"), (Stats, "charge")])
def test_a_tween_ends_quietly_when_its_subject_goes(kind, name, steps):
    world = new_world()
    despawned, stripped = world.spawn(kind()), world.spawn(kind())
    for target in (despawned, stripped):
        world.spawn(Tween(kind, name, 0.5, target=target, event=Arrived()))
    world.step(steps)
    world.despawn(despawned)
    world.remove(stripped, kind)
    newcomer = world.spawn(kind())
    world.step()
    assert world.entities() == [stripped, newcomer] and world.events(Arrived) == []
    assert getattr(world.get(newcomer, kind), name) == getattr(kind(), name)


@pytest.mark.parametrize("through_target", [False, True])
@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ((Transform, "postion", 1), NotFoundError, "Did you mean 'position'"),
        ((Camera, "fov", 1), NotFoundError, "needs a Camera .* has Transform, Material, Stats"),
        ((Transform(), "x", 1), TypeError, "component's class"),
        ((Material, "unlit", 1), TypeError, "needs a number, a vector or a colour"),
        ((Stats, "title", 1), TypeError, "Stats.title is 'Sir'"),
        ((Transform, "x", (1, 2, 3)), ValueError, "cannot be tweened to"),
        ((Material, "opacity", 2), ValueError, "Material.opacity: expected at most 1"),
        ((Material, "color", "rde"), ValueError, "Tween.to: 'rde' is not a colour"),
    ],
)
def test_a_mistake_is_refused_where_the_tween_is_added(arguments, error, message, through_target):
    world = new_world()
    entity = world.spawn(Transform(), Material(), Stats())
    with pytest.raises(error, match=message):
        world.spawn(Tween(*arguments, target=entity)) if through_target else world.add(entity, Tween(*arguments))
    assert world.entities() == [entity] and world.query(Tween) == []


def test_a_new_end_is_checked_and_followed():
    world, material, tween = new_world(), Material(), Tween(Material, "opacity", 0)
    world.spawn(material, tween)
    world.run(0.5)
    with pytest.raises(ValueError, match="at most 1"):
        tween.to = 5
    tween.to = 0.25
    world.run(0.5)
    assert material.opacity == 0.25
