"""The entities that a model is made of, and the components that a level gives them."""

from __future__ import annotations

import copy
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias
from weakref import WeakKeyDictionary

from tain.assets.models.data import ModelData, Surface, distinct
from tain.components.material import Material
from tain.components.mesh import Mesh, Skin
from tain.components.reflection import Attenuated, Mirror, Reflective
from tain.components.transform import Parent, Transform
from tain.core.entity import Entity, EntityLike
from tain.core.errors import class_given
from tain.core.fields import Field, Reference
from tain.core.schema import ColumnComponent, Component, from_state
from tain.core.world import World

FINISHES = (Material, Mirror, Attenuated, Reflective)
"""The components that mean something only beside a `Mesh`."""

Parts: TypeAlias = tuple[tuple[str, tuple[Any, ...]], ...]
Outfit: TypeAlias = dict[int, dict[type, Any]]  # the components for some of a blueprint's slots


class ModelPart(ColumnComponent):
    """Marks an entity that a `Model` spawned. From what a ray hit, it leads to the entity that has the `Model`.

    Attributes:
        model: That entity.
        name: The name of the object, bone or material in the file, which may be empty.
    """

    model: Reference[Entity, EntityLike] = Reference()
    name: Field[str, str] = Field("", str)


@dataclass(frozen=True, eq=False)
class _Slot:
    name: str
    parent: int | None
    components: dict[type, Component]  # on no entity; each model gets copies
    material_name: str = ""
    joints: tuple[int, ...] = ()


