"""The decisions that are worth a second look, and the habits that differ from the others'."""

import pandas as pd
from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from histools.app import jobs
from histools.app.context import Paging, choice, chosen, long_answer, patient, render, room
from histools.app.remarks import REMEDIES, Remarks, remarks
from histools.present.wording import records
from histools.query.builder import condition
from histools.query.view import View
from histools.stats.leaks import hands_behind, no_leaks_because
from histools.store.readings import label
from histools.study import statistics
from histools.study.caveats import whose
from histools.study.hand_odds import CLOSE_THE_CLIENT
from histools.study.hands import list_hands
from histools.study.review import Review, review, workers_for

pages = Blueprint("review", __name__)

_IN_BRIEF, _RECENT_HANDS = 3, 300
# Work of its own kind, which neither waits for a long review nor ends one.
_RECENT = "Reviewing recent hands"
_COMPARING = "Comparing habits"


def _reviewed(view: View, doing: str = "Reviewing hands") -> Review:
    def work() -> Review:
        with workers_for(view) as workers:
            return review(view, workers=workers, display=jobs.display)

    return long_answer(doing, view, work)


def _of_the_kind(found: Review) -> pd.DataFrame:
    kind, table = request.args.get("mistake"), found.decisions
    return table[table["kind"] == kind] if kind else table


@pages.get("/review")
@patient
def overview() -> ResponseReturnValue:
    return render("review.html")


@pages.get("/review/decisions")
def decisions() -> ResponseReturnValue:
    view = chosen()
    found = _reviewed(view)
    table = _of_the_kind(found)
    page = Paging.of(len(table))
    return render(
        "review_decisions.html",
        found=found,
        habits=records(found.habits.sort_values("cost_bb", ascending=False, kind="stable")),
        notes={label(key): note for key, note in room().notes.hands().items()},
        rows=records(table.iloc[page.rows]),
        page=page,
        remedies=REMEDIES,
        warning=CLOSE_THE_CLIENT,
        remarks=remarks(view, is_empty=not found.hands),
    )


@pages.get("/review/brief")
@patient
def brief() -> ResponseReturnValue:
    """Of the session, or if nothing stands out in that, of the newest hands."""
    wanted = choice().but(*(condition("session", each) for each in request.args.getlist("session")))
    found, is_wider = _reviewed(chosen(wanted), _RECENT), False
    if found.decisions.empty and "session" in request.args:
        times = list_hands(chosen(), top=_RECENT_HANDS)["time"].dropna()
        if len(times) > found.hands:
            wanted = choice().but(condition("date", f"{times.min():%Y-%m-%dT%H:%M}Z", ">="))
            found, is_wider = _reviewed(chosen(wanted), _RECENT), True
    rows = records(found.decisions[:_IN_BRIEF])
    return render(
        "review_brief.html",
        found=found,
        rows=rows,
        wanted=wanted,
        is_wider=is_wider,
        warning=CLOSE_THE_CLIENT,
    )


@pages.get("/leaks")
@patient
def leaks() -> ResponseReturnValue:
    return render("review.html")


@pages.get("/leaks/differences")
def differences() -> ResponseReturnValue:
    view = chosen().metered(_COMPARING)
    found = long_answer(_COMPARING, view, lambda: statistics.leaks(view))
    largest = max(found.samples.values(), default=None)
    return render(
        "leaks.html",
        behind=view.names_behind(),
        remarks=Remarks([], "", list(whose(view))),
        leaks=[(leak, hands_behind(leak)) for leak in found.found],
        why_none=no_leaks_because(largest) if largest else "There are no hands to compare.",
    )


def stops() -> list[dict[str, object]]:
    table = _of_the_kind(_reviewed(chosen()))
    return [{"label": row["label"], "action": row["step"]} for row in records(table)]
