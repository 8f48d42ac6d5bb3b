import logging
from dataclasses import replace

import numpy as np
import pytest
from render.stage import BLUE, GREEN, RED, count, differing, flat, linear, middle, stage

from tain import (
    Attenuated,
    Body,
    Camera,
    Glass,
    Gravity,
    Hidden,
    Lesson,
    Mesh,
    Mirror,
    Portal,
    Reflective,
    Renderer,
    Screen,
    Shader,
    Texture,
    Transform,
    Water,
    load,
    patterns,
)
from tain.core import limits
from tain.systems.render.gl import program
from tain.systems.tracing import shapes


def ball_and_cube(chrome=None, offset=(0, 0, 0), **camera):
    """A chrome ball, which shows a red cube behind the camera."""
    world = stage(np.add(offset, (0, 0, 3)), offset, background="blue", **camera)
    world.spawn(Mesh.sphere(1), flat("lime"), chrome or Reflective(), Transform(offset), name="ball")
    world.spawn(Mesh.cube(3), flat("red"), Transform(np.add(offset, (0, 0, 5))), name="cube")
    return world


@pytest.mark.parametrize("bounces", [0, 1, 2, 5, 20])
def test_facing_chrome_reflects_to_the_cameras_bounces(shoot, bounces):
    world = stage((0, 0, 1), bounces=bounces)
    for z, turn in ((0, 0), (2, 180)):
        world.spawn(Mesh.quad(50, 50), flat("white"), Reflective(tint=(0.95, 1, 1)), Transform((0, 0, z), (0, turn, 0)))
    assert linear(middle(shoot(world))[0]) == pytest.approx(linear(0.95 * 255) ** bounces, abs=0.01)


def test_glass_passes_what_fresnel_and_its_tint_leave(shoot):
    world = stage(background="black")
    world.spawn(Mesh.quad(9, 9), flat("white"), Transform((0, 0, -3)))
    world.spawn(Mesh.box(3, 3, 2), Glass(1.5, (1, 0.8, 0)))
    left = linear((255, 0.8 * 255, 0)) ** 2
    assert linear(middle(shoot(world))) == pytest.approx(0.96**2 * left, abs=0.01)


def test_glass_that_stands_on_a_floor_shows_it_whole(shoot):
    world = stage((0.3, 4, 0.5), background="red")
    world.spawn(Mesh.plane(30, 30), flat("lime"))
    world.spawn(Mesh.box(2, 0.2, 2), Glass(), Transform((0, 0.1, 0)))
    assert shoot(world)[44:84, 76:116, 1].min() > 230


def test_water_from_below_shows_the_sky_in_a_window_and_the_bed_around_it(shoot):
    world = stage((0, -1, 0), (0, 0, 0.001), background="blue", fov=120)
    world.spawn(Mesh.plane(99, 99), Water(waves=0))
    world.spawn(Mesh.plane(99, 99), flat("red"), Transform((0, -2, 0)))
    column = shoot(world)[:, 96]
    critical = np.tan(np.arcsin(1 / 1.333)) / np.tan(np.radians(60))
    assert (column[:, 2] > 50).mean() == pytest.approx(critical, abs=0.02)
    assert tuple(column[0]) == RED


@pytest.mark.parametrize("height", [-1, 1], ids=["what lies below", "the reflection"])
def test_waves_bend_the_picture_and_move_with_time(shoot, height):
    world = stage((0, 0.9, 5))
    world.spawn(Mesh.plane(40, 40), Water(waves=0), name="water")
    checks = flat("white", texture=patterns.checker("white", "black", 40), double_sided=True)
    world.spawn(Mesh.plane(20, 20), checks, Transform((0, height, 0)))
    still = shoot(world)
    world.run(0.3)
    assert np.array_equal(shoot(world), still)
    world.get("water", Water).waves = 0.05
    rippled = shoot(world)
    world.run(0.3)
    assert min(differing(rippled, still), differing(rippled, shoot(world))) > 0.1


