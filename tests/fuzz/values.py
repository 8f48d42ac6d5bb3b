"""Extreme and mistaken values, in each field of a component and each argument of a call. No case is left to chance."""

import inspect
from functools import partial
from itertools import product

import numpy as np
from fuzz.checks import RefusedError, play, stack_of

import tain

NUMBERS = ["0", "-1", "1e-300", "1e-9", "1e4", "10**9", "1e20", "-1e20", "1e300", "nan", "inf"]
OTHERS = ["None", "'x'", "[]", "object()", "range(10**6)"]
TRIPLES = [f"({each}, {each}, {each})" for each in ("0", "1e-300", "1e4", "1e9", "-1e20", "1e300", "nan")]

YARD = """
w = new_world()
w.spawn(Camera(), Transform((0, 2, 6), look_at=(0, 0, 0)), name="eye")
w.spawn(Mesh.box(12, 1, 12), Transform((0, -0.5, 0)), Collider())
w.spawn(Mesh.quad(3, 3), Transform((0, 1.5, -3)), Mirror())
w.spawn(DirectionalLight((1, -2, -1)))
"""
CUBE, WALKER = "Mesh.cube(), Transform((0, 0.5, 0))", "w.get(w.spawn(Character(), Transform((2, 0, 2))), Character)"
BOX = f"w.get(w.spawn({CUBE}, Body()), Body)"
GATES = "w.spawn(Mesh.quad(2, 4), Portal('b')); w.spawn(Transform((0, 0, 0.7)), Character(move=(0, 0, -1), speed=20))"

