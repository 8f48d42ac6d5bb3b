"""What the passes of one frame hand on to each other."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field

from tain.core.entity import Entity
from tain.core.world import World
from tain.systems.interface.sprites import Sprite
from tain.systems.render.canvas import Canvas
from tain.systems.render.gl.textures import Layers, Target
from tain.systems.render.painter import Painter
from tain.systems.render.pool import Pool
from tain.systems.render.probes import ProbeBinding
from tain.systems.render.stats import FrameStats
from tain.systems.scene.lights import Lighting
from tain.systems.scene.scene import Scene
from tain.systems.spatial.transforms import Poses
from tain.systems.views.plan import PlacedCamera, Shot, ShotPlanner
from tain.systems.views.quality import Quality
from tain.systems.views.screens import Feed
from tain.systems.views.settings import FrameSettings
from tain.systems.views.shadows import Shadows


@dataclass
class Frame:
    """The argument of each pass's `process`. The fields after `stats` are filled in as the passes run."""

    world: World
    poses: Poses | None
    overlay: Sequence[Sprite]
    size: tuple[int, int]
    samples: int
    quality: Quality
    pixel_ratio: float
    inspect: str | None
    window: Target | None  # its back buffer, if the frame goes to one
    settings: FrameSettings
    planner: ShotPlanner
    painter: Painter
    targets: Pool
    stats: FrameStats

    # A pass before "planning" may add shots that it will draw itself. Shadows and probes then serve these too.
    offscreen_shots: dict[Hashable, Shot] = field(init=False, default_factory=dict)
    stand_in: PlacedCamera | None = field(init=False, default=None)  # or a camera to draw in place of the world's
    shots: list[Shot] = field(init=False)  # one for each camera that draws
    feeds: list[list[Feed]] = field(init=False)  # what screens show in those shots, then in these, and so on
    lit_shots: list[Shot] = field(init=False)  # those of cameras, passes and screens together
    traced: list[Entity] = field(init=False, default_factory=list)  # what rays draw, and not the rasteriser
    lighting: Lighting = field(init=False)
    shadows: Shadows = field(init=False)
    surroundings: list[float] = field(init=False)  # the start of the light block: background, fog and sky
    shadow_maps: list[Layers | None] = field(init=False)  # the suns' and the small ones
    light_state: object = field(init=False)  # differs whenever the light that falls on anything may
    probes: dict[tuple[Entity, int], ProbeBinding] = field(init=False)  # by entity and level of view
    given_probes: dict[Entity, ProbeBinding] = field(init=False)  # for rays, which may meet any given cubemap
    pictures: list[Target] = field(init=False)  # one for each shot
    output: Target = field(init=False)

    @property
    def scene(self) -> Scene:
        """What there is to draw."""
        return self.planner.scene

    @property
    def all_shots(self) -> list[Shot]:
        """The cameras' shots, then those that are drawn off-screen."""
        return [*self.shots, *self.offscreen_shots.values()]

    def canvas(self, name: object, size: tuple[int, int], samples: int = 1) -> Canvas:
        """A canvas that lasts for as long as each frame asks for it."""
        return self.targets.get((name, size, samples), lambda: Canvas(self.painter.device, size, samples))
