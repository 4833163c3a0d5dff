"""Drawing from what is left of the deck, in every way or at random, for many deals at once."""

import numpy as np

from histools.odds.evaluator import BITS, WHOLE_DECK, CardSets, cards_in
from histools.odds.ranges.starts import Ints


def deck_without(gone: int) -> CardSets:
    return BITS[cards_in(WHOLE_DECK & ~gone)]


def every_draw(deck: CardSets, count: int) -> CardSets:
    """Every set of ``count`` cards."""
    draws, last = np.zeros(1, np.int64), np.full(1, -1)
    for _ in range(count):
        earlier, last = np.nonzero(last[:, None] < np.arange(len(deck)))
        draws = draws[earlier] | deck[last]
    return draws


def disjoint_pairs(first: CardSets, second: CardSets) -> tuple[Ints, Ints]:
    """The places of each set of ``first`` and each of ``second`` that share no card."""
    return np.divmod(np.flatnonzero(first[:, None] & second == 0), len(second))


def draw_at_random(
    random: np.random.Generator, deck: CardSets, used: CardSets, count: int
) -> CardSets:
    """For each deal, ``count`` cards that it has not used. They are added to ``used``."""
    before = used.copy()
    for _ in range(count):
        cards = deck.take(random.integers(len(deck), size=len(used)))
        again = np.flatnonzero(cards & used != 0)
        while len(again):
            cards[again] = others = deck.take(random.integers(len(deck), size=len(again)))
            again = again[others & used[again] != 0]
        used |= cards
    return used ^ before
