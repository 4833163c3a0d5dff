"""What each player drew, beside its exact chance: strong starts, bring-ins and catches."""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from histools.audit.deals import (
    FIRST,
    GAME_NUMBERS,
    LATER,
    NOBODY,
    NOT_DEALT,
    ROUNDS,
    Deals,
    card_sets,
    set_sizes,
)
from histools.audit.records import joined
from histools.core.cards import ACE, DECK, HIDDEN, LOW_RANKS, ace_low_rank
from histools.odds.ranges.starts import Starts
from histools.stats.facts import Ints, Mask

_STRONG: dict[str, Callable[[Starts], Mask]] = {
    "stud": lambda s: ~s.distinct | s.suited,
    "stud8": lambda s: s.three_low | s.rolled_up | (s.pair & (s.pair_rank == ACE)),
    "razz": lambda s: s.three_low,
}
_LOW = card_sets(np.array([c for c in DECK if ace_low_rank(c) < LOW_RANKS]), axis=0)
_CLUBS = card_sets(np.array(DECK[::4]), axis=0)
_SUITS = [_CLUBS << np.uint64(suit) for suit in range(4)]
_TO_A_FLUSH = 3


class Draws(NamedTuple):
    """A row for each chance that a player had."""

    # The row of the deals, and the place in it.
    deal: Ints
    place: Ints
    hit: Mask
    chance: Any


def _in_parts(find: Callable[[Deals], Iterator[Draws]]) -> Callable[[Deals], Draws]:
    def find_all(deals: Deals) -> Draws:
        parts = [
            Draws((start + deal).astype("i4"), place.astype("i1"), hit, chance.astype("f4"))
            for start, part in deals.in_parts()
            for deal, place, hit, chance in find(part)
        ]
        return joined(parts)

    return find_all


def _is_strong(game: str, cards: Ints) -> Mask:
    return _STRONG[game](Starts(cards >> 2, cards & 3))


@cache
def strong_share(game: str) -> float:
    return float(_is_strong(game, np.array(list(combinations(DECK, 3)))).mean())


@_in_parts
def strong_starts(deals: Deals) -> Iterator[Draws]:
    is_known = (deals.cards[:, FIRST] < HIDDEN).all(axis=1)
    for game in _STRONG:
        deal, place = np.nonzero(is_known & (deals.game == GAME_NUMBERS[game])[:, None])
        is_strong = _is_strong(game, deals.cards[deal, FIRST, place])
        yield Draws(deal, place, is_strong, np.full(len(deal), strong_share(game)))


@_in_parts
def bring_ins(deals: Deals) -> Iterator[Draws]:
    deal, place = np.nonzero(deals.is_dealt_in & (deals.bring_in != NOBODY)[:, None])
    yield Draws(deal, place, deals.bring_in[deal] == place, 1 / deals.is_dealt_in.sum(axis=1)[deal])


@_in_parts
def catches(deals: Deals) -> Iterator[Draws]:
    """Each card of a street was as likely to go to one player as to another.

    That holds whatever is hidden. The share of the unseen cards that would help does not: those
    who stay in hold the cards that they want.
    """
    for game in _STRONG:
        for round_ in range(ROUNDS)[LATER]:
            new = deals.cards[:, round_]
            is_whole = (deals.game == GAME_NUMBERS[game]) & ~(new == HIDDEN).any(axis=1)
            deal, place = np.nonzero((new != NOT_DEALT) & is_whole[:, None])
            helpful = _helpful(game, card_sets(deals.cards[deal, :round_, place]))
            dealt = card_sets(new[deal])
            chance = set_sizes(helpful & dealt) / set_sizes(dealt)
            hit = helpful & card_sets(new[deal, place, None]) != 0
            mattered = (chance > 0) & (chance < 1)
            yield Draws(deal[mattered], place[mattered], hit[mattered], chance[mattered])


def _helpful(game: str, held: Any) -> Any:
    """The cards that would help these, as far as they are on record."""
    as_clubs = np.bitwise_or.reduce([held >> np.uint64(suit) for suit in range(4)]) & _CLUBS
    pairing = as_clubs * np.uint64(0b1111)
    new_low = _LOW & ~pairing
    if game == "razz":
        return new_low
    high = pairing.copy()
    for suit in _SUITS:
        high[set_sizes(held & suit) >= _TO_A_FLUSH] |= suit
    if game == "stud":
        return high
    is_mostly_low = 2 * set_sizes(as_clubs & _LOW) > set_sizes(held)
    return np.where(is_mostly_low, new_low, high)
