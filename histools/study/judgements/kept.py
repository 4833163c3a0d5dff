"""Reading the judgements that are kept. Nothing here waits for the engine."""

from collections.abc import Collection
from typing import Any

import pyarrow as pa

from histools.engine.valuation import Choice
from histools.query.predicate import ALWAYS
from histools.query.sql import Sql
from histools.query.view import View
from histools.rules.observation import Action
from histools.store.values import WHOLE_HAND
from histools.study.judgements.judge import Judgement


def kept_decisions(view: View, columns: Collection[str] = ("*",), where: str = "true") -> pa.Table:
    """The chosen players' kept decisions. ``where`` is SQL on ``j`` and seats ``s``."""
    predicate, names = view.filter.predicate(anonymous_too=True), (f"j.{n}" for n in columns)
    wanted = ", ".join(names)

    def question(sql: Sql) -> pa.Table:
        return sql.run(f"select {wanted} from {sql.judged_decisions(predicate)} and {where}")

    return view.ask(question, predicate)


def kept_of_hand(view: View, key: int) -> dict[int, Judgement]:
    """By place in ``Replay.steps``, for whichever of its players have been judged."""

    def question(sql: Sql) -> pa.Table:
        return sql.run(f"""
            select * from {sql.kept()}
            where hand_key = {sql.bind(key)} and number > {WHOLE_HAND} order by number""")

    return {row["number"] - 1: as_judgement(row) for row in view.ask(question, ALWAYS).to_pylist()}


def as_judgement(row: dict[str, Any]) -> Judgement:
    choices = tuple(
        Choice(
            Action(o["action"], o["amount_cents"]), o["value_bb"], o["margin_bb"], o["frequency"]
        )
        for o in row["options"]
    )
    figures = (row[name] for name in ("why", "best", "grade", "kind", "cost_bb", "margin_bb"))
    return Judgement._make([*figures, choices, row["method"]])
