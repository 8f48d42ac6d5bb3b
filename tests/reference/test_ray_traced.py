import pytest
from reference.scoring import SCENES, SIZE, drawn, scores

from tain import Renderer

# A cubemap holds one surface in each direction, so even an ideal one scores only a little above these.
CURVED = {
    "chrome_far": 99.0,
    "chrome_ball": 97.0,
    "chrome_cube": 97.0,
    "chrome_yard": 95.0,
    "chrome_crowd": 85.0,
    "chrome_teapot": 79.0,
    "chrome_sunk": 75.0,
}


@pytest.fixture(scope="module")
def renderer():
    with Renderer(SIZE) as renderer:
        yield renderer


def exact(scene):
    return 98.5 if scene.startswith(("shadows", "lamp", "sun")) else 99.5  # shadow maps are softer than rays


@pytest.mark.parametrize("scene", SCENES)
def test_picture_agrees_with_the_ray_tracer(scene, renderer):
    renderer.quality = "traced"
    assert min(scores(scene, drawn(scene, renderer))) >= exact(scene)
    assert renderer.tracing_error is None


@pytest.mark.parametrize("scene", [name for name in SCENES if "chrome" in name])
def test_cubemaps_come_near(scene, renderer):
    renderer.quality = "full"
    reflecting, plain = scores(scene, drawn(scene, renderer))
    assert reflecting >= (CURVED.get(scene, 96.5) if scene.startswith("chrome") else exact(scene))
    assert plain >= exact(scene)


@pytest.mark.parametrize(
    ("scene", "quality", "floor"),
    [
        *[("water_pool", "full", 99.5), ("refract_ball", "full", 95), ("refract_block", "full", 35)],
        *[("water_pool", "software", 99.5), ("refract_ball", "software", 90), ("refract_block", "software", 23)],
    ],
)
def test_imitations_of_glass_and_water_keep_their_scores(scene, quality, floor, renderer):
    renderer.quality = quality
    reflecting, plain = scores(scene, drawn(scene, renderer))
    assert reflecting >= floor and plain >= exact(scene)
