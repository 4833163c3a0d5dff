"""Whole tables of statistics, from any number of batches."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import pandas as pd

from histools.stats import analyses, groups, standard
from histools.stats.facts import WHO, Facts
from histools.stats.filters import Names, known, names
from histools.stats.tally import RunningSum

# Gives the batches anew each time. There is always at least one, if only an empty one.
Batches = Callable[[], Iterable[Facts]]

GROUP_NAMES = [*groups.GROUPS, "session"]
_POOLED = ["game", "currency"]


def labelled(facts: Facts, rows: pd.DataFrame, who: Sequence[str]) -> pd.DataFrame:
    """These rows of ``seats``, with the columns that say whose they are."""
    labels: dict[str, Any] = {
        name: facts.seats[name].array.take(rows.index.to_numpy()) for name in who
    }
    return pd.DataFrame(labels | {name: rows[name].to_numpy() for name in rows.columns}, copy=False)


def player_stats(batches: Batches, by: Names = None, *, pooled: bool = False) -> pd.DataFrame:
    spelt = [name.replace("-", "_").replace("door_card", "door") for name in names(by)]
    by = list(dict.fromkeys(known(spelt, GROUP_NAMES, "a way to group")))
    label = {n: groups.by_session(batches()) if n == "session" else groups.GROUPS[n] for n in by}
    who = _POOLED if pooled else WHO
    total = RunningSum([*who, *by])
    for facts in batches():
        rows = standard.counts(facts)
        for name, of in label.items():
            rows[name] = of(facts)
        total.add(labelled(facts, rows if facts.selected.all() else rows[facts.selected], who))
    sums = total.sum()
    sums["_volume"] = -sums.groupby(who)["hands"].transform("sum")
    sums = sums.sort_values(["_volume", *who, *by], key=groups.sort_key, ignore_index=True)
    return standard.summarise(sums.drop(columns="_volume"))


def analyse(batches: Batches, name: str, *, pooled: bool = False) -> pd.DataFrame:
    analysis = analyses.ANALYSES[known(name, analyses.ANALYSES, "an analysis")[0]]
    who = _POOLED if pooled else WHO
    parts = (labelled(facts, analysis.rows(facts), who) for facts in batches())
    return analyses.summarise(analysis, RunningSum([*who, *analysis.keys], parts).sum(), who)
