"""Saving a game to a file, and loading it."""

from __future__ import annotations

import ast
import copy
import hashlib
import os
import re
from collections import defaultdict, deque
from collections.abc import Callable, Iterable
from itertools import count
from pathlib import Path
from typing import Any

from tain.components.transform import Parent
from tain.core import limits
from tain.core.entity import Entity
from tain.core.fields import to_integer
from tain.core.folders import PathLike
from tain.core.frozen import Thaw
from tain.core.schema import Component
from tain.saving.document import SaveError, read_document, reading, typed, write_document
from tain.saving.values import Reader, Writer
from tain.scripts.draft import collector_paused
from tain.scripts.finding import shipped_levels
from tain.scripts.running_level import RunningLevel
from tain.scripts.world import World

VERSION = 1
_ADVICE = "State is dataclasses of plain values, vectors, arrays, enums and entities"

Roster = list[tuple[int, str | None, str]]  # each declared entity's id, name and a digest of its spawning statement


def save_folder(game_name: str) -> Path:
    """The folder where a game keeps this user's progress, made if need be.

    It is under the system's place for application data, or under `$TAIN_SAVE_FOLDER` if that is set.
    """
    if not re.fullmatch(r"\w([\w .+'-]*\w)?", game_name):
        raise ValueError(f"a game's name is letters, digits, spaces and dashes, such as 'Coin Rush', not {game_name!r}")
    from platformdirs import user_data_path

    folder = Path(os.environ.get("TAIN_SAVE_FOLDER") or user_data_path("tain", appauthor=False)) / game_name
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def save_game(world: World, path: PathLike) -> None:
    """Write all of a world's state to a file, which is replaced whole or not at all.

    Inside a system, it saves when the step ends. It does nothing while a rewind or a recording replays steps.
    Raises `SaveError`, naming the field, if a component holds something that is not data.
    """
    if not world.replaying:
        file = Path(path).expanduser().absolute()
        _when_at_rest(world, lambda world: write_document(file, "save", VERSION, _written(world)))


def load_game(world: World, path: PathLike) -> None:
    """Put a world in the state that `save_game` wrote, changing level if the save is of another.

    Inside a system, it loads when the step ends; inside `setup`, when the level has started. Raises `SaveError` for a
    file that is missing, damaged or too new, and the world is then as it was.
    """
    file = Path(path).expanduser().absolute()
    document = read_document(file, "save", VERSION)

    def load(world: World) -> None:
        before = world.snapshot()
        try:
            with reading(file, "save"):
                level = _other_level(world, document["level"])
            if level is not None:
                world.change_level(level)
            with reading(file, "save"), collector_paused():
                _read_into(world, document)
        except BaseException:
            jumps = world.jumps
            world.restore(before)
            world.jumps = jumps
            raise
        world.jumps += 1
        if isinstance(world.level, RunningLevel):
            world.level.forget_removed()

    _when_at_rest(world, load)


def _when_at_rest(world: World, action: Callable[[World], None]) -> None:
    if world.after_setup is not None:
        world.after_setup.append(action)
    else:
        world.after_step(lambda: action(world))


def _written(world: World) -> dict[str, Any]:
    writer, entities = Writer(world), []
    limits.SAVE_ENTITIES.check(len(world.registry.records))
    try:
        for entity in world.entities():
            record = world.record(entity)
            where = repr(record.name) if record.name else f"entity {entity}"
            written = {"id": int(entity), "name": record.name, "components": list(map(writer.value, record.values()))}
            if any(kind is not type(component) for kind, component in record.items()):
                written["aliases"] = list(map(writer.names.name, record))
            entities.append(written)
        where = "an event"
        events = [list(map(writer.value, each)) for each in (world.delivered, world.emitted)]
    except SaveError as error:
        raise SaveError(f"cannot save {where}: {'it ' * str(error).startswith('holds')}{error}. {_ADVICE}") from None
    level, (_, generator, gauss) = world.level, world.random.getstate()
    return {
        "level": level and _level_name(level.path),
        "steps": world.steps,
        "next_id": world.registry.ids.upcoming,
        "random": [generator, gauss],
        "declared": _roster(world),
        "shared": writer.shared,
        "entities": entities,
        "events": events,
    }


def _level_name(path: Path) -> dict[str, str]:
    path = path.resolve()
    shipped = [name for name, file in shipped_levels().items() if file == path]
    return {"shipped": shipped[0]} if shipped else {"file": path.name, "folder": path.parent.name}


def _other_level(world: World, named: Any) -> Path | None:
    """The level that a save is of, unless it is the one running. Only the game's own levels can be named."""
    if named is None or (world.level is not None and _level_name(world.level.path).get("file", 0) == named.get("file")):
        return None
    if "shipped" in named:
        path = shipped_levels()[named["shipped"]]
        return None if world.level is not None and world.level.path.resolve() == path else path
    name: str = typed(named["file"], str)
    if world.folder is not None and Path(name).name == name:
        near = [each for each in (world.folder.parent, *world.folder.glob("*/")) if each.name == named["folder"]]
        for path in (folder / name for folder in (*near, world.folder)):
            if os.path.isfile(path) and _is_level(path):
                return path
    raise SaveError(f"it is of the level {name!r}, which this game does not have; load that level first")


