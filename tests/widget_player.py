"""Working widgets as a player does."""

from tain import ui_box


def tap(world, *chords):
    """Press keys such as "enter" or "ctrl+a", a step for each."""
    for chord in chords:
        *held, key = chord.split("+")
        for modifier in held:
            world.input.press(modifier)
        world.input.tap(key)
        for modifier in held:
            world.input.release(modifier)
        world.step()


def point(world, name, across=0.5):
    box = ui_box(world, name)
    world.input.move_mouse(box.left + box.width * across, box.center[1])


def click(world, name, across=0.5):
    point(world, name, across)
    tap(world, "mouse_left")


def write(world, text):
    world.input.type(text)
    world.step()
