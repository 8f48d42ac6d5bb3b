"""Scores the engine's pictures against ray-traced ones.

Each scene has an image, traced with one ray through each pixel's centre, and a mask. The mask is 255 on pixels whose
light was reflected, 128 on the rest, and 0 on edges, which are not judged. Scenes with a number in their name were
drawn up at random. trace.py makes the images and masks.
"""

import re
from pathlib import Path

import numpy as np
from PIL import Image

from tain import load

HERE = Path(__file__).parent
SCENES = sorted(path.stem for path in (HERE / "scenes").glob("*.py") if path.stem != "props")
SIZE = (640, 360)
TOLERANCE = 8  # of 255, in every channel


def traced(scene):
    return np.asarray(Image.open(HERE / "images" / f"{scene}.png"))


def drawn(scene, renderer):
    path = HERE / "scenes" / f"{scene}.py"
    world, time = load(path), re.search(r"^SHOT_AT = (.+)", path.read_text(), re.MULTILINE)
    world.run(float(time[1]) if time else 0)
    renderer.draw(world)
    return renderer.read()


def scores(scene, picture):
    """The percentage of reflecting pixels that agree with the ray tracer, and of the rest."""
    mask = np.asarray(Image.open(HERE / "images" / f"{scene}.mask.png"))
    agrees = (np.abs(picture.astype(int) - traced(scene)) <= TOLERANCE).all(2)
    return 100 * agrees[mask == 255].mean(), 100 * agrees[mask == 128].mean()
