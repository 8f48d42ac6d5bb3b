"""TEMPORARY: public names and standard systems of one area."""

from typing import Any

from tain.components.controls import FlyControls, OrbitControls
from tain.components.window import Quit, WindowSettings
from tain.report import FrameReport, frame_report
from tain.systems.controls import fly_controls, orbit_controls
from tain.window import play

__all__: list[str] = ["FlyControls", "FrameReport", "OrbitControls", "Quit", "WindowSettings", "frame_report", "play"]
SYSTEMS: list[tuple[Any, str]] = [(orbit_controls, "frame"), (fly_controls, "frame")]  # (system, stage)
