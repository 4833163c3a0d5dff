"""Dealing ranges to the end: in every way, or in a seeded sample of the ways.

Each deal of distinct cards that fits all the ranges is equally likely, times its weights.
"""

from collections.abc import Iterator, Sequence
from math import ceil, comb
from typing import NamedTuple

import numpy as np

from histools.core.cards import DECK, HIDDEN, NAMES, Card
from histools.core.errors import HistoolsError
from histools.core.text import listed
from histools.odds.draws import deck_without, disjoint_pairs, draw_at_random, every_draw
from histools.odds.evaluator import CARDS, CardSets, Values, card_set, hand_values
from histools.odds.ranges.clashes import shortage, why_clashing
from histools.odds.ranges.hand_range import (
    MISFIT,
    Holdings,
    Range,
    WideHoldings,
    count_out,
    pick,
    why_empty,
)
from histools.odds.ranges.matcher import Weights
from histools.odds.ranges.starts import Ints

# Arrays of this many deals stay in the processor's cache.
_BATCH = 20_000
# Counting the ways for ranges to go together is worth so many tests for each deal asked for.
_JOINS_PER_SAMPLE = 10
# Where ranges clash, a deal tries enough holdings for so many to fit, but no more than the most.
_FITS_WANTED, _MOST_TRIES = 3, 256
# Sampling stops after so many tries for each deal asked for. A wide range's cost more.
_PATIENCE, _WIDE_COST = 400, 8
_FEWEST_DEALS = 100


class Deals(NamedTuple):
    """``values`` has each player's ``hand_values``."""

    values: list[list[Values]]
    weights: Weights


class _Dealt(NamedTuple):
    """Deals under way: the cards of each player who has any yet, and all that are used."""

    hands: dict[int, CardSets]
    used: CardSets
    weights: Weights

    def only(self, rows: Ints | slice) -> "_Dealt":
        hands = {player: sets[rows] for player, sets in self.hands.items()}
        return _Dealt(hands, self.used[rows], self.weights[rows])

    def given(self, players: Sequence[int], sets: CardSets) -> "_Dealt":
        hands = self.hands | {player: self.hands.get(player, 0) | sets for player in players}
        return _Dealt(hands, self.used | sets, self.weights)


class RunOuts:
    """Iterate for the deals, in batches.

    ``community`` is a last card that all share, or HIDDEN if it is to come. One is also dealt
    where the deck is too short to do without.
    """

    def __init__(
        self,
        game: str,
        ranges: Sequence[Range],
        dead: Sequence[Card] = (),
        *,
        exact_up_to: int,
        samples: int,
        seed: int = 0,
        community: Card | None = None,
    ) -> None:
        self._game, self._ranges, self._samples, self._seed = game, ranges, samples, seed
        if community is None and CARDS * len(ranges) + len(dead) > len(DECK):
            community = HIDDEN
        self.has_community = community is not None
        self._shared = card_set([] if community is None else [community])
        self._holdings = _count_out_all(
            game, ranges, [*dead, HIDDEN if community is None else community]
        )

        own_cards = CARDS - self.has_community
        if own_cards * len(ranges) + self.has_community + len(dead) > len(DECK) or any(
            holdings.size > own_cards for holdings in self._holdings
        ):
            raise HistoolsError("The deck is too short to give every hand seven cards.")
        # Who is still to get how many cards, which may be any.
        self._draws = [([p], own_cards - held.size) for p, held in enumerate(self._holdings)]
        if community == HIDDEN:
            self._draws.append((list(range(len(ranges))), 1))
        gone = card_set(dead) | self._shared
        self._deck = deck_without(gone | sum(holdings.certain for holdings in self._holdings))

        self._joined, self._unjoined = self._join(max(exact_up_to, _JOINS_PER_SAMPLE * samples))
        left = len(DECK) - gone.bit_count() - sum(holdings.size for holdings in self._holdings)
        self.exact = not self._unjoined and self._is_quick(left, exact_up_to)

    def __iter__(self) -> Iterator[Deals]:
        for dealt in self._every_deal() if self.exact else self._sampled():
            hands = (dealt.hands[player] | self._shared for player in range(len(self._ranges)))
            yield Deals([hand_values(self._game, hand) for hand in hands], dealt.weights)

    def _join(self, most: int) -> tuple[_Dealt, list[int]]:
        """Every way for the narrowest ranges to go together, and the players who are left out."""
        joined, unjoined = _Dealt({}, np.array([MISFIT], np.int64), np.ones(1)), []
        for player in sorted(range(len(self._ranges)), key=lambda p: len(self._holdings[p].sets)):
            held = self._holdings[player]
            if isinstance(held, WideHoldings) or len(joined.used) * len(held.sets) > most:
                unjoined.append(player)
                continue
            rows, chosen = disjoint_pairs(joined.used, held.sets)
            if not len(rows):
                raise self._clash([*joined.hands, player], proved=True)
            joined = joined.only(rows).given([player], held.sets[chosen])
            weights = joined.weights * held.weights[chosen]
            joined = joined._replace(weights=weights / weights.max())
        return joined, unjoined

    def _clash(self, players: Sequence[int], *, proved: bool) -> HistoolsError:
        names = [self._ranges[player].name for player in sorted(players)]
        holdings = [self._holdings[player] for player in sorted(players)]
        return HistoolsError(why_clashing(names, holdings, proved=proved))

    def _is_quick(self, left: int, most: int) -> bool:
        deals = len(self._joined.used)
        for _, count in self._draws:
            # Every draw is tested against every deal, which is far cheaper than ranking one.
            if deals * comb(len(self._deck), count) > 40 * most:
                return False
            deals, left = deals * comb(left, count), left - count
        return deals <= most

    def _every_deal(self) -> Iterator[_Dealt]:
        batches: Iterator[_Dealt] = iter([self._joined])
        for players, count in self._draws:
            batches = _with_each(batches, players, every_draw(self._deck, count))
        return batches

    def _sampled(self) -> Iterator[_Dealt]:
        random = np.random.default_rng(self._seed % 2**64)
        begun = found = work = 0
        while found < self._samples and work < _PATIENCE * max(self._samples, _BATCH):
            wanted = self._samples - found
            # So many as it takes, if as few survive their clashes as so far.
            count = min(ceil(wanted * (begun + 1) / (found + 1)), _BATCH)
            dealt = self._joined.only(pick(random, self._joined.weights, count))
            dealt = dealt._replace(weights=np.ones(count))
            for player in self._unjoined:
                dealt, cost = _with_one(dealt, player, self._holdings[player], random)
                work += cost
            if not (begun or len(dealt.used)) and shortage(self._holdings):
                break
            dealt = dealt.only(slice(wanted))
            for players, cards in self._draws:
                dealt = dealt.given(players, draw_at_random(random, self._deck, dealt.used, cards))
            begun, found = begun + count, found + len(dealt.used)
            if len(dealt.used):
                yield dealt
        if found < min(_FEWEST_DEALS, self._samples):
            raise self._clash(range(len(self._ranges)), proved=False)


