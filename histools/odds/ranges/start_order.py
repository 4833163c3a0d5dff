"""The order of starting hands behind ``20%``. ``benchmarks/start_order.py`` computes it."""

from functools import cache
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray

from histools.core.cards import DECK, HIDDEN, parse_typed_cards
from histools.odds.ranges.starts import Ints

ORDER_FILE = "start_order.txt"


def start_keys(starts: Ints, game: str) -> Ints:
    """One number for all the sets of three cards that are equally good in this game."""
    low, middle, high = np.sort(starts.astype(np.int32), axis=1).T
    keys: Ints = ((high >> 2) * 13 + (middle >> 2)) * 13 + (low >> 2)
    if game == "razz":
        return keys
    suited = np.zeros_like(keys)
    for one, other in ((low, middle), (low, high), (middle, high)):
        suited |= (one & 3 == other & 3) * (1 << (one >> 2) | 1 << (other >> 2))
    return keys << 13 | suited


@cache
def share_of_better_starts(game: str) -> NDArray[np.float64]:
    """By door card and down cards, the share of that door's starts that are better."""
    sections = files(__package__).joinpath(ORDER_FILE).read_text("utf-8").split("\n\n")
    listed = dict(section.split("\n", 1) for section in sections)[game]
    ordered = start_keys(np.array(parse_typed_cards(listed)).reshape(-1, 3), game)
    by_key = np.argsort(ordered)
    door, first, second = np.indices((len(DECK),) * 3)
    starts = np.argwhere((first < second) & (door != first) & (door != second))
    places = by_key[np.searchsorted(ordered[by_key], start_keys(starts, game))]
    groups = places.reshape(len(DECK), -1)
    better = np.concatenate([np.searchsorted(np.sort(g), g) / len(g) for g in groups])
    shares = np.ones((HIDDEN + 1,) * 3)
    door, first, second = starts.T
    shares[door, first, second] = shares[door, second, first] = better
    return shares
