"""Adding up counts, and turning them into rates."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from histools.core.money import decimal
from histools.stats.facts import Facts, Ints
from histools.stats.intervals import Clusters, wilson

# A rate with fewer chances than this is marked as thin wherever it is shown.
THIN_SAMPLE = 30
_PARTS_HELD = 16


def tally(rows: pd.DataFrame, keys: Sequence[str]) -> pd.DataFrame:
    """The sum of every other column, for each combination of the keys."""
    group = rows.groupby(list(keys), observed=True, sort=False).ngroup()
    if group.isna().any():
        return tally(rows[group.notna()], keys)
    ids = np.asarray(group, np.int64)
    firsts = first_of_each(ids)
    columns: dict[str, Any] = {}
    for key in keys:
        labels = rows[key].iloc[firsts].reset_index(drop=True)
        columns[key] = labels if labels.dtype.kind == "i" else labels.astype(object)
    # Several times faster than the grouped sum, for many narrow columns.
    for name in rows.columns.difference(list(keys), sort=False):
        values = rows[name].to_numpy()
        columns[name] = np.zeros(len(firsts), float if values.dtype.kind == "f" else np.int64)
        np.add.at(columns[name], ids, values.astype(columns[name].dtype, copy=False))
    return pd.DataFrame(columns)


def first_of_each(groups: Ints) -> Ints:
    """Where each first comes, of groups that are numbered as they appear."""
    return np.flatnonzero(np.diff(np.maximum.accumulate(groups), prepend=-1))


class RunningSum:
    """A running sum of tallies, which holds few of them at a time."""

    def __init__(self, keys: Sequence[str]) -> None:
        self._keys = keys
        self._parts: list[pd.DataFrame] = []

    def add(self, rows: pd.DataFrame) -> None:
        self._parts.append(tally(rows, self._keys))
        if len(self._parts) >= _PARTS_HELD:
            self._parts = [self.sum()]

    def sum(self) -> pd.DataFrame:
        """At least one part must have been added, if only an empty one."""
        parts = [part for part in self._parts if len(part)] or self._parts[:1]
        return tally(pd.concat(parts, ignore_index=True), self._keys)


def ratio(top: "pd.Series[Any]", bottom: "pd.Series[Any]") -> "pd.Series[float]":
    return top / np.where(bottom.to_numpy() > 0, bottom, np.nan)


def finish(sums: pd.DataFrame) -> pd.DataFrame:
    """Give each pair ``x_n``, ``x_of`` its rate and interval, and make ``x_cents`` a Decimal."""
    columns: dict[str, Any] = {}
    for name in sums.columns:
        if name.endswith("_n"):
            rate = name.removesuffix("_n")
            done, chances = sums[name], sums[f"{rate}_of"]
            columns |= {rate: ratio(done, chances), name: done, f"{rate}_of": chances}
            moments = [sums.get(f"{rate}#{part}") for part in Clusters._fields]
            clusters = None if moments[0] is None else Clusters(*moments)
            columns[f"{rate}_low"], columns[f"{rate}_high"] = wilson(done, chances, clusters)
        elif name.endswith("_cents"):
            columns[name.removesuffix("_cents")] = sums[name].map(decimal).astype(object)
        elif not name.endswith("_of") and "#" not in name:
            columns[name] = sums[name]
    return pd.DataFrame(columns, index=sums.index)


def labelled(facts: Facts, rows: pd.DataFrame, who: Sequence[str]) -> pd.DataFrame:
    """These rows of ``seats``, with the columns that say whose they are."""
    labels: dict[str, Any] = {
        name: facts.seats[name].array.take(rows.index.to_numpy()) for name in who
    }
    return pd.DataFrame(labels | {name: rows[name].to_numpy() for name in rows.columns}, copy=False)
