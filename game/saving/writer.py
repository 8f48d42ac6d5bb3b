"""Values as JSON. `docs/saves.md` has the format."""

from __future__ import annotations

import math
from base64 import b64encode
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePath
from types import BuiltinFunctionType, FunctionType, ModuleType
from typing import Any

import numpy as np

from tain.assets.cache import Asset, Shared
from tain.core import limits
from tain.core.entity import Entity
from tain.core.errors import LimitError
from tain.core.libraries import is_own
from tain.core.schema import Component, schema_of, state_of
from tain.core.state.classes import NOT_A_FIELD, field_names
from tain.core.state.forms import LIBRARY_FORMS, MEMBER, Form, by_key, component_form, form_of
from tain.core.state.image import Piece, alike
from tain.core.vector import Color, Vec3
from tain.core.world import World
from tain.declared.declaration import Declaration
from tain.declared.difference import Difference
from tain.saving.assets import take_apart
from tain.saving.document import SaveError, checked_size
from tain.saving.homes import Home, homes
from tain.scripts.names import Names

_AS_THEY_ARE = frozenset({type(None), bool, int, str})
_NUMBERS = {Vec3: "vec3", Color: "color"}
_WORTH_LEAVING_OUT = 4096  # bytes from which a save holds no copy of what the script makes again


