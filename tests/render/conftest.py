import pytest

from tain import Renderer

SIZE = (192, 128)


@pytest.fixture(scope="session")
def shared_renderer():
    with Renderer(SIZE) as renderer:
        yield renderer


@pytest.fixture
def tier():
    return "full"


@pytest.fixture
def renderer(shared_renderer, tier):
    """One renderer for all tests, since each new one compiles its shaders again."""
    shared_renderer.size, shared_renderer.samples, shared_renderer.quality = SIZE, 1, tier
    shared_renderer.inspect = None
    return shared_renderer


@pytest.fixture
def shoot(renderer):
    def shoot(world):
        renderer.draw(world)
        assert renderer.tracing_error is None
        return renderer.read()

    return shoot
