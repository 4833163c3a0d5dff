"""The way in to the four jobs."""

from flask import Blueprint
from flask.typing import ResponseReturnValue

from histools.app.context import render
from histools.app.pages.practice.evenings import evenings
from histools.app.pages.practice.moves import sittings
from histools.practice.entry import Entry
from histools.practice.match import Match
from histools.practice.what_if import WhatIf

pages = Blueprint("practice", __name__)


@pages.get("/practice")
def overview() -> ResponseReturnValue:
    kept = sittings()
    return render(
        "practice/hub.html",
        match=kept.load(Match),
        what_if=kept.load(WhatIf),
        entry=kept.load(Entry),
        evenings=evenings().names(),
    )
