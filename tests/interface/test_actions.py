import pytest

from tain import Actions, NotFoundError, World


@pytest.fixture
def world():
    world = World()
    world.spawn(Actions(jump=("space", "pad_a"), fire="mouse_left", west=["a", "pad_left_stick_left"], east="d"))
    return world


def after_step(world, action="jump"):
    seen = []

    def look(world, dt):
        seen.extend(way for way in ("pressed", "held", "released") if getattr(world.input, way)(action))
        world.remove_system(look)

    world.add_system(look)
    world.step()
    return seen


@pytest.mark.parametrize(("action", "key"), [("jump", "space"), ("jump", "pad_a"), ("fire", "mouse_left")])
def test_any_of_its_keys_works_an_action(world, action, key):
    world.input.tap(key)
    assert [after_step(world, action) for _ in range(3)] == [["pressed", "held"], ["released"], []]


def test_two_keys_held_together_are_one_press(world):
    seen = []
    for change, key in (("press", "space"), ("press", "pad_a"), ("release", "space"), ("release", "pad_a")):
        getattr(world.input, change)(key)
        seen.append(after_step(world))
    assert seen == [["pressed", "held"], ["held"], ["held"], ["released"]]


def test_an_axis_takes_the_key_that_is_furthest_down(world):
    world.input.press("pad_left_stick_left", 0.4)
    assert world.input.axis("west", "east") == -0.4
    world.input.press("a")
    assert world.input.axis("west", "east") == -1


def test_a_test_can_press_an_action(world):
    world.input.press("jump")
    assert world.input.held("space")
    world.input.press("pad_a")
    world.input.release("jump")
    assert not world.input.held("jump")


def test_rebinding_overriding_and_despawning(world):
    world.single(Actions).bind("jump", "w", "up")
    assert world.input.keys("jump") == ("w", "up") and world.input.keys("fire") == ("mouse_left",)
    swimming = world.spawn(Actions(jump="e"))
    assert world.input.keys("jump") == ("e",)
    world.despawn(swimming)
    assert world.input.keys("jump") == ("w", "up")


def test_mistakes(world):
    with pytest.raises(NotFoundError, match=r"no key or action named 'jmup'\. Did you mean 'jump'"):
        world.input.pressed("jmup")
    with pytest.raises(NotFoundError, match="Did you mean 'space'"):
        Actions(jump="spacebar")
    with pytest.raises(ValueError, match="'left' is a key, so an action needs another name"):
        Actions(left="a")
    with pytest.raises(ValueError, match="at least one key"):
        Actions(jump=())
