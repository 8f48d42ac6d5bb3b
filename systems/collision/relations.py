"""Which colliders pass through each other. Each goes by its row."""

from tain.components.body import Body
from tain.components.character import Character
from tain.components.collider import Collider
from tain.components.game_cameras import FirstPersonCamera
from tain.systems.collision.colliders import Colliders


def related(colliders: Colliders, a: int, b: int) -> bool:
    """Whether two colliders pass through each other unnoticed: one is a part of the other, or will not meet it.

    A character or a body is no part of what it hangs from, so it can stand on the room that is its parent. What
    hangs from a first-person camera is held by the camera's target.
    """
    if kept_apart(colliders, a, b):
        return True
    if not (colliders.attached.item(a) or colliders.attached.item(b)):
        eyes = colliders.world.having(FirstPersonCamera)
        if colliders.ids.item(a) not in eyes and colliders.ids.item(b) not in eyes:
            return False
    return _holds_or_ignores(colliders, a, b) or _holds_or_ignores(colliders, b, a)


def kept_apart(colliders: Colliders, a: int, b: int) -> bool:
    """Whether the `only` or `passes` of either of two colliders leaves out the other."""
    if not (colliders.choosy.item(a) or colliders.choosy.item(b)):
        return False
    one, other = colliders.world.record(colliders.ids.item(a)), colliders.world.record(colliders.ids.item(b))
    return not (one[Collider].accepts(other) and other[Collider].accepts(one))


def _holds_or_ignores(colliders: Colliders, one: int, other: int) -> bool:
    world = colliders.world
    whole, ignored = colliders.ids.item(one), world.table(Collider)["ignores"].item(one)
    ancestor, is_part = colliders.ids.item(other), True
    while ancestor is not None:
        record = world.record(ancestor)
        holder = record[FirstPersonCamera].target if FirstPersonCamera in record else ancestor
        if ignored in (ancestor, holder) or (is_part and whole in (ancestor, holder)):
            return True
        ancestor, is_part = world.parent(ancestor), is_part and Character not in record and Body not in record
    return False
