"""Every statistic of the standard set, declared once: its counts, its name and its wording.

The tables, the leaks, the report, the fields of expressions and the manual all come from here.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from histools.rules.observation import AGGRESSIVE
from histools.stats.facts import Facts, Mask
from histools.stats.intervals import mean_interval
from histools.stats.rates import Rate, each_time, once, rate_columns
from histools.stats.tally import finish, ratio

LATER_STREETS = {4: "4th", 5: "5th", 6: "6th", 7: "7th"}


class Play(NamedTuple):
    """A choice that a statistic counts, as the engine's judgements tell it."""

    # How it reads after a name.
    words: str
    streets: Sequence[int]
    actions: tuple[str, ...]
    # Whether there is a bet to match. None for either.
    facing: bool | None = None


class Statistic(NamedTuple):
    name: str
    # For a heading or a tile.
    label: str
    # What counts as doing it, and what as a chance to.
    done: str
    chances: str
    measure: Callable[[Facts], Rate]
    # If it is a choice and not an outcome. Leaks look only at these.
    play: Play | None = None
    # Expressions for the hands in which it was done and could be, if no field has its name.
    where: tuple[str, str] | None = None


def _raises_third(facts: Facts, bets: int) -> Rate:
    faced = facts.third.choice & (facts.action("bets") == bets) & facts.action("can_raise")
    return once(facts, facts.aggressive, faced)


def _folds_to_steal(facts: Facts) -> Rate:
    stolen = (facts.by_hand(facts.third.steals) > 0)[facts.hand_of_action]
    return once(facts, facts.did("fold"), facts.third.defends & stolen)


def _saw(facts: Facts, street: int) -> Rate:
    exists = ~facts.game_is("stud5") if street == 7 else np.ones(len(facts.seats), bool)
    return Rate(facts.seat("last_street") >= street, exists)


def _aggression(facts: Facts, streets: Mask) -> Rate:
    return each_time(facts, facts.aggressive, (facts.voluntary | facts.did("fold")) & streets)


def _after_fourth(facts: Facts, outcome: Mask) -> Rate:
    saw_fourth, later = facts.seat("last_street") >= 4, facts.street > 3
    return Rate(outcome & saw_fourth, saw_fourth, later, later)


def _is_ahead(facts: Facts) -> Mask:
    return facts.seat("net_cents") > 0


def _on_each_street(declare: Callable[[int, str], Statistic]) -> list[Statistic]:
    return [declare(street, name) for street, name in LATER_STREETS.items()]


_THIRD = "Had a decision on third street, other than posting the bring-in"

_LATER, _STAYS = tuple(LATER_STREETS), ("call", *AGGRESSIVE)

