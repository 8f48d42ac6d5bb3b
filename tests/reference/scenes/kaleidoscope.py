"""Two mirrors at sixty degrees on a mirror floor, and a post in front of them."""

from props import die, flat, view

from tain import Mesh, Mirror, Parent, Transform


def setup(world):
    view(world, (0.5, 2.5, 6), (0, 0.4, 0))
    world.spawn(Mesh.plane(8, 8), flat("#404040"), Transform(position=(0, 0, 2)), Mirror(reflectivity=0.6))
    for side in (-1, 1):
        hinge = world.spawn(Transform(rotation=(0, -60 * side, 0)))
        world.spawn(
            Mesh.quad(4, 3),
            flat("#ffffff"),
            Transform(position=(2 * side, 1.5, 0)),
            Mirror(tint="#f0f0f0"),
            Parent(hinge),
        )
    die(world, Transform(position=(0.1, 0.6, 1.6), rotation=(15, 25, 0), scale=0.6))
    world.spawn(Mesh.cube(1), flat("#ffffff"), Transform(position=(-0.8, 1, 3.6), scale=(0.12, 2, 0.12)))