# Each field takes the place of the `@` in turn.
COMPONENTS = {
    "bodies": [
        f"w.spawn({CUBE}, Body(@))",
        f"w.spawn({CUBE}, Body(), Collider(@))",
        f"w.spawn(Mesh.cube(), Transform(@), Body()); {BOX}",
        f"w.spawn(Gravity(@)); {BOX}",
        *(f"w.spawn({CUBE}, {joint}(@))" for joint in ("Hinge", "Weld", "Rope", "Spring")),
    ],
    "paths": [f"{BOX}; w.get(w.spawn(Character(@), Transform((0, 0, 1))), Character).navigate_to((0, 0, -2))"],
    "views": [
        "w.spawn(Mesh.quad(), Portal(@))",
        f"w.spawn(Mesh.quad(2, 4), Transform(@), name='b'); {GATES}",
        "w.spawn(Mesh.quad(), Screen(@))",
        "w.spawn(Camera(@), name='c'); w.get('c', Camera).active = False; w.spawn(Mesh.quad(), Screen('c'))",
        "w.spawn(Mesh.quad(), Transform(@), Screen('eye'))",
        "w.add('eye', Camera(@))",
        f"w.spawn({CUBE}, Glass(@))",
        "w.spawn(Mesh.cube(), Transform(@), Glass())",
        "w.spawn(Mesh.plane(), Transform((0, 0.5, 0)), Water(@))",
        "w.spawn(Mesh.plane(), Transform(@), Water())",
        f"w.spawn({CUBE}, Morph(@))",
    ],
    "particles": ["w.spawn(Particles(@))", "w.spawn(Particles(), Transform(@))"],
    "widgets": [f"w.spawn({kind}(@))" for kind in ("Slider", "Checkbox", "TextField", "Panel", "Button")],
}
# Each value takes the place of one `[[usual]]` in turn.
CALLS = {
    "bodies": [f"{BOX}.push([[(1, 0, 0)]], [[(0, 1, 0)]])", f"{BOX}; w.time_scale = [[1]]"],
    "paths": [
        "find_path(w, [[(0, 0, 0)]], [[(3, 0, 3)]], [[0.4]], height=[[2]], step_height=[[0.3]], max_slope=[[40]])",
        f"{WALKER}.navigate_to([[(0, 0, 0)]])",
        "w.spawn(Mesh.plane([[9]], [[9]]), Collider()); find_path(w, (0, 0, 0), (4000, 0, 4000))",
    ],
    "sight": [
        f"can_see(w, [['eye']], [[w.spawn({CUBE})]], angle=[[90]], reach=[[9]], bounces=[[2]], faintest=[[0.1]])",
        "w.spawn(field_of_view(w, [['eye']], angle=[[90]], reach=[[20]], bounces=[[2]], floor=[[0]], rays=[[9]]))",
        "overlapping(w, [[(0, 0, 0)]], [[1]], only=[[None]]); to_screen(w, [[(0, 0, 0)]], camera=[[None]])",
        "ray_legs(w, [[(0, 1, 0)]], [[(0, 0, -1)]], [[2]], max_distance=[[9]], ignore=[[None]])",
        "t = w.get('eye', Transform); t.turn_toward([[(1, 0, 0)]], [[9]]); t.world_point([[(0, 0, 0)]])",
    ],
    "meshes": [
        "w.spawn(Mesh.terrain([[np.eye(3)]], [[4]], height=[[1]], colors=[[None]], smooth=[[True]]), Collider('mesh'))",
        "w.spawn(Mesh.terrain(np.eye(3) * [[1]], 4)); Mesh.terrain(np.eye(3), 4).height_at([[0]], [[0]])",
        "w.spawn(Mesh.terrain(np.broadcast_to(0.0, (n := round(min(1e9, [[3]])), n)), 4))",
        "w.spawn(Mesh.lathe([[((0, 0), (1, 1))]], [[8]])); w.spawn(Mesh.lathe(((0, 0), ([[1]], [[1]]))))",
        "w.spawn(Mesh.lathe(np.linspace((1, 0), (2, 1), int(min(10**6, [[3]]))), 1024))",
        "w.spawn(Mesh.joined([[(Mesh.cube(),)]])); w.spawn(Mesh.joined([(Mesh.cube(), [['red']])]))",
        "w.spawn(Mesh.joined([(Mesh.cube(), Transform([[(0, 0, 0)]], scale=[[1]]))]))",
        "w.spawn(Mesh.joined(Mesh.sphere(1, 256) for _ in range(int(min(10**4, [[1]])))))",
        "w.spawn(Mesh(np.eye(3), [(0, 1, 2)], colors=[[None]]), Morph(([[0]],)))",
    ],
    "flow": [
        "melody([[(0, 2)]], [[0.1]], [[0.1]], wave=[['bell']], loop=[[True]]); melody([[[0]], 1])",
        "menu(w, [['Hi']], [[{'Go': Quit()}]], [['']], style=[[MenuStyle()]], size=[[44]])",
        "menu(w, 'Hi', {[['Go']]: [[Quit()]]}, style=MenuStyle([['center']], opacity=[[1]], accent=[['red']]))",
        "menu(w, 'Hi', {str(n): Quit() for n in range(int(min(10**5, [[1]])))})",
        "pause_menu(w, [[{}]], [['']], key=[['escape']]); w.step(); w.input.tap('escape')",
        "settings_menu(w, [['a']], key=[['escape']], actions=[[None]], accent=[['red']]); w.emit(OpenSettings())",
        "w.emit(Fade([[None]], [[0.1]], [['red']]))",
        "ChangeLevel([['a']], [[()]]); Color.of([['red']]); key_label([['e']])",
        "write_progress(w, [['a']], best=[[1]]); read_progress([['a']], [['best']], [[0]])",
        "e = w.spawn(Text()); show_text(w, [[e]], [['a']]); set_shown(w, [[e]], [[True]])",
    ],
    "particles": ["w.get(w.spawn(Particles()), Particles).emit([[1]])"],
    "widgets": ["w.spawn(Image([[np.eye(2)]], width=[[9]], height=[[9]], radius=[[1]]))"],
}
# Each is run this many times over, at places `p` that are all one, or a metre apart.
CROWDS = [
    (1000, "w.spawn(Mesh.cube(), Transform(p), Body())"),
    (1000, "w.spawn(Mesh.cube(), Transform(p), Rope(f'e{n - 1}' if n else None), name=f'e{n}')"),
    (300, "w.get(w.spawn(Character(), Transform(p)), Character).navigate_to((5, 0, 5))"),
    (300, "w.spawn(Mesh.quad(), Transform(p), Portal(f'e{n ^ 1}'), name=f'e{n}')"),
    (300, "w.spawn(Mesh.quad(), Transform(p), Screen(w.spawn(Camera(active=False), Transform((0, 2, 7)))))"),
    (300, "w.spawn(Mesh.cube(), Transform(p), Glass())"),
    (300, "w.spawn(Mesh.plane(), Transform(p), Water())"),
    (300, "w.spawn(Mesh.quad(), Transform(p), Mirror()); n == 299 and field_of_view(w, 'eye', bounces=64, rays=4096)"),
    (300, "w.spawn(Mesh.quad(), Transform(p, (0, n, 0)), Mirror()); n == 299 and can_see(w, 'eye', (0, -9, 0))"),
    (5000, "w.spawn(Particles(rate=300), Transform(p))"),
    (2000, "w.spawn(Slider(), Parent(f'e{n - 1}')) if n % 60 else None; w.spawn(Panel(), name=f'e{n}')"),
    (2000, "w.emit(Fade())"),
]


