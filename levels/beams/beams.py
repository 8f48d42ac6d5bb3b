"""A first-person puzzle: turn and carry mirrors to lead beams of light to their crystals.

The mouse looks around, and the bottom of the screen says what the keys do. A gamepad works too.
"""

from tain import (
    Actions,
    Camera,
    Character,
    Clicked,
    Collider,
    DirectionalLight,
    Environment,
    FirstPersonCamera,
    Hidden,
    Lifetime,
    Panel,
    PlayerControls,
    PointLight,
    Text,
    Transform,
    Tween,
    Volume,
    WindowSettings,
    World,
    patterns,
    touching,
)

import court
import hands
import hud
import light
import menus
import pieces
import progress
import sounds
import terrace
from rooms import ROOMS
from state import Beams, Enter, Exit, Game, Hands, Show
from style import CREAM, DAYLIGHT, NIGHT, shining

SUNLIGHT = (0.8, -0.55, 0.3)
ACTIONS = Actions(
    turn_left=("mouse_left", "q", "pad_left_shoulder"),
    turn_right=("mouse_right", "r", "pad_right_shoulder"),
    carry=("e", "space", "pad_a", "pad_x"),
    zoom=("z", "shift", "mouse_middle", "pad_left_trigger", "pad_right_trigger"),
    hint=("h", "pad_y"),
    pause=("escape", "pad_start"),
    uses_gamepad=("pad_a", "pad_left_stick_up", "pad_right_stick_left", "pad_right_stick_right"),
)


def setup(world: World) -> None:
    world.spawn(Game(progress.read()), Hands(), ACTIONS, Volume(), sounds.MUSIC, name="game")
    world.spawn(WindowSettings(title="Beams", claims_escape=True), name="window")
    dusk = patterns.sky("#171a4a", "#b8688a", NIGHT, sun=(0.8, -0.04, 0.3), glow="#ffa060", clouds=0.3, hills=3)
    world.spawn(Environment(sky=dusk, ambient=0.1), name="sky")
    world.spawn(DirectionalLight(SUNLIGHT, "#ffb27a", 0.75), name="sun")
    world.spawn(DirectionalLight((-0.25, -0.65, -0.7), "#8f94ff", 0.55, shadows=False), name="skylight")
    for glow in light.GLOWS:
        world.spawn(PointLight(intensity=0, shadows=False), name=glow)
    world.spawn(Collider(size=(100, 1, 100), center=(0, -0.5, 0)), name="ground")
    world.spawn(Beams(), Transform(), name="beams")
    world.spawn(pieces.FRAME, shining(CREAM, 0.45), Hidden(), name="marker")

    shape = Collider(size=(0.7, 1.8, 0.7), center=(0, 0.9, 0))
    pieces.body(world, world.spawn(PlayerControls(jump=()), Character(4.5, step_height=0), shape, name="player"))
    world.spawn(FirstPersonCamera("player"), Camera(fov=hands.FOV, near=0.05, bounces=2), name="eyes")
    world.spawn(Camera(fov=40, far=600, bounces=2, shift=(-0.15, 0)), name="onlooker")

    hud.spawn(world)
    world.spawn(Panel(DAYLIGHT, 1, fill=True, order=9, fade=1), name="curtain")
    show(world, "title")
    light.shine(world)
    light.charge(world, light.CHARGE_SECONDS)  # so that the very first frame is lit


def update(world: World, dt: float) -> None:
    game = world.single(Game)
    if game.screen == "playing":
        play(world, game, dt)
    elif game.screen in ("title", "ending"):
        terrace.drift(world)
    follow_menus(world, game)
    light.shine(world)
    light.charge(world, dt)


def paused(world: World, dt: float) -> None:
    follow_menus(world, world.single(Game))


def play(world: World, game: Game, dt: float) -> None:
    hands.zoom(world, dt)
    hands.use_hands(world)
    if light.unlock(world) and not game.won:
        game.won, game.solved = True, max(game.solved, game.room + 1)
        if not world.replaying and not progress.write(game.solved):
            world.spawn(Panel(anchor="top_right"), Text("Your progress could not be saved.", 17), Lifetime(6))
    hud.update(world)
    if touching(world, "player", Exit):
        show(world, "leaving")
        world.add("curtain", Tween(Panel, "fade", 0, seconds=0.3, event=Enter(game.room + 1)))


def follow_menus(world: World, game: Game) -> None:
    if world.input.pressed("pause") and game.screen in ("playing", "paused"):
        show(world, "paused" if game.screen == "playing" else "playing")
    for click in world.events(Clicked):
        world.emit(sounds.CLICK)
        if click.name == "sound" and world.alive(click.entity):
            menus.switch_sound(world)
    for asked in world.events(Show):
        show(world, asked.screen)
    for entered in world.events(Enter):
        enter(world, game, entered.room)


def enter(world: World, game: Game, room: int) -> None:
    world.add("curtain", Tween(Panel, "fade", 1, seconds=0.6, start=0))
    if room == len(ROOMS):
        show(world, "ending")
        terrace.release_lanterns(world)
        world.emit(sounds.FANFARE)
        return
    game.room, game.won, game.hints = room, False, 0
    let_go(world)
    court.build(world, ROOMS[room])
    world.get("eyes", FirstPersonCamera).pitch = -4
    show(world, "playing")
    hud.update(world)


def show(world: World, screen: str) -> None:
    """Change to a screen: its scene, its camera, its menu, and whether the player can move."""
    game, outside = world.single(Game), screen in ("title", "ending")
    game.screen, world.paused = screen, screen == "paused"
    if outside:
        let_go(world)
        terrace.build(world)
    world.get("onlooker", Camera).active, world.get("eyes", Camera).active = outside, not outside
    world.get("player", PlayerControls).enabled = screen == "playing"
    world.despawn("menu")
    if screen in menus.PAGES:
        menus.PAGES[screen](world, game)
    if screen == "playing":
        world.remove("hud", Hidden)
    else:
        world.add("hud", Hidden())


def let_go(world: World) -> None:
    """Forget the room that is about to be replaced."""
    world.add("game", Hands())
    world.add("marker", Hidden())
    light.reset(world)
