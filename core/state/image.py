"""The walk: what every object that some values lead to holds, at one moment."""

from __future__ import annotations

import sys
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import accumulate, chain, compress, pairwise, repeat, starmap
from math import copysign
from operator import is_, is_not
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from tain.core.immutable import Immutable
from tain.core.state.forms import ATOMS, Form, Parts, by_key, form_of
from tain.core.vector import Color, Vec3

Group = tuple[Form | None, list[Any]]  # objects of one type

_LARGE = 1024  # bytes of a text, or items of a container, from which it is accounted for by itself
_VALUE_BYTES = 48  # about what a small value costs, such as a float
_SMALL_ATOMS = ATOMS - {str, bytes}
_FLOATS, _VECTORS = (float, np.float64), (Vec3, Color)
_weights: WeakKeyDictionary[Immutable, dict[int, int]] = WeakKeyDictionary()


def alike(first: Any, second: Any) -> bool:
    """Whether two values are one object, or equal atoms of one type, or tuples of such. -0.0 is not 0.0."""
    kind = type(first)
    if first is second or kind is not type(second):
        return first is second
    if kind is tuple:
        return all_alike(first, second)
    if kind not in ATOMS or first != second:
        return kind in ATOMS and first != first and second != second
    if kind in _VECTORS:
        return 0 not in first or all(map(_same_sign, first, second))
    return kind not in _FLOATS or bool(first) or _same_sign(first, second)


def _same_sign(first: float, second: float) -> bool:
    return copysign(1, first) == copysign(1, second)


def all_alike(first: Parts, second: Parts) -> bool:
    """`alike` for each pair. Those that are one object cost no Python."""
    if len(first) != len(second):
        return False
    differing = compress(zip(first, second, strict=True), map(is_not, first, second))
    return all(map(is_, first, second)) or all(starmap(alike, differing))


def is_plain(values: Parts) -> bool:
    """Whether these are all atoms, or tuples of such. It costs no Python for each."""
    kinds = set(map(type, values)) - ATOMS
    return not kinds or (kinds == {tuple} and is_plain(list(chain.from_iterable(_of_type(tuple, values)))))


def reached(values: Parts) -> Iterator[Any]:
    """The objects that these values are or hold, looking only into those that cannot change."""
    for value in () if is_plain(values) else values:
        if (form := form_of(type(value))) and form.fill is None:
            yield from reached(form.parts(value))
        elif type(value) not in ATOMS:
            yield value


def _by_id(objects: list[Any]) -> dict[int, Any]:
    return dict(zip(map(id, objects), objects, strict=True))


def _of_type(kind: type, values: Parts) -> Iterator[Any]:
    return compress(values, map(is_, map(type, values), repeat(kind)))


class Piece:
    """A share of a snapshot's memory, which later snapshots use again for as long as it is true.

    Attributes:
        size: About how many bytes it takes, with the small values that it keeps alive.
        borrowed: The bytes of the large things that it keeps alive, such as textures, by `id`.
        children: The objects that it leads to, in groups.
    """

    def __init__(self, size: int, values: Iterable[Any] = ()) -> None:
        self.size = size
        self.borrowed: dict[int, int] = {}
        self.children: list[Group] = []
        values = list(values)
        while values:
            values = self._take_in(values)

    def _take_in(self, values: list[Any]) -> list[Any]:
        """Returns the items of the tuples among them, which are too many and too plain to be objects of the walk."""
        self.size += _VALUE_BYTES * len(values)
        kinds, inner = set(map(type, values)), list[Any]()
        for kind in sorted(kinds - _SMALL_ATOMS, key=id):
            found = values if len(kinds) == 1 else list(_of_type(kind, values))
            if kind is tuple:
                inner = list(chain.from_iterable(found))
            elif kind is bytes:
                self.size += sum(map(len, found))
            elif kind is str:
                self._take_texts(found)
            else:
                self._take_objects(kind, list(_by_id(found).values()))
        return inner

    def _take_texts(self, texts: list[str]) -> None:
        large = list(compress(texts, map(_LARGE.__le__, map(len, texts))))
        self.size += sum(map(len, texts)) - sum(map(len, large))
        self.borrowed |= {id(text): len(text) for text in large}

    def _take_objects(self, kind: type, objects: list[Any]) -> None:
        if issubclass(kind, Immutable):
            for asset in objects:
                self.borrowed |= _weights.get(asset) or _weights.setdefault(asset, asset.footprint())
        elif (form := form_of(kind)) or issubclass(kind, Iterator):
            self.children.append((form, objects))
        else:
            self.borrowed |= {id(each): sys.getsizeof(each) for each in objects}


