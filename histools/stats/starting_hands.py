"""The class of each player's starting hand."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from histools.odds.ranges.starts import CLASSES, CLASSES_OF, class_numbers
from histools.stats.facts import UNKNOWN, Facts, Ints, Mask


def has_own_cards(facts: Facts) -> Mask:
    known: Mask = (facts.start[0] != UNKNOWN).all(axis=1) & facts.seat("own")
    return known & facts.game_is(*CLASSES_OF)


def classify(facts: Facts) -> NDArray[Any]:
    """For each row of ``seats``, the class, or None where the cards are not the player's own."""
    return np.array([*CLASSES, None], object)[class_places(facts)]


def class_places(facts: Facts) -> Ints:
    """For each row of ``seats``, its place in CLASSES, if the cards are the player's own."""
    (ranks, suits), is_own = facts.start, has_own_cards(facts)
    places = np.full(len(ranks), UNKNOWN)
    for game, names in CLASSES_OF.items():
        rows = np.flatnonzero(is_own & facts.game_is(game))
        own = np.array([CLASSES.index(name) for name in names])
        places[rows] = own[class_numbers(game, ranks[rows], suits[rows])]
    return places
