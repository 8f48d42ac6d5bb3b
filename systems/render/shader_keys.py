"""The keys that choose a shader variant. Each field is the define of the same name in the GLSL.

True defines the name, a number defines it as that, and a word defines NAME_WORD. A key inside a key defines the name
and all of its own. False and None define nothing.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, Literal, NamedTuple, Protocol

Stores = Literal["light", "height", "distance"] | None
"""What a target of half floats holds: only light, or in alpha the height above the clip plane or the distance."""


class ShaderKey(Protocol):
    """Any of these, or a pass's own named tuple."""

    def _asdict(self) -> dict[str, Any]: ...


class RecordKey(NamedTuple):
    """What each vertex has in `u_records`. A `morph_` field is the place of that attribute among a target's texels."""

    more_joints: int | None = None
    morphs: int | None = None
    morph_position: int | None = None
    morph_normal: int | None = None
    morph_color: int | None = None
    morph_tangent: int | None = None
    morph_uvs: int | None = None


class VertexKey(NamedTuple):
    """How a batch's vertices are placed."""

    skinned: bool
    two_sided: bool
    copies: int | None
    records: RecordKey
    cut: bool = False


class SurfaceKey(NamedTuple):
    """What a batch's material is made of."""

    flat: bool
    uvs: bool
    more_uvs: int | None
    tangents: bool
    colors: bool
    user: bool
    cutout: bool
    ignores_alpha: bool
    unlit: bool
    glossy: bool
    metal: bool
    emissive: bool
    placed_maps: bool
    blocky_maps: int | None  # a bit for each map of square pixels that lies on the first coordinates
    gloss_in_texture: bool
    wrap_u: int | None  # for a cut-out's texture, which is fetched texel by texel
    wrap_v: int | None
    texture: bool
    normal_map: bool
    metal_rough_map: bool
    occlusion_map: bool
    emissive_map: bool
    opacity_map: bool
    gloss_map: bool


class LightKey(NamedTuple):
    """What lights a frame."""

    suns: int = 0
    shadowed_suns: int = 0
    thrown: int = 0
    lamps: int = 0
    shadowed_lamps: int = 0
    shadowed_points: int = 0
    thrown_lamps: int = 0
    spots: bool = False
    close_maps: int | None = None
    translucent_shadows: bool = False
    soft_shadows: bool = False
    fog: bool = False
    scaled_fog: bool = False
    sky: bool = False
    sky_light: bool = False
    shows_sky: bool = False
    occlusion: bool = False


class ChromeKey(NamedTuple):
    """How a reflection probe is read."""

    blurred: bool
    march_steps: int | None


class CompositeKey(NamedTuple):
    """How a surface is laid over its subview."""

    fresnel: bool
    samples: int | None = None  # of the layer that holds the subview's picture, if one does
    distorts: bool = False
    stacked: bool = False  # it goes over an earlier subview of the same face, and not over the material


class BodyKey(NamedTuple):
    """What stands in for the inside of glass: so many planes, or with none a ball. Water is only a sheet."""

    planes: int | None = None
    sheet: bool = False
    thin: bool = False  # as a pane or a hollow vessel is, which hardly moves what is seen through it


class GlassKey(NamedTuple):
    """A variant of glass.frag: the far side, if rays are followed to so many `exits`, or else the near side."""

    body: BodyKey
    exits: int | None = None
    reflects: bool = True


class WaterKey(NamedTuple):
    """A variant of water.frag. It searches its layer in so many `steps`, unless every ray keeps to its own pixel."""

    samples: int
    refracts: bool
    waves: bool
    steps: int | None


class MediaKey(NamedTuple):
    """What may happen to a traced ray between two surfaces."""

    fades: bool
    absorbs: bool


class HitKey(NamedTuple):
    """What a surface does to the rays that meet it. `branches` is the most that it sends on for each."""

    branches: int
    media: MediaKey
    own_taps: bool  # in place of the driver's anisotropic filter
    optics: Literal["chrome", "glass"] | None = None
    waves: bool = False


class ShadeKey(NamedTuple):
    """What a pass asks of a batch that it draws in colour."""

    stores: Stores = None
    translucent: bool = False
    blends: bool = False
    sorted: bool = False  # instances come in the order of `u_order`
    skips_shading: bool = False  # none of its own material shows
    chrome: ChromeKey | None = None
    composite: CompositeKey | None = None
    hit: HitKey | None = None  # it is shaded where rays have met it, by hit.frag
    glass: GlassKey | None = None
    water: WaterKey | None = None
    screen: bool = False  # a camera's picture takes the place of its colour


class MaskKey(NamedTuple):
    """What a pass asks of a batch whose outline alone it draws."""

    runs_surface: bool = False  # even if that cuts nothing out
    keeps: Literal["solid", "translucent"] | None = None  # of a translucent thing, for its shadow
    body: BodyKey | None = None  # of glass or water, for the shadow that glass_shadow.frag gives it
    normals: bool = False  # for ambient occlusion, by occluder.frag


MASK = MaskKey()


class MeshKey(NamedTuple):
    """A variant of mesh.vert, with mask.frag or mesh.frag."""

    vertex: VertexKey
    surface: SurfaceKey | None
    mask: MaskKey | None = None
    shade: ShadeKey | None = None
    lights: LightKey | None = None
    sun_alone: bool = False  # one sun is all that the mesh's own normals are turned to


def is_sun_alone(vertex: VertexKey, surface: SurfaceKey, shade: ShadeKey, lights: LightKey) -> bool:
    """The `sun_alone` of a `MeshKey`."""
    bends_normals = surface.normal_map or surface.user or (surface.flat and (vertex.skinned or vertex.records.morphs))
    reflects = surface.metal or shade.chrome or shade.glass or shade.water
    other_lights = lights.suns > 1 or lights.thrown or lights.lamps or lights.sky_light
    return not (bends_normals or reflects or other_lights)


class TraceKey(NamedTuple):
    """A variant of trace.frag."""

    stack: int
    from_views: bool
    fades: bool
    particles: bool = False


class GatherKey(NamedTuple):
    """A variant of gather.frag."""

    lights: LightKey
    media: MediaKey
    blurs: bool
    particles: bool = False
    at_home: bool = True


class TracedKey(NamedTuple):
    """A variant of traced.frag."""

    blurs: bool
    stores: Stores


class LayerKey(NamedTuple):
    """A variant of blur.frag or resolve.frag."""

    samples: int


class PostKey(NamedTuple):
    """A variant of post.frag."""

    tone: str
    user: bool
    orthographic: bool
    bloom: bool = False


class BloomKey(NamedTuple):
    """A variant of bloom.frag."""

    step: Literal["gather", "shrink", "grow"]


class OcclusionKey(NamedTuple):
    """A variant of horizons.frag or occlusion_map.frag."""

    orthographic: bool


class CubeFaceKey(NamedTuple):
    """A variant of cube_face.frag."""

    prefilter: bool = False
    panorama: bool = False


class InspectKey(NamedTuple):
    """A variant of inspect.frag."""

    cube_face: bool


def defines(key: ShaderKey) -> Iterator[str]:
    """The lines of GLSL that a key stands for."""
    for field, value in key._asdict().items():
        name = field.upper()
        match value:
            case None | False:
                continue
            case True:
                yield f"#define {name}\n"
            case int():
                yield f"#define {name} {value}\n"
            case str():
                yield f"#define {name}_{value.upper()}\n"
            case _:
                yield f"#define {name}\n"
                yield from defines(value)
