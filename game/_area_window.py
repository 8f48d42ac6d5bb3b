"""TEMPORARY: public names and standard systems of one area."""

from typing import Any

from tain.components.controls import FlyControls, OrbitControls
from tain.components.window import Quit, WindowSettings
from tain.stats import FrameStats, frame_stats
from tain.systems.controls import fly_controls, orbit_controls
from tain.window import play

__all__: list[str] = ["FlyControls", "FrameStats", "OrbitControls", "Quit", "WindowSettings", "frame_stats", "play"]
SYSTEMS: list[tuple[Any, str]] = [(orbit_controls, "frame"), (fly_controls, "frame")]  # (system, stage)
