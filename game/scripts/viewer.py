"""The level that shows one model, as `tain play model.glb` does."""

import math

import numpy as np

from tain.assets.geometry import Geometry
from tain.assets.models import load_model
from tain.assets.models.data import ModelData
from tain.assets.shapes import lathe
from tain.components.camera import Camera
from tain.components.controls import OrbitControls
from tain.components.lighting import DirectionalLight, Environment
from tain.components.material import Material
from tain.components.mesh import Mesh
from tain.components.model import Model
from tain.components.reflection import Attenuated, Mirror
from tain.components.transform import Transform
from tain.core.folders import PathLike
from tain.core.maths import Array, unit
from tain.core.vector import Vec3
from tain.core.world import World

_SIZE = 2.0  # metres along the model's longest side
_FOV = 32
_MARGIN = 1.06
_FLOOR_RADIUS = 9
_BACKDROP = "#30343c"
_CLEARANCE = 0.002  # so that a flat model does not flicker against the floor
_KEY_LIGHT = (-0.5, 0.8, 0.6)  # where it comes from
# The direction, radius in degrees and light of each soft lamp in the studio.
_LAMPS = ((_KEY_LIGHT, 20, (4.0, 3.8, 3.5)), ((1, 0.35, 0.3), 22, (1.5, 1.7, 2.0)), ((0.2, 0.7, -1), 18, (3, 3, 3)))


def show_model(world: World, path: PathLike) -> None:
    """Stand a model of any size on a polished floor in a studio, with a camera that frames it and its first clip on."""
    data = load_model(path)
    clip = next(iter(data.clips), None)
    world.spawn(Model(path, fit=_SIZE, clip=clip), Transform((0, _CLEARANCE, 0)), name="model")
    # Beyond its pool of light the floor shows only its own glow, which is the backdrop's, so it has no edge.
    world.spawn(_floor(), Material("#5c626e", emissive=_BACKDROP), Mirror(0.35), Attenuated(0.8), name="floor")
    world.spawn(DirectionalLight(-Vec3(*_KEY_LIGHT), intensity=0.7), name="sun")
    world.spawn(Environment(_BACKDROP, ambient=0.03, sky=_studio(), show_sky=False), name="studio")
    camera = Camera(fov=_FOV, near=0.02, tone_map="neutral")
    world.spawn(camera, _framing(*_stage(data, clip)), OrbitControls(lowest=1, furthest=40), name="camera")


def _stage(data: ModelData, clip: str | None) -> tuple[Vec3, Vec3]:
    """The middle and the size of the space that a model takes up, once it is fitted, unless it strays far."""
    low, high = data.bounds
    corners = np.array(data.bounds_during(clip) if clip else data.bounds) - ((low + high) / 2).replace(y=low.y)
    least, most = (corners * (_SIZE / (max(high - low) or 1))).clip(-4 * _SIZE, 4 * _SIZE)
    return Vec3(*((least + most) / 2).tolist()), Vec3(*(most - least).tolist())


def _framing(middle: Vec3, size: Vec3) -> Transform:
    """Three quarters on and a little above; or more squarely on to a model that is flat."""
    thin = [side < 0.15 * max(size) for side in size]
    turn, rise = map(math.radians, (70 if thin[0] and not thin[2] else 15 if thin[2] else 32, 45 if thin[1] else 16))
    back = Vec3(math.sin(turn) * math.cos(rise), math.sin(rise), math.cos(turn) * math.cos(rise))
    # The ball around it fits, so it stays in the picture from every side.
    distance = _MARGIN * max(size.length, _SIZE) / 2 / math.sin(math.radians(_FOV / 2))
    return Transform(middle + back * distance, look_at=middle)


def _floor() -> Mesh:
    """A disc whose colour fades to black at its rim."""
    outward = np.linspace(0, 1, 17)
    disc = lathe(np.outer(outward, (_FLOOR_RADIUS, 0)), np.tile((0, 1), (len(outward), 1)), 48)
    shade = (1 - (np.linalg.norm(disc.vertices, axis=1, keepdims=True) / _FLOOR_RADIUS) ** 2) ** 6
    return Mesh.of(Geometry.of(disc.vertices, disc.triangles, colors=shade * (1, 1, 1, 0) + (0, 0, 0, 1)))


def _studio() -> Array:
    """A panorama of linear light: grey walls that brighten upward, and soft lamps for metals to reflect."""
    down, around = np.meshgrid(np.linspace(0, np.pi, 128), np.linspace(-np.pi, np.pi, 256), indexing="ij")
    directions = np.stack([np.sin(down) * np.sin(around), np.cos(down), -np.sin(down) * np.cos(around)], -1)
    walls = np.interp(directions[..., 1], (-1, -0.1, 0.05, 1), (0.08, 0.12, 0.28, 0.4))
    light = walls[..., None] * (0.95, 1, 1.08)
    for direction, radius, color in _LAMPS:
        away = np.degrees(np.arccos((directions @ unit(np.array(direction))).clip(-1, 1)))
        light += np.interp(away, (0.7 * radius, radius), (1, 0))[..., None] * color
    return np.asarray(light, np.float32)
