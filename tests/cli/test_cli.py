import os
import signal
import subprocess
import sys
import time
from importlib.metadata import version
from pathlib import Path

import av
import numpy as np
import pytest
from PIL import Image, ImageSequence
from xvfb import needs_signals

from tain import Renderer, frame_report, load
from tain.cli.main import main
from tain.scripts.finding import shipped_levels

LEVEL = '''\
"""A cube that circles once a second."""
from tain import *

def setup(world):
    world.spawn(Camera(ortho_height=4), Transform((0, 9, 0), look_at=(0, 0, 0)))
    world.spawn(Environment(background="#2060c0"))
    world.spawn(Mesh.cube(0.8), Material("#ff0000", unlit=True), Orbit(radius=1.2, speed=360))
'''
NO_DISPLAY = {name: value for name, value in os.environ.items() if name != "DISPLAY"}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("level.py").write_text(LEVEL)
    return tmp_path


@pytest.fixture
def tain(capsys):
    """Runs a command in this process. Gives its status, output and errors."""

    def run(*arguments):
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as exit:
            status = exit.code
        return status, *capsys.readouterr()

    return run


def render(tain, output, *options):
    status, _, errors = tain("render", "level.py", "-o", output, "--size", "64x64", *options)
    assert status == 0, errors
    return errors


def bearing(pixels):
    """Where the red cube is on its circle, in degrees."""
    rows, columns = np.nonzero(np.asarray(pixels)[..., 0] > 140)
    height, width = np.asarray(pixels).shape[:2]
    return np.degrees(np.arctan2(height / 2 - 0.5 - rows.mean(), columns.mean() + 0.5 - width / 2))


def assert_one_even_turn(frames, start=0):
    wanted = start + 360 * np.arange(len(frames)) / len(frames)
    assert abs((np.array([bearing(frame) for frame in frames]) - wanted + 180) % 360 - 180).max() < 2.5


def test_version_and_help_load_no_graphics():
    script = "import sys, tain.cli.main as c\ntry: c.main(sys.argv[1:])\nfinally: assert 'pyglet' not in sys.modules"
    for option, expected in (("--version", f"tain {version('tain')}"), ("--help", "render")):
        done = subprocess.run([sys.executable, "-c", script, option], capture_output=True, text=True, check=True)
        assert expected in done.stdout


def test_levels_lists_each_with_a_description(tain):
    status, output, _ = tain("levels")
    listed = dict(line.split(maxsplit=1) for line in output.splitlines())
    assert status == 0
    assert "showroom" in listed
    assert listed.keys() == shipped_levels().keys()


@pytest.mark.parametrize("name", shipped_levels())
def test_a_copied_level_loads_and_is_never_overwritten(tain, name):
    assert tain("copy", name, "my levels")[0] == 0
    (copy,) = Path("my levels").rglob(f"{name}.py")
    assert not any(path.is_symlink() for path in Path("my levels").rglob("*"))
    assert len(load(copy).entities()) == len(load(name).entities())
    copy.write_text("mine")
    status, _, errors = tain("copy", name, "my levels")
    assert (status, copy.read_text()) == (1, "mine")
    assert "already" in errors


def test_a_picture_is_the_renderers_at_full_quality_with_four_samples(tain):
    render(tain, "a.png", "--time", "0.1")
    world = load("level.py")
    world.run(0.1)
    with Renderer(size=(64, 64), samples=4) as renderer:
        renderer.draw(world)
        assert (np.asarray(Image.open("a.png")) == renderer.read()).all()


@pytest.mark.parametrize(("name", "kind"), [("été 1.PNG", "PNG"), ("a.Jpg", "JPEG"), ("a.gif", "GIF")])
def test_the_suffix_chooses_the_format(tain, name, kind):
    render(tain, name)
    assert Image.open(name).format == kind
    assert {path.name for path in Path().iterdir()} == {"level.py", name}


def test_inspecting_shows_the_mirrors_depths(tain):
    Path("level.py").write_text(LEVEL + "    world.spawn(Mesh.plane(2, 2), Mirror())\n")
    render(tain, "plain.png")
    render(tain, "stencil.png", "--inspect", "stencil")
    plain, stencil = Image.open("plain.png"), Image.open("stencil.png")
    assert plain.getpixel((30, 20)) == plain.getpixel((4, 50))  # a perfect mirror of the background
    assert stencil.getpixel((30, 20)) != stencil.getpixel((4, 50))


