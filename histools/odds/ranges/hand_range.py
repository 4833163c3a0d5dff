"""What one player may hold: as it is stated, and counted out into sets of cards."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, Protocol, Self

import numpy as np

from histools.core.cards import HIDDEN, Cards, parse_typed_cards, spell
from histools.odds.evaluator import BITS, CARDS, WHOLE_DECK, CardSets, card_set, cards_in
from histools.odds.ranges.matcher import Weights
from histools.odds.ranges.patterns import parse_pattern
from histools.odds.ranges.starts import Ints

# Stands for a draw that does not fit its range. It is no card, and every deal has used it.
MISFIT = 1 << 15

_MOST_COUNTED = 400_000
# Three of a suit, and a span such as QsQd-, whose dash is no unknown card.
_NO_LIST = re.compile(r"(?<!\S)xxx(?!\S)|(?i:[02-9TJQKA][cdhs]-)")

# Cards by their place in the hand, a row for each holding.
_Columns = dict[int, Ints]


class Weigher(Protocol):
    """A pattern, or a likely range. ``Pattern`` describes these."""

    @property
    def places(self) -> list[int]: ...

    def weights(self, cards: Mapping[int, Ints], rows: int, game: str) -> Weights: ...


class Range(NamedTuple):
    """``seen`` is in dealing order, with HIDDEN for a card that is not known."""

    name: str
    seen: Cards = ()
    weigher: Weigher | None = None


def typed_range(text: str) -> Range:
    """A plain list of cards is those cards, wherever they lie. Anything else is a pattern."""
    try:
        cards = [card for card in parse_typed_cards(text) if card != HIDDEN]
    except ValueError:
        return Range(text, (), parse_pattern(text))
    could_be_a_hand = len(set(cards)) == len(cards) <= CARDS
    if _NO_LIST.search(text) or ("," in text and not could_be_a_hand):
        return Range(text, (), parse_pattern(text))
    return Range(text, tuple(cards))


@dataclass(frozen=True)
class Holdings:
    """Every set of ``size`` cards that a range allows, each with its weight."""

    sets: CardSets
    weights: Weights
    size: int

    @cached_property
    def certain(self) -> int:
        return int(np.bitwise_and.reduce(self.sets))

    @property
    def possible(self) -> int:
        return int(np.bitwise_or.reduce(self.sets))

    def without(self, gone: int) -> Self:
        left = self.sets & gone == 0
        return replace(self, sets=self.sets[left], weights=self.weights[left])

    def draw(self, random: np.random.Generator, count: int) -> CardSets:
        return self.sets.take(pick(random, self.weights, count))


@dataclass(frozen=True)
class WideHoldings(Holdings):
    """Too many to count out. ``sets`` are their beginnings, and the rest is drawn and tested."""

    weigher: Weigher = field(kw_only=True)
    game: str = field(kw_only=True)
    begun: _Columns = field(kw_only=True)
    rest: list[_Columns] = field(kw_only=True)

    def without(self, gone: int) -> Self:
        """Only beginnings are taken out: a deal refuses any other clash."""
        begun = _rows(self.begun, np.flatnonzero(self.sets & gone == 0))
        return replace(super().without(gone), begun=begun)

    def draw(self, random: np.random.Generator, count: int) -> CardSets:
        rows = random.integers(len(self.sets), size=count)
        sets, cards, fits = self.sets[rows], _rows(self.begun, rows), np.ones(count, bool)
        for choices in self.rest:
            chosen = _rows(choices, random.integers(_length(choices), size=count))
            fits &= sets & _sets(chosen) == 0
            sets, cards = sets | _sets(chosen), cards | chosen
        weights = self.weigher.weights(cards, count, self.game)
        fits &= random.random(count) * self.weights.max() < weights
        return np.where(fits, sets, MISFIT)


def pick(random: np.random.Generator, weights: Weights, count: int) -> Ints:
    """Places drawn at random, each as often as its weight says."""
    if weights.min() == weights.max():
        return random.integers(len(weights), size=count)
    picked = np.repeat(np.arange(len(weights)), random.multinomial(count, weights / weights.sum()))
    random.shuffle(picked)
    return picked


def count_out(range_: Range, game: str, gone: int) -> Holdings:
    """The holdings without the ``gone`` cards. Places that do not matter are left to the deal."""
    seen = {place: np.array([c], np.int8) for place, c in enumerate(range_.seen) if c != HIDDEN}
    weigher, sets = range_.weigher, np.array([card_set(range_.seen)], np.int64)
    if weigher is None:
        return Holdings(sets, np.ones(1), len(seen))
    deck = np.array(cards_in(WHOLE_DECK & ~gone & ~int(sets[0])), np.int8)
    rest = [
        _fitting(choices, seen, weigher, game)
        for choices in _choices([p for p in weigher.places if p not in seen], deck)
    ]
    rest.sort(key=_length)
    size = len(seen) + sum(map(len, rest))

    cards, weights = seen, weigher.weights(seen, 1, game)
    while rest and len(sets) * _length(rest[0]) <= _MOST_COUNTED:
        choices = rest.pop(0)
        rows, chosen = np.nonzero(sets[:, None] & _sets(choices) == 0)
        cards = _rows(cards, rows) | _rows(choices, chosen)
        weights = weigher.weights(cards, len(rows), game)
        fits = np.flatnonzero(weights)
        cards, weights = _rows(cards, fits), weights[fits]
        sets = _sets(cards)
    if rest:
        return WideHoldings(sets, weights, size, weigher=weigher, game=game, begun=cards, rest=rest)
    # The same cards may fit in several orders, each of which is a deal.
    distinct, alike = np.unique(sets[weights > 0], return_inverse=True)
    return Holdings(distinct, np.bincount(alike, weights[weights > 0]).astype(np.float64), size)


def why_empty(range_: Range, game: str, gone: int) -> str:
    """A sentence that names the fewest cards whose absence leaves a range without a holding."""
    if not len(count_out(range_, game, 0).sets):
        beside = spell(card for card in range_.seen if card != HIDDEN)
        where = f"the cards {beside}" if beside else "one deck"
        return f"No hand fits '{range_.name}' with {where}."
    for card in cards_in(gone):
        fewer = gone & ~card_set([card])
        if not len(count_out(range_, game, fewer).sets):
            gone = fewer
    blockers = cards_in(gone)[::-1]
    are = "is" if len(blockers) == 1 else "are"
    return f"No hand fits '{range_.name}': {spell(blockers)} {are} dead or in another hand."


def _choices(places: list[int], deck: Ints) -> list[_Columns]:
    """Every card for each place. The two down cards go together, as their order means nothing."""
    if places[:2] != [0, 1]:
        return [{place: deck} for place in places]
    first, second = np.nonzero(deck[:, None] < deck)
    return [{0: deck[first], 1: deck[second]}, *({place: deck} for place in places[2:])]


def _fitting(choices: _Columns, seen: _Columns, weigher: Weigher, game: str) -> _Columns:
    count = _length(choices)
    weights = weigher.weights(_rows(seen, np.zeros(count, np.intp)) | choices, count, game)
    return _rows(choices, np.flatnonzero(weights))


def _rows(columns: _Columns, rows: Ints) -> _Columns:
    return {place: cards.take(rows) for place, cards in columns.items()}


def _length(columns: _Columns) -> int:
    return len(next(iter(columns.values())))


def _sets(columns: _Columns) -> CardSets:
    sets: CardSets = np.bitwise_or.reduce([BITS.take(cards) for cards in columns.values()])
    return sets
