"""What the network is told of a decision: only what the actor can see, as a player would name it.

The features of the table do not depend on the actor's down cards, so a range of holdings shares
them. Any change here needs new weights.
"""

from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from histools.core.cards import LOW_RANKS, RANKS
from histools.engine import shapes
from histools.engine.arena import (
    CALL,
    CHECKED,
    DEEDS,
    FOLD,
    RAISE,
    SEVENTH,
    STREETS,
    Arena,
    Flags,
    Floats,
    Ints,
    board_ranks,
    board_values,
)
from histools.engine.shapes import ALL_RANKS, COUNT, LOWEST, TOP, UP_TO_TOP, Masks
from histools.odds.evaluator import WHOLE_DECK, CardSets, suits_of

_RANKS = len(RANKS)
_LINE_BITS = len(DEEDS) * len(STREETS)
# Any deed on third street but a bring-in or a check.
_ENTERED = sum(DEEDS) - CHECKED


class Sight(NamedTuple):
    """What the actor's holding is seen against."""

    street: Ints
    board: CardSets
    # The board of the opponent who matters most, and their door card's rank as a mask.
    rival_board: CardSets
    rival_door: Masks
    up_cards: CardSets

    def take(self, hands: Ints) -> "Sight":
        return Sight._make(np.take(array, hands) for array in self)


class Scene(NamedTuple):
    """A decision in each hand, but for the actor's down cards."""

    features: Floats
    sight: Sight
    totals: Ints
    legal: Flags
    # The seat of the opponent who matters most.
    rival: Ints
    # Values are learnt as shares of this many big bets, since they grow with the pot.
    scale: Floats

    def take(self, hands: Ints) -> "Scene":
        features, sight, *others = self
        arrays = (np.take(each, hands, axis=-1) for each in (features, *others))
        return Scene._make([next(arrays), sight.take(hands), *arrays])


class _Sheet:
    """Collects features, a row each."""

    def __init__(self) -> None:
        self._blocks: list[NDArray[Any]] = []

    def add(self, *rows: NDArray[Any]) -> None:
        self._blocks += [row[None] if row.ndim == 1 else row for row in rows]

    def bits(self, width: int, *masks: NDArray[Any], skip: int = 0) -> None:
        for mask in masks:
            self.add(mask >> np.arange(skip, width, dtype=mask.dtype)[:, None] & 1)

    def steps(self, counts: NDArray[Any], *levels: int) -> None:
        self.add(counts >= np.array(levels, counts.dtype)[:, None])

    def scaled(self, unit: float, *counts: NDArray[Any]) -> None:
        self.add(*(np.multiply(count, 1 / unit, dtype=np.float32) for count in counts))

    def finish(self) -> Floats:
        return np.concatenate(self._blocks, dtype=np.float32, casting="unsafe")


def scene_of(arena: Arena) -> Scene:
    sheet, totals = _Sheet(), arena.totals()
    legal, own, rivals = arena.legal(totals), arena.places(arena.actor), arena.rivals
    up_cards = np.bitwise_or.reduce(arena.board, axis=0)
    unseen = suits_of(WHOLE_DECK & ~up_cards)

    _add_prices(sheet, arena, totals, legal, rivals)
    first, second, others = _by_threat(arena, rivals)
    _add_crowd(sheet, arena, rivals, others)
    rival, next_rival = arena.places(first), arena.places(second)
    _add_player(sheet, arena, own, unseen, np.ones(len(arena), bool), in_full=True)
    _add_player(sheet, arena, rival, unseen, np.ones(len(arena), bool), in_full=True)
    _add_player(sheet, arena, next_rival, unseen, rivals.sum(axis=0) > 1, in_full=False)

    door = _board_facts(arena.game).door.take(arena.board_key.take(rival))
    sight = Sight(
        arena.street.copy(), arena.board.take(own), arena.board.take(rival), door, up_cards
    )
    scale = (1 + arena.pot / arena.big).astype(np.float32)
    return Scene(sheet.finish(), sight, totals, legal, first, scale)


