import pytest
from inspector.bench import Bench


@pytest.fixture
def bench(tmp_path):
    """Opens an inspector over a level with some source."""
    opened = []

    def open_bench(source, **options):
        opened.append(Bench.of(tmp_path, source, **options))
        return opened[-1]

    yield open_bench
    for each in opened:
        each.close()
