"""The standard set and the analyses, for the chosen players."""

from collections.abc import Iterable
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd

from histools.core.text import counted
from histools.query.derived_tables import AMOUNTS, count_names
from histools.query.fields import FIELDS
from histools.query.filters import Names, is_one_of, known
from histools.query.groups import Groups, to_frame
from histools.query.sql import NAME_PLAYERS, is_in_totals
from histools.query.view import View
from histools.stats import analyses, catalogue
from histools.stats.facts import UNKNOWN_CURRENCY, WHO
from histools.stats.tally import RunningSum, labelled
from histools.store.batch import steady
from histools.study.luck import all_in_luck
from histools.study.people import one_person

_POOLED = ["game", "currency"]


@steady
def sums(view: View, groups: Groups | None = None, *, pooled: bool = False) -> pd.DataFrame:
    """The catalogue's counts, added up for each player or ``pooled``, in no order."""
    who, by = _POOLED if pooled else WHO, groups or Groups()
    sql = view.sql(view.filter.predicate(anonymous_too=pooled))
    keys, you = ", ".join([*who, *by.columns]), sql.column(FIELDS["you"])
    site, player = sql.who()
    labels = f"{site} as site, {player} as player, s.game, s.currency, {you} as hero"
    if is_in_totals(sql.about, by.fields):
        rows = by.of_hands(sql, f"{labels}, {_each('s.{}', count_names())}", "totals")
        found = sql.run(f"select {keys}, {_sums('{}')} from ({rows}) group by all")
    else:
        # Seats with one tally are counted first, so that it is multiplied out only once.
        amounts = ", ".join(f"{value} as {name}" for name, value in AMOUNTS.items())
        rows = by.of_hands(sql, f"{labels}, s.tally, {amounts}", "seats")
        # Left to itself, the database would hold every tally in memory, however few are wanted.
        wanted = sql.tallies("tally in (select tally from counted)")
        found = sql.run(f"""
            with counted as materialized (
                select {keys}, hero, tally, count(*) as times, {_each("sum({0}) as {0}", AMOUNTS)}
                from ({rows}) group by all)
            select {keys}, {_sums("{} * times")}
            from counted join {wanted} using (tally) group by all""")
    table = to_frame(found)
    # Asked of the whole table, astype would take its hundred columns apart.
    table[who] = table[who].astype(object)
    return table


def _each(form: str, names: Iterable[str]) -> str:
    return ", ".join(form.format(f'"{name}"') for name in names)


def _sums(of_count: str) -> str:
    """The database would widen whole numbers to a type that pandas takes for a float."""
    sums = ["max(hero)::bigint as hero"]
    for name in count_names():
        value = ("{}" if name in AMOUNTS else of_count).format(f'"{name}"')
        kind = "double" if name in ("net_bb", "bb_squared") else "bigint"
        sums.append(f'sum({value})::{kind} as "{name}"')
    return ", ".join(sums)


def whose_rows(view: View, *, pooled: bool) -> View:
    """Rows keep owners apart, unless they are pooled."""
    return one_person(view) if pooled and view.filter.hero else view


def _in_rows(view: View, by: Names, pooled: bool) -> View:
    """A breakdown by site parts a person's sites. So does one by a name, which sites may share."""
    if pooled:
        return whose_rows(view, pooled=True)
    fields = {field.name for field in Groups(by).fields}
    return view.narrowed(apart="site") if fields & {"site", *NAME_PLAYERS} - {"player"} else view


def standard_set(view: View, by: Names = None, *, pooled: bool = False) -> pd.DataFrame:
    """The most-seen come first."""
    who = _POOLED if pooled else WHO
    groups = Groups(by, who)
    table = catalogue.summarise(sums(_in_rows(view, by, pooled), groups, pooled=pooled))
    if pooled:
        table = _without_mixed_money(view, table)
    table["rarity"] = -table.groupby(who)["hands"].transform("sum")
    return groups.labelled(table, ["rarity", *who]).drop(columns="rarity")


def _without_mixed_money(view: View, pooled: pd.DataFrame) -> pd.DataFrame:
    """Two sites' unnamed currencies need not be the same, so only their big bets add up."""
    is_unknown = pooled["currency"] == UNKNOWN_CURRENCY
    if not is_unknown.any():
        return pooled
    rows = sums(whose_rows(view, pooled=True).where(is_one_of("currency", UNKNOWN_CURRENCY)))
    sites = rows.groupby("game")["site"].nunique()
    is_mixed = is_unknown & pooled["game"].isin(sites[sites > 1].index)
    money = [name for name in pooled if isinstance(pooled[name].iloc[0], Decimal)]
    pooled.loc[is_mixed, money] = None
    return pooled


def analysis(view: View, name: str, by: Names = None, *, pooled: bool = False) -> pd.DataFrame:
    chosen = analyses.ANALYSES[known(name, analyses.ANALYSES, "an analysis")[0]]
    who = _POOLED if pooled else WHO
    groups = Groups(by, [*who, *chosen.keys])
    # A group's values may be missing or of any type, so a number stands in for them.
    numbers: dict[tuple[Any, ...], int] = {}
    total, unrecorded = RunningSum([*who, "group", *chosen.keys]), RunningSum(who)
    view_of_rows = _in_rows(view, by, pooled)
    luck_of = all_in_luck(view_of_rows) if chosen.needs_luck else None
    for facts, values in view_of_rows.labelled(groups, pooled=pooled):
        if luck_of:
            facts.seats["luck_cents"] = luck_of(facts)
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
    table = _without_mixed_money(view, table) if pooled else table
    return groups.labelled(table.drop(columns="group"), who)


def at_least(table: pd.DataFrame, hands: int) -> pd.DataFrame:
    return table[table["hands"] >= hands].reset_index(drop=True)


def regulars(view: View, least_hands: int) -> View:
    """Only the players who have so many hands in some game."""
    if not least_hands:
        return view
    table, behind = sums(view), view.names_behind()
    rows = table.loc[table["hands"] >= least_hands, WHO[:2]].itertuples(False, None)
    names = sorted({behind(*row).in_full for row in rows})
    return view.where(is_one_of("player", *names, text=f"{counted(least_hands, 'hand')} or more"))