class Writer:
    """Turns values into JSON's. Each object is written once, into `tables`, and values refer to it there.

    Args:
        declaration: What the script makes again, which need not be copied.
        difference: What play has made of that.
    """

    def __init__(
        self, world: World, names: Names, declaration: Declaration | None = None, difference: Difference | None = None
    ) -> None:
        self.tables: dict[str, list[Any]] = {"objects": [], "shared": [], "homes": []}
        self.views: dict[int, tuple[Any, int]] = {}
        """The arrays to write as views of others, as `views_among` gives them."""
        self._world, self._names, self._declaration, self._difference = world, names, declaration, difference
        self._own = {id(world): "world", id(world.random): "random", id(world.input): "input"}
        self._made_again = set(declaration.assets if declaration else ())
        self._held = declaration.held if declaration else {}
        self._constants = set(map(id, declaration.constants.values() if declaration else ()))
        self._numbers: dict[int, tuple[int, Any]] = {}  # by `id`: a place in a table, and what has it, kept alive
        self._unwritten: list[tuple[Any, Form, dict[str, Any], str]] = []
        self._field = "it"

    @contextmanager
    def writing(self, what: str) -> Iterator[None]:
        """Write all that the block's values lead to. An error names `what`, and the field at fault."""
        self._field = "it"
        try:
            yield
            for value, form, entry, field in self._unwritten:
                self._field = field
                entry |= self._content(value, form, entry.get("changed", ()))
        except (SaveError, LimitError) as error:
            raise SaveError(f"cannot save {what}: {self._field} {error}") from None
        finally:
            self._unwritten = []

    def value(self, value: Any, depth: int = 0) -> Any:
        """Raises `SaveError` for anything that is not data."""
        kind = type(value)
        if kind in _AS_THEY_ARE:
            return value
        if kind is float:
            return value if math.isfinite(value) else {"float": repr(value)}
        if kind is Entity:
            return {"entity": int(value)}
        if depth > limits.SAVE_NESTING.most:
            raise SaveError(f"is past the limit of {limits.SAVE_NESTING.most} {limits.SAVE_NESTING.what}")
        if kind is tuple:
            return [self.value(item, depth + 1) for item in value]
        if kind in _NUMBERS:
            return {_NUMBERS[kind]: [self.value(item.item() if hasattr(item, "item") else item) for item in value]}
        if kind in (complex, range):
            value = checked_size(value) if kind is range else value
            numbers = (value.real, value.imag) if kind is complex else (value.start, value.stop, value.step)
            return {kind.__name__: self.value(numbers)}
        if kind is bytes or isinstance(value, PurePath):
            return {"bytes": b64encode(value).decode()} if kind is bytes else {"path": value.as_posix()}
        if id(value) in self._own:
            return {"world": self._own[id(value)]}
        if isinstance(value, Shared):
            return {"shared": self._shared(value)}
        if is_code(value):
            return self._code(value)
        if id(value) in self.views and id(value) not in self._held:
            base, offset = self.views[id(value)]
            checked_size(value, base.size)
            return {"view": self.value((base, offset, value.dtype.str, value.shape, value.strides))}
        form = form_of(np.generic if isinstance(value, np.generic) else kind)
        if form is None:
            raise SaveError(f"holds a {kind.__qualname__}, which a save cannot hold. State is data: see docs/state.md")
        if form is MEMBER or isinstance(value, np.generic):
            return {"of": self._names.name(kind)} | self._content(value, form)
        return self._object(value, form)

    def component(self, component: Any) -> Any:
        """`value`, for a component."""
        form = component_form(component)
        return self._object(component, form) if form and not form_of(type(component)) else self.value(component)

    def fields(self, kind: type, values: dict[str, Any]) -> dict[str, Any]:
        """Some of an object's fields."""
        written, outer, declared = {}, self._field, field_names(kind)
        for name, value in values.items():
            self._field = f"{kind.__name__}.{name}"
            written[name if name in declared or not declared else NOT_A_FIELD + name] = self.value(value)
        self._field = outer
        return written

    def expect(self, asset: Asset[Any]) -> None:
        """Note a file that will be opened again, so that what lies in it need not be copied."""
        self._shared(asset)
        self._made_again.update(Piece(0, [asset.value]).borrowed)

    def _object(self, value: Any, form: Form) -> Any:
        if id(value) not in self._numbers:
            entry: dict[str, Any] = {"of": self._names.name(type(value))} | self._as_declared(value, form)
            self._numbers[id(value)] = len(self.tables["objects"]), value
            self.tables["objects"].append(entry)
            if not self._is_worth_leaving_out(value):
                self._unwritten.append((value, form, entry, self._field))
        return {"object": self._numbers[id(value)][0]}

    def _as_declared(self, value: Any, form: Form) -> dict[str, Any]:
        """The "home" of an object that the script makes again, and what play has "changed" of it, or "inside" it."""
        held, difference = self._held.get(id(value)), self._difference
        is_declared = held or isinstance(value, Component) or id(value) in self._constants
        if difference is None or not is_declared or (home := self._home(value)) is None:
            return {}
        entry: dict[str, Any] = {"home": home}
        if form.fill is None:
            entry["inside"] = difference.differs(value, value)
        elif form.named:
            if (declared := self._declared_fields(value)) is not None:
                entry["changed"] = list(difference.fields(type(value), declared, fields_of(value) or {}))
        elif held and id(value) not in difference.edited and not difference.doubted(value):
            entry |= {"changed": [], "inside": id(value) in difference.dirty}
        elif held and form.keyed:
            entry |= self._changed_entries(by_key(held[2][form.head :]), value, difference)
        return entry

    def _changed_entries(self, declared: dict[Any, Any], live: Any, difference: Difference) -> dict[str, Any]:
        """Of a dict, the places of the keys that play has "set", and the keys that it has "removed"."""
        changed = set(difference.keys(declared, live))
        removed = [self.value(key) for key in declared if key not in live]
        return {"set": [place for place, key in enumerate(live) if key in changed], "removed": removed}

    def _declared_fields(self, value: object) -> dict[str, Any] | None:
        assert self._declaration is not None
        origin, step = self._declaration.derived(homes)[id(value)]
        if isinstance(origin, Entity) and isinstance(step, type):
            return self._declaration.entities[origin].parts[step].fields()
        return by_key(self._held[id(value)][2]) if id(value) in self._held else None

    def _is_worth_leaving_out(self, value: object) -> bool:
        held = self._held.get(id(value))
        if held is None or self._difference is None or id(value) in self._difference.dirty:
            return False
        return Piece(0, held[2]).size > _WORTH_LEAVING_OUT and self._home(value) is not None

    def _content(self, value: Any, form: Form, changed: Collection[str] = ()) -> dict[str, Any]:
        if not form.named:
            parts = form.parts(value)
            return {"parts": list(parts) if _AS_THEY_ARE.issuperset(map(type, parts)) else list(map(self.value, parts))}
        values = fields_of(value) or {}
        if isinstance(value, Component) and not is_own(type(value)):  # their defaults are part of the format
            schema = schema_of(type(value))
            unsaid = {name for name in values if _is_default(values[name], schema[name].default)}.difference(changed)
            values = {name: each for name, each in values.items() if name not in unsaid}
        return {"fields": self.fields(type(value), values)}

    def _code(self, code: Any) -> Any:
        if self._names.is_found_again(code):
            return {"code": self._names.name(code)}
        if (home := self._home(code)) is not None:
            return {"home": home}
        what = f"the class {code.__name__}" if isinstance(code, type) else f"the function {code.__qualname__}"
        advice = "Define it at the top of a module, and have the level import that as it starts"
        raise SaveError(f"holds {what}, which a loaded game could not find again. {advice}")

    def _shared(self, asset: Shared) -> int:
        if id(asset) not in self._numbers:
            kind, parts = take_apart(asset, self._world.folder or Path.cwd())
            entry: dict[str, Any] = {"kind": kind}
            if id(asset) in self._made_again and (home := self._home(asset)) is not None:
                entry["home"] = home
            own_bytes = sum(part.nbytes for part in parts.values() if isinstance(part, np.ndarray))
            if id(asset) in self._made_again and own_bytes > _WORTH_LEAVING_OUT:
                entry["digest"] = asset.digest
            else:
                entry["parts"] = {name: self._inline(part) for name, part in parts.items()}
            self._numbers[id(asset)] = len(self.tables["shared"]), asset
            self.tables["shared"].append(entry)
        return self._numbers[id(asset)][0]

    def _inline(self, value: Any) -> Any:
        """A part of an asset, which is not written into the table of objects."""
        if not isinstance(value, dict | np.ndarray):
            return self.value(value)
        kind = dict if isinstance(value, dict) else np.ndarray
        return {"of": kind.__name__, "parts": list(map(self._inline, LIBRARY_FORMS[kind].parts(value)))}

    def _home(self, value: object) -> int | None:
        home = self._declaration.derived(homes).get(id(value)) if self._declaration else None
        way: list[Home] = []
        step: object = home
        while isinstance(step, Home) and id(step) not in self._numbers:
            way.append(step)
            step = step.origin
        for each in reversed(way):
            origin = self._numbers[id(each.origin)][0] if isinstance(each.origin, Home) else self.value(each.origin)
            self._numbers[id(each)] = len(self.tables["homes"]), each
            self.tables["homes"].append([origin, each.step if type(each.step) is str else self._names.name(each.step)])
        return None if home is None else self._numbers[id(home)][0]


def fields_of(value: Any) -> dict[str, Any] | None:
    """The fields of a component or a record; None for a value that has none."""
    if isinstance(value, Component):
        return state_of(value)
    form = component_form(value)
    return by_key(form.parts(value)) if form and form.named else None


def is_code(value: object) -> bool:
    """Whether something is a class or a function. A built-in method, such as `items.append`, is neither."""
    if isinstance(value, BuiltinFunctionType):
        return isinstance(value.__self__, ModuleType)
    return isinstance(value, type | FunctionType)


def _is_default(value: Any, default: Any) -> bool:
    return alike(value, default) or (type(value) is type(default) is frozenset and value == default)
