"""The maths of mirrors and the view planner, with no GL."""

import random
import subprocess
import sys

import numpy as np
import pytest
from render.stage import cube_over_floor, stage

from tain import (
    Camera,
    Hidden,
    Material,
    Mesh,
    Mirror,
    Parent,
    Quality,
    Transform,
    mirror_planes,
    mouse_ray,
    plan_views,
    ray_path,
    raycast,
)

SIZE = (320, 180)
SEEDS = range(12)


def random_mirrors(seed, count=5, **camera):
    pick = random.Random(seed)

    def vector(reach):
        return [pick.uniform(-reach, reach) for _ in range(3)]

    world = stage((pick.uniform(-3, 3), pick.uniform(-3, 3), 6), vector(1), bounces=5, **camera)
    frame = world.spawn(
        Transform(rotation=vector(20), scale=[pick.choice([-1, 1]) * pick.uniform(0.7, 1.3) for _ in range(3)])
    )
    for _ in range(count):
        mesh = pick.choice([Mesh.quad(4, 3), Mesh.disc(2), Mesh.cube(1.5)])
        world.spawn(
            mesh, Material(double_sided=pick.random() < 0.7), Transform(vector(2), vector(180)), Mirror(), Parent(frame)
        )
    return world


def mirror_room(walls, bounces=8, radius=3):
    world = stage((0.7, 1.6, 1.1), (-1.3, 1.4, -2), bounces=bounces)
    for turn in np.arange(walls) * 360 / walls:
        pose = Transform(rotation=(0, turn, 0))
        pose.position = pose.forward * radius + (0, 2, 0)
        world.spawn(Mesh.quad(2 * radius * np.tan(np.pi / walls), 4), pose, Mirror())
    return world


@pytest.mark.parametrize("seed", SEEDS)
def test_reflecting_twice_changes_nothing_and_the_mirror_stays_put(seed):
    for mirror in mirror_planes(random_mirrors(seed)):
        assert mirror.reflection @ mirror.reflection == pytest.approx(np.eye(4), abs=1e-9)
        assert mirror.outline @ mirror.reflection.T == pytest.approx(mirror.outline, abs=1e-5)
        assert np.linalg.det(mirror.reflection) == pytest.approx(-1)


@pytest.mark.parametrize("camera", [{}, {"ortho_height": 7}, {"shift": (0.3, -0.2)}])
@pytest.mark.parametrize("seed", SEEDS)
def test_the_oblique_near_plane_lies_on_the_mirror(seed, camera):
    views = [view for view in plan_views(random_mirrors(seed, **camera), SIZE) if view.subview]
    oblique = [view for view in views if not view.clip_plane[:3].any()]
    assert oblique
    for view in oblique:
        near_plane = view.matrix[2] + view.matrix[3]
        assert near_plane / np.linalg.norm(near_plane[:3]) == pytest.approx(view.aperture.plane, abs=2e-4)


@pytest.mark.parametrize("camera", [{}, {"ortho_height": 7}, {"shift": (0.3, -0.2)}])
@pytest.mark.parametrize("seed", SEEDS)
def test_no_mirror_that_a_ray_reaches_is_culled(seed, camera):
    world, pick = random_mirrors(seed, **camera), random.Random(seed)
    world.input.window_size = SIZE
    root, reached = plan_views(world, SIZE)[0], 0
    for _ in range(60):
        x, y = pick.randrange(60, 260), pick.randrange(SIZE[1])
        world.input.place_mouse(x + 0.5, y + 0.5)
        ray = mouse_ray(world)
        path = ray_path(world, ray.origin, ray.direction, bounces=5)
        bounced = path[1:-1] if raycast(world, ray.origin, ray.direction, bounces=5) is None else path[1:6]
        views = [root]
        for point in bounced:
            views = [
                child for view in views for child in view.children if abs(child.aperture.plane @ (*point, 1)) < 1e-3
            ]
            boxes = [view.scissor for view in views]
            assert any(left <= x < left + w and bottom <= SIZE[1] - 1 - y < bottom + h for left, bottom, w, h in boxes)
            reached += 1
    assert reached


def test_mirrors_that_face_away_lie_aside_or_are_hidden_get_no_view():
    assert len(plan_views(cube_over_floor(), SIZE)) == 2
    assert len(plan_views(cube_over_floor(eye=(0, -3, 7)), SIZE)) == 1
    assert len(plan_views(cube_over_floor(target=(0, 30, 0)), SIZE)) == 1
    assert len(plan_views(cube_over_floor(Mirror(), Hidden()), SIZE)) == 1


def test_a_mirror_behind_another_gets_no_view():
    world = stage()
    world.spawn(Mesh.quad(3, 3), Mirror())
    world.spawn(Mesh.quad(1, 1), Transform((0, 0, -1)), Mirror())
    assert len(plan_views(world, SIZE)) == 2


def test_each_bounce_narrows_the_scissor_and_flips_the_winding():
    for view in plan_views(mirror_room(4), SIZE):
        left, bottom, width, height = view.scissor
        for child in view.children:
            x, y, w, h = child.scissor
            assert left - 1 <= x <= x + w <= left + width + 1
            assert bottom - 1 <= y <= y + h <= bottom + height + 1
            assert (child.level, child.mirrored) == (view.level + 1, not view.mirrored)


def test_recursion_stops_when_the_share_cannot_change_a_pixel():
    world = mirror_room(4, bounces=30)
    for _, (mirror,) in world.query(Mirror):
        mirror.reflectivity = 0.1
    assert max(view.level for view in plan_views(world, SIZE)) == 3


@pytest.mark.parametrize("quality", ["full", "medium"])
def test_the_budget_covers_a_closed_room_of_four_mirrors(quality):
    views = plan_views(mirror_room(4), (1280, 720), quality)
    assert len(views) == len(plan_views(mirror_room(4), (1280, 720), Quality(views=8000)))
    assert {view.strength for view in views} == {1}
    assert max(view.level for view in views) == 8


def test_views_fade_before_the_budget_drops_them():
    def strengths(view, path=()):
        for child in view.children:
            yield (*path, child.aperture.entity), child.strength
            yield from strengths(child, (*path, child.aperture.entity))

    world, before, swapped = mirror_room(20, radius=6), None, 0
    for _ in range(40):
        world.get("camera", Transform).rotate(0.01)
        views = plan_views(world, SIZE, Quality(views=100))
        assert len(views) <= 101
        now = dict(strengths(views[0]))
        if before is not None:
            assert max(abs(now.get(path, 0) - before.get(path, 0)) for path in now | before) < 0.15
            swapped += len(now.keys() ^ before.keys())
        before = now
    assert swapped


def test_of_cameras_with_one_viewport_the_newest_active_one_draws():
    world = stage()
    world.spawn(Camera(), Transform((1, 2, 3)))
    world.spawn(Camera(active=False), Transform((4, 5, 6)))
    assert [view.eye.tolist() for view in plan_views(world, SIZE)] == [[1, 2, 3, 1]]


def test_planning_imports_no_pyglet():
    code = "import sys, tain; tain.plan_views(tain.load('hall'), (64, 64)); sys.exit('pyglet' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
