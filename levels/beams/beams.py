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
    PlayerControls,
    PointLight,
    Transform,
    WindowSettings,
    World,
    patterns,
    read_progress,
    set_shown,
    settings_menu,
    touching,
    write_progress,
)

import court
import hands
import hud
import light
import menus
import pieces
import sounds
import terrace
from rooms import ROOMS
from state import Beams, Enter, Exit, Game, Hands, Show
from style import CREAM, NIGHT, shining

SUNLIGHT = (0.8, -0.55, 0.3)
ACTIONS = Actions(
    turn_left=("mouse_left", "q", "pad_left_shoulder"),
    turn_right=("mouse_right", "r", "pad_right_shoulder"),
    carry=("e", "space", "pad_a", "pad_x"),
    zoom=("z", "shift", "mouse_middle", "pad_left_trigger", "pad_right_trigger"),
    hint=("h", "pad_y"),
)


def setup(world: World) -> None:
    world.spawn(Game(solved()), Hands(), ACTIONS, sounds.MUSIC, name="game")
    settings_menu(world, "beams", key=None, accent=menus.STYLE.accent)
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
    change_screen(world, "title")
    light.shine(world)
    light.charge(world, light.CHARGE_SECONDS)  # so that the very first frame is lit


def solved() -> int:
    return min(max(read_progress("beams", "solved", 0), 0), len(ROOMS))


def update(world: World, dt: float) -> None:
    game = world.single(Game)
    if game.screen == "playing":
        play(world, game, dt)
    elif game.screen in ("title", "ending"):
        terrace.drift(world)
    follow_menus(world, game)
    light.shine(world)
    light.charge(world, dt)


def play(world: World, game: Game, dt: float) -> None:
    hands.zoom(world, dt)
    hands.use_hands(world)
    if light.unlock(world) and not game.won:
        game.won, game.solved = True, max(game.solved, game.room + 1)
        write_progress(world, "beams", solved=max(game.solved, solved()))
    hud.update(world)
    if touching(world, "player", Exit):
        change_screen(world, "leaving")
        world.emit(menus.go_to(game.room + 1))


def follow_menus(world: World, game: Game) -> None:
    if world.events(Clicked):
        world.emit(sounds.CLICK)
    for asked in world.events(Show):
        change_screen(world, asked.screen)
    for entered in world.events(Enter):
        enter(world, game, entered.room)


def enter(world: World, game: Game, room: int) -> None:
    if room == len(ROOMS):
        change_screen(world, "ending")
        terrace.release_lanterns(world)
        world.emit(sounds.FANFARE)
        return
    game.room, game.won, game.hints = room, False, 0
    let_go(world)
    court.build(world, ROOMS[room])
    world.get("eyes", FirstPersonCamera).pitch = -4
    change_screen(world, "playing")
    hud.update(world)


def change_screen(world: World, screen: str) -> None:
    """A screen has its scene, its camera, its menu, and whether the player can move."""
    game, outside = world.single(Game), screen in ("title", "ending")
    game.screen = screen
    if outside:
        let_go(world)
        terrace.build(world)
    world.get("onlooker", Camera).active, world.get("eyes", Camera).active = outside, not outside
    world.get("player", PlayerControls).enabled = screen == "playing"
    world.despawn("menu")
    world.despawn("pause_menu")
    if screen in menus.PAGES:
        menus.PAGES[screen](world, game)
    set_shown(world, "hud", screen == "playing")


def let_go(world: World) -> None:
    """Forget the room that is about to be replaced."""
    world.add("game", Hands())
    world.add("marker", Hidden())
    light.reset(world)
