import pytest
from models.files import OBJ, SQUARE, Gltf

from tain import Camera, Character, Collider, Mesh, Model, Parent, Transform, World, new_world, touching

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.fixture
def path(tmp_path):
    """A metre-high beast whose body lies from z = 0 to its head at z = 2."""
    gltf = Gltf()
    gltf.node(mesh=gltf.mesh([(x - 0.5, y, 2 * y) for x, y, _ in SQUARE]))
    gltf.node(name="Head", translation=[0, 1, 2])
    return gltf.save(tmp_path / "beast.glb")


def head(world, entity):
    return world.get(world.get(entity, Model).part("Head"), Transform).world_position


def test_a_model_that_is_only_placed_keeps_its_axes(path):
    world = new_world()
    plain, turned = world.spawn(Model(path)), world.spawn(Model(path), Transform(rotation=(0, 90, 0)))
    world.step()
    assert head(world, plain) == (0, 1, 2) and head(world, turned) == pytest.approx((2, 1, 0))


@pytest.mark.parametrize("how", ["spawned", "added", "child", "adopted"])
def test_a_character_walks_head_first(path, how):
    world, character = new_world(), Character(move=(1, 0, 0), gravity=0)
    body = walker = world.spawn(Model(path, fit=2), *[character] * (how == "spawned"))
    world.step()
    if how == "added":
        world.add(body, character)
    elif how != "spawned":
        walker = world.spawn(character)
        body = world.spawn(Model(path, fit=2), Parent(walker)) if how == "child" else body
        world.add(body, Parent(walker))
    world.run(0.5)
    transform = world.get(walker, Transform)
    assert transform.forward == pytest.approx((1, 0, 0))
    assert head(world, body) - transform.position == pytest.approx((1, 1, 0))


@pytest.mark.parametrize("how", ["spawned", "added", "faced"])
def test_a_model_under_empty_pivots_goes_head_first(path, how):
    world = new_world()
    walker = pivot = world.spawn(Transform(), *[Character(gravity=0)] * (how == "spawned"))
    for _ in range(2):
        pivot = world.spawn(Transform(), Parent(pivot))
    body = world.spawn(Model(path), Parent(pivot))
    world.step()
    if how == "faced":
        world.get(walker, Transform).face((0, 0, -9))
    elif how == "added":
        world.add(walker, Character(gravity=0))
    world.step()
    assert head(world, body) == pytest.approx((0, 1, -2))


def test_facing_turns_it_at_once_and_for_good(path):
    world = World()
    faced, aimed = world.spawn(Model(path)), world.spawn(Model(path), Transform(look_at=(9, 0, 0)))
    group = world.spawn(Transform())
    member = world.spawn(Model(path), Parent(group))
    for entity in (faced, group):
        world.get(entity, Transform).face((9, 0, 0))
    assert [head(world, each) for each in (faced, aimed, member)] == [pytest.approx((2, 1, 0))] * 3
    world.add(faced, Transform())
    assert head(world, faced) == pytest.approx((0, 1, -2))


def test_what_a_character_or_camera_holds_stays_as_it_was_placed(path):
    world = new_world()
    bare, dressed = (world.spawn(Character(gravity=0), *mesh) for mesh in ([], [Mesh.cube()]))
    held = [
        world.spawn(Model(path), Transform((0.3, 0, 0)), Parent(bare)),
        world.spawn(Model(path), Transform(rotation=(0, 180, 0)), Parent(bare)),
        world.spawn(Model(path), Parent(dressed)),
        world.spawn(Model(path), Parent(world.spawn(Camera(), Transform(look_at=(0, 0, -1))))),
    ]
    world.step()
    assert not any(world.get(each, Model).turned for each in held)


def test_turn_around_decides_where_it_is_given(path, tmp_path):
    (tmp_path / "a.obj").write_text(OBJ)
    world = new_world()
    kept, turned = world.spawn(Model(path, turn_around=False), Character()), world.spawn(Model(path, turn_around=True))
    assert (head(world, kept).z, head(world, turned).z) == pytest.approx((2, -2))
    world.get(kept, Model).turn_around = None
    assert head(world, kept).z == pytest.approx(-2)
    assert not world.get(world.spawn(Model(tmp_path / "a.obj"), Character()), Model).turned


def test_its_collider_turns_with_it(path):
    world = new_world()
    beast = world.spawn(Model(path), Collider())
    post = world.spawn(Mesh.cube(0.2), Transform((0, 0.5, -1.5)), Collider())
    world.step()
    assert not touching(world, beast)
    world.get(beast, Transform).face((0, 0, -9))
    world.step()
    assert list(touching(world, beast)) == [post]
