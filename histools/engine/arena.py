"""Many hands of one fixed-limit game, stepped at once.

This is ``rules.table`` again in arrays, and a test holds the two equal. The last axis of every
array is the hand, so that a sum over seats adds whole rows.
"""

from dataclasses import dataclass, fields
from functools import cache
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from histools.core.cards import DECK, RANKS
from histools.odds.evaluator import BITS, CardSets, hand_values, pot_shares
from histools.rules.games import FIRST_STREET, GAMES, LAST_STREET

Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]
Floats = NDArray[np.float32]

THIRD, FOURTH, FIFTH, SIXTH, SEVENTH = STREETS = range(FIRST_STREET, LAST_STREET + 1)
# To call is also to check or bring in, and to raise is also to complete or bet. The big raise is
# the big bet that an open pair allows.
FOLD, CALL, RAISE, BIG_RAISE = MOVES = range(4)
# What a player has done on one street. ``Arena.line`` has these bits for each street.
CHECKED, CALLED, CALLED_MORE, BET, RAISED = DEEDS = (1, 2, 4, 8, 16)
# Where a house has no cap, the engine looks no further than this many bets on a street.
MOST_BETS = 6

_BOARD_BASE = len(RANKS) + 1
_UNANSWERED = -(2**40)


class Terms(NamedTuple):
    """What each hand is played for, in any one unit. A seat without a stack is empty."""

    stacks: Ints
    antes: Ints
    # Antes that nobody need match.
    dead: Ints
    small: Ints
    big: Ints
    bring_in: Ints
    cap: Ints
    # The cap of a round that two players begin.
    heads_up_cap: Ints
    open_pair: Flags
    # Taken from a pot that sees fourth street, in hundredths of a percent and up to the cap.
    rake_rate: Ints
    rake_cap: Ints

    def repeated(self, times: int) -> "Terms":
        arrays: list[Any] = [np.repeat(each, times, axis=-1) for each in self]
        return Terms(*arrays)


