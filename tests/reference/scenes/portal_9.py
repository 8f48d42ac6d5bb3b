"""Portals that are turned, scaled and put back to back, among mirrors."""

from props import die, flat, tiled_room, view

from tain import Mesh, Mirror, Parent, Portal, Transform


def setup(world):
    view(world, (-0.15, 2.43, 4.21), (0.37, 2.5, -1), bounces=2, ortho_height=6)
    tiled_room(world, 14, (0, 5, 0))
    pose = Transform((0.01, 2.08, -3.35), (2.17, 5.7, -27.6), 1.27)
    world.spawn(Mesh.quad(3.18, 3.59), flat("#303840"), Portal("p0"), pose, name="p0")
    pose = Transform((3.24, 2.77, 3.78), (-4.65, -127.1, -23.9), 1)
    world.spawn(Mesh.quad(3.51, 3.59), flat("#303840"), Portal("p0"), pose, name="p1")
    world.spawn(Mesh.quad(3.51, 3.59), flat("#ffffff"), Transform((0, 0, -0.01), (0, 180, 0)), Parent("p1"))
    pose = Transform((-4.13, 2.88, 3.95), (-17.8, -232.3, -0.5), 1)
    world.spawn(Mesh.quad(3.14, 3.86), flat("#303840"), Portal("p2"), pose, name="p2")
    world.spawn(Mesh.quad(3.14, 3.86), flat("#303840"), Mirror(), Transform((0, 0, -0.01), (0, 180, 0)), Parent("p2"))
    world.spawn(Mesh.plane(12, 12), flat("#303030"), Mirror(0.54))
    world.spawn(Mesh.quad(4, 4), flat("#303030"), Mirror(0.9), Transform((-5, 2.5, -3.66), (0, 64.8, 0)))
    die(world, Transform((-0.64, 2.01, -0.17), (8.41, 52.2, 0), 0.50))
    die(world, Transform((0.87, 3.86, -3.67), (50.0, 54.6, 0), 0.49))
    die(world, Transform((-1.85, 3.98, 1.99), (10.9, 63.5, 0), 0.97))
