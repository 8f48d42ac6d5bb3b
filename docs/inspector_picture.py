"""Draws the inspector over a new project, in which a chest has just been dragged and kept."""

import tempfile
from pathlib import Path

from tain import LiveLevel, Loop, Renderer, Transform
from tain.cli.scaffold import new_project
from tain.inspector.changes import Place
from tain.inspector.inspector import Inspector

CHEST = 'world.spawn(Mesh.box(1.6, 1, 1), Material("#b07840"), Collider(), Transform((0, 0.5, -3)), name="chest")'


def inspector_picture():
    with tempfile.TemporaryDirectory() as folder:
        new_project(Path(folder), origin=None)
        level = Path(folder, "main.py")
        source = level.read_text().replace("    spawn_player(world)\n", f"    spawn_player(world)\n    {CHEST}\n")
        level.write_text(source.replace("from tain import", "from tain import *\nfrom tain import", 1))
        with LiveLevel(level) as live, Renderer((1600, 900), samples=4, quality="full") as renderer:
            renderer.pixel_ratio = 1.25
            loop = Loop(live)
            inspector = Inspector(loop, renderer)
            inspector.open()
            inspector.stage.selected = chest = live.world.entity("chest")
            inspector.changes.set(Place(chest, Transform, ("position",)), (1.75, 0.5, -0.5))
            inspector.changes.keep()
            for _ in range(4):
                loop.advance(0.1)
                renderer.draw(live.world)
                inspector.draw(0.1)
            inspector.destroy()
            return renderer.read()
