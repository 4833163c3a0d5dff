"""What chance has given each seat so far, to be taken out of what the critic learns from.

Each part averages nothing, so the values stay true. Three quarters of their variance goes.
"""

import numpy as np
from numpy.typing import NDArray

from histools.engine.arena import FOURTH, Arena, Floats, Ints

# By the street that is dealt, how many pots a whole share is worth, with the bets yet to come.
# These are fitted to the critic's errors, and poor ones would only leave more variance.
_POTS = np.array([1.55, 1.45, 1.25, 1.0], np.float32)
_BETS_TO_COME = 0.4


def at_stake(pots: NDArray[np.float64], streets: Ints) -> Floats:
    """What a whole share of each pot is worth as that street is dealt, in big bets."""
    worth: Floats = _POTS[streets - FOURTH] * (pots + _BETS_TO_COME).astype(np.float32)
    return worth


class Luck:
    def __init__(self, seats: int, count: int) -> None:
        # In big bets, by seat and the number of a hand.
        self.so_far = np.zeros((seats, count), np.float32)

    def add_cards(self, arena: Arena, hands: Ints, shares_gained: Floats) -> None:
        worth = at_stake((arena.pot / arena.big)[hands], arena.street[hands])
        self.so_far[:, arena.number[hands]] += shares_gained * worth

    def add_moves(self, arena: Arena, gains: Floats) -> None:
        """What the actors gain by the moves that they happened to draw, their rivals lose."""
        rivals = arena.rivals
        self.so_far[:, arena.number] -= rivals * (gains / rivals.sum(axis=0, dtype=np.float32))
