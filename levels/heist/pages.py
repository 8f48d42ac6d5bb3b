"""The order of the rooms, and the menus that lead to them."""

from tain import (
    Button,
    ChangeLevel,
    Fade,
    MenuStyle,
    OpenSettings,
    Panel,
    Parent,
    Quit,
    World,
    menu,
    pause_menu,
    read_progress,
)

from palette import GOLD, IVORY, NIGHT

GAME = "heist"
ROOMS = {  # each level's file, and what the room is called
    "portraits": "The Portrait Gallery",
    "mirrors": "The Hall of Mirrors",
    "sculptures": "The Sculpture Court",
    "doorways": "The Enchanted Doors",
    "monitors": "The Watch Room",
    "pool": "The Pool",
}
STYLE = MenuStyle("left", NIGHT, 0.8, heading=GOLD, text=IVORY, button="#262a52", accent="#a82436")
TO_TITLE = Fade(ChangeLevel("heist.py"))


def go_to(number: int) -> Fade:
    """A room, counted from 0. After the last comes the ending."""
    return Fade(ChangeLevel(f"{[*ROOMS, 'ending'][number]}.py"))


def rooms_passed() -> int:
    return min(max(read_progress(GAME, "rooms", 0), 0), len(ROOMS))


def title(world: World) -> None:
    passed = rooms_passed()
    room, afresh = passed % len(ROOMS), "Play again" if passed else "Begin"
    choices = {
        f"Continue: room {room + 1}" if room else afresh: go_to(room),
        "Settings": OpenSettings(),
        "Quit": Quit(),
    }
    page = menu(
        world, "HEIST", choices, "Six rooms, one glass teapot,\nand far too many mirrors.", style=STYLE, size=84
    )
    if passed:
        row = world.spawn(Panel(opacity=0, direction="row", padding=0, gap=6), Parent(page))
        for number in range(len(ROOMS)):
            world.get(STYLE.add_button(world, row, str(number + 1), go_to(number), 45), Button).enabled = (
                number <= passed
            )


def pause(world: World, room: int) -> None:
    choices = {
        "Restart this room": go_to(room),
        "Settings": OpenSettings(),
        "Back to the title": TO_TITLE,
        "Quit": Quit(),
    }
    pause_menu(world, choices, [*ROOMS.values()][room], style=STYLE)


def ending(world: World) -> None:
    note = "It pours beautifully.\nThank you for playing."
    menu(world, "Tea for one", {"Back to the title": TO_TITLE, "Quit": Quit()}, note, style=STYLE)
