"""The title, the pause menu and the ending. Each button carries the event that it stands for."""

from tain import Fade, MenuStyle, OpenSettings, Quit, World, menu, pause_menu

from rooms import ROOMS
from state import Enter, Game, Show
from style import CREAM, DAYLIGHT, LIGHT, NIGHT

STYLE = MenuStyle("left", NIGHT, 0.8, heading=LIGHT["gold"], text=CREAM, button="#332e5c", accent="#b8562f")
LEAVE = {"Back to the title": Show("title"), "Quit": Quit()}


def go_to(room: int) -> Fade:
    return Fade(Enter(room), 0.3, DAYLIGHT)


def title(world: World, game: Game) -> None:
    room, afresh = game.solved % len(ROOMS), "Play again" if game.solved else "Begin"
    play = f"Continue: room {room + 1}" if room else afresh
    choices = {play: go_to(room), "Settings": OpenSettings(), "Quit": Quit()}
    page = menu(world, "BEAMS", choices, "Night is falling on the lake.\nLead the light home.", style=STYLE, size=76)
    if game.solved:
        STYLE.add_numbers(world, page, [go_to(each) for each in range(len(ROOMS))], game.solved + 1)


def pause(world: World, game: Game) -> None:
    choices = {"Restart this room": go_to(game.room), "Settings": OpenSettings(), **LEAVE}
    pause_menu(world, choices, ROOMS[game.room].name, style=STYLE)


def ending(world: World, game: Game) -> None:
    note = "Every crystal on the lake is awake.\nThank you for playing."
    menu(world, "The light\nis home", LEAVE, note, style=STYLE, size=52)


PAGES = {"title": title, "playing": pause, "ending": ending}
