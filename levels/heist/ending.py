"""The ending: tea on the museum's roof."""

import math

from tain import Environment, Material, Mesh, Mirror, Particles, Transform, Vec3, World, patterns

import devices
import figures
import pages
import score
import story
import thief
from architecture import FLAME, HALO
from carving import box
from palette import CANDLELIGHT, CLOTH, GILT, IVORY, JEWELS, NIGHT, VELVET, cut_stone, glowing, haze

BALUSTER = Mesh.lathe([(0.08, 0.1), (0.05, 0.18), (0.12, 0.36), (0.05, 0.62), (0.08, 0.8)], 8)
CUP = Mesh.lathe([(0.11, 0), (0.04, 0.015), (0.07, 0.05), (0.085, 0.12), (0, 0.1)], 12)


def setup(world: World) -> None:
    story.nightfall(world)
    world.single(Environment).sky = patterns.sky("#060a2c", "#34509c", NIGHT, clouds=0.25, width=1024)
    world.spawn(Mesh.disc(9), Material(unlit=True, shader="moon.glsl"), Transform((4, 15, -90)))
    world.spawn(Mesh.plane(40, 14), Material("#161a38", unlit=True), Transform((0, 0, 4)), Mirror(0.25, fresnel=True))
    balusters = [(BALUSTER, Transform((x / 2.5, 0, -2.8))) for x in range(-22, 18)]
    rails = [box((0, y, -2.8), (24, 0.12, 0.34)) for y in (0.06, 0.85)]
    world.spawn(Mesh.joined([*balusters, *rails]), Material("#7880b8"))
    world.spawn(town(world), Material(unlit=True, shader="town.glsl"))
    lay_the_table(world)
    figures.dress_thief(world, world.spawn(Transform((1.15, 0, -0.3), (0, 140, 0)), name="thief"))
    view = Transform((-0.2, 1.15, 4.6), look_at=(0.3, 1.3, 0))
    world.spawn(thief.lens(fov=38, shift=(-0.12, 0)), view, score.TEATIME)
    pages.ending(world)


def town(world: World) -> Mesh:
    between, parts = world.random.uniform, []
    for _ in range(70):
        x, z, wide, high = between(-70, 55), between(-75, -40), between(3, 6), between(-1, 5)
        parts.append(box((x, high - 10, z), (wide, 20, wide)))
        parts.append((Mesh.cone(wide * math.sqrt(0.5), 1, 4), Transform((x, high + 1, z), (0, 45, 0), (1, 2, 1))))
    return Mesh.joined(parts, flat=True)


def lay_the_table(world: World) -> None:
    cloth = Mesh.lathe([(0.66, 0.5), (0.62, 0.76), (0, 0.76)], 20)
    world.spawn(Mesh.joined([(cloth, VELVET), (CUP, Transform((0.42, 0.76, 0.25)), IVORY)]), CLOTH)
    candlestick = Mesh.lathe([(0.07, 0.76), (0.02, 0.8), (0.02, 1)], 8), Transform((-0.5, 0, 0.1))
    world.spawn(Mesh.joined([Mesh.lathe([(0.35, 0), (0.05, 0.1), (0.05, 0.6)], 12), candlestick]), GILT)
    world.spawn(FLAME, glowing("#fff0d0", 5), Transform((-0.5, 1.04, 0.1), scale=0.4))
    world.spawn(HALO, haze(CANDLELIGHT, 0.6, "halo.glsl"), Transform((-0.5, 1.04, 0.1), scale=0.2))
    devices.teapot(world, Transform((-0.05, 0.765, 0)), 0.42)
    for number, room in enumerate(pages.jewels_taken()):
        place = Transform((0.13 * number - 0.38, 0.815, 0.46), (0, 20 * number, 0), 0.2)
        world.spawn(devices.GEM, cut_stone(JEWELS[room]), place)
    steam = Particles(9, 2.5, 0.2, 0.07, IVORY, spread=12, swirl=0.1, growth=3, opacity=0.2, fade_out=0.8, warm=True)
    world.spawn(steam, Transform(Vec3(0.42, 0.88, 0.25)))
