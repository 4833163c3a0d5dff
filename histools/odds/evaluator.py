"""Sets of cards as 64-bit masks, and the values of many seven-card hands at once.

Hands that must have one value share a slot in a table. The rules rank the first hand that comes to
a slot, so nothing is built that a question does not need, and no rule is written again here.
"""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import combinations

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
_UNRANKED = -1


def card_set(cards: Iterable[Card]) -> int:
    return sum({_BITS[card] for card in cards})


def cards_in(cards: int) -> list[Card]:
    return [card for card in range(HIDDEN) if cards & _BITS[card]]


def holds(sets: CardSets) -> NDArray[np.bool_]:
    """By set and card, whether the one holds the other."""
    found: NDArray[np.bool_] = sets[:, None] & BITS[:HIDDEN] != 0
    return found


def hand_values(game: str, hands: CardSets) -> list[Values]:
    """For each part of the pot, the value of each hand of seven cards."""
    suit_keys, low_slots, high_slots = _slot_tables()
    suits = np.ascontiguousarray(hands).view(np.uint16).reshape(-1, 4)
    keys = suit_keys.take(suits[:, 0])
    for suit in (1, 2, 3):
        keys += suit_keys.take(suits[:, suit])
    slots = low_slots.take(keys & (1 << _LOW_BITS) - 1)
    slots += high_slots.take(keys >> _LOW_BITS & (1 << _COUNT_BITS - _LOW_BITS) - 1)
    values = []
    for rank in GAMES[game].rankings:
        own_slots = slots
        if rank is ranking.high:
            flush = keys >> _COUNT_BITS
            own_slots = np.where(flush, flush + _RANK_SLOTS, slots)
        values.append(_looked_up(rank, own_slots, hands))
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


def _looked_up(rank: ranking.Ranking, slots: NDArray[np.int64], hands: CardSets) -> Values:
    table = _value_table(rank)
    values = table.take(slots)
    if len(values) and values.min() == _UNRANKED:
        missing = np.flatnonzero(values == _UNRANKED)
        new, first = np.unique(slots[missing], return_index=True)
        examples = hands[missing[first]]
        if rank in (ranking.ace_to_five, ranking.eight_or_better):
            # Five different ranks make the same low whatever is paired, and few such sets exist.
            ranks = np.bitwise_or.reduce(examples.view(np.uint16).reshape(-1, 4), axis=1)
            table[new] = _unpaired_lows(rank)[ranks]
            is_left = table[new] == _UNRANKED
            new, examples = new[is_left], examples[is_left]
        table[new] = list(map(rank, np.nonzero(holds(examples))[1].reshape(-1, CARDS).tolist()))
        values = table.take(slots)
    return values


@cache
def _unpaired_lows(rank: ranking.Ranking) -> Values:
    """By the set of ranks, for those of five to seven."""
    table = np.full(_SUIT_SETS, _UNRANKED, np.int32)
    for size in range(5, CARDS + 1):
        for cards in combinations(DECK[::4], size):
            table[card_set(cards)] = rank(cards)
    return table


@cache
def _value_table(rank: ranking.Ranking) -> Values:
    return np.full(_RANK_SLOTS + _SUIT_SETS, _UNRANKED, np.int32)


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
