"""Someone who plays beams: they may look at the world, but they change it only with keys and the mouse."""

import math
import sys
from collections import deque
from pathlib import Path
from unittest.mock import patch

from tain import Button, FirstPersonCamera, Hidden, Parent, Text, Transform, Vec3, levels, ui_box
from tain.testing import run_until

with patch.object(sys, "path", [str(Path(levels.__file__).parent / "beams"), *sys.path]):
    import rooms
    import state

GLASS_Z = rooms.CELL / 2  # the great mirrors hang on the north wall


class Player:
    def __init__(self, world):
        self.world = world

    @property
    def game(self):
        return self.world.single(state.Game)

    @property
    def hands(self):
        return self.world.single(state.Hands)

    @property
    def position(self):
        return self.world.get("player", Transform).position

    @property
    def cells(self):
        return rooms.ROOMS[self.game.room].cells

    def reads(self, name):
        return "" if self.world.has(name, Hidden) else self.world.get(name, Text).text

    def stands(self):
        placed = self.world.query(Transform, state.Stand, without=Parent)
        return {rooms.cell_at(place.position): entity for entity, (place, _) in placed}

    def wait(self, seconds):
        self.world.run(seconds)

    def until(self, condition):
        run_until(self.world, condition, seconds=5)

    def tap(self, key):
        self.world.input.tap(key)
        self.world.step(2)

    def click(self, button):
        menu = "pause_menu" if self.world.paused else "menu"
        self.world.input.move_mouse(*ui_box(self.world, f"{menu}.{button}").center)
        self.tap("mouse_left")
        self.world.step()

    def choose(self, button):
        """Click a button that leads to a room, and wait for the fade."""
        self.click(button)
        self.wait(0.4)

    def start(self):
        self.choose(self.first_button().lower())

    def first_button(self):
        buttons = (self.world.try_get(each, Button) for each in self.world.children("menu"))
        return next(filter(None, buttons)).text

    def swing(self, right, down):
        self.world.input.turn_mouse(right, down)
        self.world.step()

    def walk_until(self, condition):
        self.world.input.press("w")
        self.until(condition)
        self.world.input.release("w")

    def look_at(self, point):
        eyes, rig = self.world.get("eyes", Transform), self.world.get("eyes", FirstPersonCamera)
        now, way = eyes.forward, (point - eyes.position).normalized()
        right = math.degrees(math.atan2(way.x, -way.z) - math.atan2(now.x, -now.z))
        down = rig.pitch - math.degrees(math.asin(way.y))
        self.swing(((right + 180) % 360 - 180) / rig.sensitivity, down / rig.sensitivity)

    def routes(self):
        """The cells that lead to each one that can be walked to."""
        start, stands = rooms.cell_at(self.position), self.stands()
        gates = [barrier.open for _, (barrier,) in self.world.query(state.Barrier) if barrier.is_gate]
        paved = ".@ms" + "G" * all(gates) + "D" * self.game.won
        routes, edge = {start: []}, deque([start])
        while edge:
            x, z = here = edge.popleft()
            for cell in ((x, z - 1), (x + 1, z), (x - 1, z), (x, z + 1)):
                if cell not in routes and cell not in stands and self.cells.get(cell, "#") in paved:
                    routes[cell] = [*routes[here], cell]
                    edge.append(cell)
        return routes

    def go(self, cell):
        for point in map(rooms.middle, self.routes()[cell]):
            if self.game.screen == "playing":
                way = (point - self.position).normalized()
                self.look_at(point + way * 6 + Vec3(0, 1.2, 0))
                self.walk_until(
                    lambda p=point, w=way: (p - self.position).dot(w) < 0.1 or self.game.screen != "playing"
                )

    def go_beside(self, cell):
        routes = self.routes()
        self.go(min((each for each in routes if math.dist(each, cell) == 1), key=lambda each: len(routes[each])))

    def aim(self, cell, reflected=False):
        point = rooms.middle(cell).replace(y=1.4)
        self.look_at(Vec3(point.x, point.y, 2 * GLASS_Z - point.z) if reflected else point)

    def turn(self, cell, to, reflected=False):
        """Turn the mirror in a cell to a notch, the shorter way."""
        stand = self.stands()[cell]
        self.aim(cell, reflected)
        assert self.hands.aimed == stand
        notches = (to - self.world.get(stand, state.Stand).turn + 4) % 8 - 4
        for _ in range(abs(notches)):
            self.tap("mouse_left" if notches > 0 else "mouse_right")

    def pick_up(self, cell):
        self.go_beside(cell)
        self.aim(cell)
        self.tap("e")
        assert self.hands.held

    def carry(self, cell, to, turn):
        self.pick_up(cell)
        self.go_beside(to)
        self.look_at(rooms.middle(to))
        self.tap("e")
        self.turn(to, turn)

    def wait_for_gate(self):
        self.until(lambda: any(place.y < -2.9 for _, (place, _) in self.world.query(Transform, state.Barrier)))

    def leave(self):
        room = self.game.room
        self.until(lambda: self.game.won)
        self.go(next(cell for cell, mark in self.cells.items() if mark == "D"))
        self.until(lambda: self.game.screen == "ending" or self.game.room == room + 1)


def first_light(player):
    player.turn((4, 3), 2)


def heavy_lifting(player):
    player.carry((3, 4), (5, 3), 2)


def the_long_way_round(player):
    player.carry((2, 5), (1, 4), 6)
    player.carry((6, 5), (4, 4), 1)


def stained_glass(player):
    player.turn((7, 5), 3)
    player.carry((2, 3), (3, 1), 3)


def half_and_half(player):
    player.carry((6, 6), (2, 5), 6)
    player.wait_for_gate()
    player.carry((2, 5), (3, 5), 5)
    player.carry((1, 1), (5, 3), 4)


def through_the_looking_glass(player):
    player.turn((1, 4), 3)
    player.go((2, 3))
    player.turn((7, 3), 5, reflected=True)
    player.turn((7, 5), 6, reflected=True)


def the_last_light(player):
    player.carry((9, 4), (8, 5), 7)
    player.go((6, 3))
    player.turn((1, 3), 7, reflected=True)
    player.wait_for_gate()
    player.turn((1, 3), 3, reflected=True)
    player.carry((10, 7), (7, 4), 4)


SOLUTIONS = (
    first_light,
    heavy_lifting,
    the_long_way_round,
    stained_glass,
    half_and_half,
    through_the_looking_glass,
    the_last_light,
)
