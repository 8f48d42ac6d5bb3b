"""TEMPORARY: public names and standard systems of one area."""

from typing import Any

from tain.components.controls import FlyControls, OrbitControls
from tain.components.window import Quit, WindowSettings

__all__: list[str] = ["FlyControls", "OrbitControls", "Quit", "WindowSettings"]
SYSTEMS: list[tuple[Any, str]] = []  # (system, stage)
