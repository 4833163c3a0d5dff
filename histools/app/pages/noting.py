"""What the user writes: notes, tags, who is who, and searches."""

from flask import Blueprint, jsonify, redirect, request, url_for
from flask.typing import ResponseReturnValue

from histools.app.context import choice, render, room
from histools.errors import HistoolsError
from histools.notes import HandRef, Name
from histools.query.language import check_search_name, parse_expression
from histools.query.searches import all_searches
from histools.query.view import View
from histools.study.hands import find_hand
from histools.study.people import find_player

pages = Blueprint("noting", __name__)


def _hand(label: str) -> HandRef:
    return find_hand(View(room().engine), label)


def _player() -> Name:
    return Name(request.args["at"], request.args["name"])


def _revised(subject: HandRef | Name) -> ResponseReturnValue:
    seen, text = (request.form[part].replace("\r\n", "\n") for part in ("seen", "text"))
    kept = room().notes.revise(subject, seen, text)
    return jsonify(text=kept, merged=kept != text.strip())


@pages.post("/hand/<label>/note")
def note_hand(label: str) -> ResponseReturnValue:
    return _revised(_hand(label))


@pages.post("/hand/<label>/tags")
def tag_hand(label: str) -> ResponseReturnValue:
    hand, notes = _hand(label), room().notes
    added = filter(str.strip, request.form.get("tag", "").split(","))
    notes.write_on_hand(hand, None, added, request.form.getlist("untag"))
    note = notes.hands().get(hand.hand_key)
    return render("tags.html", tags=note.tags if note else ())


@pages.post("/player/note")
def note_player() -> ResponseReturnValue:
    return _revised(_player())


@pages.post("/player/names")
def identify() -> ResponseReturnValue:
    name, notes, form = _player(), room().notes, request.form
    if "me" in form:
        notes.set_me(name, form["me"] == "yes")
    elif "part" in form:
        site, _, player = form["part"].partition(":")
        notes.part(Name(site, player))
    else:
        others = {*find_player(View(room().engine), form["same_as"].strip())} - {name}
        if not others:
            raise HistoolsError("Give another name of the same person.")
        for other in sorted(others):
            notes.join(other, name)
    return redirect(url_for("players.profile", at=name.site, name=name.player), 303)


@pages.post("/searches")
def save_search() -> ResponseReturnValue:
    notes, wanted = room().notes, choice()
    name = check_search_name("-".join(request.form["name"].split()))
    if name in notes.searches():
        raise HistoolsError(f"You have a search called {name}. Forget it first, or name this anew.")
    others = {key: text for key, text in all_searches(notes).items() if key != name}
    parse_expression(wanted.expression, others)
    notes.save_search(name, wanted.expression)
    return redirect(wanted.only_whose().hands(name), 303)


@pages.post("/searches/forget")
def forget_search() -> ResponseReturnValue:
    name = request.form["name"]
    room().notes.save_search(name, None)
    return redirect(choice().without("where", name).hands(), 303)
