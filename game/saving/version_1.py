"""Bringing saves and recordings of version 1 to the form of version 2."""

from __future__ import annotations

import array
import hashlib
from base64 import b64encode
from collections import defaultdict, deque
from collections.abc import Mapping
from typing import Any

from tain.core import limits
from tain.core.entity import Entity
from tain.core.state.classes import field_names
from tain.declared.outline import Outline
from tain.saving.document import typed
from tain.scripts.names import Names


def migrate_save(document: dict[str, Any]) -> dict[str, Any]:
    """It holds the whole game, and of the declaration only each entity's name and a digest of its statement."""
    (words, gauss), level = document["random"], document["level"]
    limits.SAVE_ENTITIES.check(len(document["entities"]))
    entities = []
    for each in typed(document["entities"], list):
        values = list(map(_value, typed(each["components"], list)))
        aliases = each.get("aliases") or [None] * len(values)
        components = [
            {"value": value} | ({"as": alias} if alias else {}) for value, alias in zip(values, aliases, strict=True)
        ]
        entities.append({"id": each["id"], "name": each["name"], "components": components})
    delivered, emitted = (list(map(_value, typed(each, list))) for each in document["events"])
    declared = [[entity, name, number, None] for number, (entity, name, _) in enumerate(document["declared"])]
    clock = [document["steps"], False, 1, None]
    present = {each["id"] for each in entities}
    return _tables(document) | {
        "level": level
        if level is None or "shipped" in level
        else {"path": [level["folder"], level["file"]], "depth": 1},
        "steps": document["steps"],
        "next_id": document["next_id"],
        "random": [gauss, {"bytes": b64encode(array.array("I", words).tobytes()).decode()}],
        "whole": True,
        "declared": {"sites": [[digest] for _, _, digest in document["declared"]], "parts": [], "entities": declared},
        "despawned": [entity for entity, *_ in declared if entity not in present],
        "entities": entities,
        "rows": [each["id"] for each in entities],
        "rest": {"delivered": delivered, "emitted": emitted, "added": [], "removed": [], "kept": [], "clock": clock},
    }


def migrate_recording(document: dict[str, Any]) -> dict[str, Any]:
    """It does not say what was loaded, so its replay loads what it has saved, or else what is on the disk."""
    for run in typed(document["runs"], list):
        writes = typed(run.get("writes", []), list)
        run["writes"] = [[entity, name, _fields(name, fields)] for entity, name, fields in writes]
    return document | _tables(document) | {"loads": None}


def pair_by_statement(saved: Mapping[Entity, Outline], now: Mapping[Entity, Outline]) -> dict[Entity, Entity]:
    """The saved id for each of today's entities: by name, by statement, and then in order if as many are left."""
    waiting: defaultdict[object, deque[Entity]] = defaultdict(deque)
    for entity, each in saved.items():
        waiting[each.name or each.site.text].append(entity)
    pairs = {}
    for entity, each in now.items():
        digest = hashlib.sha1("\n".join(["Store.spawn", *each.site.text]).encode(), usedforsecurity=False).hexdigest()
        if found := waiting[each.name or (digest[:8],)]:
            pairs[entity] = found.popleft()
    old_rest = sorted(entity for key, left in waiting.items() if isinstance(key, tuple) for entity in left)
    new_rest = [entity for entity, each in now.items() if each.name is None and entity not in pairs]
    return pairs | dict(zip(new_rest, old_rest, strict=True)) if len(old_rest) == len(new_rest) else pairs


def _tables(document: dict[str, Any]) -> dict[str, Any]:
    shared = [
        {"kind": kind, "parts": {name: _value(part) for name, part in typed(parts, dict).items()}}
        for kind, parts in typed(document["shared"], list)
    ]
    return {"shared": shared, "objects": [], "homes": []}


def _fields(class_name: str, fields: Any) -> dict[str, Any]:
    """Some of the engine's fields have since lost the underscore that they began with."""
    known = field_names(Names(None).find(class_name)) if typed(class_name, str).startswith("tain:") else frozenset()
    return {
        name[1:] if name[1:] in known and name[0] == "_" else name: _value(each)
        for name, each in typed(fields, dict).items()
    }


def _value(data: Any) -> Any:
    if isinstance(data, list):
        return {"of": "list", "parts": list(map(_value, data))}
    if not isinstance(data, dict):
        return data
    ((tag, content),) = data.items()
    if tag == "tuple":
        return list(map(_value, typed(content, list)))
    if tag in ("set", "frozenset"):
        return {"of": tag, "parts": [0, "", *map(_value, typed(content, list))]}
    if tag in ("dict", "counter"):
        keys, values = [key for key, _ in content], [value for _, value in content]
        return {"of": "dict" if tag == "dict" else "Counter", "parts": list(map(_value, keys + values))}
    if tag == "deque":
        return {"of": "deque", "parts": [content[1], *map(_value, typed(content[0], list))]}
    if tag == "array":
        number_type, shape, text = content
        return {"of": "generic" if shape is None else "ndarray", "parts": [number_type, shape or [], {"bytes": text}]}
    if tag == "enum":
        return {"of": content[0], "fields": {"name": content[1]}}
    if tag == "object":
        name, fields, *others = content
        extras = {f"+{key}": _value(each) for other in others for key, each in typed(other, dict).items()}
        return {"of": name, "fields": _fields(name, fields) | extras}
    return data
