"""Selecting, the gizmo, the free camera and the outlines."""

import numpy as np
import pytest
from live.editing import picture_of
from scipy.spatial.transform import Rotation

from tain import Character, Parent, Renderer, Transform, load, new_world, ui_box
from tain.inspector.dragging import Drag
from tain.inspector.gizmo import LENGTH

SIZE = {"size": (640, 400)}
EYE = "world.spawn(Camera(), Transform((0, 0, 10)), name='eye')"
CUBE = f"""
    def setup(world):
        {EYE}
        world.spawn(Mesh.cube(), Transform((-1, 0, 0)), name="cube")
"""


def name_selected(bench):
    return bench.stage.selected and bench.world.name(bench.stage.selected)


def count(picture, color):
    return int((np.abs(picture - color).max(2) < 40).sum())


def test_a_click_selects_through_a_mirror_and_then_the_mirror(bench):
    bench = bench(f"""
    def setup(world):
        {EYE}
        world.spawn(Mesh.quad(8, 8), Mirror(), name="mirror")
        world.spawn(Mesh.cube(2), Transform((-3, -3, 12)), name="behind")
    """)
    spot = bench.seen_at((-3, -3, -11))
    bench.click(*spot)
    assert name_selected(bench) == "behind"
    assert count(bench.picture()[100:, :260], (205, 172, 133)) > 30  # its outline shows in the mirror
    bench.click(*spot)
    assert name_selected(bench) == "mirror"
    bench.click(10, 290)
    assert name_selected(bench) is None


def test_a_click_selects_through_a_portal_and_a_lamp_by_its_marker(bench):
    bench = bench(f"""
    def setup(world):
        {EYE}
        world.spawn(Mesh.quad(4, 4), Portal("far"), name="near")
        world.spawn(Mesh.quad(4, 4), Transform((100, 0, 0)), name="far")
        world.spawn(Mesh.cube(3), Transform((100, 0, 4)), name="prize")
        world.spawn(PointLight(), Transform((-4, -2, 0)), name="lamp")
    """)
    bench.click(*bench.seen_at((0, -0.5, 0)))
    assert name_selected(bench) == "prize"
    bench.click(*bench.seen_at((-4, -2, 0)) + 4)
    assert name_selected(bench) == "lamp"


def test_a_click_selects_a_widget_then_what_is_behind_it_and_an_emitter_by_its_marker(bench):
    bench = bench(f"""
    def setup(world):
        {EYE}
        world.spawn(Mesh.quad(30, 30), Material("black"), Transform((0, 0, -1)), name="wall")
        world.spawn(Button("Quit", anchor="bottom_left"), name="quit")
        world.spawn(Particles(), Transform((-2, 0, 0)), name="fire")
    """)
    spot = ui_box(bench.world, "quit").center
    bench.click(*spot)
    assert name_selected(bench) == "quit" and count(bench.picture()[200:, :200], (255, 166, 61)) > 100
    bench.click(*spot)
    assert name_selected(bench) == "wall"
    x, y = bench.seen_at((-2, 0, 0)).astype(int)
    assert bench.picture()[y - 9 : y + 9, x - 9 : x + 9].max() > 200
    bench.click(x + 3, y)
    assert name_selected(bench) == "fire"


def test_h_hides_the_panels_and_a_search_brings_them_back(bench):
    bench = bench(CUBE.replace("(-1, 0, 0)", "(4, -2, 0)"))
    spot = bench.seen_at((4, -2, 0))
    bench.click(*spot)
    assert name_selected(bench) is None
    bench.key("h")
    bench.click(*spot)
    assert name_selected(bench) == "cube"
    bench.key("ctrl", "f")
    bench.frames()
    bench.key("h")
    assert bench.inspector.is_typing and bench.inspector.free_area[2] < spot[0]


@pytest.mark.parametrize(("ratio", "lens"), [(1, ""), (2, ""), (1, "ortho_height=8")])
def test_an_arrow_moves_along_its_axis_and_snaps(bench, ratio, lens):
    bench = bench(CUBE.replace("Camera()", f"Camera({lens})"), ratio=ratio, **SIZE)
    cube = bench.world.get("cube", Transform)
    bench.click(*bench.seen_at((-1.2, -0.2, 0.5)))
    grip = bench.seen_at((-1, 0, 0)) + np.array([LENGTH * 0.8, 0])
    way = bench.seen_at((-1.63, 0, 0)) - bench.seen_at((-1, 0, 0))
    bench.drag(grip, grip + way / 2, grip + way + (0, 30))
    assert cube.x == pytest.approx(-1.63, abs=0.03) and cube.x == round(cube.x, 3) and cube.position[1:] == (0, 0)
    bench.input.press("ctrl")
    bench.drag(grip + way, grip + way * 2)
    assert cube.position == (-2.25, 0, 0) and bench.stage.camera is None and name_selected(bench) == "cube"


def test_rings_turn_and_handles_scale(bench):
    bench = bench(CUBE.replace("(-1, 0, 0)", "(0, 0, 0)"), size=(800, 400))
    bench.select("cube")
    cube, middle = bench.world.get("cube", Transform), bench.seen_at((0, 0, 0))
    bench.stage.gizmo.snaps = True
    bench.key("3")
    bench.drag(middle - (0, LENGTH * 0.8), middle - (0, LENGTH), middle - (0, LENGTH * 1.6))
    assert cube.scale == (1, 2, 1)
    bench.key("2")
    ring = [middle + LENGTH * 1.2 * np.array([np.cos(angle), -np.sin(angle)]) for angle in np.radians([120, 140, 167])]
    bench.drag(*ring)
    assert cube.rotation == (0, 0, 45) and cube.position == (0, 0, 0)


