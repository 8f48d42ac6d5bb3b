"""Values from JSON. Objects are filled in part by part, so none of their own code runs."""

from __future__ import annotations

from base64 import b64decode
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from tain.assets.cache import Shared, by_digest
from tain.core import limits
from tain.core.entity import Entity
from tain.core.errors import AssetError
from tain.core.libraries import is_own
from tain.core.rewrite import write_fields
from tain.core.schema import Component, schema_of
from tain.core.state.classes import accepted, add_defaults, field_names, former_names, renamed
from tain.core.state.forms import MEMBER, RECORD, Form, Parts, by_key, flat, form_of
from tain.core.state.thaw import Thaw
from tain.core.vector import Color, Vec3
from tain.core.world import World
from tain.declared.declaration import Declaration, Part
from tain.saving.assets import put_together
from tain.saving.document import SaveError, typed
from tain.saving.homes import inside
from tain.saving.writer import fields_of
from tain.scripts.names import Dormant, Names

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
    "range": lambda numbers: range(*numbers),
}


def _atom(data: Any) -> Any:
    """As much of a value as can be read without any object."""
    if isinstance(data, list):
        return tuple(map(_atom, data))
    tag = next(iter(data), None) if isinstance(data, dict) else None
    return _ATOMS[tag](data[tag]) if tag in _ATOMS else data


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
                return tuple([None if each is LOST else each for each in map(self, data)])
            return (
                self._instance(data, id(data), into) if "of" in data else self._tagged(*next(iter(data.items())), into)
            )
        finally:
            self._depth -= 1

    def each(self, parts: Parts) -> Parts:
        return list(map(self, parts))

    def class_of(self, data: Any) -> Any:
        """The class of a value that has not been read yet, if it is an object."""
        entry = self._objects[typed(data["object"], int)] if isinstance(data, dict) and "object" in data else data
        return self._names.find_class(typed(entry["of"], str)) if isinstance(entry, dict) and "of" in entry else None

    def edit(self, target: Any, fields: Mapping[str, Any], base: Mapping[str, Any]) -> Any:
        """Give a record these written fields, and `base` for the others. One that cannot change is made anew."""
        form, parts = form_of(type(target)) or RECORD, flat(typed(fields, dict))
        if form.fill is None:
            return form.make(type(target), self._fields(type(target), self.each(parts), base, base))
        self._unchanged[id(target)] = self._fallbacks[id(target)] = base
        return self.fill_later(target, form, parts, id(target))

    def fill(self, target: Any, form: Form, parts: Parts) -> None:
        assert form.fill is not None
        if not form.named:
            form.fill(target, _without_lost(form, parts))
            return
        parts = self._fields(
            type(target), parts, self._unchanged.get(id(target), {}), self._fallbacks.get(id(target), {})
        )
        write_fields(target, by_key(parts)) if isinstance(target, Component) else form.fill(target, parts)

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
            return self.done[id(entry)] if id(entry) in self.done else self._instance(entry, id(entry), into)
        if tag in ("code", "home"):
            code = self._names.find(typed(content, str)) if tag == "code" else self._homes[typed(content, int)]
            return (
                code
                if callable(code)
                else self.lose(f"the function or class {content if tag == 'code' else 'that setup made'}")
            )
        raise ValueError(f"no value is a {tag!r}")

    def _instance(self, entry: dict[str, Any], key: int, into: Any) -> Any:
        kind = self._names.find_class(typed(entry["of"], str))
        form = kind and (form_of(kind) or RECORD)
        home = self._homes[typed(entry["home"], int)] if "home" in entry else None
        home = home.component if isinstance(home, Part) else home
        if kind and type(home) is kind and form.fill and id(home) not in self._claimed:
            return self._at_home(entry, key, home, form)
        if not kind or ("fields" if form.named else "parts") not in entry or self._lacks_what_it_needs(kind, entry):
            self.done[key] = self.lose(f"a {entry['of']}")
        elif form.fill is None:
            self.done[key] = self._immutable(kind, form, entry)
        else:
            parts = flat(typed(entry["fields"], dict)) if form.named else typed(entry["parts"], list)
            if type(into) is not kind or id(into) in self._claimed or not form.named:
                into = form.make(kind, list(map(_atom, parts)) if form.head else ())
            else:
                self._fallbacks[id(into)] = fields_of(into) or {}
            self._claimed.add(id(into))
            self.fill_later(into, form, parts, key)
        return self.done[key]

    def _at_home(self, entry: dict[str, Any], key: int, home: Any, form: Form) -> Any:
        """What play has not changed of a declared object comes from today's script."""
        assert self._declaration is not None
        self._claimed.add(id(home))
        self.done[key], declared, changed = home, self._declaration.held.get(id(home)), entry.get("changed")
        if form.named:
            base = by_key(declared[2]) if declared and declared[2] and changed is not None else {}
            fields = typed(entry.get("fields", {}), dict)
            self.edit(
                home,
                {name: each for name, each in fields.items() if changed is None or name.lstrip("+") in changed},
                base,
            )
        elif changed is None:
            self.fill_later(home, form, typed(entry["parts"], list), key)
        elif declared and form.fill:
            form.fill(home, declared[2])
        return home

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
        saved, known = renamed(kind, by_key(parts)), field_names(kind)
        extras = {name.removeprefix("+") for name in saved if name.startswith("+")}
        saved = {
            name.removeprefix("+") if not issubclass(kind, Dormant) else name: each for name, each in saved.items()
        }
        values = {
            name: each
            for name, each in saved.items()
            if each is not LOST and (name in known or name in extras or not known or issubclass(kind, Dormant))
        }
        if issubclass(kind, Component) and is_own(kind):
            values = accepted(kind, values)
        elif issubclass(kind, Component):
            values = {name: schema_of(kind)[name].accept(kind, each) for name, each in values.items()}
        for name in [name for name in saved if name not in values]:
            if saved[name] is not LOST:
                self.lose(f"{kind.__name__}.{name}")
            if name in fallback:
                values[name] = fallback[name]
        values = {**base, **values}
        if missing := add_defaults(kind, values):
            raise SaveError(
                f"it is from before {kind.__name__}.{missing[0]}: give that field a default, or see `formerly`"
            )
        return flat(values)

    def _lacks_what_it_needs(self, kind: Any, entry: dict[str, Any]) -> bool:
        """Whether a field that has no default held an asset that is gone."""
        assets = {
            name: each for name, each in entry.get("fields", {}).items() if isinstance(each, dict) and "shared" in each
        }
        gone = [name for name, each in assets.items() if self(each) is LOST]
        return bool(gone) and not set(gone).isdisjoint(add_defaults(kind, {}))

    def _asset(self, number: int) -> Any:
        if number not in self._shared:
            entry, self._shared[number] = self._shared_entries[number], None
            asset, problem = None, f"a {entry['kind']} that the script made"
            if "digest" in entry:
                asset = self._existing.get(entry["digest"])
            else:
                parts = {name: self._inline(each) for name, each in typed(entry["parts"], dict).items()}
                try:
                    asset = (
                        None
                        if _holds_lost(list(parts.values()))
                        else put_together(entry["kind"], parts, self._world.folder or Path.cwd())
                    )
                except AssetError as error:
                    problem = str(error)
            if asset is None and "home" in entry:
                asset = self._homes[typed(entry["home"], int)]
            self._shared[number] = asset if isinstance(asset, Shared) else self.lose(problem)
        return self._shared[number]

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
        found = {} if holder is None else inside(declaration, holder)
        return found.get(step, found.get(former_names(type(getattr(holder, "component", holder))).fields.get(step, "")))

    def lose(self, what: str) -> Any:
        """Note a value that has no home."""
        self.lost[what] = None
        return LOST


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
