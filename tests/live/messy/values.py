"""What a field may hold. Each sort says how to make a value, and what play turns one into."""

import random
from collections import Counter, defaultdict, deque
from dataclasses import dataclass, field, replace
from enum import Enum, Flag
from typing import NamedTuple

import numpy as np

import tain


class Mood(Enum):
    CALM = 1
    CROSS = 2
    ASLEEP = 3


class Power(Flag):
    FIRE = 1
    ICE = 2


@dataclass
class Item:
    uses: int = 0
    inside: list = field(default_factory=list)
    state: str = "new"

    def use(self):
        self.uses, self.state = self.uses + 1, "worn"


@dataclass(frozen=True)
class Stats:
    level: int
    item: Item


class Cell(NamedTuple):
    x: int
    z: int


class Gun(tain.Component):
    ammo: tain.Integer = tain.Integer(100)


@dataclass
class Chest:
    """The level has one. Other components borrow its items, so that those are shared."""

    items: list


def roll(world, below=50):
    return world.random.randrange(below)


def someone(world):
    return world.random.choice([entity for entity, _ in world.query(tain.Transform)])


def borrowed(world):
    return world.random.choice(world.single(Chest).items)


def double(number):
    return 2 * number


def halve(number):
    return number // 2


def in_place(change):
    def changed(world, value):
        change(world, value)
        return value

    return changed


def churn_list(world, items):
    items.append(roll(world)) if roll(world, 3) or not items else items.pop(0)


def churn_set(world, items):
    items.update(8 * roll(world) for _ in range(roll(world, 6)))  # multiples of 8 collide, so the order has a history
    for _ in range(min(roll(world, 4), len(items))):
        items.pop()


def churn_dict(world, mapping):
    key = Cell(roll(world, 3), roll(world, 2))
    if mapping.pop(key, None) is None:
        mapping[key] = borrowed(world) if roll(world, 2) else Item(roll(world))


def churn_item(world, item):
    item.use()
    item.inside[:] = [*item.inside[-1:], borrowed(world)]  # which makes cycles


def churn_array(world, array):
    array[roll(world, 2), roll(world, 3)] += 0.1


def churn_ids(world, ids):
    for entity in filter(world.alive, ids):
        world.get(entity, tain.Transform).y += 1
    ids[:] = [*ids[-2:], int(someone(world))]


def nudge(world, pose):
    pose.z += 0.25
    return pose if roll(world, 4) else world.get(someone(world), tain.Transform)


def fire(world, gun):
    gun.ammo -= 1


def level_up(world, stats):
    stats.item.use()
    return replace(stats, level=stats.level + 1) if roll(world, 2) else stats


CHECKED = {  # for the fields of a `Component`, by the class of the field
    "Integer": (roll, lambda world, number: number + 1),
    "Number": (lambda world: world.random.random(), lambda world, number: number / 3 + 1),
    "Flag": (lambda world: not roll(world, 2), lambda world, flag: not flag),
    "Vector": (lambda world: (roll(world), 0.5, 0), lambda world, vector: vector + (0.1, 0, 1)),  # noqa: RUF005
}
FREE = {  # for all other classes
    "number": CHECKED["Number"],
    "text": (lambda world: "a", lambda world, text: text[-3:] + chr(97 + roll(world, 26))),
    "optional": (lambda world: None, lambda world, value: Item(roll(world)) if value is None else None),
    "enum": (lambda world: Mood.CALM, lambda world, mood: world.random.choice(list(Mood))),
    "flags": (lambda world: Power(0), lambda world, power: power ^ world.random.choice(list(Power))),
    "list": (lambda world: [roll(world)], in_place(churn_list)),
    "set": (lambda world: {8, 16, roll(world)}, in_place(churn_set)),
    "frozenset": (lambda world: frozenset({8, 0}), lambda world, items: items ^ {8 * roll(world, 9)}),
    "dict": (lambda world: {Cell(0, 0): Item()}, in_place(churn_dict)),
    "groups": (lambda world: defaultdict(list), in_place(lambda world, lists: lists[roll(world, 3)].append(1))),
    "counter": (lambda world: Counter("aab"), in_place(lambda world, counts: counts.update([roll(world, 3)]))),
    "deque": (lambda world: deque([1], 3), in_place(lambda world, queue: queue.append(roll(world)))),
    "array": (lambda world: np.zeros((2, 3), np.float32), in_place(churn_array)),
    "random": (lambda world: random.Random(roll(world)), in_place(lambda world, chance: chance.gauss())),
    "numpy_random": (lambda world: np.random.default_rng(roll(world)), in_place(lambda world, chance: chance.random())),
    "entity": (someone, lambda world, entity: someone(world)),
    "raw_ids": (lambda world: [int(someone(world))], in_place(churn_ids)),
    "nested": (lambda world: Item(roll(world)), in_place(churn_item)),
    "shared": (borrowed, in_place(churn_item)),
    "frozen": (lambda world: Stats(1, borrowed(world)), level_up),
    "tuple": (lambda world: (Item(), 1), lambda world, pair: (pair[0].use() or pair[0], roll(world))),
    "captured": (lambda world: world.get(someone(world), tain.Transform), nudge),
    "component": (lambda world: Gun(), in_place(fire)),
    "function": (lambda world: double, lambda world, function: halve if function(4) == 8 else double),
    "method": (lambda world: borrowed(world).use, in_place(lambda world, method: method())),
}
SORTS = CHECKED | FREE
