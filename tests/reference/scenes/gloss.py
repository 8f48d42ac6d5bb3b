"""A gloss map with no symmetry: its first row lies at the floor's far edge."""

import numpy as np
from props import die, flat, view

from tain import Mesh, Mirror, Transform


def setup(world):
    view(world, (1, 5, 8), (0, 0, 0))
    cells = np.array([[255, 0, 128, 255], [64, 255, 0, 192], [255, 128, 255, 0], [0, 255, 64, 128]], np.uint8)
    world.spawn(Mesh.plane(8, 8), flat("#807060"), Mirror(gloss_map=np.kron(cells, np.ones((128, 128), np.uint8))))
    die(world, Transform(position=(0, 1.8, -2), rotation=(0, 30, 0), scale=3))
