import os

import pytest

os.environ.setdefault("TAIN_DEBUG_GL", "1")  # any GL error fails the test that caused it


@pytest.fixture(scope="session", autouse=True)
def _saves_aside(tmp_path_factory):
    """No test reads or writes a real player's progress."""
    os.environ["TAIN_SAVE_FOLDER"] = str(tmp_path_factory.mktemp("saves"))
