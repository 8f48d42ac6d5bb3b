"""The shared libraries that a built game must take from its player's machine."""

import re

# A program's own copy of a library is also the one that its GL driver gets, and a newer driver fails on an older copy.
# So these are left to the machine: the drivers, what they link to, and the C library. Every Linux desktop has them.
_LINUX = re.compile(
    r"lib(stdc\+\+|gcc_s|z|zstd|lzma|expat|tinfow?|edit|elf|xml2|bsd|md|udev|mvec"
    r"|X[a-z0-9A-Z]*(-xcb)?|xcb(-[a-z]+[0-9]?)*|xkb[a-z]*(-x11)?|xshmfence|wayland.*|fontconfig|freetype"
    r"|E?GL\w*|OpenGL|glapi|gallium.*|gbm|drm\w*|LLVM.*|vulkan\w*|nvidia.*"
    r"|asound|pulse.*|pipewire.*|openal)\.so(\.\d+)*"
)


def is_the_players(path: str) -> bool:
    """Whether a file in the program's own folder is one of them. A wheel's private copy has a name of its own."""
    return _LINUX.fullmatch(path) is not None
