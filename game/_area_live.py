"""TEMPORARY: public names and standard systems of one area."""

from typing import Any

__all__: list[str] = []
SYSTEMS: list[tuple[Any, str]] = []  # (system, stage)
