"""The luck of all-ins, which the index has worked out once for every question."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from histools.query.predicate import Predicate
from histools.query.sql import Sql
from histools.query.view import View
from histools.stats.facts import Facts
from histools.stats.intervals import Floats


def luck_rows(sql: Sql, predicate: Predicate) -> str:
    """Rows of ``hand_key``, ``seat`` and ``cents``. The tournaments' are made only if needed."""
    rows = f"from {sql.table('luck')}"
    if sql.run(f"select bool_or(s.tournament) from {sql.seats(predicate)}")[0][0].as_py():
        rows += f" union all from {sql.table('tournament_luck')}"
    return f"({rows})"


def luck_finder(view: View) -> Callable[[Facts], Floats]:
    """For each chosen seat, how many cents more its all-in brought than it was worth, or NaN."""
    predicate = view.filter.predicate(anonymous_too=True)

    def question(sql: Sql) -> pd.DataFrame:
        chosen = f"(select s.hand_key, s.seat from {sql.seats(predicate)})"
        rows = sql.run(f"from {chosen} join {luck_rows(sql, predicate)} using (hand_key, seat)")
        return pd.DataFrame(rows.to_pandas())

    luck = view.ask(question, predicate)

    def of(facts: Facts) -> Floats:
        hands = pd.Index(facts.hands["hand_key"]).get_indexer(pd.Index(luck["hand_key"]))
        own, cents = luck[hands >= 0], np.full(len(facts.seats), np.nan)
        cents[facts.rows_of(hands[hands >= 0], own["seat"].to_numpy())] = own["cents"]
        return cents

    return of
