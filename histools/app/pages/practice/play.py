"""Playing against the engine."""

from flask import Blueprint, redirect, request, url_for
from flask.typing import ResponseReturnValue

from histools.app.context import patient, render, room
from histools.app.pages.practice.moves import (
    Order,
    move,
    obey_in_play,
    random,
    sittings,
    table_page,
)
from histools.core.model import MAIN_GAMES
from histools.practice.likeness import lookalike, most_met
from histools.practice.match import MIXED, SEATS, STYLES, Match, check_table
from histools.practice.picture import picture
from histools.store.notes import Name
from histools.study.people import find_other_name
from histools.study.search import as_written

pages = Blueprint("play", __name__)


@pages.get("/practice/play/new")
def choose() -> ResponseReturnValue:
    match = sittings().load(Match)
    games = (request.args.get("game"), match and match.hand.setup.game, *MAIN_GAMES)
    return render(
        "practice/new_match.html",
        last=match,
        game=next(game for game in games if game in MAIN_GAMES),
        guest=Name.parse(request.args.get("like", "")),
        offered=MAIN_GAMES,
        seats=SEATS,
        styles=(MIXED, *STYLES),
    )


@pages.get("/practice/play/met")
@patient
def met() -> ResponseReturnValue:
    return render("practice/met.html", met=most_met(room().view()))


@pages.post("/practice/play/new")
def begin() -> ResponseReturnValue:
    form = request.form
    game, seats, style = form["game"], form.get("seats", 0, int), form["style"]
    typed = dict.fromkeys(filter(None, map(str.strip, form.getlist("like"))))
    check_table(game, seats, style, len(typed))
    guests = []
    if typed:
        view = room().view(decisions=True)
        names = dict.fromkeys(find_other_name(view, as_written(view, text), []) for text in typed)
        guests = [(name.player, lookalike(view, name, game, random)) for name in names]
    match = Match.of(game, seats, style, random, guests)
    match.tells_at_once = form.get("grades") != "after"
    sittings().begin(match)
    return redirect(url_for(".table"), 303)


@pages.get("/practice/play")
def table() -> ResponseReturnValue:
    match = sittings().load(Match)
    return _show(match, "") if match else redirect(url_for(".choose"))


@pages.post("/practice/play")
def act() -> ResponseReturnValue:
    return move(Match, _obey, _show)


def _obey(match: Match, order: Order) -> None:
    if order == ["next"]:
        match.deal_again(random)
    elif order == ["grades"]:
        match.tells_at_once = not match.tells_at_once
    else:
        obey_in_play(match, order)


def _show(match: Match, remark: str) -> str:
    is_over = match.is_over
    seen = picture(match.hand, lambda slot: is_over or slot[0] == match.you)
    grades = match.grades if is_over or match.tells_at_once else []
    return table_page("play", match, match.hand, seen, remark, grades=grades)
