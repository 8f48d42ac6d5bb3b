"""Draws every picture of the manual again: `make gallery`."""

import sys
from itertools import product
from pathlib import Path

import numpy as np
from PIL import Image

from tain import QUALITIES, Renderer, load
from tain.cli.main import main as tain
from tain.scripts.finding import shipped_levels

DOCS = Path(__file__).resolve().parent
IMAGES = DOCS / "images"
SECONDS = {"teapot": 0.4, "orbits": 3, "swarm": 1, "tumble": 3.1}  # when a level is at its best, if not at the start
COMPARED = ("kaleidoscope", "hall", "sun_patch", "chrome_yard", "chrome_teapot")


def save(pixels, name, shrink=1):
    Image.fromarray(pixels).reduce(shrink).save(IMAGES / name, quality=90, optimize=True, subsampling=0)


def picture(renderer, level, inspect=None):
    world, renderer.inspect = load(level), inspect
    world.run(SECONDS.get(level, 0))
    renderer.draw(world)
    return renderer.read()


def levels():
    with Renderer((1920, 1080), samples=4) as renderer:
        for level in shipped_levels():
            save(picture(renderer, level), f"{level}.jpg", shrink=2)
        renderer.size = (3200, 1800)
        save(picture(renderer, "showroom"), "poster.jpg", shrink=2)
        renderer.size = (480, 360)
        insides = [
            picture(renderer, *each) for each in (("hall", "stencil"), ("showroom", "cubemap"), ("colonnade", "shadow"))
        ]
        save(np.hstack(insides), "inspections.png")
    tain(
        [
            "render",
            "showroom",
            "-o",
            str(IMAGES / "showroom.gif"),
            "--size",
            "384x216",
            "--seconds",
            "2.4",
            "--fps",
            "12.5",
        ]
    )


def beside_the_ray_tracer():
    """Also prints the scores that docs/reflections.md gives."""
    sys.path.insert(0, str(DOCS.parent / "tests"))
    from reference import scoring

    with Renderer(scoring.SIZE) as renderer:
        for scene, quality in product(scoring.SCENES, QUALITIES):
            renderer.quality = quality
            drawn = scoring.drawn(scene, renderer)
            print(f"{scene:16} {quality:9}", *(f"{score:6.2f}" for score in scoring.scores(scene, drawn)))
            if scene in COMPARED and quality == "traced":
                save(np.hstack([drawn, scoring.traced(scene)]), f"traced-{scene}.png")


if __name__ == "__main__":
    IMAGES.mkdir(exist_ok=True)
    levels()
    beside_the_ray_tracer()
