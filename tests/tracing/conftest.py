import pytest
from render.conftest import renderer, shared_renderer, shoot  # noqa: F401


@pytest.fixture
def tier():
    return "traced"
