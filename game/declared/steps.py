"""The way to an object inside a component, in steps whose names hold from one version of a script to the next."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from typing import Any

from tain.core.state.forms import ATOMS, Form, Parts, form_of
from tain.core.state.image import is_plain
from tain.declared.declaration import Declaration, DeclaredPart, Held

Steps = Mapping[str, Any]

_LONGEST = 200  # characters of a step's name


def inside(declaration: Declaration, holder: Any) -> Steps:
    """What each step from a declared object, or from a `DeclaredPart`, leads to, as that was declared."""
    if isinstance(holder, DeclaredPart):
        return holder.fields() or inside(declaration, holder.component)
    if id(holder) in declaration.held:
        _, form, parts = declaration.held[id(holder)]
        return steps(form, parts, declaration.held)
    fixed = form_of(type(holder))
    return steps(fixed, fixed.parts(holder), declaration.held) if fixed and fixed.fill is None else {}


def steps(form: Form, parts: Parts, held: Mapping[int, Held] = {}) -> Steps:
    """The objects among some parts, each by a name that an edit of numbers, or of its neighbours, leaves alone."""
    head, items = parts[: form.head], parts[form.head :]
    keys, values = (items[: len(items) // 2], items[len(items) // 2 :]) if form.keyed else (items, items)
    found = {f"head {place}": each for place, each in enumerate(head) if not is_plain([each])}
    counts = Counter[str]()
    for key, value in () if is_plain(values) else zip(keys, values, strict=True):
        if type(value) not in ATOMS:
            name = key if form.named else repr(key) if form.keyed and is_plain([key]) else _likeness(key, held)
            found[f"{name}#{counts[name]}" if counts[name] else name] = value
            counts[name] += 1
    return found


def _likeness(item: Any, held: Mapping[int, Held]) -> str:
    """Its class and its first text, such as a weapon's name. One that cannot change and has none goes by its values."""
    form = form_of(type(item))
    if form is None or not form.named:
        return type(item).__name__
    parts = held[id(item)][2] if id(item) in held else form.parts(item)  # play may have changed the text since
    values = parts[len(parts) // 2 :]
    texts = [each for each in values if type(each) is str][:1]
    if not texts and form.fill is None:
        texts = [repr(each) for each in values if is_plain([each])]
    return ",".join([type(item).__name__, *texts])[:_LONGEST]
