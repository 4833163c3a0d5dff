"""One batch's tables, joined once, with what many statistics need."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from histools.cards import RANKS, SUITS

Mask = NDArray[np.bool_]
Ints = NDArray[np.signedinteger[Any]]

# What a row of results belongs to. Names are per site, and currencies never add up.
WHO = ["site", "player", "game", "currency"]
NO_SEAT = -1
UNKNOWN = -1

_FROM_HANDS = [
    *("site", "hand_id", "game", "currency", "time", "dealt_in"),
    *("small_bet_cents", "big_bet_cents", "table_name"),
]
_SEATS = 128


def _lookup(letters: str) -> Ints:
    table = np.full(256, UNKNOWN, np.int8)
    table[list(letters.encode())] = range(len(letters))
    return table


_RANK_OF, _SUIT_OF = _lookup(RANKS), _lookup(SUITS)


def card_matrix(cards: "pd.Series[str]", width: int) -> tuple[Ints, Ints]:
    """The ranks and suits of the first ``width`` cards of each text, UNKNOWN where none."""
    letters = np.array(cards.to_numpy(object), f"S{3 * width}").view(np.uint8)
    letters = letters.reshape(len(cards), width, 3)
    return _RANK_OF[letters[:, :, 0]], _SUIT_OF[letters[:, :, 1]]


def ace_low(ranks: Ints) -> Ints:
    return np.where(ranks == UNKNOWN, UNKNOWN, (ranks + 1) % len(RANKS))


class Facts:
    """``seats`` has a row for each player in each hand, in seat order; ``actions`` is in order.

    Arrays run parallel to one of the two. ``actor`` leads from an action to its row of ``seats``.
    """

    def __init__(self, hands: pd.DataFrame, players: pd.DataFrame, actions: pd.DataFrame) -> None:
        self.hands = hands.reset_index(drop=True)
        index = pd.Index(hands["hand_key"])
        players, self.hand_of_seat = _within(index, players)
        self.actions, self.hand_of_action = _within(index, actions)
        joined = self.hands[_FROM_HANDS].take(self.hand_of_seat).reset_index(drop=True)
        self.seats = pd.concat([players, joined], axis=1)
        self.seats["bb"] = self.seats["net_cents"] / self.seats["big_bet_cents"]
        # Whom results are wanted for. The others are the field.
        self.selected: Mask = ~self.seats["anonymous"].to_numpy(bool)

    def seat(self, column: str) -> NDArray[Any]:
        return self.seats[column].to_numpy()

    def action(self, column: str) -> NDArray[Any]:
        return self.actions[column].to_numpy()

    def game_is(self, *games: str) -> Mask:
        return self.seats["game"].isin(games).to_numpy()

    def did(self, *names: str) -> Mask:
        return self.actions["action"].isin(names).to_numpy()

    @cached_property
    def actor(self) -> Ints:
        rows = np.zeros(len(self.hands) * _SEATS, np.int32)
        rows[self.hand_of_seat * _SEATS + self.seat("seat")] = np.arange(len(self.seats))
        return rows[self.hand_of_action * _SEATS + self.action("seat")]

    @cached_property
    def street(self) -> Ints:
        return self.action("street")

    @cached_property
    def round(self) -> Ints:
        """A number for each action's betting round. The previous street's is one less."""
        return self.hand_of_action * 8 + self.street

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

    def earlier_in_round(self, flags: Mask) -> Ints:
        """For each action, how many flagged ones came before it on its street."""
        before = np.cumsum(flags) - flags
        starts = np.flatnonzero(np.diff(self.round, prepend=-1))
        return before - np.repeat(before[starts], np.diff(starts, append=len(flags)))

    def by_seat(self, flags: Mask) -> Ints:
        """For each row of ``seats``, how many of its actions are flagged."""
        return np.bincount(self.actor[flags], minlength=len(self.seats))

    def by_hand(self, flags: Mask) -> Ints:
        return np.bincount(self.hand_of_action[flags], minlength=len(self.hands))

    def neighbours(self, rows: Ints) -> tuple[Ints, Mask]:
        """For these rows of ``seats``, the others of their hands, clockwise, and which exist."""
        size = self.seat("dealt_in")[rows, None].astype(np.int64)
        first = self.first_seat[self.hand_of_seat[rows], None]
        steps = np.arange(1, size.max(initial=2))
        return first + (rows[:, None] - first + steps) % size, steps < size


def _within(hands: "pd.Index[int]", rows: pd.DataFrame) -> tuple[pd.DataFrame, Ints]:
    positions = hands.get_indexer(pd.Index(rows["hand_key"]))
    if (positions < 0).any():
        rows, positions = rows[positions >= 0], positions[positions >= 0]
    return rows.reset_index(drop=True), positions
