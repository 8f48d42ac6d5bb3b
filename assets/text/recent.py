"""A cache that is bounded by the size of what it holds, since one text or glyph may outweigh a thousand others."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

T = TypeVar("T")


class Recent(Generic[T]):
    """Calls `make`, and remembers its latest results: as many as `weigh` no more than `budget` in all."""

    def __init__(self, make: Callable[..., T], weigh: Callable[[T], int], budget: int) -> None:
        self._make, self._weigh, self._budget = make, weigh, budget
        self._values: OrderedDict[Hashable, T] = OrderedDict()
        self._weight = 0

    def __call__(self, *arguments: Hashable) -> T:
        values = self._values
        value = values.get(arguments)
        if value is not None:
            values.move_to_end(arguments)
            return value
        value = values[arguments] = self._make(*arguments)
        self._weight += self._weigh(value)
        while self._weight > self._budget:
            self._weight -= self._weigh(values.popitem(last=False)[1])
        return value
