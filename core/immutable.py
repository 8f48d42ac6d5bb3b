"""Assets, as far as a world needs to know them."""

import gc
from types import ModuleType
from typing import Any

import numpy as np


class Immutable:
    """A value, such as a texture, that is never changed. Snapshots share it, and it is no component."""

    advice = "give it to the component that uses it, such as Material(texture=...), Sound(...) or Model(...)"

    def footprint(self) -> dict[int, int]:
        """The bytes of each array and asset that it keeps alive, itself too, by `id`, since assets share them."""
        weights: dict[int, int] = {}
        waiting: list[Any] = [self]
        seen = set()
        while waiting:
            value = waiting.pop()
            if id(value) not in seen and not (callable(value) or isinstance(value, ModuleType)):
                seen.add(id(value))
                if isinstance(value, np.ndarray | bytes):
                    weights[id(value)] = value.nbytes if isinstance(value, np.ndarray) else len(value)
                else:
                    weights |= {id(value): 500} if isinstance(value, Immutable) else {}
                    waiting += gc.get_referents(value)
        return weights
