"""How each player stood in a hand and at each decision, beyond what the tables state."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from histools.cards import LOW_RANKS
from histools.stats.facts import UNKNOWN, Facts, Ints, Mask, ace_low

ACTIONS = ("bring-in", "fold", "check", "call", "complete", "bet", "raise")
OUTCOMES = (
    "scoop",
    "scoop, no low",
    "both, shared",
    "high only",
    "low only",
    "quartered",
    "nothing",
)
# No street of limit stud gives a player more turns than this, unless the raises are uncapped.
_LONGEST_LINE = 6
_TURNS = len(ACTIONS) + 1


def threats(facts: Facts) -> Ints:
    """For each row of ``seats``: the better doors yet to act at its first turn, if known."""
    doors, acts = facts.board[0][:, 0], facts.street == 3
    opens = facts.by_seat(acts & facts.action("forced") & ~facts.did("fold")) > 0
    rows = np.flatnonzero((facts.by_seat(acts) > 0) & ~opens)
    others, exists = facts.neighbours(rows)
    # Everyone from the player up to the bring-in has yet to act, unless all-in from the ante.
    has_chips = facts.seat("stack_cents") > facts.seat("ante_cents")
    waiting = exists & (np.cumsum(opens[others] & exists, axis=1) == 0) & has_chips[others]
    own, theirs = doors[rows, None], doors[others]
    lower = ace_low(theirs) < ace_low(own)
    better = np.select(
        [facts.game_is(game)[rows, None] for game in ("razz", "stud8", "razz27")],
        [lower, lower & (ace_low(theirs) < LOW_RANKS), theirs < own],
        theirs > own,
    )
    known = (own[:, 0] != UNKNOWN) & ~(waiting & (theirs == UNKNOWN)).any(axis=1)
    counts = np.full(len(doors), UNKNOWN)
    counts[rows[known]] = (waiting & better).sum(axis=1)[known]
    return counts


def split_outcomes(facts: Facts) -> Ints:
    """For each row of ``seats``, its place in OUTCOMES, if it was in a Hi/Lo showdown."""
    high, low = facts.seat("high_share"), facts.seat("low_share")
    no_low = np.isnan(low)
    share = np.where(no_low, high, (high + low) / 2)
    kinds = [
        (share == 1) & ~no_low,
        share == 1,
        (high > 0) & (low > 0),
        (high > 0) & (share >= 0.5),
        low == 1,
        share > 0,
        share == 0,
    ]
    return np.where(
        facts.game_is("stud8"), np.select(kinds, range(len(OUTCOMES)), UNKNOWN), UNKNOWN
    )


class Lines:
    """What each player did on each street, as in ``check-raise``."""

    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        turn = facts.actor * 8 + facts.street
        action = np.select([facts.did(name) for name in ACTIONS], range(len(ACTIONS)))
        order = np.argsort(turn, kind="stable")
        again = np.zeros(len(turn), bool)
        again[1:] = turn[order][1:] == turn[order][:-1]
        # For each action, the player's one before it on that street.
        self.previous = np.full(len(turn), UNKNOWN)
        self.previous[order[again]] = action[order][np.flatnonzero(again) - 1]
        starts = np.flatnonzero(~again)
        place = np.arange(len(turn)) - np.repeat(starts, np.diff(starts, append=len(turn)))
        digits = (
            (action[order] + 1)
            * _TURNS ** np.minimum(place, _LONGEST_LINE)
            * (place < _LONGEST_LINE)
        )
        self._codes = np.bincount(turn[order], digits, len(facts.seats) * 8).astype(np.int64)
        self._turn = turn

    def of_seats(self, street: int) -> pd.Categorical:
        return _in_words(self._codes[street::8])

    def of_actions(self) -> pd.Categorical:
        return _in_words(self._codes[self._turn])


def _in_words(codes: Ints) -> pd.Categorical:
    def words(code: int) -> str:
        digits = (code // _TURNS**place % _TURNS for place in range(_LONGEST_LINE))
        return "-".join(ACTIONS[digit - 1] for digit in digits if digit)

    places, distinct = pd.factorize(np.where(codes > 0, codes, np.nan))
    return pd.Categorical.from_codes(
        places, pd.Index([words(int(c)) for c in distinct], dtype=object)
    )


def rivals(facts: Facts) -> Ints:
    """For each row of ``seats``, the row of the opponent who won most, or else stayed longest."""
    last_action = np.zeros(len(facts.seats), np.int64)
    last_action[facts.actor] = np.arange(len(facts.actor))
    keys = (last_action, facts.seat("showdown"), facts.seat("won_cents"), facts.hand_of_seat)
    order = np.lexsort(keys)
    end = (facts.first_seat[facts.hand_of_seat] + facts.seat("dealt_in")).astype(np.int64)
    foremost = order[end - 1]
    return np.asarray(np.where(foremost == np.arange(len(order)), order[end - 2], foremost))


def result_from(facts: Facts, actions: Mask | None) -> NDArray[np.float64]:
    """For each row of ``seats``, in big bets: its result from the first of these actions on.

    One without such an action has nothing left to put in, and so gains all that it wins.
    """
    cents: NDArray[Any] = facts.seat("won_cents").copy()
    rows = np.flatnonzero([] if actions is None else actions)[::-1]
    cents[facts.actor[rows]] = facts.onward_cents[rows]
    return np.asarray(cents / facts.seat("big_bet_cents"))
