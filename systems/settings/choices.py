"""Lays the player's choices over what the game has declared, whenever it declares it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from tain.components.actions import Actions
from tain.components.character import PlayerControls
from tain.components.settings import OPTIONS, SettingsMenu
from tain.components.sound import Volume
from tain.components.window import WindowSettings
from tain.core.entity import Entity
from tain.core.lookup import newest
from tain.core.schema import Component
from tain.core.world import World

WALKING = ("forward", "back", "left", "right", "jump")


class _Slot(NamedTuple):
    """A field of a component, or one of the actions in an `Actions`, and the setting that it is."""

    setting: str
    entity: Entity
    component: Component
    field: str

    def get(self) -> Any:
        holder = self.component
        return dict(holder.bindings)[self.field] if isinstance(holder, Actions) else getattr(holder, self.field)

    def set(self, value: Any) -> None:
        if isinstance(self.component, Actions):
            self.component.bind(self.field, *value)
        else:
            setattr(self.component, self.field, value)


def _option_slots(world: World) -> Iterator[_Slot]:
    for name, kind in OPTIONS.items():
        for entity, (component,) in world.query(kind):
            yield _Slot(name, entity, component, name)


def _key_slots(world: World, menu: SettingsMenu) -> Iterator[_Slot]:
    applied, players = dict(menu.applied), list[list[tuple[str, ...]]]()
    for entity, (controls,) in world.query(PlayerControls):
        own = [applied.get((entity, "PlayerControls", field), (getattr(controls, field),))[0] for field in WALKING]
        if own not in players:  # characters that the game gives the same keys are one player's
            players.append(own)
        for field, keys in zip(WALKING, own, strict=True):
            if keys:
                yield _Slot(walking_name(field, players.index(own) + 1), entity, controls, field)
    for entity, (actions,) in world.query(Actions):
        for action, _ in actions.bindings:
            yield _Slot(action, entity, actions, action)


def walking_name(field: str, player: int) -> str:
    """The setting for a field of `PlayerControls`. Two of those are keys' names, which no action may have."""
    name = field if field == "jump" else f"walk_{field}"
    return name if player == 1 else f"{name}_{player}"


def bound_keys(world: World, menu: SettingsMenu) -> dict[str, tuple[str, ...]]:
    """The keys of every action as of now. Walking that the menu lists counts even before there is a player."""
    listed, rebound = dict(menu.actions or ()), dict(menu.bindings)
    usual = {walking_name(field, 1): getattr(PlayerControls(), field) for field in WALKING}
    keys = {name: rebound.get(name, keys) for name, keys in usual.items() if name in listed}
    return keys | {slot.setting: slot.get() for slot in _key_slots(world, menu)}


def option(world: World, name: str) -> Any:
    """The value in force."""
    return getattr(newest(world, OPTIONS[name]) or OPTIONS[name](), name)


def choose_option(world: World, menu: SettingsMenu, name: str, value: Any) -> None:
    """Do as the player says, even if the game has changed the field since they last said the same."""
    menu.options, menu.unkept = {**dict(menu.options), name: value}, True
    apply_choices(world, menu)
    for slot in _option_slots(world):
        if slot.setting == name:
            slot.set(value)


def rebind(world: World, menu: SettingsMenu, changes: dict[str, tuple[str, ...]]) -> None:
    """Give actions the player's keys."""
    menu.bindings, menu.unkept = dict(menu.bindings) | changes, True
    apply_choices(world, menu)
    for slot in list(_key_slots(world, menu)):
        if slot.setting in changes:
            slot.set(changes[slot.setting])


def apply_choices(world: World, menu: SettingsMenu) -> None:
    """Set what has not been set yet, and give the game's value back to what the player no longer chooses."""
    before, applied = dict(menu.applied), {}
    for slots, wishes in ((_option_slots(world), dict(menu.options)), (_key_slots(world, menu), dict(menu.bindings))):
        for slot in list(slots):
            place = (int(slot.entity), type(slot.component).__name__, slot.field)
            if slot.setting in wishes:
                own, given = before.get(place, (slot.get(), None))
                applied[place] = own, wishes[slot.setting]
                if given != wishes[slot.setting]:
                    slot.set(wishes[slot.setting])
            elif place in before:
                slot.set(before[place][0])
    if applied != before:
        menu.applied = tuple(applied.items())


class _Followed:
    def __init__(self, world: World) -> None:
        self.stamp: object = None


def follow_game(world: World, root: Entity, menu: SettingsMenu) -> None:
    """Apply the player's choices to whatever has been spawned since they last were."""
    known = world.derived(_Followed)
    if known.stamp != _stamp(world):
        for kind in (Volume, WindowSettings):
            if not world.having(kind):
                world.add(root, kind())
            elif len(world.having(kind)) > 1:  # the game has made its own since
                world.remove(root, kind)
        if "escape" in menu.key and (window := newest(world, WindowSettings)) and not window.claims_escape:
            window.claims_escape = True
        apply_choices(world, menu)
        known.stamp = _stamp(world)


def _stamp(world: World) -> object:
    """Differs whenever `apply_choices` may have work."""
    return world.stamp(SettingsMenu, Actions), world.member_stamp(Volume, WindowSettings, PlayerControls)
