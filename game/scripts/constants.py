"""The objects that a level's modules hold, which its components may come to hold too."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from enum import Enum
from itertools import islice
from types import ModuleType
from typing import Any

from tain.core.immutable import Immutable
from tain.core.libraries import is_own
from tain.core.state.forms import LIBRARY_FORMS, form_of
from tain.declared.declaration import Constant
from tain.declared.steps import steps

_MOST_CONSTANTS = 1000  # that are looked at in one list or dict


def constants_of(modules: Mapping[str, ModuleType]) -> dict[Constant, Any]:
    """The assets and the instances of a game's classes that its modules hold, by name or in a list or dict."""
    found: dict[Constant, Any] = {}
    for module_name, module in modules.items():
        for name, value in vars(module).items():
            if not name.startswith("__"):
                found |= {(module_name, name + suffix): each for suffix, each in _constants_in(value)}
    return found


def _constants_in(value: Any) -> Iterator[tuple[str, Any]]:
    """A global that is a constant, or else its items that are, each with what follows the global's name."""
    if _is_constant(value):
        yield "", value
    elif type(value) in (dict, list, tuple):
        items = value.items() if type(value) is dict else value
        form, first = LIBRARY_FORMS[type(value)], type(value)(islice(items, _MOST_CONSTANTS))
        yield from ((f"[{step}]", each) for step, each in steps(form, form.parts(first)).items() if _is_constant(each))


def _is_constant(value: object) -> bool:
    form = form_of(type(value))
    return isinstance(value, Immutable) or bool(
        form and form.named and is_own(type(value)) and not isinstance(value, Enum)
    )
