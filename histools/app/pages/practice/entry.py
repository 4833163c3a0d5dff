"""Entering a live hand by clicking, and saving it into its evening."""

from datetime import date

from flask import Blueprint, abort, redirect, request, url_for
from flask.typing import ResponseReturnValue

from histools.app.context import render, room
from histools.app.pages.practice.evenings import bring_in, evenings
from histools.app.pages.practice.moves import Order, card_named, move, random, sittings, table_page
from histools.core.money import plain
from histools.practice.entry import Entry
from histools.practice.picture import picture
from histools.practice.seating import CURRENCIES, Seating, amount
from histools.query.view import View
from histools.store.notes import Name
from histools.study import annotations

pages = Blueprint("entry", __name__)


@pages.get("/practice/enter/table")
def choose() -> ResponseReturnValue:
    entry = sittings().load(Entry)
    return render(
        "practice/seating.html", entry=entry, today=date.today(), currencies=CURRENCIES, plain=plain
    )


@pages.post("/practice/enter/table")
def begin() -> ResponseReturnValue:
    rows = zip(request.form.getlist("name"), request.form.getlist("stack"), strict=False)
    sittings().begin(Entry.of(Seating.typed(request.form, list(rows))))
    return redirect(url_for(".table"), 303)


@pages.get("/practice/enter")
def table() -> ResponseReturnValue:
    entry = sittings().load(Entry)
    if entry is None or entry.is_of_another_evening:
        return redirect(url_for(".choose"))
    return _show(entry, "")


@pages.post("/practice/enter")
def act() -> ResponseReturnValue:
    return move(Entry, _obey, _show)


def _obey(entry: Entry, order: Order) -> None:
    match order:
        case ["card" | "shared" as kind, name]:
            entry.give(card_named(name), is_shared=kind == "shared")
        case ["change", int(player), int(place), name]:
            entry.change((player, place), card_named(name))
        case ["unknown"]:
            entry.leave_unknown()
        case ["opens", int(player)]:
            entry.open_with(player)
        case ["act", int(choice)]:
            entry.act(choice)
        case ["all-in"]:
            entry.go_all_in(amount(request.form["amount"], "all-in"))
        case ["muck"]:
            entry.muck()
        case ["award", *players]:
            entry.award(tuple(player for player in players if isinstance(player, int)))
        case ["rake"]:
            entry.take_rake(amount(request.form["amount"], "rake"))
        case ["undo"]:
            entry.undo()
        case ["advice"]:
            entry.ask_advice(random)
        case ["save"]:
            _save(entry, request.form.get("text", entry.text))
        case _:
            abort(400)


def _save(entry: Entry, text: str) -> None:
    own, seating = room(), entry.seating
    if seating.you is not None:
        name, view = Name("live", seating.names[seating.you]), View(own.database)
        if name not in view.your_names():
            annotations.claim(view, name, keep=annotations.passes_for_you(view, name))
    # Also while other files are read in the place of the store's hands.
    own.notes.keep_folder(str(evenings().folder))
    entry.begin_again(evenings().add(seating, text, own.store))
    bring_in()


def _show(entry: Entry, remark: str) -> str:
    hand, seen = entry.hand, picture(entry.hand, lambda _: True)
    return table_page("entry", entry, hand, seen, remark, need=entry.need, table=hand.table())
