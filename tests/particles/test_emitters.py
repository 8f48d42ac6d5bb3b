"""Where particles go, and what becomes of them as a game goes on."""

import math
import random

import numpy as np
import pytest
from live.editing import play_frames
from render.stage import BLUE, RED, count, stage
from scipy import ndimage

from tain import (
    Camera,
    Hidden,
    LimitError,
    Loop,
    Mesh,
    Orbit,
    Parent,
    Particles,
    Spin,
    Transform,
    load,
    load_game,
    new_world,
    save_game,
)

SIDE = 8  # metres across the picture


def chart(centre=(0, 0, 0)):
    """A world that is seen along -Z, with no perspective."""
    return stage(np.add(centre, (0, 0, 20)), centre, ortho_height=SIDE)


def dots(**changes):
    return Particles(**{"color": "red", "size": 0.25, "spread": 0, "fade_out": 0} | changes)


def spots(picture):
    """The x and y of each blob, in metres from the middle, sorted."""
    light = picture.max(2).astype(float)
    labels, number = ndimage.label(light > 60)
    middles = np.reshape(ndimage.center_of_mass(light, labels, range(1, number + 1)), (-1, 2))
    places = ((middles + 0.5) / len(picture) - 0.5)[:, ::-1] * (SIDE, -SIDE)
    return places[np.argsort(places.sum(1))]


def near(places):
    return pytest.approx(np.array(places, float), abs=0.04)


def test_they_leave_at_the_rate_and_speed_and_last_for_their_life(shoot):
    world = chart()
    world.spawn(dots(rate=2, life=1.5, speed=2))
    world.run(2.25)
    assert spots(shoot(world)) == near([(0, 0.5), (0, 1.5), (0, 2.5)])


@pytest.mark.parametrize("drag", [0, 0.05, 2])
def test_gravity_and_drag_give_the_exact_flight(shoot, drag):
    world = chart()
    world.spawn(dots(burst=1, life=5, speed=3, gravity=4, drag=drag), Transform(rotation=(0, 0, -90), scale=3))
    world.step(61)
    coasting = (1 - math.exp(-drag)) / drag if drag else 1
    assert spots(shoot(world)) == near([(3 * coasting, -4 * ((1 - coasting) / drag if drag else 0.5))])


def test_spread_is_the_half_angle_of_their_cone(shoot):
    world = chart()
    world.spawn(dots(burst=3000, life=2, speed=3, spread=40, size=0.1))
    world.step(61)
    _, across = np.nonzero(shoot(world)[..., 0] > 128)
    assert np.ptp(across) * SIDE / 128 == pytest.approx(2 * 3 * math.sin(math.radians(40)), abs=0.15)


def test_a_moving_emitter_leaves_them_where_they_were_born_and_a_teleport_leaves_no_trail(shoot):
    world = chart()
    cart = world.spawn(Transform((-3, 0, 0)))
    world.spawn(dots(rate=120, life=9, speed=0), Parent(cart), Transform((0, 1, 0)))
    world.step()
    world.get(cart, Transform).x = -1
    world.step()
    world.get(cart, Transform).teleport((3, 0, 0))
    world.step()
    assert spots(shoot(world)) == near([(-3, 1), (-2, 1), (3, 1)])


STOPS = {
    "rate": lambda world: setattr(world.single(Particles), "rate", 0),
    "remove": lambda world: world.remove("jet", Particles),
    "replace": lambda world: world.add("jet", Particles(rate=0, color="blue")),
    "despawn": lambda world: world.despawn("jet"),
}


@pytest.mark.parametrize("stop", STOPS)
def test_the_living_finish_when_their_emitter_stops(shoot, stop):
    world = chart()
    world.spawn(dots(rate=2, life=2), name="jet")
    world.run(0.75)
    STOPS[stop](world)
    world.run(1)
    assert spots(picture := shoot(world)) == near([(0, 1.25), (0, 1.75)])
    assert count(picture, RED)
    world.run(1)
    assert not shoot(world).any()


