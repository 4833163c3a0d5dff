"""The named classes of starting hands. The first that matches wins."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from histools.core.cards import LOW_RANKS, RANKS

Mask = NDArray[np.bool_]
Ints = NDArray[np.signedinteger[Any]]

_TEN, _SIX = RANKS.index("T"), RANKS.index("6")


class Starts:
    """Features of three cards in each row, the door card last."""

    def __init__(self, ranks: Ints, suits: Ints) -> None:
        ace_low = (ranks + 1) % len(RANKS)
        high, self.low = np.sort(ranks, axis=1), np.sort(ace_low, axis=1)
        self.lowest = high[:, 0]
        self.rolled_up = high[:, 0] == high[:, 2]
        self.distinct = (high[:, 0] != high[:, 1]) & (high[:, 1] != high[:, 2])
        self.pair = ~self.distinct & ~self.rolled_up
        self.pair_rank = high[:, 1]
        self.buried = ranks[:, 0] == ranks[:, 1]
        self.suited = (suits[:, 0] == suits[:, 1]) & (suits[:, 1] == suits[:, 2])
        self.low_connected = self.distinct & (self.low[:, 2] - self.low[:, 0] == 2)
        self.connected = self.low_connected | (self.distinct & (high[:, 2] - high[:, 0] == 2))
        self.all_low = self.low[:, 2] < LOW_RANKS
        self.three_low = self.distinct & self.all_low
        self.low_door = ace_low[:, 2] < LOW_RANKS


def _stud(s: Starts) -> dict[str, Mask]:
    sizes = {"AA-TT": s.pair_rank >= _TEN, "99-66": s.pair_rank >= _SIX, "55-22": s.pair}
    return {
        "rolled up": s.rolled_up,
        **{
            f"{place} pair {size}": s.pair & placed & sized
            for size, sized in sizes.items()
            for place, placed in (("split", ~s.buried), ("buried", s.buried))
        },
        "three-flush": s.suited,
        "three-straight": s.connected,
        "three broadway": s.lowest >= _TEN,
    }


def _razz(s: Starts) -> dict[str, Mask]:
    first_of_rank = np.diff(s.low, axis=1, prepend=-1) > 0
    two_low = (first_of_rank & (s.low < LOW_RANKS)).sum(axis=1) == 2
    return {
        **{f"three to {name}": s.distinct & (s.low[:, 2] < top) for top, name in _RAZZ_TOPS},
        "two low, bad card hidden": two_low & s.low_door,
        "two low, bad card showing": two_low,
    }


_RAZZ_TOPS = ((5, "a five"), (6, "a six"), (7, "a seven"), (8, "an eight"), (9, "a nine"))


def _stud8(s: Starts) -> dict[str, Mask]:
    return {
        "rolled up": s.rolled_up,
        "aces": s.pair & (s.pair_rank == RANKS.index("A")),
        "three low, suited": s.three_low & s.suited,
        "three low, connected": s.three_low & s.low_connected,
        "three low with an ace": s.three_low & (s.low[:, 0] == 0),
        "three low, other": s.three_low,
        "low pair, low kicker": s.pair & s.all_low,
        "high pair": s.pair & (s.pair_rank > RANKS.index("8")),
    }


_CLASSES: dict[str, Callable[[Starts], dict[str, Mask]]] = {
    "stud": _stud,
    "razz": _razz,
    "stud8": _stud8,
}
_NO_CARDS = Starts(np.zeros((0, 3), np.int8), np.zeros((0, 3), np.int8))
# Each game's classes, in order.
CLASSES_OF = {game: [*of(_NO_CARDS), "other"] for game, of in _CLASSES.items()}
CLASSES = [*dict.fromkeys(name for names in CLASSES_OF.values() for name in names[:-1]), "other"]


def class_numbers(game: str, ranks: Ints, suits: Ints) -> Ints:
    """For each start, the place of its class in ``CLASSES_OF[game]``."""
    classes = _CLASSES[game](Starts(ranks, suits))
    return np.select(list(classes.values()), list(range(len(classes))), len(classes))
