"""Screens, which show what a camera sees."""

import numpy as np
import pytest
from render.stage import BLUE, GREEN, RED, WHITE, count, differing, flat, middle, stage

from tain import (
    Camera,
    DirectionalLight,
    Environment,
    Hidden,
    Material,
    Mesh,
    Mirror,
    Portal,
    Reflective,
    Screen,
    Transform,
    patterns,
)

STUDIO = np.array([0.0, 0, 500])


def studio(world, **camera):
    """Far behind the viewer: a camera that sees a mirror, chrome and a shadow, with green at its top left."""
    world.spawn(DirectionalLight((-1, -2, -1)))
    world.spawn(Mesh.plane(8, 8), Mirror(0.4), Transform(STUDIO))
    world.spawn(Mesh.cube(), flat("red"), Transform(np.add(STUDIO, (0, 1, 0))), name="actor")
    world.spawn(Mesh.cube(0.6), flat((0, 1, 0)), Transform(np.add(STUDIO, (-2, 2.5, 0))))
    world.spawn(Mesh.sphere(), Reflective(), Transform(np.add(STUDIO, (1.5, 0.6, 0))))
    return world.spawn(
        Camera(**camera), Transform(np.add(STUDIO, (0, 2, 6)), look_at=np.add(STUDIO, (0, 1, 0))), name="feed"
    )


def monitor(*more, camera="feed", pose=None, **viewer):
    """A screen that just fills the picture. Its own material is blue."""
    world = stage(**viewer or {"ortho_height": 2})
    world.spawn(Mesh.quad(3, 2), flat("blue"), Screen(camera), pose or Transform(), *more, name="monitor")
    return world


@pytest.mark.parametrize("settings", [{}, {"ortho_height": 6}, {"exposure": 3, "tone_map": "filmic"}, {"bounces": 0}])
def test_it_shows_what_its_camera_would(shoot, settings):
    world = monitor()
    studio(world, active=False, **settings)
    shown = shoot(world)
    world.get("feed", Camera).active = True
    assert len(np.unique(shown.reshape(-1, 3), axis=0)) > 5
    assert differing(shown, shoot(world)) < 0.002


def test_the_picture_has_the_proportions_of_the_scaled_mesh_and_is_not_lit(shoot):
    world = stage(ortho_height=2)
    world.spawn(
        Mesh.cube(),
        Material("#203040", emissive="white", emissive_map=patterns.checker()),
        Screen("feed"),
        Transform(scale=(3, 1, 0.1)),
    )
    world.spawn(Mesh.quad(), flat("red"), Transform(STUDIO))
    world.spawn(Camera(ortho_height=2, active=False), Transform(np.add(STUDIO, (0, 0, 1))), name="feed")
    rows, columns = np.nonzero(shoot(world)[..., 0] > 187)
    assert (np.ptp(rows) + 1, np.ptp(columns) + 1) == pytest.approx((32, 32), abs=1)


def test_a_negative_scale_makes_a_rear_view_mirror(shoot):
    world = monitor()
    studio(world, active=False)
    straight = shoot(world)
    world.get("monitor", Transform).scale = (-1, 1, 1)
    assert differing(shoot(world), straight[:, ::-1]) < 0.002


def test_with_no_camera_it_shows_its_own_material(shoot):
    world = monitor()
    assert middle(shoot(world)) == BLUE
    studio(world, active=False)
    assert middle(shoot(world)) == RED
    world.get("monitor", Screen).camera = None
    assert middle(shoot(world)) == BLUE
    world.get("monitor", Screen).camera = world.entity("feed")
    before = world.snapshot()
    world.despawn("feed")
    assert middle(shoot(world)) == BLUE
    world.restore(before)
    assert middle(shoot(world)) == RED


def test_its_camera_does_not_see_what_it_hides(shoot):
    world = monitor()
    world.get(studio(world, active=False), Camera).hides = "actor"
    assert middle(shoot(world)) != RED


