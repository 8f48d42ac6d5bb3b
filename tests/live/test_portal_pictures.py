"""What portals and screens show, through live edits and saves."""

import pytest

from tain import Portal, Renderer, Screen, load, load_game, save_game

LEVEL = """
from tain import Portal, Screen

def setup(w):
    w.spawn(Camera(), Transform((0, 0, 1)))
    # more
    places = {}
    for number, color in enumerate(["red", "blue"], 1):
        w.spawn(Mesh.quad(40, 40), Material(color, unlit=True), Transform((100 * number, 0, -1)))
        places[color] = w.spawn(Camera(active=False), Transform((100 * number, 0, 0), (0, TURN, 0)), name=color)
    w.spawn(Mesh.quad(9, 9), Material("white", unlit=True), KIND(places["red"]), name="pane")
"""
RED, BLUE, WHITE = [255, 0, 0], [0, 0, 255], [255, 255, 255]
KINDS = pytest.mark.parametrize(("kind", "field", "turn"), [(Portal, "to", 180), (Screen, "camera", 0)])


def level(kind, turn):
    return LEVEL.replace("KIND", kind.__name__).replace("TURN", str(turn))


def shown(world):
    with Renderer((32, 32)) as renderer:
        renderer.draw(world)
        return renderer.read()[10, 10].tolist()


@KINDS
def test_it_follows_edits(editor, kind, field, turn):
    world = editor.start(level(kind, turn))
    assert shown(world) == RED
    editor.edit("# more", "w.spawn(Transform())")
    assert shown(world) == RED
    editor.edit('places["red"])', 'places["blue"])')
    assert shown(world) == BLUE
    editor.edit('places["blue"])', '"nowhere")')
    assert shown(world) == WHITE


@KINDS
def test_what_play_has_made_it_show_is_saved_and_survives_a_patch(editor, slot, kind, field, turn):
    world = editor.start(level(kind, turn))
    setattr(world.get("pane", kind), field, world.entity("blue"))
    save_game(world, slot)
    editor.change("# more", "w.spawn(Transform())")
    patched = load(slot.parent / "level.py")
    load_game(patched, slot)
    assert shown(patched) == BLUE