@pytest.mark.parametrize("mesh", [Mesh.sphere(1), Mesh.quad(2, 2)], ids=["ball", "sheet"])
def test_rough_chrome_is_blurred_and_smooth_in_the_first_frame(shoot, mesh):
    edges, grains = [], []
    for roughness in (0, 0.3, 0.7):
        world = ball_and_cube(Reflective(roughness=roughness))
        world.add("ball", mesh)
        world.get("cube", Transform).position = (1.5, 0, 5)
        red = linear(shoot(world)[44:84, 76:116, 0])
        edges.append(np.abs(np.diff(red, axis=1)).max())
        grains.append(np.abs(np.diff(red, 2, axis=1)).mean())
    assert edges[0] > 0.9 and edges[1] < 0.3 and edges[2] < edges[1]
    assert max(grains[1:]) < 0.01


def test_a_screen_that_shows_only_in_water_has_its_picture(shoot):
    world = stage((0, 0.3, 3), fov=5)
    world.spawn(Mesh.plane(9, 9), Water(waves=0))
    world.spawn(Camera(active=False), Transform((50, 9, 2)), name="watching")
    world.spawn(Mesh.quad(9, 9), flat("red"), Transform((50, 9, 0)))
    world.spawn(Mesh.quad(), flat("blue"), Screen("watching"), Transform((0, 1, -10)))
    red, _, blue = middle(shoot(world))
    assert red > 150 and blue == 0


def test_chrome_half_way_through_a_portal_shows_on_both_sides(shoot, renderer):
    world = stage((0, 0, 8), background="red")
    world.spawn(Mesh.quad(3, 3), Portal("exit"), Transform((-2, 0, 0), (0, -90, 0)))
    world.spawn(Mesh.quad(3, 3), Portal(), Transform((2, 0, 0), (0, 90, 0)), name="exit")
    world.spawn(Mesh.quad(20, 20), flat("blue"), Transform((0, 0, -2)))
    world.spawn(Gravity((0, 0, 0)))
    world.spawn(Mesh.cube(), flat("lime"), Reflective(), Body(), Transform((-2.2, 0, 0)))
    world.step()
    traced = shoot(world)
    renderer.quality = "full"
    assert count(traced[:, :96], RED) > 100 and count(traced[:, 96:], RED) > 50
    assert differing(traced, shoot(world)) < 0.01


def test_either_filter_shows_a_textured_floor_in_curved_chrome(shoot):
    world = stage((0, 2, 4), (0, 0.8, 0))
    world.spawn(Mesh.plane(400, 400), flat("white", texture=Texture(patterns.checker(squares=2), repeat=40)))
    world.spawn(Mesh.teapot(1.5, 24), Reflective(), Transform((0, 0.1, 0)))
    own_taps = shoot(world)
    world.spawn(Mesh.quad(), Reflective(), Transform((0, -5, 0)))  # with flat chrome about, the driver's is used
    assert differing(own_taps, shoot(world), by=40) < 0.02


def test_far_from_the_origin_it_is_the_same(shoot):
    assert differing(shoot(ball_and_cube()), shoot(ball_and_cube(offset=(1e5, 0, -3e5)))) < 0.002


def test_what_a_camera_hides_is_seen_by_reflection_only(shoot):
    world = ball_and_cube()
    plain = shoot(world)
    body = world.spawn(Mesh.sphere(0.5), flat("white"), Transform((0, 0, 2.2)))
    world.get("camera", Camera).hides = body
    picture = shoot(world)
    assert middle(picture) == (255, 255, 255)
    assert differing(picture, plain) < 0.1


def test_every_change_shows_in_the_next_frame(shoot):
    world = ball_and_cube()
    assert middle(shoot(world)) == RED
    world.add("cube", flat("white"))
    world.get("ball", Reflective).tint = "lime"
    assert middle(shoot(world)) == GREEN
    world.get("ball", Reflective).tint = "white"
    world.add("cube", Hidden())
    assert middle(shoot(world)) == BLUE
    for size in (0.5, 0.6, 0.7):
        line = world.spawn(Mesh.line([(-9, 0, 4), (9, 0, 4)], size), flat("red"))
        assert middle(shoot(world)) == RED
        world.despawn(line)
        assert middle(shoot(world)) == BLUE


def test_a_still_scene_costs_nothing_and_moving_builds_no_meshs_tree(shoot, renderer, monkeypatch):
    world = ball_and_cube()
    first = shoot(world)
    assert np.array_equal(shoot(world), first)
    assert (renderer.stats.uploads, renderer.stats.rays) == (0, 0)
    monkeypatch.setattr(shapes, "MortonTree", None)
    world.get("camera", Transform).position = (0.1, 0, 3)
    shoot(world)
    assert renderer.stats.uploads == 0 < renderer.stats.rays
    world.get("cube", Transform).position = (9, 0, 5)
    assert middle(shoot(world)) == BLUE


