"""A menu in a real window, worked by a real pointer and keys."""

from xvfb import Game, virtual_display

LEVEL = """
from tain import *

def setup(world):
    world.spawn(Mesh.teapot(), Reflective(resolution=16), SoundLoop(tone(110, 1, fade=False)), Music(tone(220, 2)))
    world.spawn(Text("Score: 0"))
    menu = world.spawn(Panel(), Text("Paused", 36, bold=True))
    for label in ("Resume", "Options", "Leave"):
        world.spawn(Button(label, event=Sound(tone())), Parent(menu), name=label)

def update(world, dt):
    if world.steps == 1:
        print("at", *map(round, ui_box(world, "Options").center), flush=True)
    for click in world.events(Clicked):
        print(click.name, flush=True)
"""


def test_a_menu_by_pointer_and_keys(tmp_path):
    (tmp_path / "level.py").write_text(LEVEL)
    with virtual_display() as display, Game.play(display, tmp_path, "level.py", "--size", "480x360") as game:
        game.until(lambda: game.terminal.endswith("\n"), "the button's place")
        game.click(*map(int, game.terminal.split()[-2:]))
        game.until(lambda: "Options" in game.terminal, "the click")
        game.key("Down")
        game.key("Return")
        game.until(lambda: "Leave" in game.terminal, "the keys")
        assert game.terminal.splitlines()[1:] == ["Options", "Leave"]
