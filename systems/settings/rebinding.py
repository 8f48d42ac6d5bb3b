"""Gives an action a key that another may have already."""

from __future__ import annotations

from tain.components.settings import SettingsMenu
from tain.core.world import World
from tain.systems.devices.labels import short_label
from tain.systems.settings.choices import bound_keys, rebind


def is_pad(key: str) -> bool:
    """Whether a key is the gamepad's."""
    return key.startswith("pad_")


def listed_actions(world: World, menu: SettingsMenu) -> dict[str, str]:
    """The actions that the player may rebind, with their labels."""
    bound = bound_keys(world, menu)
    if menu.actions is None:
        return {action: action.replace("_", " ").capitalize() for action in bound}
    return {action: label for action, label in menu.actions if action in bound}


def give_key(world: World, menu: SettingsMenu, action: str, key: str) -> str:
    """Make a key an action's only one on its device. Returns what the player should know of other actions.

    One that had the key loses it, and takes this action's old key if it would have none left on that device.
    """
    bound, labels = bound_keys(world, menu), listed_actions(world, menu)
    if action not in bound:
        return ""
    old = [each for each in bound[action] if is_pad(each) == is_pad(key)]
    changes, notes = {action: (key, *(each for each in bound[action] if each not in old))}, []
    for other, keys in bound.items():
        if key in keys and key not in old:  # what the game lets share a key may go on sharing it
            left = [each for each in keys if each != key]
            swapped = [] if any(is_pad(each) == is_pad(key) for each in left) else old[:1]
            if other not in labels or not (left or swapped):
                return f"{short_label(key)} is needed for {labels.get(other, 'something else')}."
            changes[other] = (*swapped, *left)
            outcome = f"now has {short_label(swapped[0])}" if swapped else "has lost it"
            notes.append(f"{short_label(key)} was for “{labels[other]}”, which {outcome}.")
    # The keyboard's come first, since hints and `press` take an action's first key.
    rebind(world, menu, {name: tuple(sorted(keys, key=is_pad)) for name, keys in changes.items()})
    return " ".join(notes)
