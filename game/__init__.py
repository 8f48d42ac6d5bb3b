"""tain: a Python game engine whose mirrors are right."""

from tain import _area_gameplay, _area_interface, _area_live, _area_models, _area_window
from tain._area_gameplay import *  # noqa: F403
from tain._area_interface import *  # noqa: F403
from tain._area_live import *  # noqa: F403
from tain._area_models import *  # noqa: F403
from tain._area_window import *  # noqa: F403
from tain.assets import patterns
from tain.assets.shader import Shader
from tain.assets.texture import Cubemap, Texture
from tain.components.camera import Camera, PostEffect
from tain.components.lighting import DirectionalLight, Environment, Fog, PointLight, SpotLight
from tain.components.material import Material
from tain.components.mesh import Mesh
from tain.components.motion import Bounce, Orbit, Spin
from tain.components.reflection import Attenuated, Lesson, Mirror, Reflective
from tain.components.transform import Hidden, Parent, Transform
from tain.core.entity import Entity
from tain.core.errors import AssetError, LimitError, NotFoundError
from tain.core.fields import Flag, Integer, Number, Paint, Vector
from tain.core.schema import ColumnComponent, Component
from tain.core.vector import Color, Vec3
from tain.core.world import World
from tain.level import load
from tain.standard import new_world
from tain.systems.reflection import mirror_planes
from tain.systems.render.errors import ShaderError
from tain.systems.render.renderer import Renderer
from tain.systems.views.plan import plan_views
from tain.systems.views.quality import QUALITIES, Quality

__all__ = [
    "AssetError", "Attenuated", "Bounce", "Camera", "Color", "ColumnComponent", "Component", "Cubemap",
    "DirectionalLight", "Entity", "Environment", "Flag", "Fog", "Hidden", "Integer", "Lesson", "LimitError", "Material",
    "Mesh", "Mirror", "NotFoundError", "Number", "Orbit", "Paint", "Parent", "PointLight", "PostEffect", "Reflective",
    "Shader", "Spin", "SpotLight", "Texture", "Transform", "Vec3", "Vector", "World", "load", "mirror_planes",
    "new_world", "QUALITIES", "Quality", "Renderer", "ShaderError", "plan_views", "patterns",
]  # fmt: skip
__all__ += (
    _area_interface.__all__ + _area_gameplay.__all__ + _area_live.__all__ + _area_models.__all__ + _area_window.__all__
)
