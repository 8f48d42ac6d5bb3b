"""A griffe extension for the reference. A component has no `__init__` to read, so it is described by its fields."""

import inspect
import math

import griffe

import tain
from tain import Color, Component, Flag, Integer, Number, Paint, Vector
from tain.components.character import Keys
from tain.components.material import Map
from tain.core.fields import REQUIRED, Choice, Field, Reference, Size

_KINDS = {
    Flag: "True or False",
    Integer: "A whole number",
    Keys: "A key's name, or several",
    Map: "A path, an array or a `Texture`",
    Number: "A number",
    Paint: "A colour",
    Reference: "An entity or its name",
    Size: "One number or three",
    Vector: "Three numbers",
}


class Fields(griffe.Extension):
    """Gives a signature to each class that has no `__init__`, and to each component a table of its fields."""

    def on_class(self, *, cls: griffe.Class, **_):
        kind = getattr(tain, cls.name, None)
        if "__init__" in cls.members or getattr(kind, "__module__", None) != cls.module.path:
            return
        if "__new__" in cls.members:
            _sign(cls, list(cls["__new__"].parameters)[1:])
        elif issubclass(kind, tuple):
            fields = (cls[name] for name in kind._fields)
            _sign(cls, [griffe.Parameter(each.name, annotation=each.annotation, default=each.value) for each in fields])
        elif issubclass(kind, Component) and kind._arguments:
            _describe_component(cls, kind)


def _sign(cls, parameters):
    cls.set_member(
        "__init__", griffe.Function("__init__", parameters=griffe.Parameters(griffe.Parameter("self"), *parameters))
    )


def _describe_component(cls, kind):
    meanings = {name: text for base in reversed(kind.__mro__) for name, text in _attributes(base).items()}
    parameters, rows = [], ["| Field | Takes | Meaning |", "|---|---|---|"]
    for name, parameter in inspect.signature(kind).parameters.items():
        field = kind._arguments[name]
        parameters.append(griffe.Parameter(name, kind=griffe.ParameterKind[parameter.kind.name.lower()]))
        parameters[-1].default = _default(field)
        rows.append(f"| `{name}` | {_takes(field, cls[name].annotation)} | {meanings.get(name, '')} |")
    _sign(cls, parameters)
    prose = cls.docstring.value.partition("\nAttributes:")[0]
    cls.docstring = griffe.Docstring("\n".join([prose, "", *rows]), parent=cls)


def _attributes(kind):
    sections = griffe.Docstring(kind.__doc__ or "").parse("google", warnings=False)
    listed = (each for section in sections if section.kind.value == "attributes" for each in section.value)
    return {each.name: " ".join(each.description.split()).replace("|", r"\|") for each in listed}


def _default(field):
    if field.default is REQUIRED:
        return None
    if isinstance(field.default, Color):
        return "'#{:02x}{:02x}{:02x}'".format(*(round(255 * channel) for channel in field.default))
    return _shown(field.default)


def _shown(value):
    if isinstance(value, tuple):
        return repr(value) if len(value) < 2 else f"({', '.join(map(_shown, value))})"
    return f"{value:g}" if isinstance(value, float) else repr(value)


def _takes(field, annotation):
    if type(field) is Field:  # annotated as Field[what it reads as, what it takes]
        return f"`{annotation.slice.elements[1]}`"
    if isinstance(field, Choice):
        return ", ".join(f'`"{option}"`' for option in field.options)
    most = field.limit.most if getattr(field, "limit", None) else getattr(field, "high", math.inf)
    bounds = {"≥": getattr(field, "low", math.inf), ">": getattr(field, "above", math.inf), "≤": most}
    words = next((words for kind, words in _KINDS.items() if isinstance(field, kind)), "")
    return ", ".join([words, *(f"{sign}&nbsp;{bound:g}" for sign, bound in bounds.items() if math.isfinite(bound))])
