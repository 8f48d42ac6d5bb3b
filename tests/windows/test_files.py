"""What goes wrong only where file names ignore case, or folders are watched as on Windows. It holds everywhere."""

import threading
import time

import pytest
from watchdog.observers.api import BaseObserver

from tain import LiveLevel, load, load_game, save_game

SOURCE = "from tain import *\ndef setup(world):\n    world.spawn(Mesh.cube())\n"


def poll_until(live, condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        live.poll()
        time.sleep(0.005)


@pytest.mark.parametrize("namesake", ["Random.py", "Random/__init__.py", "RANDOM/dice.py"])
def test_a_file_in_another_case_does_not_hide_a_library(tmp_path, namesake):
    (tmp_path / namesake).parent.mkdir(exist_ok=True)
    (tmp_path / namesake).write_text("SEED = 1\n")
    (tmp_path / "main.py").write_text("import random\ndef setup(world):\n    world.spawn(name=random.choice('a'))\n")
    assert load(tmp_path / "main.py").entity("a")


@pytest.mark.parametrize("name", ["parts.Dice", "Parts.dice", "Parts"])
def test_an_import_in_the_wrong_case_fails_on_every_system(tmp_path, name):
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts" / "dice.py").write_text("SIDES = 6\n")
    (tmp_path / "main.py").write_text(f"import {name}\n{SOURCE}")
    with pytest.raises(ModuleNotFoundError):
        load(tmp_path / "main.py")


def test_a_mistyped_import_is_reported_and_its_folder_may_come_later(tmp_path):
    level = tmp_path / "main.py"
    level.write_text(SOURCE)
    with LiveLevel(level) as live:
        level.write_text("import randon\n" + SOURCE)
        poll_until(live, lambda: live.error)
        assert "randon" in str(live.error)
        (tmp_path / "randon").mkdir()
        (tmp_path / "randon" / "__init__.py").write_text("SEED = 1\n")
        poll_until(live, lambda: live.error is None)


def test_a_watch_that_hangs_as_it_stops_holds_nothing_up(tmp_path, monkeypatch):
    released, stop = threading.Event(), BaseObserver.stop
    timed_out = []
    monkeypatch.setattr(BaseObserver, "stop", lambda self: (timed_out.append(not released.wait(30)), stop(self)))
    level = tmp_path / "main.py"
    level.write_text(SOURCE)
    with LiveLevel(level) as live:
        level.write_text(SOURCE.replace("cube", "sphere"))
        poll_until(live, lambda: live.reloads)
    assert not timed_out
    released.set()


def test_a_save_replaces_one_that_another_program_has_open_for_a_moment(tmp_path):
    (tmp_path / "level.py").write_text(SOURCE)
    world, slot = load(tmp_path / "level.py"), tmp_path / "slot.save"
    save_game(world, slot)
    world.step(3)
    scanner = threading.Timer(0.1, slot.open("rb").close)
    scanner.start()
    save_game(world, slot)
    scanner.join()
    other = load(tmp_path / "level.py")
    load_game(other, slot)
    assert other.steps == 3