def _is_level(path: Path) -> bool:
    try:
        statements = ast.parse(path.read_bytes()).body if path.suffix == ".py" else []
    except SyntaxError:
        return False
    return any(isinstance(each, ast.FunctionDef) and each.name == "setup" for each in statements)


def _roster(world: World) -> Roster:
    declared = world.level.roster if isinstance(world.level, RunningLevel) else {}
    texts = {site.text for _, site in declared.values()}
    digests = {text: hashlib.sha1("\n".join(text).encode(), usedforsecurity=False).hexdigest()[:8] for text in texts}
    return [(int(entity), name, digests[site.text]) for entity, (name, site) in declared.items()]


def _pair_rosters(saved: Roster, now: Roster) -> dict[int, Entity]:
    """Today's id for each declared entity of a save: by name, by statement, and then in order if as many are left."""
    waiting: defaultdict[object, deque[int]] = defaultdict(deque)
    for entity, name, digest in now:
        waiting[name or (digest,)].append(entity)
    pairs = {old: Entity(found.popleft()) for old, name, digest in saved if (found := waiting[name or (digest,)])}
    taken = set(pairs.values())
    old_rest = [entity for entity, name, _ in saved if name is None and entity not in pairs]
    new_rest = [Entity(entity) for entity, name, _ in now if name is None and entity not in taken]
    return pairs | dict(zip(old_rest, new_rest, strict=True)) if len(old_rest) == len(new_rest) else pairs


def _read_into(world: World, document: dict[str, Any]) -> None:
    """Build the saved world apart, and then restore it: so systems that captured a component keep working."""
    entities, roster = typed(document["entities"], list), _roster(world)
    limits.SAVE_ENTITIES.check(len(entities))
    saved_roster = [(_id(entity), name, typed(digest, str)) for entity, name, digest in document["declared"]]
    ids, declared = _pair_rosters(saved_roster, roster), {entity for entity, _, _ in roster}
    unused = count(max(_id(document["next_id"]), max(declared, default=0) + 1))
    next_id = _id(document["next_id"])

    def today(entity: int) -> Entity:
        if entity not in ids:
            ids[entity] = Entity(next(unused) if entity in declared else entity)
        return ids[entity]

    loaded, reader = World(), Reader(world, document["shared"], today)
    for each in entities:
        if _id(each["id"]) >= next_id:
            raise ValueError(f"entity {each['id']} is past next_id")
        components = [
            (kind and reader.names.find(kind), reader.value(data))
            for kind, data in zip(
                each.get("aliases") or [None] * len(each["components"]), each["components"], strict=True
            )
            if not (isinstance(data, dict) and "object" in data and reader.names.find(data["object"][0]) is None)
        ]
        _place(loaded, today(each["id"]), each["name"], components)
    paired, names = set(ids.values()), {name for _, name, _ in saved_roster}
    newcomers = [Entity(each) for each, name, _ in roster if name and each not in paired and name not in names]
    _carry_over(world, loaded, newcomers)
    _check_and_link(loaded)
    loaded.delivered, loaded.emitted = (
        [reader.value(event) for event in typed(each, list)] for each in document["events"]
    )
    loaded.steps, loaded.registry.ids.upcoming = _id(document["steps"], low=0), next(unused)
    generator, gauss = document["random"]
    loaded.random.setstate((3, tuple(generator), gauss))
    loaded.snapshot().put_back(world, Thaw(copying=True))


def _id(value: Any, low: int = 1) -> int:
    if to_integer(typed(value, int), low=low) >= 1 << 52:  # columns hold ids as floats
        raise ValueError(f"{value} is too large")
    return int(value)


def _place(world: World, entity: Entity, name: Any, components: Iterable[tuple[type | None, Any]]) -> None:
    registry = world.registry
    if entity in registry.records or (name is not None and typed(name, str) in registry.names):
        raise ValueError(f"entity {entity} is there twice")
    record = registry.create(entity, name)
    for kind, component in components:
        if component is None or isinstance(component, list | str) or (kind or type(component)) in record:
            raise ValueError(f"entity {entity} has something that is not a component")
        registry.attach(record, kind or type(component), component)


def _carry_over(world: World, loaded: World, newcomers: list[Entity]) -> None:
    """Keep the named entities that the level has gained since the save, which its code may count on."""
    for entity in newcomers:
        record = world.registry.records.get(entity)
        if record is not None and entity not in loaded.registry.records and record.name not in loaded.registry.names:
            _place(loaded, entity, record.name, [(kind, copy.copy(each)) for kind, each in record.items()])
            newcomers += world.children(entity)
    for entity in newcomers:
        if loaded.has(entity, Parent) and not loaded.alive(loaded.get(entity, Parent).entity):
            loaded.despawn(entity)


def _check_and_link(world: World) -> None:
    records = world.registry.records
    for record in records.values():
        for component in record.values():
            if isinstance(component, Component) and not record.keys() >= set(component._needs):
                raise ValueError(f"entity {record.entity} lacks what its {type(component).__name__} needs")
        if Parent in record:
            world.registry.link(record.entity, records[typed(record[Parent].entity, Entity)].entity)
    roots = [record.entity for record in records.values() if record.entity not in world.registry.parents]
    if len(world.registry.family(roots)) != len(records):
        raise ValueError("its entities' parents make a cycle")
    for record in records.values():
        for kind, component in record.items():
            if kind is not Parent and isinstance(component, Component) and component._has_hooks:
                component._check(record, record)
