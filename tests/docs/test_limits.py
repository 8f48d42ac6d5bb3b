from pathlib import Path

from tain.core import limits


def test_the_manual_states_every_limit():
    page = (Path(__file__).parents[2] / "docs" / "limits.md").read_text(encoding="utf-8")
    stated = [line for line in page.splitlines() if line.startswith("| ") and line[2].isdigit()]
    known = [limit for limit in vars(limits).values() if isinstance(limit, limits.Limit)]
    assert stated == [f"| {limit.most:,} | {limit.what} |" for limit in known]
