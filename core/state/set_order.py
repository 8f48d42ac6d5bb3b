"""The order of a set, which decides what `for` and `pop` give next.

It follows from the set's hash table, so from all that was ever added and removed, and Python has no call that copies
that. So CPython's table is read and written here, as a layout: the slot that `pop` looks at first, and a mark for each.
"""

import ctypes
from collections.abc import Sequence
from typing import Any

_FREE, _MEMBER, _REMOVED = ".", "x", "-"
_FILL, _USED, _MASK, _TABLE, _HASH, _FINGER, _INLINE = range(7)  # the words of a PySetObject, after its header
_INLINE_SLOTS = 8  # a small table lies in the object itself. Each slot is two words: a member, and its hash
_WORD = ctypes.c_ssize_t

_allocate = ctypes.PYFUNCTYPE(_WORD, ctypes.c_size_t)(("PyMem_Malloc", ctypes.pythonapi))
_free = ctypes.PYFUNCTYPE(None, _WORD)(("PyMem_Free", ctypes.pythonapi))


def _words(items: Any) -> Any:
    return (_WORD * (_INLINE + 2 * _INLINE_SLOTS)).from_address(id(items) + object.__basicsize__)


def _removed_mark() -> int | None:
    """What a slot holds once its member is removed; None on a Python whose sets are not built as is assumed here."""
    probe = {0, 1}
    probe.remove(0)
    words = _words(probe)
    known = words[:_TABLE] == [2, 1, _INLINE_SLOTS - 1] and words[_INLINE + 1 : _INLINE + 4] == [-1, id(1), 1]
    return words[_INLINE] if known else None


_DUMMY = _removed_mark()
_MARKS = {0: _FREE, _DUMMY: _REMOVED}


def layout_of(items: set[Any] | frozenset[Any]) -> tuple[int, str]:
    """How a set's members lie in its table, in the order in which it gives them."""
    if _DUMMY is None:
        return 0, ""
    words = _words(items)
    slots = (_WORD * (2 * words[_MASK] + 2)).from_address(words[_TABLE])[::2]
    return words[_FINGER], "".join(map(_MARKS.get, slots, _MEMBER * len(slots)))


def restore_layout(items: set[Any] | frozenset[Any], members: Sequence[Any], finger: int, marks: str) -> bool:
    """Give a set that holds just these objects a layout. False if their hashes have changed, which spoils the set."""
    size, filled = len(marks), len(marks) - marks.count(_FREE)
    sound = size >= _INLINE_SLOTS and size.bit_count() == 1 and filled * 5 < (size - 1) * 3 and 0 <= finger < 1 << 30
    if _DUMMY is None or not sound or not _words(items)[_USED] == len(members) == marks.count(_MEMBER):
        return True
    entries, others = ((id(each), hash(each)) for each in members), {_FREE: (0, 0)}
    slots = [word for mark in marks for word in (next(entries) if mark == _MEMBER else others.get(mark, (_DUMMY, -1)))]
    words = _words(items)
    inline, old = ctypes.addressof(words) + _INLINE * ctypes.sizeof(_WORD), words[_TABLE]
    table = inline if size == _INLINE_SLOTS else _allocate(len(slots) * ctypes.sizeof(_WORD))
    if not table:
        raise MemoryError
    if table != inline:
        (_WORD * len(slots)).from_address(table)[:] = [*slots]
    head = [filled, len(members), size - 1, table, words[_HASH], finger]
    words[:] = head + (slots if table == inline else words[_INLINE:])  # at once, or a collector could see half of it
    if old != inline:
        _free(old)
    return all(map(items.__contains__, members))
