import pytest
from heist.player import FOLDER, Player


@pytest.fixture
def start_in(load_level):
    """Starts a level of the game by its file's name, with saves in a folder of the test's own."""

    def start_in(name):
        player = Player(load_level(FOLDER / f"{name}.py"))
        player.wait(0.1)
        return player

    return start_in
