"""How well a player plays, whether that is changing, and what luck had to do with the result."""

from math import sqrt
from typing import NamedTuple

import numpy as np
import pandas as pd

from histools.core.model import GAME_NAMES
from histools.core.text import counted
from histools.query.fields import STREETS
from histools.query.groups import Groups
from histools.query.periods import moment_at
from histools.query.view import View
from histools.stats.intervals import Z_95
from histools.study.coaching.error_rates import OWN_CARDS, error_sums, rate_columns

_MOST_STRETCHES, _HANDS_A_STRETCH = 6, 150
# One cause is named only if it cost so many times what the other did.
_CLEARLY = 2
# In big bets, about a third of one hand's standard deviation.
_ORDINARY_LUCK = 0.4


class ErrorRate(NamedTuple):
    """In big bets per 100 hands, with its 95% interval."""

    label: str
    # An expression for the hands with the mistakes.
    where: str
    hands: int
    rate: float
    low: float
    high: float

    def __str__(self) -> str:
        return (
            f"The error rate is {self.rate:.1f} big bets per 100 hands, 95% between "
            f"{self.low:.1f} and {self.high:.1f}."
        )


class Account(NamedTuple):
    """Of some judged hands, in big bets."""

    hands: int
    net_bb: float
    luck_bb: float
    lost_bb: float

    @property
    def answer(self) -> str:
        """To "did I play badly, or run badly?"."""
        unlucky, lost = -self.luck_bb, self.lost_bb
        if self.net_bb >= 0:
            if abs(unlucky) < _ORDINARY_LUCK * sqrt(self.hands):
                return "Ran about as usual"
            return "Ran well" if unlucky < 0 else "Came through despite the cards"
        # The rest is the rake, and what the opponents held and did.
        if max(unlucky, 0) + lost < -self.net_bb / 2:
            return "Neither luck nor mistakes explain most of the loss"
        if unlucky > _CLEARLY * lost:
            return "Ran badly"
        return "Mistakes cost more than luck" if lost > _CLEARLY * unlucky else "Some of each"

    @property
    def figures(self) -> str:
        cards = f"{'cost' if self.luck_bb < 0 else 'gave'} {abs(self.luck_bb):,.1f} big bets"
        mistakes = (
            f"mistakes cost about {self.lost_bb:,.1f}" if self.lost_bb else "no mistake shows"
        )
        return (
            f"in {counted(self.hands, 'judged hand')} the cards {cards}, and {mistakes}. Without "
            f"luck, {self.net_bb:+z,.1f} would be {self.net_bb - self.luck_bb:+z,.1f}."
        )

    def __str__(self) -> str:
        return f"{self.answer}: {self.figures}"


class Progress(NamedTuple):
    account: Account
    total: ErrorRate
    games: list[ErrorRate]
    streets: list[ErrorRate]
    # Runs of whole days, the oldest first.
    stretches: list[ErrorRate]
    trend: str


def account(view: View) -> Account | None:
    """None if no hand is judged."""
    sums = error_sums(view, Groups())
    return _account(sums) if len(sums) else None


def progress(view: View) -> Progress | None:
    """Of the chosen players taken as one. None if no hand is judged."""
    sums = error_sums(view, Groups(["game", "day"]))
    if sums.empty:
        return None
    games = sorted(sums.groupby("g0"), key=lambda item: -item[1]["hands"].sum())
    streets = error_sums(view, Groups("street")).sort_values("g0")
    days = sums.dropna(subset="g1").drop(columns="g0").groupby("g1").sum()
    return Progress(
        _account(sums),
        _rate(sums, "All", ""),
        [_rate(own, GAME_NAMES[str(game)], f"game = {game}") for game, own in games],
        [_rate(streets[streets["g0"] == n], f"{STREETS[n]} street", "", n) for n in streets["g0"]],
        list(map(_stretch, _parted(days, _MOST_STRETCHES))),
        _trend(_parted(days, 2)),
    )


def _account(sums: pd.DataFrame) -> Account:
    return Account(int(sums["hands"].sum()), *(float(sums[n].sum()) for n in Account._fields[1:]))


def _rate(sums: pd.DataFrame, label: str, where: str, street: int | None = None) -> ErrorRate:
    lost, squares, hands = (sums[name].sum() for name in ("lost_bb", "squares", "hands"))
    ends = map(float, rate_columns(lost, squares, hands).values())
    clause = f"{STREETS[street] if street else 'any'}(grade >= mistake)"
    return ErrorRate(
        label, " and ".join(filter(None, [where, OWN_CARDS, clause])), int(hands), *ends
    )


def _parted(days: pd.DataFrame, most: int) -> list[pd.DataFrame]:
    """Into runs with about as many hands each, if there are hands for two."""
    hands = days["hands"].to_numpy(np.int64)
    count = min(most, hands.sum() // _HANDS_A_STRETCH)
    middles = (2 * hands.cumsum() - hands) * count // max(2 * hands.sum(), 1)
    parts = [days[middles == place] for place in np.unique(middles)]
    return parts if parts[1:] else []


def _stretch(days: pd.DataFrame) -> ErrorRate:
    first, last = (moment_at(int(days.index[place])).date() for place in (0, -1))
    where = f"date >= {first} and date <= {last}"
    return _rate(days, f"From {first.day} {first:%b %Y}", where)


def _trend(halves: list[pd.DataFrame]) -> str:
    if not halves:
        return "It takes more hands, on more than one day, to tell whether that is changing."
    before, since = map(_stretch, halves)
    error = 100 * sqrt(sum(half["squares"].sum() / half["hands"].sum() ** 2 for half in halves))
    day = since.label.removeprefix("From ")
    figures = f"{since.rate:.1f} since {day}, and {before.rate:.1f} before"
    if abs(since.rate - before.rate) <= Z_95 * error:
        return f"No clear change: {figures}."
    return f"{'Improving' if since.rate < before.rate else 'Getting worse'}: {figures}."