class TypeGroup(Piece):
    """Objects of one type, and all their parts in one list."""

    def __init__(
        self, form: Form, objects: list[Any], rows: list[Parts], parts: Parts, earlier: TypeGroup | None
    ) -> None:
        self.form, self.objects, self.parts = form, objects, parts
        self.ends = list(accumulate(map(len, rows)))
        fresh: Iterable[Any] = parts
        if earlier is not None and not (earlier.children or earlier.borrowed):  # what it held needs no second look
            fresh = compress(parts, map(is_not, parts, chain(earlier.parts, repeat(self))))
        super().__init__(8 * len(parts) + 2 * _VALUE_BYTES * len(objects), fresh)

    @classmethod
    def of(cls, form: Form, objects: list[Any], earlier: TypeGroup | None) -> TypeGroup:
        """What these hold now: `earlier` itself, if that is still true."""
        rows = list(map(form.parts, objects))
        parts = rows[0] if len(rows) == 1 else list(chain.from_iterable(rows))
        unchanged = (
            earlier is not None
            and all_alike(parts, earlier.parts)
            and all(map(is_, objects, earlier.objects))
            and list(accumulate(map(len, rows))) == earlier.ends
        )
        return earlier if earlier and unchanged else cls(form, objects, rows, parts, earlier)

    def rows(self) -> Iterator[tuple[Any, Parts]]:
        """Each object, with its parts."""
        return zip(self.objects, (self.parts[start:end] for start, end in pairwise([0, *self.ends])), strict=True)


class StateImage:
    """The parts of each object that some roots lead to. It holds the objects themselves, so what is shared stays so.

    What has not changed since `earlier` is shared with it.
    """

    def __init__(self, roots: Iterable[Piece], earlier: StateImage | None = None) -> None:
        self.batches: dict[int, TypeGroup] = {}
        self.iterators: list[Any] = []
        """Generators and the like, whose progress Python cannot copy."""
        known, seen = earlier.batches if earlier else {}, set[int]()
        waiting = [group for root in roots for group in root.children]
        while waiting:
            groups, waiting = _unseen(waiting, seen), []
            for form, objects in groups:
                if form is None:
                    self.iterators += filter(_is_unfinished, objects)
                    continue
                for share in _apart(form, objects):
                    batch = self.batches[id(share[0])] = TypeGroup.of(form, share, known.get(id(share[0])))
                    waiting += batch.children

    def contents(self) -> dict[int, tuple[Any, Form, Parts]]:
        """Each object by `id`, with its form and its parts."""
        batches = self.batches.values()
        return {id(each): (each, batch.form, parts) for batch in batches for each, parts in batch.rows()}

    def restore(self) -> None:
        """Make each object hold what it held."""
        for batch in sorted(self.batches.values(), key=lambda batch: batch.form.turn):
            if (fill := batch.form.fill) is not None:
                for each, parts in batch.rows():
                    if not all_alike(batch.form.parts(each), parts):
                        fill(each, parts)

    def holder(self, value: object) -> str:
        """The field that leads to a value, such as "Guard.route"."""
        contents = self.contents().values()
        for _ in contents:
            holder, form, parts = next((each for each in contents if _among(value, each[2])), (None, None, ()))
            if form is None:
                break
            if form.named:
                return next(f"{type(holder).__name__}.{k}" for k, v in by_key(parts).items() if _among(value, [v]))
            value = holder
        return "a component"


def _unseen(groups: list[Group], seen: set[int]) -> list[Group]:
    """One group for each type, of the objects that are met for the first time. They are added to `seen`."""
    joined: defaultdict[tuple[Form | None, type], dict[int, Any]] = defaultdict(dict)
    for form, objects in groups:
        joined[form, type(objects[0])].update(zip(map(id, objects), objects, strict=True))
    for found in joined.values():
        for key in seen.intersection(found):
            del found[key]
        seen.update(found)
    return [(form, list(found.values())) for (form, _), found in joined.items()]


def _is_unfinished(iterator: object) -> bool:
    return getattr(iterator, "gi_frame", True) is not None


def _among(value: object, parts: Collection[Any]) -> bool:
    return any(part is value or (type(part) is tuple and _among(value, part)) for part in parts)


def _apart(form: Form, objects: list[Any]) -> list[list[Any]]:
    """Large containers each by itself, so that a change to one does not copy the others; and all the rest together."""
    if form.named or len(objects) == 1:
        return [objects] if objects else []
    large = [max(sys.getsizeof(each), getattr(each, "nbytes", 0)) >= 8 * _LARGE for each in objects]
    small = [each for each, is_large in zip(objects, large, strict=True) if not is_large]
    return [[each] for each in compress(objects, large)] + ([small] if small else [])
