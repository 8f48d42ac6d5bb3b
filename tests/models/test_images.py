import numpy as np
import PIL.Image
import pytest
from models.files import png, radiance

from tain import AssetError, Environment, LimitError, Material, Texture


def pixels_of(path):
    return Material(texture=path).texture.image.value.pixels


def saved(picture, path, **options):
    picture.save(path, **options)
    return pixels_of(path).tolist()


def test_palettes(tmp_path):
    picture = PIL.Image.frombytes("P", (2, 1), bytes([0, 1]))
    picture.putpalette([255, 0, 0, 0, 0, 255])
    assert saved(picture, tmp_path / "a.png") == [[[255, 0, 0], [0, 0, 255]]]
    assert saved(picture, tmp_path / "b.png", transparency=bytes([255, 9])) == [[[255, 0, 0, 255], [0, 0, 255, 9]]]
    assert saved(picture, tmp_path / "c.GIF", transparency=1)[0][1][3] == 0


def test_greys_of_every_depth(tmp_path):
    deep = PIL.Image.fromarray(np.uint16([[0, 200, 32896, 65535]]))
    for name in ("a.png", "a.tiff", "a.pgm"):
        assert saved(deep, tmp_path / name) == [[[0], [1], [128], [255]]]
    assert saved(deep, tmp_path / "b.png", transparency=200) == [[[0, 255], [1, 0], [128, 255], [255, 255]]]
    assert saved(PIL.Image.fromarray(np.array([[True, False]])), tmp_path / "c.png") == [[[255], [0]]]
    assert saved(PIL.Image.new("LA", (1, 1), (7, 99)), tmp_path / "d.png") == [[[7, 99]]]


@pytest.mark.parametrize("profile", [None, b"not one for inks"])
def test_cmyk(tmp_path, profile):
    pixels = saved(PIL.Image.new("CMYK", (8, 8), (0, 255, 255, 0)), tmp_path / "red.jpg", icc_profile=profile)
    assert np.allclose(pixels, (255, 0, 0), atol=2)


def test_a_photograph_is_turned_upright(tmp_path):
    exif = PIL.Image.Exif()
    exif[0x0112] = 6  # stored with its top to the left
    stored = np.zeros((16, 48, 3), np.uint8)
    stored[:, :16] = 255
    pixels = np.array(saved(PIL.Image.fromarray(stored), tmp_path / "photo.JPG", exif=exif))
    assert pixels.shape == (48, 16, 3)
    assert pixels[:16].min() > 250 and pixels[16:].max() < 5


@pytest.mark.parametrize("suffix", ["tga", "bmp", "webp", "dds"])
def test_other_formats_at_odd_sizes(tmp_path, suffix):
    pixels = np.random.default_rng(0).integers(0, 256, (3, 7, 3), np.uint8)
    assert saved(PIL.Image.fromarray(pixels), tmp_path / f"a.{suffix}", lossless=True) == pixels.tolist()


def test_a_pillow_image_is_the_same_as_its_array():
    assert Texture(PIL.Image.new("RGB", (2, 2), "red")) is Texture(np.tile(np.uint8([255, 0, 0]), (2, 2, 1)))


@pytest.mark.parametrize("packed", [True, False])
def test_a_radiance_panorama_holds_linear_light(tmp_path, packed):
    (tmp_path / "sky.HDR").write_bytes(radiance(packed))
    light = pixels_of(tmp_path / "sky.HDR")
    assert light.dtype == np.float32
    assert light.tolist() == [[[1, 0.5, 0.25]] * 8, [[8 * n, 0, 0] for n in range(8)]]
    assert Environment(sky=tmp_path / "sky.HDR").sky.hdr
    (tmp_path / "flipped.hdr").write_bytes(radiance(packed).replace(b"-Y 2 +X", b"+Y 2 -X"))
    assert np.array_equal(pixels_of(tmp_path / "flipped.hdr"), light[::-1, ::-1])


@pytest.mark.parametrize(
    "content",
    [b"", b"<html>", png(np.eye(99) * 255)[:70], radiance()[:-3], radiance(False)[:-3], b"#?RADIANCE\n"],
    ids=range(6),
)
def test_a_broken_image_is_named(tmp_path, content):
    (tmp_path / "broken.png").write_bytes(content)
    with pytest.raises(AssetError, match=r"broken\.png: not an image"):
        Material(texture=tmp_path / "broken.png")


def test_postscript_is_never_run(tmp_path):
    PIL.Image.new("RGB", (1, 1)).save(tmp_path / "a.png", "EPS")
    with pytest.raises(AssetError, match="format is unknown"):
        Texture(tmp_path / "a.png")


@pytest.mark.parametrize("content", [b"P5 13000 13000 255\n", b"P5 99999 99999 255\n", b"#?\n\n-Y 99999 +X 99999\n"])
def test_a_huge_image_is_refused_from_its_header(tmp_path, content):
    (tmp_path / "huge").write_bytes(content)
    with pytest.raises(LimitError, match=r"huge: .*pixels in an image"):
        Texture(tmp_path / "huge")
