"""The decisions that are worth a second look."""

from typing import Any

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from histools.app.context import (
    PAGE_ROWS,
    Paging,
    choice,
    chosen,
    patient,
    render,
    room,
)
from histools.app.jobs import NotYetError
from histools.app.remarks import remarks
from histools.app.room import PATIENCE_SECONDS
from histools.engine.grades import KINDS
from histools.present.wording import records
from histools.query.builder import condition
from histools.query.view import View
from histools.store.readings import label
from histools.study.hand_odds import CLOSE_THE_CLIENT
from histools.study.hands import list_hands
from histools.study.judgements.backlog import Backlog, backlog
from histools.study.review import Listed, Review, review_so_far

pages = Blueprint("review", __name__)

_IN_BRIEF, _RECENT_HANDS = 3, 300
# So few are judged before a list is shown, rather than show one that is outdated at once.
_WORTH_AWAITING = 100
# An address may give any number, which the database would refuse.
_FARTHEST = 10**9


def judged_so_far(view: View) -> Backlog:
    """Puts these hands first in the background work, and waits only for the first or last few."""
    reviewer, found = room().reviewer, backlog(view)
    if not found.waiting:
        return found
    is_awaited = not found.judged or found.waiting <= _WORTH_AWAITING
    if reviewer.want(view, PATIENCE_SECONDS * is_awaited / 2):
        return backlog(view)
    if is_awaited:
        raise NotYetError(reviewer.meter)
    return found


def _listed(**more: Any) -> Listed:
    return Listed("all" in request.args, request.args.get("mistake"), **more)


@pages.get("/review")
@patient
def overview() -> ResponseReturnValue:
    return render("review.html")


@pages.get("/review/decisions")
@patient
def decisions() -> ResponseReturnValue:
    view = chosen()
    so_far = judged_so_far(view)
    skip = min(max(request.args.get("page", 1, int) - 1, 0), _FARTHEST) * PAGE_ROWS
    found = review_so_far(view, _listed(top=PAGE_ROWS, skip=skip))
    page = Paging.of(found.count_of(_listed()))
    if page.skip != skip:
        found = review_so_far(view, _listed(top=PAGE_ROWS, skip=page.skip))
    return render(
        "review_decisions.html",
        found=found,
        backlog=so_far,
        habits=records(found.habits),
        notes={label(key): note for key, note in room().notes.hands().items()},
        rows=_rows(found, page.skip),
        page=page,
        warning=CLOSE_THE_CLIENT,
        remarks=remarks(view, is_empty=not found.hands),
    )


@pages.get("/review/progress")
def progress() -> ResponseReturnValue:
    """Asked for again until these hands are judged."""
    reviewer = room().reviewer
    if reviewer.want(chosen(), PATIENCE_SECONDS):
        return render("judging_progress.html", trouble=reviewer.trouble, meter=None)
    return render("judging_progress.html", trouble=None, meter=reviewer.meter), 202


@pages.get("/review/brief")
@patient
def brief() -> ResponseReturnValue:
    """Of the session, or if nothing stands out in that, of the newest hands."""
    wanted = choice().but(*(condition("session", each) for each in request.args.getlist("session")))
    found, is_wider = _in_brief(chosen(wanted)), False
    if found.decisions.empty and "session" in request.args:
        times = list_hands(chosen(), top=_RECENT_HANDS)["time"].dropna()
        if len(times) > found.hands:
            wanted = choice().but(condition("date", f"{times.min():%Y-%m-%dT%H:%M}Z", ">="))
            found, is_wider = _in_brief(chosen(wanted)), True
    rows = _rows(found)
    return render(
        "review_brief.html",
        found=found,
        rows=rows,
        wanted=wanted,
        is_wider=is_wider,
        warning=CLOSE_THE_CLIENT,
    )


def _cited(row: dict[str, Any]) -> str:
    """For the head of the hand's page. The whole reason stands beside the action."""
    if row["kind"]:
        return f"{KINDS[row['kind']]}."
    return f"This {row['action']} is {row['grade'] or 'not judged'}."


def _rows(found: Review, skip: int = 0) -> list[dict[str, Any]]:
    """Each with the parts of an address that open its hand at the decision."""
    return [
        row | {"stop": {"label": row["label"], "action": row["step"], "why": _cited(row), "at": at}}
        for at, row in enumerate(records(found.decisions), skip)
    ]


def _in_brief(view: View) -> Review:
    judged_so_far(view)
    return review_so_far(view, Listed(top=_IN_BRIEF))


def stops() -> list[dict[str, object]]:
    """Those about the place in the list that the address gives."""
    skip = min(max(request.args.get("at", 0, int) - PAGE_ROWS, 0), _FARTHEST)
    found = review_so_far(chosen(), _listed(top=2 * PAGE_ROWS, skip=skip))
    return [row["stop"] for row in _rows(found, skip)]
