"""What each player did on each street, as in ``check-raise``."""

import numpy as np
import pandas as pd

from histools.stats.facts import STREET_SLOTS, UNKNOWN, Facts, Ints

ACTIONS = ("bring-in", "fold", "check", "call", "complete", "bet", "raise")
# No street of limit stud gives a player more turns than this, unless the raises are uncapped.
_LONGEST_LINE = 6
_TURNS = len(ACTIONS) + 1
# What an action counts for at each place in its line.
_WORTH = np.array([*(_TURNS**place for place in range(_LONGEST_LINE)), 0])


class Lines:
    def __init__(self, facts: Facts) -> None:
        turn = facts.turn
        action = np.select([facts.did(name) for name in ACTIONS], range(len(ACTIONS)))
        order = np.argsort(turn, kind="stable")
        again = np.zeros(len(turn), bool)
        again[1:] = turn[order][1:] == turn[order][:-1]
        # For each action, the player's one before it on that street.
        self.previous = np.full(len(turn), UNKNOWN)
        self.previous[order[again]] = action[order][np.flatnonzero(again) - 1]
        starts = np.flatnonzero(~again)
        place = np.arange(len(turn)) - np.repeat(starts, np.diff(starts, append=len(turn)))
        digits = (action[order] + 1) * _WORTH.take(place, mode="clip")
        codes = np.bincount(turn[order], digits, len(facts.seats) * STREET_SLOTS)
        self._codes = codes.astype(np.int64)
        self._turn = turn

    def of_seats(self, street: int) -> pd.Categorical:
        return _in_words(self._codes[street::STREET_SLOTS])

    def of_actions(self) -> pd.Categorical:
        return _in_words(self._codes[self._turn])


def _in_words(codes: Ints) -> pd.Categorical:
    def words(code: int) -> str:
        digits = (code // _TURNS**place % _TURNS for place in range(_LONGEST_LINE))
        return "-".join(ACTIONS[digit - 1] for digit in digits if digit)

    places, has_acted = np.full(len(codes), UNKNOWN, np.int32), np.flatnonzero(codes)
    places[has_acted], distinct = pd.factorize(codes[has_acted])
    return pd.Categorical.from_codes(
        places, pd.Index([words(int(c)) for c in distinct], dtype=object)
    )