@pytest.mark.parametrize("bounces", [1, 3])
def test_one_that_sees_itself_ends_in_its_own_material_from_the_first_frame_on(shoot, bounces):
    world = monitor(camera="camera", ortho_height=2 / 0.8, bounces=bounces)
    first = shoot(world)
    assert (first[..., 2] > 187).sum() == pytest.approx(192 * 128 * 0.8 ** (2 * (bounces + 1)), rel=0.06)
    assert differing(shoot(world), first, by=0) == 0


def test_a_wall_of_screens_that_see_each_other_keeps_to_a_budget(shoot, renderer):
    world = stage((0, 0, 1), bounces=64)
    for number in range(6):
        camera = world.spawn(Camera(active=False), Transform((0, 0, 1 + number / 100)))
        world.spawn(Mesh.quad(3, 2), flat("blue"), Screen(camera), Transform((0, 0, -number / 100)))
    renderer.quality = "software"
    assert middle(shoot(world)) == BLUE
    assert renderer.stats.views <= 1 + 6 + renderer.quality.views // 16


@pytest.mark.parametrize("way", ["mirror", "portal", "chrome", "screen"])
def test_it_shows_where_it_is_seen_only_by_way_of_something_else(shoot, way):
    world = stage((0, 0, 3), fov=20)
    world.spawn(Mesh.quad(20, 20), flat("blue"), Screen("feed"), Transform((0, 0, 4), (0, 180, 0)))
    world.spawn(Camera(active=False), Transform(np.add(STUDIO, (0, 0, 1))), name="feed")
    backdrop = world.spawn(Mesh.quad(9, 9), flat("red"), Transform(STUDIO))
    world.spawn(Camera(active=False), Transform((0, 0, 1), (0, 180, 0)), name="relay")
    things = {"mirror": Mirror(), "portal": Portal("between"), "chrome": Reflective(), "screen": Screen("relay")}
    world.spawn(Mesh.sphere() if way == "chrome" else Mesh.quad(), things[way], name="between")
    assert middle(shoot(world)) == RED
    world.get(backdrop, Material).color = (0, 1, 0)
    assert middle(shoot(world)) == GREEN
    world.get("feed", Transform).rotation = (0, 180, 0)
    world.get("environment", Environment).background = "white"
    assert middle(shoot(world)) == WHITE


@pytest.mark.parametrize(
    "unseen",
    [{"pose": Transform((40, 0, 0))}, {"pose": Transform(rotation=(0, 160, 0))}, {"more": Hidden()}],
    ids=["aside", "turned away", "hidden"],
)
def test_it_costs_nothing_while_it_is_unseen(shoot, renderer, unseen):
    world = monitor(*[unseen["more"]] if "more" in unseen else [], pose=unseen.get("pose"))
    studio(world, active=False)
    shoot(world)
    shoot(world)
    assert renderer.stats.views == 1


def test_it_is_drawn_with_several_samples_and_at_every_tier(shoot, renderer):
    world = monitor()
    studio(world, active=False)
    for renderer.samples, renderer.quality in [(4, "full"), (1, "medium"), (1, "software")]:
        assert count(shoot(world), RED) > 400


def test_a_wrong_camera_or_mesh_is_refused_with_the_reason(shoot):
    world = monitor(camera="environment")
    with pytest.raises(ValueError, match="Screen of 'monitor' is to show what 'environment' sees, but that has no Cam"):
        shoot(world)
    with pytest.raises(ValueError, match="has no Camera"):
        world.get("monitor", Screen).camera = "monitor"
    with pytest.raises(TypeError, match="an entity or its name"):
        Screen(Camera())
    with pytest.raises(ValueError, match="texture coordinates"):
        world.spawn(Mesh([(0, 0, 0), (1, 0, 0), (0, 1, 0)], [(0, 1, 2)]), Screen("camera"))
