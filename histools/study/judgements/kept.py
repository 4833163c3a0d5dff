"""Reading the judgements that are kept. Nothing here waits for the engine."""

from collections import defaultdict
from collections.abc import Collection
from typing import Any

import pyarrow as pa

from histools.engine.valuation import Choice
from histools.query.view import View
from histools.rules.observation import Action
from histools.store.batch import steady
from histools.store.values import WHOLE_HAND
from histools.study.judgements.hands import JudgedHand
from histools.study.judgements.judge import Judgement


@steady
def kept_decisions(view: View, columns: Collection[str] = ("*",), where: str = "true") -> pa.Table:
    """The chosen players' kept decisions. ``where`` is SQL on ``j`` and seats ``s``."""
    sql = view.sql(view.filter.predicate(anonymous_too=True))
    wanted = ", ".join(f"j.{name}" for name in columns)
    return sql.run(f"select {wanted} from {sql.judged_decisions()} and {where}")


@steady
def kept_hands(view: View, keys: Collection[int]) -> defaultdict[int, JudgedHand]:
    """By key, for every seat that is judged, chosen or not. Any other hand has nothing."""
    sql, hands = view.sql(), defaultdict[int, JudgedHand](lambda: JudgedHand({}, {}))
    for row in sql.records(f"select * from {sql.kept()} where {sql.is_among('hand_key', [*keys])}"):
        hand = hands[row["hand_key"]]
        if row["number"] == WHOLE_HAND:
            hand.luck[row["seat"]] = row["luck_by_street"]
        else:
            hand.decisions[row["number"] - 1] = as_judgement(row)
    return hands


def as_judgement(row: dict[str, Any]) -> Judgement:
    choices = tuple(
        Choice(
            Action(o["action"], o["amount_cents"]), o["value_bb"], o["margin_bb"], o["frequency"]
        )
        for o in row["options"]
    )
    figures = (row[name] for name in ("why", "best", "grade", "kind", "cost_bb", "margin_bb"))
    return Judgement._make([*figures, choices, row["method"]])
