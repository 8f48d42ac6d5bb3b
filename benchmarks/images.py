"""The peak memory of drawing a very large PNG: `python benchmarks/images.py [--side 11000] [--mode L]`."""

import argparse
import multiprocessing
import resource
import tempfile
import time
from pathlib import Path

import PIL.Image

from tain import Material, Mesh, Renderer, new_world


def write(path: Path, side: int, mode: str) -> None:
    PIL.Image.linear_gradient("L").convert(mode).resize((side, side), PIL.Image.Resampling.NEAREST).save(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--side", type=int, default=11_000)
    parser.add_argument("--mode", default="L", help="as Pillow names them")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "large.png")
        writer = multiprocessing.Process(target=write, args=(path, arguments.side, arguments.mode))
        writer.start()
        writer.join()
        start, world = time.perf_counter(), new_world()
        world.spawn(Mesh.plane(), Material(texture=path))
        with Renderer((320, 180)) as renderer:
            renderer.draw(world)
            renderer.read()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"{arguments.side:,} pixels square, {arguments.mode}: {time.perf_counter() - start:.1f} s, {peak:.0f} MB")


if __name__ == "__main__":
    main()