def holding_features(game: str, cards: CardSets, sight: Sight) -> Floats:
    """``cards`` are all of the actor's, face up and down."""
    sheet = _Sheet()
    unseen = suits_of(WHOLE_DECK & ~sight.up_cards & ~cards)
    suits, rival = suits_of(cards), suits_of(sight.rival_board)
    to_come = (SEVENTH - sight.street).astype(np.uint8)
    sheet.scaled(3, shapes.count_of(sight.rival_door, unseen))
    sheet.scaled(9, shapes.count_of(shapes.ranks_of(rival).once, unseen))
    if game != "razz":
        _add_high_hand(sheet, suits, unseen, rival, to_come)
    if game != "stud":
        suits, unseen, rival = map(shapes.ace_low, (suits, unseen, rival))
        _add_low_hand(sheet, suits, unseen, rival, to_come, _RANKS if game == "razz" else LOW_RANKS)
    return sheet.finish()


def holding_kinds(game: str, cards: CardSets, sight: Sight) -> Ints:
    """At one decision, holdings of one kind have the same features, and on seventh one value."""
    suits = suits_of(cards)
    kinds: Ints = shapes.RANK_DIGITS.take(suits).sum(axis=0)
    if game == "razz":
        return kinds
    unseen = suits_of(WHOLE_DECK & ~sight.up_cards & ~cards)
    length, live, suited = (each.astype(np.int64) for each in shapes.longest_suit(suits, unseen))
    flush = length * (length + SEVENTH - sight.street >= 5)
    kinds = kinds << 20 | flush << 17 | live * (flush >= 3) << 13 | suited * (flush >= 4)
    return kinds


