import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from tain import Renderer, Transform
from tain.testing import hold, run_script, run_until


def run_pytest(folder, *options):
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", *options]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=120)


def test_the_plugin_is_active_and_imports_nothing_until_it_is_used(tmp_path):
    (tmp_path / "test_other.py").write_text(
        "import sys\ndef test_it(): assert 'tain_pytest' in sys.modules and not {'tain', 'numpy'} & set(sys.modules)"
    )
    assert "1 passed" in run_pytest(tmp_path).stdout


def test_the_world_fixtures(empty_world, world, load_level):
    assert not empty_world.systems() and world.systems()
    assert load_level("formats/level.py").alive("hero") and load_level("showroom").entities()


def test_scripted_input(empty_world):
    seen = []
    empty_world.add_system(lambda w, dt: seen.append((w.input.held("d"), w.input.pressed("d"), w.input.held("w"))))
    run_script(empty_world, [("d", 0), ("d w", 1 / 60), ("", 0)])
    hold(empty_world, "w", seconds=1 / 60)
    assert seen == [(True, True, False), (True, False, True), (False, False, False), (False, False, True)]
    assert not empty_world.input.held("w")


def test_running_until_a_condition_holds(world):
    assert run_until(world, lambda: world.time >= 1 and "done") == "done" and world.steps == 60
    with pytest.raises(AssertionError, match="after 2 s"):
        run_until(world, lambda: False, seconds=2)
    assert world.steps == 180


def test_pictures_are_stored_compared_and_told_apart(editor):
    editor.write("def setup(w): w.spawn(Mesh.cube(), Material('red', unlit=True))")
    (editor.folder / "test_look.py").write_text(
        "def test_it(load_level, assert_picture): assert_picture(load_level('level.py'), 'cube', size=(64, 48))"
    )
    assert "no stored picture" in run_pytest(editor.folder).stdout
    assert run_pytest(editor.folder, "--tain-update").returncode == 0
    assert run_pytest(editor.folder).returncode == 0
    assert [path.name for path in (editor.folder / "pictures").iterdir()] == ["cube.png"]
    editor.change("red", "blue")
    assert "cube.diff.png" in run_pytest(editor.folder).stdout
    difference = np.asarray(Image.open(editor.folder / "pictures/cube.diff.png"))
    assert tuple(difference[24, 32]) == (255, 0, 255) != tuple(difference[0, 0])


def test_the_picture_follows_saves_and_gl_objects_do_not_pile_up(editor):
    world = editor.start("""
        import numpy as np
        N = 0
        def setup(w):
            w.spawn(Camera(), Transform((0, 1, 4), look_at=(0, 0, 0)))
            w.spawn(Mesh.plane(9, 9), Transform((0, -1, 0)), Mirror(0.5))
            paint = Material(texture=np.full((2, 2), N, np.uint8), unlit=True)
            w.spawn(Mesh([(-1, -1, 0), (1, -1, 0), (0, 1 + N / 1000, 0)], [(0, 1, 2)]), paint, name="sign")
    """)
    counts = []
    with Renderer(size=(32, 32)) as renderer:
        for turn in range(1, 201):
            editor.edit(f"N = {turn - 1}", f"N = {turn}")
            renderer.draw(world)
            assert abs(int(renderer.read()[16, 16, 0]) - turn) <= 1
            counts.append(renderer.gl_objects)
        before = renderer.read()
        editor.refuse("N = 200", "N = (")
        renderer.draw(world)
        assert (renderer.read() == before).all() and world.has("sign", Transform)
    assert counts[-1] == counts[0]
