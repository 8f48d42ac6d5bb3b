"""Watching a rehearsal of a level's code, to learn which call made each component and what became of it.

The code that the game runs is never watched, so play and edits pay nothing for this.
"""

from __future__ import annotations

import ast
import inspect
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from functools import cache, partial
from itertools import islice
from pathlib import Path
from types import CodeType, FrameType, MethodType
from typing import Any, NamedTuple, TypeAlias

import esper

from tain.core.entity import Entity
from tain.core.schema import Component, state_of
from tain.core.state.forms import by_key, form_of
from tain.core.world import World

Place: TypeAlias = tuple[str, int | None, int | None]
"""A file, and the line and column at which a call in it ends."""
Calls: TypeAlias = tuple[Place, ...]
"""A call, and those in the level's files that led straight to it, innermost first."""

MOST_FOLLOWED = 1000
"""How often a call may run before it is plainly in a loop, and its callers are no longer noted."""
_CALLING, _RETURNED, _SETTING = "__tain_calling__", "__tain_returned__", "__tain_setting__"
_SPAWNS, _ADDS = {id(World.spawn), id(esper.create_entity)}, {id(World.add), id(esper.add_component)}


class Made(NamedTuple):
    """An object, which this keeps alive, with the calls that made it and the fields that it had then."""

    value: Any
    calls: Calls
    fields: Mapping[str, Any] | None


class Trace:
    """What one run of a level's code did. Objects go by their `id`.

    Attributes:
        runs: How often each call ran, by its `Place`, and by its `Calls`.
        callees: What each call last called.
        spawns: The calls that spawned each entity.
        given: The object that the script gave an entity for a type of component, which may have been copied.
        takers: The entities that each object was given to.
        touched: Where each attribute of an object was last set, or called as a method.
    """

    def __init__(self, world: World, texts: Mapping[Path, bytes]) -> None:
        self._world, self.texts = world, texts
        self.runs = Counter[Place | Calls]()
        self.callees: dict[Place, Any] = {}
        self.made: dict[int, Made] = {}
        self.spawns: dict[Entity, Calls] = {}
        self.given: dict[tuple[Entity, type], Any] = {}
        self.takers: defaultdict[int, list[Entity]] = defaultdict(list)
        self.touched: defaultdict[int, dict[str, Place]] = defaultdict(dict)
        self._files: set[str] = set()
        self._places: dict[tuple[int, int], tuple[CodeType, Place]] = {}
        self._has_fields: Callable[[type], bool] = cache(_has_fields)

    def watch(self, tree: ast.Module, path: Path) -> dict[str, Any]:
        """Have a file's code report here. Returns the built-in names that it then needs."""
        self._files.add(str(path))
        _Reporting(str(path)).visit(tree)
        return {_CALLING: self._calling, _RETURNED: self._returned, _SETTING: self._setting}

    def _calling(self, place: Place, callee: Any) -> Any:
        self.runs[place] += 1
        self.callees[place] = callee
        function, bound = (callee.func, callee.args) if type(callee) is partial else (callee, ())
        if type(function) is MethodType:
            if id(function.__self__) in self.made:
                self._setting(place, function.__self__, getattr(function, "__name__", ""))
            function = function.__func__ if function.__self__ is self._world else None
        if id(function) in _SPAWNS:
            return partial(self._spawning, self._calls(place, inspect.currentframe()), callee, bound)
        return partial(self._adding, callee, bound) if id(function) in _ADDS else callee

    def _returned(self, place: Place, value: Any) -> Any:
        if self._has_fields(type(value)) and id(value) not in self.made:
            fields = _fields_of(value) if self.runs[place] <= MOST_FOLLOWED else None
            self.made[id(value)] = Made(value, self._calls(place, inspect.currentframe()), fields)
        return value

    def _setting(self, place: Place, owner: Any, name: str) -> Any:
        if id(owner) in self.made:
            self.touched[id(owner)].pop(name, None)
            self.touched[id(owner)][name] = place
        return owner

    def _spawning(self, calls: Calls, spawn: Any, bound: tuple[Any, ...], /, *ordered: Any, **named: Any) -> Any:
        entity = spawn(*ordered, **named)
        self.spawns[Entity(entity)] = calls
        self._note_given(Entity(entity), [*bound, *ordered])
        return entity

    def _adding(self, add: Any, bound: tuple[Any, ...], /, *ordered: Any, **named: Any) -> None:
        add(*ordered, **named)
        arguments = [*bound, *ordered, *named.values()]
        self._note_given(self._world.entity(named.get("entity", arguments[0])), arguments)

    def _note_given(self, entity: Entity, arguments: list[Any]) -> None:
        for each in arguments:
            if self._has_fields(type(each)) and self.given.get((entity, type(each))) is not each:
                self.given[entity, type(each)] = each
                self.takers[id(each)].append(entity)

    def _calls(self, place: Place, hook: FrameType | None) -> Calls:
        if self.runs[place] > MOST_FOLLOWED:
            return (place,)
        places, frame = [place], hook and hook.f_back
        while frame and (frame := frame.f_back) and frame.f_code.co_filename in self._files:
            key = id(frame.f_code), frame.f_lasti
            if key not in self._places:
                _, line, _, column = next(islice(frame.f_code.co_positions(), frame.f_lasti // 2, None))
                self._places[key] = frame.f_code, (frame.f_code.co_filename, line, column)
            places.append(self._places[key][1])
        self.runs[tuple(places)] += 1
        return tuple(places)


def _has_fields(kind: type) -> bool:
    form = form_of(kind)
    return form is not None and form.named


def _fields_of(value: Any) -> Mapping[str, Any]:
    form = form_of(type(value))
    return state_of(value) if isinstance(value, Component) or form is None else by_key(form.parts(value))


class _Reporting(ast.NodeTransformer):
    """Makes `f(x)` into `returned(place, calling(place, f)(x))`, and `a.b = c` into `setting(place, a, "b").b = c`."""

    def __init__(self, file: str) -> None:
        self._file = file

    def visit_Call(self, node: ast.Call) -> ast.expr:
        self.generic_visit(node)
        node.func = self._report(_CALLING, node, node.func)
        return self._report(_RETURNED, node, node)

    def visit_Attribute(self, node: ast.Attribute) -> ast.expr:
        self.generic_visit(node)
        if isinstance(node.ctx, ast.Store):
            node.value = self._report(_SETTING, node, node.value, ast.copy_location(ast.Constant(node.attr), node))
        return node

    def _report(self, hook: str, node: ast.expr, *arguments: ast.expr) -> ast.expr:
        place: Any = self._file, node.end_lineno, node.end_col_offset
        name, constant = (ast.copy_location(each, node) for each in (ast.Name(hook, ast.Load()), ast.Constant(place)))
        return ast.copy_location(ast.Call(name, [constant, *arguments], []), node)
