"""Portals that are turned, scaled and put back to back, among mirrors."""

from props import die, flat, tiled_room, view

from tain import Attenuated, Mesh, Mirror, Parent, Portal, Transform


def setup(world):
    view(world, (-0.1, 3.14, 5), (-0.36, 2.5, -1), bounces=2, fov=60)
    tiled_room(world, 14, (0, 5, 0))
    pose = Transform((-0.58, 2.69, -3.16), (4.06, 13.3, 9.68), 1)
    world.spawn(Mesh.quad(3.16, 2.74), flat("#303840"), Portal("p1"), pose, name="p0")
    world.spawn(Mesh.quad(3.16, 2.74), flat("#303840"), Mirror(), Transform((0, 0, -0.01), (0, 180, 0)), Parent("p0"))
    pose = Transform((4.31, 2.09, 3.41), (16.8, -112.3, 9.72), 1)
    world.spawn(Mesh.disc(1.61), flat("#303840"), Portal("p2"), pose, name="p1")
    pose = Transform((-5.28, 2.89, 2.73), (2.21, -242.3, -25.0), 1.23)
    world.spawn(Mesh.quad(3.2, 3.41), flat("#303840"), Portal("p1"), pose, name="p2")
    world.spawn(
        Mesh.quad(3.2, 3.41), flat("#303840"), Portal("p1"), Transform((0, 0, -0.01), (0, 180, 0)), Parent("p2")
    )
    world.spawn(Mesh.plane(12, 12), flat("#303030"), Mirror(0.65), Attenuated(3))
    world.spawn(Mesh.quad(4, 4), flat("#303030"), Mirror(0.9), Transform((-5, 2.5, -2.51), (0, 68.7, 0)))
    die(world, Transform((-2.56, 1.96, 1.15), (2.94, 2.32, 0), 0.81))
    die(world, Transform((-3.65, 1.37, -0.36), (67.8, 19.9, 0), 0.45))
    die(world, Transform((-1.81, 2.13, -1.01), (54.2, 65.3, 0), 0.71))
