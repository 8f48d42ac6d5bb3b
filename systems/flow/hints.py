"""Names the keys of each action, on whichever device the player has in hand."""

from __future__ import annotations

from collections.abc import Iterable

from tain.components.character import PlayerControls
from tain.components.flow import PauseMenu
from tain.core.lookup import newest
from tain.core.world import World
from tain.systems.devices.labels import short_label


class _Hands:
    on_gamepad = False


def key_labels(world: World) -> dict[str, str]:
    """For each action, the label of its first key on the device that was used last: `"{use}: open".format_map(...)`.

    It follows the keyboard's layout and the player's own bindings. "walk", "look" and a pause menu's "pause" are there
    too, unless they are actions. Call it in each step in which hints show, which is when it notices a change of device.
    """
    hands, reading = world.service(_Hands) or _Hands(), world.input.offered
    if used := reading.pressed or (["mouse"] if any(reading.mouse_delta) else []):
        hands.on_gamepad = all(key.startswith("pad_") for key in used)

    def label(keys: Iterable[str]) -> str:
        key = min(keys, key=lambda key: key.startswith("pad_") != hands.on_gamepad, default=None)
        return "" if key is None else short_label(key)

    controls = newest(world, PlayerControls) or PlayerControls()
    ways = [label(keys) for keys in (controls.forward, controls.left, controls.back, controls.right)]
    walk = (
        "Left stick"
        if ways[0] == short_label("pad_left_stick_up")
        else ("" if max(map(len, ways)) == 1 else " ").join(ways)
    )
    labels = {"walk": walk, "look": "Right stick" if hands.on_gamepad else "Mouse"}
    if pause := newest(world, PauseMenu):
        labels["pause"] = label(pause.key)
    return labels | {action: label(keys) for action, keys in world.input.actions().items()}


def plugin(world: World) -> None:
    """Remember the device through a rewind. It is the player's, so saves leave it out."""
    hands = _Hands()
    world.provide(_Hands, hands)

    def restore(world: World, on_gamepad: bool) -> None:
        hands.on_gamepad = on_gamepad

    world.keep_state("key_labels", lambda world: hands.on_gamepad, restore, rebuild=lambda world: None)
