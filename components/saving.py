"""What a game says about its saves, and hears of them."""

from dataclasses import dataclass
from pathlib import Path

from tain.core.schema import Component


class Unsaved(Component):
    """Leaves the entity and its children out of saves, and loading leaves them alone: for menus and the HUD."""


@dataclass(frozen=True)
class SaveFailed:
    """A save or a load that a system asked for has failed, and nothing has changed. The window tells the player."""

    path: Path
    reason: str


@dataclass(frozen=True)
class SaveOutdated:
    """A game has been loaded, but for some values that have no home in today's script. `lost` says which."""

    path: Path
    lost: tuple[str, ...]