def test_a_scene_without_chrome_is_drawn_as_on_full():
    seen = []
    for quality in ("full", "traced"):
        with Renderer((96, 64), quality=quality) as renderer:
            renderer.draw(load("hall"))
            seen.append((renderer.read().tobytes(), renderer.gl_objects, replace(renderer.stats, seconds={})))
    assert seen[0] == seen[1]


def test_chrome_shows_in_a_mirror_that_fades_it_by_its_height(shoot, renderer):
    pictures = []
    for look in ([flat("red")], [flat("black"), Reflective()]):
        world = stage((0, 2, 6), background="red")
        world.spawn(Mesh.plane(3, 9), flat("blue"), Mirror(0.9), Attenuated(2))
        world.spawn(Mesh.quad(), Transform((0, 1, 0), (-30, 0, 0)), *look)
        pictures.append(shoot(world))
    assert differing(*pictures) < 0.002


def test_inspections_and_lessons_use_cubemaps(shoot, renderer):
    world = ball_and_cube()
    renderer.inspect = "cubemap"
    assert count(shoot(world), RED) and renderer.stats.cube_faces
    renderer.inspect = None
    world.spawn(Lesson(stencil=False))
    assert middle(shoot(world)) == RED and not renderer.stats.rays


def falls_back(world, caplog):
    """What is said when a world is drawn three times. It must look as it does on `full`."""
    with Renderer((96, 64), quality="traced") as renderer, caplog.at_level(logging.WARNING, "tain"):
        for _ in range(3):
            world.get("cube", Transform).position += (0.01, 0, 0)
            renderer.draw(world)
        picture, reason = renderer.read(), renderer.tracing_error
        renderer.quality = "full"
        renderer.draw(world)
        assert np.array_equal(picture, renderer.read())
    assert caplog.messages == [reason]
    return reason


@pytest.mark.parametrize("word", ["first_hit", "spot_at", "o_blurred", "home_of"])
def test_a_driver_that_cannot_compile_it_goes_on_at_full(word, monkeypatch, caplog):
    link = program.Program._link

    def refusing(self, vertex, fragment):
        link(self, vertex, fragment + "not GLSL" * (word in fragment))

    monkeypatch.setattr(program.Program, "_link", refusing)
    assert "This driver cannot run the traced tier" in falls_back(ball_and_cube(), caplog)


@pytest.mark.parametrize("name", ["TRACED_TRIANGLES", "TRACED_SAMPLES", "TRACED_BRANCHES", "TRACED_SURFACES"])
def test_a_scene_past_a_limit_is_drawn_at_full(name, monkeypatch, caplog):
    limit = getattr(limits, name)
    monkeypatch.setattr(limits, name, replace(limit, most=0))
    assert limit.what in falls_back(ball_and_cube(), caplog)


def test_triangles_too_tangled_for_one_run_of_a_shader_are_noticed(caplog):
    world = ball_and_cube()
    world.get("ball", Transform).scale = 0.1
    slivers = np.tile([(-9, -9, 3.2), (9, 9, 3.2), (9, 8.9999, 3.2)], (70_000, 1))
    world.spawn(Mesh(slivers, np.arange(len(slivers))))
    assert "triangles overlap" in falls_back(world, caplog)


def test_a_users_shader_with_no_sampler_to_spare_is_drawn_either_way(tmp_path):
    names = [f"picture{number}" for number in range(16)]
    total = " + ".join(f"texture({name}, s.uv).rgb" for name in names)
    path = tmp_path / "many.glsl"
    path.write_text(f"uniform sampler2D {', '.join(names)};\nvoid surface(inout Surface s) {{ s.color = {total}; }}")
    world, red = ball_and_cube(), Texture(np.full((2, 2, 3), RED, np.uint8))
    world.add("cube", flat("white", shader=Shader(path, **dict.fromkeys(names, red))))
    with Renderer((96, 64), quality="traced") as renderer:
        renderer.draw(world)
        assert middle(renderer.read()) == RED
