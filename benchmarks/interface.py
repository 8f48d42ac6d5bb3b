"""What timers, tweens and on-screen text cost in a step and in a frame."""

import timeit
from collections.abc import Callable

from tain import Button, Lifetime, Panel, Parent, Text, Timer, Transform, Tween, World, new_world
from tain.systems.ui import ui_sprites

SIZE = (1280, 720)


def report(what: str, work: Callable[[], object]) -> None:
    work()
    print(f"{what:<48}{min(timeit.repeat(work, number=20, repeat=15)) / 20 * 1000:9.4f} ms")


def crowd(count: int, make: Callable[[], tuple[object, ...]]) -> World:
    world = new_world()
    for _ in range(count):
        world.spawn(*make())
    return world


def main() -> None:
    world = new_world()
    report("step, empty world", world.step)
    report("frame, no widgets", lambda: ui_sprites(world, SIZE, 1))
    report("step, 10,000 timers and lifetimes", crowd(10_000, lambda: (Timer(99), Lifetime(99))).step)
    for count, field in ((1, "position"), (10_000, "position"), (1000, "y"), (1000, "rotation")):
        tweened = crowd(count, lambda field=field: (Transform(), Tween(Transform, field, 1, repeat="swing")))
        report(f"step, {count:,} tweens of {field}", tweened.step)

    score, menu = Text("Score: 0"), world.spawn(Panel())
    world.spawn(score)
    for number in range(8):
        world.spawn(Button(f"Choice {number}"), Parent(menu))
    report("step, a menu of eight buttons", world.step)
    report("frame, that menu and a score", lambda: ui_sprites(world, SIZE, 1))

    def count_up() -> None:
        score.text = f"Score: {world.random.random()}"
        ui_sprites(world, SIZE, 1)

    report("frame, the score changing", count_up)


if __name__ == "__main__":
    main()
