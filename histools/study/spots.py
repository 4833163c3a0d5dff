"""A statistic that the user defines: what is done in a situation, and what each choice earns."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from histools.query.fields import OWN, Field
from histools.query.filters import Names, is_one_of
from histools.query.groups import Groups, to_frame
from histools.query.language import parse_clause
from histools.query.predicate import Clause, Comparison, Not, all_of, fields_in
from histools.query.searches import all_searches
from histools.query.sql import Sql
from histools.query.view import View
from histools.stats.intervals import Clusters, clustered_mean, wilson
from histools.stats.lines import ACTIONS
from histools.store.batch import steady
from histools.study.people import one_person

_ALWAYS_BY = ["game", "currency"]


def in_spot(view: View, text: str) -> View:
    """The hands in which the situation came up."""
    clause, beside = parse_clause(text, all_searches(view.database.notes))
    return view.where(beside, clause)


def whose_spot(view: View, text: str) -> View:
    """The same hands, of one person who has been in the situation."""
    return one_person(in_spot(view, text)).narrowed(expressions=view.filter.expressions)


def spot(view: View, text: str, by: Names = None) -> pd.DataFrame:
    """A row for each group and action. The field is everyone whom the filter does not choose."""
    clause, beside = parse_clause(text, all_searches(view.database.notes))
    view = whose_spot(view, text).where(beside)
    groups = Groups(by, [*_ALWAYS_BY, "action"])
    keys = [*_ALWAYS_BY, *groups.columns]
    own = to_frame(_choices(view, clause, groups))
    clusters = Clusters(own["of_hands"], own["n_squared"], own["n_by_of"], own["of_squared"])
    result = clustered_mean(
        *(own[c] for c in ("bb", "bb_squared", "bb_by_n", "n", "n_squared", "hands"))
    )
    low, high = wilson(own["n"], own["of"], clusters)
    table = own[[*keys, "action", "n", "of"]].assign(
        rate=own["n"] / own["of"],
        rate_low=low,
        rate_high=high,
        result_bb=result.mean,
        result_bb_low=result.low,
        result_bb_high=result.high,
        **_field(view, clause, groups, own),
        order=own["action"].map(ACTIONS.index),
    )
    return groups.labelled(table, _ALWAYS_BY, ["order"]).drop(columns="order")


def _actions(sql: Sql, clause: Clause, groups: Groups) -> str:
    rows, seats = sql.decisions(clause, sql.about, groups.fields)
    columns = "d.row, d.game, d.currency, d.action, d.result_bb"
    return groups.of_rows(sql, columns, rows, seats)


@steady
def _choices(view: View, clause: Clause, groups: Groups) -> pa.Table:
    """With the sums that intervals need, since one hand can have several such actions."""
    keys = ", ".join([*_ALWAYS_BY, *groups.columns])
    sql = view.sql(view.filter.predicate(anonymous_too=True))
    return sql.run(f"""
        with by_action as materialized (
            select {keys}, row, action, count(*) as n, sum(result_bb) as bb
            from ({_actions(sql, clause, groups)}) group by all
        ), by_hand as (
            select *, sum(n) over (partition by {keys}, row) as chances from by_action
        ), summed as (
            select {keys}, action, sum(n)::bigint as n, count(*) as hands,
                sum(n * n)::double as n_squared, sum(n * chances)::double as n_by_of,
                sum(n / chances) as share, sum(bb) as bb, sum(bb * bb) as bb_squared,
                sum(bb * n) as bb_by_n
            from by_hand group by all
        )
        select *, (sum(n) over same)::bigint as "of", round(sum(share) over same) as of_hands,
            sum(n_by_of) over same as of_squared
        from summed window same as (partition by {keys})""")


def needs_own_cards(view: View, by: list[Field]) -> bool:
    """Of the others too, since the cards that they show down are no sample of what they hold."""
    return any(field.private for field in (*fields_in(view.filter.situation), *by))


@steady
def _field(view: View, clause: Clause, groups: Groups, own: pd.DataFrame) -> dict[str, Any]:
    """The same for the others, in the rows of ``own``."""
    keys = [*_ALWAYS_BY, *groups.columns]
    chosen, counts = view.filter, {}
    if chosen.chooses_players and len(own):
        parts = [view.narrowed(players=(), hero=False).filter.predicate(anonymous_too=True)]
        parts += [all_of([Not(chosen.subject), is_one_of("game", *set(own["game"]))])]
        if needs_own_cards(view.where(clause), groups.fields):
            parts.append(all_of([Comparison(OWN, "=", (True,))]))
        sql = view.sql(all_of(parts))
        found = sql.run(f"""
            select {", ".join(keys)}, action, count(*) as n, sum(result_bb) as bb
            from ({_actions(sql, clause, groups)}) group by all""")
        rows = to_frame(found).itertuples(False, None)
        counts = {(*key, action): (n, bb) for *key, action, n, bb in rows}
    wanted = list(own[[*keys, "action"]].itertuples(False, None))
    n, bb = np.array([counts.get(key, (0, 0)) for key in wanted], float).reshape(-1, 2).T
    of = np.array(
        [sum(counts.get((*key[:-1], a), (0,))[0] for a in ACTIONS) for key in wanted], float
    )
    return {
        "field_n": n.astype(np.int64),
        "field_of": of.astype(np.int64),
        "field_rate": n / np.where(of > 0, of, np.nan),
        "field_result_bb": bb / np.where(n > 0, n, np.nan),
    }
