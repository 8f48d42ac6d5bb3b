import random

import pytest

from tain import Button, Hidden, NotFoundError, Panel, Parent, Text, new_world, ui_box
from tain.systems.interface.layout import layout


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
    panel, words = layout(world, (800, 600))
    assert panel is ui_box(world, hint) and len(words.text.lines) > 1
    assert panel.left < words.left < words.left + words.width < panel.left + panel.width
    assert panel.top < words.top < words.top + words.height < panel.top + panel.height


def test_hidden_takes_the_contents_along_and_closes_the_gap(world):
    panel = world.spawn(Panel(padding=0, gap=0))
    first, _ = (world.spawn(Panel(width=10, height=10), Parent(panel)) for _ in range(2))
    world.add(first, Hidden())
    assert ui_box(world, panel).height == 10
    world.add(panel, Hidden())
    assert layout(world, (800, 600)) == []
    with pytest.raises(NotFoundError, match="is hidden"):
        ui_box(world, first)


def test_only_what_changed_is_laid_out_again(world):
    still, counter = world.spawn(Text("still")), world.spawn(Text("1"))
    box, narrow = ui_box(world, still), ui_box(world, counter).width
    world.get(counter, Text).text = "1000"
    world.spawn(Text("new"))
    assert ui_box(world, counter).width > 3 * narrow and ui_box(world, still) is box


def test_after_any_changes_the_layout_is_that_of_a_world_made_afresh(world):
    def places():
        return [(box.entity, box.left, box.top, box.width, box.height) for box in layout(world, (800, 600))]

    dice = random.Random(0)
    panels = [world.spawn(Panel()) for _ in range(3)]
    world.add(panels[2], Parent(panels[1]))
    labels = [world.spawn(Text("a")) for _ in range(6)]
    changes = [
        lambda label: setattr(world.get(label, Text), "text", "ab " * dice.randrange(9)),
        lambda label: setattr(world.get(label, Text), "order", dice.randrange(3)),
        lambda label: setattr(world.get(dice.choice(panels), Panel), "order", dice.randrange(3)),
        lambda label: world.add(label, Text("other", dice.randrange(10, 40))),
        lambda label: world.add(label, Parent(dice.choice(panels))),
        lambda label: world.remove(label, Parent),
        lambda label: world.add(label, Hidden()),
        lambda label: world.remove(label, Hidden),
        lambda label: world.restore(start),
    ]
    start = world.snapshot()
    for _ in range(200):
        dice.choice(changes)(dice.choice(labels))
        followed = places()
        world.forget_derived()
        assert followed == places()


@pytest.mark.parametrize("size", [(1, 1), (0, 0), (30, 2000)])
def test_a_window_with_no_room(world, size):
    world.spawn(Button("Resume"), Parent(world.spawn(Panel(), Text("Paused"))))
    world.input.window_size = size
    world.step()
    assert len(layout(world, size)) == 3 and all(box.height > 0 for box in layout(world, size))
