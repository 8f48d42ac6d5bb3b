"""Bad values get a clear error or a sensible result."""

import math
import subprocess
import sys

import pytest
from bodies.yard import crate, place, yard

from tain import (
    Body,
    Character,
    Collider,
    Gravity,
    Hinge,
    LimitError,
    Mesh,
    NotFoundError,
    Parent,
    Rope,
    Spring,
    Transform,
    Weld,
)


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: Body(0), "Body.mass: expected at least"),
        (lambda: Body(math.inf), "Body.mass: expected a finite"),
        (lambda: Body(friction=-1), "Body.friction"),
        (lambda: Body(bounciness=2), "Body.bounciness"),
        (lambda: Body(velocity=(0, math.nan, 0)), "Body.velocity"),
        (lambda: Body().push((1, 0, 0), at=(math.nan, 0, 0)), "Body.push"),
        (lambda: Gravity((0, math.nan, 0)), "Gravity.acceleration"),
        (lambda: Hinge(axis=(0, 0, 0)), "Hinge.axis"),
        (lambda: Hinge(limits=(10, -10)), "Hinge.limits"),
        (lambda: Rope(length=-1), "Rope.length"),
        (lambda: Spring(stiffness=-1), "Spring.stiffness"),
        (lambda: yard().spawn(Body(), Character()), "a Body or a Character"),
    ],
)
def test_a_bad_value_is_refused_by_name(make, words):
    with pytest.raises(ValueError, match=words):
        make()


def test_a_joint_needs_something_else_to_hold_it():
    world = yard()
    box, gone = crate(world, (0, 1, 0), Weld()), world.spawn()
    world.despawn(gone)
    with pytest.raises(ValueError, match="cannot join a body to itself"):
        world.add(box, Hinge(world.spawn(Parent(box))))
    with pytest.raises(ValueError, match="cannot join a body to itself"):
        world.get(box, Weld).to = box
    with pytest.raises(NotFoundError, match="despawned"):
        world.add(box, Hinge(gone))
    with pytest.raises(ValueError, match="needed by Weld"):
        world.remove(box, Body)


ODD = {
    "no mesh": lambda: [Body()],
    "one triangle": lambda: [Mesh([(0, 0, 0), (1, 0, 0), (0, 1, 1)], [(0, 1, 2)]), Body()],
    "a line": lambda: [Mesh([(0, 0, 0), (1, 1, 1), (2, 2, 2)], [(0, 1, 2)]), Body()],
    "a point": lambda: [Mesh([(1, 1, 1)] * 3, [(0, 1, 2)]), Body()],
    "a far point": lambda: [Mesh([(1e7, 1e7, 1e7)] * 3, [(0, 1, 2)]), Body()],
    "no triangles": lambda: [Mesh([], []), Body()],
    "tiny": lambda: [Mesh.teapot(1, 8), Transform(scale=1e-20), Body(1e-6)],
    "huge": lambda: [Mesh.teapot(1, 8), Transform(scale=1e30), Body(1e12)],
    "a huge ball": lambda: [Mesh.sphere(1e15), Body()],
    "no size": lambda: [Collider("capsule", 0), Body()],
    "far": lambda: [Transform((1e300, 0, -1e300)), Body()],
    "fast": lambda: [Body(velocity=(1e300, -1e300, 0), spin=(1e300, 0, 1e300))],
    "heavy gravity": lambda: [Gravity((0, -1e300, 0))],
    "stiff": lambda: [Body(1e-6), Spring(at=(0, 1e300, 0), length=0, stiffness=1e12, damping=0)],
    "a rope of no length": lambda: [Rope()],
    "a spring of no length": lambda: [Spring()],
    "a wild motor": lambda: [Hinge(motor=1e300, torque=1e15)],
    "flat scenery": lambda: [Mesh([(0, 0, 0), (1, 1, 1), (2, 2, 2)], [(0, 1, 2)]), Collider("mesh")],
    "huge scenery": lambda: [Mesh.cube(), Transform(scale=1e30), Collider("mesh")],
    "no scenery": lambda: [Mesh.sphere(), Transform(scale=0), Collider("sphere")],
}


@pytest.mark.parametrize("odd", ODD)
@pytest.mark.parametrize("time_scale", [1, 1e-4, 1e-12])
def test_an_odd_thing_leaves_every_number_finite(odd, time_scale):
    world = yard()
    world.time_scale = time_scale
    crate(world)
    world.spawn(*ODD[odd]())
    world.step(20)
    world.restore(world.snapshot())
    for _, (body,) in world.query(Body):
        body.push((1e200, 0, 0), at=(0, 1e100, 0))
    world.step(5)
    for entity, (transform, body) in world.query(Transform, Body):
        assert all(map(math.isfinite, (*place(world, entity), *transform.quaternion, *body.velocity, *body.spin)))


WITHOUT = """
import sys
from tain import *
world = load("showroom")
world.step(2)
world.restore(world.snapshot())
assert "rapier3d" not in sys.modules
sys.modules["rapier3d"] = None
world.spawn(Body())
"""


def test_rapier_is_imported_only_for_a_body_which_says_if_it_is_missing():
    done = subprocess.run([sys.executable, "-c", WITHOUT], capture_output=True, text=True)
    assert "ImportError: a Body needs the package rapier3d" in done.stderr


def test_a_heap_at_one_point_is_refused_until_it_is_spread():
    world = yard()
    heap = [world.spawn(Mesh.cube(), Transform((0, 9, 0)), Body()) for _ in range(501)]
    with pytest.raises(LimitError, match="bodies that start at one and the same point"):
        world.step()
    for number, entity in enumerate(heap):
        world.get(entity, Transform).x = 2 * number
    world.step(2)
    assert all(world.get(entity, Transform).y < 9 for entity in heap)