def with_each_field(line):
    kind = getattr(tain, line.partition("(@")[0].replace("(", " ").split()[-1])
    for name, parameter in inspect.signature(kind).parameters.items():
        may_be_triple = parameter.default is None or isinstance(parameter.default, tuple) or name == "scale"
        numbers = TRIPLES + NUMBERS if may_be_triple else NUMBERS
        yield from (line.replace("@", f"{name}={value}") for value in numbers + OTHERS)


def with_each_argument(line):
    parts = line.replace("[[[", "[ [[").replace("]]", "[[").split("[[")
    for place, value in product(range(1, len(parts), 2), NUMBERS + TRIPLES + OTHERS):
        yield "".join([*parts[:place], value, *parts[place + 1 :]])


def is_clear(error):
    """Whether tain raised it on purpose, or named the field in it. One that never entered tain is the line's own."""
    ours = [frame for frame in stack_of(error) if "/tain/" in frame.filename]
    return not ours or ours[-1].line.startswith("raise") or any(each.name in ("accept", "checked") for each in ours)


def try_line(lines, number, rng, folder):
    if number >= len(lines):
        return False
    names = vars(tain) | {"np": np, "nan": np.nan, "inf": np.inf}
    exec(YARD, names)
    refusals = ValueError | TypeError | tain.NotFoundError
    try:
        exec(lines[number], names)
        refusals = tain.LimitError  # any other is too late by now, unless it is a component's own word
        play(names["w"], 20, ("full", "traced"))
    except BaseException as error:
        is_components = isinstance(error, ValueError) and "/components/" in stack_of(error)[-1].filename
        if (isinstance(error, refusals) or is_components) and is_clear(error):
            raise RefusedError from error
        error.add_note(lines[number])
        raise


def lines_of(name):
    fields = [line for each in COMPONENTS.get(name, ()) for line in with_each_field(each)]
    return fields + [line for each in CALLS.get(name, ()) for line in with_each_argument(each)]


TARGETS = {name: partial(try_line, lines_of(name)) for name in COMPONENTS | CALLS}
PLACES = ("(0, 1, 0)", "(n % 10 - 5, 1 + n // 100, n // 10 % 10 - 7)")
CROWDED = [f"for n in range({count}): p = {place}; {line}" for (count, line), place in product(CROWDS, PLACES)]
TARGETS["crowds"] = partial(try_line, CROWDED)