_DECLARED = [
    Statistic(
        "vpip",
        "Enters",
        "Put chips in by choice on third street",
        _THIRD,
        lambda f: once(f, f.voluntary, f.third.choice),
        Play("enters the pot on third street", [3], _STAYS),
    ),
    Statistic(
        "raise_3rd",
        "Raises 3rd",
        "Completed, raised or opened for the full bet",
        _THIRD,
        lambda f: once(f, f.aggressive, f.third.choice),
        Play("completes or raises on third street", [3], AGGRESSIVE),
    ),
    Statistic(
        "limp",
        "Limps",
        "Called",
        "Faced only the bring-in",
        lambda f: once(f, f.did("call"), f.third.faces_bring_in),
        Play("just calls the bring-in", [3], ("call",), facing=False),
    ),
    Statistic(
        "reraise_3rd",
        "Reraises",
        "Raised",
        "Faced exactly a completion",
        lambda f: _raises_third(f, 1),
        Play("raises a completion", [3], ("raise",), facing=True),
    ),
    Statistic(
        "three_bet",
        "Three-bets",
        "Raised",
        "Faced exactly two bets on third street",
        lambda f: _raises_third(f, 2),
        Play("makes it three bets on third street", [3], ("raise",), facing=True),
    ),
    Statistic(
        "steal",
        "Steals",
        "Completed",
        "Was folded to, with at most three to act, the bring-in included",
        lambda f: once(f, f.aggressive, f.third.steal_spot),
        Play("tries to steal the antes", [3], AGGRESSIVE, facing=False),
    ),
    Statistic(
        "steal_success",
        "Steal wins",
        "Won at once",
        "Tried to steal",
        lambda f: once(f, f.third.wins_at_once, f.third.steals),
    ),
    Statistic(
        "fold_to_steal",
        "Folds to a steal",
        "Folded",
        "Had brought in, and faced a steal with nobody else in",
        _folds_to_steal,
        Play("folds the bring-in to a steal", [3], ("fold",), facing=True),
    ),
    *_on_each_street(
        lambda street, name: Statistic(
            f"saw_{name}",
            f"Sees {name}",
            f"Was dealt {name} street, all-in or not",
            "Was dealt in",
            lambda f: _saw(f, street),
        )
    ),
    *_on_each_street(
        lambda street, name: Statistic(
            f"cbet_{name}",
            f"Keeps betting {name}",
            f"Bet on {name} street",
            "Made the previous street's last bet, and acted before any other bet",
            lambda f: once(f, f.aggressive, f.later.may_continue & (f.street == street)),
            Play(f"keeps betting on {name} street", [street], ("bet",), facing=False),
        )
    ),
    *_on_each_street(
        lambda street, name: Statistic(
            f"fold_to_cbet_{name}",
            f"Gives up {name}",
            f"Folded on {name} street",
            "Faced such a continued bet, unraised",
            lambda f: once(f, f.did("fold"), f.later.faces_continuation & (f.street == street)),
            Play(f"folds to a continued bet on {name} street", [street], ("fold",), facing=True),
        )
    ),
    Statistic(
        "check_raise",
        "Check-raises",
        "Raised",
        "Checked, then faced a bet",
        lambda f: each_time(f, f.aggressive, f.later.has_checked & f.action("can_raise")),
        Play("check-raises", _LATER, ("raise",), facing=True),
    ),
    Statistic(
        "aggression",
        "Aggression",
        "Bet or raised, from fourth street on",
        "Bet, raised, called or folded there",
        lambda f: _aggression(f, f.street > 3),
        Play("bets or raises after third street", _LATER, AGGRESSIVE),
    ),
    *_on_each_street(
        lambda street, name: Statistic(
            f"aggression_{name}",
            f"Aggression {name}",
            f"Bet or raised on {name} street",
            "Bet, raised, called or folded there",
            lambda f: _aggression(f, f.street == street),
        )
    ),
    Statistic(
        "wtsd",
        "To showdown",
        "Was still in at a showdown",
        "Saw fourth street",
        lambda f: _after_fourth(f, f.seat("showdown")),
        Play("goes on from fourth street to the showdown", _LATER, _STAYS, facing=True),
    ),
    Statistic(
        "wsd",
        "Ahead at showdown",
        "Ended with a net above zero",
        "Was in a showdown",
        lambda f: Rate(_is_ahead(f) & f.seat("showdown"), f.seat("showdown")),
    ),
    Statistic(
        "wwsf",
        "Ahead after 4th",
        "Ended with a net above zero",
        "Saw fourth street",
        lambda f: _after_fourth(f, _is_ahead(f)),
    ),
]
STATISTICS = {statistic.name: statistic for statistic in _DECLARED}

# Not in the standard set, but an analysis of its own, and compared for leaks.
CHASE = Statistic(
    "chase",
    "Chases",
    "Called",
    "Faced a bet on fifth street with a worse board than the bettor's",
    lambda f: each_time(f, f.did("call"), f.trails & (f.street == 5)),
    Play("calls on fifth street with the worse board", [5], ("call",), facing=True),
    ("5th(trails and action = call)", "5th(trails)"),
)


def counts(facts: Facts) -> dict[str, NDArray[Any]]:
    """Everything that adds up, for each row of ``seats``."""
    net, bb = facts.seat("net_cents"), facts.seat("bb")
    return {
        "hands": np.ones(len(net), bool),
        "net_cents": net,
        "showdown_net_cents": net * facts.seat("showdown"),
        "non_showdown_net_cents": net * ~facts.seat("showdown"),
        "net_bb": bb,
        "bb_squared": bb**2,
        "calls": facts.by_seat(facts.did("call") & (facts.street > 3)),
        **rate_columns({name: statistic.measure(facts) for name, statistic in STATISTICS.items()}),
    }


def summarise(sums: pd.DataFrame) -> pd.DataFrame:
    """From the sums of ``counts``, after ``hero``, to the columns that users see."""
    mean = mean_interval(sums["net_bb"], sums["bb_squared"], sums["hands"])
    results = {
        "bb_per_100": 100 * mean.mean,
        "bb_per_100_low": 100 * mean.low,
        "bb_per_100_high": 100 * mean.high,
        "sd_per_100": 10 * mean.deviation,
        "aggression_factor": ratio(sums["aggression_n"], sums["calls"]),
    }
    table = finish(sums.assign(hero=sums["hero"] > 0))
    first, rest = table.loc[:, :"net_bb"], table.loc[:, "vpip":]
    return pd.concat([first, pd.DataFrame(results, table.index), rest], axis=1)
