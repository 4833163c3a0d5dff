"""Asking which of the names are the user's."""

from flask import Blueprint, redirect, request, url_for
from flask.typing import ResponseReturnValue
from markupsafe import Markup

from histools.app.context import render, room
from histools.query.view import View
from histools.store.notes import Name
from histools.study.annotations import doubts
from histools.study.caveats import SatTogether
from histools.study.people import candidates

pages = Blueprint("you", __name__)


def question() -> Markup:
    """The form, as markup for a page to include. Empty while there is nobody to ask about."""
    if not room().hands_state():
        return Markup()
    view = room().view()
    who = view.identities()
    form = render(
        "you.html",
        candidates=candidates(view),
        has_said_who=who.has_said_who,
        doubts=_doubts(view),
    )
    return Markup(form)


def _doubts(view: View) -> list[SatTogether]:
    who = view.identities()
    return doubts(view, who.yours[0]) if who.has_said_who else []


@pages.get("/import/you")
def ask() -> ResponseReturnValue:
    return render("owners.html", question=question())


@pages.post("/import/you")
def answer() -> ResponseReturnValue:
    # "Tick all" leaves out the names that own nothing, which have a field of their own.
    mine, view = request.form.getlist("mine") + request.form.getlist("also"), View(room().database)
    # Only owners and the user's names are listed as asked, so no other is marked as not theirs.
    names = filter(None, map(Name.parse, [*request.form.getlist("name"), *mine]))
    room().notes.say_who({name: name.in_full in mine for name in names})
    return redirect(url_for(".ask" if _doubts(view) else "home.overview"), 303)