@pytest.mark.parametrize("seed", range(12))
def test_a_child_of_turned_and_scaled_parents_follows_the_gizmo(seed):
    random, world = np.random.default_rng(seed), new_world()
    is_even = seed % 2  # under an uneven scale, no turn of a child is a turn in the world
    parent = None
    for _ in range(3):
        scale = random.uniform(0.3, 4, 1 if is_even else 3) * random.choice([-1, 1], 3)
        pose = Transform(random.uniform(-9, 9, 3), random.uniform(-180, 180, 3), scale)
        parent = world.spawn(pose, *[Parent(parent)] if parent else [])
    drag = Drag(world, parent, local=seed % 4 < 2)
    goal = drag.origin + drag.axes[:, 1] * 2.5
    pose.position = drag.moved_to(goal, None)
    assert np.allclose(pose.world_position, goal, atol=3e-3)
    turn, before = Rotation.from_rotvec(drag.axes[:, 0] * 30, degrees=True).as_matrix(), pose.world_matrix[:3, :3]
    pose.rotation = drag.turned_to(turn @ drag.axes, 15)
    assert not is_even or np.allclose(pose.world_matrix[:3, :3], turn @ before, atol=1e-3 * np.abs(before).max())
    assert np.allclose(drag.scaled_by(np.array([1, 2, 1]), None), pose.scale * (1, 2, 1), rtol=1e-3)


def test_a_flat_thing_far_from_the_origin_can_be_dragged(bench):
    far = CUBE.replace("(0, 0, 10)", "(1e6, 0, 10)").replace("(-1, 0, 0)", "(1e6, 0, 0), scale=0")
    bench = bench(far, **SIZE)
    bench.select("cube")
    grip = bench.seen_at((1e6, 0, 0)) - (0, LENGTH * 0.8)
    bench.drag(grip, grip + bench.seen_at((1e6, -1, 0)) - bench.seen_at((1e6, 0, 0)))
    assert bench.world.get("cube", Transform).position == (1e6, pytest.approx(-1, abs=0.03), 0)


def test_the_free_camera_moves_the_picture_and_nothing_else(bench):
    bench = bench(CUBE)
    before, first = picture_of(bench.world), bench.picture()[120:, :260]
    bench.drag((60, 250), (90, 240), (100, 240), button="mouse_right")
    bench.key("w")
    bench.input.scroll(2)
    bench.drag((60, 250), (70, 260), button="mouse_middle")
    assert bench.stage.viewport.eye.distance((0, 0, 10)) > 1 and (bench.picture()[120:, :260] != first).any()
    bench.select("cube")
    bench.key("f")
    assert np.allclose(bench.seen_at((-1, 0, 0)), (240, 150), atol=0.01)
    bench.key("escape")
    bench.key("c")
    assert (bench.picture()[120:, :260] == first).all() and picture_of(bench.world) == before


BUSY = """
    def setup(world):
        world.spawn(Camera(), Transform((3, 9, 12), look_at=(3, 0, 0)))
        world.spawn(Camera(active=False), Transform((-3, 2, 3)))
        world.spawn(SpotLight(), Transform((-2, 3, 0), rotation=(-90, 0, 0)))
        world.spawn(Mesh.plane(12, 12), Material("black"), Collider())
        world.spawn(Mesh.cube(), Material("black"), Transform((0, 3, 0), rotation=(20, 30, 0)), Body())
        walker = world.spawn(Transform((-4, 0, 3)), Character(1), name="walker")
        world.spawn(Mesh.cube(0.3), Material("black"), Parent(walker))
        world.get(walker, Character).navigate_to((2, 0, -4))
"""


def test_each_sort_of_outline_is_drawn_in_its_colour_while_it_is_on(bench):
    bench = bench(BUSY, **SIZE)
    bench.loop.paused = False
    bench.frames(5)
    assert bench.world.get("walker", Character).destination
    bench.loop.paused, bench.stage.outlined = True, set()
    bare = bench.picture()
    for sort, (most, least) in {"Colliders": (1, 0), "Lights": (0, 2), "Cameras": (2, 1), "Paths": (0, 1)}.items():
        bench.stage.outlined = {sort}
        added = (bench.picture() - bare).sum((0, 1))
        assert added.max() > 5000 and (added.argmax(), added.argmin()) == (most, least), sort


def test_looking_changes_no_run(bench):
    bench = bench(BUSY, size=(240, 160))
    bench.loop.paused = False
    for entity in bench.world.entities():
        bench.select(entity)
        bench.key("w")
        bench.frames(4)
    alone = load(bench.path)
    alone.step(bench.world.steps)
    assert bench.world.steps > 50 and picture_of(alone) == picture_of(bench.world)


def test_closed_it_leaves_the_renderer_as_it_was(bench):
    bench = bench(CUBE)
    bench.select("cube")
    bench.key("f")
    bench.inspector.close()
    bench.renderer.draw(bench.world)
    with Renderer((480, 300), quality="software") as plain:
        plain.draw(bench.world)
        assert (plain.read() == bench.renderer.read()).all()
        assert list(plain.stats.seconds) == list(bench.renderer.stats.seconds)
