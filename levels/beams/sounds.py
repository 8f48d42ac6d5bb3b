"""Every sound in the game, made of a few tones."""

from tain import SAMPLE_RATE, Music, Sound, melody, sound_clip, tone

TURN = Sound(tone(520, 0.06, to=380, wave="triangle") + 0.3 * tone(3000, 0.06, wave="noise"), 0.5, name="turn")
LIFT = Sound(tone(330, 0.16, to=660), 0.6, name="lift")
PLACE = Sound(tone(200, 0.2, to=90, wave="triangle"), name="place")
REFUSE = Sound(tone(140, 0.14, wave="square"), 0.3, name="refuse")
CLICK = Sound(melody([19], 0.15, 0.15), 0.4, name="click")
CHIMES = {
    color: Sound(melody((note, note + 7), 0.07, 1.2), 0.5, name="chime")
    for color, note in {"gold": 12, "rose": 9, "blue": 14, "green": 7}.items()
}
GATE = Sound(tone(160, 1.2, to=70, wave="noise") * 0.4 + tone(110, 1.2, to=55), 0.7, name="gate")
DOOR = Sound(melody((-12, 0, 7, 12, 16, 19, 24), 0.11, 1.5), 0.6, name="door")
FANFARE = Sound(melody((0, 4, 7, 12, 9, 12, 16, 21, 14, 19, 24, 28), 0.18, 2), 0.7, name="fanfare")

TUNE = (0, 7, 16, 19, 26, 19, -3, 4, 12, 16, 24, 16, -7, 5, 12, 21, 19, 12, -5, 2, 14, 19, 23, 14)
MUSIC = Music(sound_clip(melody(TUNE, 0.4, 1.6, loop=True), SAMPLE_RATE // 2), volume=0.22)  # an octave down, and slow
