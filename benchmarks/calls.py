"""Time the calls that gameplay code makes for one entity at a time, beside Panda3D's if it is installed.

python benchmarks/calls.py [--entities 1000]
"""

import argparse
import time
import timeit
from dataclasses import dataclass
from importlib.util import find_spec
from typing import Any

import tain

# what: (ours, Panda3D's)
CALLS = {
    "read a position": ("body.position", "node.get_pos()"),
    "write a position": ("body.position = goal", "node.set_pos(goal)"),
    "add to one axis": ("body.x += 0.001", "node.set_x(node.get_x() + 0.001)"),
    "set a rotation": ("body.rotation = (0, next(angles), 0)", "node.set_hpr(next(angles), 0, 0)"),
    "rotate": ("body.rotate(1)", "node.set_h(node, 1)"),
    "face": ("body.face(far)", "node.look_at(far)"),
    "read forward": ("body.forward", "node.get_quat().get_forward()"),
    "steer: a difference, normalized and scaled": ("(far - goal).normalized() * 0.1",) * 2,
    "set a colour": ("paint.color = (1.0, 0.5, 0.0)", "node.set_color(1.0, 0.5, 0.0, 1.0)"),
    "get": ("world.get(entity, Transform)", "node.get_python_tag('enemy')"),
    "query 200": ("world.query(Transform, Enemy)", None),
    "spawn and despawn a coloured cube": (
        "world.despawn(world.spawn(Mesh.cube(0.2), Material((1, 0.5, 0)), Transform(goal)))",
        "shot = cube.copy_to(root); shot.set_pos(goal); shot.set_color(1, 0.5, 0, 1); shot.remove_node()",
    ),
    "spawn and despawn an enemy, with a query of 200 after each": (
        "new = world.spawn(Transform(), Enemy()); world.query(Transform, Enemy);"
        "world.despawn(new); world.query(Transform, Enemy)",
        None,
    ),
}


@dataclass
class Enemy:
    speed: float = 2


def angles() -> Any:
    return iter([step % 3600 / 10 for step in range(100_000)])


def ours(count: int) -> dict[str, Any]:
    world = tain.new_world()
    for index in range(count):
        entity = world.spawn(tain.Mesh.cube(), tain.Material(), *([Enemy()] if index >= count - 200 else []))
    names = {name: getattr(tain, name) for name in ("Material", "Mesh", "Transform")}
    parts = {"body": world.get(entity, tain.Transform), "paint": world.get(entity, tain.Material)}
    points = {"goal": tain.Vec3(1.0, 2.0, 3.0), "far": tain.Vec3(9.0, 1.0, -4.0)}
    return {"world": world, "entity": entity, "Enemy": Enemy, "angles": angles(), **names, **parts, **points}


def theirs(count: int) -> dict[str, Any]:
    from panda3d import core

    root, cube = core.NodePath("root"), core.NodePath(core.CardMaker("cube").generate())
    for _ in range(count):
        node = cube.copy_to(root)
    node.set_python_tag("enemy", Enemy())
    points = {"goal": core.Point3(1, 2, 3), "far": core.Point3(9, 1, -4)}
    return {"root": root, "cube": cube, "node": node, "angles": angles(), **points}


def microseconds(statement: str, names: dict[str, Any]) -> float:
    return timeit.timeit(statement, timer=time.process_time, number=500, globals=names) / 500 * 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--entities", type=int, default=1000)
    count = max(parser.parse_args().entities, 200)
    engine, peer = ours(count), find_spec("panda3d") and theirs(count)
    for what, (call, peers_call) in CALLS.items():
        calls = [(call, engine), (peers_call, peer)] if peer and peers_call else [(call, engine)]
        rounds = [[microseconds(*each) for each in calls] for _ in range(25)]
        print(f"{what}:", " beside ".join(f"{min(times):.2f} µs" for times in zip(*rounds, strict=True)))


if __name__ == "__main__":
    main()
