"""The puzzles, as maps with north at the top. Edit one while the game runs, and restart the room to see it.

#  wall           .  floor          ~  water           =  looking glass
@  the player     D  door           G  gate            K  green crystal, which opens the gate
M  fixed mirror   m  loose mirror   S  fixed splitter  s  loose splitter
O  gold crystal   R  rose crystal   B  blue crystal    r b  lenses        < > ^ v  lamps
"""

from dataclasses import dataclass
from functools import cached_property
from textwrap import dedent

from tain import Vec3

CELL = 2.0  # metres
NOTCH = 22.5  # degrees: each notch of a mirror turns its beam by an eighth of a circle
BEAM_HEIGHT = 1.15

Cell = tuple[int, int]


@dataclass(frozen=True)
class Room:
    name: str
    goal: str
    hints: tuple[str, ...]
    plan: str
    turns: tuple[int, ...]  # of its mirrors in reading order, in notches: 0 is -, 2 is /, 4 is | and 6 is \

    @cached_property
    def cells(self) -> dict[Cell, str]:
        rows = dedent(self.plan).strip("\n").splitlines()
        return {(x, z): mark for z, row in enumerate(rows) for x, mark in enumerate(row[::2]) if mark != " "}


def middle(cell: Cell) -> Vec3:
    return Vec3(cell[0] * CELL, 0, cell[1] * CELL)


def cell_at(point: Vec3) -> Cell:
    return round(point.x / CELL), round(point.z / CELL)


ROOMS = (
    Room(
        "First light",
        "Turn the mirror until the beam wakes the crystal.",
        ("Look at the mirror in the gold frame and turn it. You can do that from any distance.",),
        """
        # # D = # # #
        # . . . O ~ #
        # . . . . ~ #
        # > . . M . #
        # . . . . . #
        # . . @ . . #
        # # # # # # #
        """,
        turns=(7,),
    ),
    Room(
        "Heavy lifting",
        "Mirrors in silver frames can be carried.",
        (
            "Walk up to the mirror, pick it up, and put it down in the beam.",
            "Put it where the beam passes level with the crystal, and turn it to shine across the water.",
        ),
        """
        # # # D # # #
        # . . . . v #
        # ~ ~ . . . #
        # O ~ ~ . . =
        # ~ ~ m . . #
        # . . . . . #
        # . . @ . . #
        # # # # # # #
        """,
        turns=(0,),
    ),
    Room(
        "The long way round",
        "One mirror will not be enough.",
        (
            "Beams can run from corner to corner of the paving, too.",
            "Send the beam past the end of the wall. Then send it slantwise over the water.",
        ),
        """
        # = # # D # # # #
        # v . # . ~ ~ O #
        # . . # . ~ ~ ~ #
        # . . # . . ~ # #
        # . . . . . . . #
        # . m . . . m . #
        # . . . . . . . #
        # . . . @ . . . #
        # # # # # # # # #
        """,
        turns=(1, 7),
    ),
    Room(
        "Stained glass",
        "A crystal wakes only to light of its own colour.",
        (
            "A beam takes the colour of the last lens that it went through.",
            "Aim the gold mirror at the blue lens, and catch the beam on the far side.",
        ),
        """
        # # D # # = = # #
        # . . . . . . B #
        # . . . b ~ ~ ~ #
        # . m . ~ ~ ~ r #
        # . . . . ~ ~ ~ #
        # > . . . . . M #
        # . . . . . . . #
        # . . . @ . . . #
        # # # # # # # # #
        """,
        turns=(1, 2),
    ),
    Room(
        "Half and half",
        "Two crystals, and one beam. What lies behind the gate?",
        (
            "Any light on the green crystal opens the gate for good. Then the mirror is free again.",
            "The clear pane reflects a beam, and lets it through as well.",
            "Aim the mirror slantwise through the rose lens. Stand the pane in that beam, before the lens.",
        ),
        """
        # # # # # D # # #
        # s # O ~ . ~ R #
        # . # ~ . . r ~ #
        # G # ~ . . ~ ~ =
        # . K . . . . . =
        # . . . . . . < #
        # . . . . . m . #
        # . . . @ . . . #
        # # # # # # # # #
        """,
        turns=(0, 7),
    ),
    Room(
        "Through the looking glass",
        "There is no way round the wall. But whatever you can see, you can turn.",
        (
            "From the water's edge, the great mirror shows the court behind the wall. Beams bounce off it, too.",
            "Send the beam slantwise at the great mirror. Then aim at the reflections of the hidden mirrors.",
            "Turn the nearer hidden mirror to shine on the further one, and that one to the crystal beside it.",
        ),
        """
        # = = = = = = = # #
        # ~ ~ ~ ~ ~ ~ ~ ~ #
        # ~ ~ ~ ~ ~ ~ ~ ~ #
        D . . . # . . M . #
        # M . . # . . . . #
        # ^ . . # . . M O #
        # . @ . # # # # # #
        # # # # #
        """,
        turns=(7, 1, 0),
    ),
    Room(
        "The last light",
        "Everything that you have learnt, at once.",
        (
            "Only a mirror behind the wall can reach the green crystal. Look for it in the great mirror.",
            "Send the beam slantwise between the two walls, and steer it with the hidden mirror's reflection.",
            "Turn the hidden mirror to the rose lens. Split the beam where it lines up with the blue lens.",
        ),
        """
        # # = = = = # # D # # #
        # K ~ ~ ~ ~ ~ # . ~ B #
        # ~ ~ ~ ~ ~ ~ # . b ~ #
        # M . . # . . . . . . #
        # r . . # . . . . m . #
        # R . . # . . . . . < #
        # # # # # . . . . # # #
                # . . @ . G s #
                # # # # # # # #
        """,
        turns=(5, 7, 4),
    ),
)

TERRACE = Room(  # behind the title and the ending
    "Terrace",
    "",
    (),
    """
    ~ ~ ~ ~ ~ ~ ~
    ~ ~ ~ B ~ R ~
    ~ ~ b ~ r ~ ~
    ~ M . S . M ~
    ~ ~ . . @ . ~
    ~ ~ > . . M ~
    ~ ~ ~ ~ ~ ~ ~
    """,
    turns=(5, 5, 6, 2),
)
