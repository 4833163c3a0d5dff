"""What is done in a situation, and what each choice goes on to earn."""

from itertools import groupby
from operator import itemgetter
from typing import Any

import pandas as pd
from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from histools.app.chips import plainly
from histools.app.context import chosen, patient, pinned, render, room
from histools.app.remarks import remarks
from histools.core.errors import HistoolsError
from histools.present.wording import records
from histools.query.builder import can_be_grouped, clause, condition, in_group
from histools.query.fields import FIELDS, RATE_FIELDS, Field
from histools.query.groups import Groups
from histools.query.language import parse_clause
from histools.query.predicate import conditions
from histools.query.searches import all_searches
from histools.query.view import View
from histools.study import spots

pages = Blueprint("spots", __name__)

_COMMON = {
    "Folded to you on third street": "3rd(first_in)",
    "Facing a completion": "3rd(facing and bets = 1)",
    "Defending the bring-in": "3rd(facing and previous = bring-in)",
    "Facing a paired door card": "4th(facing and bettor_paired)",
    "You brick, they catch good": "4th(facing and brick and not bettor_brick)",
    "Worse board on fifth street": "5th(facing and trails)",
    "A flush draw facing a bet": "any(facing and flush_draw)",
    "Facing a bet on seventh street": "7th(facing)",
}
_BREAKDOWNS = [
    name
    for name, field in FIELDS.items()
    if can_be_grouped(field) and name not in (*RATE_FIELDS, "game", "currency", "action")
]
_MOST_GROUPS = 200


@pages.get("/spots")
@patient
def spot() -> ResponseReturnValue:
    text = request.args.get("spot") or next(iter(_COMMON.values()))
    by = request.args.get("by") or None
    about: dict[str, Any] = {"text": text, "by": by, "common": _COMMON, "breakdowns": _BREAKDOWNS}
    view = chosen()
    room().view(decisions=True)
    try:
        if by not in (None, *_BREAKDOWNS):
            raise HistoolsError(f"A spot cannot be broken down by '{by}' here.")
        table, fields = spots.spot(view, text, by), Groups(by).fields
    except HistoolsError as error:
        return render("spots.html", problem=error, **about), 400
    rows = _linked(table, text, fields, spots.whose_spot(view, text))
    groups = _most_played_first(rows)
    return render(
        "spots.html",
        groups=groups[:_MOST_GROUPS],
        more=len(groups[_MOST_GROUPS:]),
        remarks=remarks(spots.in_spot(view, text), is_empty=table.empty, by=fields),
        **about,
    )


def _most_played_first(rows: list[dict[Any, Any]]) -> list[list[dict[Any, Any]]]:
    """Each group's rows. Within a game and currency, a breakdown keeps its own order."""
    games = [list(own) for _, own in groupby(rows, itemgetter("game", "currency"))]
    games.sort(key=lambda own: -sum(row["n"] for row in own))
    return [list(own) for game in games for _, own in groupby(game, itemgetter("group"))]


def _linked(table: pd.DataFrame, text: str, by: list[Field], view: View) -> list[dict[Any, Any]]:
    """The rows, each with the hands of its action and of its whole group."""
    situation, beside = parse_clause(text, all_searches(room().notes))
    name = next((words for words, each in _COMMON.items() if each == text), plainly(text))
    is_private = spots.needs_own_cards(view.where(situation, beside), by)
    rows = records(table)
    for row in rows:
        label = row["group"] = row[table.columns[2]] if by else None
        group = [in_group(field, label) for field in by]
        wanted = pinned(view).but(
            *(part.text for part in conditions(beside)), game=row["game"], currency=row["currency"]
        )
        spot = clause(situation.street, [situation.inner.text, *group])
        acts = clause(
            situation.street, [situation.inner.text, *group, condition("action", row["action"])]
        )
        about = plainly(spot) if group else name
        row["all_hands"] = wanted.hands(spot, about=about)
        row["hands"] = wanted.hands(spot, rate=acts, about=f"{about}: {row['action']}")
        others = wanted.others().but("own_cards" * is_private)
        row["others_hands"] = others.hands(
            spot, rate=acts, about=f"{about}: the others {row['action']}"
        )
    return rows
