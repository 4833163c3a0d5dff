"""Equity by dealing out the remaining cards: all of the ways, or a seeded sample of them."""

from collections.abc import Sequence
from itertools import combinations
from math import comb
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from histools.cards import DECK, HIDDEN, NAMES, RANK_COUNTER, Card, parse_typed_cards
from histools.errors import HistoolsError
from histools.rules import ranking
from histools.rules.games import GAMES
from histools.text import listed

EQUITY_GAMES = ("stud", "stud8", "razz")
_CARDS = 7
_EXACT_UP_TO, _SAMPLES = 1_500_000, 200_000

Deals = NDArray[np.int8]

_RANK_COUNTER = np.array(RANK_COUNTER, np.int64)
_CARD_BIT = np.array([1 << 13 * (card & 3) + (card >> 2) for card in DECK], np.int64)
_IS_FLUSH = np.array([ranks.bit_count() >= 5 for ranks in range(1 << 13)])
# Values by the ranks held, or by a flush's ranks. Each has under 55,000 possible keys.
_VALUES: dict[ranking.Ranking, dict[int, int]] = {}


class Equity(NamedTuple):
    """For each hand, its mean share of the pot and how often it takes all of it."""

    shares: tuple[float, ...]
    scoops: tuple[float, ...]
    deals: int
    exact: bool


def equity(hands: Sequence[str], game: str = "stud", *, dead: str = "", seed: int = 0) -> Equity:
    """Each hand's equity, as in ``equity(["As Ad Kc", "7h 8h 9h"], dead="2h")``.

    A hand may hold up to seven cards; the rest, and any ``??``, are dealt at random.
    """
    if game not in EQUITY_GAMES:
        raise HistoolsError(f"Equity is for {listed(EQUITY_GAMES)}, not '{game}'.")
    try:
        held = [[c for c in parse_typed_cards(text) if c != HIDDEN] for text in [*hands, dead]]
    except ValueError as error:
        raise HistoolsError(f"{error}; write cards as in AsKd7c.") from None
    every = [card for cards in held for card in cards]
    out = held.pop()
    if len(held) < 2 or max(map(len, held)) > _CARDS:
        raise HistoolsError("Give two or more hands of at most seven cards each.")
    if twice := {NAMES[card] for card in every if every.count(card) > 1}:
        raise HistoolsError(f"{listed(sorted(twice))} can be in one place only.")
    if _CARDS * len(held) + len(out) > len(DECK):
        raise HistoolsError("The deck is too short to give every hand seven cards.")
    run_out = RunOut(game, held, out, _EXACT_UP_TO, _SAMPLES, seed)
    shares = run_out.shares(range(len(held)))
    means, scoops = shares.mean(axis=1), (shares > 1 - 1e-9).mean(axis=1)
    return Equity(tuple(means.tolist()), tuple(scoops.tolist()), shares.shape[1], run_out.exact)


class RunOut:
    """The value of each hand in each of many deals."""

    def __init__(
        self,
        game: str,
        hands: Sequence[Sequence[Card]],
        dead: Sequence[Card],
        exact_up_to: int,
        samples: int,
        seed: int,
    ) -> None:
        deck = np.array(sorted(set(DECK).difference(dead, *hands)), np.int8)
        needs = [_CARDS - len(cards) for cards in hands]
        ways, left = 1, len(deck)
        for need in needs:
            ways, left = ways * comb(left, need), left - need
        self.exact = ways <= exact_up_to
        if self.exact:
            deals = _every_deal(deck, needs)
        else:
            random = np.random.default_rng(seed % 2**64)
            deals = random.permuted(np.tile(deck, (samples, 1)), axis=1)
        draws = np.split(deals, np.cumsum(needs), axis=1)
        self._values = [
            np.array([_values(rank, *hand) for hand in zip(hands, draws, strict=False)])
            for rank in GAMES[game].rankings
        ]

    def shares(self, eligible: Sequence[int]) -> NDArray[np.float64]:
        """The part of a pot that each eligible hand wins, by hand and deal."""
        won = parts = 0
        for values in self._values:
            rivals = values[list(eligible)]
            best = rivals.max(axis=0)
            qualifies, wins = best != ranking.NO_LOW, rivals == best
            won, parts = won + qualifies * wins / wins.sum(axis=0), parts + qualifies
        return np.asarray(won / parts)


def _every_deal(deck: Deals, needs: list[int]) -> Deals:
    deals, used = np.zeros((1, 0), np.int8), np.zeros(1, np.int64)
    for need in filter(None, needs):
        draws = np.array(list(combinations(deck.tolist(), need)), np.int8)
        bits = _CARD_BIT[draws].sum(axis=1)
        earlier, draw = np.nonzero(used[:, None] & bits == 0)
        deals, used = np.hstack([deals[earlier], draws[draw]]), used[earlier] | bits[draw]
    return deals


def _values(rank: ranking.Ranking, held: Sequence[Card], draws: Deals) -> NDArray[np.int64]:
    """Hands that must have one value share a key, and the rules rank one hand for each key."""
    keys = _RANK_COUNTER[draws].sum(axis=1) + _RANK_COUNTER[list(held)].sum()
    if rank is ranking.high:
        bits = _CARD_BIT[draws].sum(axis=1) + _CARD_BIT[list(held)].sum()
        for suit in range(4):
            suited = bits >> 13 * suit & (1 << 13) - 1
            keys = np.where(_IS_FLUSH[suited], -suited, keys)
    distinct, first, inverse = np.unique(keys, return_index=True, return_inverse=True)
    known = _VALUES.setdefault(rank, {})
    for key, row in zip(distinct.tolist(), first.tolist(), strict=True):
        if key not in known:
            known[key] = rank([*held, *draws[row].tolist()])
    return np.array([known[key] for key in distinct.tolist()], np.int64)[inverse]
