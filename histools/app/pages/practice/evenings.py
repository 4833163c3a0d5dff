"""An evening of entered hands, as text to edit, with the referee's word on each hand."""

from flask import Blueprint, redirect, request, url_for
from flask.typing import ResponseReturnValue

from histools.app.context import render, room
from histools.practice.evenings import Evenings
from histools.practice.transcript import refereed
from histools.tables.reading_rows import hand_key

pages = Blueprint("evening", __name__)


def evenings() -> Evenings:
    return Evenings(room().home.folder)


def bring_in() -> None:
    """The folder is followed like any other, so a file that is mended elsewhere is read too."""
    room().follow([str(evenings().folder)], quietly=True)


@pages.get("/practice/evening/<name>")
def text(name: str) -> ResponseReturnValue:
    typed = evenings().read(name)
    return render(
        "practice/evening.html",
        name=name,
        path=evenings().folder / name,
        text=typed,
        hands=[(hand_key(replay.hand), replay) for replay in refereed(typed)],
    )


@pages.post("/practice/evening/<name>")
def revise(name: str) -> ResponseReturnValue:
    evenings().revise(name, request.form["seen"], request.form["text"])
    bring_in()
    return redirect(url_for(".text", name=name, saved="yes"), 303)
