"""The player's settings, such as the volume and the keys, which loading a game leaves as they are."""

from __future__ import annotations

from typing import Any

from tain.components.actions import Actions
from tain.core.rewrite import Rewrite
from tain.core.schema import Component, from_state, schema_of, state_of
from tain.core.world import World
from tain.scripts.running_level import level_of


class PersonalSettings:
    """Notes each `personal` field that is not as the running level declared it."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._chosen: list[tuple[int, str | None, Component, dict[str, Any]]] = []
        self.homeless: list[Component] = []
        """After `keep`, the settings for which the loaded game has no entity."""
        level = level_of(world)
        for kind in [kind for kind in world.kinds() if issubclass(kind, Component)]:
            personal = [name for name, field in schema_of(kind).items() if field.personal]
            for entity, (component,) in world.query(kind) if personal else ():
                declared = level.edition.declaration.entities.get(entity) if level else None
                given = declared.parts[kind].fields() if declared and kind in declared.parts else None
                state = state_of(component)
                chosen = {name: state[name] for name in personal if given is None or state[name] != given[name]}
                if kind is Actions and given and chosen:
                    chosen["bindings"] = tuple(pair for pair in chosen["bindings"] if pair not in given["bindings"])
                if chosen:
                    self._chosen.append((entity, world.name(entity), from_state(kind, state), chosen))

    def keep(self, rewrite: Rewrite) -> None:
        """Give the loaded game the player's choices."""
        world = self._world
        for entity, name, mine, chosen in self._chosen:
            loaded: dict[int, Any] = {each: component for each, (component,) in world.query(type(mine))}
            if isinstance(mine, Actions):
                for actions in loaded.values():  # only those that it has: it may be a game without, say, a car's
                    keys = {action: dict(chosen["bindings"]).get(action, keys) for action, keys in actions.bindings}
                    rewrite.write(actions, {"bindings": tuple(keys.items())})
            elif loaded:
                place = world.entity(name) if name and world.alive(name) else entity
                rewrite.write(loaded.get(place) or loaded[max(loaded)], chosen)
            elif all(field.personal for field in schema_of(type(mine)).values()):
                self.homeless.append(mine)
