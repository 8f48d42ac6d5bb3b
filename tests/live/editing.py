"""A folder with a level in it, and a hand that edits it."""

import subprocess
import sys
import textwrap
import time

from tain import LiveLevel

HEADER = "from dataclasses import dataclass, field\nfrom enum import Enum\nimport esper\nfrom tain import *\n"
_TEXT = {"capture_output": True, "text": True}


def source(text):
    return HEADER + textwrap.dedent(text)


def wait_for(condition, seconds=10):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.002)


class Editor:
    def __init__(self, folder):
        self.folder, self.path = folder, folder / "level.py"
        self.live = None

    def write(self, text, name="level.py"):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(source(text), encoding="utf-8")
        return path

    def start(self, text):
        self.close()
        self.live = LiveLevel(self.write(text))
        assert self.live.error is None, self.live.error.traceback
        return self.live.world

    def change(self, old, new, name="level.py"):
        path = self.folder / name
        text = path.read_text(encoding="utf-8")
        assert old in text
        path.write_text(text.replace(old, new), encoding="utf-8")

    def settle(self):
        """Wait until a save has been taken or refused, and return the error."""
        before = self.live.error
        wait_for(lambda: self.live.poll() or (self.live.error is not None and self.live.error is not before))
        return self.live.error

    def taken(self):
        error = self.settle()
        assert error is None, error.traceback

    def save(self, text, name="level.py"):
        self.write(text, name)
        self.taken()

    def edit(self, old, new, name="level.py"):
        self.change(old, new, name)
        self.taken()

    def refuse(self, old, new, name="level.py"):
        self.change(old, new, name)
        error = self.settle()
        assert error is not None
        return error

    def close(self):
        if self.live:
            self.live.close()


def kind(world, name):
    """The class of a level's own component, by its name."""
    return next(type(c) for entity in world.entities() for c in world.components(entity) if type(c).__name__ == name)


def every(world, name):
    return [c for entity in world.entities() for c in world.components(entity) if type(c).__name__ == name]


def picture_of(world):
    """All of a world's state as plain data, with ids."""
    from tain.saving.writer import fields_of

    return world.steps, {
        entity: (
            world.name(entity),
            {type(c).__name__: repr(sorted((fields_of(c) or {"": c}).items())) for c in world.components(entity)},
        )
        for entity in world.entities()
    }


def in_a_new_process(code, folder):
    """What some code prints when it has `tain` and nothing of this process, as a game that is started again."""
    ran = subprocess.run([sys.executable, "-c", f"from tain import *\n{textwrap.dedent(code)}"], cwd=folder, **_TEXT)
    assert ran.returncode == 0, ran.stderr
    return ran.stdout.split()


def play_frames(loop, count):
    for _ in range(count):
        loop.advance(1 / 60)


def take_edit(loop):
    reloads = loop.reloads
    wait_for(lambda: loop.advance(0) or loop.reloads > reloads or loop.error)
    assert loop.error is None, loop.error.traceback
