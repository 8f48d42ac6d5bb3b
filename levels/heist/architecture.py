"""A hall of the museum: its floor, walls and vault, and the means to furnish it."""

import math
from collections import defaultdict

import numpy as np

from tain import Collider, Material, Mesh, Mirror, Shader, Texture, Transform, Vec3, World

from carving import Part, arch, ball, box, moulding, picture_frame, rectangle, sheet
from lighting import BRIGHTEST, SILL, WINDOW_TOP, WINDOW_WIDTH, Lamp, Light, light_map
from paintings import OILS, painting
from palette import BAKED, CANDLELIGHT, GILT, IVORY, MOONLIGHT, NIGHT, NIGHT_SKY, WALNUT, glowing, haze
from roles import Exit

EAVES, RISE = 6.4, 3.0  # the height of the side walls, and of the vault above them
DOOR_WIDTH, DOOR_HEIGHT = 2.3, 3.9
PARTITION_HEIGHT, PARTITION_DEPTH = 2.7, 0.5
WALL_TEXELS, FLOOR_TEXELS = 8, 14  # of the light maps, to the metre
ZONE = 12  # metres across the pieces that scenery is joined into, so that a view can leave some out

FINISHES = {
    "gilt": GILT,
    "oils": OILS,
    "night": NIGHT_SKY,
    "flame": glowing("#fff0d0", 5),
    "halo": haze(CANDLELIGHT, 0.6, "halo.glsl"),
}
CORNICE = (0, 0), (0, 0.42), (0.1, 0.42), (0.26, 0.2), (0.62, 0.16), (0.7, 0)
ARCHITRAVE = (0, -0.02), (0, 0.12), (0.2, 0.12), (0.24, 0.2), (0.34, 0.2), (0.34, 0)
COLUMN = Mesh.lathe([(0.36, 1.1), (0.27, 1.28), (0.27, 2.4), (0.26, 3.3), (0.245, 4.2), (0.22, 5.2)], 10)
CAPITAL = Mesh.lathe([(0.28, 5.12), (0.23, 5.22), (0.28, 5.48), (0.45, 5.7)], 8)
FLAME = Mesh.lathe([(0, -0.09), (0.055, -0.04), (0.04, 0.04), (0, 0.15)], 5)
HALO = Mesh.sphere(1, 8)