def test_a_gif_of_a_whole_turn_loops_evenly_and_keeps_its_length(tain):
    errors = render(tain, "a.GIF", "--seconds", "1", "--fps", "24", "--time", "0.25")
    gif = Image.open("a.GIF")
    frames = [(frame.convert("RGB"), frame.info["duration"]) for frame in ImageSequence.Iterator(gif)]
    assert (len(frames), sum(duration for _, duration in frames), gif.info["loop"]) == (24, 1000, 0)
    assert_one_even_turn([frame for frame, _ in frames], start=90)
    assert "24/24" in errors


@pytest.mark.parametrize(("name", "size"), [("é a.MP4", (64, 64)), ("a.mp4", (65, 63)), ("a.webm", (64, 64))])
def test_a_video_has_the_size_rate_and_colours_asked_for(tain, name, size):
    render(tain, name, "--seconds", "1", "--fps", "25", "--size", "{}x{}".format(*size))
    with av.open(name) as video:
        assert video.streams.video[0].average_rate == 25
        frames = [frame.to_ndarray(format="rgb24") for frame in video.decode(video=0)]
    assert (len(frames), frames[0].shape[1::-1]) == (25, size)
    assert frames[0][2, 2].tolist() == pytest.approx((0x20, 0x60, 0xC0), abs=4)
    assert_one_even_turn(frames)


def test_without_the_av_extra_a_video_is_refused_with_advice(tain, monkeypatch):
    monkeypatch.setitem(sys.modules, "av", None)
    status, _, errors = tain("render", "level.py", "-o", "a.mp4", "--seconds", "1")
    assert status == 1
    assert "av extra" in errors


@pytest.mark.parametrize("name", ["a.mp4", "a.gif"])
def test_a_clip_that_fails_halfway_leaves_the_old_file(tain, name):
    Path("level.py").write_text(LEVEL + "def update(world, dt):\n    assert world.time < 0.5\n")
    Path(name).write_text("good")
    status, _, errors = tain("render", "level.py", "-o", name, "--seconds", "1", "--size", "32x32")
    assert (status, Path(name).read_text()) == (1, "good")
    assert "assert world.time < 0.5" in errors
    assert {path.name for path in Path().iterdir()} == {"level.py", name}


@needs_signals
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_clip_that_is_told_to_end_leaves_the_old_file(folder, name):
    if signal.getsignal(getattr(signal, name)) == signal.SIG_IGN:
        pytest.skip(f"the tests were started with {name} ignored, which the command inherits")
    Path("level.py").write_text(LEVEL + "def update(world, dt):\n    open('running', 'w').close()\n")
    Path("a.mp4").write_text("good")
    command = ["render", "level.py", "-o", "a.mp4", "--seconds", "3000", "--size", "32x32"]
    with subprocess.Popen([sys.executable, "-m", "tain", *command], stderr=subprocess.DEVNULL) as process:
        while process.poll() is None and not Path("running").exists():
            time.sleep(0.02)
        process.send_signal(getattr(signal, name))
    assert (process.returncode, Path("a.mp4").read_text()) == (130, "good")
    assert {path.name for path in Path().iterdir()} == {"level.py", "a.mp4", "running"}


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        ('Material("#12345g")', "not a colour"),
        ('Material(texture="gone.png")', "gone.png"),
        ("world.spawn(Camera)", "Camera()"),
        ("world.spawn(Mesh.sphere(), Mirror())", "Reflective"),
        ("Camera(fov=)", "SyntaxError"),
        ("raise SystemExit(0)", "SystemExit"),
    ],
)
def test_a_mistake_gets_one_message_with_the_users_line(tain, mistake, cause):
    Path("level.py").write_text(f"{LEVEL}    {mistake}\n")
    status, output, errors = tain("render", "level.py", "-o", "a.png")
    assert (status, output) == (1, "")
    assert all(part in errors for part in ("level.py", "8", mistake, cause))
    assert "Traceback" not in errors
    assert not Path("a.png").exists()


