"""What the user writes: notes, tags, who is who, and searches."""

import re

from flask import Blueprint, jsonify, redirect, request, url_for
from flask.typing import ResponseReturnValue

from histools.app.context import choice, render, room
from histools.app.pages.hands import saved_search
from histools.core.errors import HistoolsError
from histools.formats.sites import LIVE
from histools.query import searches
from histools.query.language import check_search_name
from histools.query.view import View
from histools.store.notes import HandRef, Name
from histools.study import annotations
from histools.study.hands import find_hand
from histools.study.people import find_other_name
from histools.study.search import as_written

pages = Blueprint("noting", __name__)


def _hand(label: str) -> HandRef:
    return find_hand(View(room().database), label)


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
    name, view, form = _player(), View(room().database), request.form
    if form.get("me") == "yes":
        annotations.claim(view, name, keep=annotations.passes_for_you(view, name))
    elif "me" in form:
        room().notes.set_me(name, False)
    elif "part" in form:
        annotations.part(view, Name.parse(form["part"]) or name)
    else:
        annotations.join(
            view, find_other_name(view, as_written(view, form["same_as"]), [name]), name
        )
    return redirect(url_for("players.profile", at=name.site, name=name.player), 303)


@pages.post("/evenings/me")
def join_evening() -> ResponseReturnValue:
    """One who is only in counts of chips has no page of their own on which to say so."""
    if "other" in request.form:
        room().notes.set_me(Name(LIVE, request.form["other"]), False)
        return redirect(url_for("results.list_evenings"), 303)
    name, view = Name(LIVE, request.form["name"]), View(room().database)
    annotations.claim(view, name, keep=annotations.passes_for_you(view, name))
    return redirect(url_for("results.list_sessions"), 303)


@pages.post("/searches")
def save_search() -> ResponseReturnValue:
    notes, wanted = room().notes, choice()
    name = check_search_name("-".join(re.findall(r"[\w-]+", request.form["name"].replace("'", ""))))
    if name in notes.searches():
        raise HistoolsError(f"You have a search called {name}. Forget it first, or name this anew.")
    searches.save_search(notes, name, wanted.as_search)
    return redirect(saved_search(name), 303)


@pages.post("/searches/forget")
def forget_search() -> ResponseReturnValue:
    name = request.form["name"]
    searches.save_search(room().notes, name, None)
    return redirect(choice().without("where", name).link("hands.listing", forgot=name), 303)


@pages.post("/searches/restore")
def restore_search() -> ResponseReturnValue:
    name = request.form["name"]
    # A form that is sent twice must not undo its own work.
    if name not in room().notes.searches():
        searches.restore_search(room().notes, name)
    return redirect(saved_search(name), 303)