def test_a_new_course_leaves_the_living_alone_and_a_new_look_shows_at_once(shoot):
    pictures = []
    for changes in ({}, {"rate": 300, "speed": 0, "life": 0.1, "gravity": 1, "spread": 5}):
        world = chart()
        world.spawn(jet := dots(rate=40, life=3, speed=2, spread=60, variation=0.3))
        world.run(1)
        for name, value in changes.items():
            setattr(jet, name, value)
        world.run(0.25)
        pictures.append(shoot(world)[:50])  # above what was born since
    assert count(pictures[0], RED, 40) > 50 and np.array_equal(*pictures)
    jet.color = "blue"
    assert count(shoot(world), BLUE, 40) and not count(shoot(world), RED, 100)
    world.add(world.query(Particles)[0][0], Hidden())
    assert not shoot(world).any()


def test_a_burst_cleans_up_only_an_entity_that_is_there_for_nothing_else(shoot):
    world = chart()
    bare = world.spawn(Particles.sparks(burst=30))
    others = [world.spawn(Particles.sparks(burst=5), name="anvil"), world.spawn(Particles(burst=5), Spin())]
    world.run(0.2)
    assert shoot(world).any() and world.alive(bare)
    world.run(2)
    assert not shoot(world).any() and not world.alive(bare) and all(map(world.alive, others))
    world.get("anvil", Particles).emit(9)
    world.run(0.2)
    assert shoot(world).any()


def test_they_follow_the_clock_through_pauses_and_slow_motion(shoot):
    world = chart()
    world.spawn(dots(rate=1, life=3, speed=2))
    world.run(0.5)
    world.paused = True
    world.run(1)
    assert spots(shoot(world)) == near([(0, 1)])
    world.paused, world.time_scale = False, 0.25
    world.run(3)
    assert spots(shoot(world)) == near([(0, 0.5), (0, 2.5)])


def test_a_warm_emitter_starts_full(shoot):
    world = chart()
    world.spawn(dots(rate=1, life=3.5, warm=True))
    world.step()
    assert spots(shoot(world)) == near([(0, 0.517), (0, 1.517), (0, 2.517)])


def test_a_month_of_play_and_a_far_off_place_lose_no_precision(shoot):
    pictures = []
    for days, place in ((0, (0, 0, 0)), (30, (3e6, 0, -2e6))):
        world = chart(place)
        world.clock = world.clock._replace(played=days * 86400 * 60.0)
        world.spawn(dots(rate=37, life=0.4, speed=9, spread=90, size=0.4, seed=4), Transform(place))
        world.run(5)
        pictures.append(shoot(world).astype(int))
    assert count(pictures[0], RED) > 50 and np.abs(pictures[0] - pictures[1]).max() <= 4


def test_emitters_differ_unless_they_are_given_one_seed(shoot):
    for seed, alike in ((None, False), (7, True)):
        world = chart()
        for x in (-2, 2):
            world.spawn(dots(spread=180, seed=seed), Transform((x, 0, 0)))
        world.run(1)
        left, right = np.split(shoot(world).astype(int), 2, axis=1)
        assert (np.abs(left - right).max() <= 2) == alike


def test_no_particle_is_culled_while_it_is_in_sight(shoot):
    """A narrow view, which leaves out most of the cloud, shows what that part of a wide one does."""
    chance, seen = random.Random(1), 0
    for _ in range(25):
        world = chart()
        ways = [[chance.uniform(-2, 2) for _ in range(3)] for _ in range(2)]
        extras = {"radius": 1.5, "area": 2.5, "swirl": 2, "drag": 1, "stretch": 0.5, "growth": 6, "gravity": ways[1]}
        chosen = dict(chance.sample(sorted(extras.items()), 2))
        jet = dots(rate=150, speed=2, direction=ways[0], spread=chance.choice([0, 20, 120]), shape="square", **chosen)
        world.spawn(jet, Orbit(radius=chance.choice([0, 1]), speed=100))
        world.run(chance.uniform(1, 2.5))
        wide = shoot(world)[..., 0].reshape(16, 8, 16, 8).mean((1, 3))
        world.get("camera", Camera).ortho_height = SIDE / 16
        tiles = np.argwhere(wide > 20)
        for row, column in tiles[[*tiles.argmin(0), *tiles.argmax(0)]] if len(tiles) else ():
            world.get("camera", Transform).position = ((column - 7.5) / 2, (7.5 - row) / 2, 20)
            seen += 1
            assert shoot(world).any(), chosen
    assert seen > 80


def test_an_emitter_that_is_out_of_sight_is_not_drawn(shoot, renderer):
    world = chart()
    world.spawn(dots(rate=1000), Transform((6, 0, 0)))
    world.run(1)
    shoot(world)
    assert renderer.stats.triangles == 0


