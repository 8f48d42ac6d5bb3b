"""Values from JSON. Objects are filled in part by part, so none of their own code runs."""

from __future__ import annotations

from base64 import b64decode
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from tain.assets.cache import Shared, by_digest
from tain.components.flow import ChangeLevel, Fade
from tain.core import limits
from tain.core.entity import Entity
from tain.core.errors import AssetError
from tain.core.libraries import is_own
from tain.core.rewrite import write_fields
from tain.core.schema import Component, schema_of
from tain.core.state.classes import NOT_A_FIELD, accepted, add_defaults, field_names, former_names, renamed
from tain.core.state.forms import ATOMS, MEMBER, RECORD, Form, Parts, by_key, flat, form_of
from tain.core.state.thaw import Thaw
from tain.core.vector import Color, Vec3
from tain.core.world import World
from tain.declared.declaration import Declaration, DeclaredPart
from tain.saving.assets import put_together
from tain.saving.declared_types import check_event, check_kept
from tain.saving.document import SaveError, checked_size, typed
from tain.saving.homes import steps_from
from tain.saving.levels import check_destination
from tain.saving.views import view_of
from tain.saving.writer import fields_of
from tain.scripts.names import Dormant, Names
from tain.scripts.running_level import level_of

LOST: Any = object()
"""What is read in place of a value that has no home in today's game."""


def _three(kind: Any) -> Callable[[Any], Any]:
    return lambda items: kind(*(each if type(each) is int else float(_atom(each)) for each in items))


_ATOMS: dict[str, Callable[[Any], Any]] = {
    "float": lambda text: float(typed(text, str)),
    "bytes": lambda text: b64decode(text, validate=True),
    "path": lambda text: Path(typed(text, str)),
    "vec3": _three(Vec3),
    "color": _three(Color),
    "complex": lambda parts: complex(*map(_atom, parts)),
    "range": lambda numbers: checked_size(range(*numbers)),
}


def _atom(data: Any) -> Any:
    """As much of a value as can be read without any object."""
    if isinstance(data, list):
        return tuple(map(_atom, data))
    tag = next(iter(data), None) if isinstance(data, dict) else None
    return _ATOMS[tag](data[tag]) if tag in _ATOMS else data


class _DeclaredDict(NamedTuple):
    """A dict as today's script has it, the places of the saved keys that play had set, and the keys that it removed."""

    today: dict[Any, Any]
    set_in_play: set[int]
    removed: Parts

    def merged(self, saved: Parts) -> Parts:
        half, merged = len(saved) // 2, {}
        for place, key in enumerate(saved[:half]):
            if place in self.set_in_play:
                merged[key] = saved[half + place]
            elif key in self.today:
                merged[key] = self.today[key]
        known = {*merged, *self.removed}
        return flat(merged | {key: value for key, value in self.today.items() if key not in known})


