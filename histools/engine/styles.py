"""Ways of playing: the engine's own, and the flaws that it expects to meet.

A flawed player sees the engine's values with a bias and through a blur, and so errs most where the
choice is closest, as people do.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from histools.engine.arena import Flags, Floats, Ints
from histools.engine.network import Verdicts, softmax


class Style(NamedTuple):
    """The biases and the blur are in big bets at a pot of one, and grow with the pot's root."""

    name: str
    # How many of an unknown field play this way.
    share: float
    call_bias: float = 0
    raise_bias: float = 0
    blur: float = 1


STYLES = (
    Style("sound", 0.60),
    Style("loose", 0.14, 0.28, 0.16, 0.08),
    Style("tight", 0.055, -0.16, -0.18, 0.04),
    Style("wild", 0.06, 0.18, 0.40, 0.10),
    Style("passive", 0.08, 0.08, -0.18, 0.06),
    Style("erratic", 0.065, 0.12, 0.08, 0.26),
)
STYLE_NAMES = [style.name for style in STYLES]
SOUND = 0
FIELD = np.array([style.share for style in STYLES])
# What a person adds to each move's chance, whatever their style and cards. It was chosen on real
# hands, with the constants in ``replies``.
WHIM = 0.01

_BIASES = np.array([[0, s.call_bias, s.raise_bias, s.raise_bias] for s in STYLES], np.float32).T
_BLURS = np.array([style.blur for style in STYLES], np.float32)


def chances_of(styles: Ints, verdicts: Verdicts, legal: Flags, scale: Floats) -> Floats:
    """By move and decision, how often an actor of each decision's style makes it."""
    felt = verdicts.values * np.sqrt(2 * scale)
    flawed = softmax((felt + _BIASES.take(styles, axis=1)) / _BLURS.take(styles), legal)
    return np.where(styles == SOUND, verdicts.frequencies, flawed)


def chances_by_style(verdicts: Verdicts, legal: Flags, scale: Floats) -> Floats:
    """The same for every style in turn."""
    styles = np.arange(len(STYLES))[:, None]
    return np.array([chances_of(style, verdicts, legal, scale) for style in styles])


def with_whims(chances: Floats, legal: Flags, whim: Floats | float) -> Floats:
    """``chances`` ends in the two axes of ``legal``: move and decision."""
    added = legal * np.asarray(whim, np.float32)
    mixed: Floats = (chances + added) / (1 + added.sum(axis=0))
    return mixed


def draw(chances: NDArray[np.floating[Any]], draws: NDArray[np.floating[Any]]) -> Ints:
    """For each column of chances, the row on which its draw, from 0 to 1, falls."""
    edges = chances.cumsum(axis=0)
    rows: Ints = (edges[:-1] <= draws * edges[-1]).sum(axis=0)
    return rows
