import numpy as np
import pytest
from render.stage import (
    BLACK,
    BLUE,
    GREEN,
    RED,
    WHITE,
    count,
    cube_over_floor,
    differing,
    flat,
    linear,
    middle,
    stage,
    where,
)

from tain import (
    Camera,
    DirectionalLight,
    Environment,
    Hidden,
    LimitError,
    Material,
    Mesh,
    PointLight,
    Quality,
    SpotLight,
    Texture,
    Transform,
    new_world,
    patterns,
)

CORNERS = np.array([[RED, GREEN], [BLUE, WHITE]], np.uint8)


def wall(material, *more, **settings):
    world = stage(**settings)
    world.spawn(Mesh.quad(4, 4), material, *more, name="wall")
    return world


def quarters(picture):
    return [tuple(picture[at]) for at in ((20, 55), (20, 137), (108, 55), (108, 137))]


def test_the_default_material_is_lambert(shoot):
    world = wall(Material("#ff8000"), ambient=0.1)
    world.spawn(DirectionalLight((0, -3, -4), intensity=0.5))
    world.spawn(PointLight(intensity=1), Transform((0, 0, 2)))
    assert linear(middle(shoot(world))) == pytest.approx(linear([255, 128, 0]) * (0.1 + 0.4 + 0.25), abs=0.01)


def test_lower_roughness_adds_a_highlight_that_tightens(shoot):
    def highlight(roughness):
        world = wall(Material("black", roughness=roughness))
        world.spawn(DirectionalLight((0, 0, -1)))
        light = linear(shoot(world)[..., 0])
        return light.max(), (light > light.max() / 2).sum()

    assert highlight(1)[0] == 0
    (broad_peak, broad), (tight_peak, tight) = highlight(0.6), highlight(0.35)
    assert (broad_peak < tight_peak) and (broad > tight)


def test_an_images_first_row_is_at_a_quads_top(shoot):
    assert quarters(shoot(wall(flat("white", texture=CORNERS)))) == [RED, GREEN, BLUE, WHITE]


def test_a_texture_can_be_shifted_and_repeated(shoot):
    assert quarters(shoot(wall(flat("white", texture=Texture(CORNERS, offset=(0.5, 0), smooth=False))))) == [
        GREEN,
        RED,
        WHITE,
        BLUE,
    ]
    row = shoot(wall(flat("white", texture=Texture(CORNERS, repeat=(3, 1), smooth=False))))[20]
    assert np.count_nonzero(np.diff(where(row[None], RED)[0])) == 6


def test_mipmaps_average_as_light_and_anisotropy_keeps_a_slanted_texture_sharp(renderer, shoot):
    world = wall(flat("white", texture=patterns.checker("white", "black", squares=256)), eye=(0, 0, 20))
    assert linear(middle(shoot(world))) == pytest.approx([0.5] * 3, abs=0.03)
    world = stage((0, 0.5, 3))
    world.spawn(Mesh.plane(4, 4), flat("white", texture=np.tile([0, 0, 0, 0, 255, 255, 255, 255], (256, 32))))
    sharp, renderer.quality = shoot(world)[66:72, 70:120].std(), Quality(anisotropy=1)
    assert sharp > 3 * shoot(world)[66:72, 70:120].std()


def test_a_cut_out_texture_cuts_its_shadow_and_has_no_fringe(shoot):
    half = np.zeros((16, 16, 4), np.uint8)
    half[:, :8], half[:, 8:] = (255, 0, 0, 255), (0, 255, 0, 0)
    world = stage()
    world.spawn(DirectionalLight((0, -1, -1)))
    world.spawn(Mesh.quad(9, 9), Material("blue"), Transform((0, 0, -1)))
    world.spawn(Mesh.quad(2, 1), flat("white", texture=half), Transform((0, 1, 0.5)))
    picture = shoot(world)
    assert count(picture[:, :96], BLACK) > 300 > 30 > count(picture[:, 96:], BLACK)
    assert count(picture, RED) > 300
    assert picture[..., 1].max() < 10


