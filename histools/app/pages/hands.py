"""The list of hands, to which every figure leads, and which restates that figure."""

from typing import Any

from flask import Blueprint, redirect, request
from flask.typing import ResponseReturnValue

from histools.app.choice import Choice
from histools.app.context import Paging, at_play, choice, listed, patient, render, room
from histools.app.remarks import remarks
from histools.core.errors import HistoolsError
from histools.core.model import GAME_NAMES
from histools.present.wording import records
from histools.query.language import parse_expression
from histools.query.searches import READY_MADE, all_searches, is_about_everyone
from histools.query.view import View
from histools.study import selection
from histools.study.coaching.progress import account
from histools.study.hands import is_by_luck, list_hands
from histools.study.money.meetings import meetings_in
from histools.study.money.sessions import named_session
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
    if typed := _no_condition():
        return redirect(choice().but(where=None).link("search.find", q=typed))
    view, sort = listed(), request.args.get("sort") or "date"
    sums = sums_of_list(view, _verdicts(view), with_luck=is_by_luck(sort))
    page = Paging.of(sum(each.hands for each in sums))
    table = list_hands(view, sort, page.size, skip=page.skip, verdicts=_verdicts(view))
    searches, former = room().notes.searches(), room().notes.former_searches()
    return render(
        "hands.html",
        rows=records(table),
        sums=sums,
        decisions=selection.decisions_in(view),
        sessions=[row for row in records(named_session(view)) if row["hands"] == page.total],
        is_by_luck=is_by_luck(sort),
        account=account(view) if is_by_luck(sort) and not at_play() else None,
        meetings=meetings_in(view),
        tournaments=selection.tournaments_of(view),
        rate=_rate(),
        page=page,
        sort=sort,
        names_players=not view.filter.hero,
        named=set() if view.filter.hero else set(view.names()),
        searches=searches,
        saved_search=saved_search,
        forgotten={name: text for name, text in former.items() if name not in searches},
        ready_made=READY_MADE,
        remarks=remarks(view, is_empty=table.empty),
    )


@pages.get("/hands/over-folding")
@patient
def over_folding() -> ResponseReturnValue:
    """It follows its page, since it takes a pass over the hands."""
    gain, hands = selection.gain_over_folding(listed(choice().chances("vpip")))
    return render("over_folding.html", gain=gain, hands=hands)


def _no_condition() -> str | None:
    """In place of its conditions, an address may have whatever the search box takes."""
    conditions = choice().all("where")
    try:
        for text in conditions:
            parse_expression(text, all_searches(room().notes))
    except HistoolsError:
        return conditions[0] if len(conditions) == 1 else None
    return None


def saved_search(name: str) -> str:
    """Its address. It opens with the hands of those for whom it was saved."""
    if is_about_everyone(name, room().notes):
        return Choice({"everyone": "yes"}).hands(name)
    return choice().only_whose().hands(name)


def _rate() -> dict[str, Any] | None:
    """Its counts, and the lists of its chances: those taken, those not, and all."""
    if not (done := request.args.get("rate")):
        return None
    chances = choice().chances(done)
    room().view(decisions=True)
    found = selection.share(listed(chances), parse_expression(done, all_searches(room().notes)))
    lists = {"Yes": chances.but(done), "No": chances.but(f"not ({done})"), "All": chances}
    return found._asdict() | {"lists": {name: each.all("where") for name, each in lists.items()}}


def stops() -> list[dict[str, object]]:
    """The part of the list around the place that the address gives, where it can be replayed."""
    view, skip = listed(), max(min(request.args.get("at", 0, int), 2**40) - _DRIFT, 0)
    sort = request.args.get("sort")
    table = list_hands(view, sort, 2 * _DRIFT, skip=skip, verdicts=_verdicts(view))
    rows = table[table["game"].isin(GAME_NAMES)].drop_duplicates("label")
    return [
        {"label": label, "at": skip + place, "of": None if view.filter.hero else player}
        for place, label, player in rows[["label", "player"]].itertuples(name=None)
    ]
