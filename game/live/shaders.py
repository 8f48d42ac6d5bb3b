"""Trying GLSL out of sight before a running game takes it, since only a driver can tell whether it is good."""

from __future__ import annotations

from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from weakref import WeakKeyDictionary

from tain import shaders
from tain.assets.cache import Asset
from tain.assets.shader import Shader
from tain.assets.texture import Texture
from tain.components.camera import Camera, PostEffect
from tain.components.lighting import Environment
from tain.components.material import Material
from tain.components.mesh import Mesh
from tain.components.transform import Transform
from tain.core.world import World
from tain.systems.render.errors import GraphicsError
from tain.systems.render.renderer import Renderer

_ENGINES = Path(shaders.__file__).resolve().parent
_passed: WeakKeyDictionary[Asset[str], dict[object, str]] = WeakKeyDictionary()  # the last good text for each use


def try_shaders(world: World) -> None:
    """Raise `ShaderError` if one of a world's own shaders cannot be drawn with. One that has passed costs nothing."""
    surfaces = world.table(Material).objects[Material.shader.object_column]
    for shader in filter(None, dict.fromkeys(surfaces)):
        _try(shader, Material)
    for _, (effect,) in world.query(PostEffect):
        _try(effect.shader, PostEffect)


def try_edits(world: World, edited: Collection[Asset[str]]) -> None:
    """Raise `ShaderError` if these files, the user's or the engine's, have stopped a world from being drawn."""
    try_shaders(world)
    if any(source.path and source.path.parent == _ENGINES for source in edited):
        _draw(world, (160, 90))


def _try(shader: Shader, kind: type[Material | PostEffect]) -> None:
    shapes = [(name, 0 if isinstance(value, Texture) else len(value)) for name, value in shader.parameters.items()]
    use, passed = (kind, *shapes), _passed.setdefault(shader.source, {})
    if passed.get(use) != shader.source.value:
        world = World()
        world.spawn(Environment(), Camera(), Transform((0, 0, 1)), *[PostEffect(shader)] * (kind is PostEffect))
        world.spawn(Mesh.quad(1, 1), Material(shader=shader if kind is Material else None))
        _draw(world, (1, 1))
        passed[use] = shader.source.value


def _draw(world: World, size: tuple[int, int]) -> None:
    with suppress(GraphicsError), Renderer(size, quality="software") as renderer:  # with no GL, nothing will draw it
        renderer.draw(world)
