from dataclasses import dataclass, field

import numpy as np
import pytest
from models.files import SQUARE, Gltf, arm, square

from tain import (
    AssetError,
    Hidden,
    LimitError,
    Material,
    Mesh,
    Mirror,
    Model,
    ModelPart,
    NotFoundError,
    Parent,
    Reflective,
    Spin,
    Transform,
    load_model,
    new_world,
    raycast,
)


@dataclass
class Door:
    knocks: list = field(default_factory=list)


def wardrobe(width=1, handle=True):
    gltf = Gltf()
    wood, glass = gltf.add("materials", name="Wood"), gltf.add("materials", name="Glass")
    pane = gltf.primitive(np.multiply(SQUARE, (width, 1, 1)), material=glass)
    frame = gltf.primitive(np.add(SQUARE, (0, 1, 0)), material=wood)
    ball = Mesh.sphere(0.1, 16)
    knobs = [gltf.node(name="Handle", mesh=gltf.mesh(ball.vertices, ball.triangles.ravel()))] if handle else []
    door = gltf.node(name="Door", mesh=gltf.add("meshes", primitives=[frame, pane]), children=knobs)
    gltf.node(name="Wardrobe", children=[door], translation=[0, 0, -1])
    return gltf


@pytest.fixture
def path(tmp_path):
    return wardrobe().save(tmp_path / "wardrobe.glb")


def names_with(world, kind):
    return sorted(part.name for _, (part, _) in world.query(ModelPart, kind))


def drawn_bounds(world):
    placed = [m.vertices @ t.world_matrix[:3, :3].T + t.world_position for _, (m, t) in world.query(Mesh, Transform)]
    return np.array([np.vstack(placed).min(0), np.vstack(placed).max(0)])


def test_parts_are_child_entities_that_share_data_and_go_with_their_model(path):
    world, model = new_world(), Model(path)
    first, second = world.spawn(model, Transform((5, 0, 0))), world.spawn(model)
    assert names_with(world, Mesh) == sorted(["Glass", "Handle", "Wood"] * 2)
    assert len({mesh.geometry for _, (mesh,) in world.query(Mesh)}) == 3
    assert world.get(model.part("Door"), Transform).world_position == (5, 0, -1)
    hit = raycast(world, (0.5, 0.5, 3), (0, 0, -1))
    assert world.get(hit.entity, ModelPart) == ModelPart(second, "Glass")
    world.despawn(first)
    assert np.allclose(drawn_bounds(world), load_model(path).bounds)
    world.remove(second, Model)
    assert world.entities() == [second]


def test_fit_centres_it_and_stands_it_on_the_ground(tmp_path):
    world = new_world()
    model = Model(square(points=np.multiply(SQUARE, (400, 100, 1)) + 7).save(tmp_path / "big.glb"), fit=2)
    world.spawn(model, Transform((0, 1, 0)))
    assert np.allclose(drawn_bounds(world), [(-1, 1, 0), (1, 1.5, 0)])
    model.fit = None
    assert np.allclose(drawn_bounds(world), [(7, 8, 7), (407, 108, 7)])


def test_named_parts_get_their_own_copies_of_components(path):
    world, parts = new_world(), {"Glass": Mirror(0.5), "Door": [Spin(), Door()], "Handle": Hidden()}
    first, second = Model(path, parts=parts), Model(path, parts=parts)
    world.spawn(first)
    assert [names_with(world, kind) for kind in (Mirror, Spin, Door)] == [["Glass"], ["Door"], ["Door"]]
    assert raycast(world, (0.5, 0.5, 3), (0, 0, -1), bounces=0).entity == first.part("Glass")
    world.spawn(second)
    world.get(first.part("Door"), Door).knocks.append(1)
    assert world.get(second.part("Door"), Door).knocks == []


def test_a_finish_goes_to_the_surfaces_of_an_object_or_group(path):
    world, model = new_world(), Model(path, parts={"Wardrobe": Mirror()})
    world.spawn(model)
    assert names_with(world, Mirror) == ["Glass", "Wood"]
    model.parts = {"Wood": Material("red")}
    assert names_with(world, Mirror) == []
    assert world.get(model.part("Wood"), Material) == Material("red")
    model.parts = {}
    assert world.get(model.part("Wood"), Material).metallic == 1


def test_finishes_beside_a_model_cover_it_and_follow_changes(path):
    world, model = new_world(), Model(path, parts={"Glass": Mirror()})
    entity = world.spawn(model, Material("red"), Reflective())
    assert (names_with(world, Mirror), names_with(world, Reflective)) == (["Glass"], ["Handle", "Wood"])
    world.step()
    world.get(entity, Material).color = "blue"
    world.remove(entity, Reflective)
    world.step()
    assert world.get(model.part("Handle"), Material) == Material("blue")
    assert (names_with(world, Mirror), names_with(world, Reflective)) == (["Glass"], [])


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"parts": {"Glas": Mirror()}}, NotFoundError, "wardrobe.glb has no part 'Glas'.*Did you mean 'Glass'"),
        ({"parts": {"Handle": Mirror()}}, LimitError, "'Handle'.*use Reflective"),
        ({"parts": {"Glass": Mirror}}, TypeError, r"write Mirror\(\)"),
        ({"parts": ["Glass"]}, TypeError, "Model.parts"),
        ({"clip": "Walk"}, NotFoundError, "no clip 'Walk'; it has none"),
        ({"fit": 0}, ValueError, "Model.fit"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(path, arguments, error, message):
    world = new_world()
    with pytest.raises(error, match=message):
        world.spawn(Model(path, **arguments))
    assert world.entities() == []
    world.spawn(model := Model(path))
    with pytest.raises(error, match=message):
        setattr(model, *next(iter(arguments.items())))
    assert model == Model(path)


def test_a_missing_file_is_named_at_once(tmp_path):
    with pytest.raises(AssetError, match=r"gone\.glb: no such file"):
        Model(tmp_path / "gone.glb")


def test_another_path_or_model_leaves_no_strays(path, tmp_path):
    world, model = new_world(), Model(path)
    entity = world.spawn(model)
    count = len(world.entities())
    model.path = arm().save(tmp_path / "arm.glb")
    assert names_with(world, Transform) == ["", "", "Elbow", "Shoulder", "Sleeve"]
    world.add(entity, Model(path))
    assert len(world.entities()) == count


def test_a_changed_file_keeps_what_play_gave_its_parts(path):
    world, model = new_world(), Model(path, parts={"Door": Door(), "Glass": [Mirror(), Material("red")]})
    world.spawn(model)
    door = model.part("Door")
    hook = world.spawn(Parent(door))
    world.get(door, Door).knocks.append(1)
    world.step()
    load_model(wardrobe(width=3, handle=False).save(path))
    world.step()
    assert names_with(world, Mesh) == ["Glass", "Wood"]
    assert drawn_bounds(world)[1, 0] == 3
    assert (model.part("Door"), world.alive(hook), world.get(door, Door).knocks) == (door, True, [1])
    assert world.get(model.part("Glass"), Material) == Material("red")
    assert names_with(world, Mirror) == ["Glass"]
