"""What every room shares: the night, the keys, being caught and getting away."""

from tain import (
    Actions,
    DirectionalLight,
    Environment,
    PlayerControls,
    Timer,
    WindowSettings,
    World,
    set_shown,
    settings_menu,
    touching,
)

import display
import figures
import gazes
import guards
import pages
import score
import thief
from lighting import MOONWARD
from palette import CANDLELIGHT, MOONLIGHT, NIGHT
from roles import Exit, Job, Prize

ACTIONS = Actions(
    use=("e", "pad_a"),
    throw=("mouse_left", "q", "pad_right_trigger"),
)
REBINDABLE = {
    **{f"walk_{way}": f"Walk {way}" for way in ("forward", "back", "left", "right")},
    **{"use": "Turn, pull or take", "throw": "Throw a coin"},
}


def nightfall(world: World) -> None:
    """The window, the menus, and the light on whatever moves."""
    world.spawn(WindowSettings(title="Heist"), ACTIONS)
    world.spawn(Environment(NIGHT, ambient=0.16))
    world.spawn(DirectionalLight(-MOONWARD, MOONLIGHT, 0.9, shadows=False))
    world.spawn(DirectionalLight((-0.45, -0.7, -0.55), CANDLELIGHT, 0.95, shadows=False))
    settings_menu(world, pages.GAME, key=None, actions=REBINDABLE, accent=pages.STYLE.accent)
    world.add_system(figures.walk)
    world.add_system(gazes.update, "late")


def begin(world: World, room: str, goal: str, start: tuple[float, float], has_coins: bool = False) -> None:
    """Put the thief in a room, which is a checkpoint."""
    nightfall(world)
    number = list(pages.ROOMS).index(room)
    world.spawn(Job(number, goal, has_coins), score.TIPTOE, name="job")
    thief.enter(world, *start)
    display.spawn(world, f"{number + 1}  {pages.ROOMS[room]}")
    pages.pause(world, number)
    world.add_system(sneak)


def sneak(world: World, dt: float) -> None:
    job = world.single(Job)
    if job.state == "sneaking":
        thief.use_hands(world)
        guards.patrol(world, dt)
        guards.watch(world, dt)
        settle(world, job)
    display.update(world, thief.within_reach(world) if job.state == "sneaking" else None)


def settle(world: World, job: Job) -> None:
    """End the room, if the thief has been caught or has got away."""
    if job.state == "caught":
        display.flash(world)
        world.spawn(Timer(2, pages.go_to(job.number)))
    elif touching(world, "thief", Exit) and all(prize.taken for _, (prize,) in world.query(Prize)):
        job.state = "away"
        pages.pass_room(world, job.number, job.has_jewel)
        world.emit(score.AWAY)
        world.emit(pages.go_to(job.number + 1))
    if job.state != "sneaking":
        world.get("thief", PlayerControls).enabled = False
        set_shown(world, "arc", False)
