"""Draws every picture of the manual again: `make gallery`."""

import sys
from pathlib import Path

import numpy as np
from inspector_picture import inspector_picture
from PIL import Image

from tain import QUALITIES, Camera, Renderer, load, new_world
from tain.cli.main import main as tain
from tain.scripts.finding import find_level, shipped_levels

DOCS = Path(__file__).resolve().parent
IMAGES = DOCS / "images"
SECONDS = {"teapot": 0.4, "orbits": 3, "swarm": 1, "heist": 1, "tumble": 3.1}  # when a level is at its best
HEIST_ROOMS = ("portraits", "mirrors", "doorways", "monitors")
COMPARED = ("kaleidoscope", "hall", "sun_patch", "chrome_yard", "chrome_teapot")


def save(pixels, name, quality=88, subsampling=0):
    Image.fromarray(pixels).save(IMAGES / name, quality=quality, optimize=True, subsampling=subsampling)


def picture(renderer, level, inspect=None, seconds=0):
    world, renderer.inspect = load(level), inspect
    world.run(SECONDS.get(level, seconds))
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


def heist():
    """The title without its menu, and four rooms as a player finds them."""
    with Renderer((1600, 900), samples=4, quality="traced") as renderer:
        world = load("heist")
        world.despawn("menu")
        world.single(Camera).shift = (-0.03, 0)
        world.run(1)
        renderer.draw(world)
        save(renderer.read(), "heist-poster.jpg", 84, 2)
        renderer.size, renderer.pixel_ratio = (720, 405), 720 / 1280
        rooms = [picture(renderer, find_level("heist").with_name(f"{room}.py"), seconds=1) for room in HEIST_ROOMS]
        save(np.vstack([np.hstack(rooms[:2]), np.hstack(rooms[2:])]), "heist-rooms.jpg", 72, 2)


def fountain_by_tier():
    with Renderer((640, 360), quality="traced", samples=4) as renderer:
        traced = picture(renderer, "fountain")
        renderer.quality, renderer.samples = "software", 1
        save(np.hstack([traced, picture(renderer, "fountain")]), "fountain-tiers.jpg")


def first_example(page):
    """The world that the first block of code on a page sets up."""
    example = {}
    exec((DOCS / page).read_text(encoding="utf-8").split("```")[1].removeprefix("python"), example)
    example["setup"](world := new_world())
    return world


def particles():
    world = first_example("particles.md")
    world.run(4)
    with Renderer((800, 450), samples=4) as renderer:
        renderer.draw(world)
        save(renderer.read(), "particles.jpg")


def look():
    """The example in the page, without its effects and with them."""
    world = first_example("look.md")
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
    heist()
    fountain_by_tier()
    look()
    particles()
    save(inspector_picture(), "inspector.jpg")
    clip()
    beside_the_ray_tracer()
    scores()
