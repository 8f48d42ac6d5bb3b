"""How many rooms have been solved, kept from one run to the next."""

import json

from tain import save_folder

from rooms import ROOMS


def read() -> int:
    """A file that is missing or damaged counts as a new game."""
    try:
        solved = json.loads((save_folder("beams") / "progress.json").read_bytes())["solved"]
    except (OSError, ValueError, LookupError, TypeError, RecursionError):
        return 0
    return min(max(solved, 0), len(ROOMS)) if type(solved) is int else 0


def write(solved: int) -> bool:
    """Replace the file whole, never with less than it holds. False if it cannot be written."""
    try:
        draft = save_folder("beams") / "progress.new"
        draft.write_text(json.dumps({"solved": max(solved, read())}))
        draft.replace(draft.with_suffix(".json"))
    except OSError:
        return False
    return True
