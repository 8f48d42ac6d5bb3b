"""Each kind of mistake gets one message, at the line that makes it."""

import pytest

from tain.cli.main import main

MISTAKES = {
    "Material('wall.png')": "Material(texture=...)",
    "Material(patterns.checker(size=8))": "Material(texture=...)",
    "Material('gren')": "Did you mean 'green'?",
    "Material(texture='lost.png')": "lost.png: no such file",
    "Sound('noise.raw')": "noise.raw: not a sound",
    "Sound('noise.mp3')": "noise.mp3: not a sound",
    "Sound('lost.wav')": "lost.wav: no such file",
    "Texture([[0]], repeat=(1, 2, 3))": "Texture.repeat: expected 2 numbers",
    "Texture([[0]], wrap=1)": "wrap is one of",
    "Camera(viewport=(0, 1))": "Camera.viewport: expected 4 numbers, (left, top, width, height)",
    "Camera(shift=1)": "Camera.shift: expected 2 numbers",
    "PlayerControls(jump=None)": "or () for none",
    "Mesh.teapot(1e300)": "past the limit",
    "Mesh.spere()": "Did you mean",
    "Transform().positon": "'position'?",
    "Mesh.line(3)": "rows of 3 numbers",
    "world.spawn(Mesh.sphere(), Mirror())": "use Reflective",
    "patterns.tiles(across=10**9)": "tiles's across: 1,000,000,000 is past the limit",
    "patterns.planks(boards=0)": "boards: expected at least 1",
    "patterns.checker(sqares=2)": "Did you mean 'squares'?",
    "patterns.sky(sun=(0, 0, 0))": "points nowhere",
    "patterns.noise(detail=float('nan'))": "detail: expected a finite number",
    "raycast(world, (0, 0, 0), (0, 1, 0), max_distance=None)": "max_distance must be a number",
    "pick(world, 3)": "at: expected 2 numbers",
    "collisions(world, 'player')": "expected a component's class",
    "touching(world, world.spawn(Collider()), 'coin')": "expected a component's class",
}


@pytest.mark.parametrize(("line", "words"), MISTAKES.items())
def test_a_mistake_is_told_at_its_line(line, words, tmp_path, capfd):
    for name in ("noise.raw", "noise.mp3"):
        (tmp_path / name).write_bytes(b"nothing like a sound" * 9)
    level = tmp_path / "level.py"
    level.write_text(f"from tain import *\ndef setup(world):\n    {line}\n    pass\n")
    assert main(["render", str(level), "-o", str(tmp_path / "a.png"), "--size", "8x8"]) == 1
    place, source, message = capfd.readouterr().err.splitlines()
    assert (place, source.strip()) == (f"tain: {level}, line 3", line) and words in message
