"""Textures with holes, and textures that are cut into cells."""

from copy import copy

import numpy as np
import pytest
from render.stage import count, flat, linear, stage

from tain import Material, Mesh, Mirror, Texture, Transform


def with_alpha(alpha):
    """White where it is solid and black where it is clear, as paint programs save it."""
    alpha = np.rint(np.asarray(alpha, float) * 255).astype(np.uint8)
    return np.dstack([(alpha > 0) * np.uint8(255)] * 3 + [alpha])


FENCE = with_alpha(np.broadcast_to(np.arange(256) % 16 < 4, (256, 256)))
SPECKS = with_alpha(np.random.default_rng(0).random((64, 64)).repeat(4, 0).repeat(4, 1) < 0.25)
RAMP = with_alpha(np.broadcast_to(np.arange(256) % 16 / 15, (256, 256)))


@pytest.mark.parametrize("quality", ["full", "software"])
@pytest.mark.parametrize("eye", [(0, 0, 2), (0, 0, 40), (0, -30, 8)])
@pytest.mark.parametrize(("image", "cutoff", "wrap"), [(FENCE, 0.5, None), (SPECKS, 0.5, "mirror"), (RAMP, 0.77, None)])
def test_a_cut_out_keeps_its_cover_and_colour_at_any_distance(renderer, shoot, quality, eye, image, cutoff, wrap):
    def light(material):
        world = stage(eye)
        world.spawn(Mesh.quad(30, 30), material)
        return linear(shoot(world)[..., 0]).sum()

    renderer.quality = quality
    leaves = flat("white", texture=Texture(image, repeat=30, wrap=wrap), alpha="cutout", cutoff=cutoff)
    assert light(leaves) / light(flat("white")) == pytest.approx(0.25, abs=0.04)


def test_a_solid_shape_stays_solid_and_its_size_far_away(shoot):
    x, y = np.meshgrid(*[np.linspace(-1, 1, 1024)] * 2)
    cone = np.clip(1 - np.hypot(x, y), 0.01, 1)
    world = stage(ortho_height=4)
    world.spawn(Mesh.quad(2, 2), flat("red", texture=with_alpha(cone), alpha="cutout"))
    picture = shoot(world)
    assert count(picture, (255, 0, 0)) == pytest.approx(np.pi * 16**2, rel=0.03)
    assert picture[54:74, 86:106, 0].min() == 255


def test_an_atlas_does_not_bleed_under_antialiasing(renderer, shoot):
    atlas = np.full((16, 16, 3), (255, 0, 0), np.uint8)
    atlas[4:8, 4:8] = (0, 255, 0)
    low, high = 0.252, 0.498  # a thirtieth of a texel inside, as triangles are snapped to a grid
    corners, uvs = [(0, 0, 0), (0, 0, 1), (1, 0, 1), (1, 0, 0)], [(low, low), (low, high), (high, high), (high, low)]
    triangles = [(0, 1, 2), (0, 2, 3)]
    world, renderer.samples = stage((0.3, 6, 3.2), (1, 0, 0)), 4
    for x, z in np.ndindex(20, 20):
        material = flat("white", texture=Texture(atlas, smooth=False))
        world.spawn(Mesh(corners, triangles, uvs=uvs), material, Transform((x - 10, 0, z - 10)))
    picture = shoot(world)
    assert picture[..., 1].min() > 250
    assert picture[..., 0].max() == 0


@pytest.mark.parametrize(
    ("samples", "cut_by", "map"), [(4, "uvs", "texture"), (1, "uvs", "emissive_map"), (4, "placing", "texture")]
)
def test_cells_that_reach_their_very_edges_do_not_bleed_in_a_mirror_or_beside_it(renderer, shoot, samples, cut_by, map):
    atlas = np.full((24, 40, 3), (255, 0, 0), np.uint8)
    atlas[8:16, 16:24] = (0, 255, 0)
    size, corner, uvs = (1 / 5, 1 / 3), (2 / 5, 1 / 3), np.array([(0, 0), (0, 1), (1, 1), (1, 0)], float)
    placing = {"repeat": size, "offset": corner} if cut_by == "placing" else {}
    texture = Texture(atlas, smooth=False, **placing)
    material = (
        flat("white", texture=texture)
        if map == "texture"
        else Material("black", emissive="white", emissive_map=texture)
    )
    corners = [(0, 0, 0), (0, 0, 1), (1, 0, 1), (1, 0, 0)]
    tile = Mesh(corners, [(0, 1, 2), (0, 2, 3)], uvs=uvs if placing else uvs * size + corner)
    world, renderer.samples = stage((0.3, 8, 3.2), (1, 0, 0)), samples
    world.spawn(Mesh.quad(20, 20), Mirror(), Transform((0, 0, -1.5)))
    for x, z in np.ndindex(20, 8):
        world.spawn(copy(tile), copy(material), Transform((x - 10, 0, z - 2)))
    picture = shoot(world)
    assert picture[..., 1].mean() > 250
    assert picture[..., 0].max() == 0


@pytest.mark.parametrize("samples", [1, 4])
def test_cells_do_not_bleed_where_they_are_smaller_than_a_pixel(renderer, shoot, samples):
    atlas = np.full((64, 64, 3), (255, 0, 0), np.uint8)
    atlas[16:32, 16:32] = (0, 255, 0)
    cell = Texture(atlas, smooth=False, repeat=0.25, offset=(0.25, 0.25))
    world, renderer.samples = stage((0.3, 1, 3), (0, 1, -4)), samples
    for x, z in np.ndindex(6, 40):
        world.spawn(Mesh.plane(1, 1), flat("white", texture=cell), Transform((x - 3, 0, -z)))
    picture = shoot(world)
    assert count(picture, (0, 255, 0)) > 1000 and picture[..., 0].max() == 0


def test_square_pixels_that_repeat_are_still_averaged_far_away(shoot):
    world = stage((0, 0, 50))
    world.spawn(Mesh.quad(99, 99), flat("white", texture=Texture(np.eye(2), smooth=False, repeat=777)))
    assert np.abs(linear(shoot(world)) - 0.5).max() < 0.02
