"""The order of starting hands behind ``20%``. ``benchmarks/start_order.py`` computes it."""

from functools import cache
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray

from histools.cards import DECK, HIDDEN, parse_typed_cards
from histools.odds.starts import Ints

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
    """By door card and down cards, the share of the starts with that door card that are better."""
    sections = files(__package__).joinpath(ORDER_FILE).read_text("utf-8").split("\n\n")
    listed = dict(section.split("\n", 1) for section in sections)[game]
    ordered = start_keys(np.array(parse_typed_cards(listed)).reshape(-1, 3), game)
    by_key = np.argsort(ordered)
    shares = np.ones((HIDDEN + 1,) * 3)
    pairs = np.stack(np.triu_indices(len(DECK), 1), axis=1)
    for door in DECK:
        down = pairs[(pairs != door).all(axis=1)]
        keys = start_keys(np.column_stack([down, np.full(len(down), door)]), game)
        places = by_key[np.searchsorted(ordered[by_key], keys)]
        better = np.searchsorted(np.sort(places), places) / len(places)
        shares[door, down[:, 0], down[:, 1]] = shares[door, down[:, 1], down[:, 0]] = better
    return shares