class Reader(Thaw):
    """Call it for each value that a `Writer` gave, and then `finish`.

    Args:
        tables: What the writer's held.
        ids: Gives the id that an entity of the file has in the world.
        declaration: Today's, in which objects may have their homes.
    """

    def __init__(
        self,
        world: World,
        names: Names,
        tables: Mapping[str, Any],
        ids: Callable[[int], Entity] = Entity,
        declaration: Declaration | None = None,
    ) -> None:
        super().__init__(world.successors)
        self.lost: dict[str, None] = {}
        """What had no home, in words."""
        self._world, self._names, self._ids, self._declaration = world, names, ids, declaration
        self._objects, self._depth = typed(tables["objects"], list), 0
        self._homes: list[Any] = []
        self._unchanged: dict[int, Mapping[str, Any]] = {}  # by `id`: what an object holds where the file is silent
        self._fallbacks: dict[int, Mapping[str, Any]] = {}  # and what it holds where the file's value is lost
        self._dicts: dict[int, _DeclaredDict] = {}
        self._unfolded = 0  # items of tuples, counted each time that they are held
        self._sizes: dict[int, int] = {}  # by an entry's `id`, how many of those it is
        self._claimed: set[int] = set()
        for origin, step in typed(tables["homes"], list):
            self._homes.append(self._find_home(origin, typed(step, str)))
        self._shared_entries, self._shared = typed(tables["shared"], list), dict[int, Any]()
        for number, entry in enumerate(self._shared_entries):
            if entry["kind"] == "file":  # first, since others may lie inside these
                self._asset(number)
        self._existing = by_digest() if any("digest" in entry for entry in self._shared_entries) else {}

    def __call__(self, data: Any, into: Any = None) -> Any:
        """The value that was written. If that is an object of its class, `into` is used for it."""
        if not isinstance(data, list | dict):
            return data
        self._depth += 1
        limits.SAVE_NESTING.check(self._depth / 2)
        try:
            if isinstance(data, list):
                self._unfolded += len(data)
                return tuple([None if each is LOST else each for each in map(self, data)])
            if "of" in data:
                return self._instance(data, into)
            ((tag, content),) = data.items()
            return self._tagged(tag, content, into)
        finally:
            self._depth -= 1

    def each(self, parts: Parts) -> Parts:
        return list(map(self, parts))

    def class_of(self, data: Any) -> Any:
        """The class of a value that has not been read yet, if it is an object."""
        entry = self._objects[typed(data["object"], int)] if _has(data, "object") else data
        return self._names.find_class(typed(entry["of"], str)) if _has(entry, "of") else None

    def edit(self, target: Any, fields: Mapping[str, Any], base: Mapping[str, Any]) -> Any:
        """Give a record these written fields, and `base` for the others. One that cannot change is made anew."""
        form, parts = form_of(type(target)) or RECORD, flat(typed(fields, dict))
        if form.fill is None:
            return form.make(type(target), self._fields(type(target), self.each(parts), base, base))
        self._unchanged[id(target)] = self._fallbacks[id(target)] = base
        return self.fill_later(target, form, parts, id(target))

    def template(self, kind: type, fields: Any) -> dict[str, Any]:
        """The written values of a checked component that is a template."""
        return _accepted(kind, renamed(kind, by_key(self.each(flat(typed(fields, dict))))))

    def fill(self, target: Any, form: Form, parts: Parts) -> None:
        assert form.fill is not None
        if id(target) in self._dicts:
            parts = [*parts[: form.head], *self._dicts[id(target)].merged(parts[form.head :])]
        if not form.named:
            form.fill(target, _without_lost(form, parts))
            return
        unchanged, fallback = self._unchanged.get(id(target), {}), self._fallbacks.get(id(target), {})
        parts = self._fields(type(target), parts, unchanged, fallback)
        if isinstance(target, Component):
            write_fields(target, by_key(parts))
        else:
            form.fill(target, parts)

    def _tagged(self, tag: str, content: Any, into: Any) -> Any:
        if tag in _ATOMS:
            return _ATOMS[tag](content)
        if tag == "entity":
            return self._ids(typed(content, int))
        if tag == "world":
            return {"world": self._world, "random": self._world.random, "input": self._world.input}[content]
        if tag == "shared":
            return self._asset(typed(content, int))
        if tag == "object":
            entry = self._objects[typed(content, int)]
            return self._object(entry, into)
        if tag == "view":
            base, *place = self(content)
            return self.lose("a view of an array") if base is None else checked_size(view_of(base, *place), base.size)
        if tag == "code":
            return self._names.find_code(typed(content, str)) or self.lose(f"the function or class {content}")
        if tag == "home":
            code = self._homes[typed(content, int)]
            return code if callable(code) else self.lose("the function or class that setup made")
        raise ValueError(f"no value is a {tag!r}")

    def _object(self, entry: dict[str, Any], into: Any) -> Any:
        """Tuples that each hold the last one twice are small in a file, but would take for ever to hash or compare."""
        if id(entry) in self.done:
            self._unfolded += self._sizes.get(id(entry), 0)
            return self.done[id(entry)]
        before, value = self._unfolded, self._instance(entry, into)
        if isinstance(value, tuple):
            self._unfolded += len(value)
            self._sizes[id(entry)] = self._unfolded - before
            limits.SAVE_IMPLIED.check(self._unfolded - before)
        return value

    def _instance(self, entry: dict[str, Any], into: Any) -> Any:
        kind = self._names.find_class(typed(entry["of"], str))
        form = kind and (form_of(kind) or RECORD)
        place = self._homes[typed(entry["home"], int)] if "home" in entry else None
        home = place.component if isinstance(place, DeclaredPart) else place
        if kind and type(home) is kind and id(home) not in self._claimed:
            self._claimed.add(id(home))
            self.done[id(entry)] = home
            self._at_home(entry, home, form, place.fields() if isinstance(place, DeclaredPart) else None)
        elif not kind or ("fields" if form.named else "parts") not in entry or self._lacks_what_it_needs(kind, entry):
            self.done[id(entry)] = self.lose(f"a {entry['of']}")
        elif form.fill is None:
            self.done[id(entry)] = self._immutable(kind, form, entry)
        else:
            self._mutable(kind, form, entry, into)
        return self.done[id(entry)]

    def _mutable(self, kind: Any, form: Form, entry: dict[str, Any], into: Any) -> None:
        parts = flat(typed(entry["fields"], dict)) if form.named else typed(entry["parts"], list)
        if form.named and type(into) is kind and id(into) not in self._claimed:
            self._fallbacks[id(into)] = fields_of(into) or {}
        else:
            into = form.make(kind, list(map(_atom, parts)) if form.head else ())
        self._claimed.add(id(into))
        self.fill_later(into, form, parts, id(entry))

    def _at_home(self, entry: dict[str, Any], home: Any, form: Form, base: dict[str, Any] | None) -> None:
        """What play has not changed of a declared object comes from today's script."""
        assert self._declaration is not None
        held = self._declaration.held.get(id(home))
        changed: Any = entry.get("changed")
        fields, declared = typed(entry.get("fields", {}), dict), held[2] if held else ()
        if form.fill is None:
            self.each(list(fields.values()) if entry.get("inside") else ())
        elif form.named and changed is None:
            self.edit(home, fields, {})
        elif form.named:
            played = {name: fields[name] for name in fields if name.removeprefix(NOT_A_FIELD) in changed}
            self.edit(home, played, base or by_key(declared))
        elif changed is None:
            if "set" in entry and form.keyed:
                removed = self.each(typed(entry["removed"], list))
                self._dicts[id(home)] = _DeclaredDict(by_key(declared[form.head :]), set(entry["set"]), removed)
            self.fill_later(home, form, typed(entry["parts"], list), id(entry))
        elif held:
            form.fill(home, declared)
            self._read_items(typed(entry["parts"], list) if entry.get("inside") else (), declared)

    def _read_items(self, saved: Parts, today: Parts) -> None:
        """Give a declared container's items what play had changed of them. Renamed ones go by their order."""
        entries: list[Any] = [
            self._objects[typed(each["object"], int)] if _has(each, "object") else {} for each in saved
        ]
        homeless = [each for each in entries if "home" in each and self._homes[typed(each["home"], int)] is None]
        if homeless:
            found = {id(self._homes[each["home"]]) for each in entries if "home" in each}
            new = [item for item in today if type(item) not in ATOMS and id(item) not in found]
            for entry, item in zip(homeless, new, strict=True) if len(homeless) == len(new) else ():
                self._homes[entry["home"]] = item
        self.each(saved)

    def _immutable(self, kind: Any, form: Form, entry: dict[str, Any]) -> Any:
        if not form.named:
            parts = _without_lost(form, self.each(typed(entry["parts"], list)))
            return LOST if any(each is None for each in parts[: form.head]) else form.make(kind, parts)
        parts = self.each(flat(typed(entry["fields"], dict)))
        if form is not MEMBER:
            return form.make(kind, self._fields(kind, parts, {}, {}))
        with suppress(KeyError):
            return form.make(kind, flat(renamed(kind, by_key(parts))))
        return self.lose(f"{kind.__name__}.{parts[1]}")

    def _fields(self, kind: Any, parts: Parts, base: Mapping[str, Any], fallback: Mapping[str, Any]) -> Parts:
        """A record's values, for its class as that is today."""
        if issubclass(kind, Dormant):
            return flat({name: each for name, each in by_key(parts).items() if each is not LOST})
        marked = renamed(kind, by_key(parts))
        saved = {name.removeprefix(NOT_A_FIELD): each for name, each in marked.items()}
        values = _accepted(kind, marked)
        for name in [name for name in saved if name not in values]:
            if saved[name] is not LOST:
                self.lose(f"{kind.__name__}.{name}")
            if name in fallback:
                values[name] = fallback[name]
        if kind is Fade:
            Fade(**values)  # for its checks
        if kind is ChangeLevel and "level" in values:
            check_destination(level_of(self._world), values["level"])
        values = {**base, **values}
        if missing := add_defaults(kind, values):
            field = f"{kind.__name__}.{missing[0]}"
            raise SaveError(f"it is from before {field}: give that field a default, or see `formerly`")
        return flat(values)

    def _lacks_what_it_needs(self, kind: Any, entry: dict[str, Any]) -> bool:
        """Whether a field that has no default held an asset that is gone."""
        fields = entry.get("fields", {})
        gone = {name for name, each in fields.items() if _has(each, "shared") and self(each) is LOST}
        return bool(gone) and not gone.isdisjoint(add_defaults(kind, {}))

    def _asset(self, number: int) -> Any:
        if number not in self._shared:
            entry, self._shared[number] = self._shared_entries[number], None
            try:
                asset, problem = self._make_asset(entry), f"a {entry['kind']} that the script made"
            except AssetError as error:
                asset, problem = None, str(error)
            if asset is None and "home" in entry:
                asset = self._homes[typed(entry["home"], int)]
            self._shared[number] = asset if isinstance(asset, Shared) else self.lose(problem)
        return self._shared[number]

    def _make_asset(self, entry: dict[str, Any]) -> Any:
        if "digest" in entry:
            return self._existing.get(entry["digest"])
        parts = {name: self._inline(each) for name, each in typed(entry["parts"], dict).items()}
        return None if _holds_lost(parts) else put_together(entry["kind"], parts, self._world.folder or Path.cwd())

    def _inline(self, data: Any) -> Any:
        """A part of an asset, which must be whole at once."""
        if isinstance(data, list):
            return tuple(map(self._inline, data))
        if not (isinstance(data, dict) and data.get("of") in ("dict", "ndarray")):
            return self(data)
        parts, kind = list(map(self._inline, data["parts"])), self._names.find(data["of"])
        return by_key(parts) if kind is dict else (form_of(kind) or RECORD).make(kind, parts)

    def _find_home(self, origin: Any, step: str) -> Any:
        declaration = self._declaration
        if declaration is None:
            return None
        if isinstance(origin, str):
            return declaration.constants.get((origin, step))
        if isinstance(origin, dict):
            declared = declaration.entities.get(self._ids(typed(origin["entity"], int)))
            return declared and declared.parts.get(self._names.find(step))
        holder = self._homes[typed(origin, int)]
        found = {} if holder is None else steps_from(declaration, holder)
        holder_class = type(holder.component if isinstance(holder, DeclaredPart) else holder)
        return found.get(step, found.get(former_names(holder_class).fields.get(step, "")))

    def lose(self, what: str) -> Any:
        """Note a value that has no home."""
        self.lost[what] = None
        return LOST


