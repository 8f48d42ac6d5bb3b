import json

import pytest
from beams.player import Player


@pytest.fixture
def progress_file(tain_saves):
    (tain_saves / "beams").mkdir()
    return tain_saves / "beams" / "progress.json"


@pytest.fixture
def launch(load_level):
    """Starts the program, with saves in a folder of the test's own."""
    return lambda: Player(load_level("beams"))


@pytest.fixture
def start_in(launch, progress_file):
    """Continues a game that has got as far as a room, counted from 1."""

    def start_in(number):
        progress_file.write_text(json.dumps({"solved": number - 1}))
        player = launch()
        player.start()
        assert (player.game.screen, player.game.room) == ("playing", number - 1)
        return player

    return start_in
