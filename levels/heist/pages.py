"""The order of the rooms, and the menus that lead to them."""

from dataclasses import replace

from tain import (
    ChangeLevel,
    Fade,
    MenuStyle,
    OpenSettings,
    Quit,
    World,
    menu,
    pause_menu,
    read_progress,
    write_progress,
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


def jewels_taken() -> list[str]:
    """The rooms that the thief has ever left with their jewel."""
    return [room for room in ROOMS if read_progress(GAME, f"jewel of {room}", False)]


def pass_room(world: World, number: int, has_jewel: bool) -> None:
    jewel = {f"jewel of {[*ROOMS][number]}": True} if has_jewel else {}
    write_progress(world, GAME, rooms=max(number + 1, rooms_passed()), **jewel)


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
        STYLE.add_numbers(world, page, [go_to(number) for number in range(len(ROOMS))], passed + 1)


def pause(world: World, room: int) -> None:
    choices = {
        "Restart this room": go_to(room),
        "Settings": OpenSettings(),
        "Back to the title": TO_TITLE,
        "Quit": Quit(),
    }
    pause_menu(world, choices, [*ROOMS.values()][room], style=replace(STYLE, anchor="center"))


def ending(world: World) -> None:
    note = f"It pours beautifully.\nYou took {len(jewels_taken())} of the {len(ROOMS)} jewels.\nThank you for playing."
    menu(world, "Tea for one", {"Back to the title": TO_TITLE, "Quit": Quit()}, note, style=STYLE)
