"""Which entities a model is made of, and which components a level gives them."""

from __future__ import annotations

import copy
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias
from weakref import WeakKeyDictionary

from tain.assets.models.data import ModelData, Surface
from tain.components.camera import Camera
from tain.components.lighting import DirectionalLight, PointLight, SpotLight
from tain.components.material import Material
from tain.components.mesh import Mesh, Morph, Skin
from tain.components.reflection import Attenuated, Mirror, Reflective
from tain.components.transform import Transform
from tain.core.entity import Entity, EntityLike
from tain.core.errors import class_given
from tain.core.fields import Field, Reference
from tain.core.schema import ColumnComponent, Component, check_beside, from_state, schema_of, state_of

FINISHES = (Material, Mirror, Attenuated, Reflective)
"""The components that mean something only beside a `Mesh`."""

LIGHTS: Mapping[str, type[Component]] = {"directional": DirectionalLight, "point": PointLight, "spot": SpotLight}

Fixtures: TypeAlias = tuple[tuple[int, Component], ...]  # a file's lights and camera, each with its slot
Parts: TypeAlias = tuple[tuple[str, tuple[Any, ...]], ...]
Overrides: TypeAlias = dict[int, dict[type, Any]]  # the components for some of a blueprint's slots


class ModelPart(ColumnComponent):
    """Marks an entity that a `Model` spawned. From what a ray hit, it leads to the entity that has the `Model`.

    Attributes:
        model: That entity.
        name: The name of the object, bone or material in the file, which may be empty.
    """

    model: Reference[Entity, EntityLike] = Reference()
    name: Field[str, str] = Field("", str)


@dataclass(frozen=True, eq=False)
class Slot:
    """What one of a model's entities starts with. `parent` is the number of an earlier slot."""

    name: str
    parent: int | None
    components: dict[type, Component]  # on no entity; each model gets copies
    material_name: str = ""
    joints: tuple[int, ...] = ()

    def copies(self) -> dict[type, Any]:
        """Components of its own for one more entity."""
        return {kind: from_state(kind, state) for kind, state in self._states.items()}

    @cached_property
    def _states(self) -> dict[type, dict[str, Any]]:
        """Fields at their defaults are left out, since a spawn costs by the field."""
        return {
            kind: {name: value for name, value in state_of(each).items() if value != schema_of(kind)[name].default}
            for kind, each in self.components.items()
        }


class Blueprint:
    """One slot for each entity of a model: the root that `fit` places, then the file's nodes in their order, then the
    surfaces that need an entity of their own because they are skinned or their node has several.
    """

    def __init__(self, data: ModelData) -> None:
        self._materials: dict[int, Material] = {}
        self.slots = [Slot("", None, {Transform: Transform()})]
        self._surfaces: dict[int, list[int]] = {}  # the slots that draw each slot's own surfaces
        extra: list[Slot] = []
        for number, node in enumerate(data.nodes, 1):
            pose = Transform(node.position, scale=node.scale)
            pose.quaternion = node.quaternion
            own: dict[type, Component] = {Transform: pose}
            if node.morph_weights:
                own[Morph] = Morph(node.morph_weights, node.morph_names)
            parent = 0 if node.parent is None else node.parent + 1
            if len(node.surfaces) == 1 and node.skeleton is None:
                drawn = self._drawn(node.surfaces[0])
                self.slots.append(Slot(node.name, parent, own | drawn, node.surfaces[0].material_name))
                self._surfaces[number] = [number]
                continue
            self.slots.append(Slot(node.name, parent, own))
            for surface in node.surfaces:
                components, name = {Transform: Transform(), **self._drawn(surface)}, surface.material_name
                joints: tuple[int, ...] = ()
                if node.skeleton and surface.geometry.joints is not None:
                    components[Skin], joints = Skin((), node.skeleton.inverse_binds), node.skeleton.joints
                self._surfaces.setdefault(number, []).append(len(data.nodes) + 1 + len(extra))
                extra.append(Slot(name, number, components, name, joints))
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

    def overrides(self, finishes: Sequence[Component], parts: Parts, fixtures: Fixtures = ()) -> Overrides:
        """Which slots get what, given the whole model's finishes, its named parts' components and its fixtures."""
        overrides: Overrides = {}
        for slots in self._painted.values() if finishes else ():
            overrides |= {slot: {type(finish): finish for finish in finishes} for slot in slots}
        for slot, fixture in fixtures:
            overrides.setdefault(slot, {})[type(fixture)] = fixture
        for name, components in parts:
            for component in components:
                slots, kind = self.named(name), type(component)
                for slot in self._surfaces_of(slots) if kind in FINISHES else slots:
                    worn = overrides.setdefault(slot, {})
                    if kind in (Mirror, Reflective):  # either one takes the other's place
                        worn.pop(Reflective if kind is Mirror else Mirror, None)
                    worn[kind] = component
        return overrides

    def check(self, overrides: Overrides) -> None:
        """Raise if a part cannot take what it is given, as a curved one cannot take a `Mirror`."""
        for number, given in overrides.items():
            slot = self.slots[number]
            try:
                for component in given.values():
                    if isinstance(component, Component):
                        check_beside(component, slot.components | given)
            except ValueError as error:
                raise type(error)(f"the model's part {slot.name!r}: {error}") from None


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
    return tuple((name, tuple(map(copy_of, components))) for name, components in given.items())


def fixtures_of(data: ModelData, lights: bool, camera: str | None, scale: float) -> Fixtures:
    """A file's lights if they are wanted, and one of its cameras, to look the same on a model of this scale."""
    fixtures: list[tuple[int, Component]] = []
    for slot, node in enumerate(data.nodes if lights else (), 1):
        if node.light:
            kind, arguments = LIGHTS[node.light.kind], node.light.arguments
            intensity = arguments["intensity"] * (1 if kind is DirectionalLight else scale**2)
            fixtures.append((slot, kind(**{**arguments, "intensity": intensity})))
    if camera is not None and camera in data.cameras:
        lens = data.nodes[data.cameras[camera]].camera or {}
        sized = {name: value if name == "fov" else value * scale for name, value in lens.items()}
        fixtures.append((data.cameras[camera] + 1, Camera(**sized)))
    return tuple(fixtures)


def finishes_in(siblings: Mapping[type, Any]) -> tuple[Component, ...]:
    """An entity's finishes, unless it has a mesh of its own for them."""
    return () if Mesh in siblings else tuple([siblings[kind] for kind in FINISHES if kind in siblings])


def copy_of(component: Any) -> Any:
    """A component of any kind that shares no state with this one."""
    return copy.copy(component) if isinstance(component, Component) else copy.deepcopy(component)
