"""The cards at each decision, and at the end of each hand, as arrays.

``rules.observation`` says what a player can see. This is the same for a whole batch at once, and a
test holds the two equal.
"""

from functools import cache, cached_property
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from histools.core.cards import ACE, HIDDEN, LOW_RANKS, RANKS
from histools.odds.evaluator import BITS, CARDS, CardSets, cards_in, suits_of
from histools.rules import ranking
from histools.rules.games import FIRST_STREET, GAMES, LAST_BOARD_STREET, LAST_STREET, up_cards_by
from histools.stats.facts import NO_SEAT, UNKNOWN, Facts, Ints, Mask, ace_low, card_matrix

# A row for each holding, in dealing order. A card that is unknown or not dealt is HIDDEN.
CardRows = NDArray[np.int8]

_UP_CARDS = up_cards_by(LAST_BOARD_STREET)
_UP_CARDS_BY = np.array([up_cards_by(street) for street in range(LAST_STREET + 1)])
_LOWS = sum(1 << (ACE + step) % len(RANKS) for step in range(LOW_RANKS))


class _RankSets(NamedTuple):
    """What is so of each set of ranks, by the 13 bits that stand for it."""

    size: Ints
    # By how many of the lowest are taken, the highest of those, if there are so many.
    low_top: Ints
    in_a_straight: Ints
    # The same for all sets that have the same highest rank and the same best straight.
    kind: Ints


@cache
def _rank_sets() -> _RankSets:
    held = np.arange(1 << len(RANKS)) >> np.arange(len(RANKS))[:, None] & 1
    # The ace stands at both ends.
    so_far = np.vstack([0 * held[0], held[ACE], held]).cumsum(axis=0)
    enough = so_far[1:-1] >= np.arange(CARDS + 1)[:, None, None]
    low_top = np.where(enough[:, -1], (enough.argmax(axis=1) + ACE) % len(RANKS), UNKNOWN)
    straights = so_far[5:] - so_far[:-5]
    highest, best = (
        (has * np.arange(1, len(has) + 1)[:, None]).max(axis=0) for has in (held, straights == 5)
    )
    tables = held.sum(axis=0), low_top, straights.max(axis=0), highest << 4 | best
    return _RankSets(*(table.astype(np.int16) for table in tables))


def _cards(ranks: Ints, suits: Ints) -> CardRows:
    return np.where(ranks == UNKNOWN, np.int8(HIDDEN), ranks * 4 + suits)


def ranks_of(cards: CardRows) -> Ints:
    return np.asarray((cards >> 2) - (cards == HIDDEN) * np.int8((HIDDEN >> 2) - UNKNOWN))


def first(cards: CardRows, counts: Ints) -> CardRows:
    is_later = (np.arange(cards.shape[1], dtype=np.int8)[:, None] >= counts.astype(np.int8)).T
    return np.maximum(cards, is_later * np.int8(HIDDEN))


def _rows(cards: CardRows, rows: Ints | slice) -> CardRows:
    """With each column still together in memory."""
    return cards[rows] if isinstance(rows, slice) else cards.T.take(rows, axis=1).T


def _known(cards: CardRows) -> Ints:
    return np.asarray((cards != HIDDEN).sum(axis=1, dtype=np.int8))


def _sets(cards: CardRows) -> CardSets:
    return np.asarray(np.bitwise_or.reduce(BITS.take(cards.T), axis=0))


class Boards:
    """For each action, the up-cards so far of one player: the one in ``rows`` of ``seats``."""

    def __init__(self, seen: "CardsSeen", rows: Ints, exists: Mask) -> None:
        self._newest = seen.up_cards_so_far - 1
        self.cards = first(_rows(seen.boards, rows), seen.up_cards_so_far * exists)
        self._ranks = ranks_of(self.cards)
        self.known: Mask = _known(self.cards) == seen.up_cards_so_far
        self.door: Ints = self._ranks[:, 0]
        self.caught: Ints = self._ranks[np.arange(len(rows)), self._newest]

    @property
    def paired(self) -> Mask:
        pairs = ((one == other) & (one != UNKNOWN) for one, other in combinations(self._ranks.T, 2))
        return np.asarray(np.logical_or.reduce(list(pairs)))

    @property
    def brick(self) -> Mask:
        return is_brick(self.caught, ranks_of(first(self.cards, self._newest)))


def is_brick(caught: Ints, earlier: Ints) -> Mask:
    """Whether an up-card is of no use to a low: it is a nine or over, or pairs the board."""
    pairs = (earlier == caught[:, None]).any(axis=1)
    return np.asarray((caught != UNKNOWN) & ((ace_low(caught) >= LOW_RANKS) | pairs))


