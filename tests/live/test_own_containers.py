"""A game's own subclass of a container is copied as it is stored, whatever its methods say."""

from types import SimpleNamespace

import pytest

from tain import load, load_game, save_game

LEVEL = """
from collections import OrderedDict, defaultdict, deque
from types import SimpleNamespace

class Sorted({base}):
    def __iter__(self):
        return iter(sorted({base}.__iter__(self), reverse=True)[:2])

    def __len__(self):
        raise ZeroDivisionError

def setup(world):
    world.spawn(SimpleNamespace(items=None), name="bag")

def update(world, dt):
    bag = world.single(SimpleNamespace)
    if world.steps == 1:
        bag.items = Sorted({content})
    if world.steps == 5:
        bag.items.clear()
"""
PAIRS = "{'a': 1, 'b': 2, 'c': 3}"


def stored(world):
    items = world.get("bag", SimpleNamespace).items
    keys = sorted(type(items).__base__.__iter__(items))
    return [(key, dict.__getitem__(items, key)) for key in keys] if isinstance(items, dict) else keys


@pytest.mark.parametrize(
    ("base", "content"),
    [
        ("dict", PAIRS),
        ("OrderedDict", PAIRS),
        ("defaultdict", f"int, {PAIRS}"),
        *[(base, "'abc'") for base in ("list", "set", "deque")],
    ],
)
def test_through_a_snapshot_and_a_save(editor, tmp_path, base, content):
    world = editor.start(LEVEL.format(base=base, content=content))
    world.step(3)
    before, snapshot = stored(world), world.snapshot()
    save_game(world, tmp_path / "slot.save")
    world.step(5)
    assert len(before) == 3 and stored(world) == []
    world.restore(snapshot)
    other = load(editor.path)
    load_game(other, tmp_path / "slot.save")
    assert stored(world) == stored(other) == before
