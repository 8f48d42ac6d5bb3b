"""Portals are edited like anything else."""

from pytest import approx

from tain import Character, Portal, Transform, load, load_game, save_game

LEVEL = """
from tain import *

def setup(world):
    world.spawn(Mesh.plane(200, 200), Collider())
    east = world.spawn(Transform((30, 0.75, 0), (0, 180, 0), 0.5))
    west = world.spawn(Transform((-30, 1.5, 0), (0, 180, 0)))
    world.spawn(Mesh.quad(2, 3), Portal(east), Transform((0, 1.5, -1)), name="door")
    world.spawn(Character(4, move=(0, 0, -1)), name="player")
    world.spawn(FollowCamera("player", distance=3, pitch=0), name="camera")
"""


def test_an_edit_changes_where_a_portal_leads(editor):
    world = editor.start(LEVEL)
    world.step(5)
    editor.edit("Portal(east)", "Portal(west)")
    world.step(25)
    assert world.get("player", Transform).position == approx((-30, 0, -1))


def test_an_edit_leaves_a_character_small_and_its_camera_behind(editor):
    world = editor.start(LEVEL)
    world.step(30)
    editor.edit("Character(4,", "Character(2,")
    world.step(30)
    assert world.get("player", Character).scale == 0.5
    assert world.get("player", Transform).position == approx((30, 0, -1))
    assert world.get("camera", Transform).position == approx((0, 1.62, 0.15), abs=0.05)


def test_a_portal_whose_partner_is_gone_is_saved_closed(editor, slot):
    world = editor.start(LEVEL)
    world.get("door", Portal).to = partner = world.spawn(Transform((9, 1.5, 0)))
    world.step()
    world.despawn(partner)
    save_game(world, slot)
    loaded = load(editor.path)
    load_game(loaded, slot)
    loaded.spawn(Transform((20, 1.5, 0)))
    loaded.step(29)
    assert loaded.get("player", Transform).position == approx((0, 0, -2))
