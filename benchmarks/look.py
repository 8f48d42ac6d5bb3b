"""What bloom and ambient occlusion add to a frame, in CPU time of all threads.

With GALLIUM_NOOP=1 Mesa draws nothing, which leaves Python's share.
"""

import statistics
import time

from tain import Camera, Renderer, Transform, load

SIZE, FRAMES = (1280, 720), 7


def milliseconds(level: str, quality: str, bloom: float, occlusion: float) -> float:
    world, times = load(level), []
    camera = world.get("camera", Camera)
    camera.bloom, camera.occlusion = bloom, occlusion
    with Renderer(SIZE, quality=quality) as renderer:
        for _ in range(FRAMES):
            world.step()
            world.get("camera", Transform).x += 0.001  # so that nothing is kept from the last frame
            start = time.process_time()
            renderer.draw(world)
            renderer.read()
            times.append(time.process_time() - start)
    return 1000 * statistics.median(times[2:])


if __name__ == "__main__":
    print(f"{'ms':18}{'neither':>10}{'bloom':>10}{'occlusion':>10}")
    for level in ("tumble", "portals"):
        for quality in ("full", "medium"):
            costs = [milliseconds(level, quality, *strengths) for strengths in ((0, 0), (1, 0), (0, 1))]
            print(f"{level + ', ' + quality:18}", *(f"{cost:9.1f}" for cost in costs))
