"""Draws every picture of the manual again: `make gallery`."""

import sys
from pathlib import Path

import numpy as np
from inspector_picture import inspector_picture
from PIL import Image

from tain import QUALITIES, Camera, Renderer, load, new_world
from tain.cli.main import main as tain
from tain.scripts.finding import shipped_levels

DOCS = Path(__file__).resolve().parent
IMAGES = DOCS / "images"
SECONDS = {"teapot": 0.4, "orbits": 3, "swarm": 1, "tumble": 3.1}  # when a level is at its best, if not at the start
COMPARED = ("kaleidoscope", "hall", "sun_patch", "chrome_yard", "chrome_teapot")


def save(pixels, name):
    Image.fromarray(pixels).save(IMAGES / name, quality=88, optimize=True, subsampling=0)


def picture(renderer, level, inspect=None):
    world, renderer.inspect = load(level), inspect
    world.run(SECONDS.get(level, 0))
    renderer.draw(world)
    return renderer.read()


def levels():
    with Renderer((960, 540), samples=4, quality="traced") as renderer:
        renderer.pixel_ratio = 0.75  # text as in a window of 1280 x 720
        for level in shipped_levels():
            save(picture(renderer, level), f"{level}.jpg")
        renderer.size = (1600, 900)
        save(picture(renderer, "showroom"), "poster.jpg")
        renderer.size = (480, 360)
        insides = (("hall", "stencil"), ("showroom", "cubemap"), ("colonnade", "shadow"))
        save(np.hstack([picture(renderer, *each) for each in insides]), "inspections.png")


def fountain_by_tier():
    with Renderer((640, 360), quality="traced", samples=4) as renderer:
        traced = picture(renderer, "fountain")
        renderer.quality, renderer.samples = "software", 1
        save(np.hstack([traced, picture(renderer, "fountain")]), "fountain-tiers.jpg")


def look():
    """The example in the page, without its effects and with them."""
    example = {}
    exec((DOCS / "look.md").read_text(encoding="utf-8").split("```")[1].removeprefix("python"), example)
    example["setup"](world := new_world())
    with Renderer((640, 400), samples=4) as renderer:
        renderer.draw(world)
        both, camera = renderer.read(), world.single(Camera)
        camera.bloom = camera.occlusion = 0
        renderer.draw(world)
        save(np.hstack([renderer.read(), both]), "look.jpg")


def clip():
    options = ["--size", "384x216", "--seconds", "2.4", "--fps", "12.5", "--quality", "traced"]
    tain(["render", "showroom", "-o", str(IMAGES / "showroom.gif"), *options])


def beside_the_ray_tracer():
    from reference import scoring

    with Renderer(scoring.SIZE, quality="traced") as renderer:
        for scene in COMPARED:
            save(np.hstack([scoring.drawn(scene, renderer), scoring.traced(scene)]), f"traced-{scene}.png")


def scores():
    """Prints those that the manual gives, for each tier."""
    from reference import scoring

    print(f"{'':16}", *(f"{tier:>8}" for tier in QUALITIES))
    with Renderer(scoring.SIZE) as renderer:
        for scene in scoring.SCENES:
            line = f"{scene:16}"
            for tier in QUALITIES:
                renderer.quality = tier
                line += f" {scoring.scores(scene, scoring.drawn(scene, renderer))[0]:8.1f}"
            print(line)


if __name__ == "__main__":
    sys.path.insert(0, str(DOCS.parent / "tests"))
    IMAGES.mkdir(exist_ok=True)
    levels()
    fountain_by_tier()
    look()
    save(inspector_picture(), "inspector.jpg")
    clip()
    beside_the_ray_tracer()
    scores()
