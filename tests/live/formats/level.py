"""The level that the saves and recordings beside it were made of. They are never rewritten."""

from dataclasses import dataclass, field
from enum import Enum

import numpy as np

from tain import Camera, Material, Mesh, OrbitControls, Parent, Spin, Transform


class Mood(Enum):
    CALM = 1
    GLAD = 2


@dataclass
class Hero:
    trail: np.ndarray
    mood: Mood = Mood.CALM
    drops: list = field(default_factory=list)


def setup(world):
    world.spawn(Camera(), Transform((0, 2, 9), look_at=(0, 0, 0)), OrbitControls(), name="camera")
    hero = world.spawn(Hero(np.zeros(2)), Mesh.quad(), Material(texture=np.eye(2)), name="hero")
    world.spawn(Mesh.quad(), Spin(), Parent(hero))


def update(world, dt):
    hero = world.single(Hero)
    hero.trail[0] += world.input.held("d")
    if world.input.pressed("space"):
        hero.mood = Mood.GLAD
        hero.drops.append(world.spawn(Transform((hero.trail[0], 0, 0))))
