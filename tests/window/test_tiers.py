"""The choice of a tier, on made-up machines."""

import math
import random

import pytest

from tain.window.tiers import TierChooser

TIERS = ["traced", "full", "medium", "software"]


def played(costs, seconds, rate=60, vsync=True, game=0.001, noise=0.0, stall=0.0):
    """When each tier began. `costs` has each one's milliseconds of drawing, or gives them for a time."""
    chooser, chance = TierChooser(TIERS, rate), random.Random(1)
    clock, changes, compiling = 0.0, [(0.0, chooser.tier)], stall
    while clock < seconds:
        cost = (costs(clock) if callable(costs) else costs)[TIERS.index(chooser.tier)]
        drawing, compiling = cost / 1000 * (1 + noise * chance.uniform(-1, 1)) + compiling, 0.0
        frame = math.ceil((drawing + game) * rate) / rate if vsync else drawing + game
        clock += frame
        chooser.note(frame, drawing)
        if chooser.tier != changes[-1][1]:
            changes.append((clock, chooser.tier))
            compiling = stall
    return changes


def tiers(changes):
    return [tier for _, tier in changes]


@pytest.mark.parametrize("vsync", [True, False])
@pytest.mark.parametrize("rate", [60, 144])
@pytest.mark.parametrize(
    ("costs", "steps"),
    [((8, 3, 2, 1), 0), ((30, 10, 6, 3), 1), ((120, 35, 12, 6), 2), ((900, 300, 200, 90), 3), ((30, 30, 11, 5), 2)],
)
def test_a_steady_scene_settles_on_the_best_tier_that_is_fast_enough(costs, steps, rate, vsync):
    changes = played(costs, 300, rate, vsync, noise=0.15, stall=1.5)
    assert tiers(changes) == TIERS[: steps + 1]


def test_a_slow_tier_is_left_within_two_seconds():
    assert played((40, 10, 6, 3), 10)[1][0] < 2


def test_a_hopeless_tier_is_left_after_four_frames():
    assert played((1000, 10, 6, 3), 20)[1] == (pytest.approx(4, abs=0.1), "full")


@pytest.mark.parametrize("vsync", [True, False])
@pytest.mark.parametrize("cost", [14, 15.5, 16, 17, 19, 21, 22, 24])
def test_a_tier_on_the_edge_does_not_see_saw(cost, vsync):
    assert len(played((cost, cost / 3, 3, 2), 600, vsync=vsync, noise=0.3)) <= 2


def test_a_tier_that_costs_far_more_than_the_next_is_tried_only_once_more():
    assert tiers(played((40, 2, 1, 1), 900)) == ["traced", "full", "traced", "full"]


@pytest.mark.parametrize("vsync", [True, False])
def test_it_climbs_back_when_the_scene_has_become_light(vsync):
    changes = played(lambda time: (90, 30, 12, 6) if time < 20 else (9, 3, 2, 1), 60, vsync=vsync)
    assert tiers(changes) == ["traced", "full", "medium", "full", "traced"]
    assert changes[3][0] > 24


def test_it_climbs_back_from_a_heavy_moment_that_ended_just_as_it_gave_way():
    changes = played(lambda time: (100, 40, 30, 20) if time < 1.85 else (6, 2, 1, 1), 30)
    assert tiers(changes) == ["traced", "full", "traced"]


def test_a_scene_that_comes_and_goes_is_followed_ever_more_rarely():
    changes = played(lambda time: (40, 12, 6, 3) if time % 20 < 10 else (6, 2, 1, 1), 600)
    assert tiers(changes) == ["traced", "full", "traced", "full"]


def test_stalls_and_short_bursts_change_nothing():
    assert len(played(lambda time: (3000,) * 4 if time % 10 < 0.02 else (8, 3, 2, 1), 120)) == 1
    assert len(played(lambda time: (50,) * 4 if time % 5 < 0.6 else (8, 3, 2, 1), 120)) == 1


def test_a_slow_game_or_a_slow_screen_does_not_cost_the_picture():
    assert len(played((5, 2, 1, 1), 60, game=0.05)) == 1
    assert len(played((25, 8, 4, 2), 60, rate=30)) == 1
