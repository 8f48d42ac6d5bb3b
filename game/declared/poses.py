"""How a `Transform` merges: by axis, and less what ready-made motion has done to it."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any

from tain.components.motion import Bounce, Orbit
from tain.components.transform import Transform
from tain.core.record import Record
from tain.core.rewrite import write_fields
from tain.core.state.image import alike
from tain.core.vector import Vec3
from tain.declared.declaration import Declared

_POSE = ("position", "quaternion", "_angles", "_aim", "_aimed")


def edited(record: Record, was: Mapping[str, Any], now: Mapping[str, Any], values: dict[str, Any]) -> dict[str, Any]:
    """The values to set for an edit. Position and scale merge by axis, but a pose that looks at a point only whole."""
    live, lift = record[Transform], _lift(record)
    if now["_aimed"] and not values.keys().isdisjoint(_POSE):
        values |= {name: now[name] for name in _POSE} | {"position": now["position"] + lift}
    elif "position" in values:
        values["position"] = _by_axis(
            live.position, now["position"] + lift, _edited_axes(was["position"], now["position"])
        )
    if "scale" in values:
        values["scale"] = _by_axis(live.scale, now["scale"], _edited_axes(was["scale"], now["scale"]))
    return values


def after_removing(record: Record, kind: type, declared: Declared) -> None:
    """An entity whose orbit is edited away goes where it is declared, since every axis was the orbit's doing."""
    if kind is Orbit and Transform in declared.parts and Transform in record:
        write_fields(record[Transform], {"position": _declared(declared) + _lift(record)})


def unmoved_axes(record: Record, declared: Declared) -> list[bool]:
    """For each axis, whether an entity is where it was declared, but for its `Bounce` and its `Orbit`."""
    rest = record[Transform].position - _lift(record)
    circling = Orbit in record and Orbit in declared.parts
    return [circling or math.isclose(*pair, abs_tol=1e-6) for pair in zip(rest, _declared(declared), strict=True)]


def after_patch(record: Record, declared: Declared, unmoved: list[bool]) -> None:
    """Along the axes that play left alone, put a loaded entity where today's script has it."""
    live = record[Transform]
    write_fields(live, {"position": _by_axis(live.position, _declared(declared) + _lift(record), unmoved)})
    if Orbit in record:
        record[Orbit].place()


def _declared(declared: Declared) -> Vec3:
    position: Vec3 = (declared.parts[Transform].fields() or {})["position"]
    return position


def _lift(record: Record) -> tuple[float, float, float]:
    return -0.0, record[Bounce].lift if Bounce in record else -0.0, -0.0  # adding 0.0 would change a -0.0


def _edited_axes(was: Vec3, now: Vec3) -> list[bool]:
    return [not alike(*pair) for pair in zip(was, now, strict=True)]


def _by_axis(live: Vec3, declared: Vec3, taken: Any) -> list[float]:
    return [theirs if take else ours for ours, theirs, take in zip(live, declared, taken, strict=True)]
