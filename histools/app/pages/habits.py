"""What the judged hands add up to: the error rate, luck, habits and leaks."""

from flask import Blueprint
from flask.typing import ResponseReturnValue

from histools.app.choice import Choice
from histools.app.context import Paging, choice, chosen, long_answer, patient, pinned, render
from histools.app.pages.review import judged_so_far
from histools.app.remarks import Remarks, remarks
from histools.query.view import View
from histools.stats.leaks import COMPARED, no_leaks_because
from histools.study.caveats import whose
from histools.study.coaching import leaks as leak_study
from histools.study.coaching.error_rates import with_own_cards
from histools.study.coaching.habits import LEAST_HANDS, habits
from histools.study.coaching.progress import account, progress
from histools.study.judgements.backlog import Backlog

pages = Blueprint("habits", __name__)

_COMPARING = "Comparing habits"
_HABITS_A_PAGE = 15


def _chosen() -> tuple[View, Choice, Backlog]:
    """One person's hands, their address, and how many of those with their own cards are judged."""
    view = chosen(choice().but(everyone=None))
    return view, pinned(view).but(everyone=None), judged_so_far(with_own_cards(view))


@pages.get("/habits")
@patient
def overview() -> ResponseReturnValue:
    return render("review.html")


@pages.get("/habits/list")
@patient
def listing() -> ResponseReturnValue:
    view, wanted, backlog = _chosen()
    found = habits(view)
    return render(
        "habit_list.html",
        found=found,
        page=Paging.of(len(found.found), _HABITS_A_PAGE),
        least=LEAST_HANDS,
        wanted=wanted,
        backlog=backlog,
        remarks=remarks(view, is_empty=view.is_empty()),
    )


@pages.get("/habits/brief")
@patient
def brief() -> ResponseReturnValue:
    view, wanted, backlog = _chosen()
    return render(
        "play_brief.html",
        backlog=backlog,
        progress=progress(view),
        found=habits(view),
        wanted=wanted,
    )


@pages.get("/habits/luck")
@patient
def luck() -> ResponseReturnValue:
    view, wanted, backlog = _chosen()
    return render("luck_brief.html", backlog=backlog, account=account(view), wanted=wanted)


@pages.get("/leaks")
@patient
def leaks() -> ResponseReturnValue:
    return render("review.html")


@pages.get("/leaks/differences")
def differences() -> ResponseReturnValue:
    view, _, backlog = _chosen()
    compared = long_answer(_COMPARING, view, lambda: leak_study.compare(view.metered(_COMPARING)))
    found, largest = leak_study.weigh(view, compared), max(compared.samples.values(), default=None)
    return render(
        "leaks.html",
        behind=view.names_behind(),
        remarks=Remarks([], "", list(whose(view))),
        found=found,
        compared=COMPARED,
        backlog=backlog,
        why_none=no_leaks_because(largest) if largest else "There are no hands to compare.",
    )