class HeldCards:
    """What whole sets of cards amount to. Rows that are not ``known`` tell nothing."""

    def __init__(self, cards: CardRows, known: Mask) -> None:
        self.cards, self.known = first(cards, known * CARDS), known
        # Most rows are not known. What follows has only those that are.
        self.rows = np.flatnonzero(known)
        self._sets = _sets(_rows(cards, self.rows))
        self._by_suit = suits_of(self._sets)
        self.ranks: NDArray[np.uint16] = np.bitwise_or.reduce(self._by_suit)

    def spread(self, values: Ints) -> Ints:
        """From the known rows to all."""
        everywhere = np.full(len(self.known), UNKNOWN, np.int8)
        everywhere[self.rows] = values
        return everywhere

    @cached_property
    def _in_suits(self) -> Ints:
        """For each suit, how many cards each known row has of it."""
        return _rank_sets().size.take(self._by_suit)

    @cached_property
    def longest_suit(self) -> Ints:
        return self.spread(self._in_suits.argmax(axis=0))

    @property
    def suited(self) -> Ints:
        return self.spread(self._in_suits.max(axis=0))

    @cached_property
    def _high(self) -> tuple[Ints, list[int]]:
        """Hands that differ only in kickers are of one kind, and the rules rank one of each."""
        kind, (a, b, c, d) = _rank_sets().kind, self._by_suit
        twice = (a | b) & (c | d) | a & b | c & d
        thrice = a & b & (c | d) | c & d & (a | b)
        flush = np.bitwise_or.reduce(self._by_suit * (self._in_suits >= 5))
        # Beside a pair, the other ranks matter only if they make a straight.
        rest = kind.take(self.ranks) & np.where(twice, 0x0F, 0xFF)
        keys = rest.astype(np.int64)
        for part in (twice, kind.take(thrice), kind.take(a & b & c & d), kind.take(flush)):
            keys = keys << len(RANKS) | part
        kinds, distinct = pd.factorize(keys)
        examples = np.zeros(len(distinct), np.int64)
        examples[kinds] = self._sets
        return kinds, [ranking.high(cards_in(cards)) for cards in examples.tolist()]

    @cached_property
    def category(self) -> Ints:
        kinds, values = self._high
        return self.spread(np.array(list(map(ranking.category, values)), np.int8)[kinds])

    @property
    def top_rank(self) -> Ints:
        kinds, values = self._high
        return self.spread(np.array(list(map(ranking.top_rank, values)), np.int8)[kinds])

    def low_top(self, count: int) -> Ints:
        """The highest of the ``count`` lowest different ranks, if there are so many."""
        return self.spread(_rank_sets().low_top[count].take(self.ranks))

    @property
    def straight_cards(self) -> Ints:
        """The most different ranks that lie within one straight."""
        return self.spread(_rank_sets().in_a_straight.take(self.ranks))


class CardsSeen:
    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        self.boards = _cards(*facts.board)
        self.up_cards_so_far: Ints = _UP_CARDS_BY[facts.street]

    @cached_property
    def _hole_cards(self) -> Ints:
        return self._facts.by_game(lambda name: GAMES[name].hole_cards)

    @cached_property
    def dealt(self) -> CardRows:
        """For each row of ``seats``, every card that the history ever reveals."""
        facts = self._facts
        cards = _cards(*card_matrix(facts.seats["cards"], CARDS))
        shared = _cards(*card_matrix(facts.hands["community"].astype(object).fillna(""), 1))
        shared = shared[facts.hand_of_seat, 0]
        has_it = (shared != HIDDEN) & (facts.seat("last_street") == 7)
        cards[has_it, -1] = shared[has_it]
        return cards

    def in_order(self, rows: Ints | slice, streets: Any) -> tuple[CardRows, Mask]:
        """These players' cards by a street, and whether it is known that they held just those."""
        counts = self._hole_cards[rows] + 1 + streets - FIRST_STREET
        dealt = _rows(self.dealt, rows)
        cards, is_all = first(dealt, counts), counts >= _known(dealt)
        known = _known(cards) == counts
        return cards, known & (self._facts.seat("cards_in_order")[rows] | is_all)

    @cached_property
    def at_the_end(self) -> HeldCards:
        return HeldCards(*self.in_order(slice(None), self._facts.seat("last_street")))

    @cached_property
    def held(self) -> HeldCards:
        """For each action, its player's cards."""
        return HeldCards(*self.in_order(self._facts.actor, self._facts.street))

    @cached_property
    def own_board(self) -> Boards:
        return Boards(self, self._facts.actor, np.ones(len(self._facts.actor), bool))

    @cached_property
    def bettors_board(self) -> Boards:
        return Boards(self, self._facts.bettor_row, self._facts.bettor != NO_SEAT)

    @cached_property
    def _exposed(self) -> NDArray[np.uint16]:
        """By suit, for each action with known cards: the others' up-cards, folded or not."""
        facts, rows = self._facts, self.held.rows
        own = np.bitwise_or.accumulate(BITS.take(self.boards.T), axis=0)
        in_hand = np.zeros((_UP_CARDS, len(facts.hands)), np.int64)
        has_seats = np.flatnonzero(np.bincount(facts.hand_of_seat))
        in_hand[:, has_seats] = np.bitwise_or.reduceat(own, facts.first_seat[has_seats], axis=1)
        newest = self.up_cards_so_far[rows] - 1
        others = in_hand[newest, facts.hand_of_action[rows]] & ~own[newest, facts.actor[rows]]
        return suits_of(others)

    def _dead(self, ranks: NDArray[np.uint16]) -> Ints:
        return self.held.spread(_rank_sets().size.take(self._exposed & ranks).sum(axis=0))

    @property
    def dead_ranks(self) -> Ints:
        return self._dead(self.held.ranks)

    @property
    def dead_holding(self) -> Ints:
        return self._dead(np.uint16(1) << self.held.top_rank[self.held.rows].astype(np.uint16))

    @property
    def dead_suit(self) -> Ints:
        longest = self.held.longest_suit[self.held.rows]
        ranks = self._exposed[longest, np.arange(len(longest))]
        return self.held.spread(_rank_sets().size.take(ranks))

    @property
    def dead_lows(self) -> Ints:
        return self._dead(~self.held.ranks & np.uint16(_LOWS))
