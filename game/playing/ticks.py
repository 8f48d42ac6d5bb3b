"""All that comes into a step from outside: the input, and what was written to components since the step before."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from tain.components.camera import Camera
from tain.components.transform import Parent, Transform
from tain.core.entity import Entity
from tain.core.input import Reading
from tain.core.schema import Component, state_of
from tain.core.world import World
from tain.declared.merge import write_fields

_FEW = 32  # a type with more components than this is followed on cameras only


class Write(NamedTuple):
    """Fields that were set between two steps, as camera controls set the camera's pose."""

    entity: Entity
    kind: type[Component]
    values: dict[str, Any]


class Tick(NamedTuple):
    """What it takes to run one step again."""

    reading: Reading
    writes: tuple[Write, ...] = ()

    def play(self, world: World) -> None:
        """Run the step."""
        for entity, kind, values in self.writes:
            component = world.try_get(entity, kind)
            if component is not None:
                write_fields(component, {name: value for name, value in values.items() if name in kind._fields})
        world.step_with(self.reading)


class WriteLog:
    """Finds what is written between steps. It costs next to nothing until something is."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._written: set[Any] = set()  # the types that have been written to so far
        self.missed = False
        """Set when something changed between steps that a `Write` cannot hold, such as a spawn."""
        self.step_ended()

    def step_ended(self) -> None:
        """Note how things stand."""
        registry = self._world.registry
        self._values, self._members = registry.value_stamps.copy(), registry.member_stamps.copy()
        self._before = {(entity, kind): _raw(each) for kind in self._written for entity, each in self._followed(kind)}

    def since(self) -> tuple[Write, ...]:
        """What has been written since `step_ended`."""
        registry = self._world.registry
        if registry.value_stamps == self._values:
            return ()
        writes: list[Write] = []
        self.missed |= registry.member_stamps != self._members
        for kind, stamp in registry.value_stamps.items():
            if stamp != self._values.get(kind) and issubclass(kind, Component) and kind is not Parent:
                self._written.add(kind)
                count = len(writes)
                for entity, component in self._followed(kind):
                    before, now = self._before.get((entity, kind)), _raw(component)
                    if before != now:
                        values = state_of(component)
                        if isinstance(before, dict):
                            values = {name: values[name] for name in now if (name, now[name]) not in before.items()}
                        writes.append(Write(entity, kind, values))
                self.missed |= len(writes) == count
        return tuple(writes)

    def _followed(self, kind: type[Component]) -> Iterator[tuple[Entity, Component]]:
        registry = self._world.registry
        members = registry.members.get(kind, set())
        if kind is Transform or len(members) > _FEW:
            members = members & registry.members.get(Camera, set())
        for entity in members:
            record = registry.records[entity]
            yield record.entity, record[kind]


def _raw(component: Component) -> Any:
    """A component's state, in the form that is quickest to take and compare."""
    table = component._table
    return component._values.copy() if table is None else table.numbers[:, component._row].tobytes()
