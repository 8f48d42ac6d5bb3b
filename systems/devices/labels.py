"""Short names for keys and a gamepad's buttons, as hints and the settings menu show them."""

from tain.systems.devices.keyboard import key_label

_ARROWS = {"left": "←", "right": "→", "up": "↑", "down": "↓"}
_PAD_LABELS = {
    "pad_left_shoulder": "LB",
    "pad_right_shoulder": "RB",
    "pad_left_trigger": "LT",
    "pad_right_trigger": "RT",
    **{f"pad_{way}": f"D-pad {arrow}" for way, arrow in _ARROWS.items()},
    **{f"pad_left_stick_{way}": f"L stick {arrow}" for way, arrow in _ARROWS.items()},
    **{f"pad_right_stick_{way}": f"R stick {arrow}" for way, arrow in _ARROWS.items()},
}


def short_label(key: str) -> str:
    """`key_label`, for where it is plain which device is meant."""
    return _PAD_LABELS.get(key) or key_label(key).removeprefix("Pad ")
