import pytest
from live.conftest import editor, slot  # noqa: F401

from tain import Renderer


@pytest.fixture(scope="package")
def renderer():
    with Renderer((128, 128), quality="full") as renderer:
        yield renderer


@pytest.fixture
def shoot(renderer):
    def shoot(world, quality="full", poses=None):
        renderer.quality = quality
        renderer.draw(world, poses)
        assert renderer.tracing_error is None
        return renderer.read()

    return shoot
