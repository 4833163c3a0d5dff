"""Why several ranges cannot be dealt together."""

from collections.abc import Sequence
from itertools import accumulate
from operator import or_
from typing import NamedTuple

import numpy as np

from histools.core.cards import ACE, DECK, RANKS, SUITS, spell
from histools.core.text import listed, shortened
from histools.odds.evaluator import card_set, cards_in, holds
from histools.odds.ranges.hand_range import Holdings

_RANK_SETS = [card_set(c for c in DECK if c >> 2 == rank) for rank in range(len(RANKS))]
_SUIT_SETS = [card_set(c for c in DECK if c & 3 == suit) for suit in range(len(SUITS))]
# The kinds of cards that ranges compete for: a rank, a suit, the low cards and the high ones.
_KINDS = [
    *_RANK_SETS,
    *_SUIT_SETS,
    *accumulate([_RANK_SETS[ACE], *_RANK_SETS[:ACE]], or_),
    *accumulate(_RANK_SETS[::-1], or_),
]


class Shortage(NamedTuple):
    cards: int
    # The fewest of those cards that each player can do with.
    needs: list[int]


def shortage(holdings: Sequence[Holdings]) -> Shortage | None:
    """The smallest set of cards found of which the ranges need more than there are."""
    possible = [held.possible for held in holdings]
    anywhere = int(np.bitwise_or.reduce(possible))
    candidates = sorted({kind & anywhere for kind in (*_KINDS, *possible)}, key=int.bit_count)
    # No set can be short that has as many cards as all the ranges hold.
    candidates = [c for c in candidates if c.bit_count() < sum(held.size for held in holdings)]
    members = holds(np.array(candidates, np.int64)).T.astype(np.float32)
    needs = np.array([(holds(held.sets) @ members).min(axis=0) for held in holdings], int)
    for cards, each in zip(candidates, needs.T.tolist(), strict=True):
        if sum(each) > cards.bit_count():
            return Shortage(cards, each)
    return None


def why_clashing(names: Sequence[str], holdings: Sequence[Holdings], *, proved: bool) -> str:
    quoted = [f"'{shortened(name)}'" for name in names]
    if short := shortage(holdings):
        who = listed(name for name, need in zip(quoted, short.needs, strict=True) if need)
        return (
            f"{who} cannot be dealt together: they need {sum(short.needs)} of "
            f"{_spelt(short.cards)}, which are only {short.cards.bit_count()}."
        )
    once = wanted_twice = 0
    for held in holdings:
        once, wanted_twice = once | held.possible, wanted_twice | once & held.possible
    if proved:
        return f"{listed(quoted)} cannot be dealt together: they clash over {_spelt(wanted_twice)}."
    is_telling = 0 < wanted_twice.bit_count() <= len(DECK) // 2
    over = f", as they compete for {_spelt(wanted_twice)}" if is_telling else ""
    return f"Too few deals were found that fit {listed(quoted)}{over}. Widen a range."


def _spelt(cards: int) -> str:
    return spell(cards_in(cards)[::-1])
