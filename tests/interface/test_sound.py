import os
import subprocess
import sys
import wave

import numpy as np
import pytest
import soundfile

from tain import (
    SAMPLE_RATE,
    AssetError,
    LimitError,
    Music,
    Sound,
    SoundLoop,
    Timer,
    Transform,
    load,
    new_world,
    sound_clip,
    sounds_played,
    tone,
)  # fmt: skip

BEEP = tone(440, 0.25, fade=False)


def pitch_of(samples, rate=SAMPLE_RATE):
    return abs(np.fft.rfft(samples - samples.mean())).argmax() * rate / len(samples)


@pytest.mark.parametrize(
    ("name", "subtype"),
    [
        ("a.wav", "PCM_U8"),
        ("a.wav", "PCM_16"),
        ("bíp à.WAV", "PCM_24"),
        ("a.wav", "FLOAT"),
        ("a.ogg", None),
        ("a.flac", None),
        ("a.mp3", None),
    ],
)
@pytest.mark.parametrize("channels", [1, 2])
def test_files_as_people_save_them(tmp_path, name, subtype, channels):
    soundfile.write(tmp_path / name, np.column_stack([BEEP] * channels), 22_050, subtype)
    audio = sound_clip(tmp_path / name).value
    assert audio.seconds == pytest.approx(0.5, abs=0.06) and audio.samples.shape[1] == channels
    assert pitch_of(audio.samples[:, 0], audio.rate) == pytest.approx(220, abs=3)
    assert audio.samples.max() == pytest.approx(16_384, rel=0.15)


def test_surround_is_mixed_down(tmp_path):
    soundfile.write(tmp_path / "six.wav", np.column_stack([BEEP] * 6), SAMPLE_RATE)
    assert sound_clip(tmp_path / "six.wav").value.samples.shape == (len(BEEP), 1)


@pytest.mark.parametrize("kind", [Sound, SoundLoop, Music])
def test_a_missing_or_broken_file_is_an_error_where_it_is_named(tmp_path, kind):
    soundfile.write(tmp_path / "coin.wav", BEEP, SAMPLE_RATE)
    (tmp_path / "cut.wav").write_bytes((tmp_path / "coin.wav").read_bytes()[:20])
    (tmp_path / "page.ogg").write_text("<html>Not found</html>")
    soundfile.write(tmp_path / "empty.wav", BEEP[:0], SAMPLE_RATE)
    for name, message in {
        "coins.wav": "no such file. Did you mean 'coin.wav'",
        "cut.wav": "not a sound",
        "page.ogg": "not a sound",
        "empty.wav": "there is no sound",
    }.items():
        with pytest.raises(AssetError, match=f"{kind.__name__}.clip: .*{name}: {message}"):
            kind(tmp_path / name)


