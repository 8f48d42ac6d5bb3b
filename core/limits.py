"""Sizes past which input is refused at once. Each lies well above real use."""

from dataclasses import dataclass

from tain.core.errors import LimitError


@dataclass(frozen=True)
class Limit:
    """The most there may be of something."""

    what: str
    most: int

    def check(self, amount: float, where: str = "") -> None:
        """Raise `LimitError` if `amount` is past the limit. `where` names the file or field."""
        if amount > self.most:
            prefix = f"{where}: " if where else ""
            raise LimitError(f"{prefix}{amount:,.0f} is past the limit of {self.most:,} {self.what}")


SEGMENTS = Limit("mesh segments", 1024)
MESH_SIZE = Limit("metres across a ready-made shape", 10**15)
MESH_TRIANGLES = Limit("triangles in a mesh that is joined or turned", 10_000_000)
TERRAIN_POINTS = Limit("heights in one terrain", 2049 * 2049)
PATTERN_PARTS = Limit("squares, tiles, boards or slabs across a pattern", 4096)
MIRROR_PLANES = Limit("planes in one mirror", 64)
CUBEMAP_RESOLUTION = Limit("pixels along a cubemap's side", 2048)
PICTURE_SIDE = Limit("pixels along a picture's side", 8192)
BOUNCES = Limit("bounces", 64)
VIEWS = Limit("mirror views in a frame", 8192)
TRACED_TRIANGLES = Limit("triangles in the different meshes of a traced scene", 4_000_000)
TRACED_SAMPLES = Limit("samples of chrome, glass and water in a traced picture", 40_000_000)
TRACED_BRANCHES = Limit("rays that each traced sample leads to, on average", 1024)
TRACED_SURFACES = Limit("surfaces along one traced ray", 512)
SUNS = Limit("directional lights", 8)
LAMPS = Limit("point and spot lights", 64)
PARTICLES = Limit("particles alive at once", 2_000_000)
PARTICLE_MEASURE = Limit("in a particle's size, speed, gravity or other measure", 1_000_000_000)
PARTICLE_TEXTURES = Limit("different textures on particles at once", 128)
TRACED_PARTICLES = Limit("particles in a traced scene", 250_000)
IMAGE_PIXELS = Limit("pixels in an image", 16384 * 8192)
MODEL_PIXELS = Limit("pixels in all of a model's images", 2**30)
MODEL_TRIANGLES = Limit("triangles in a model", 50_000_000)
MODEL_PARTS = Limit("parts in a model", 100_000)
MODEL_DEPTH = Limit("levels of parts within parts", 512)
MODEL_EXPANSION = Limit("numbers unpacked for each byte of a model", 32)
MODEL_MORPHS = Limit("numbers unpacked for a model's morph targets", 2**28)
MODEL_FILES = Limit("files that a model names", 4096)
POLYGON_CORNERS = Limit("corners in one polygon", 10_000)
RENDER_SECONDS = Limit("seconds of play in one render", 24 * 3600)
CLIP_FRAMES = Limit("frames in a clip", 3600 * 60)
GIF_PIXELS = Limit("pixels in all of a GIF's frames, which are kept in memory", 2_000_000_000)
TEXT_LENGTH = Limit("characters in one text", 20_000)
TEXT_SIZE = Limit("points in a text's size", 1000)
UI_DEPTH = Limit("panels inside one another", 64)
MENU_CHOICES = Limit("choices in a menu", 1000)
SOUND_SAMPLES = Limit("samples in a sound, over all its channels", 30 * 60 * 48_000 * 2)
SOUND_RATE = Limit("samples a second", 192_000)
BODIES_AT_A_POINT = Limit("bodies that start at one and the same point", 500)
RAY_BOUNCES = Limit("bounces of a ray", 1024)
SIGHT_RAYS = Limit("rays in a field of view", 4096)
PATH_TILES = Limit("tiles of ground in one search for a path", 10_000)
REMEMBERED_ENTITIES = Limit("entities remembered after edits removed them", 100_000)
SAVE_BYTES = Limit("bytes in a save or recording, unpacked", 1 << 28)
SETTINGS_BYTES = Limit("bytes in a settings file", 1 << 20)
SAVE_NESTING = Limit("levels of nesting in a save", 64)
SAVE_VALUES = Limit("values in a save or recording", 16_000_000)
SAVE_IMPLIED = Limit("numbers that one range, repeating array or shared tuple in a save stands for", 16_000_000)
SAVE_ENTITIES = Limit("entities in a save", 300_000)
BUILD_FILES = Limit("files in a built game", 50_000)
RECORDED_STEPS = Limit("steps in a recording", 60 * 60 * 60 * 24)
