"""What is on the screen during play: the room's goal, its hints, the crosshair and what the keys would do."""

from tain import Hidden, Panel, Parent, Text, World, key_labels, show_text

import sounds
from hands import can_lift
from rooms import ROOMS
from state import Crystal, Game, Hands, Stand
from style import CREAM, LIGHT, MIST, NIGHT

TURN = "{turn_left} / {turn_right}: turn"
ALWAYS = "{walk}: walk      {look}: look      {zoom}: look closer      {hint}: hint      {pause}: pause"


def spawn(world: World) -> None:
    hud = Parent(world.spawn(Panel(opacity=0, fill=True), Hidden(), name="hud"))
    card = Parent(world.spawn(Panel(NIGHT, 0.7, anchor="top_left", align="left", padding=14, gap=4), hud))
    world.spawn(Text(size=22, color=LIGHT["gold"], bold=True), card, name="room name")
    world.spawn(Text(size=17, color=CREAM), card, name="goal")
    world.spawn(Text(size=17, color=LIGHT["blue"], width=480), card, name="hint")
    world.spawn(Panel(CREAM, anchor="center", width=6, height=6), hud, name="crosshair")
    world.spawn(Panel(NIGHT, 0.7, anchor="bottom", offset=(0, -70), padding=10), Text(size=18), hud, name="prompt")
    world.spawn(Panel(NIGHT, 0.6, anchor="bottom", padding=6), Text(size=15, color=MIST), hud, name="keys")


def update(world: World) -> None:
    game, keys, hands = world.single(Game), world.input, world.single(Hands)
    room = ROOMS[game.room]
    if keys.pressed("hint"):
        game.hints = (game.hints + 1) % (len(room.hints) + 1)
        world.emit(sounds.CLICK)
    names = key_labels(world)
    crystals = [crystal.lit for _, (crystal,) in world.query(Crystal) if crystal.color != "green"]
    dots = "●" * sum(crystals) + "○" * crystals.count(False)
    show_text(world, "room name", f"{game.room + 1}  {room.name}  {dots}")
    show_text(world, "goal", "The door is open. Walk into the light." if game.won else room.goal)
    hint = f"Hint {game.hints} of {len(room.hints)}: {room.hints[game.hints - 1]}"
    show_text(world, "hint", hint if game.hints and not game.won else "")
    show_text(world, "keys", ALWAYS.format_map(names))
    show_text(world, "prompt", prompt(world, hands).format_map(names))
    crosshair, size = world.get("crosshair", Panel), 12 if hands.aimed else 6
    if crosshair.width != size:
        crosshair.width = crosshair.height = size


def prompt(world: World, hands: Hands) -> str:
    if hands.held:
        return TURN + "      {carry}: put down" if hands.spot else "Face a free slab to put it down"
    if not hands.aimed:
        return ""
    if not world.get(hands.aimed, Stand).portable:
        return TURN
    return TURN + "      " + ("{carry}: pick up" if can_lift(world, hands.aimed) else "Go closer to pick it up")
