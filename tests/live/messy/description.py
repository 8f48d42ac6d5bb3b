"""A world as lines of text, equal where two worlds are. It makes no use of the engine's own walk."""

import dataclasses
import random
import zlib
from collections import deque
from enum import Enum
from types import FunctionType, MethodType

import numpy as np

import tain


def describe(world):
    """An object is numbered where it is first met, and named by that number afterwards, so sharing shows."""
    describer = _Describer()
    lines = [f"step {world.steps}, next id {world.next_id}, chance {describer.text(world.random)}"]
    for entity in world.entities():
        lines.append(f"entity {entity} {world.name(entity)} has children {world.children(entity)}")
        lines += [f"{entity}: {describer.text(component)}" for component in world.components(entity)]
        if any(type(component).__name__ == "Prop" for component in world.components(entity)):
            lines.append(f"{entity} is tuned {[getattr(each, 'tuning', None) for each in world.components(entity)]}")
    with world.columns(tain.Transform) as (poses,):
        lines.append(f"columns {poses.entities.tolist()}")
    lines += [f"event {describer.text(event)}" for event in world.events(object)]
    lines += [f"system {system.stage} {describer.text(system.target)}" for system in world.systems()]
    return lines


def differences(world, other):
    ours, theirs = describe(world), describe(other)
    if ours == theirs:
        return ""
    missing = [f"- {line}" for line in theirs if line not in ours]
    extra = [f"+ {line}" for line in ours if line not in theirs]
    return "\n".join(missing[:4] + extra[:4]) or "the same, in another order"


class _Describer:
    def __init__(self):
        self._met = {}

    def text(self, value):
        kind = type(value).__name__
        if value is None or isinstance(value, int | float | str | Enum) or kind in ("Vec3", "Color"):
            return f"{value!r}"
        if isinstance(value, type | FunctionType):
            return value.__qualname__
        if isinstance(value, MethodType):
            return f"{self.text(value.__self__)}.{value.__name__}"
        if isinstance(value, tuple | frozenset):
            return f"{kind}({self._each(value)})"
        if dataclasses.is_dataclass(value) and value.__dataclass_params__.frozen:
            return f"{kind}({self._content(value)})"
        if id(value) not in self._met:
            self._met[id(value)] = len(self._met), value
            return f"{kind}#{len(self._met) - 1}({self._content(value)})"
        return f"#{self._met[id(value)][0]}"

    def _each(self, values):
        return ", ".join(map(self.text, values))

    def _content(self, value):
        if isinstance(value, list | set | deque):
            return f"{self._each(value)} {getattr(value, 'maxlen', '')}"
        if isinstance(value, dict):
            return f"{self._each(value.items())} {getattr(value, 'default_factory', '')}"
        if isinstance(value, np.ndarray):
            return f"{value.dtype} {value.tolist()}"
        if isinstance(value, random.Random):
            return zlib.crc32(repr(value.getstate()).encode())
        if isinstance(value, np.random.Generator):
            return value.bit_generator.state
        if hasattr(value, "digest"):  # an asset
            return value.digest
        names = getattr(value, "_fields", None) or getattr(value, "__slots__", None) or getattr(value, "__dict__", ())
        # Only a prop's tuning is compared: an edit has no way to reach the copies that play has made of one.
        return ", ".join(f"{name}={self.text(getattr(value, name))}" for name in sorted(names) if name != "tuning")