def test_a_normal_map_tilts_the_light_the_same_way_in_a_mirror(shoot):
    def lit_from(direction, bump):
        world = wall(Material(normal_map=np.full((2, 2, 3), bump, np.uint8)))
        world.spawn(DirectionalLight(direction))
        return linear(middle(shoot(world)))[0]

    assert lit_from((-1, 0, -1), (218, 128, 218)) == pytest.approx(1, abs=0.02)
    assert lit_from((0, -1, -1), (128, 218, 218)) == pytest.approx(1, abs=0.02)
    assert lit_from((0, 1, -1), (128, 218, 218)) == pytest.approx(0, abs=0.02)
    world = cube_over_floor(eye=(0, 0.01, 7))
    world.add("floor", Mesh.plane(20, 20))
    world.add("cube", Material(normal_map=np.full((2, 2, 3), (200, 190, 200), np.uint8)))
    world.spawn(DirectionalLight((-1, -1, -0.3)))
    picture = shoot(world)
    assert picture[40, 96, 0] == pytest.approx(picture[88, 96, 0], abs=2)
    assert picture[40, 96, 0] > 200


def test_many_see_through_things_are_drawn_far_to_near_in_one_call(renderer, shoot):
    world = stage()
    for z in np.random.default_rng(0).permutation(50):
        world.spawn(Mesh.quad(1, 1), flat("red" if z == 49 else "blue", opacity=0.9), Transform((0, 0, z / 50)))
    assert linear(middle(shoot(world))) == pytest.approx([0.9, 0, 0.1], abs=0.01)
    assert renderer.stats.draw_calls == 1


def test_a_small_pane_behind_a_long_one_is_drawn_behind_it(shoot):
    world = stage()
    world.spawn(Mesh.quad(40, 2), flat("red", opacity=0.9), Transform((18, 0, 1)))
    world.spawn(Mesh.quad(1, 1), flat("blue", opacity=0.9))
    assert linear(middle(shoot(world))) == pytest.approx([0.9, 0, 0.09], abs=0.01)


def test_a_negative_scale_does_not_turn_a_thing_inside_out_and_a_zero_one_is_harmless(shoot):
    world = stage((2, 2, 4), ambient=0.1)
    world.spawn(DirectionalLight((-1, -2, -3)))
    world.spawn(Mesh.cube(), name="cube")
    plain = shoot(world)
    world.get("cube", Transform).scale = (-1, 1, 1)
    assert differing(plain, shoot(world)) < 0.001
    world.get("cube", Transform).scale = 0
    assert shoot(world).max() == 0


def test_a_spot_light_lights_its_cone_and_casts_shadows(shoot):
    world = wall(Material())
    world.spawn(SpotLight(intensity=4, angle=60, softness=0), Transform((0, 0, 2)))
    picture = shoot(world)
    assert middle(picture) == WHITE
    pixels_per_metre = 64 / (5 * np.tan(np.radians(22.5)))
    assert (picture[64, :, 0] > 0).sum() == pytest.approx(4 * np.tan(np.radians(30)) * pixels_per_metre, abs=3)
    world.spawn(Mesh.cube(0.2), flat("red"), Transform((0.25, 0, 1)))
    assert tuple(shoot(world)[64, 113]) == BLACK


def test_a_lamps_own_mesh_does_not_shadow_it_and_a_hidden_lamp_is_off(shoot):
    world = wall(Material())
    world.spawn(PointLight(intensity=4), Mesh.sphere(0.2), Transform((1, 0, 2)), name="lamp")
    assert middle(shoot(world))[0] > 200
    world.add("lamp", Hidden())
    assert shoot(world).max() == 0


