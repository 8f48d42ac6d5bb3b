"""Writes seeded random level scripts of the kinds that mirrors find hard, for a ray tracer to draw.

python random_scenes.py FOLDER FIRST_SEED COUNT
"""

import random
import sys
from pathlib import Path

COLORS = ["#e6194b", "#3cb44b", "#ffe119", "#4363d8", "#f58231", "#911eb4", "#42d4f4"]
HEADER = """from props import die, flat, tiled_room, view
from tain import Attenuated, DirectionalLight, Material, Mesh, Mirror, Parent, PointLight, Reflective, Transform


def setup(world):
"""


class Writer(random.Random):
    def number(self, low, high):
        return round(self.uniform(low, high), 2)

    def vector(self, *ranges):
        return tuple(self.number(*each) for each in ranges * (3 // len(ranges)))

    def color(self):
        return repr(self.choice(COLORS))

    def mirror(self, more=""):
        tint = self.choice(["#ffffff", "#e8f0ff", "#ffe8d8"])
        return f"Mirror(reflectivity={self.choice([1, 1, 0.9, 0.7])}, tint={tint!r}{more})"

    def camera(self, more=""):
        return f"view(world, {self.vector((-4, 4), (1.5, 5), (6, 8))}, {self.vector((-1, 1), (0, 1), (-1, 1))}{more})"

    def dice(self, count, reach=2):
        for _ in range(count):
            at = self.vector((-reach, reach), (0.2, 2), (-reach, reach))
            yield f"die(world, Transform({at}, {self.vector((0, 90))}, {self.number(0.4, 0.9)}))"

    def panels(self, count, extra=lambda: ""):
        for _ in range(count):
            shape = self.choice([f"quad({self.number(3, 6)}, {self.number(2, 5)})", f"disc({self.number(1.5, 3)})"])
            place = (
                f"Transform({self.vector((-2, 2), (0, 2), (-2, 1))}, {self.vector((-60, 20), (-70, 70), (-30, 30))})"
            )
            material = f"flat({self.color()}, double_sided={self.random() < 0.4})"
            yield f"world.spawn(Mesh.{shape}, {material}, {place}, {self.mirror()}{extra()})"

    def crossing(self):
        yield self.camera()
        yield from self.panels(self.randint(3, 6))
        yield from self.dice(4)

    def orthographic(self):
        yield self.camera(", ortho_height=7")
        yield from self.panels(4)
        yield from self.dice(4)

    def fading(self):
        yield self.camera()
        yield f"world.spawn(Mesh.plane(9, 9), flat('#404040'), {self.mirror()}, Attenuated({self.number(1, 4)}))"
        yield from self.panels(3, lambda: self.choice(["", f", Attenuated({self.number(2, 6)})"]))
        yield from self.dice(4)
        yield from self.panes(1)

    def room(self):
        width, depth = self.number(4, 8), self.number(4, 8)
        yield f"view(world, {self.vector((-1.5, 1.5), (1, 2.5), (1, 1.8))}, {self.vector((-2, 2), (1, 2), (-2, -1))})"
        floor = self.choice(["", f", {self.mirror()}"])
        yield f"world.spawn(Mesh.plane({width}, {depth}), flat('#707070'){floor})"
        for x, z, yaw, span in ((0, -1, 0, width), (0, 1, 180, width), (-1, 0, 90, depth), (1, 0, -90, depth)):
            place = f"Transform({x * width / 2, 2, z * depth / 2}, (0, {yaw}, 0))"
            yield f"world.spawn(Mesh.quad({span}, 4), flat({self.color()}), {place}, {self.mirror()})"
        yield from self.dice(2, reach=1)

    def panes(self, count):
        for number in range(count):
            place = f"Transform({self.number(-1, 1), 1.2, 1 + number}, (0, {self.number(-15, 15)}, 0))"
            material = f"flat({self.color()}, opacity={self.number(0.3, 0.7)}, double_sided=True)"
            yield f"world.spawn(Mesh.quad({self.number(1, 3)}, 1.5), {material}, {place})"

    def glass(self):
        yield self.camera()
        yield f"world.spawn(Mesh.plane(9, 9), flat('#404040'), {self.mirror()})"
        yield f"world.spawn(Mesh.quad(8, 4), flat('#808080'), Transform((0, 2, -2)), {self.mirror()})"
        window = "flat('#a0c0ff', opacity=0.5)"
        yield f"world.spawn(Mesh.quad(2, 2), {window}, Transform((-1.5, 1.2, -1)), Mirror(reflectivity=0.6))"
        yield from self.panes(3)
        yield from self.dice(3)

    def frame(self):
        scale = tuple(self.number(0.7, 1.4) * self.choice([1, 1, -1]) for _ in range(3))
        return f"frame = world.spawn(Transform((0, 1.2, 0), {self.vector((-30, 30))}, {scale}))"

    def faceted(self):
        yield self.camera()
        yield "tiled_room(world, 20, (0, 5, 0))"
        yield self.frame()
        for x in (-1.4, 1.4):
            place = f"Transform(({x}, 0, 0), {self.vector((0, 90))})"
            yield f"world.spawn(Mesh.cube(1.8), flat({self.color()}), {place}, Parent(frame), {self.mirror()})"
        yield from self.dice(3, reach=3)

    def chrome(self):
        yield f"view(world, {self.vector((-2, 2), (1.5, 3), (3.5, 4.2))}, (0, 1.2, 0))"
        yield "tiled_room(world, 10, (0, 4, 0))"
        yield self.frame()
        shape = self.choice(["sphere(1)", "sphere(0.9)", "cube(1.4)"])
        shine = f"Reflective(reflectivity={self.choice([1, 0.8])}, tint='#e0e0e0')"
        yield f"world.spawn(Mesh.{shape}, flat('#808080'), Transform(rotation={self.vector((0, 40))}), Parent(frame), {shine})"
        for x in (-1, 1):
            yield f"die(world, Transform({x * self.number(2.4, 3), self.number(0, 2), self.number(-1, 2)}, scale=0.5))"

    def shadows(self):
        yield self.camera()
        yield f"world.spawn(DirectionalLight({self.vector((-1, 1), (-1.5, -0.6), (-1.2, -0.3))}, intensity=0.6))"
        if self.random() < 0.5:
            yield f"world.spawn(PointLight('#ffe0c0', 5), Transform({self.vector((-2, 2), (3, 4), (0, 2))}))"
        yield f"world.spawn(Mesh.plane(12, 12), Material(color='#c0c0c0'){self.choice(['', ', Mirror(0.4)'])})"
        for x in (-2, 2):
            place = f"Transform(({x}, 1.6, -2), ({self.number(-10, 15)}, {self.number(-30, 30)}, 0))"
            yield f"world.spawn(Mesh.quad(3, 3), Material(), {place}, {self.mirror(', throws_light=True')})"
        for shape in ("cube(0.9)", "sphere(0.5)", "cube(0.6)", "teapot(0.8)"):
            place = f"Transform({self.vector((-3, 3), (0.3, 1.5), (-1, 2))}, {self.vector((0, 40))})"
            yield f"world.spawn(Mesh.{shape}, Material(color={self.color()}), {place})"


KINDS = ("crossing", "room", "fading", "chrome", "shadows", "glass", "faceted", "orthographic")


def write_scene(folder, seed):
    kind = KINDS[seed % len(KINDS)]
    lines = getattr(Writer(seed), kind)()
    (folder / f"{kind}_{seed}.py").write_text(HEADER + "".join(f"    {line}\n" for line in lines))


if __name__ == "__main__":
    first, count = map(int, sys.argv[2:])
    for seed in range(first, first + count):
        write_scene(Path(sys.argv[1]), seed)
