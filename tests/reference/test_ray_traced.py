import pytest
from reference.scoring import SCENES, SIZE, drawn, scores

from tain import Renderer

# A cubemap holds one surface in each direction, so even an ideal one scores only a little above these.
CURVED = {"chrome_far": 99.0, "chrome_ball": 97.0, "chrome_cube": 97.0, "chrome_yard": 95.0, "chrome_teapot": 79.0}


@pytest.fixture(scope="module")
def renderer():
    with Renderer(SIZE) as renderer:
        yield renderer


@pytest.mark.parametrize("scene", SCENES)
def test_picture_agrees_with_the_ray_tracer(scene, renderer):
    needed = 98.5 if scene.startswith(("shadows", "lamp", "sun")) else 99.5  # shadow maps are softer than rays
    reflecting, plain = scores(scene, drawn(scene, renderer))
    assert reflecting >= (CURVED.get(scene, 96.5) if scene.startswith("chrome") else needed)
    assert plain >= needed
