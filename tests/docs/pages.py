"""Runs the code on a page of the manual, top to bottom, in the working directory.

A `python` block is run, and all of a page's share one namespace. A block of any language with `title="name"` is written
to that file. `tain new DIR` in an `sh` block is carried out, and the page goes on in that folder. Each `setup` that a
block or a file defines is played for a moment and drawn. At the end, pytest runs the files named `test_*.py`.
"""

import os
import re
import sys
import textwrap
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

import pytest

import tain
from tain.cli.scaffold import new_project

_FENCE = re.compile(r"^( *)(`{3,})(\w*)([^\n`]*)\n(.*?)^\1\2 *$", re.MULTILINE | re.DOTALL)


class Block(NamedTuple):
    language: str
    title: str | None
    line: int  # of its fence
    code: str


def blocks_of(page):
    text = page.read_text(encoding="utf-8")
    for fence in _FENCE.finditer(text):
        title = re.search(r'title="([^"]+)"', fence[4])
        yield Block(fence[3], title and title[1], text.count("\n", 0, fence.start()) + 1, textwrap.dedent(fence[5]))


def write_file(block):
    path = Path(block.title)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(block.code, encoding="utf-8")


def start_project(block):
    """Follow a block's `tain new`, if it has one."""
    if block.language == "sh" and (command := re.search(r"^tain new (\S+)", block.code, re.MULTILINE)):
        new_project(Path(command[1]), origin=None)
        os.chdir(command[1])


def run_page(page, renderer):
    def play(world):
        world.step(3)
        renderer.draw(world)

    unplayed, tests = set(), set()
    with _namespace() as names:
        for block in blocks_of(page):
            if block.title:
                if block.title in unplayed:  # it is about to be replaced
                    unplayed.remove(block.title)
                    play(tain.load(block.title))
                write_file(block)
                if block.language == "python" and Path(block.title).match("test_*.py"):
                    tests.add(block.title)
                elif block.language == "python" and re.search(r"^def setup\(", block.code, re.MULTILINE):
                    unplayed.add(block.title)
            elif block.language == "python":
                earlier = names.get("setup")
                exec(compile("\n" * block.line + block.code, str(page), "exec"), names)  # errors give the page's line
                if names.get("setup") is not earlier:
                    play(_world_of(names["setup"], names.get("update") if "def update(" in block.code else None))
            else:
                start_project(block)
        for level in sorted(unplayed):
            play(tain.load(level))
        if tests:
            _forget_modules_under(Path.cwd())
            # A page has no stored pictures, so its tests store their own, as on a reader's first run.
            status = pytest.main(["-q", "--tain-update", "--basetemp", ".temporary", *sorted(tests)])
            assert status == pytest.ExitCode.OK, f"the tests on {page.name} fail"


def _world_of(setup, update):
    world = tain.new_world()
    with world.active():
        setup(world)
    if update:
        world.add_system(update)
    return world


@contextmanager
def _namespace():
    """A module for the page, which can import its files. Neither is left for the next page to find."""
    folder, path = Path.cwd(), sys.path.copy()
    module = sys.modules["manual_page"] = ModuleType("manual_page")
    sys.path.insert(0, str(folder))
    try:
        yield vars(module)
    finally:
        sys.path[:] = path
        del sys.modules["manual_page"]
        _forget_modules_under(folder)


def _forget_modules_under(folder):
    for name, module in list(sys.modules.items()):
        if str(getattr(module, "__dict__", {}).get("__file__")).startswith(str(folder)):
            del sys.modules[name]
