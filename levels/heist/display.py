"""What is on the screen during play: the goal, the keys, and how alarmed each guard is."""

from tain import Entity, Hidden, Panel, Parent, Sighting, Text, Tween, World, key_labels, set_shown, show_text

from palette import ALARMED, CALM, GOLD, IVORY, MIST, NIGHT, SPELL, WARY
from roles import Crate, Guard, Job, Pivot, Prize

METER = 260
USES = {Pivot: "turn the mirror", Prize: "take the teapot", Crate: "hold to pull the crate"}


def spawn(world: World, heading: str) -> None:
    card = Parent(world.spawn(Panel(NIGHT, 0.82, anchor="top_left", align="left", padding=14, gap=4)))
    world.spawn(Text(heading, 22, GOLD, bold=True), card)
    world.spawn(Text(size=16, color=IVORY, width=360), card, name="goal")
    world.spawn(Text(size=15, color=MIST), card, name="loot")
    world.spawn(
        Panel(NIGHT, 0.75, anchor="bottom", offset=(0, -48), padding=10), Text(size=22, color=SPELL), name="prompt"
    )
    world.spawn(Panel(NIGHT, 0.7, anchor="bottom", padding=7), Text(size=15, color=MIST), name="keys")
    alarm = Parent(world.spawn(Panel(NIGHT, 0.8, anchor="top", padding=12, gap=6), Hidden(), name="alarm"))
    world.spawn(Text(size=22, bold=True), alarm, name="news")
    track = world.spawn(Panel("white", 0.15, width=METER, height=10, padding=0, align="left"), alarm)
    world.spawn(Panel(ALARMED, 1, width=1, height=10), Parent(track), name="meter")


def badge(world: World, guard: Entity) -> Entity:
    """The mark over a guard's head."""
    return world.spawn(Text("", 48, bold=True, follow=guard, follow_offset=(0, 2, 0), anchor="top"))


def way_of(seen: Sighting | None) -> str:
    if seen is None:
        return "You came too close"
    ways = (("on a screen", seen.screens), ("through a portal", seen.portals), ("in a mirror", seen.mirrors))
    return "He sees you " + ", ".join(words for words, things in ways if things) if seen.through else "He sees you"


def alarm_color(alarm: float) -> str:
    return ALARMED if alarm > 0.6 else WARY if alarm else CALM


def update(world: World, thing: Entity | None) -> None:
    """`thing` is what the thief could use."""
    job, labels, alarm = world.single(Job), key_labels(world), 0.0
    for _, (guard,) in world.query(Guard):
        alarm = max(alarm, guard.alarm)
        show_text(world, guard.badge, "!" if guard.alarm > 0.6 else "?" if guard.alarm or guard.errand else "")
        if guard.alarm or guard.errand:
            world.get(guard.badge, Text).color = alarm_color(guard.alarm)
    keys = "{walk}: walk      {look}: look      " + "{throw}: hold to aim a coin, let go to throw      " * job.has_coins
    prompt = next((f"{{use}}: {words}" for kind, words in USES.items() if thing and world.has(thing, kind)), "")
    show_text(world, "keys", (keys + "{pause}: pause").format_map(labels))
    show_text(world, "prompt", prompt.format_map(labels))
    show_text(world, "goal", job.goal)
    show_text(world, "loot", "◆ You have the jewel" if job.has_jewel else "◇ There is a jewel here, if you dare")
    show_text(world, "news", f"Caught! {job.news}." if job.state == "caught" else job.news)
    set_shown(world, "alarm", alarm > 0)
    if alarm:
        meter = world.get("meter", Panel)
        meter.width, meter.color = METER * alarm, alarm_color(alarm)


def flash(world: World) -> None:
    world.spawn(Panel(ALARMED, 0.3, fill=True, order=-1), Tween(Panel, "fade", 1, 0.8))
