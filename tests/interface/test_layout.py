import pytest

from tain import Button, Hidden, NotFoundError, Panel, Parent, Text, new_world, ui_box
from tain.systems.ui import ui_sprites


@pytest.fixture
def world():
    world = new_world()
    world.input.window_size = (800, 600)
    return world


def edges(world, entity):
    box = ui_box(world, entity)
    return box.left, box.top, box.left + box.width, box.top + box.height


@pytest.mark.parametrize(("row", "top"), [("top", 20), ("", 275), ("bottom", 530)])
@pytest.mark.parametrize(("column", "left"), [("left", 20), ("", 350), ("right", 680)])
def test_anchors(world, row, top, column, left):
    panel = world.spawn(Panel(anchor=f"{row}_{column}".strip("_") or "center", width=100, height=50, offset=(3, -4)))
    assert edges(world, panel) == (left + 3, top - 4, left + 103, top + 46)


def test_widgets_follow_the_windows_size(world):
    text, button = world.spawn(Text("word " * 60)), world.spawn(Button("Go"))
    assert edges(world, text)[:2] == (20, 20) and 700 < edges(world, text)[2] <= 780
    world.input.window_size = (400, 300)
    assert 300 < edges(world, text)[2] <= 380 and ui_box(world, button).center == pytest.approx((200, 150))


def test_a_panel_fits_its_column_and_evens_its_buttons(world):
    panel = world.spawn(Panel(padding=8, gap=5))
    short, long = (world.spawn(Button(label), Parent(panel)) for label in ("Go", "Something longer"))
    first = world.spawn(Text("Title", order=-1), Parent(panel))
    around, title, upper, lower = (edges(world, each) for each in (panel, first, short, long))
    assert (title[1], upper[1], lower[1], around[3]) == pytest.approx(
        (around[1] + 8, title[3] + 5, upper[3] + 5, lower[3] + 8)
    )
    assert upper[::2] == lower[::2] == pytest.approx((around[0] + 8, around[2] - 8))


def test_rows_nesting_and_anchors_inside_a_panel(world):
    outer = world.spawn(Panel(fill=True, padding=10))
    row = world.spawn(Panel(direction="row", padding=0, gap=20), Parent(outer))
    left, right = (world.spawn(Panel(width=40, height=height), Parent(row)) for height in (20, 60))
    corner = world.spawn(Panel(anchor="bottom_right", width=30, height=30), Parent(outer))
    assert [edges(world, each) for each in (outer, left, right, corner)] == [
        (0, 0, 800, 600),
        (350, 290, 390, 310),
        (410, 270, 450, 330),
        (760, 560, 790, 590),
    ]


def test_text_on_a_panels_own_entity_is_inside_it_and_wraps_there(world):
    hint = world.spawn(Panel(width=200), Text("word " * 20))
    left, top, right, bottom = edges(world, hint)
    words = ui_sprites(world, (800, 600), 1)[-1]
    assert left < words.left < words.left + words.pixels.shape[1] < right
    assert top < words.top < words.top + len(words.pixels) < bottom


def test_hidden_takes_the_contents_along_and_closes_the_gap(world):
    panel = world.spawn(Panel(padding=0, gap=0))
    first, _ = (world.spawn(Panel(width=10, height=10), Parent(panel)) for _ in range(2))
    world.add(first, Hidden())
    assert ui_box(world, panel).height == 10
    world.add(panel, Hidden())
    assert ui_sprites(world, (800, 600), 1) == []
    with pytest.raises(NotFoundError, match="is hidden"):
        ui_box(world, first)


def test_fade_takes_the_contents_along(world):
    world.spawn(Text("a", fade=0.5), Parent(world.spawn(Panel(opacity=0.8, fade=0.5))))
    assert [sprite.opacity for sprite in ui_sprites(world, (800, 600), 1)] == [0.4, 0.4, 0.4, 0.25]


@pytest.mark.parametrize("ratio", [1.25, 1.5, 2, 3])
def test_text_is_drawn_afresh_on_whole_pixels_at_any_ratio(world, ratio):
    world.spawn(Text("The quick brown fox jumps over the lazy dog. " * 5, anchor="center", width=300, shadow=False))
    (plain,), (dense,) = ui_sprites(world, (800, 600), 1), ui_sprites(world, (800 * ratio, 600 * ratio), ratio)
    assert dense.size is None and type(dense.left) is type(dense.top) is int
    assert len(dense.pixels) == pytest.approx(len(plain.pixels) * ratio, abs=ratio)
    assert dense.pixels.shape[1] == pytest.approx(plain.pixels.shape[1] * ratio, rel=0.04)


def test_unchanged_text_keeps_its_picture_however_much_there_is(world):
    counter = Text("")
    for number in range(200):
        world.spawn(Text(f"label {number}"))
    world.spawn(counter)
    before = [sprite.pixels for sprite in ui_sprites(world, (800, 600), 1)]
    counter.text = "changed"
    after = [sprite.pixels for sprite in ui_sprites(world, (800, 600), 1)]
    assert len(after) == 201 and all(old is new for old, new in zip(before, after, strict=False))


@pytest.mark.parametrize("size", [(1, 1), (0, 0), (30, 2000)])
def test_a_window_with_no_room(world, size):
    world.spawn(Button("Resume"), Parent(world.spawn(Panel(), Text("Paused"))))
    world.input.window_size = size
    world.step()
    assert all(sprite.pixels.size for sprite in ui_sprites(world, size, 1))
