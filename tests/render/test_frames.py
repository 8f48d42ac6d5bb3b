"""A renderer over many frames: what it keeps, what it redraws and what it frees."""

import gc
import random
import weakref

import esper
import numpy as np
import pytest
from render.stage import RED, count, cube_over_floor, differing, flat, stage

from tain import (
    Attenuated,
    Camera,
    DirectionalLight,
    Environment,
    Hidden,
    LimitError,
    Material,
    Mesh,
    Mirror,
    Orbit,
    Parent,
    PointLight,
    Reflective,
    Renderer,
    Spin,
    Transform,
    load,
    patterns,
)
from tain.scripts.finding import shipped_levels


def changes(world, pick):
    """Things that a game or an edit might do, each to a random thing."""

    def vector(reach):
        return [pick.uniform(-reach, reach) for _ in range(3)]

    def thing():
        return pick.choice(world.query(Mesh))[0]

    def spawn():
        mesh = pick.choice([Mesh.cube(), Mesh.sphere(0.6, 12), Mesh.quad(3, 2)])
        world.spawn(mesh, Material([pick.random() for _ in range(3)]), Transform(vector(2), vector(90)))

    def toggle(component, unless=()):
        entity = thing()
        if world.has(entity, type(component)):
            world.remove(entity, type(component))
        elif not any(world.has(entity, kind) for kind in unless):
            world.add(entity, component)

    def mirror():
        entity = thing()
        if not world.has(entity, Reflective):
            world.add(entity, Mesh.quad(3, 2))
            world.add(entity, Mirror(pick.choice([0.5, 1]), throws_light=pick.random() < 0.3))

    def edit(kind, field, value):
        for _, (component,) in pick.sample(found := world.query(kind), min(len(found), 1)):
            setattr(component, field, value)

    saved = [world.snapshot()]
    return [
        spawn,
        spawn,
        mirror,
        lambda: len(world.query(Mesh)) > 4 and world.despawn(thing()),
        lambda: world.step(pick.randrange(1, 9)),
        lambda: toggle(Hidden()),
        lambda: toggle(Spin()),
        lambda: toggle(Attenuated(2)),
        lambda: toggle(Parent("frame")),
        lambda: toggle(Reflective(resolution=32), unless=[Mirror]),
        lambda: edit(Transform, "position", vector(3)),
        lambda: edit(Transform, "scale", (pick.choice([-1, 1]), 1, 1)),
        lambda: edit(Material, "color", [pick.random() for _ in range(3)]),
        lambda: edit(Material, "opacity", pick.choice([0.5, 1])),
        lambda: edit(Material, "casts_shadow", pick.random() < 0.5),
        lambda: edit(Material, "texture", pick.choice([None, patterns.checker(size=16)])),
        lambda: edit(Mirror, "tint", [pick.random() for _ in range(3)]),
        lambda: edit(Reflective, "tint", [pick.random() for _ in range(3)]),
        lambda: edit(Reflective, "sees_mirrors", pick.random() < 0.5),
        lambda: edit(DirectionalLight, "direction", (pick.uniform(-1, 1), -1, pick.uniform(-1, 1))),
        lambda: edit(Environment, "background", [pick.random() for _ in range(3)]),
        lambda: edit(Camera, "bounces", pick.randrange(4)),
        lambda: world.add("camera", Transform((pick.uniform(-4, 4), 3, 7), look_at=(0, 0, 0))),
        lambda: saved.append(world.snapshot()),
        lambda: world.restore(pick.choice(saved)),
    ]


@pytest.mark.parametrize("seed", range(4))
def test_a_frame_after_any_changes_equals_a_fresh_renderers(renderer, shoot, seed):
    pick, world = random.Random(seed), cube_over_floor(Mirror(0.5), ambient=0.2)
    world.add("floor", Material())
    world.spawn(DirectionalLight((-1, -2, -1), intensity=0.6))
    world.spawn(Transform(), Spin(), name="frame")
    world.spawn(Mesh.sphere(1, 16), Transform((2, 1, 0)), Reflective(resolution=32))
    world.spawn(Mesh.cube(0.5), Orbit((0, 1, 0), 2))
    options = changes(world, pick)
    for turn in range(1, 61):
        pick.choice(options)()
        picture = shoot(world)
        if turn % 15 == 0:
            with Renderer(renderer.size, quality=renderer.quality) as fresh:
                fresh.draw(world)
                assert differing(picture, fresh.read(), by=0) == 0


def test_drawing_does_not_change_the_world(shoot):
    drawn, undrawn = load("orbits"), load("orbits")
    for _ in range(3):
        shoot(drawn)
        drawn.step()
        undrawn.step()
    assert drawn.query(Transform) == undrawn.query(Transform)


def test_what_is_still_is_neither_uploaded_nor_redrawn(renderer):
    world = load("showroom")
    renderer.draw(world)
    assert min(renderer.stats.uploads, renderer.stats.shadow_maps, renderer.stats.cube_faces) > 0
    world.get("camera", Transform).x += 0.05
    renderer.draw(world)
    stats = renderer.stats
    assert (stats.uploads, stats.shadow_maps, stats.cube_faces, stats.views) == (0, 0, 0, 2)


def test_only_the_shadow_maps_that_see_a_change_are_redrawn(renderer):
    world = stage()
    world.spawn(PointLight())
    world.spawn(Mesh.cube(), Transform((4, 0, 0)), Spin())
    renderer.draw(world)
    world.step()
    renderer.draw(world)
    assert (renderer.stats.shadow_maps, renderer.stats.uploads) == (1, 1)


