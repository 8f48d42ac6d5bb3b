"""Real pyglet players, on its silent driver."""

import gc
import time
import weakref
from contextlib import closing

import numpy as np
import pytest
import soundfile

from tain import Camera, Music, Sound, SoundLoop, Transform, Volume, new_world, sound_clip, tone
from tain.systems.devices.speakers import VOICES, Speakers

# isort: split
import pyglet

pyglet.options.audio = ("silent",)

SHORT, LONG, OTHER = tone(440, 0.03), tone(330, 20), tone(220, 20)


@pytest.fixture
def world():
    return new_world()


@pytest.fixture
def speakers():
    with closing(Speakers()) as speakers:
        yield speakers


def frame(speakers, world, paused=False):
    if not paused:
        world.step()
        speakers.after_step(world)
    pyglet.clock.tick()
    pyglet.app.platform_event_loop.dispatch_posted_events()
    speakers.update(world, paused)
    return speakers.players


def until(speakers, world, condition):
    deadline = time.monotonic() + 30
    while not condition(frame(speakers, world)):
        assert time.monotonic() < deadline
        time.sleep(0.005)


def test_a_sound_plays_and_its_player_is_freed(speakers, world):
    world.emit(Sound(SHORT, 0.5, 2))
    world.step()
    speakers.after_step(world)
    (player,) = speakers.players
    assert (player.playing, player.volume, player.pitch) == (True, 0.5, 2)
    player = weakref.ref(player)
    until(speakers, world, lambda players: not players)
    gc.collect()
    assert player() is None and not pyglet.media.get_audio_driver().worker.players


def test_a_burst_of_sounds_keeps_the_newest_and_plays_twins_once(speakers, world):
    for _ in range(5):
        world.emit(Sound(LONG))
    assert len(frame(speakers, world)) == 1
    clip = sound_clip(LONG)
    for index in range(100):
        world.emit(Sound(clip, index / 100))
        players = frame(speakers, world)
    assert len(players) == len(pyglet.media.get_audio_driver().worker.players) == VOICES and players[-1].volume == 0.99
    speakers.close()
    assert not speakers.players and not pyglet.media.get_audio_driver().worker.players


def test_sounds_are_heard_from_the_camera(speakers, world):
    eye, source = Transform((0, 0, 0)), Transform((10, 0, 0))
    world.spawn(Camera(), eye)
    world.spawn(Camera(viewport=(0, 0, 0.2, 0.2)), Transform((99, 0, 0)))
    world.spawn(SoundLoop(np.column_stack([LONG, OTHER]), reach=2), source)
    world.emit(Sound(LONG, at=(0, 0, -20)))
    once, loop = frame(speakers, world)
    assert (once.volume, once.position, loop.volume, loop.position) == (0.25, (0, 0, -1), 0.2, (1, 0, 0))
    assert loop.source.audio_format.channels == 1
    eye.face((1, 0, 0))
    source.x = 1.5
    assert frame(speakers, world) == [once, loop] and loop.volume == 1
    assert (*once.position, *loop.position) == pytest.approx((-1, 0, 0, 0, 0, -1))


def test_a_loop_follows_its_component(speakers, world):
    loop = SoundLoop(SHORT)
    entity = world.spawn(loop)
    (player,) = frame(speakers, world)
    loop.volume, loop.pitch = 0.5, 1.5
    until(speakers, world, lambda _: player.time > 0.15)
    assert speakers.players == [player] and (player.playing, player.volume, player.pitch) == (True, 0.5, 1.5)
    loop.clip = OTHER
    assert len(frame(speakers, world)) == 1 and not player.playing
    world.despawn(entity)
    assert frame(speakers, world) == []


def test_a_loop_has_no_gap(speakers, world):
    world.spawn(SoundLoop(np.int16([1, 2, 3])))
    (player,) = frame(speakers, world, paused=True)
    assert np.frombuffer(player.source.get_audio_data(14).data, np.int16).tolist() == [1, 2, 3, 1, 2, 3, 1]


def test_of_many_loops_the_loudest_play(speakers, world):
    world.spawn(Camera())
    for distance in range(100, 0, -1):
        world.spawn(SoundLoop(SHORT, reach=1), Transform((distance, 0, 0)))
    assert [player.volume for player in frame(speakers, world)] == [1 / (index + 1) for index in range(VOICES)]


def test_pause_and_volume_reach_everything(speakers, world):
    world.emit(Sound(LONG))
    world.spawn(SoundLoop(LONG), Music(OTHER, 0.5, fade=0), Volume(effects=0.25, music=0.5))
    players = frame(speakers, world)
    assert [player.volume for player in players] == [0.25] * 3
    assert frame(speakers, world, paused=True) == players and not any(player.playing for player in players)
    assert frame(speakers, world) == players and all(player.playing for player in players)


def test_music_fades_across_and_goes_on_through_levels(speakers, world):
    world.spawn(Music(LONG, fade=0.3))
    (first,) = frame(speakers, world)
    assert first.volume < 1
    until(speakers, world, lambda _: first.volume == 1)
    second_level = new_world()
    second_level.spawn(Transform())
    second_level.spawn(Music(LONG, fade=0.3))
    assert frame(speakers, second_level) == [first] and first.volume == 1
    second_level.single(Music).clip = OTHER
    _, second = frame(speakers, second_level)
    assert first.volume + second.volume == pytest.approx(1) and first.volume < 1
    until(speakers, second_level, lambda players: players == [second] and second.volume == 1)


def test_a_sound_is_heard_though_its_step_ends_the_level(speakers, world, tmp_path):
    (tmp_path / "next.py").write_text("def setup(world): pass")

    def leave(world, dt):
        if world.input.pressed("e"):
            world.emit(Sound(LONG))
            world.change_level(tmp_path / "next.py")

    world.add_system(leave, "late")
    world.input.tap("e")
    (player,) = frame(speakers, world)
    assert world.steps == 0 and frame(speakers, world) == [player] and player.playing


def test_music_that_does_not_loop_is_not_started_again(speakers, world):
    world.spawn(Music(SHORT, loop=False))
    (player,) = frame(speakers, world)
    until(speakers, world, lambda _: not player.playing)
    assert frame(speakers, world) == [player] and not player.playing


def test_an_edited_file_is_heard(speakers, world, tmp_path):
    soundfile.write(tmp_path / "hum.wav", SHORT, 8000)
    loop = SoundLoop(tmp_path / "hum.wav")
    world.spawn(loop)
    frame(speakers, world)
    soundfile.write(tmp_path / "hum.wav", SHORT, 16_000)
    loop.clip.refresh(force=True)
    assert [player.source.audio_format.sample_rate for player in frame(speakers, world)] == [16_000]


@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")  # a player deletes itself again
@pytest.mark.parametrize("broken", ["queue", "play", "pause", "delete"])
def test_a_failing_driver_is_reported_once_and_loops_start_again_when_it_is_back(
    speakers, world, monkeypatch, capsys, broken
):
    def fail(self, *arguments):
        raise OSError("the device has gone")

    monkeypatch.setattr("tain.systems.devices.speakers.RETRY_SECONDS", 0)
    world.spawn(SoundLoop(LONG), Music(OTHER))
    with monkeypatch.context() as failing:
        failing.setattr(pyglet.media.Player, broken, fail)
        for paused in (False, True, False):
            world.emit(Sound(LONG))
            frame(speakers, world, paused)
        speakers.close()
        frame(speakers, world)
    assert capsys.readouterr().err.count("The audio driver failed") == 1
    assert [player.playing for player in frame(speakers, world)] == [True, True]
