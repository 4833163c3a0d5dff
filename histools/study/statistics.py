"""The standard set, the analyses and the leaks, for the chosen players."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from histools.query.deriving import TOTALS_BY
from histools.query.fields import FIELDS
from histools.query.filters import Names, is_one_of, known
from histools.query.groups import Groups, to_frame
from histools.query.sql import Sql, is_in_totals
from histools.query.view import View
from histools.stats import analyses, catalogue
from histools.stats.facts import WHO
from histools.stats.leaks import LeakFinder, Leaks
from histools.stats.tally import RunningSum, labelled
from histools.text import counted

_POOLED = ["game", "currency"]


def sums(view: View, groups: Groups | None = None, *, pooled: bool = False) -> pd.DataFrame:
    """The catalogue's counts, added up for each player or ``pooled``, in no order."""
    who, predicate = _POOLED if pooled else WHO, view.filter.predicate(anonymous_too=pooled)
    by = groups or Groups()

    def question(sql: Sql) -> pa.Table:
        schema = sql.run(f"select * from {sql.table('totals')} limit 0").schema
        counts = [column for column in schema if column.name not in TOTALS_BY]
        site, player = sql.who()
        columns = ", ".join(f's."{name}"' for name in [*_POOLED, *(c.name for c in counts)])
        columns += f", {site} as site, {player} as player, {sql.column(FIELDS['you'])} as hero"
        totals = ", ".join(
            f'sum("{c.name}")::{"double" if c.type == pa.float64() else "bigint"} as "{c.name}"'
            for c in counts
        )
        table = "totals" if is_in_totals(predicate, by.fields) else "seats"
        keys, rows = ", ".join([*who, *by.columns]), by.of_hands(sql, columns, table, predicate)
        return sql.run(
            f"select {keys}, max(hero)::bigint as hero, {totals} from ({rows}) group by all"
        )

    return to_frame(view.ask(question, predicate)).astype(dict.fromkeys(who, object))


def standard_set(view: View, by: Names = None, *, pooled: bool = False) -> pd.DataFrame:
    """The most-seen come first."""
    who = _POOLED if pooled else WHO
    groups = Groups(by, who)
    table = catalogue.summarise(sums(view, groups, pooled=pooled))
    table["rarity"] = -table.groupby(who)["hands"].transform("sum")
    return groups.labelled(table, ["rarity", *who]).drop(columns="rarity")


def analysis(view: View, name: str, by: Names = None, *, pooled: bool = False) -> pd.DataFrame:
    chosen = analyses.ANALYSES[known(name, analyses.ANALYSES, "an analysis")[0]]
    who = _POOLED if pooled else WHO
    groups = Groups(by, [*who, *chosen.keys])
    # A group's values may be missing or of any type, so a number stands in for them.
    numbers: dict[tuple[Any, ...], int] = {}
    total, unrecorded = RunningSum([*who, "group", *chosen.keys]), RunningSum(who)
    for facts, values in view.labelled(groups, pooled=pooled):
        rows = chosen.rows(facts).assign(group=0)
        if groups.fields:
            group = [numbers.setdefault(v, len(numbers)) for v in values.itertuples(False, None)]
            of_rows = pd.Series(group, values.index, np.int64, "group")
            rows = rows.drop(columns="group").join(of_rows, how="inner")
        total.add(labelled(facts, rows, who))
        if chosen.needs_own_cards:
            unrecorded.add(labelled(facts, analyses.unrecorded(facts), who))
    table = analyses.summarise(chosen, total.sum(), [*who, "group"])
    if chosen.needs_own_cards:
        table = table.merge(unrecorded.sum(), "left", who)
    for place, column in enumerate(groups.columns):
        value_of = [values[place] for values in numbers]
        in_rows = [value_of[number] for number in table["group"]]
        table.insert(len(who) + place, column, pd.Series(in_rows, table.index, object))
    return groups.labelled(table.drop(columns="group"), who)


def regulars(view: View, least_hands: int) -> View:
    """Only the players who have so many hands in some game."""
    if not least_hands:
        return view
    table = sums(view.narrowed(aliases=False))
    names = sorted(set(table.loc[table["hands"] >= least_hands, "player"]))
    return view.where(is_one_of("player", *names, text=f"{counted(least_hands, 'hand')} or more"))


def leaks(view: View) -> Leaks:
    return LeakFinder(view.of_you_unless_chosen().facts(whole_field=True)).result()
