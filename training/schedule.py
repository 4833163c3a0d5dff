"""How fast a run learns, from its first round to its last."""

from typing import NamedTuple

_RATE = 1.2e-3
# The share of a run in which the rate falls, and the weights settle.
_COOLING = 0.55


class Pace(NamedTuple):
    rate: float
    # How much value, as a share of the scale, the policy gives up to stay unpredictable.
    temperature: float
    # The same in duels. More of it makes every rare move lose by a margin, so that a small error in
    # how often the engine folds does not invite a bluff with every hand.
    duel_temperature: float
    # The same for keeping every move in play. A move that has died out could never come back.
    tremble: float
    # The same for staying near the anchor, and how far the anchor follows in a round.
    pull: float
    drift: float


def pace_at(progress: float, *, explores: bool = True) -> Pace:
    """``progress`` runs from 0 to 1. Exploring would only blur weights that are already trained."""
    heat = min((1 - progress) / _COOLING, 1)
    return Pace(
        rate=_RATE * (0.03 + (0.97 if explores else 0.6) * heat),
        temperature=0.003 * 4 ** (explores * (1 - progress) ** 2),
        duel_temperature=0.008,
        tremble=5e-5 + (3e-4 if explores else 1e-4) * heat,
        pull=0.04,
        drift=0.006 + 0.1 * heat**2,
    )
