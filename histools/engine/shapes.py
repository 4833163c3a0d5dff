"""What sets of cards come to, for many at once: pairs, draws, lows and live cards.

A set of ranks is a mask of 13 bits, and most answers are looked up by it.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from histools.core.cards import LOW_RANKS, RANKS
from histools.rules import ranking

Masks = NDArray[np.uint16]
Counts = NDArray[np.uint8]

ALL_RANKS = (1 << len(RANKS)) - 1
EIGHT_OR_LOWER = (1 << LOW_RANKS) - 1

_MASKS = np.arange(ALL_RANKS + 1, dtype=np.uint16)
_RANK_BITS = 1 << np.arange(len(RANKS), dtype=np.uint16)
_HELD = _MASKS[:, None] & _RANK_BITS != 0

COUNT = _HELD.sum(axis=1, dtype=np.uint8)
# Adding these up over the suits counts each rank in a digit of its own.
RANK_DIGITS = _HELD @ 5 ** np.arange(len(RANKS), dtype=np.int64)
# One more than the highest rank, so that no rank is 0.
TOP = (_HELD * np.arange(1, len(RANKS) + 1, dtype=np.uint8)).max(axis=1)
# The highest rank and all below it, which a network can compare as it would numbers.
UP_TO_TOP = (1 << TOP.astype(np.uint16)) - 1
WITHOUT_TOP = _MASKS & UP_TO_TOP >> 1

_STRAIGHTS = np.array([0b1_0000_0000_1111, *(0b11111 << low for low in range(9))], np.uint16)
_IN_STRAIGHT = COUNT[_MASKS[:, None] & _STRAIGHTS]
# The most cards towards one straight, and the ranks that add to those.
STRAIGHT_CARDS = _IN_STRAIGHT.max(axis=1)
_NEAREST = _STRAIGHTS * (STRAIGHT_CARDS[:, None] == _IN_STRAIGHT)
STRAIGHT_WANTS = np.bitwise_or.reduce(_NEAREST, axis=1) & ~_MASKS
_STRAIGHT_TOP = ((_IN_STRAIGHT == 5) * _RANK_BITS[3:]).max(axis=1)

# By a number of cards and ace-low ranks, the lowest of them.
LOWEST = np.array(
    [(_HELD & (_HELD.cumsum(axis=1) <= count)) @ _RANK_BITS for count in range(6)], np.uint16
)
# Two more ranks that make the best low of these.
WITH_BEST_TWO = _MASKS | LOWEST[2][_MASKS ^ ALL_RANKS]


class Ranks(NamedTuple):
    """The ranks that are held at least so many times."""

    once: Masks
    twice: Masks
    thrice: Masks
    four: Masks


class High(NamedTuple):
    """A high hand: its category, the ranks that name it, and those that come next."""

    category: Counts
    first: Masks
    second: Masks


def ace_low(masks: Masks) -> Masks:
    return (masks << 1 & ALL_RANKS | masks >> len(RANKS) - 1).astype(np.uint16)


def ranks_of(suits: Masks) -> Ranks:
    a, b, c, d = suits
    both, either, other_both, other_either = a & b, a | b, c & d, c | d
    return Ranks(
        either | other_either,
        both | other_both | either & other_either,
        both & other_either | other_both & either,
        both & other_both,
    )


def count_of(ranks: NDArray[np.integer[Any]], suits: Masks) -> Counts:
    """How many of the cards have one of these ranks."""
    count: Counts = COUNT.take(suits & ranks).sum(axis=0, dtype=np.uint8)
    return count


def longest_suit(suits: Masks, unseen: Masks) -> tuple[Counts, Counts, Masks]:
    """Its length, how many more of it are unseen, and its ranks. The livest wins a tie."""
    keys = COUNT.take(suits).astype(np.uint32) << 20 | COUNT.take(unseen).astype(np.uint32) << 16
    best = (keys | suits).max(axis=0)
    return (best >> 20).astype(np.uint8), (best >> 16 & 15).astype(np.uint8), best.astype(np.uint16)


def high_of(ranks: Ranks, suit_length: Counts, suited: Masks) -> High:
    once, twice, thrice, four = ranks
    other_pairs = WITHOUT_TOP.take(twice)
    straight, is_flush = _STRAIGHT_TOP.take(once), suit_length >= 5
    straight_flush = _STRAIGHT_TOP.take(suited)
    nothing = np.zeros_like(once)
    # From the weakest up, so that each overrides those before it.
    made = (
        (ranking.PAIR, twice > 0, twice, once ^ twice),
        (ranking.TWO_PAIR, other_pairs > 0, twice, other_pairs),
        (ranking.TRIPS, thrice > 0, thrice, once ^ thrice),
        (ranking.STRAIGHT, straight > 0, straight, nothing),
        (ranking.FLUSH, is_flush, suited, WITHOUT_TOP.take(suited)),
        (ranking.FULL_HOUSE, (thrice > 0) & (other_pairs > 0), thrice, twice ^ thrice),
        (ranking.QUADS, four > 0, four, nothing),
        (ranking.STRAIGHT_FLUSH, straight_flush > 0, straight_flush, nothing),
    )
    high = High(np.zeros(len(once), np.uint8), once.copy(), WITHOUT_TOP.take(once))
    for category, applies, first, second in made:
        high.category[applies] = category
        np.copyto(high.first, first, where=applies)
        np.copyto(high.second, second, where=applies)
    return high
