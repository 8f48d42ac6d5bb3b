"""What built-in components accept, what they refuse, and how they say so."""

import copy
import inspect
import math
import pickle

import numpy as np
import pytest

import tain
from tain import (
    AssetError,
    Attenuated,
    Bounce,
    Camera,
    Component,
    DirectionalLight,
    Environment,
    Fog,
    Hidden,
    Lesson,
    LimitError,
    Material,
    Mesh,
    Mirror,
    Number,
    Orbit,
    Parent,
    PointLight,
    Reflective,
    Spin,
    SpotLight,
    Transform,
    Vec3,
    World,
)  # fmt: skip

WHITE, BLACK, ORIGIN = (1, 1, 1), (0, 0, 0), (0, 0, 0)
TRIANGLE = [(0, 0, 0), (1, 0, 0), (0, 1, 0)]

ARGUMENTS = {
    Material: {"color": WHITE},
    DirectionalLight: {"direction": (0, -1, 0), "color": WHITE, "intensity": 1, "shadows": True},
    PointLight: {"color": WHITE, "intensity": 1, "shadows": True},
    Environment: {"background": BLACK, "ambient": 0.2, "sky": None},
    Camera: {"fov": 45, "near": 0.1, "far": 200, "ortho_height": None, "bounces": 8, "active": True},
    Spin: {"speed": 90, "axis": (0, 1, 0)},
    Orbit: {"center": ORIGIN, "radius": 1, "speed": 30, "phase": 0},
    Bounce: {"height": 1, "period": 2},
    Mirror: {"reflectivity": 1, "tint": WHITE, "gloss_map": None, "throws_light": False, "roughness": 0},
    Attenuated: {"distance": 4},
    Reflective: {
        "reflectivity": 1, "tint": WHITE, "resolution": 256, "roughness": 0, "parallax": True, "sees_mirrors": True,
        "cubemap": None,
    },
}  # fmt: skip


@pytest.mark.parametrize("kind", ARGUMENTS)
def test_arguments_are_in_order_with_their_defaults(kind):
    expected = ARGUMENTS[kind]
    assert list(inspect.signature(kind).parameters)[: len(expected)] == list(expected)
    assert {name: getattr(kind(), name) for name in expected} == expected
    assert kind(*expected.values()) == kind()


def test_material_defaults():
    material = Material()
    assert (material.texture, material.unlit, material.opacity, material.double_sided) == (None, False, 1, False)
    assert (material.roughness, material.metallic, material.emissive, material.casts_shadow) == (1, 0, BLACK, True)


def test_no_built_in_component_takes_a_stray_attribute():
    kinds = [each for each in vars(tain).values() if isinstance(each, type) and issubclass(each, Component)]
    assert len(kinds) > 15
    for kind in kinds:
        with pytest.raises(AttributeError, match=f"{kind.__name__} has no field 'stray'"):
            kind.__new__(kind).stray = 1


@pytest.mark.parametrize("given", ["#ff8000", "#FF8000", (1, 128 / 255, 0), np.array([1, 128 / 255, 0])])
def test_colours(given):
    assert Material(given).color == pytest.approx((1, 128 / 255, 0))


def test_short_and_named_colours():
    assert Material("#f00").color == Material("red").color == Material("Red").color == (1, 0, 0)
    assert Material("#808080").color.linear == pytest.approx((0.2159,) * 3, abs=1e-4)