def _count_out_all(game: str, ranges: Sequence[Range], dead: Sequence[Card]) -> list[Holdings]:
    """Each range without the cards that are certainly elsewhere."""
    every = [
        card for cards in (dead, *(r.seen for r in ranges)) for card in cards if card != HIDDEN
    ]
    if len(set(every)) < len(every):
        twice = sorted({NAMES[card] for card in every if every.count(card) > 1})
        raise HistoolsError(f"{listed(twice)} can be in one place only.")
    placed = card_set(every)
    elsewhere = [placed & ~card_set(range_.seen) for range_ in ranges]
    counted = [
        count_out(range_, game, gone) for range_, gone in zip(ranges, elsewhere, strict=True)
    ]
    for player, range_ in enumerate(ranges):
        if not len(counted[player].sets):
            raise HistoolsError(why_empty(range_, game, elsewhere[player]))
    # A range may leave no doubt about a card, which narrows the others in turn.
    while news := [
        (p, held.certain & ~placed) for p, held in enumerate(counted) if held.certain & ~placed
    ]:
        owner, cards = news[0]
        placed |= cards
        for player in set(range(len(ranges))) - {owner}:
            counted[player] = counted[player].without(cards)
            elsewhere[player] |= cards
            if not len(counted[player].sets):
                raise HistoolsError(why_empty(ranges[player], game, elsewhere[player]))
    return counted


def _with_each(batches: Iterator[_Dealt], players: list[int], draws: CardSets) -> Iterator[_Dealt]:
    """Each deal with each of the draws that it has left."""
    step = ceil(_BATCH / len(draws))
    for dealt in batches:
        for start in range(0, len(dealt.used), step):
            rows, chosen = disjoint_pairs(dealt.used[start : start + step], draws)
            yield dealt.only(start + rows).given(players, draws[chosen])


def _with_one(
    dealt: _Dealt, player: int, held: Holdings, random: np.random.Generator
) -> tuple[_Dealt, int]:
    """Each deal with one of the player's holdings, and the work that this took.

    Drawing again after a clash would favour the earlier players, so a deal that clashes is dropped.
    Where most would be, each tries several holdings, and is weighted by the share of them that fit.
    """
    count, tries = len(dealt.used), 1
    sets = held.draw(random, count)[:, None]
    fits = sets & dealt.used[:, None] == 0
    if 3 * fits.sum() < count:
        tries = min(ceil(_FITS_WANTED * count / (fits.sum() + 1)), _MOST_TRIES)
        if isinstance(held, WideHoldings):
            tries = ceil(tries / _WIDE_COST)
        sets = held.draw(random, count * tries).reshape(count, tries)
        fits = sets & dealt.used[:, None] == 0
    fitting = fits.sum(axis=1)
    rows = np.flatnonzero(fitting)
    dealt = dealt._replace(weights=dealt.weights * fitting / tries).only(rows)
    cost = count * tries * (_WIDE_COST if isinstance(held, WideHoldings) else 1)
    return dealt.given([player], sets[rows, fits[rows].argmax(axis=1)]), cost