def _has(data: Any, tag: str) -> bool:
    return isinstance(data, dict) and tag in data


def _accepted(kind: Any, marked: Mapping[str, Any]) -> dict[str, Any]:
    """The saved values that a class has a place for."""
    known = field_names(kind)
    placed = [name for name in marked if name in known or name.startswith(NOT_A_FIELD) or not known]
    values = {name.removeprefix(NOT_A_FIELD): marked[name] for name in placed if marked[name] is not LOST}
    if not issubclass(kind, Component):
        check_event(kind, values)
        return values
    if is_own(kind):  # a patch may have narrowed a field, whereas a value that the engine refuses is damage
        return accepted(kind, values)
    for name, each in values.items():
        check_kept(kind, schema_of(kind)[name], each)
    return {name: schema_of(kind)[name].accept(kind, each) for name, each in values.items()}


def _holds_lost(values: Any) -> bool:
    inner = values.values() if isinstance(values, dict) else values if isinstance(values, list | tuple) else ()
    return values is LOST or any(map(_holds_lost, inner))


def _without_lost(form: Form, parts: Parts) -> Parts:
    """A container does without the items that are lost."""
    if not any(each is LOST for each in parts):
        return parts
    head, items = [None if each is LOST else each for each in parts[: form.head]], parts[form.head :]
    if not form.keyed:
        return [*head, *(each for each in items if each is not LOST)]
    half = len(items) // 2
    kept = [place for place in range(half) if items[place] is not LOST and items[half + place] is not LOST]
    return [*head, *(items[place] for place in kept), *(items[half + place] for place in kept)]