@pytest.mark.parametrize(
    ("mistake", "error", "message"),
    [
        (lambda: Material("rgb(300, 0, 0)"), ValueError, "Material.color: .* run up to 255"),
        (lambda: Material("gren"), ValueError, "Material.color: 'gren' is not a colour.*Did you mean 'green'"),
        (lambda: Material((255, 0, 0)), ValueError, "divide 8-bit values by 255"),
        (lambda: Material("#ff000080"), ValueError, "set the opacity"),
        (lambda: Material((1, 0)), ValueError, "three numbers"),
        (lambda: Material(colour="red"), TypeError, "no field 'colour'. Did you mean 'color'"),
        (lambda: Material("red", "wood.png"), TypeError, "name the others"),
        (lambda: Material("red", color="red"), TypeError, "'color' twice"),
        (lambda: Material(opacity=1.5), ValueError, "Material.opacity: expected at most 1"),
        (lambda: Material(unlit="yes"), ValueError, "True or False"),
        (lambda: Material(alpha="cutof"), ValueError, "Did you mean 'cutout'"),
        (lambda: Material(texture="nowhere.png"), AssetError, "Material.texture: .*nowhere.png: no such file"),
        (lambda: Transform((0, math.nan, 0)), ValueError, "Transform.position: expected finite"),
        (lambda: Transform(1, 2, 3), ValueError, "Transform.position: expected three numbers"),
        (lambda: Transform(rotation=(0, math.inf, 0)), ValueError, "Transform.rotation: expected finite"),
        (lambda: Transform(scale="big"), ValueError, "Transform.scale"),
        (lambda: Transform(look_at=(0, 0)), ValueError, "Transform.look_at"),
        (lambda: Transform().rotate(90, ORIGIN), ValueError, "no axis"),
        (lambda: Parent(), TypeError, "Parent needs 'entity'"),
        (lambda: Parent(Transform()), TypeError, "Parent.entity: expected an entity or its name"),
        (lambda: Hidden(True), TypeError, "takes 0 arguments"),
        (lambda: Mesh(TRIANGLE, [(0, 1, 3)]), ValueError, "3"),
        (lambda: Mesh([(0, 0, math.nan)] * 3, [(0, 1, 2)]), ValueError, "finite"),
        (lambda: Mesh.cube(-1), ValueError, "size: expected more than 0"),
        (lambda: Mesh.sphere(1, 10**6), LimitError, "mesh segments"),
        (lambda: Spin("fast"), TypeError, "Spin.speed: expected a number"),
        (lambda: Spin(axis=ORIGIN), ValueError, "Spin.axis: .* points nowhere"),
        (lambda: Orbit(radius=math.inf), ValueError, "Orbit.radius: expected a finite number"),
        (lambda: Bounce(period=0), ValueError, "Bounce.period: expected more than 0"),
        (lambda: Camera(fov=180), ValueError, "Camera.fov: expected at most 179"),
        (lambda: Camera(bounces=1.5), ValueError, "Camera.bounces: expected a whole number"),
        (lambda: Camera(bounces=1000), LimitError, "Camera.bounces: .* past the limit"),
        (lambda: Camera(ortho_height=0), ValueError, "Camera.ortho_height"),
        (lambda: Camera(viewport=(0, 0, 640, 360)), ValueError, "shares of the window"),
        (lambda: World().spawn(Camera(near=5, far=1)), ValueError, "must be more than Camera.near"),
        (lambda: DirectionalLight(ORIGIN), ValueError, "points nowhere"),
        (lambda: PointLight(intensity=-1), ValueError, "PointLight.intensity: expected at least 0"),
        (lambda: SpotLight(angle=200), ValueError, "SpotLight.angle"),
        (lambda: Environment(sky=[np.zeros((2, 2, 3))] * 5), ValueError, "six images, not 5"),
        (lambda: Fog(density=-1), ValueError, "Fog.density"),
        (lambda: Mirror(2), ValueError, "Mirror.reflectivity: expected at most 1"),
        (lambda: Attenuated(0), ValueError, "Attenuated.distance"),
        (lambda: Reflective(resolution=100_000), LimitError, "Reflective.resolution: .* cubemap"),
        (lambda: Lesson(clipping="of"), ValueError, "Did you mean 'off'"),
        (lambda: World().spawn(Mesh.sphere(), Mirror()), LimitError, "use Reflective"),
        (lambda: World().spawn(Mesh.cube(), Mirror(), Reflective()), ValueError, "not both"),
    ],
)
def test_a_mistake_names_its_cause(mistake, error, message):
    with pytest.raises(error, match=message):
        mistake()


