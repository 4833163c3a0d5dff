"""The cards at each decision, and at the end of each hand, as arrays.

``rules.observation`` says what a player can see. This is the same for a whole batch at once, and a
test holds the two equal.
"""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from histools.cards import ACE, HIDDEN, LOW_RANKS, RANKS
from histools.odds.values import BITS, CARDS, hand_values
from histools.rules import ranking
from histools.rules.games import FIRST_STREET, GAMES, LAST_BOARD_STREET, up_cards_by
from histools.stats.facts import NO_SEAT, UNKNOWN, Facts, Ints, Mask, ace_low, card_matrix

# A row for each holding, in dealing order. A card that is unknown or not dealt is HIDDEN.
CardRows = NDArray[np.int8]

_UP_CARDS = up_cards_by(LAST_BOARD_STREET)
_UP_CARDS_BY = np.array([up_cards_by(street) for street in range(CARDS)])


def _cards(ranks: Ints, suits: Ints) -> CardRows:
    return np.where(ranks == UNKNOWN, HIDDEN, ranks * 4 + suits).astype(np.int8)


def ranks_of(cards: CardRows) -> Ints:
    return np.where(cards == HIDDEN, UNKNOWN, cards >> 2)


def first(cards: CardRows, counts: Ints) -> CardRows:
    return np.where(np.arange(cards.shape[1]) < counts[:, None], cards, np.int8(HIDDEN))


class Boards:
    """For each action, the up-cards so far of one player: the one in ``rows`` of ``seats``."""

    def __init__(self, seen: "CardsSeen", rows: Ints, exists: Mask) -> None:
        self._newest = seen.up_cards_so_far - 1
        self.cards = first(seen.boards[rows], seen.up_cards_so_far * exists)
        self._ranks = ranks_of(self.cards)
        self.known: Mask = (self.cards != HIDDEN).sum(axis=1) == seen.up_cards_so_far
        self.door: Ints = self._ranks[:, 0]
        self.caught: Ints = self._ranks[np.arange(len(rows)), self._newest]

    @property
    def paired(self) -> Mask:
        ranks = np.sort(self._ranks, axis=1)
        return np.asarray(((ranks[:, 1:] == ranks[:, :-1]) & (ranks[:, 1:] != UNKNOWN)).any(axis=1))

    @property
    def brick(self) -> Mask:
        return is_brick(
            self.caught,
            np.where(np.arange(_UP_CARDS) < self._newest[:, None], self._ranks, UNKNOWN),
        )


def is_brick(caught: Ints, earlier: Ints) -> Mask:
    """Whether an up-card is of no use to a low: it is a nine or over, or pairs the board."""
    pairs = (earlier == caught[:, None]).any(axis=1)
    return np.asarray((caught != UNKNOWN) & ((ace_low(caught) >= LOW_RANKS) | pairs))


class HeldCards:
    """What whole sets of cards amount to. Rows that are not ``known`` tell nothing."""

    def __init__(self, cards: CardRows, known: Mask) -> None:
        self.cards, self.known = np.where(known[:, None], cards, np.int8(HIDDEN)), known
        held = np.zeros((len(cards), HIDDEN + 4), np.int8)
        np.put_along_axis(held, self.cards.astype(np.intp), 1, axis=1)
        self._grid = held[:, :HIDDEN].reshape(len(cards), len(RANKS), 4)
        self.has_rank: Mask = self._grid.view(np.int32)[:, :, 0] != 0

    @cached_property
    def _suits(self) -> Ints:
        suits = np.where(self.cards == HIDDEN, UNKNOWN, self.cards & 3)
        return np.column_stack([(suits == suit).sum(axis=1) for suit in range(4)])

    @cached_property
    def longest_suit(self) -> Ints:
        return np.asarray(self._suits.argmax(axis=1))

    @cached_property
    def suited(self) -> Ints:
        return np.asarray(self._suits.max(axis=1))

    @cached_property
    def _high_values(self) -> Ints:
        sets = np.bitwise_or.reduce(BITS[self.cards], axis=1)
        # In an illegal hand, a card may come twice.
        sizes = np.count_nonzero(self._grid, axis=(1, 2))
        values = np.zeros(len(sets), np.int64)
        for size in range(1, CARDS + 1):
            if len(rows := np.flatnonzero(sizes == size)):
                (values[rows],) = hand_values("stud", sets[rows], size)
        return values

    def _of_value(self, tell: Callable[[int], int]) -> Ints:
        distinct, inverse = np.unique(self._high_values, return_inverse=True)
        told = np.array([tell(value) for value in distinct.tolist()], np.int64)
        return np.where(self.known, told[inverse], UNKNOWN)

    @cached_property
    def category(self) -> Ints:
        return self._of_value(ranking.category)

    @property
    def top_rank(self) -> Ints:
        return self._of_value(ranking.top_rank)

    def low_top(self, count: int) -> Ints:
        """The highest of the ``count`` lowest different ranks, if there are so many."""
        enough = np.roll(self.has_rank, 1, axis=1).cumsum(axis=1, dtype=np.int8) >= count
        return np.where(enough[:, -1], (enough.argmax(axis=1) + ACE) % len(RANKS), UNKNOWN)

    @property
    def straight_cards(self) -> Ints:
        """The most different ranks that lie within one straight."""
        ranks = np.hstack([self.has_rank[:, -1:], self.has_rank]).astype(np.int8)
        return np.asarray(
            sliding_window_view(ranks, 5, axis=1).sum(axis=2, dtype=np.int8).max(axis=1)
        )


class CardsSeen:
    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        self.boards = _cards(*facts.board)
        self.up_cards_so_far: Ints = _UP_CARDS_BY[facts.street - FIRST_STREET]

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
        cards = first(self.dealt[rows], counts)
        is_all = counts >= (self.dealt[rows] != HIDDEN).sum(axis=1)
        known = (cards != HIDDEN).sum(axis=1) == counts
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
    def _exposed(self) -> CardRows:
        """For each action whose player's cards are known, the others' up-cards, folded or not."""
        facts, known = self._facts, self.held.known
        others, exists = facts.neighbours(facts.actor[known])
        showing = np.arange(_UP_CARDS) < self.up_cards_so_far[known, None, None]
        cards = np.where(showing & exists[:, :, None], self.boards[others], np.int8(HIDDEN))
        return cards.reshape(len(cards), others.shape[1] * _UP_CARDS)

    def _dead(self, needed: Mask) -> Ints:
        counts = np.full(len(self.held.known), UNKNOWN)
        counts[self.held.known] = (needed & (self._exposed != HIDDEN)).sum(axis=1)
        return counts

    @cached_property
    def _exposed_rank_is_held(self) -> Mask:
        ranks = np.minimum(self._exposed >> 2, ACE).astype(np.intp)
        return np.take_along_axis(self.held.has_rank[self.held.known], ranks, axis=1)

    @property
    def dead_ranks(self) -> Ints:
        return self._dead(self._exposed_rank_is_held)

    @property
    def dead_suit(self) -> Ints:
        return self._dead(self._exposed & 3 == self.held.longest_suit[self.held.known, None])

    @property
    def dead_lows(self) -> Ints:
        is_low = ace_low(ranks_of(self._exposed)) < LOW_RANKS
        return self._dead(is_low & ~self._exposed_rank_is_held)