def test_the_engines_frames_are_shown_on_request(tain):
    Path("level.py").write_text(LEVEL + "    world.spawn(Camera)\n")
    for arguments in (["--traceback", "render"], ["render", "--traceback"]):
        status, _, errors = tain(*arguments, "level.py", "-o", "a.png")
        assert status == 1
        assert "store.py" in errors


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("render showrom -o a.png", "showroom"),
        ("copy showrom", "showroom"),
        ("play levle.py", "level.py"),
        ("render level.py -o nowhere/a.png", "nowhere"),
        ("render level.py -o taken.png", "folder"),
        ("render level.py -o level.py/a.gif --seconds 1", "cannot write"),
        ("play --record level.py level.py", "not a recording"),
        ("play level.py --record nowhere/run.tain", "nowhere"),
        ("render level.py -o a.png --size 99999x10", "limit"),
        ("render level.py -o a.png --time 1e9", "limit"),
        ("render level.py -o a.mp4 --seconds 9000", "limit"),
        ("render level.py -o a.gif --seconds 600", "limit"),
    ],
)
def test_what_cannot_work_is_refused_before_the_level_runs(tain, arguments, cause):
    Path("level.py").write_text("open('ran', 'w').close()\n" + LEVEL)
    Path("taken.png").mkdir()
    status, _, errors = tain(*arguments.split())
    assert status == 1
    assert cause in errors
    assert len(errors.splitlines()) == 1
    assert not Path("ran").exists()


@pytest.mark.parametrize(
    "options",
    [
        "",
        "-o a.xyz",
        "-o a.mp4",
        "-o a.png --seconds 1",
        "-o a.gif --seconds 0",
        "-o a.gif --seconds 1 --fps 0",
        "-o a.png --size 640",
        "-o a.png --size 0x10",
        "-o a.png --time nan",
        "-o a.png --time -1",
        "-o a.png --samples 0",
        "-o a.png --quality best",
        "-o a.png --inspect depth",
    ],
)
def test_wrong_usage_exits_with_2(tain, options):
    status, _, errors = tain("render", "level.py", *options.split())
    assert status == 2
    assert "tain render: error:" in errors


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_without_a_display_play_names_render_and_doctor_passes():
    def run(*arguments):
        return subprocess.run(
            [sys.executable, "-m", "tain", *arguments], env=NO_DISPLAY, capture_output=True, text=True
        )

    play = run("play", "level.py")
    assert play.returncode == 1
    assert "no display" in play.stderr
    assert "tain render level.py" in play.stderr

    doctor = run("doctor")
    verdicts = {line.split()[1]: line.split()[0] for line in doctor.stdout.splitlines()[1:] if line[0] != " "}
    assert doctor.returncode == 0
    assert {"OpenGL", "Audio", "Gamepads", "Inspector", "Building"} < verdicts.keys()
    assert (verdicts["Mirror"], verdicts["Display"], verdicts["Video"]) == ("ok", "note", "ok")


@pytest.mark.skipif(
    sys.platform != "linux", reason="an old driver is made through Mesa's variables, which only Linux programs pass on"
)
def test_an_old_driver_fails_the_doctor_with_advice():
    environment = {**NO_DISPLAY, "MESA_GL_VERSION_OVERRIDE": "2.1", "LIBGL_ALWAYS_SOFTWARE": "1"}
    done = subprocess.run([sys.executable, "-m", "tain", "doctor"], env=environment, capture_output=True, text=True)
    assert done.returncode == 1
    assert all(part in done.stdout for part in ("FAIL", "3.3", "Install"))


def test_frame_report_has_each_system_pass_and_count():
    world = load("level.py")
    world.step()
    with Renderer(size=(32, 32)) as renderer:
        renderer.draw(world)
        stats = frame_report(world, renderer)
        assert stats.passes == renderer.stats.seconds != {}
    assert "orbit" in stats.systems
    assert (stats.counts["entities"], stats.counts["views"]) == (3, 1)
    assert stats.counts["triangles"] >= 12


def test_no_command_shows_the_commands(tain):
    status, _, errors = tain()
    assert status == 2 and "Start with `tain play`" in errors


def test_a_new_project_is_played_by_its_folder(tain):
    tain("new", "my game")
    assert tain("render", "my game", "-o", "a.png", "--size", "16x9", "--quality", "software")[0] == 0


def test_a_path_that_the_terminal_cannot_spell_is_no_failure():
    command = [sys.executable, "-m", "tain", "copy", "teapot", "чай.py"]
    subprocess.run(command, env={**os.environ, "PYTHONIOENCODING": "cp1252"}, capture_output=True, check=True)
    assert Path("чай.py").exists()


def test_a_picture_in_the_home_folder_keeps_its_permissions(tain, folder, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(folder))
    Path("a.png").touch(mode=0o600)
    mode = Path("a.png").stat().st_mode  # 0o600, where the system keeps that
    render(tain, "~/a.png")
    assert Image.open("a.png").size == (64, 64) and Path("a.png").stat().st_mode == mode


def test_a_level_is_not_copied_into_a_file(tain):
    Path("notes.txt").touch()
    status, _, errors = tain("copy", "teapot", "notes.txt")
    assert status == 1 and "notes.txt is not a folder" in errors
