import pytest
from live.editing import Editor


@pytest.fixture
def editor(tmp_path):
    editor = Editor(tmp_path)
    yield editor
    editor.close()


@pytest.fixture
def slot(tmp_path):
    return tmp_path / "slot.save"
