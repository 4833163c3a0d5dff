"""The list of hands, to which every figure leads."""

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from histools.app.context import Paging, chosen, patient, render, room
from histools.app.remarks import remarks
from histools.present.wording import records
from histools.query.searches import READY_MADE
from histools.query.view import View
from histools.study.hands import list_hands
from histools.study.money.totals import sums_of_list

pages = Blueprint("hands", __name__)

# How far a hand is looked for from where it stood, since new hands move the others down.
_DRIFT = 300


def _verdicts(view: View) -> list[str]:
    """A session's result includes the other games of a mixed table."""
    return [*view.filter.verdicts, *["skipped"] * ("mixed" in request.args)]


@pages.get("/hands")
@patient
def listing() -> ResponseReturnValue:
    view, sort = chosen(), request.args.get("sort") or "date"
    sums = sums_of_list(view, _verdicts(view))
    page = Paging.of(sum(each.hands for each in sums))
    table = list_hands(view, sort, page.size, skip=page.skip, verdicts=_verdicts(view))
    searches, former = room().notes.searches(), room().notes.former_searches()
    return render(
        "hands.html",
        rows=records(table),
        sums=sums,
        page=page,
        sort=sort,
        names_players=not view.filter.hero,
        searches=searches,
        forgotten={name: text for name, text in former.items() if name not in searches},
        ready_made=READY_MADE,
        remarks=remarks(view, is_empty=table.empty),
    )


def stops() -> list[dict[str, object]]:
    """The part of the list around the place that the address gives."""
    view, skip = chosen(), max(min(request.args.get("at", 0, int), 2**40) - _DRIFT, 0)
    sort = request.args.get("sort")
    table = list_hands(view, sort, 2 * _DRIFT, skip=skip, verdicts=_verdicts(view))
    labels = table["label"].drop_duplicates()
    return [{"label": label, "at": skip + int(str(place))} for place, label in labels.items()]
