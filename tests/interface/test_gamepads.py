"""pyglet's own controller class on a pretend device, in a process that has a display, as `pyglet.input` needs."""

import os
import subprocess
import sys
import textwrap

import pytest
from xvfb import virtual_display

PRELUDE = """
from tain import World
from tain.systems.devices.gamepads import Gamepads
Gamepads().close()  # which imports pyglet.input, even where XInput is broken
from pyglet.input import base
from pyglet.input.controller import Relation

class Device(base.Device):
    def __init__(self):
        super().__init__(None, "pretend")
        self.a, self.guide, self.up = base.Button("a"), base.Button("guide"), base.Button("up")
        self.x, self.y = base.AbsoluteAxis("x", -100, 100), base.AbsoluteAxis("y", -100, 100)
        self.trigger = base.AbsoluteAxis("z", 0, 100)

    def get_controls(self):
        return [self.a, self.guide, self.up, self.x, self.y, self.trigger]

def pad():
    buttons = {name: Relation("button", index) for index, name in enumerate(["a", "guide", "dpup"])}
    axes = {name: Relation("axis", index) for index, name in enumerate(["leftx", "lefty", "righttrigger"])}
    return base.Controller(Device(), buttons | axes)

class Manager(base.ControllerManager):
    def get_controllers(self):
        return [first]

world, first, manager = World(), pad(), Manager()
pads = Gamepads(manager)

def down():
    pads.feed(world.input)
    world.step()
    reading = world.input.reading
    return {key: round(dict(reading.pressures).get(key, 1), 3) for key in reading.held}
"""


@pytest.fixture(scope="module")
def display():
    with virtual_display() as name:
        yield name


def run(display, code):
    environment = {name: value for name, value in os.environ.items() if name != "PYGLET_HEADLESS"}
    command = [sys.executable, "-c", code]
    done = subprocess.run(command, env={**environment, "DISPLAY": display}, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


def test_buttons_sticks_and_triggers(display):
    checks = """
    device = first.device
    device.a.value = True; device.a.value = False; device.guide.value = True
    assert down() == {"pad_a": 1}
    assert down() == {}
    device.x.value, device.y.value, device.trigger.value = 15, -15, 10
    assert down() == {}
    device.x.value, device.y.value, device.trigger.value, device.up.value = 60, -100, 40, True
    assert down() == {"pad_left_stick_right": 0.5, "pad_left_stick_up": 1, "pad_right_trigger": 0.25, "pad_up": 1}
    device.x.value, device.y.value, device.trigger.value, device.up.value = -100, 0, 0, False
    assert down() == {"pad_left_stick_left": 1}
    """
    run(display, PRELUDE + textwrap.dedent(checks))


def test_pads_come_and_go(display):
    checks = """
    second, locked = pad(), pad()
    def refuse(*arguments):
        raise base.DeviceOpenException
    locked.device.open = refuse
    for each in (second, locked):
        manager.dispatch_event("on_connect", each)
    first.device.a.value = second.device.a.value = True
    first.device.x.value = 100
    assert down() == {"pad_a": 1, "pad_left_stick_right": 1}
    for each in (first, locked):
        manager.dispatch_event("on_disconnect", each)
    assert down() == {"pad_a": 1} and second.device.is_open and not first.device.is_open
    pads.close()
    assert down() == {} and not second.device.is_open
    """
    run(display, PRELUDE + textwrap.dedent(checks))


@pytest.mark.parametrize("with_display", [True, False])
def test_the_machines_own_devices_or_none(display, with_display):
    code = "from tain import World; from tain.systems.devices.gamepads import Gamepads; pads = Gamepads()"
    run(display if with_display else "", f"{code}; pads.feed(World().input); pads.close(); pads.close()")


@pytest.mark.parametrize("broken", ["Manager.get_controllers", "Device.open"])
def test_a_failing_driver_is_reported_once_and_raises_nothing(display, broken):
    checks = f"""
    import contextlib, io
    def fail(*arguments):
        raise AttributeError("function 100 not found")
    first.device.a.value = True
    assert down() == {{"pad_a": 1}}
    Device.close = fail
    with contextlib.redirect_stderr(io.StringIO()) as told:
        pads.give_up(OSError("unplugged"))
    assert down() == {{}} and "unplugged" in told.getvalue()
    first = pad()
    {broken} = fail
    with contextlib.redirect_stderr(io.StringIO()) as told:
        pads = Gamepads(manager)
        manager.dispatch_event("on_connect", first)
        assert down() == {{}}
        pads.close()
    assert told.getvalue().count("The gamepad driver failed") == 1
    """
    run(display, PRELUDE + textwrap.dedent(checks))