def _add_prices(sheet: _Sheet, arena: Arena, totals: Ints, legal: Flags, rivals: Flags) -> None:
    per_bet = (1 / arena.big).astype(np.float32)
    stack = arena.stack.take(arena.places(arena.actor))
    reach = arena.put_in.take(arena.places(arena.actor)) + stack
    # A short stack can win only what it can match.
    pot = np.minimum(arena.put_in, reach).sum(axis=0) + arena.dead
    owed, raised = totals[CALL] - totals[FOLD], totals[RAISE] - totals[FOLD]
    deepest = ((arena.stack + arena.wager) * rivals).max(axis=0) - totals[CALL]
    behind = np.minimum(stack - owed, deepest).clip(0) * per_bet
    rake = np.minimum(arena.rake_rate * (pot + 4 * arena.big) // 10_000, arena.rake_cap)

    sheet.add(arena.street == np.array(STREETS)[:, None], arena.is_forced, legal[[0, 2, 3]])
    sheet.steps(arena.bets, 1, 2, 3, 4)
    sheet.add(arena.cap - arena.bets == 1, arena.cap - arena.bets == 2, arena.cap > 5)
    sheet.add(np.log(0.1 + pot * per_bet), 3 * owed / (pot + owed + 1), raised / (pot + raised + 1))
    sheet.add(owed * per_bet, arena.size * per_bet, 2 * arena.small * per_bet - 1)
    sheet.add(4 * arena.bring_in * per_bet, 4 * rake * per_bet / (pot * per_bet + 1))
    sheet.add(1 - np.minimum(behind, 1), 1 - np.minimum(behind / 3, 1), np.exp(-behind / 4))
    sheet.add(1 - np.minimum(pot / np.maximum(arena.pot, 1), 1), pot * per_bet / 10)


def _by_threat(arena: Arena, rivals: Flags) -> tuple[Ints, Ints, Flags]:
    """The last to bet, then those who have bet or entered, then the best boards; and the rest."""
    seats = np.arange(len(rivals), dtype=np.int32)[:, None]
    standing = (seats == arena.aggressor) * np.int32(4) + arena.has_bet * np.int32(2)
    standing += arena.line & _ENTERED > 0
    threat = standing << 16 | _board_facts(arena.game).order.take(arena.board_key)
    # Between equals, the first to the actor's left.
    distance = (seats - arena.actor.astype(np.int32)) & 7
    keys = ((threat + 1) << 6 | (7 - distance) << 3 | seats) * rivals
    first = keys.max(axis=0) & 7
    keys *= seats != first
    second = keys.max(axis=0) & 7
    return first.astype(np.int64), second.astype(np.int64), (keys > 0) & (seats != second)


def _add_crowd(sheet: _Sheet, arena: Arena, rivals: Flags, others: Flags) -> None:
    facts, keys = _board_facts(arena.game), arena.board_key
    behind = rivals & arena.waiting
    sheet.steps(rivals.sum(axis=0, dtype=np.uint8), 2, 3, 4, 6)
    sheet.steps(behind.sum(axis=0, dtype=np.uint8), 1, 2, 3, 5)
    sheet.steps((rivals & (arena.line & _ENTERED > 0)).sum(axis=0, dtype=np.uint8), 1, 2, 3)
    sheet.scaled(4, (keys > 0).sum(axis=0) - 2, (rivals & (arena.stack == 0)).sum(axis=0) * 4)
    order = facts.order.take(keys)
    better = order > order.take(arena.places(arena.actor))
    sheet.scaled(2, (better & behind).sum(axis=0), (better & rivals).sum(axis=0))
    sheet.bits(_RANKS, np.bitwise_or.reduce(facts.once.take(keys) * others, axis=0))
    sheet.add(np.max(others & (facts.twice.take(keys) > 0), axis=0))
    if arena.game != "stud":
        is_low = facts.low_cards.take(keys) >= np.maximum(np.minimum(arena.street, 6) - 3, 1)
        sheet.scaled(2, (is_low & behind).sum(axis=0), (is_low & rivals).sum(axis=0))


def _add_player(
    sheet: _Sheet, arena: Arena, at: Ints, unseen: Masks, is_there: Flags, *, in_full: bool
) -> None:
    facts, key = _board_facts(arena.game), arena.board_key.take(at) * is_there
    line = arena.line.take(at) * is_there
    sheet.bits(len(DEEDS), arena.deeds.take(at) * is_there)
    sheet.bits(_LINE_BITS - len(DEEDS) if in_full else len(DEEDS), line)
    stack = arena.stack.take(at) / arena.big
    sheet.add(arena.waiting.take(at) & is_there, (stack == 0) & is_there)
    sheet.add(np.exp(-stack / 2) * is_there, (at // len(arena) == arena.aggressor) & is_there)
    sheet.bits(_RANKS, facts.once.take(key))
    sheet.add(facts.numbers.take(key, axis=1))
    if arena.game != "razz":
        length, live, _ = shapes.longest_suit(suits_of(arena.board.take(at)), unseen)
        is_draw = (length + 3 >= np.minimum(arena.street, 6)) & is_there
        sheet.steps(length * is_there, 2, 3, 4)
        sheet.scaled(10, live * is_draw * (length > 1))


def _add_high_hand(
    sheet: _Sheet, suits: Masks, unseen: Masks, rival_suits: Masks, to_come: shapes.Counts
) -> None:
    ranks, rival = shapes.ranks_of(suits), shapes.ranks_of(rival_suits)
    length, live, suited = shapes.longest_suit(suits, unseen)
    high = shapes.high_of(ranks, length, suited)
    draws = to_come > 0
    sheet.bits(_RANKS, ranks.once)
    sheet.bits(_RANKS, UP_TO_TOP.take(high.first), skip=1)
    sheet.scaled(_RANKS, TOP.take(high.second), TOP.take(high.first) * (high.category == 1))
    sheet.scaled(_RANKS, TOP.take(high.first) * (high.category == 2))
    sheet.steps(high.category, *range(1, 9))

    # How it compares with the opponent's board, and with a pair that they may hide.
    pair, top = TOP.take(ranks.twice).astype(np.int8), TOP.take(rival.once).astype(np.int8)
    shown_pair = TOP.take(rival.twice).astype(np.int8)
    above = ~UP_TO_TOP.take(rival.once)
    sheet.add(pair > top, pair == top, (pair > shown_pair) & (shown_pair > 0), pair < shown_pair)
    sheet.scaled(3, COUNT.take(rival.once & ~UP_TO_TOP.take(ranks.twice)))
    sheet.scaled(6, shapes.count_of(ranks.once & ~ranks.twice & above, unseen) * draws)
    sheet.scaled(3, shapes.count_of(ranks.twice, unseen) * draws)
    sheet.scaled(9, shapes.count_of(ranks.once, unseen) * draws)

    flush = length * (length + to_come >= 5)
    sheet.steps(flush, 2, 3, 4)
    sheet.scaled(8, live * (flush == 3), live * (flush == 4))
    sheet.scaled(_RANKS, TOP.take(suited) * (flush >= 4))
    straight = shapes.STRAIGHT_CARDS.take(ranks.once)
    straight *= straight + to_come >= 5
    wanted = shapes.count_of(shapes.STRAIGHT_WANTS.take(ranks.once), unseen)
    sheet.steps(straight, 3, 4)
    sheet.scaled(8, (wanted >> 1) * (straight == 3), wanted * (straight == 4))


def _add_low_hand(
    sheet: _Sheet, suits: Masks, unseen: Masks, rival: Masks, to_come: shapes.Counts, width: int
) -> None:
    """The ranks count from the ace, and only the lowest ``width`` of them matter."""
    counted = np.uint16((1 << width) - 1)
    own, theirs = shapes.ranks_of(suits).once & counted, shapes.ranks_of(rival).once & counted
    best = shapes.WITH_BEST_TWO.take(theirs)
    best = np.where(to_come > 0, best, best | LOWEST[1].take(best ^ ALL_RANKS))
    sheet.steps(COUNT.take(own), 2, 3, 4, 5)
    if width == _RANKS:
        sheet.bits(_RANKS, own)
        sheet.steps(COUNT.take(own & shapes.EIGHT_OR_LOWER), 2, 3, 4, 5)
    for cards in (3, 4, 5):
        low, their_low = (_low_order(cards).take(ranks) for ranks in (own, best))
        is_there = COUNT.take(own) >= cards
        sheet.bits(width, UP_TO_TOP.take(LOWEST[cards].take(own)) | counted * ~is_there, skip=cards)
        sheet.add(low, np.tanh(4 * (low - their_low)), low < their_low)
    for worst in (5, 6, 7, 8, 9)[: width - 4]:
        wanted = ~own & (1 << worst) - 1
        sheet.scaled(12, shapes.count_of(wanted, unseen) * (to_come > 0))
    sheet.scaled(16, shapes.count_of(~theirs & shapes.EIGHT_OR_LOWER, unseen))


@cache
def _low_order(cards: int) -> Floats:
    """By ace-low ranks, how bad the lowest few are: 0 at best, 1 at worst, more if too few."""
    lows = LOWEST[cards].astype(np.float32) + (1 << _RANKS) * (cards - np.float32(1) * COUNT).clip(
        0
    )
    order: Floats = (np.log2(lows + 1) - cards) / np.float32(_RANKS - cards)
    return order


class _BoardFacts(NamedTuple):
    """By a board's key. Ranks count from the deuce."""

    once: Masks
    twice: Masks
    door: Masks
    low_cards: shapes.Counts
    # Its place among all boards, the most frightening last.
    order: NDArray[np.int32]
    # Features, a row each.
    numbers: Floats


@cache
def _board_facts(game: str) -> _BoardFacts:
    ranks = board_ranks()
    cards = np.where(ranks >= 0, 1 << ranks.clip(0), 0).astype(np.uint16).T
    held, last = shapes.ranks_of(cards), cards[-1]
    door = cards[(ranks >= 0).argmax(axis=1), np.arange(len(ranks))]
    low = shapes.ace_low(held.once)
    low_cards = COUNT[low & shapes.EIGHT_OR_LOWER]
    order = np.unique(board_values(game), return_inverse=True)[1].astype(np.int32)

    sheet = _Sheet()
    is_new_pair = (cards[:-1] & last).any(axis=0)
    sheet.add(held.twice > 0, held.twice & door > 0, is_new_pair, held.thrice > 0)
    sheet.add(COUNT[held.twice] > 1)
    if game != "razz":
        sheet.scaled(_RANKS, TOP[door], TOP[last], TOP[held.once], TOP[held.twice])
        sheet.steps(shapes.STRAIGHT_CARDS[held.once], 2, 3, 4)
        sheet.add(held.four > 0)
    if game != "stud":
        low_door, low_last = TOP[shapes.ace_low(door)], TOP[shapes.ace_low(last)]
        sheet.scaled(_RANKS, low_door, low_last)
        sheet.add(low_door == 1, low_door > LOW_RANKS, (low_last > LOW_RANKS) | is_new_pair)
        sheet.steps(low_cards, 1, 2, 3, 4)
        sheet.add(*(_low_order(count)[low].clip(0, 1.2) for count in (2, 3, 4)))
    if game == "stud8":
        # Here a low board threatens as much as a high one.
        order = order + 1_000 * (low_cards + 2 * (held.twice > 0)).astype(np.int32)
    numbers = sheet.finish() * (held.once > 0)
    return _BoardFacts(held.once, held.twice, door, low_cards, order, numbers)
