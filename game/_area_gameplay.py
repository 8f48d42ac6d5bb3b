"""TEMPORARY: public names and standard systems of one area."""

from typing import Any

from tain.components.character import Character, PlayerControls
from tain.components.collider import Collided, Collider, TriggerEntered, TriggerLeft
from tain.components.game_cameras import FirstPersonCamera, FollowCamera
from tain.systems.cameras import look_around, place_cameras
from tain.systems.collision.bodies import mark_starts
from tain.systems.collision.characters import move_characters
from tain.systems.collision.contacts import collisions, find_contacts, touching
from tain.systems.player import steer_players
from tain.systems.raycast.picking import Ray, mouse_ray, pick
from tain.systems.raycast.rays import Hit, ray_path, raycast

__all__: list[str] = [
    "Character", "Collided", "Collider", "FirstPersonCamera", "FollowCamera", "Hit", "PlayerControls", "Ray",
    "TriggerEntered", "TriggerLeft", "collisions", "mouse_ray", "pick", "ray_path", "raycast", "touching",
]  # fmt: skip
SYSTEMS: list[tuple[Any, str]] = [  # (system, stage)
    (mark_starts, "update"),  # before anything moves
    (look_around, "update"),
    (steer_players, "update"),
    (move_characters, "builtin"),  # after all that moves platforms
    (find_contacts, "builtin"),
    (place_cameras, "builtin"),
]
