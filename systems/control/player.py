"""From the player's keys to a character's steering."""

from tain.components.character import Character, PlayerControls
from tain.components.game_cameras import FollowCamera
from tain.components.transform import Transform
from tain.core import maths
from tain.core.entity import Entity
from tain.core.schedule import only_with
from tain.core.vector import Vec3
from tain.core.world import World
from tain.systems.control.cameras import game_cameras
from tain.systems.views.camera import active_cameras


@only_with(PlayerControls)
def steer_players(world: World, dt: float) -> None:
    """Set the `move` of each character with `PlayerControls`, before a game's own systems get to change it."""
    keys = world.input
    for entity, (controls, character) in world.query(PlayerControls, Character):
        if controls.enabled:
            forward, back, left, right = (
                max(map(keys.pressure, names), default=0.0)
                for names in (controls.forward, controls.back, controls.left, controls.right)
            )
            across = _right_of(world, entity)
            character.move = across * (right - left) + across.cross((0, 1, 0)) * (back - forward)
            if any(map(keys.pressed, controls.jump)):
                character.jump()
        elif controls.steering:
            character.move = Vec3()
        controls.steering = controls.enabled


def _right_of(world: World, player: Entity) -> Vec3:
    """The level direction that is to the right on this player's screen."""
    shown = [entity for entity, _ in active_cameras(world)]
    right = world.get(shown[0], Transform).right if shown else Vec3(1, 0, 0)
    for rig, record, target in game_cameras(world):
        if target.entity == player and record.entity in shown:
            yaw = rig.yaw if isinstance(rig, FollowCamera) else maths.aim(target[Transform].forward).y
            right = maths.axes(maths.from_euler((0, yaw, 0)))[0]
            break
    return right.replace(y=0).normalized()


def plugin(world: World) -> None:
    """Let the player steer."""
    world.add_system(steer_players)
