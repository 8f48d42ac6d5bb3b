"""How long models take to load, spawn and animate.

python benchmarks/models.py [MODEL ...]

With no files given, it makes a million-triangle ball in each format, and a creature of 24 bones.
"""

import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

from tain import Mesh, Model, load_model, new_world

sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "models"))
from files import QUARTER_TURN, Gltf

COPIES = 1000


def milliseconds(action: Callable[[], object], times: int = 1) -> float:
    start = time.perf_counter()
    for _ in range(times):
        action()
    return 1000 * (time.perf_counter() - start) / times


def balls(folder: Path) -> list[Path]:
    ball = Mesh.sphere(1, 1002)
    points, triangles = ball.vertices, ball.triangles
    gltf = Gltf()
    attributes = {"POSITION": gltf.accessor(points), "NORMAL": gltf.accessor(ball.normals)}
    primitive = {"attributes": attributes, "indices": gltf.accessor(triangles.ravel(), "u4")}
    gltf.node(mesh=gltf.add("meshes", primitives=[primitive]))
    gltf.save(folder / "ball.glb")
    facets = np.zeros(len(triangles), [("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])
    facets["corners"] = points[triangles]
    (folder / "ball.stl").write_bytes(bytes(80) + len(facets).to_bytes(4, "little") + facets.tobytes())
    faces = np.zeros(len(triangles), [("size", "u1"), ("corners", "<u4", 3)])
    faces["size"], faces["corners"] = 3, triangles
    header = (
        f"ply\nformat binary_little_endian 1.0\nelement vertex {len(points)}\nproperty float x\nproperty float y\n"
        f"property float z\nelement face {len(faces)}\nproperty list uchar uint vertex_indices\nend_header\n"
    )
    (folder / "ball.ply").write_bytes(header.encode() + points.tobytes() + faces.tobytes())
    with (folder / "ball.obj").open("w") as file:
        np.savetxt(file, points, "v %f %f %f")
        np.savetxt(file, triangles + 1, "f %d %d %d")
    return sorted(folder.glob("ball.*"))


def creature(folder: Path) -> Path:
    gltf = Gltf()
    bones = [gltf.node(mesh=gltf.mesh(), children=list(range(1, 24)))] + [gltf.node() for _ in range(23)]
    turns = [(0, 0, 0, 1), QUARTER_TURN] * 10
    for name in ("Walk", "Run"):
        gltf.clip(name, *[(bone, "rotation", np.linspace(0, 1, len(turns)), turns) for bone in bones])
    return gltf.save(folder / "creature.glb")


def measure(path: Path) -> None:
    loading = milliseconds(lambda: load_model(path).bounds)
    model = load_model(path)
    print(f"{path.name}: {model.triangle_count:,} triangles load in {loading:.0f} ms")
    if model.clips:
        world, clips = new_world(), list(model.clips)
        spawning = milliseconds(lambda: world.spawn(Model(path, clip=clips[0])), COPIES)
        print(f"  a copy spawns in {spawning:.2f} ms")
        for what, clip in (("one clip", clips[0]), ("a blend", dict.fromkeys(clips[:2], 0.5))):
            for _, (copy,) in world.query(Model):
                copy.clip = clip
            world.run(0.5)
            print(f"  {COPIES} copies play {what} in {milliseconds(world.step, 60):.2f} ms a step")
        steered = world.query(Model)[0][1][0]

        def step_steering() -> None:
            steered.speed += 0.01
            world.step()

        print(f"  and in {milliseconds(step_steering, 60):.2f} ms while a script changes one of them every step")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for path in [*map(Path, sys.argv[1:])] or [*balls(Path(folder)), creature(Path(folder))]:
            measure(path)


if __name__ == "__main__":
    main()
