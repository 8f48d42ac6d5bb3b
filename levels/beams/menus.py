"""The title, the pause menu and the ending. Each button carries the event that it stands for."""

from tain import Button, Entity, Panel, Parent, Quit, Text, Volume, World

from rooms import ROOMS
from state import Enter, Game, Show
from style import CREAM, LIGHT, MIST, NIGHT


def button(world: World, menu: Entity, name: str, text: str, event: object = None, width: float = 300) -> Entity:
    look = Button(text, event=event, width=width, size=20, color=CREAM, background="#332e5c", highlight="#b8562f")
    return world.spawn(look, Parent(menu), name=name)


def page(world: World, heading: str, size: float, words: str) -> Entity:
    """A column down the left, which leaves the scene in view."""
    menu = world.spawn(Panel(NIGHT, 0.8, anchor="left", margin=48, padding=30, radius=20), name="menu")
    world.spawn(Text(heading, size, LIGHT["gold"], bold=True), Parent(menu))
    world.spawn(Text(words + "\n", 17, MIST, width=300), Parent(menu))
    return menu


def title(world: World, game: Game) -> None:
    menu = page(world, "BEAMS", 76, "Night is falling on the lake.\nLead the light home.")
    room, afresh = game.solved % len(ROOMS), "Play again" if game.solved else "Begin"
    button(world, menu, "play", f"Continue: room {room + 1}" if room else afresh, Enter(room))
    if game.solved:
        row = world.spawn(Panel(opacity=0, direction="row", padding=0, gap=4), Parent(menu))
        for i in range(len(ROOMS)):
            choice = button(world, row, f"room {i + 1}", str(i + 1), Enter(i), width=304 / len(ROOMS) - 4)
            world.get(choice, Button).enabled = i <= game.solved
    button(world, menu, "quit", "Quit", Quit())


def paused(world: World, game: Game) -> None:
    menu = page(world, "Paused", 44, ROOMS[game.room].name)
    button(world, menu, "resume", "Resume", Show("playing"))
    button(world, menu, "restart", "Restart this room", Enter(game.room))
    button(world, menu, "sound", sound_label(world))
    button(world, menu, "title", "Back to the title", Show("title"))
    button(world, menu, "quit", "Quit", Quit())


def ending(world: World, game: Game) -> None:
    menu = page(world, "The light\nis home", 52, "Every crystal on the lake is awake.\nThank you for playing.")
    button(world, menu, "title", "Back to the title", Show("title"))
    button(world, menu, "quit", "Quit", Quit())


PAGES = {"title": title, "paused": paused, "ending": ending}


def switch_sound(world: World) -> None:
    """From everything on, to no music, to silence, and round again."""
    volume = world.single(Volume)
    volume.music, volume.effects = (0, 1) if volume.music else (0, 0) if volume.effects else (1, 1)
    world.get("sound", Button).text = sound_label(world)


def sound_label(world: World) -> str:
    volume = world.single(Volume)
    return "Sound: " + ("on" if volume.music else "no music" if volume.effects else "off")
