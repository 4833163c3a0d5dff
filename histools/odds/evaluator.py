"""Sets of cards as 64-bit masks, and the values of many seven-card hands at once.

Hands that must have one value share a slot in a table. The rules rank each set of five cards, and
a hand is worth its best five, so no rule is written again here.
"""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import chain, combinations, combinations_with_replacement
from operator import getitem

import numpy as np
from numpy.typing import NDArray

from histools.core.cards import DECK, HIDDEN, RANKS, Card
from histools.rules import ranking
from histools.rules.games import GAMES

CARDS = 7

CardSets = NDArray[np.int64]
Values = NDArray[np.int32]
Shares = NDArray[np.float64]

# Each suit has 16 bits. A hidden card has none.
_BITS = [*(1 << 16 * (card & 3) + (card >> 2) for card in DECK), 0]
BITS = np.array(_BITS, np.int64)
WHOLE_DECK = sum(_BITS)

_SUIT_SETS = 1 << len(RANKS)
# A hand's count of each rank is two numbers in base five: for the seven low ranks, and the rest.
_LOW_RANKS, _LOW_BITS, _COUNT_BITS = 7, 17, 32
_RANK_SLOTS = 49_205
_CARDS_THAT_PLAY = 5


def card_set(cards: Iterable[Card]) -> int:
    return sum({_BITS[card] for card in cards})


def cards_in(cards: int) -> list[Card]:
    return [card for card in range(HIDDEN) if cards & _BITS[card]]


def holds(sets: CardSets) -> NDArray[np.bool_]:
    """By set and card, whether the one holds the other."""
    found: NDArray[np.bool_] = sets[:, None] & BITS[:HIDDEN] != 0
    return found


def suits_of(sets: CardSets) -> NDArray[np.uint16]:
    """By suit and set, the ranks."""
    return np.ascontiguousarray(np.ascontiguousarray(sets).view(np.uint16).reshape(-1, 4).T)


def hand_values(game: str, hands: CardSets) -> list[Values]:
    """For each part of the pot, the value of each hand of seven cards."""
    slots, flush = _slots(hands)
    values = []
    for rank in GAMES[game].rankings:
        own_slots = np.where(flush, flush + _RANK_SLOTS, slots) if rank is ranking.high else slots
        values.append(_value_table(rank).take(own_slots))
    return values


def parts_won(values: Sequence[Sequence[Values]]) -> list[Shares]:
    """From each player's ``hand_values``: by player and deal, their share of high, and of low."""
    parts = []
    for of_players in zip(*values, strict=True):
        rivals = np.array(of_players)
        best = rivals.max(axis=0)
        wins = rivals == best
        parts.append(wins * ((best != ranking.NO_LOW) / wins.sum(axis=0, dtype=np.int8)))
    return parts


def whole_pot(parts: Sequence[Shares]) -> Shares:
    """From ``parts_won``, the share of the pot. Without a low, high takes it all."""
    if len(parts) == 1:
        return parts[0]
    high, low = parts
    return np.where(low.any(axis=0), (high + low) / 2, high)


def pot_shares(values: Sequence[Sequence[Values]]) -> Shares:
    """By player and deal, the share of a pot that just these players contest."""
    return whole_pot(parts_won(values))


def _slots(hands: CardSets) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Each hand's slot by its ranks alone, and the set of the ranks in its flush, if it has one."""
    suit_keys, low_slots, high_slots = _slot_tables()
    suits = np.ascontiguousarray(hands).view(np.uint16).reshape(-1, 4)
    keys = suit_keys.take(suits[:, 0])
    for suit in (1, 2, 3):
        keys += suit_keys.take(suits[:, suit])
    slots = low_slots.take(keys & (1 << _LOW_BITS) - 1)
    slots += high_slots.take(keys >> _LOW_BITS & (1 << _COUNT_BITS - _LOW_BITS) - 1)
    return slots, keys >> _COUNT_BITS


@cache
def _value_table(rank: ranking.Ranking) -> Values:
    fives = _unsuited(_CARDS_THAT_PLAY)
    # The ranks of five cards are a number in base thirteen.
    digits = len(RANKS) ** np.arange(_CARDS_THAT_PLAY)
    of_five = np.zeros(len(RANKS) ** _CARDS_THAT_PLAY, np.int32)
    of_five[(fives >> 2) @ digits] = list(map(rank, fives.tolist()))

    hands = _unsuited(CARDS)
    # By a card's place among the five and in the hand, what it adds to that number.
    adds = (digits[:, None, None] * (hands.T >> 2)).astype(np.int32, order="C")
    best = np.zeros(len(hands), np.int32)
    for five in combinations(range(CARDS), _CARDS_THAT_PLAY):
        best = np.maximum(best, of_five.take(sum(map(getitem, adds, five))))
    table = np.zeros(_RANK_SLOTS + _SUIT_SETS, np.int32)
    table[_slots(BITS[hands].sum(axis=1))[0]] = best
    if rank is ranking.high:
        for size in range(_CARDS_THAT_PLAY, CARDS + 1):
            for flush in combinations(DECK[::4], size):
                table[_RANK_SLOTS + card_set(flush)] = rank(flush)
    return table


@cache
def _unsuited(size: int) -> NDArray[np.int8]:
    """A hand for each way to hold so many ranks, the lowest first, and none of them a flush."""
    ways = combinations_with_replacement(range(len(RANKS)), size)
    ranks = np.fromiter(chain.from_iterable(ways), np.int8).reshape(-1, size)
    has_five_of_a_kind = (ranks[:, 4:] == ranks[:, :-4]).any(axis=1)
    return np.asarray(ranks[~has_five_of_a_kind] * 4 + np.arange(size) % 4, np.int8)


@cache
def _slot_tables() -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.int64]]:
    """What one suit's ranks add to a hand's key, and what each half of the key adds to its slot."""
    ranks, sets = np.arange(len(RANKS), dtype=np.int64), np.arange(_SUIT_SETS, dtype=np.int64)
    held = sets[:, None] >> ranks & 1
    counters = 5 ** (ranks % _LOW_RANKS) << _LOW_BITS * (ranks // _LOW_RANKS)
    suit_keys = held @ counters + ((held.sum(axis=1) >= 5) * sets << _COUNT_BITS)

    low_cards, high_cards = _digit_sums(_LOW_RANKS), _digit_sums(len(RANKS) - _LOW_RANKS)
    high_slots, ways = np.zeros_like(high_cards), np.zeros_like(low_cards)
    for count in range(CARDS + 1):
        alike = np.flatnonzero(high_cards == count)
        high_slots[alike] = np.arange(len(alike))
        ways[low_cards == CARDS - count] = len(alike)
    return suit_keys, np.cumsum(ways) - ways, high_slots


def _digit_sums(digits: int) -> NDArray[np.int64]:
    sums = np.zeros(1, np.int64)
    for _ in range(digits):
        sums = np.add.outer(sums, np.arange(5)).ravel()
    return sums
