"""The search box, and the names that are suggested wherever one is asked for."""

import re
from collections import Counter
from contextlib import suppress

from flask import Blueprint, jsonify, redirect, request, url_for
from flask.typing import ResponseReturnValue

from histools.app.choice import Choice
from histools.app.context import choice, listed, patient, render, room
from histools.core.errors import HistoolsError
from histools.core.text import counted
from histools.query.builder import as_value
from histools.query.searches import is_about_everyone
from histools.query.sql import NAME_PLAYERS
from histools.store.notes import site_names
from histools.store.readings import label
from histools.study import search

pages = Blueprint("search", __name__)

_MOST_SUGGESTED = 20
# A condition that ends in the beginning of a name.
_ASKS_FOR_A_NAME = re.compile(
    rf"(.*\b(?:{'|'.join(NAME_PLAYERS)})\s*!?=\s*)[\"']?([^\"'()]*)", re.I
)


@pages.get("/search")
@patient
def find() -> ResponseReturnValue:
    """It goes straight to the one thing that was meant, and asks if there are several."""
    text, wanted = request.args.get("q", ""), choice()
    if not text.strip():
        return redirect(wanted.hands())
    found = search.meanings(room().view(), text)
    hands = search.known_names(room().view())
    # Each person once, under the name that was found.
    person = room().view().identities().person
    persons = {person(name): name for name in reversed(found.players or found.near)}
    options = [
        *(
            (f"Hand {each.hand_id}", each, url_for("hand.replayer", label=label(each.hand_key)))
            for each in found.hands
        ),
        *((f"Tournament {number}", None, _tournament(number)) for number in found.tournaments),
        *((f"The hands with {each}", None, _hands(wanted, each)) for each in found.conditions),
        *(
            (name.player, name, url_for("players.profile", at=name.site, name=name.player))
            for name in reversed(persons.values())
        ),
    ]
    if len(options) == 1 and not found.problem:
        return redirect(options[0][2])
    page = render("search.html", text=text, options=options, problem=found.problem, hands=hands)
    return page, 400 if found.problem else 200


def _tournament(number: str) -> str:
    wanted = Choice({"where": f"tournament_id = {as_value(number)}", "everyone": "yes"})
    return wanted.link("results.list_tournaments", all_games="yes")


def _hands(wanted: Choice, condition: str) -> str:
    """Cards that the user never held are looked for in everyone's hands."""
    wanted = wanted.but(condition)
    is_wider = is_about_everyone(condition, room().notes)
    with suppress(HistoolsError):
        is_wider |= condition.startswith("has ~") and listed(wanted).is_empty()
    return wanted.hands(everyone="yes") if is_wider and not wanted.one("player") else wanted.hands()


@pages.get("/names")
def names() -> ResponseReturnValue:
    """For a field that takes a name or, with ``within``, a condition that may end in one."""
    typed, before = request.args.get("q", ""), None
    if "within" in request.args and (ending := _ASKS_FOR_A_NAME.fullmatch(typed)):
        before, typed = ending.groups()
    own = room()
    view = own.view()
    known = own.jobs.answer("Names", (), own.hands_state(), lambda: search.known_names(view), 5)
    sites, suggested = Counter(name.player for name in known), []
    for name in search.like(known, typed)[:_MOST_SUGGESTED]:
        value = name.in_full if sites[name.player] > 1 else name.player
        about = f"{site_names(name.site)}, {counted(known[name], 'hand')}"
        suggested.append((value if before is None else before + as_value(value), about))
    return jsonify(suggested)