@pytest.mark.parametrize("name", ["a.wav", "a.ogg", "a.mp3"])
def test_a_file_that_is_cut_off_is_refused(tmp_path, name):
    soundfile.write(tmp_path / name, tone(8000, 3, wave="noise", fade=False), SAMPLE_RATE)
    whole = (tmp_path / name).read_bytes()
    tag = b"ID3\3\0\0\0\0\1\0" + bytes(128) if name == "a.mp3" else b""
    (tmp_path / name).write_bytes(tag + whole + b"TAG" + bytes(125))
    assert sound_clip(tmp_path / name).value.seconds == pytest.approx(3, abs=0.01)
    (cut := tmp_path / f"cut-{name}").write_bytes(tag + whole[: len(whole) * 3 // 4])
    with pytest.raises(AssetError, match=f"cut-{name}: it is cut off"):
        sound_clip(cut)


@pytest.mark.parametrize("length", [2**32 - 1, 0x7FFFF000, 2 * len(BEEP) + 44])
def test_a_wav_from_a_pipe_or_a_careless_program_is_whole(tmp_path, length):
    soundfile.write(path := tmp_path / "a.wav", BEEP, SAMPLE_RATE)
    path.write_bytes(path.read_bytes()[:40] + length.to_bytes(4, "little") + path.read_bytes()[44:])
    assert len(sound_clip(path).value.samples) == len(BEEP)


def test_a_file_past_the_limit_is_refused_before_it_is_read(tmp_path):
    with wave.open(str(tmp_path / "long.wav"), "wb") as file:
        file.setparams((1, 1, 8000, 0, "NONE", ""))
    with (tmp_path / "long.wav").open("r+b") as file:
        file.seek(40)
        file.write((200_000_000).to_bytes(4, "little"))
        file.truncate(200_000_044)
    with pytest.raises(LimitError, match=r"long\.wav: .* samples in a sound"):
        Sound(tmp_path / "long.wav")


def test_arrays():
    assert sound_clip(BEEP) is sound_clip(BEEP.copy()) is not sound_clip(BEEP, rate=8000)
    assert sound_clip([0.0, 0.5, -7.0]).value.samples.ravel().tolist() == [0, 16_384, -32_767]
    assert sound_clip(np.int16([[1, 2]])).value.samples.tolist() == [[1, 2]]


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: Sound(np.zeros((2, 100))), r"shaped \(frames,\) or \(frames, 2\)"),
        (lambda: Sound(440), "not 440"),
        (lambda: Sound([np.nan]), "finite floats"),
        (lambda: Sound(np.arange(9, dtype=np.int64)), "or int16"),
        (lambda: Sound(BEEP, -1), "Sound.volume: expected at least 0"),
        (lambda: Sound(BEEP, pitch=0), "Sound.pitch"),
        (lambda: Sound(BEEP, at=(0, 0)), "three numbers"),
        (lambda: tone(wave="sin"), "Did you mean 'sine'"),
        (lambda: tone(1e6), "at most 22050 hertz"),
        (lambda: tone(440, 1e9), "past the limit"),
    ],
)
def test_mistakes(mistake, message):
    with pytest.raises(ValueError, match=message):
        mistake()


@pytest.mark.parametrize("shape", ["sine", "triangle", "square", "saw"])
def test_a_tone_has_its_pitch_and_no_click(shape):
    samples = tone(660, 0.5, wave=shape)
    assert pitch_of(samples) == 660 and len(samples) == SAMPLE_RATE / 2
    assert samples[0] == samples[-1] == 0 and 0.2 < abs(samples).max() <= 0.5


def test_a_slide_and_noise():
    samples = tone(200, 2, to=800)
    assert [pitch_of(part) for part in (samples[:2205], samples[-2205:])] == pytest.approx([200, 800], abs=21)
    assert np.array_equal(tone(5000, wave="noise"), tone(5000, wave="noise")) and tone(5000, wave="noise").std() > 0.05


def test_a_headless_test_sees_what_was_played(tmp_path):
    soundfile.write(tmp_path / "coin.wav", BEEP, SAMPLE_RATE)
    (tmp_path / "level.py").write_text(
        "from tain import *\ndef setup(world): pass\n"
        "COIN = Sound('coin.wav', 0.5)\ndef update(world, dt):\n    if world.input.pressed('e'): world.emit(COIN)\n"
    )
    world = load(tmp_path / "level.py")
    world.spawn(Timer(1, Sound(BEEP, name="tick")))
    world.input.tap("e")
    world.step()
    assert world.events(Sound) == [Sound(tmp_path / "coin.wav", 0.5)]
    world.run(2)
    assert [sound.name for sound in sounds_played(world)] == ["coin.wav", "tick"]


def test_a_sound_put_on_an_entity_plays_once_from_there():
    world = new_world()
    bell = world.spawn(Transform((1, 2, 3)), Sound(BEEP))
    world.spawn(Sound(BEEP))
    world.step(3)
    assert [sound.at for sound in sounds_played(world)] == [(1, 2, 3), None] and world.entities() == [bell]


def test_with_whatever_device_there_is_nothing_is_printed():
    code = (
        "from tain import *; from tain.systems.devices.speakers import Speakers; import sys\n"
        "world, speakers = new_world(), Speakers(); world.step(); speakers.after_step(world)\n"
        "speakers.update(world, False); assert 'pyglet.media' not in sys.modules\n"
        "BEEP = Sound(tone()); speakers.update(world, False); assert 'pyglet.media' in sys.modules\n"
        "world.spawn(Music(tone(), volume=0)); speakers.update(world, False); assert speakers.players[0].playing\n"
        "speakers.close()"
    )
    environment = {name: value for name, value in os.environ.items() if name != "PYGLET_AUDIO"}
    done = subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
