"""Counting how often a player did something, of the chances that they had."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from histools.stats.facts import Facts, Ints, Mask
from histools.stats.intervals import Clusters


class Rate(NamedTuple):
    """Times done and chances, for each row of ``seats``. Masks mean at most once a hand."""

    done: Ints | Mask
    chances: Ints | Mask
    # The same as masks over the actions, where the rate is about decisions.
    taken: Mask | None = None
    offered: Mask | None = None


def each_time(facts: Facts, done: Mask, chance: Mask) -> Rate:
    return Rate(facts.by_seat(done & chance), facts.by_seat(chance), done & chance, chance)


def once(facts: Facts, done: Mask, chance: Mask) -> Rate:
    rate = each_time(facts, done, chance)
    return rate._replace(done=rate.done > 0, chances=rate.chances > 0)


def rate_columns(named: dict[str, Rate]) -> dict[str, Ints | Mask]:
    """Columns that add up. ``tally.finish`` turns their sums into rates and intervals."""
    columns: dict[str, Ints | Mask] = {}
    for name, (done, chances, _, _) in named.items():
        columns |= {f"{name}_n": done, f"{name}_of": chances}
        if chances.dtype != np.bool_:
            moments = Clusters(chances > 0, done * done, done * chances, chances * chances)
            columns |= {f"{name}#{part}": values for part, values in moments._asdict().items()}
    return columns


def result_from(facts: Facts, actions: Mask | None) -> NDArray[np.float64]:
    """For each row of ``seats``, in big bets: its result from the first of these actions on.

    One without such an action has nothing left to put in, and so gains all that it wins.
    """
    cents: NDArray[Any] = facts.seat("won_cents").copy()
    rows = np.flatnonzero([] if actions is None else actions)[::-1]
    cents[facts.actor[rows]] = facts.onward_cents[rows]
    return np.asarray(cents / facts.seat("big_bet_cents"))
