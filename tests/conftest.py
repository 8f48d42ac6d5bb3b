import ctypes
import os
import sys
from contextlib import suppress

import pytest

os.environ.setdefault("TAIN_DEBUG_GL", "1")  # any GL error fails the test that caused it

if sys.platform == "win32":
    # Wine starts its desktop when first asked for it. Started by a test's child, it would hold that child's pipes.
    ctypes.windll.user32.GetDesktopWindow()


@pytest.fixture(scope="session", autouse=True)
def _saves_aside(tmp_path_factory):
    """No test reads or writes a real player's progress."""
    os.environ["TAIN_SAVE_FOLDER"] = str(tmp_path_factory.mktemp("saves"))


@pytest.fixture
def symlinks(tmp_path_factory):
    """Skips a test where links cannot be made."""
    link = tmp_path_factory.mktemp("links") / "link"
    with suppress(OSError):
        link.symlink_to(link.parent)
    if not link.is_symlink():
        pytest.skip("needs symbolic links, which Wine lacks and Windows makes only in Developer Mode")