def test_every_lamp_up_to_the_limit_counts(shoot):
    world = wall(Material())
    for i in range(64):
        world.spawn(PointLight(intensity=1 / 32, shadows=i < 2), Transform((0, 0, 2)))
    assert linear(middle(shoot(world)))[0] == pytest.approx(0.5, abs=0.01)
    with pytest.raises(LimitError, match="64 point and spot lights"):
        world.spawn(SpotLight())


@pytest.mark.parametrize("spread", [3, 150])
def test_shadow_edges_do_not_crawl_as_the_camera_moves(shoot, spread):
    world = stage(ortho_height=4)
    world.spawn(DirectionalLight((1, -2, 0.7)))
    world.spawn(Mesh.plane(400, 400))
    for x in (-spread, 0, spread):
        world.spawn(Mesh.cube(), Transform((x, 1, 0), (10, 20, 30)))
    world.add("camera", Transform((0, 10, 0), (-90, 0, 0)))
    before = shoot(world)
    world.get("camera", Transform).x += 40 * 4 / 128
    assert count(before, BLACK) > 300
    assert differing(shoot(world)[:, :-40], before[:, 40:], by=12) < 0.001


def test_an_hdr_sky_lights_the_scene_even_behind_a_plain_backdrop(shoot):
    sky = np.zeros((16, 32, 3), np.float32)
    sky[:8] = (1.2, 0, 0)
    world = stage(background="blue")
    world.add("environment", Environment("blue", 0, sky, show_sky=False))
    world.spawn(Mesh.sphere(1.5))
    picture = shoot(world)
    assert linear(middle(picture)) == pytest.approx([0.6, 0, 0], abs=0.03)
    assert picture[22, 96, 0] > picture[64, 96, 0] > picture[106, 96, 0]
    assert tuple(picture[0, 0]) == BLUE


@pytest.mark.parametrize("tone_map", ["neutral", "filmic"])
def test_tone_mapping_keeps_bright_light_apart(shoot, tone_map):
    shown = [middle(shoot(wall(flat("white"), tone_map=tone_map, exposure=light)))[0] for light in (0.25, 1, 2, 4)]
    assert shown == sorted(set(shown))


def test_exposure_multiplies_all_light(shoot):
    picture = shoot(wall(flat("white"), background="white", exposure=0.25))
    assert linear(picture) == pytest.approx(np.full(picture.shape, 0.25), abs=0.005)


def test_a_bare_level_gets_a_camera_a_sun_and_a_sky_that_are_not_entities(shoot):
    world = new_world()
    assert shoot(world).std((0, 1)).max() == 0
    world.spawn(Mesh.cube(300), Material("red"), Transform((1000, 50, -70)))
    picture = shoot(world)
    cube = picture[..., 2] == 0
    assert 0.05 < cube.mean() < 0.7
    assert not (cube[0].any() or cube[-1].any())
    assert len(np.unique(picture[cube, 0])) == 3
    assert len(world.entities()) == 1


def test_something_absurdly_far_away_is_harmless(shoot):
    world = stage()
    world.spawn(DirectionalLight((-1, -1, -1)))
    world.spawn(Mesh.cube(), Transform((1e18, 0, 0)))
    assert shoot(world).max() == 0


def test_viewports_split_the_picture_and_smaller_ones_lie_on_top(shoot):
    world = wall(flat("red"), viewport=(0, 0, 0.5, 1))
    world.spawn(Mesh.quad(9, 9), flat("lime"), Transform((50, 0, 0)))
    world.spawn(Camera(viewport=(0, 0, 0.25, 0.25)), Transform((50, 0, 5)))
    world.spawn(Camera(viewport=(0.5, 0.5, 0.5, 0.5), tone_map="neutral"), Transform((50, 0, 5)))
    picture = shoot(world)
    assert count(picture[:32, :48], GREEN) == 32 * 48
    assert (tuple(picture[90, 48]), tuple(picture[30, 150])) == (RED, BLACK)
    assert picture[100, 150, 1] > 200