class Hall:
    """Collects what stands still, lights it, and spawns it as a few meshes. North is -Z, and the middle is the origin.

    A finish is one of `FINISHES`, "mirror", or the colour of something that the light is baked into.
    """

    def __init__(self, world: World, width: float, length: float, silk: str, marbles: tuple[str, str]) -> None:
        self.world, self.width, self.length, self.silk, self.marbles = world, width, length, silk, marbles
        self.light = Light(west=-width / 2)
        self.pool = (0.0, 0.0)  # the width and length of a hole in the middle of the floor
        self._parts: dict[tuple[str, object], list[Part]] = defaultdict(list)
        self._papered: list[tuple[Transform, float, float]] = []
        self._hung = 0

    def add(self, finish: str, place: Transform, *parts: Part | Mesh) -> None:
        zone = (place.x // ZONE, place.z // ZONE) if finish == "gilt" or finish.startswith("#") else None
        self._parts[finish, zone] += [(part, place) if isinstance(part, Mesh) else (*part, place) for part in parts]

    def lamp(
        self, place: Transform, at: Vec3, power: float, toward: Vec3 | None = None, color: str = CANDLELIGHT
    ) -> None:
        self.light.lamps.append(Lamp(place.world_point(at), color, power, toward and place.world_point(toward)))

    def solid(self, x: float, z: float, width: float, height: float, depth: float) -> None:
        """Something that stops people, and shades the floor."""
        self.world.spawn(Collider(size=(width, height, depth)), Transform((x, height / 2, z)))
        self.light.boxes.append((Vec3(x - width / 2, 0, z - depth / 2), Vec3(x + width / 2, height, z + depth / 2)))

    def walls(self, north: str, east: str, south: str, west: str, first_painting: int = 0) -> None:
        """Each letter is a bay, from the left as seen from inside: Painting, Window, Mirror, Exit, Door or none."""
        self._hung = first_painting
        for bays, turn in ((north, 0), (east, -90), (south, 180), (west, 90)):
            span, distance = (self.length, self.width / 2) if turn % 180 else (self.width, self.length / 2)
            wall = Transform(rotation=(0, turn, 0))
            wall.position = wall.forward * distance
            self._papered.append((wall, span, EAVES if turn % 180 else EAVES + RISE))
            self.world.spawn(
                Collider(size=(span + 2, 20, 1), center=(0, 0, -0.4)), Transform(wall.position, (0, turn, 0))
            )
            bay = span / len(bays)
            for number, kind in enumerate(bays):
                self._bay(moved(wall, (number + 0.5) * bay - span / 2), kind, bay)
                self._column(moved(wall, number * bay - span / 2), lit=number > 0)
            if not turn % 180:
                self._lunette(wall)
        self._vault(len(east))
        self.world.spawn(Collider(size=(self.width, 1, self.length), center=(0, EAVES + 0.5, 0)))  # for the camera

    def partition(self, x: float, z: float, length: float, turn: float = 0, hung: tuple[str, str] = ("P", "P")) -> None:
        """A low wall that runs east and west, or with a `turn` of 90 north and south. It has bays on both sides."""
        middle, high, deep = Transform((x, 0, z), (0, turn, 0)), PARTITION_HEIGHT, PARTITION_DEPTH
        self.solid(x, z, *((deep, high, length) if turn else (length, high, deep)))
        self.add(IVORY, middle, box((0, high, 0), (length, 0.14, deep + 0.16)))
        for end in (-length / 2, length / 2):
            self.add(IVORY, middle, *(box((end, y, 0), (0.3, 0.93, deep + 0.14)) for y in (0.465, 1.395, 2.325)))
            self.add(
                "gilt", middle, box((end, high + 0.12, 0), (0.44, 0.1, 0.78)), ball((end, high + 0.3, 0), 0.16, sides=8)
            )
        for bays, side in zip(hung, (turn, turn + 180), strict=True):
            face = moved(Transform((x, 0, z), (0, side, 0)), 0, deep / 2)
            self._papered.append((face, length, high))
            for number, kind in enumerate(bays):
                if kind == "P":
                    self.hang(moved(face, length * ((number + 0.5) / len(bays) - 0.5)), 1.25, 1.0, 1.8)

    def hang(self, place: Transform, width: float, height: float, middle: float) -> None:
        """The next painting of the collection, with a lamp of its own."""
        self._hung += 1
        top = middle + height / 2
        self.add("oils", place, (painting(self._hung, width, height), Transform((0, middle, 0.04))))
        frame = picture_frame(rectangle(width, top - height, top), 0.06 + 0.08 * width)
        self.add("gilt", place, (frame, Transform((0, 0, 0.04))))
        self.lamp(place, Vec3(0, top + 0.5 * height, 0.7 * height), 2.1 * height**2, Vec3(0, middle, 0))

    def candle(self, place: Transform, at: Vec3, halo: float = 0.36) -> None:
        self.add("flame", place, (FLAME, Transform(at)))
        self.add("halo", place, (HALO, Transform(at, scale=halo)))

    def finish(self) -> None:
        baked = defaultdict(list)
        for (finish, zone), parts in self._parts.items():
            if finish == "mirror":
                self.world.spawn(Mesh.joined(parts), Material(NIGHT, unlit=True), Mirror(tint="#e4eeff"))
            elif finish in FINISHES:
                self.world.spawn(Mesh.joined(parts), FINISHES[finish])
            else:
                baked[zone].append(self.light.baked(Mesh.joined(parts), finish))
        for meshes in baked.values():
            self.world.spawn(Mesh.joined(meshes), BAKED)
        self._paper_walls()
        self._lay_floor()

    def _bay(self, place: Transform, kind: str, width: float) -> None:
        self.add(IVORY, place, *(moulding(((x, EAVES), (x + width / 2, EAVES)), CORNICE) for x in (-width / 2, 0)))
        self.add("gilt", place, (sheet(rectangle(width, EAVES - 0.52, EAVES - 0.36)), Transform((0, 0, 0.2))))
        if kind == "P":
            self.hang(place, *((1.8, 2.3) if self._hung % 2 == 0 else (min(2.5, width - 1.6), 1.9)), 2.9)
        elif kind == "W":
            self.add("night", place, (sheet(arch(WINDOW_WIDTH, SILL, WINDOW_TOP)), Transform((0, 0, 0.02))))
            self.add(IVORY, place, moulding(arch(WINDOW_WIDTH, SILL, WINDOW_TOP), ARCHITRAVE))
            self.add(IVORY, place, box((0, SILL - 0.03, 0.1), (WINDOW_WIDTH + 0.9, 0.1, 0.4)))
            self.lamp(place, Vec3(0, 3, 1.2), 0.9, color=MOONLIGHT)
            self.light.windows.append(place.z)
        elif kind == "M":
            outline = arch(width - 1.2, 0.3, 5.3)
            self.add("mirror", place, (sheet(outline), Transform((0, 0, 0.05))))
            self.add("gilt", place, (picture_frame(outline, 0.24), Transform((0, 0, 0.05))))
            self.add("gilt", place, ball((0, 5.55, 0.2), (0.42, 0.26, 0.1), sides=8))
        elif kind in "ED":
            self._door(place, is_exit=kind == "E")

    def _door(self, place: Transform, is_exit: bool) -> None:
        outline = arch(DOOR_WIDTH, 0, DOOR_HEIGHT)
        self.add(IVORY, place, moulding(outline, ARCHITRAVE))
        self.add("gilt", place, (picture_frame(arch(DOOR_WIDTH + 0.68, 0, DOOR_HEIGHT + 0.34), 0.12, False),))
        if is_exit:
            beyond, way_out = Material(unlit=True, shader="passage.glsl"), Collider(size=(1.5, 3, 0.9), trigger=True)
            self.world.spawn(sheet(outline), beyond, moved(place, 0, 0.02), way_out, Exit(), name="exit")
            self.lamp(place, Vec3(0, 1.8, 0.9), 3, color="#9cffd8")
        else:
            self.add(WALNUT, place, (sheet(outline), Transform((0, 0, 0.02))))
            panels = [
                moulding(rectangle(0.7, *ends), ((0, 0.03), (0.03, 0.06), (0.06, 0.03)), True)
                for ends in ((0.3, 1.1), (1.4, 2.8))
            ]
            self.add("gilt", place, *((panel, Transform((x, 0, 0))) for panel in panels for x in (-0.55, 0.55)))

    def _column(self, place: Transform, lit: bool) -> None:
        self.add(IVORY, place, box((0, 0.55, 0.1), (0.76, 1.1, 0.76)), (COLUMN, Transform((0, 0, 0.12))))
        self.add(IVORY, place, box((0, 6.05, 0.1), (0.86, 0.7, 0.9)))
        self.add("gilt", place, (CAPITAL, Transform((0, 0, 0.12))))
        self.world.spawn(Collider("capsule", size=(0.9, 8, 0.9)), moved(place, 0, 0.1))
        if lit:
            self.add("gilt", place, (Mesh.lathe([(0, 2.75), (0.04, 3), (0.15, 3.12)], 6), Transform((0, 0, 0.5))))
            self.candle(place, Vec3(0, 3.24, 0.5))
            self.lamp(place, Vec3(0, 3.3, 0.85), 0.75)

    def _lunette(self, wall: Transform) -> None:
        outline = arch(4.4, EAVES + 0.1, EAVES + 2.4)
        self.add("night", wall, (sheet(outline), Transform((0, 0, 0.02))))
        self.add("gilt", wall, picture_frame(outline, 0.22))

    def _vault(self, bays: int) -> None:
        """Ribs across the hall, and glass between them."""
        turns = np.linspace(0, math.pi, 17)
        curve = tuple(zip(self.width / 2 * np.cos(turns), EAVES + RISE * np.sin(turns), strict=True))
        glass = moulding(curve, ((0, -self.length / 2), (0, self.length / 2)))
        along_and_across = np.column_stack([glass.vertices[:, 0] * 0.5, glass.vertices[:, 2] * 0.5 + 100])
        self.add("night", Transform(), Mesh(glass.vertices, glass.triangles, glass.normals, along_and_across))
        rib = moulding(curve, ((0.1, -0.3), (-0.4, -0.22), (-0.4, 0.22), (0.1, 0.3)))
        for z in np.linspace(-self.length / 2, self.length / 2, bays + 1):
            self.add(IVORY, Transform((0, 0, z)), rib)

    def _paper_walls(self) -> None:
        """Every wall's light goes in a strip of one image."""
        columns = round(WALL_TEXELS * max(self.width, self.length))
        strips, quads = [], []
        rows = [round(WALL_TEXELS * height) + 2 for _, _, height in self._papered]
        for number, (place, width, height) in enumerate(self._papered):
            x, y = np.meshgrid(np.linspace(-width / 2, width / 2, columns), np.linspace(height, 0, rows[number]))
            points = np.outer(x, place.right) + np.outer(y, (0, 1, 0)) + place.position
            strips.append(self.light.at(points, np.tile(-place.forward, (len(points), 1))).reshape(-1, columns, 3))
            quad = Mesh.quad(width, height)
            texels = np.asarray(quad.uvs) * (columns - 1, rows[number] - 1) + (0.5, sum(rows[:number]) + 0.5)
            quad = Mesh(quad.vertices, quad.triangles, uvs=texels / (columns, sum(rows)))
            quads.append((quad, Transform((0, height / 2, 0)), place))
        silk = Shader("wall.glsl", silk=self.silk, wood=WALNUT, brightest=BRIGHTEST)
        light = Texture(light_map(np.vstack(strips)), wrap="clamp")
        self.world.spawn(Mesh.joined(quads[::-1]), Material(texture=light, unlit=True, shader=silk))

    def _lay_floor(self) -> None:
        size = np.array([self.width, self.length])
        x, z = np.meshgrid(*(np.linspace(-side / 2, side / 2, round(FLOOR_TEXELS * side)) for side in size))
        light = self.light.on_floor(np.column_stack([x.ravel(), 0 * x.ravel(), z.ravel()])).reshape(*x.shape, 3)
        corners = np.array([(-0.5, 0.5), (0.5, 0.5), (0.5, -0.5), (-0.5, -0.5)])
        plan = np.vstack([corners * size, corners * self.pool])
        ring = [each for i, j in ((0, 1), (1, 2), (2, 3), (3, 0)) for each in ((i, j, j + 4), (i, j + 4, i + 4))]
        floor = Mesh(
            np.insert(plan, 1, 0, 1), ring if any(self.pool) else [(0, 1, 2), (0, 2, 3)], uvs=plan / size + 0.5
        )
        pale, dark = self.marbles
        marble = Shader("floor.glsl", pale=pale, dark=dark, edge=tuple(size / 2), brightest=BRIGHTEST)
        stone = Material(texture=Texture(light_map(light), wrap="clamp"), unlit=True, shader=marble)
        self.world.spawn(floor, stone, Mirror(0.2, fresnel=True), name="floor")
        self.world.spawn(Collider(size=(self.width, 1, self.length), center=(0, -0.5, 0)), name="ground")


def moved(place: Transform, right: float, out: float = 0) -> Transform:
    """A place further along a wall, or out from it."""
    return Transform(place.world_point((right, 0, out)), place.rotation)
