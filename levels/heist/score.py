"""The music and the sounds, all made of tones."""

import numpy as np

from tain import Music, Sound, melody, tone


def notes(written: str) -> list[int | None]:
    """Semitones from middle C, with a dot for a rest."""
    return [None if note == "." else int(note) for note in written.split()]


_GROAN = tone(90, 0.5, to=150, wave="saw") + tone(700, 0.5, to=300, wave="noise") * 0.3
_HUH = [tone(130, 0.12, wave="triangle"), tone(120, 0.3, to=210, wave="triangle")]
# The trill is silent at every 64th of a second, so a blast that ends there does not click.
_BLASTS = [tone(2400, long, fade=False) * tone(32, long, fade=False) * 2 for long in (10 / 64, 38 / 64)]

CREAK = Sound(_GROAN, 0.8, name="creak")
THROW = Sound(tone(1500, 0.2, to=6000, wave="noise"), 0.15, name="throw")
CLINK = Sound(melody([43, 47, 43, 47, 43], 0.07, 0.35), 0.6, reach=12, name="clink")
PLOP = Sound(tone(260, 0.2, to=900), 0.8, reach=12, name="plop")
NOTICED = Sound(tone(330, 0.25, to=700, wave="triangle"), 0.7, name="noticed")
PUZZLED = Sound(np.concatenate(_HUH), name="puzzled")
WHISTLE = Sound(np.concatenate(_BLASTS), 0.45, name="whistle")
AWAY = Sound(melody([2, 5, 9, 14], 0.09, 0.8), 0.5, name="away")
POCKETED = Sound(melody([26, 33, 38], 0.06, 0.6), 0.5, name="pocketed")
TAKEN = Sound(melody([14, 17, 21, 26, 29, 33, 38], 0.08, 1.4), 0.6, name="taken")

_BASS = notes("-22 . -19 . -15 . -14 -15 -22 . -19 . -16 . -15 . -17 . -14 . -10 . -11 -10 -15 . -17 . -19 . -20 .")
_VIBES = notes(". . . . . 9 8 9 14 . . . . . . . . . . . . 10 9 7 9 . . 4 . . 1 .")
_WALTZ = notes("-10 6 9 -3 14 18 -5 11 14 2 19 23 -3 13 16 4 21 19 -10 18 14 -3 9 6")
_PLUCKED, _STRUCK = melody(_BASS, 0.3, 0.4, wave="triangle", loop=True), melody(_VIBES, 0.3, 1.5, loop=True)

TIPTOE = Music(0.8 * _PLUCKED + 0.3 * _STRUCK, 0.35)
TEATIME = Music(melody(_WALTZ, 0.32, 1.6, loop=True), 0.3)