@pytest.mark.parametrize("spawned", [False, True])
def test_a_refused_assignment_keeps_the_old_value(spawned):
    transform, camera = Transform((1, 2, 3)), Camera()
    if spawned:
        World().spawn(transform, camera)
    for component, field, value, error, message in [
        (transform, "x", math.nan, ValueError, "finite"),
        (transform, "postion", ORIGIN, AttributeError, "Did you mean 'position'"),
        (transform.position, "y", 1, AttributeError, r"t\.y = 1"),
        (camera, "near", 500, ValueError, "more than Camera.near"),
    ]:
        with pytest.raises(error, match=message):
            setattr(component, field, value)
    assert transform == Transform((1, 2, 3)) and camera == Camera()


def test_a_mirror_refuses_a_curved_mesh_that_comes_later():
    world = World()
    entity = world.spawn(Mesh.cube(), Mirror())
    with pytest.raises(LimitError, match="use Reflective"):
        world.add(entity, Mesh.teapot())
    assert world.get(entity, Mesh) == Mesh.cube()


def test_a_parent_cycle_is_refused_by_name():
    world = World()
    world.spawn(Transform(), name="a")
    world.spawn(Parent("a"), name="b")
    world.spawn(Parent("b"), name="c")
    with pytest.raises(ValueError, match="a -> c -> b -> a"):
        world.add("a", Parent("c"))
    with pytest.raises(ValueError, match="b -> c -> b"):
        world.get("b", Parent).entity = "c"
    assert world.children("a") == [world.entity("b")] and not world.has("a", Parent)


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, lambda each: pickle.loads(pickle.dumps(each))])
def test_a_copy_stands_alone(duplicate):
    original = Transform((1, 2, 3), (100, 20, 30), 2)
    World().spawn(original)
    twin = duplicate(original)
    assert twin == original and twin.rotation == (100, 20, 30)
    twin.x = 9
    assert original.x == 1


def test_repr_shows_what_is_not_default():
    assert repr(Mirror(0.5)) == "Mirror(reflectivity=0.5)"


def test_a_keyword_only_base_puts_its_fields_last():
    class Base(Component, kw_only=True):
        weight: Number = Number(1)

    class Crate(Base):
        side: Number = Number(1)

    assert (Crate(2, weight=3).side, Crate(2, weight=3).weight) == (2, 3)
    assert str(inspect.signature(Crate)) == "(side=1.0, *, weight=1.0)"


def test_vec3_arithmetic():
    v = Vec3(1, 2, 2)
    assert (v + (1, 1, 1), (1, 1, 1) + v, v - v, (0, 0, 0) - v) == ((2, 3, 3), (2, 3, 3), ORIGIN, -v)  # noqa: RUF005
    assert (v * 2, 2 * v, v * v, v / 2, v / v) == ((2, 4, 4), (2, 4, 4), (1, 4, 4), (0.5, 1, 1), (1, 1, 1))
    assert (v.length, v.dot((1, 1, 1)), v.distance((1, 2, 7)), v.normalized().length) == (3, 5, 5, pytest.approx(1))
    assert Vec3(1, 0, 0).cross((0, 1, 0)) == (0, 0, 1) and Vec3().normalized() == ORIGIN
    assert v.lerp((3, 2, 0), 0.5) == (2, 2, 1) and v.replace(y=0) == (1, 0, 2) and (v.x, v.y, v.z) == (1, 2, 2)
    assert all(type(each) is Vec3 for each in (v + np.ones(3), 2 * v, -v, v.lerp(v, 1), copy.deepcopy(v)))


@pytest.mark.parametrize("given", [(1, 2, 3), [1, 2, 3], np.arange(1, 4), range(1, 4)])
def test_vector_fields_take_any_three_numbers_and_an_old_reading_stays(given):
    transform = Transform(given)
    World().spawn(transform)
    before = transform.position
    transform.position += given
    assert (before, transform.position) == ((1, 2, 3), (2, 4, 6)) and type(before) is Vec3
