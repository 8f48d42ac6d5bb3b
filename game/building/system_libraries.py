"""Linux's shared libraries: which a file needs, and which a built game must take from its player's machine."""

import os
import re
import subprocess

# A program's own copy of a library is also the one that its GL driver gets, and a newer driver fails on an older copy.
# So these are left to the machine: the drivers, what they link to, and the C library. Every Linux desktop has them.
_LINUX = re.compile(
    r"lib(stdc\+\+|gcc_s|z|zstd|lzma|expat|tinfow?|edit|elf|xml2|bsd|md|udev|mvec"
    r"|X[a-z0-9A-Z]*(-xcb)?|xcb(-[a-z]+[0-9]?)*|xkb[a-z]*(-x11)?|xshmfence|wayland.*|fontconfig|freetype"
    r"|E?GL\w*|OpenGL|glapi|gallium.*|gbm|drm\w*|LLVM.*|vulkan\w*|nvidia.*"
    r"|asound|pulse.*|pipewire.*|openal)\.so(\.\d+)*"
)
_LINKED = re.compile(r"^\s*(\S+) => (?:(.+) \(0x[0-9a-f]+\)|not found)$", re.MULTILINE)


def linked_libraries(file: str, search_paths: object = None) -> set[tuple[str, str | None]]:
    """The name and the path of each. PyInstaller's own reading of `ldd` cuts a path short at "My game (2)"."""
    listing = subprocess.run(["ldd", os.path.realpath(file)], capture_output=True, stdin=subprocess.DEVNULL).stdout
    return {(name, os.path.normpath(path) if path else None) for name, path in _LINKED.findall(os.fsdecode(listing))}


def is_the_players(path: str) -> bool:
    """Whether a file in the program's own folder is one of them. A wheel's private copy has a name of its own."""
    return _LINUX.fullmatch(path) is not None
