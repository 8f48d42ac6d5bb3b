"""The names of the keys that mean the same in every layout, by pyglet's symbols, which are also X11's."""

import tain.systems.render.gl.context  # noqa: F401  (sets pyglet's options)

# isort: split
from pyglet.window import key

_SPELT_ALIKE = (
    *(f"f{number}" for number in range(1, 13)),
    *("space", "enter", "escape", "tab", "backspace", "delete", "insert", "home", "end", "page_up", "page_down"),
    *("left", "right", "up", "down"),
)
_ALT_GR = 0xFE03

SYMBOL_NAMES: dict[int, str] = {
    **{getattr(key, name.upper().replace("_", "")): name for name in _SPELT_ALIKE},
    **dict.fromkeys((key.LSHIFT, key.RSHIFT), "shift"),
    **dict.fromkeys((key.LCTRL, key.RCTRL), "ctrl"),
    **dict.fromkeys((key.LALT, key.RALT, key.LOPTION, key.ROPTION, _ALT_GR), "alt"),
    key.NUM_ENTER: "enter",
}
