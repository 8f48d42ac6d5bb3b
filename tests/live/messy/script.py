"""The messy game's files, and the everyday changes that its author makes to them."""

import ast
from dataclasses import dataclass, replace
from pathlib import Path

from hypothesis import strategies as st
from live.messy import values

HERE = Path(__file__).parent
DECORATORS = {
    "dataclass": "@dataclass(kw_only=True)",
    "frozen": "@dataclass(kw_only=True, frozen=True)",
    "slots": "@dataclass(kw_only=True, slots=True)",
}
CHECKED_STYLES = ("Component", "ColumnComponent")
DEFAULTS = {"Integer": "0", "Number": "0", "Flag": "False", "Vector": "(0, 0, 0)"}

LEVEL = """
from pathlib import Path
from tain import *
from kinds import FIELDS
from moves import Drop, Fixed, Prop, made, play, some_components, wind
from values import Chest, Item

def setup(world):
{scenery}
    world.spawn(Chest([Item(1), Item(2)]), name="chest")
    hero = world.spawn(Transform(), Fixed(), name="hero")
    for component in some_components(world):
        world.add(hero, component)
    for x in range(2):
        world.spawn(Transform((x, 0, 0)), Prop(), *[made(world, kind, tuning={tuning}) for kind in FIELDS])
    for x in range(3):
        last = world.spawn(Transform((x, 0, 5)), Drop(), *some_components(world))
    world.spawn(Transform(), Parent(last), *some_components(world), name="pet")
    world.spawn(Mesh.box(40, 1, 40), Transform((0, -1, 0)), Collider(), Fixed(), name="floor")
    for level in range(3):
        top = world.spawn(Mesh.cube(), Transform((5 + level / 4, level, 0)), Body(mass=1 + level))
    world.spawn(Mesh.sphere(), Transform((7, 3, 0)), Rope(top))
    pose, chest = world.get(last, Transform), world.single(Chest)

    def captor(world, dt):
        if world.alive(last):
            pose.x += chest.items[0].uses

    world.add_system(captor)
    world.add_system(wind)

def update(world, dt):
    play(world)
    if world.input.pressed("1"):
        save_game(world, Path(__file__).with_name("quick.save"))
    if world.input.pressed("2"):
        load_game(world, Path(__file__).with_name("quick.save"))
# version {version}
"""


def _move_keys():
    tree = ast.parse((HERE / "moves.py").read_text())
    moves = next(node.value for node in tree.body if isinstance(node, ast.Assign) and node.targets[0].id == "MOVES")
    return [chr(ord("a") + number) for number in range(len(moves.elts))]


MOVE_KEYS = _move_keys()


@dataclass(frozen=True)
class Kind:
    """One generated class. It and its first field have each been renamed so many times, and so many fields added."""

    style: str
    sorts: tuple[str, ...]
    class_renames: int = 0
    field_renames: int = 0
    added: int = 0

    def source(self, number):
        *old_names, name = [f"Kind{number}" + "b" * count for count in range(self.class_renames + 1)]
        *old_firsts, first = ["first" + "b" * count for count in range(self.field_renames + 1)]
        fields = dict(zip([first, *(f"field{n}" for n in range(1, len(self.sorts)))], self.sorts, strict=True))
        numbers = ["tuning", *(f"added{n}" for n in range(self.added))]
        if self.style in CHECKED_STYLES:
            head = [f"class {name}({self.style}):"]
            every = fields | dict.fromkeys(numbers, "Integer")
            body = [f"{field}: {sort} = {sort}({DEFAULTS[sort]})" for field, sort in every.items()]
        elif self.style in DECORATORS:
            head = [DECORATORS[self.style], f"class {name}:"]
            body = [f"{field}: object" for field in fields] + [f"{field}: int = 0" for field in numbers]
        else:
            head = [f"class {name}:"]
            body = [f"def __init__(self, {', '.join(fields)}, tuning=0):"]
            body += [f"    self.{field} = {field}" for field in [*fields, "tuning"]]
        lines = [f"@formerly(*{old_names}, {first}={tuple(old_firsts)})", *head, *(f"    {line}" for line in body)]
        return "\n".join([*lines, f"FIELDS[{name}] = {fields}", ""])


@dataclass(frozen=True)
class Script:
    kinds: tuple[Kind, ...]
    tuning: int = 1
    scenery: int = 0  # entities that patches have added, ahead of all the others
    version: int = 0

    def write(self, folder):
        """Write the files that differ, and return the level's."""
        scenery = [f"    world.spawn(Text('sign'), name='scenery {number}')" for number in range(self.scenery)]
        classes = [kind.source(number) for number, kind in enumerate(self.kinds)]
        files = {
            "values.py": (HERE / "values.py").read_text(),
            "moves.py": (HERE / "moves.py").read_text(),
            "kinds.py": "\n".join(["from dataclasses import dataclass\nfrom tain import *\nFIELDS = {}", *classes]),
            "level.py": LEVEL.format(scenery="\n".join(scenery), tuning=self.tuning, version=self.version),
        }
        folder.mkdir(exist_ok=True)
        for name, text in files.items():
            if not (folder / name).exists() or (folder / name).read_text() != text:
                (folder / name).write_text(text)
        return folder / "level.py"

    def patched(self, patch, number):
        """After one of `PATCHES`, to the class with this number if it is to a class. Just one file changes."""
        number %= len(self.kinds)
        kind = self.kinds[number]
        if patch in ("version", "tuning", "scenery"):
            return replace(self, **{patch: getattr(self, patch) + 1})
        if patch == "style":
            swaps = {"dataclass": "slots", "slots": "dataclass"} | dict([CHECKED_STYLES, CHECKED_STYLES[::-1]])
            kind = replace(kind, style=swaps.get(kind.style, kind.style))
        elif patch != "added" or kind.style != "plain":
            kind = replace(kind, **{patch: getattr(kind, patch) + 1})
        kinds = (*self.kinds[:number], kind, *self.kinds[number + 1 :])
        return self.patched("version", 0) if kinds == self.kinds else replace(self, kinds=kinds)


def _kinds(styles, sorts, most):
    fields = st.lists(st.sampled_from(list(sorts)), min_size=1, max_size=most).map(tuple)
    return st.builds(Kind, st.sampled_from(styles), fields)


PATCHES = ("version", "tuning", "scenery", "class_renames", "field_renames", "added", "style")
_free = _kinds([*DECORATORS, "plain"], values.FREE, 8)
_checked = _kinds(CHECKED_STYLES, values.CHECKED, 3)
scripts = st.builds(Script, st.tuples(_free, _free | _checked, _free | _checked))
patches = st.tuples(st.sampled_from(PATCHES), st.integers(0, 2))
