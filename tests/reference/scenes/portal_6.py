"""Portals that are turned, scaled and put back to back, among mirrors."""

from props import die, flat, tiled_room, view

from tain import Mesh, Parent, Portal, Transform


def setup(world):
    view(world, (1.17, 3.55, 4.73), (-0.24, 2.5, -1), bounces=2, fov=45)
    tiled_room(world, 14, (0, 5, 0))
    pose = Transform((0.24, 2.73, -3.44), (-7.22, -27.9, -0.67), 1)
    world.spawn(Mesh.quad(3.81, 3.87), flat("#303840"), Portal("p2"), pose, name="p0")
    pose = Transform((3.71, 2.42, 0.33), (19.6, -101.9, -5.4), 1)
    world.spawn(Mesh.disc(1.79), flat("#303840"), Portal("p0"), pose, name="p1")
    pose = Transform((1.22, 2.36, 4.99), (17.3, -145.8, 0.88), 1.27)
    world.spawn(Mesh.disc(1.32), flat("#303840"), Portal("p3"), pose, name="p2")
    world.spawn(Mesh.disc(1.32), flat("#ffffff"), Transform((0, 0, -0.01), (0, 180, 0)), Parent("p2"))
    pose = Transform((-5.2, 2.2, -0), (4.33, -281.6, 13.1), 0.75)
    world.spawn(Mesh.quad(3.4, 3.75), flat("#303840"), Portal("p1"), pose, name="p3")
    world.spawn(
        Mesh.quad(3.4, 3.75), flat("#303840"), Portal("p2"), Transform((0, 0, -0.01), (0, 180, 0)), Parent("p3")
    )
    world.spawn(Mesh.quad(2, 2), flat("#80c0ff", opacity=0.4), Transform((-0.49, 2.5, 0.17), (0, -44.8, 0)))
    die(world, Transform((4, 0.88, -1.46), (67.2, 35.8, 0), 0.99))
    die(world, Transform((-2.04, 3.93, 1.35), (60.3, 80.1, 0), 0.67))
    die(world, Transform((2.65, 3.33, -0.9), (42.4, 63.5, 0), 0.65))
