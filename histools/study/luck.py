"""A hand's luck: the engine's for each street that was dealt, and then that of an all-in."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from histools.query.predicate import Predicate
from histools.query.sql import Sql
from histools.query.view import View
from histools.stats.facts import Facts
from histools.stats.intervals import Floats
from histools.store.batch import steady
from histools.store.values import WHOLE_HAND

# Of a seat ``s``, its all-in ``l`` and its hand's kept row ``j``. Null if it has neither part.
# Each hand's is in whole cents, so that a list adds up to its total.
LUCK_CENTS = "round(coalesce(j.luck_bb * s.big_bet + coalesce(l.cents, 0), l.cents))::bigint"


def luck_joins(sql: Sql, chosen: Predicate) -> str:
    """Gives seats ``s`` their ``l`` and ``j``."""
    kept = f"select hand_key, seat, lost_bb, luck_bb from {sql.kept()} where number = {WHOLE_HAND}"
    return f"""
        left join {_all_ins(sql, chosen)} l on l.hand_key = s.hand_key and l.seat = s.seat
        left join ({kept}) j on j.hand_key = s.hand_key and j.seat = s.seat"""


@steady
def all_in_luck(view: View) -> Callable[[Facts], Floats]:
    """For each chosen seat, how many cents more its all-in brought than it was worth, or NaN."""
    sql = view.sql(view.filter.predicate(anonymous_too=True))
    chosen = f"(select s.hand_key, s.seat from {sql.seats()})"
    rows = sql.run(f"from {chosen} join {_all_ins(sql, sql.about)} using (hand_key, seat)")
    luck = rows.to_pandas()

    def of(facts: Facts) -> Floats:
        hands = pd.Index(facts.hands["hand_key"]).get_indexer(pd.Index(luck["hand_key"]))
        own, cents = luck[hands >= 0], np.full(len(facts.seats), np.nan)
        cents[facts.rows_of(hands[hands >= 0], own["seat"].to_numpy())] = own["cents"]
        return cents

    return of


def _all_ins(sql: Sql, chosen: Predicate) -> str:
    """Tournaments have many. Those are worked out only if one is ``chosen``."""
    rows = f"from {sql.table('luck')}"
    if sql.value(f"select bool_or(s.tournament) from {sql.seats(chosen)}"):
        rows += f" union all from {sql.table('tournament_luck')}"
    return f"({rows})"
