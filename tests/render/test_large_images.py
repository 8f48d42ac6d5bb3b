"""Large images are converted in strips, and grey ones stay grey on the device."""

import numpy as np
import PIL.Image
import pytest
from render.stage import stage

from tain import Material, Mesh, Texture

RAMP = np.add.outer(np.arange(2048) // 16, np.arange(2048) // 16).astype(np.uint8)


@pytest.mark.parametrize("mode", ["L", "P", "I;16", "RGBA"])
def test_a_tall_file_is_read_whole(tmp_path, mode):
    grey = RAMP[:1500, :1500]
    picture = PIL.Image.fromarray(grey * np.uint16(257)) if mode == "I;16" else PIL.Image.fromarray(grey).convert(mode)
    picture.save(tmp_path / "tall.png", compress_level=1)
    assert np.array_equal(Texture(tmp_path / "tall.png").image.value.pixels[..., 0], grey)


@pytest.mark.parametrize("use", ["texture", "metal_rough_map"])
def test_a_large_grey_image_looks_as_the_same_in_colour(shoot, use):
    pictures = []
    for pixels in (RAMP, np.dstack([RAMP] * 3)):
        world = stage(ambient=1)
        world.spawn(Mesh.quad(3, 3), Material(**{use: pixels}, metallic=use != "texture"))
        pictures.append(shoot(world).astype(int))
    assert len(np.unique(pictures[0])) > 40
    lit = pictures[0] >= 8  # NVIDIA's driver darkens the mipmaps of what is below this in sRGB
    assert np.abs(pictures[0] - pictures[1])[lit].max() <= 1
