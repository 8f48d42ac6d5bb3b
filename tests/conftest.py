import ctypes
import os
import sys

import pytest

os.environ.setdefault("TAIN_DEBUG_GL", "1")  # any GL error fails the test that caused it

if sys.platform == "win32":
    # Wine starts its desktop when first asked for it. Started by a test's child, it would hold that child's pipes.
    ctypes.windll.user32.GetDesktopWindow()


@pytest.fixture(scope="session", autouse=True)
def _saves_aside(tmp_path_factory):
    """No test reads or writes a real player's progress."""
    os.environ["TAIN_SAVE_FOLDER"] = str(tmp_path_factory.mktemp("saves"))
