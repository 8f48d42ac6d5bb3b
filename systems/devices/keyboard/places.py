"""The keys whose meaning a layout changes. Each is named after what a US keyboard has in its place."""

_ROWS = {  # by the PC scan code of each row's first key
    0x02: (*"1234567890", "minus", "equal"),
    0x10: (*"qwertyuiop", "bracket_left", "bracket_right"),
    0x1E: (*"asdfghjkl", "semicolon", "apostrophe", "grave"),
    0x2B: ("backslash", *"zxcvbnm", "comma", "period", "slash"),
    0x47: ("num_7", "num_8", "num_9"),
    0x4B: ("num_4", "num_5", "num_6"),
    0x4F: ("num_1", "num_2", "num_3", "num_0"),
}
PLACES = {first + offset: name for first, row in _ROWS.items() for offset, name in enumerate(row)}
"""Names by PC scan code."""

US_CHARACTERS = {
    **{name: name for name in PLACES.values() if name.isalpha() and len(name) == 1},
    **{"minus": "-", "equal": "=", "bracket_left": "[", "bracket_right": "]", "semicolon": ";", "apostrophe": "'"},
    **{"grave": "`", "backslash": "\\", "comma": ",", "period": ".", "slash": "/"},
}
"""What each key types on a US keyboard. Digits are left out: every layout prints them, even if they need Shift."""