class Blueprint:
    """One slot for each entity of a model: the root that `fit` places, then the file's nodes in their order, then the
    surfaces that need an entity of their own because they are skinned or their node has several.
    """

    def __init__(self, data: ModelData) -> None:
        self._materials: dict[int, Material] = {}
        self.slots = [_Slot("", None, {Transform: Transform()})]
        self._surfaces: dict[int, list[int]] = {}  # the slots that draw each slot's own surfaces
        extra: list[_Slot] = []
        for number, node in enumerate(data.nodes, 1):
            pose = Transform(node.position, scale=node.scale)
            pose.quaternion = node.quaternion
            parent = 0 if node.parent is None else node.parent + 1
            if len(node.surfaces) == 1 and node.skeleton is None:
                drawn = self._drawn(node.surfaces[0])
                self.slots.append(_Slot(node.name, parent, {Transform: pose, **drawn}, node.surfaces[0].material_name))
                self._surfaces[number] = [number]
                continue
            self.slots.append(_Slot(node.name, parent, {Transform: pose}))
            for surface in node.surfaces:
                components, name = {Transform: Transform(), **self._drawn(surface)}, surface.material_name
                joints: tuple[int, ...] = ()
                if node.skeleton and surface.geometry.joints is not None:
                    components[Skin], joints = Skin((), node.skeleton.inverse_binds), node.skeleton.joints
                self._surfaces.setdefault(number, []).append(len(data.nodes) + 1 + len(extra))
                extra.append(_Slot(name, number, components, name, joints))
        self._named: dict[str, list[int]] = {}
        self._children: dict[int | None, list[int]] = {}
        for number, slot in enumerate(self.slots):
            self._named.setdefault(slot.name, []).append(number)
            self._children.setdefault(slot.parent, []).append(number)
        self.slots += extra
        self._painted: dict[str, list[int]] = {}
        for number, slot in enumerate(self.slots):
            if Mesh in slot.components:
                self._painted.setdefault(slot.material_name, []).append(number)

    def _drawn(self, surface: Surface) -> dict[type, Component]:
        if id(surface.material) not in self._materials:
            self._materials[id(surface.material)] = Material(**surface.material)
        return {Mesh: Mesh.of(surface.geometry), Material: self._materials[id(surface.material)]}

    def named(self, name: str) -> list[int]:
        """The slots of the objects with this name; or, if there are none, of the surfaces in this material."""
        return self._named.get(name) or self._painted.get(name, [])

    def _surfaces_of(self, slots: list[int]) -> list[int]:
        """The slots that draw these. For a group with no surface of its own, those are its members'."""
        found, waiting = [], set(slots)
        for slot in range(min(slots, default=0), len(self.slots)):  # parents come before their children
            if slot in waiting:
                own = [slot] if Mesh in self.slots[slot].components else self._surfaces.get(slot, [])
                found += own
                waiting.update(() if own else self._children.get(slot, ()))
        return found

    def outfit(self, finishes: Sequence[Component], parts: Parts) -> Outfit:
        """Which slots get what, given the finishes of the whole model and the components of its named parts."""
        outfit: Outfit = {}
        for slots in self._painted.values() if finishes else ():
            outfit |= {slot: {type(finish): finish for finish in finishes} for slot in slots}
        for name, components in parts:
            for component in components:
                slots, kind = self.named(name), type(component)
                for slot in self._surfaces_of(slots) if kind in FINISHES else slots:
                    worn = outfit.setdefault(slot, {})
                    if kind in (Mirror, Reflective):  # either one takes the other's place
                        worn.pop(Reflective if kind is Mirror else Mirror, None)
                    worn[kind] = component
        return outfit

    def check(self, outfit: Outfit) -> None:
        """Raise if a part cannot take what it is given, as a curved one cannot take a `Mirror`."""
        for number, given in outfit.items():
            slot = self.slots[number]
            try:
                for component in given.values():
                    if isinstance(component, Component):
                        component._check(slot.components | given, None)
            except ValueError as error:
                raise type(error)(f"the model's part {slot.name!r}: {error}") from None

    def build(self, world: World, model: Entity, old: Sequence[Entity]) -> tuple[Entity, ...]:
        """Make an entity for each slot. Old ones of the same names are used again, with what play gave them."""
        old = [entity for entity in old if world.has(entity, ModelPart)]
        spare = dict(zip(distinct([world.get(entity, ModelPart).name for entity in old]), old, strict=True))
        entities: list[Entity] = []
        for slot, key in zip(self.slots, distinct([slot.name for slot in self.slots]), strict=True):
            components: dict[type, Any] = {
                kind: from_state(kind, each._values) for kind, each in slot.components.items()
            }
            components[Parent] = Parent(model if slot.parent is None else entities[slot.parent])
            components[ModelPart] = ModelPart(model, slot.name)
            if slot.joints:
                components[Skin].joints = [entities[node + 1] for node in slot.joints]
            if key in spare:
                entities.append(spare.pop(key))
                for kind in (Skin, Mesh, Material):
                    world.remove(entities[-1], kind)
                for component in components.values():
                    world.add(entities[-1], component)
            else:
                entities.append(world.spawn(*components.values()))
        for entity in spare.values():
            world.despawn(entity)
        return tuple(entities)

    def dress(self, world: World, entities: Sequence[Entity], old: Outfit, new: Outfit, rebuilt: bool) -> None:
        """Change one outfit for another. What is the same in both keeps its state."""
        for number in sorted(old.keys() | new.keys()):
            entity, own = entities[number], self.slots[number].components
            before, after = old.get(number, {}), new.get(number, {})
            if not world.alive(entity):
                continue
            for kind in [kind for kind in reversed(before) if kind not in after]:
                if kind in own:
                    world.add(entity, copy.copy(own[kind]))
                else:
                    world.remove(entity, kind)
            for kind, component in after.items():
                lost = rebuilt and (kind in own or not world.has(entity, kind))
                if lost or before.get(kind) is not component:
                    world.add(entity, _copy(component))


_blueprints: WeakKeyDictionary[ModelData, Blueprint] = WeakKeyDictionary()


def blueprint_of(data: ModelData) -> Blueprint:
    """The one blueprint of a model."""
    if data not in _blueprints:
        _blueprints[data] = Blueprint(data)
    return _blueprints[data]


def to_parts(value: Any) -> Parts:
    """Names with one component or several each, as pairs that hold copies."""
    if not isinstance(value, Mapping | tuple):
        raise TypeError(f'expected names and components, such as {{"Glass": Mirror()}}, not {value!r}')
    given = {name: each if type(each) in (list, tuple) else (each,) for name, each in dict(value).items()}
    for component in (component for components in given.values() for component in components):
        if isinstance(component, type):
            raise class_given(component, "a component")
        if component is None or isinstance(component, str):
            raise TypeError(f"{component!r} is not a component")
    return tuple((name, tuple(map(_copy, components))) for name, components in given.items())


def _copy(component: Any) -> Any:
    return copy.copy(component) if isinstance(component, Component) else copy.deepcopy(component)
