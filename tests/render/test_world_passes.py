"""Passes that a plugin adds to its world."""

import esper
import pytest
from render.stage import RED, count, cube_over_floor, differing, flat, stage

from tain import Camera, Mesh, Mirror, NotFoundError, Reflective, Transform
from tain.systems.render.passes.post import finish_shot
from tain.systems.render.passes.views import draw_shot
from tain.systems.views.plan import PlacedCamera


class Step(esper.Processor):
    def __init__(self, name, action=lambda frame: None):
        self.name, self.action = name, action

    def process(self, frame):
        self.action(frame)


def paint_red(frame):
    frame.output.open()
    frame.painter.device.clear((1, 0, 0, 1))


def test_a_pass_draws_in_its_own_world_only(shoot, renderer):
    world, standard = stage(), list(renderer.passes)
    world.add_pass(Step("red", paint_red))
    assert count(shoot(world), RED) == 192 * 128
    assert list(renderer.stats.seconds)[-2:] == ["red", "overlay"]
    assert count(shoot(stage()), RED) == 0
    assert renderer.passes == standard


def test_passes_come_before_those_they_name_in_the_order_they_were_added(renderer):
    world = stage()
    for name, before in (("b", "c"), ("a", "b"), ("c", "post"), ("d", "post")):
        world.add_pass(Step(name), before)
    renderer.draw(world)
    assert "views a b c d post" in " ".join(renderer.stats.seconds)


@pytest.mark.parametrize(
    ("added", "error", "words"),
    [
        ({"a": "b", "b": "overlai"}, NotFoundError, "'b' is to come before 'overlai'.*Did you mean 'overlay'"),
        ({"a": "b", "b": "a"}, ValueError, "only each other"),
    ],
)
def test_a_pass_with_no_place_is_refused_with_the_reason(renderer, added, error, words):
    world = stage()
    for name, before in added.items():
        world.add_pass(Step(name), before)
    with pytest.raises(error, match=words):
        renderer.draw(world)


def test_a_pass_can_draw_another_camera_off_screen_with_its_mirrors_and_chrome(shoot):
    world, pictures = cube_over_floor(Mirror(0.5)), []
    world.spawn(Mesh.sphere(), flat("blue"), Reflective(), Transform((1.5, 1, 0)))
    expected = shoot(world)
    world.spawn(Camera(), Transform((0, 3, 7), look_at=(0, 3, 20)))  # it takes over, and sees none of that

    def plan(frame):
        placed = PlacedCamera(None, world.get("camera", Camera), frame.scene.matrix_of(world, "camera"))
        frame.offscreen_shots["monitor"] = frame.planner.shot(placed, (0, 0, 192, 128), budget=8)

    def draw(frame):
        shot = frame.offscreen_shots["monitor"]
        pictures.append(finish_shot(frame, "monitor", shot, draw_shot(frame, "monitor", shot)).read())

    world.add_pass(Step("plan monitor", plan), before="planning")
    world.add_pass(Step("draw monitor", draw), before="views")
    assert shoot(world).max() == 0
    assert differing(pictures[0], expected) == 0
