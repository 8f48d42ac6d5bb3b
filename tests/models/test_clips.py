import numpy as np
import pytest
from models.files import arm, square
from scipy.interpolate import CubicHermiteSpline
from scipy.spatial.transform import Rotation, Slerp

from tain import Model, NotFoundError, Transform, new_world


@pytest.fixture
def world():
    return new_world()


@pytest.fixture
def spawn(world, tmp_path):
    path = arm().save(tmp_path / "arm.glb")

    def spawn(path=path, **fields):
        """A model, and the transform of its first part."""
        world.spawn(model := Model(path, **fields))
        return model, world.get(model.part(model.data.parts[0]), Transform)

    return spawn


def test_step_linear_and_cubic_keys_agree_with_scipy(world, spawn, tmp_path):
    random, times = np.random.default_rng(3), np.array([0.25, 0.5, 1.25, 1.5])
    points, slopes = random.normal(size=(2, 4, 3))
    turns = Rotation.random(4, random_state=3)
    gltf = square()
    signed = turns.as_quat() * [[1], [-1], [1], [-1]]
    gltf.clip(
        "Linear", (0, "rotation", times, signed), (0, "translation", times, points), (0, "scale", [0], [(2, 2, 2)])
    )
    spline = np.stack([slopes, points, slopes], 1).reshape(-1, 3)
    gltf.clip("Other", (0, "translation", times, spline, "CUBICSPLINE"), (0, "scale", times, points, "STEP"))
    path = gltf.save(tmp_path / "keys.glb")
    (_, linear), (_, other) = spawn(path, clip="Linear", loop=False), spawn(path, clip="Other", loop=False)
    for _ in range(100):
        time = np.clip(world.time, 0.25, 1.5)
        assert (Rotation.from_quat(linear.quaternion) * Slerp(times, turns)(time).inv()).magnitude() < 1e-5
        assert linear.position == pytest.approx([np.interp(time, times, axis) for axis in points.T], abs=1e-5)
        assert linear.scale == (2, 2, 2)
        assert other.position == pytest.approx(CubicHermiteSpline(times, points, slopes)(time), abs=1e-5)
        assert other.scale == pytest.approx(points[times.searchsorted(time, "right") - 1], abs=1e-5)
        world.step()


def test_copies_play_loop_and_hold_each_in_their_own_way(world, spawn):
    fields = [{}, {"speed": 2}, {"speed": -1}, {"loop": False}, {"speed": 0}]
    models, shoulders = zip(*[spawn(clip="Slide", **each) for each in fields], strict=True)
    _, resting = spawn()
    world.run(1.25)
    assert [shoulder.x for shoulder in shoulders] == pytest.approx([0.5, 1, 1.5, 2, 0], abs=1e-6)
    assert [model.finished for model in models] == [False, False, False, True, False]
    assert (models[0].time, resting.x) == (pytest.approx(0.25), 0)


def test_a_change_of_clip_fades_and_then_leaves_other_parts_to_scripts(world, spawn):
    model, shoulder = spawn(clip="Bend", loop=False)
    elbow = world.get(model.part("Elbow"), Transform)
    world.run(1)
    model.play("Slide", fade=0.5)
    world.run(0.25)
    assert (elbow.rotation.z, shoulder.x) == pytest.approx((45, 0.25), abs=1e-4)
    world.run(0.25)
    assert (elbow.rotation.z, shoulder.x) == pytest.approx((0, 1), abs=1e-4)
    elbow.rotation = (0, 0, 10)
    world.step()
    assert elbow.rotation.z == 10
    model.play(None, fade=0)
    world.step()
    assert shoulder.x == 0


@pytest.mark.parametrize(
    ("weights", "position"),
    [({"Slide": 0.25, "Rise": 0.75}, (0.25, 1.5)), ({"Slide": 3, "Rise": 3}, (0.5, 1)), ({"Rise": 0.5}, (0, 1))],
)
def test_weights_blend(world, spawn, weights, position):
    _, shoulder = spawn(clip=weights)
    world.run(0.5)
    assert shoulder.position[:2] == pytest.approx(position)


def test_rotations_blend_the_short_way(world, spawn, tmp_path):
    gltf = square()
    for name, degrees in (("Left", 170), ("Right", -170)):
        gltf.clip(name, (0, "rotation", [0], [Rotation.from_euler("z", degrees, degrees=True).as_quat()]))
    _, turned = spawn(gltf.save(tmp_path / "turns.glb"), clip={"Left": 0.5, "Right": 0.5})
    assert turned.right == pytest.approx((-1, 0, 0), abs=1e-6)


def test_play_can_be_called_every_step_and_starts_a_finished_clip_again(world, spawn):
    model, shoulder = spawn()
    world.step()
    for step in range(30):
        model.play("Slide", speed=1 + step % 2, loop=False)
        world.step()
    assert shoulder.x == pytest.approx(1.5)
    world.run(1)
    assert model.finished
    model.play("Slide", loop=False)
    world.run(0.25)
    assert (shoulder.x, model.finished) == (pytest.approx(0.5), False)


def test_a_held_clip_turns_back_at_once(world, spawn):
    model, shoulder = spawn(clip="Slide", loop=False)
    world.run(5)
    model.speed = -1
    world.run(0.25)
    assert shoulder.x == pytest.approx(1.5)


def test_a_pose_shows_before_any_step(spawn):
    model, shoulder = spawn(clip="Rise", speed=-1, loop=False)
    assert shoulder.position == (0, 4, 0)
    model.clip = "Bend"
    assert shoulder.position == (0, 0, 0)
    model.play("Slide")
    model.time = 0.75
    assert shoulder.x == pytest.approx(1.5)
    with pytest.raises(NotFoundError, match="Did you mean 'Slide'"):
        model.play("slide")


def test_a_despawned_part_leaves_its_row_alone(world, spawn):
    model, _ = spawn(clip={"Bend": 0.5, "Slide": 0.5})
    world.step()
    world.despawn(model.part("Elbow"))
    world.spawn(newcomer := Transform())
    world.run(0.5)
    assert newcomer == Transform()


def test_a_snapshot_in_the_middle_of_a_fade_replays_exactly(world, spawn):
    model, _ = spawn(clip="Bend")
    world.run(0.3)
    model.play("Slide", fade=0.5)
    world.run(0.2)
    snapshot, runs = world.snapshot(), []
    for _ in range(2):
        world.restore(snapshot)
        runs.append([world.step() or repr(world.query(Transform)) for _ in range(40)])
        world.despawn(world.entities()[0])
    assert runs[0] == runs[1]
    assert runs[0][0] != runs[0][-1]
