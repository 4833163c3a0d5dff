"""The big bets that mistakes cost per 100 hands, beside the result and its luck.

Only hands in which the player's cards are always on record count. Those seen at a showdown would
be a biased sample, with hardly any folds.
"""

from functools import cache
from typing import Any

import pandas as pd

from histools.query.fields import FIELDS
from histools.query.filters import Names
from histools.query.groups import Groups, to_frame
from histools.query.language import parse_expression
from histools.query.predicate import Clause, Comparison, Predicate
from histools.query.sql import Sql
from histools.query.view import View
from histools.stats.intervals import Floats, mean_of_rare
from histools.store.batch import steady
from histools.study.luck import LUCK_CENTS, luck_joins

NO_CARDS = (
    "The engine has judged no hand in which the player's down cards are always on record. "
    "In a typed evening, only yours are taken to be."
)
# Nobody owns a typed evening, but whoever typed it knows their own cards.
OWN_CARDS = "(own_cards or site = live and you)"
# In big bets: the mistake that may be yet to come, however few were seen.
_USUAL_COST = 1.0
_IS_JUDGED = "j.lost_bb is not null"
_SUMS = "count(*) as hands, sum(lost_bb) as lost_bb, sum(lost_bb * lost_bb) as squares"


def error_rates(view: View, by: Names = None) -> pd.DataFrame:
    """Of the chosen players taken as one, in the hands that are judged so far.

    By a field of the action, each rate is over all the hands, so that the rates add up.
    """
    groups = Groups(by)
    return groups.labelled(with_rates(error_sums(view, groups)), [])


def error_sums(view: View, groups: Groups) -> pd.DataFrame:
    """``hands``, ``lost_bb`` and ``squares``. Groups of whole hands also have net and luck."""
    of_hand = [field.name for field in groups.fields if not field.of_action]
    table = _of_hands(view, Groups(of_hand))
    if len(of_hand) == len(groups.fields):
        return table
    keys = [name for name, f in zip(groups.columns, groups.fields, strict=True) if not f.of_action]
    sizes = {tuple(key): hands for *key, hands in table.loc[:, :"hands"].itertuples(False, None)}
    table = _of_decisions(view, groups)
    hands = [sizes[tuple(row[name] for name in keys)] for row in table.to_dict("records")]
    return table.assign(hands=pd.Series(hands, table.index, "int64"))


def with_rates(sums: pd.DataFrame) -> pd.DataFrame:
    table = sums.drop(columns="squares").assign(
        **rate_columns(sums["lost_bb"], sums["squares"], sums["hands"])
    )
    if "luck_bb" in table:
        table["without_luck_bb"] = table["net_bb"] - table["luck_bb"]
    return table


def rate_columns(lost_bb: Any, squares: Any, hands: Any) -> dict[str, Floats]:
    rate = mean_of_rare(lost_bb, squares, hands, _USUAL_COST)
    ends = {"error_rate": rate.mean, "error_rate_low": rate.low, "error_rate_high": rate.high}
    return {name: 100 * end for name, end in ends.items()}


def with_own_cards(view: View) -> View:
    """The hands that count once they are judged."""
    return view.where(_own_cards())


def is_own(sql: Sql) -> str:
    """Of a seat ``s``."""
    return sql.where(_own_cards())


@cache
def _own_cards() -> Predicate:
    return parse_expression(OWN_CARDS, {})


@steady
def counted_hands(view: View) -> int:
    sql = view.sql(_chosen(view))
    return int(sql.value(f"select count(*) from {sql.judged_seats()} and {_IS_JUDGED}"))


def _chosen(view: View) -> Predicate:
    return with_own_cards(view).filter.predicate(anonymous_too=True)


@steady
def _of_hands(view: View, groups: Groups) -> pd.DataFrame:
    sql, keys = view.sql(_chosen(view)), "".join(f"{name}, " for name in groups.columns)
    columns = f"s.net_bb, j.lost_bb, coalesce({LUCK_CENTS} / s.big_bet, 0) as luck_bb"
    rows = f"{sql.table('seats')} s {luck_joins(sql, sql.about)}"
    hands = groups.of_rows(sql, columns, f"{rows} where {sql.where(sql.about)} and {_IS_JUDGED}")
    found = sql.run(f"""
        select {keys}{_SUMS}, sum(net_bb) as net_bb, sum(luck_bb) as luck_bb
        from ({hands}) group by all having count(*) > 0""")
    return to_frame(found)


@steady
def _of_decisions(view: View, groups: Groups) -> pd.DataFrame:
    sql, keys = view.sql(_chosen(view)), ", ".join(groups.columns)
    if groups.fields == [FIELDS["street"]]:
        # Home asks for this, and should not wait for the index of all decisions.
        rows = f"{sql.judged_decisions()} and {_IS_JUDGED}"
        decisions = f"select s.row, j.street as {keys}, j.lost_bb as lost from {rows}"
    else:
        judged = Clause(None, Comparison(FIELDS["cost_bb"], ">=", (0,)))
        rows, seats = sql.decisions(judged, sql.about, [*groups.fields, FIELDS["kind"]])
        lost = "d.row, if(d.kind is null, 0, d.cost_bb) as lost"
        decisions = groups.of_rows(sql, lost, rows, seats)
    found = sql.run(f"""
        select {keys}, {_SUMS}
        from (select {keys}, row, sum(lost) as lost_bb from ({decisions}) group by all)
        group by all""")
    return to_frame(found)
