"""What timers, tweens and on-screen text cost in a step and in a frame.

On software GL, run it with GALLIUM_NOOP=1 to leave out the filling of pixels.
"""

import itertools
import timeit
from collections.abc import Callable

from tain import (
    Button,
    Camera,
    Lifetime,
    Orbit,
    Panel,
    Parent,
    Renderer,
    Text,
    Timer,
    Transform,
    Tween,
    World,
    new_world,
)

SIZE = (1280, 720)


def report(what: str, work: Callable[[], object], number: int = 20) -> None:
    work()
    print(f"{what:<48}{min(timeit.repeat(work, 'gc.enable()', number=number, repeat=9)) / number * 1000:9.4f} ms")


def crowd(count: int, make: Callable[[], tuple[object, ...]]) -> World:
    world = new_world()
    for _ in range(count):
        world.spawn(*make())
    return world


def labels(renderer: Renderer, count: int) -> None:
    """Labels in a grid, each of which is given a text that was never shown before."""
    world, numbers = new_world(), itertools.count()
    texts = [Text("hp 0", offset=(index % 10 * 120, index // 10 % 20 * 33)) for index in range(count)]
    for text in texts:
        world.spawn(text)

    def frame(changing: int) -> None:
        for text in texts[:changing]:
            text.text = f"hp {next(numbers) % 10_000}"
        renderer.draw(world)

    def one_more() -> None:
        passing = world.spawn(Text("-12"))
        renderer.draw(world)
        world.despawn(passing)

    report(f"frame, {count:,} labels, all changing", lambda: frame(count), 3)
    report(f"frame, {count:,} labels, one changing", lambda: frame(1), 3)
    report(f"frame, {count:,} labels, none changing", lambda: frame(0), 3)
    report(f"frame, {count:,} labels, one spawned", one_more, 3)


def tags(renderer: Renderer, count: int) -> None:
    """Name tags over things that all move, beside the same things without them."""
    for tagged in (False, True):
        world = new_world()
        world.spawn(Camera(), Transform((0, 8, 30), look_at=(0, 0, 0)))
        for number in range(count):
            guard = world.spawn(Transform(), Orbit(radius=2 + number % 13, speed=20 + number % 41))
            if tagged:
                world.spawn(Text(f"Guard {number}", 14, follow=guard))
        what = f"step and frame, {count:,} things " + ("with name tags" if tagged else "alone")
        report(what, lambda world=world: (world.step(), renderer.draw(world)))


def main() -> None:
    world = new_world()
    report("step, empty world", world.step)
    report("step, 10,000 timers and lifetimes", crowd(10_000, lambda: (Timer(99), Lifetime(99))).step)
    for count, field in ((1, "position"), (10_000, "position"), (1000, "y"), (1000, "rotation")):
        tweened = crowd(count, lambda field=field: (Transform(), Tween(Transform, field, 1, repeat="swing")))
        report(f"step, {count:,} tweens of {field}", tweened.step)

    score, menu = Text("Score: 0"), world.spawn(Panel())
    world.spawn(score)
    for number in range(8):
        world.spawn(Button(f"Choice {number}"), Parent(menu))
    report("step, a menu of eight buttons", world.step)
    with Renderer(SIZE) as renderer:
        empty = new_world()
        report("frame, no widgets", lambda: renderer.draw(empty))
        report("frame, that menu and a score", lambda: renderer.draw(world))
        for count in (20, 200, 2000):
            labels(renderer, count)
        tags(renderer, 200)


if __name__ == "__main__":
    main()
