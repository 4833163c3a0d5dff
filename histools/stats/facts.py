"""One batch's tables, joined once, with what many statistics need."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from histools.core.cards import ACE, RANKS, SUITS
from histools.core.money import CHIPS

Mask = NDArray[np.bool_]
Ints = NDArray[np.signedinteger[Any]]

# What a row of results belongs to. Names are per site, and currencies never add up.
WHO = ["site", "player", "game", "currency"]
# Cash whose currency no history names. The tables have it as chips, like a tournament's.
UNKNOWN_CURRENCY = "unknown"
NO_SEAT = -1
UNKNOWN = -1

_FROM_HANDS = [
    *("site", "hand_id", "game", "currency", "time", "dealt_in", "tournament"),
    *("small_bet_cents", "big_bet_cents", "table_name"),
]
# Room for every street, where it is made one number with another.
STREET_SLOTS = 8


def _lookup(letters: str) -> Ints:
    table = np.full(256, UNKNOWN, np.int8)
    table[list(letters.encode())] = range(len(letters))
    return table


_RANK_OF, _SUIT_OF = _lookup(RANKS), _lookup(SUITS)


def card_matrix(cards: "pd.Series[str]", width: int) -> tuple[Ints, Ints]:
    """The ranks and suits of the first ``width`` cards of each text, UNKNOWN where none.

    Each column lies together in memory, which makes a sum over a row many times quicker.
    """
    texts = pa.table({"cards": cards})["cards"].cast(pa.large_string()).combine_chunks()
    _, offsets, data = texts.buffers()
    ends = np.frombuffer(offsets, np.int64, len(texts) + 1, 8 * texts.offset)
    # Whatever lies past the end of a text is read from these blanks.
    letters = np.append(np.frombuffer(data or b"", np.uint8), np.zeros(2, np.uint8))
    places = ends[:-1] + 3 * np.arange(width)[:, None]
    places[places >= ends[1:]] = len(letters) - 2
    return _RANK_OF.take(letters).take(places).T, _SUIT_OF.take(letters).take(places + 1).T


def ace_low(ranks: Ints) -> Ints:
    return np.where(ranks == ACE, 0, ranks + (ranks != UNKNOWN))


def with_cash_apart(hands: pd.DataFrame) -> pd.DataFrame:
    """The hands, with a currency that no tournament shares for cash games that name none."""
    currency = hands["currency"].astype(object)
    is_cash = (currency == CHIPS) & ~hands["tournament"]
    return hands.assign(currency=currency.mask(is_cash, UNKNOWN_CURRENCY).astype("category"))


class Facts:
    """``seats`` has a row for each player in each hand, in seat order; ``actions`` is in order.

    Arrays run parallel to one of the two. ``actor`` leads from an action to its row of ``seats``.
    """

    def __init__(self, hands: pd.DataFrame, players: pd.DataFrame, actions: pd.DataFrame) -> None:
        self.hands = with_cash_apart(hands).reset_index(drop=True)
        index = pd.Index(hands["hand_key"])
        players, self.hand_of_seat = _within(index, players)
        self.actions, self.hand_of_action = _within(index, actions)
        joined = self.hands[_FROM_HANDS].take(self.hand_of_seat).reset_index(drop=True)
        self.seats = pd.concat([players, joined], axis=1)
        self.seats["bb"] = self.seats["net_cents"] / self.seats["big_bet_cents"]
        # For each hand, whether its antes all go to the main pot, however unequal they are.
        self.has_dead_antes: Mask = np.zeros(len(self.hands), bool)
        # Whose history it is, though ``hero`` may come to say who the user is.
        self.is_owner: Mask = self.seats["hero"].to_numpy(bool, copy=True)
        # Who is in the situation asked about, and whom of those results are wanted for.
        self.matching: Mask = np.ones(len(self.seats), bool)
        self.selected: Mask = ~self.seats["anonymous"].to_numpy(bool)
        self._did: dict[tuple[str, ...], Mask] = {}

    def note_dead_antes(self, details: pa.Table) -> None:
        keys = details["hand_key"].filter(details["dead_antes"]).to_numpy()
        self.has_dead_antes = np.isin(self.hands["hand_key"], keys)

    def seat(self, column: str) -> NDArray[Any]:
        return self.seats[column].to_numpy()

    def action(self, column: str) -> NDArray[Any]:
        return self.actions[column].to_numpy()

    def game_is(self, *games: str) -> Mask:
        return _is_in(self.seats["game"], games)

    def did(self, *names: str) -> Mask:
        if names not in self._did:
            self._did[names] = _is_in(self.actions["action"], names)
            self._did[names].flags.writeable = False
        return self._did[names]

    def by_game(self, value_of: Callable[[str], int]) -> Ints:
        """For each row of ``seats``, a number that depends on its game."""
        games = self.seats["game"].cat
        values = np.array([value_of(name) for name in games.categories], np.int64)
        return np.asarray(values[games.codes.to_numpy()])

    def rows_of(self, hands: Ints, seats: Ints) -> Ints:
        """The rows of ``seats`` for these rows of ``hands`` and seat numbers."""
        width = int(self.seat("seat").max(initial=0)) + 1
        rows = np.zeros(len(self.hands) * width, np.intp)
        rows[self.hand_of_seat * width + self.seat("seat")] = np.arange(len(self.seats))
        return rows.take(hands * width + seats)

    @cached_property
    def actor(self) -> Ints:
        return self.rows_of(self.hand_of_action, self.action("seat"))

    @cached_property
    def bettor_row(self) -> Ints:
        """For each action, its bettor's row of ``seats``. Without a bettor it means nothing."""
        return self.rows_of(self.hand_of_action, np.maximum(self.bettor, 0))

    @cached_property
    def onward_cents(self) -> Ints:
        """For each action, what its player went on to win, less what they put in from it on."""
        at_the_end = (self.seat("stack_cents") + self.seat("net_cents"))[self.actor]
        # Chips that go back to a player who folds were theirs already.
        return np.where(self.did("fold"), 0, at_the_end - self.action("stack_cents"))

    @cached_property
    def trails(self) -> Mask:
        return np.asarray(pa.array(self.actions["trails"]).cast(pa.bool_()).fill_null(False))

    @cached_property
    def street(self) -> Ints:
        return self.action("street")

    @cached_property
    def round(self) -> Ints:
        """A number for each action's betting round. The previous street's is one less."""
        return self.hand_of_action * STREET_SLOTS + self.street

    @cached_property
    def turn(self) -> Ints:
        """A number for each action, which its player's others on that street share."""
        return self.actor * STREET_SLOTS + self.street

    @cached_property
    def had_to_open(self) -> Mask:
        """For each row of ``seats``, whether it fell to them to bring in or bet."""
        return self.by_seat(self.action("forced") & ~self.did("fold")) > 0

    @cached_property
    def bettor(self) -> Ints:
        return self.actions["bettor"].fillna(NO_SEAT).to_numpy(np.int8)

    @cached_property
    def aggressive(self) -> Mask:
        return self.did("complete", "bet", "raise")

    @cached_property
    def voluntary(self) -> Mask:
        return self.aggressive | self.did("call")

    @cached_property
    def first_seat(self) -> Ints:
        """For each hand, its first row of ``seats``."""
        return np.searchsorted(self.hand_of_seat, np.arange(len(self.hands)))

    @cached_property
    def board(self) -> tuple[Ints, Ints]:
        return card_matrix(self.seats["board"], 4)

    @cached_property
    def start(self) -> tuple[Ints, Ints]:
        """The first three cards, the door card last."""
        return card_matrix(self.seats["cards"], 3)

    @cached_property
    def _first_of_round(self) -> Ints:
        starts = np.flatnonzero(np.diff(self.round, prepend=-1))
        return np.repeat(starts, np.diff(starts, append=len(self.round)))

    @cached_property
    def third(self) -> "ThirdStreet":
        return ThirdStreet(self)

    @cached_property
    def later(self) -> "LaterStreets":
        return LaterStreets(self)

    def earlier_in_round(self, flags: Mask) -> Ints:
        """For each action, how many flagged ones came before it on its street."""
        before: Ints = np.cumsum(flags, dtype=np.int32) - flags
        return before - before[self._first_of_round]

    def by_seat(self, flags: Mask) -> Ints:
        """For each row of ``seats``, how many of its actions are flagged."""
        return np.bincount(self.actor[np.flatnonzero(flags)], minlength=len(self.seats))

    def by_hand(self, flags: Mask) -> Ints:
        return np.bincount(self.hand_of_action[flags], minlength=len(self.hands))

    def neighbours(self, rows: Ints) -> tuple[Ints, Mask]:
        """For these rows of ``seats``, the others of their hands, clockwise, and which exist."""
        size, first = self.seat("dealt_in")[rows], self.first_seat[self.hand_of_seat[rows]]
        steps = np.arange(1, size.max(initial=2), dtype=np.int8)[:, None]
        return (first + ((rows - first).astype(np.int8) + steps) % size).T, (steps < size).T


