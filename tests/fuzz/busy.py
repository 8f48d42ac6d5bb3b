"""A small level whose save holds what each of the engine's systems keeps."""

import tain
from tain import Body, Character, Collider, Mesh, Parent, Portal, Transform


def setup(world):
    world.spawn(Mesh.box(12, 1, 12), Transform((0, -0.5, 0)), Collider())
    world.spawn(Mesh.quad(2, 3), Transform((0, 1.5, -1)), Portal("far"), name="near")
    world.spawn(Mesh.quad(2, 3), Transform((4, 1.5, -4)), Portal("near"), name="far")
    world.spawn(Character(move=(0, 0, -1)), name="hero")
    world.spawn(tain.Camera(), tain.FollowCamera("hero"))
    world.spawn(tain.Model("../live/formats/yard/vane.gltf", clip="Turn"))
    world.spawn(Mesh.cube(), Transform((-3, 0.6, 0)), Body(), name="crate")


def update(world, dt):
    if world.steps != 2:
        return
    world.get(world.spawn(Character(), Transform((-3, 0, 3))), Character).navigate_to((-3, 0, -4))
    world.spawn(Mesh.cube(0.5), Transform((3, 2, 3)), tain.Hinge(at=(3, 3, 3)), tain.Rope("crate"))
    world.spawn(tain.Particles.sparks(), tain.Tween(Transform, "y", 3), tain.Timer(0.1, tain.Fade(), repeat=True))
    panel = world.spawn(tain.Panel())
    world.spawn(tain.Slider(), Parent(panel))
    world.spawn(tain.TextField("a", focused=True), Parent(panel))
