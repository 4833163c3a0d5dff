"""Leaks to plant. Their situations are told from an arena's arrays, apart from the product's."""

from typing import NamedTuple

import numpy as np

from benchmarks.review.players import Flaw, Lapse
from histools.core.model import MAIN_GAMES
from histools.engine import shapes
from histools.engine.arena import CALL, FOLD, RAISE, Arena, Flags
from histools.engine.features import Scene
from histools.odds.evaluator import suits_of
from histools.study.coaching.habits import Habit

# Everyone errs a little in every way, and a leak must stand out from that.
ORDINARY = Flaw(
    [
        Lapse(FOLD, CALL, 0.04),
        Lapse(CALL, FOLD, 0.04),
        Lapse(CALL, RAISE, 0.04),
        Lapse(RAISE, CALL, 0.08),
    ]
)
_SHARE = 0.7
_CHOICES = {FOLD: ("fold",), CALL: ("call", "check"), RAISE: ("complete", "bet", "raise")}


class Planted(NamedTuple):
    games: tuple[str, ...]
    street: int
    # Whether there is a bet to match, the bring-in aside.
    facing: bool
    due: int
    made: int
    # At most so many different cards of eight or under, and how a habit may say that.
    most_lows: int = 7
    holdings: tuple[str, ...] = ()

    @property
    def flaw(self) -> Flaw:
        return Flaw([*ORDINARY.lapses, Lapse(self.due, self.made, _SHARE, self._arises)])

    def _arises(self, arena: Arena, _: Scene) -> Flags:
        ranks = shapes.ranks_of(suits_of(arena.cards.take(arena.places(arena.actor))))
        lows = shapes.COUNT.take(shapes.ace_low(ranks.once) & shapes.EIGHT_OR_LOWER)
        is_there = (arena.street == self.street) & (
            (arena.aggressor >= 0) & (arena.bets > 0) == self.facing
        )
        return np.asarray(is_there & (lows <= self.most_lows))

    def is_named_by(self, habit: Habit) -> bool:
        """The game, the street, the bet faced, the choice, its direction, and any cards."""
        found = habit.pattern
        return (
            found.game in self.games
            and (found.street, found.facing) == (self.street, self.facing)
            and found.action in _CHOICES[self.made]
            and (found.action != "call" or found.is_meek == (self.due == RAISE))
            and (not self.holdings or found.holding in self.holdings)
        )


LEAKS = {
    "Razz: calls on fifth with two bad cards": Planted(
        ("razz",), 5, True, FOLD, CALL, 3, ("two bad cards or more",)
    ),
    "Hi/Lo: calls a completion with one low card": Planted(
        ("stud8",), 3, True, FOLD, CALL, 1, ("no pair and no draw", "a high pair")
    ),
    "Stud: completes with what should fold": Planted(("stud",), 3, False, FOLD, RAISE),
    "Stud: folds on fourth": Planted(("stud",), 4, True, CALL, FOLD),
    "Razz: folds to a completion": Planted(("razz",), 3, True, CALL, FOLD),
    "calls a completion with anything": Planted(MAIN_GAMES, 3, True, FOLD, CALL),
    "chases on fourth": Planted(MAIN_GAMES, 4, True, FOLD, CALL),
    "folds on sixth": Planted(MAIN_GAMES, 6, True, CALL, FOLD),
    "raises on fifth": Planted(MAIN_GAMES, 5, True, CALL, RAISE),
    "does not bet on seventh": Planted(MAIN_GAMES, 7, False, RAISE, CALL),
}
