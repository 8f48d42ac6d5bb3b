"""How to mend what a machine lacks, in terms of the system that it runs."""

from __future__ import annotations

import platform
import sys

# Each family of Linux, with the command that installs its GL driver and the one that installs OpenAL.
_INSTALLS = {
    "debian": ("apt install libgl1 libegl1 libgl1-mesa-dri", "apt install libopenal1"),
    "fedora": ("dnf install mesa-libGL mesa-libEGL mesa-dri-drivers", "dnf install openal-soft"),
    "arch": ("pacman -S mesa libglvnd", "pacman -S openal"),
    "suse": ("zypper install Mesa-libGL1 Mesa-libEGL1 Mesa-dri", "zypper install libopenal1"),
}
INSPECTOR_ADVICE = "The inspector needs imgui-bundle. Run `python -m pip install imgui-bundle~=1.93.0`, then press F9"


def graphics_advice() -> str:
    """How to get a driver that has OpenGL 3.3 and gets it right."""
    if sys.platform == "win32":
        return (
            "Install the newest graphics driver from NVIDIA, AMD or Intel. In a virtual machine or over Remote Desktop,"
            " try the OpenCL and OpenGL Compatibility Pack from the Microsoft Store"
        )
    if sys.platform == "darwin":
        return "The graphics driver comes with macOS: update that, and run tain from the Mac's own desktop"
    installs = _installs()
    return (
        f"Install or update the GL driver, with `{installs[0]}`" if installs else "Install or update Mesa's GL driver"
    )


def audio_advice() -> str:
    """How to get sound."""
    if sys.platform == "win32":
        return "Connect speakers or headphones, and choose them in Settings > System > Sound"
    if sys.platform == "darwin":
        return "Connect speakers or headphones, and choose them in System Settings > Sound"
    installs = _installs()
    return "Connect speakers or headphones, and install OpenAL" + (f", with `{installs[1]}`" if installs else "")


def display_advice() -> str:
    """How to get a display for a window."""
    if sys.platform == "linux":
        return "Use a desktop that has X11 or XWayland, or set DISPLAY"
    return "Use a desktop, with PYGLET_HEADLESS unset"


def _installs() -> tuple[str, str] | None:
    try:
        release = platform.freedesktop_os_release()
    except OSError:
        return None
    families = [release["ID"], *release.get("ID_LIKE", "").split()]
    return next((_INSTALLS[family] for family in families if family in _INSTALLS), None)
