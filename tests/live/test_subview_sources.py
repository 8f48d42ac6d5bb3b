"""A level's own source of subviews, through live edits."""

from tain import plan_views

LEVEL = """
import numpy as np
from tain import add_subview_source, Subview

class Pane:
    pass

def panes(world, scene):
    return [Subview(face, np.eye(4), -face.plane) for face in scene.apertures(world, Pane)]

def setup(w):
    add_subview_source(w, Pane, panes)
    w.spawn(Camera(), Transform((0, 0, 5)))
    w.spawn(Mesh.quad(), Mirror(), Transform((-1, 0, 0)), name="mirror")
    w.spawn(Mesh.quad(), Pane(), Transform((1, 0, 0)), name="pane")
"""


def entered(world):
    return sorted(world.name(view.aperture.entity) for view in plan_views(world, (160, 90))[1:])


def test_an_edit_replaces_a_levels_source_and_leaves_the_mirrors(editor):
    world = editor.start(LEVEL)
    assert entered(world) == ["mirror", "pane"]
    editor.edit("Pane)]", "Pane)] * 2")
    assert entered(world) == ["mirror", "pane", "pane"]
    editor.edit("add_subview_source(w, Pane, panes)", "pass")
    assert entered(world) == ["mirror"]