LEVEL = """
    import numpy as np

    def setup(w):
        w.spawn(Camera(), Environment(), Transform((0, 1, 6)))
        w.spawn(Particles.fire(color="red"), Orbit(speed=200), name="torch")

    def update(w, dt):
        if w.steps % 20 == 0:
            picture = np.full((2, 2, 3), w.steps, np.uint8)
            puff = Particles(burst=9, size=0.4, spread=180, texture=picture)
            w.spawn(puff, Transform((w.random.random(), 2, 0)), Lifetime(0.1))
        if w.input.pressed("n"):
            w.change_level("empty.py")
"""


def test_rewinds_and_saves_show_the_very_same_ones(shoot, editor, slot):
    world = editor.start(LEVEL)
    loop = Loop(editor.live)
    play_frames(loop, 95)
    step, then = world.steps, shoot(world)
    save_game(world, slot)
    play_frames(loop, 40)
    later_step, later = world.steps, shoot(world)
    assert then.any() and not np.array_equal(then, later)
    loop.seek(step)
    loaded = load(editor.path)
    load_game(loaded, slot)
    for each in (world, loaded):
        assert np.array_equal(shoot(each), then)
        each.step(later_step - step)
        assert np.array_equal(shoot(each), later)


def test_an_edit_keeps_them_and_another_level_does_not(shoot, editor):
    editor.write("def setup(w): w.spawn(Camera(), Environment(), Transform((0, 1, 6)))", "empty.py")
    world = editor.start(LEVEL)
    world.step(15)
    red = shoot(world)
    editor.edit('"red"', '"blue"')
    assert red.any() and np.array_equal(shoot(world), red[..., ::-1])
    world.input.press("n")
    world.step()
    assert not shoot(world).any()


def test_the_window_draws_them_between_steps(shoot, editor):
    world = editor.start(f"""
        def setup(w):
            w.spawn(Camera(ortho_height={SIDE}), Environment(), Transform((0, 0, 20)))
            w.spawn(Particles(burst=1, speed=60, spread=0, size=0.25))
    """)
    loop = Loop(editor.live)
    loop.advance(3.25 / 60)
    assert spots(shoot(world, poses=loop.poses)) == near([(0, 1.25)])


def test_a_steady_emitter_keeps_little_and_a_save_does_not_grow(slot):
    world = new_world()
    world.spawn(Particles(rate=25_000, life=2))
    world.time_scale, sizes = 20, []
    for _ in range(2):
        world.run(5)
        save_game(world, slot)
        sizes.append(len(repr(world.snapshot().rest.kept)) + slot.stat().st_size)
    assert sizes[1] < 1.2 * sizes[0] < 20_000


def test_too_many_are_refused_before_any_is_made():
    world = new_world()
    with pytest.raises(LimitError, match="rate times life"):
        world.spawn(Particles(rate=1e6, life=10), Mesh.cube())
    jet = Particles(rate=1e6, life=1.5)
    with pytest.raises(LimitError, match="particles alive"):
        jet.life = 3
    with pytest.raises(LimitError):
        jet.emit(10**9)
    assert jet.life == 1.5 and not world.entities()
    for _ in range(3):
        world.spawn(Particles(burst=10**6))
    with pytest.raises(LimitError, match="all Particles together"):
        world.step()


@pytest.mark.parametrize("field", ["speed", "size", "radius", "area", "gravity", "drag", "swirl", "growth", "stretch"])
def test_a_measure_is_drawn_at_its_limit_and_refused_past_it(shoot, field):
    world = new_world()
    world.spawn(Particles(**{field: 1e9}))
    world.step(5)
    with np.errstate(over="raise", invalid="raise"):
        shoot(world)
    with pytest.raises(LimitError, match=f"Particles.{field}"):
        Particles(**{field: 1e40})


def test_ready_made_ones_take_changes():
    assert Particles.smoke(color="white").color == (1, 1, 1)
    assert Particles.fire(color="blue").end_color is None
    assert Particles.fire(scale=0.25).size == Particles.fire().size / 4
    assert Particles.sparks(burst=5).rate == 0 and Particles.sparks(burst=5, rate=3).rate == 3
    with pytest.raises(TypeError, match="color"):
        Particles.fire(colour="red")
