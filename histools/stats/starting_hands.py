"""The class of each player's starting hand."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from histools.odds.starts import CLASSES_OF, class_numbers
from histools.stats.facts import UNKNOWN, Facts, Mask


def has_own_cards(facts: Facts) -> Mask:
    known: Mask = (facts.start[0] != UNKNOWN).all(axis=1) & facts.seat("own")
    return known & facts.game_is(*CLASSES_OF)


def classify(facts: Facts) -> NDArray[Any]:
    """For each row of ``seats``, the class, or None where the cards are not the player's own."""
    ranks, suits = facts.start
    labels = np.full(len(ranks), None, object)
    for game, names in CLASSES_OF.items():
        rows = has_own_cards(facts) & facts.game_is(game)
        labels[rows] = np.array(names, object)[class_numbers(game, ranks[rows], suits[rows])]
    return labels
