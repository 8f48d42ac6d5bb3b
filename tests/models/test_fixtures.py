import pytest
from models.files import lit_room

from tain import Camera, DirectionalLight, Model, NotFoundError, PointLight, SpotLight, Transform, load_model, new_world


def test_lights_and_cameras_are_listed_and_left_off(tmp_path):
    path, world = lit_room().save(tmp_path / "a.glb"), new_world()
    assert (list(load_model(path).lights), list(load_model(path).cameras)) == (
        ["Lamp", "Torch", "Sun"],
        ["Wide", "Plan"],
    )
    world.spawn(Model(path))
    world.step()
    assert not any(world.query(kind) for kind in (PointLight, SpotLight, DirectionalLight, Camera))


@pytest.mark.parametrize(("generator", "lumens"), [("hand", 1), ("Khronos glTF Blender I/O v4.2", 683)])
def test_lights_shine_when_asked_and_follow_the_model(tmp_path, generator, lumens):
    world, model = new_world(), Model(lit_room(generator, lumens).save(tmp_path / "a.glb"), lights=True)
    entity = world.spawn(model)
    lamp, spot, sun = world.get(model.part("Lamp"), PointLight), world.single(SpotLight), world.single(DirectionalLight)
    assert (*lamp.color, lamp.intensity, spot.angle, spot.softness) == pytest.approx((1, 0, 0, 2, 60, 0.5))
    assert (*sun.direction, sun.intensity) == pytest.approx((-1, 0, 0, 1))
    world.get(entity, Transform).rotate(90)
    world.step()
    assert sun.direction == pytest.approx((0, 0, 1))
    model.fit = 3
    assert (world.single(PointLight).intensity, world.single(DirectionalLight).intensity) == pytest.approx((18, 1))
    model.lights = False
    assert not any(world.query(kind) for kind in (PointLight, SpotLight, DirectionalLight))


def test_a_camera_is_chosen_by_name(tmp_path):
    world, model = new_world(), Model(lit_room().save(tmp_path / "a.glb"), camera="Wide")
    world.spawn(model)
    camera = world.get(model.part("Wide"), Camera)
    assert (camera.fov, camera.near) == pytest.approx((60, 0.5))
    model.camera = "Plan"
    assert (world.single(Camera).ortho_height, world.single(Camera).far) == (4, 9)
    with pytest.raises(NotFoundError, match="no camera 'Top'; it has 'Wide', 'Plan'"):
        model.camera = "Top"
    assert model.camera == "Plan"


def test_parts_win_over_the_files_lights(tmp_path):
    world = new_world()
    world.spawn(Model(lit_room().save(tmp_path / "a.glb"), lights=True, parts={"Lamp": PointLight(intensity=7)}))
    assert world.single(PointLight).intensity == 7
