"""Curves that take the share of a tween's time to the share of its way, for many tweens at once."""

from collections.abc import Callable

import numpy as np

from tain.core.maths import Array

_OVERSHOOT = 1.70158  # makes "back" go a tenth too far


def _bounce(share: Array) -> Array:
    """A fall and three rebounds, each a quarter as high as the last."""
    centres, heights = np.array([[0, 1.5, 2.25, 2.625], [1, 1 / 4, 1 / 16, 1 / 64]])[..., None]
    return np.asarray(1 - (heights - (2.75 * share - centres) ** 2).max(0))


EASINGS: dict[str, Callable[[Array], Array]] = {
    "smooth": lambda share: share * share * (3 - 2 * share),
    "linear": lambda share: share,
    "in": lambda share: share**3,
    "out": lambda share: 1 - (1 - share) ** 3,
    "back": lambda share: 1 + (_OVERSHOOT + 1) * (share - 1) ** 3 + _OVERSHOOT * (share - 1) ** 2,
    "elastic": lambda share: 1 - (1 - share) * 2 ** (-8 * share) * np.cos(share * np.pi * 20 / 3),
    "bounce": _bounce,
}
