"""What play may do. Each move runs in every step in which its key is held, and takes its chances from the world."""

import dataclasses
from dataclasses import dataclass

from kinds import FIELDS
from values import SORTS, Chest, Item, borrowed, roll, someone

import tain


class Prop:
    """Play never takes a component off such an entity, so that edits of their `tuning` must arrive."""


class Fixed:
    """Play never despawns such an entity."""


class Drop(tain.ColumnComponent):
    drift: tain.Number = tain.Number(0)


@dataclass
class Rang:
    item: Item


def made(world, kind, **given):
    return kind(**{name: SORTS[sort][0](world) for name, sort in FIELDS[kind].items()}, **given)


def some_components(world):
    return [made(world, kind) for kind in FIELDS if roll(world, 3)]


def change(world):
    for kind, fields in FIELDS.items():
        for entity, (component,) in world.query(kind):
            chosen = [name for name in fields if roll(world, 3) == 0]
            values = {name: SORTS[fields[name]][1](world, getattr(component, name)) for name in chosen}
            if not (dataclasses.is_dataclass(kind) and kind.__dataclass_params__.frozen):
                for name, value in values.items():
                    setattr(component, name, value)
            elif values:
                world.add(entity, dataclasses.replace(component, **values))


def spawn(world):
    if len(world.entities()) < 25:
        name = f"guest {roll(world, 4)}"
        free = not world.alive(name)
        world.spawn(tain.Transform((roll(world), 0, 0)), Drop(), *some_components(world), name=name if free else None)


def despawn(world):
    if not world.has(entity := someone(world), Fixed):
        world.despawn(entity)


def add_or_remove(world):
    entity, kind = someone(world), world.random.choice(list(FIELDS))
    if not world.has(entity, Prop):
        world.remove(entity, kind) if roll(world, 2) else world.add(entity, made(world, kind))


def share(world):
    """A dataclass is then on both entities, and a `Component` is copied."""
    giver, taker, kind = someone(world), someone(world), world.random.choice(list(FIELDS))
    if world.has(giver, kind) and not world.has(giver, Prop) and not world.has(taker, Prop):
        world.add(taker, world.get(giver, kind))


def hand_over(world):
    giver, taker, kind = someone(world), someone(world), world.random.choice(list(FIELDS))
    if world.has(giver, kind) and not world.has(giver, Prop) and not world.has(taker, Prop):
        component = world.get(giver, kind)
        world.remove(giver, kind)
        world.add(taker, component)


def adopt(world):
    child, parent = someone(world), someone(world)
    if world.has(child, tain.Parent):
        world.remove(child, tain.Parent)
    elif not world.has(child, Fixed) and child not in world.lineage(parent):
        world.add(child, tain.Parent(parent))


def rain(world):
    """Hands out numbers in the order of the columns."""
    with world.columns(Drop) as (drops,):
        drops.drift += [world.random.random() for _ in drops.entities]


def restock(world):
    items = world.single(Chest).items
    items[:] = [*items[-2:], Item(roll(world))]


def ring(world):
    world.emit(Rang(borrowed(world)))
    world.spawn(tain.Timer(0.05, Rang(borrowed(world))), tain.Lifetime(0.1))


def animate(world):
    entity = someone(world)
    world.add(entity, tain.Spin(roll(world)))
    world.spawn(tain.Tween(tain.Transform, "scale", 1 + roll(world, 3), 0.1, target=entity), tain.Lifetime(0.2))


def throw(world):
    """Other moves then despawn bodies, scale them, and hang them from each other."""
    if bodies := world.query(tain.Body):
        world.random.choice(bodies)[1][0].push((roll(world, 3) - 1, 1, 0), at=(5, roll(world, 3), 0))
    if len(bodies) < 8 and roll(world, 4) == 0:
        joint = world.random.choice([tain.Weld, tain.Hinge, tain.Spring])
        more = [joint(someone(world))] if roll(world, 2) else []
        world.spawn(tain.Mesh.cone(segments=5), tain.Transform((4, 3, roll(world, 2))), tain.Body(), *more)


def wind(world, dt):
    world.get(someone(world), tain.Transform).x += dt


class Tide:
    """A system that has state of its own."""

    def __init__(self):
        self.height = 0

    def __call__(self, world, dt):
        self.height += 1
        world.get("hero", tain.Transform).y = self.height
        if self.height == 9:
            world.remove_system(self)


def switch_systems(world):
    world.remove_system(wind)
    if roll(world, 2):
        world.add_system(wind, world.random.choice(["update", "late"]))
    if roll(world, 4) == 0:
        world.add_system(Tide())


MOVES = [
    change,
    spawn,
    despawn,
    add_or_remove,
    share,
    hand_over,
    adopt,
    rain,
    restock,
    ring,
    animate,
    switch_systems,
    throw,
]


def play(world):
    for event in world.events(Rang):
        event.item.use()
    for number, move in enumerate(MOVES):
        if world.input.held(chr(ord("a") + number)):
            move(world)
