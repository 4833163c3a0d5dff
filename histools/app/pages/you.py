"""Asking which of the names are the user's."""

from flask import Blueprint, redirect, request, url_for
from flask.typing import ResponseReturnValue
from markupsafe import Markup

from histools.app.context import render, room
from histools.notes import Name
from histools.study.people import candidates

pages = Blueprint("you", __name__)


def question() -> Markup:
    """The form, as markup for a page to include. Empty while there is nobody to ask about."""
    here = room()
    form = render(
        "you.html",
        candidates=candidates(here.view()) if here.hands_state() else [],
        is_settled=any(note.me is not None for note in here.notes.players().values()),
    )
    return Markup(form)


@pages.post("/import/you")
def answer() -> ResponseReturnValue:
    mine = request.form.getlist("mine")
    names = filter(None, map(Name.parse, request.form.getlist("name")))
    room().notes.say_who({name: name.in_full in mine for name in names})
    return redirect(url_for("home.overview"), 303)