class ThirdStreet:
    """The spots of the first betting round, as masks over the actions."""

    def __init__(self, facts: Facts) -> None:
        third = facts.street == 3
        entered = facts.earlier_in_round(facts.voluntary)
        self.brings_in = third & facts.did("bring-in")
        self.choice = third & ~self.brings_in
        self.faces_bring_in = third & ~facts.action("forced") & (facts.bettor == NO_SEAT)
        self.first_in = self.faces_bring_in & (entered == 0) & facts.action("can_raise")
        # Three are left to act: ``behind`` leaves out the bring-in.
        is_late = ~facts.action("forced") & (facts.action("behind") <= 2)
        self.steal_spot = third & is_late & (entered == 0) & facts.action("can_raise")
        self.steals = self.steal_spot & facts.aggressive
        # The hand's only voluntary chips, and nobody was left to show down against.
        alone = facts.by_hand(facts.voluntary)[facts.hand_of_action] == 1
        self.wins_at_once = facts.aggressive & alone & ~facts.seat("showdown")[facts.actor]
        posted = (facts.by_seat(self.brings_in) > 0)[facts.actor]
        self.defends = third & posted & (entered == 1) & (facts.bettor != NO_SEAT)


class LaterStreets:
    """The spots that follow from earlier play, as masks over the actions."""

    def __init__(self, facts: Facts) -> None:
        seat, raises = facts.action("seat"), facts.aggressive
        last_aggressor = np.full(len(facts.hands) * STREET_SLOTS, NO_SEAT, np.int8)
        bettors = pd.Series(seat[raises], facts.round[raises])
        bettors = bettors[~bettors.index.duplicated(keep="last")]
        last_aggressor[bettors.index] = bettors
        lead = last_aggressor[facts.round - 1]
        self.may_continue = (seat == lead) & (facts.bettor == NO_SEAT) & facts.action("can_raise")
        self.faces_continuation = (facts.bettor == lead) & (facts.earlier_in_round(raises) == 1)

        # A check can only be a player's first action of a street, so their second answers a bet.
        turn = pd.Series(facts.turn)
        checks = np.zeros(len(facts.seats) * STREET_SLOTS, bool)
        checks[turn[facts.did("check")]] = True
        answers = np.flatnonzero(checks[turn] & ~facts.did("check"))
        self.has_checked = np.zeros(len(turn), bool)
        self.has_checked[answers[~turn[answers].duplicated()]] = True


def _is_in(categories: "pd.Series[Any]", wanted: tuple[str, ...]) -> Mask:
    codes = categories.cat.codes.to_numpy()
    found = np.zeros(len(codes), bool)
    for code in np.flatnonzero(categories.cat.categories.isin(wanted)):
        found |= codes == code
    return found


def _within(hands: "pd.Index[int]", rows: pd.DataFrame) -> tuple[pd.DataFrame, Ints]:
    positions = hands.get_indexer(pd.Index(rows["hand_key"]))
    if (positions < 0).any():
        rows, positions = rows[positions >= 0], positions[positions >= 0]
    return rows.reset_index(drop=True), positions