def test_ten_thousand_equal_meshes_take_a_few_draw_calls(renderer, shoot):
    world = cube_over_floor(eye=(0, 30, 60))
    world.despawn("cube")
    for i in range(10_000):
        world.spawn(Mesh.cube(0.3), flat((i % 2, 0, 0)), Transform((i % 100 / 5 - 10, 1, i // 100 / 5 - 10)), Spin())
    shoot(world)
    world.step()
    assert count(shoot(world), RED) > 100
    stats = renderer.stats
    assert (stats.views, stats.uploads) == (2, 1)
    assert stats.draw_calls <= 12  # software GL gets each view's cubes in four parts
    assert stats.triangles > 12 * 10_000


def test_boxes_of_all_sizes_share_a_draw_call_and_look_as_scaled_ones_do(renderer, shoot):
    sized, scaled = stage((5, 5, 9), ambient=0.2), stage((5, 5, 9), ambient=0.2)
    for world in (sized, scaled):
        world.spawn(DirectionalLight((-1, -2, -3), shadows=False))
    for i in range(1, 9):
        sized.spawn(Mesh.box(0.5, i / 2, 3 / i), Transform((i - 4, 0, 0), (0, 9 * i, 0)))
        scaled.spawn(Mesh.cube(), Transform((i - 4, 0, 0), (0, 9 * i, 0), (0.5, i / 2, 3 / i)))
    assert differing(shoot(scaled), shoot(sized)) == 0
    assert renderer.stats.draw_calls == 1


def test_a_renderer_does_not_keep_a_world_alive(renderer):
    renderer.draw(world := load("orbits"))
    alive = weakref.ref(world)
    del world
    gc.collect()
    assert alive() is None


def test_the_showrooms_counts(renderer):
    renderer.size, world = (1280, 720), load("showroom")
    renderer.draw(world)
    world.step()
    renderer.draw(world)
    stats = renderer.stats
    assert stats.uploads == 1
    assert stats.views <= 26
    assert stats.draw_calls <= 90


def test_gl_objects_are_freed_as_things_go(renderer):
    world, counts = cube_over_floor(), []
    for i in range(1, 12):
        world.add("cube", Mesh.cube(i / 10))
        world.add("cube", Material(texture=np.full((4, 4), i, np.uint8)))
        world.add("cube", Reflective(resolution=16 + i))
        renderer.size = (100 + i, 100)
        renderer.draw(world)
        counts.append(renderer.gl_objects)
    assert max(counts[1:]) <= counts[0]


@pytest.mark.parametrize("name", sorted(shipped_levels()))
def test_every_shipped_level_draws_and_moves(renderer, shoot, name):
    renderer.quality, world = "software", load(name)
    first = shoot(world)
    world.run(0.5)
    assert len(np.unique(first.reshape(-1, 3), axis=0)) > 200
    assert differing(first, shoot(world)) > 0


def test_a_lower_tier_draws_fewer_pixels_and_scales_them_up(renderer, shoot):
    renderer.size, world = (1280, 720), cube_over_floor()
    full, renderer.quality = shoot(world), "software"
    assert 0 < differing(full, shoot(world)) < 0.01


def test_a_user_can_add_a_pass():
    class Census(esper.Processor):
        def process(self, frame):
            self.views = len(frame.shots[0].visible.views)

    with Renderer((32, 32)) as renderer:
        renderer.passes.append(census := Census())
        renderer.draw(cube_over_floor())
        assert census.views == 2
        assert "Census" in renderer.stats.seconds


class TestInspection:
    def test_each_stencil_level_has_a_colour(self, renderer, shoot):
        renderer.inspect, world = "stencil", stage((0.5, 0, 1), (0, 0, -2), bounces=4)
        for z, turn in ((-2, 0), (2, 180)):
            world.spawn(Mesh.quad(2, 2), Transform((0, 0, z), (0, turn, 0)), Mirror(), Attenuated())
        assert len(np.unique(shoot(world).reshape(-1, 3), axis=0)) == 5

    def test_a_cubemap_shows_as_an_unfolded_cube(self, renderer, shoot):
        renderer.inspect, renderer.size, world = "cubemap", (160, 120), stage(background="blue")
        world.spawn(Mesh.sphere(), Reflective())
        world.spawn(Mesh.cube(), flat("red"), Transform((3, 0, 0)))
        picture = shoot(world)
        assert count(picture, (0, 0, 255)) == pytest.approx(6 * 38 * 38, rel=0.05)
        assert count(picture[40:80, 80:120], RED) == count(picture, RED) > 0

    def test_a_shadow_map_shows_its_casters(self, renderer, shoot):
        renderer.inspect, world = "shadow", stage()
        world.spawn(DirectionalLight())
        world.spawn(Mesh.sphere())
        picture = shoot(world)
        assert picture[64, 96, 0] < picture[64, 130, 0] < picture[4, 36, 0] == 255


class TestMistakes:
    def test_a_closed_renderer_says_so(self):
        with Renderer((8, 8)) as renderer, pytest.raises(RuntimeError, match="call draw"):
            renderer.read()
        assert renderer.gl_objects == 0
        with pytest.raises(RuntimeError, match="closed"):
            renderer.draw(stage())

    @pytest.mark.parametrize(
        ("arguments", "error", "words"),
        [
            ({"size": (0, 10)}, ValueError, "size"),
            ({"size": 640}, TypeError, "width and height"),
            ({"size": (100_000, 10)}, LimitError, "8,192"),
            ({"samples": 0}, ValueError, "samples"),
            ({"quality": "ful"}, KeyError, "'full'"),
        ],
    )
    def test_bad_settings_are_named(self, arguments, error, words):
        with pytest.raises(error, match=words):
            Renderer(**arguments)
