"""The code in the README and the manual runs."""

from pathlib import Path

import pytest
from docs.pages import run_page

from tain import Renderer

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


@pytest.fixture(scope="module")
def renderer():
    with Renderer(size=(96, 54), quality="software") as made:
        yield made


@pytest.fixture
def run(renderer, tain_saves, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda page: run_page(page, renderer)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_a_pages_code_runs(page, run):
    run(page)


BAD_SETUP = "def setup(world):\n    1 / 0"
BAD_SHADER = "from tain import *\ndef setup(world):\n    world.spawn(Mesh.cube(), Material(shader='a.glsl'))"


@pytest.mark.parametrize(
    ("blocks", "complaint"),
    [
        ([("python", "x = 0"), ("py", "not code"), ("python", "1 / x")], "division by zero"),
        ([("python", BAD_SETUP), ("python", "def setup(world): pass")], "division by zero"),
        ([("python", "def setup(world): pass\ndef update(world, dt): 1 / 0")], "division by zero"),
        ([('python title="a.py"', BAD_SETUP), ('python title="a.py"', "def setup(world): pass")], "division by zero"),
        ([('python title="b.py"', "x = 0"), ("python", "import b\n1 / b.x")], "division by zero"),
        ([('python title="test_a.py"', "def test_a():\n    assert False")], "tests on page.md fail"),
        ([('glsl title="a.glsl"', "void surface(inout Surface s) { nonsense; }"), ("python", BAD_SHADER)], "nonsense"),
    ],
)
def test_a_broken_page_is_noticed(blocks, complaint, run, tmp_path):
    page = tmp_path / "page.md"
    page.write_text("".join(f"Words.\n\n```{fence}\n{code}\n```\n\n" for fence, code in blocks))
    with pytest.raises(Exception, match=complaint):
        run(page)