@dataclass(slots=True)
class Arena:
    game: str
    # By hand: the terms.
    dead: Ints
    small: Ints
    big: Ints
    bring_in: Ints
    house_cap: Ints
    heads_up_cap: Ints
    open_pair: Flags
    rake_rate: Ints
    rake_cap: Ints
    # By hand: where the play stands. The number tells hands apart once others have left.
    number: Ints
    deck: NDArray[np.int8]
    dealt: Ints
    # Where the deck ends. A house that keeps cards back deals a community card sooner.
    deck_size: Ints
    street: Ints
    actor: Ints
    aggressor: Ints
    is_over: Flags
    # Whether the bring-in fell to a player without chips, and so may be refused.
    may_pass: Flags
    # By hand: the betting round, as in ``rules.round.Round``.
    high: Ints
    level: Ints
    bets: Ints
    cap: Ints
    size: Ints
    # By seat and hand.
    stack: Ints
    put_in: Ints
    wager: Ints
    answered: Ints
    live: Flags
    waiting: Flags
    cards: CardSets
    board: CardSets
    # The ranks of a board in dealing order, as digits. See ``board_ranks``.
    board_key: NDArray[np.int32]
    line: NDArray[np.int32]

    @classmethod
    def deal(cls, game: str, terms: Terms, deck: NDArray[np.int8]) -> Self:
        """Each street's cards come off the deck seat by seat, and on third street three at once."""
        seats, count = terms.stacks.shape

        def by_hand(value: int = 0) -> Ints:
            return np.full(count, value, np.int64)

        def by_seat(kind: type = np.int64) -> Any:
            return np.zeros((seats, count), kind)

        antes = np.minimum(terms.antes, terms.stacks)
        arena = cls(
            game,
            *(terms.dead, terms.small, terms.big, terms.bring_in, terms.cap, terms.heads_up_cap),
            *(terms.open_pair, terms.rake_rate, terms.rake_cap),
            number=np.arange(count, dtype=np.int64),
            deck=deck,
            dealt=by_hand(),
            deck_size=by_hand(len(DECK)),
            street=by_hand(THIRD),
            actor=by_hand(),
            aggressor=by_hand(-1),
            is_over=np.zeros(count, bool),
            may_pass=np.zeros(count, bool),
            high=by_hand(),
            level=by_hand(),
            bets=by_hand(),
            cap=by_hand(),
            size=by_hand(),
            stack=terms.stacks - antes,
            put_in=antes,
            wager=by_seat(),
            answered=by_seat(),
            live=terms.stacks > 0,
            waiting=by_seat(bool),
            cards=by_seat(),
            board=by_seat(),
            board_key=by_seat(np.int32),
            line=by_seat(np.int32),
        )
        arena._deal_third_street()
        arena._advance()
        return arena

    def __len__(self) -> int:
        return len(self.number)

    def take(self, hands: Ints) -> Self:
        """A copy of these hands, which may repeat."""
        return type(self)(self.game, *(getattr(self, n).take(hands, axis=-1) for n in _ARRAYS))

    @classmethod
    def join(cls, arenas: list[Self]) -> Self:
        arrays = (np.concatenate([getattr(each, n) for each in arenas], axis=-1) for n in _ARRAYS)
        return cls(arenas[0].game, *arrays)

    def places(self, seats: Ints) -> Ints:
        """Where one seat of each hand lies, for ``take`` and ``put`` on an array by seat."""
        return seats * len(self) + np.arange(len(self))

    @property
    def pot(self) -> Ints:
        pot: Ints = self.put_in.sum(axis=0) + self.dead
        return pot

    @property
    def rivals(self) -> Flags:
        """By seat and hand, who is still in beside the actor."""
        rivals: Flags = self.live & (np.arange(len(self.live))[:, None] != self.actor)
        return rivals

    @property
    def is_forced(self) -> Flags:
        """Whether the actor must bring in."""
        forced: Flags = (self.street == THIRD) & (self.high == 0)
        return forced

    @property
    def deeds(self) -> NDArray[np.int32]:
        """By seat and hand, what has been done on this street."""
        return self.line >> (len(DEEDS) * (self.street - THIRD)).astype(np.int32)

    @property
    def has_bet(self) -> Flags:
        return self.deeds & BET + RAISED > 0

    @property
    def big_size(self) -> Ints:
        """What a big raise adds, which is more than a raise only beside an open pair."""
        if not GAMES[self.game].open_pair:
            return self.size
        # Two equal digits. The pair counts even if its owner has since folded.
        paired = ((self.board_key > 0) & (self.board_key % (_BOARD_BASE + 1) == 0)).any(axis=0)
        return np.where(self.open_pair & (self.street == FOURTH) & paired, self.big, self.size)

    def totals(self) -> Ints:
        """By move and hand, the actor's wager after it."""
        at = self.places(self.actor)
        wager = self.wager.take(at)
        reach = (self.wager + self.stack) * self.live
        reach.put(at, 0)
        # After a short bring-in the whole is owed, as far as an opponent could match it.
        is_unraised = (self.street == THIRD) & (self.aggressor < 0)
        call = np.maximum(self.high, np.minimum(self.bring_in, reach.max(axis=0)) * is_unraised)
        call = np.where(self.is_forced, self.bring_in, call)
        sizes = np.array([self.size, self.big_size])
        raises = np.where(self.level + sizes > self.high, self.level, self.high) + sizes
        totals: Ints = np.minimum(np.vstack([wager, call, raises]), wager + self.stack.take(at))
        return totals

    def legal(self, totals: Ints) -> Flags:
        """By move and hand. Nobody folds who could check."""
        at = self.places(self.actor)
        may_raise = (
            (self._active.sum(axis=0) > 1)
            & (self.bets < self.cap)
            & (totals[RAISE] > totals[CALL])
            & (2 * (self.high - self.answered.take(at)) >= self.size)
        )
        may_fold = np.where(self.is_forced, self.may_pass, totals[CALL] > totals[FOLD])
        is_bigger = totals[BIG_RAISE] > totals[RAISE]
        return np.array([may_fold, np.ones(len(self), bool), may_raise, may_raise & is_bigger])

    def step(self, moves: Ints, totals: Ints) -> None:
        """Each actor makes a move, after which their wager on this street is the total."""
        at = self.places(self.actor)
        added, forced = totals - self.wager.take(at), self.is_forced & (moves != FOLD)
        stack = self.stack.take(at) - added
        self.stack.put(at, stack)
        self.put_in.put(at, self.put_in.take(at) + added)
        self.wager.put(at, totals)
        self.live.put(at, moves != FOLD)

        raises = moves >= RAISE
        leads = raises & ~self.has_bet.any(axis=0)
        self._note_deed(at, moves, added * ~forced)
        step = totals - self.level
        is_full = raises & (
            (stack > 0)
            | (step == self.size)
            | (step == self.big)
            | (2 * (totals - self.high) >= self.size)
        )
        # A short all-in that leads the betting and is half a bet in all lets others raise again.
        reopens = is_full | (leads & (2 * step >= self.size))
        self.size = np.where(is_full & (step == self.big), self.big, self.size)
        self.level = np.where(is_full, totals, self.level)
        self.bets = self.bets + is_full
        self.high = np.maximum(self.high, totals)
        self.aggressor = np.where(raises, self.actor, self.aggressor)
        np.copyto(self.answered, _UNANSWERED, where=reopens)
        self.answered.put(at, np.where(forced & ~raises, _UNANSWERED, self.high))
        self.waiting |= self._active & (raises | forced)
        self.waiting.put(at, False)
        self.actor = self._next_waiting(self.actor)
        self._advance()

    def returns(self) -> NDArray[np.float64]:
        """By seat and hand, what a finished hand pays out, in big bets. Odd chips are shared."""
        won = self.live * self.pot.astype(np.float64)
        contested = np.flatnonzero(self.live.sum(axis=0) > 1)
        if len(contested):
            won[:, contested] = self.take(contested)._showdown()
        uncalled = self.uncalled()
        share_kept = 1 - self.rake() / np.maximum(self.pot - uncalled.sum(axis=0), 1)
        returns: NDArray[np.float64] = ((won - uncalled) * share_kept + uncalled) / self.big
        return returns

    def uncalled(self) -> Ints:
        """By seat and hand, what nobody has matched."""
        most = self.put_in.max(axis=0)
        has_most = self.put_in == most
        second = np.where(has_most, 0, self.put_in).max(axis=0)
        uncalled: Ints = has_most * ((most - second) * (has_most.sum(axis=0) == 1))
        return uncalled

    def rake(self) -> Ints:
        pot = self.pot - self.uncalled().sum(axis=0)
        rake: Ints = np.minimum((pot * self.rake_rate + 5_000) // 10_000, self.rake_cap)
        return rake * (self.street > THIRD)

    def _showdown(self) -> NDArray[np.float64]:
        parts = hand_values(self.game, self.cards[self.live])
        values = np.zeros((len(self.live), len(parts), len(self)), np.int32)
        for part, of_live in enumerate(parts):
            values[:, part][self.live] = of_live
        won, counted = np.zeros(self.live.shape), np.zeros(len(self), np.int64)
        eligible = self.live
        while eligible.any():
            level = np.where(eligible, self.put_in, -_UNANSWERED).min(axis=0)
            above = eligible & (self.put_in > level)
            below = np.minimum(self.put_in, level).sum(axis=0) + self.dead
            reached = np.where(above.any(axis=0), below, self.pot)
            won += pot_shares(list(values * eligible[:, None])) * (reached - counted)
            eligible, counted = above, reached
        return won

    @property
    def _active(self) -> Flags:
        active: Flags = self.live & (self.stack > 0)
        return active

    def _note_deed(self, at: Ints, moves: Ints, added: Ints) -> None:
        line, shift = self.line.take(at), len(DEEDS) * (self.street - THIRD)
        is_more = (line >> shift & CALLED > 0) | (added > self.size)
        call = np.where(added > 0, CALLED + CALLED_MORE * is_more, CHECKED)
        raise_ = np.where(self.bets > 0, RAISED, BET)
        self.line.put(at, line | np.choose(np.minimum(moves, RAISE), [0, call, raise_]) << shift)

    def _next_waiting(self, start: Ints, hands: Ints | slice = slice(None)) -> Ints:
        """Clockwise from each start, which may itself be waiting."""
        seats = len(self.waiting)
        order = np.arange(seats, dtype=np.int8)[:, None]
        turn = order + seats * (order < start).astype(np.int8)
        first: Ints = np.where(self.waiting[:, hands], turn, 2 * seats).min(axis=0) % seats
        return first.astype(np.int64)

    def _advance(self) -> None:
        """Deal on wherever a round has ended, until somebody must act or the hand is over."""
        while True:
            active = self._active
            owes = (self.waiting & (self.wager < self.high)).any(axis=0)
            is_open = owes | (self.waiting.any(axis=0) & (active.sum(axis=0) > 1))
            self.is_over = (self.live.sum(axis=0) == 1) | (~is_open & (self.street == SEVENTH))
            hands = np.flatnonzero(~is_open & ~self.is_over)
            if not len(hands):
                return
            self._deal_street(hands)

    def _deal_third_street(self) -> None:
        hands, live = np.arange(len(self)), self.live
        first = 3 * (live.cumsum(axis=0) - 1).clip(0)
        down, other, door = (self.deck[first + place, hands] for place in range(3))
        self.dealt = 3 * live.sum(axis=0)
        self.board = BITS.take(door) * live
        self.cards = self.board | (BITS.take(down) | BITS.take(other)) * live
        self.board_key = (((door >> 2) + 1) * live).astype(np.int32)
        game = GAMES[self.game]
        order = np.take(game.card_order, door) * (1 if game.lowball else -1)
        worst = np.where(live, order, -len(DECK)).argmax(axis=0)
        self.may_pass = self.stack[worst, hands] == 0
        self._open_round(hands, worst)

    def _deal_street(self, hands: Ints) -> None:
        self.street[hands] += 1
        live, dealt = self.live[:, hands], self.dealt[hands]
        is_up, count = self.street[hands] < SEVENTH, live.sum(axis=0)
        is_shared = dealt + count > self.deck_size[hands]
        cards = self.deck[dealt + (live.cumsum(axis=0) - 1).clip(0) * ~is_shared, hands]
        self.dealt[hands] = dealt + np.where(is_shared, 1, count)
        bits = BITS.take(cards) * live
        self.cards[:, hands] |= bits
        self.board[:, hands] |= bits * (is_up | is_shared)
        keys = self.board_key[:, hands]
        keys = np.where(live & is_up, keys * _BOARD_BASE + (cards >> 2) + 1, keys)
        self.board_key[:, hands] = keys
        self._open_round(hands, ((board_values(self.game).take(keys) + 1) * live).argmax(axis=0))

    def _open_round(self, hands: Ints, opener: Ints) -> None:
        self.wager[:, hands], self.answered[:, hands] = 0, _UNANSWERED
        self.high[hands] = self.level[hands] = self.bets[hands] = 0
        self.size[hands] = np.where(self.street < FIFTH, self.small, self.big)[hands]
        live = self.live[:, hands]
        is_heads_up = live.sum(axis=0) == 2
        self.cap[hands] = np.where(is_heads_up, self.heads_up_cap[hands], self.house_cap[hands])
        self.waiting[:, hands] = live & (self.stack[:, hands] > 0)
        self.actor[hands] = self._next_waiting(opener, hands)


_ARRAYS = [field.name for field in fields(Arena)][1:]


@cache
def board_ranks() -> Ints:
    """By key, a board's four ranks in dealing order. A short board begins with -1."""
    keys = np.arange(_BOARD_BASE**4)[:, None]
    ranks: Ints = keys // _BOARD_BASE ** np.arange(3, -1, -1) % _BOARD_BASE - 1
    return ranks


@cache
def board_values(game: str) -> NDArray[np.int32]:
    """By key, how a board ranks when it comes to acting first."""
    ranks = np.sort(board_ranks())
    _, examples, alike = np.unique(
        ranks @ _BOARD_BASE ** np.arange(4), return_index=True, return_inverse=True
    )
    rank = GAMES[game].rankings[0]
    boards = ([4 * each for each in board if each >= 0] for board in ranks[examples].tolist())
    return np.array([rank(board) for board in boards], np.int32)[alike]


def shuffled_decks(count: int, random: np.random.Generator) -> NDArray[np.int8]:
    decks = random.permuted(np.tile(np.arange(len(DECK), dtype=np.int8), (count, 1)), axis=1)
    return np.ascontiguousarray(decks.T)
