"""Playing on from a decision of a real hand, or of one against the engine."""

from flask import Blueprint, redirect, request, url_for
from flask.typing import ResponseReturnValue

from histools.app.context import here, room
from histools.app.pages.practice.moves import (
    Order,
    card_named,
    move,
    obey_in_play,
    random,
    sittings,
    table_page,
)
from histools.core.errors import HistoolsError
from histools.practice.match import Match
from histools.practice.picture import picture
from histools.practice.what_if import WhatIf
from histools.query.view import View
from histools.store import readings
from histools.study.rakes import Rakes

pages = Blueprint("what_if", __name__)


@pages.post("/hand/<label>/what-if")
def begin(label: str) -> ResponseReturnValue:
    """From the action that is named, or else from the user's first decision."""
    found = dict(readings.find_stored(room().store, [label]))
    if len(found) != 1:
        raise HistoolsError("That hand is no longer among yours.")
    (key, replay), view = found.popitem(), View(room().database)
    names = [name.player for name in view.your_names() if name.site == replay.hand.site]
    step, rake = request.form.get("step", type=int), Rakes(view).of_hand(replay.hand)
    sittings().begin(WhatIf.of_replay(replay, readings.label(key), step, names, random, rake))
    # The address keeps the list that the hand was opened from, for the way back.
    return redirect(here(url_for(".table")), 303)


@pages.post("/practice/play/what-if")
def begin_from_play() -> ResponseReturnValue:
    match, form = sittings().load(Match), request.form
    if not (match and match.is_over and match.turn == form.get("turn", type=int)):
        raise HistoolsError("That hand is no longer on the table.")
    sittings().begin(WhatIf.of_game(match, form.get("step", 0, int), random))
    return redirect(url_for(".table"), 303)


@pages.get("/practice/what-if")
def table() -> ResponseReturnValue:
    game = sittings().load(WhatIf)
    return _show(game, "") if game else redirect(url_for("practice.overview"))


@pages.post("/practice/what-if")
def act() -> ResponseReturnValue:
    return move(WhatIf, _obey, _show)


def _obey(game: WhatIf, order: Order) -> str | None:
    match order:
        case ["change", int(player), int(place), name]:
            return game.change((player, place), card_named(name), random)
        case ["back", int(step)]:
            game.go_back(step, random)
        case ["redeal"]:
            game.go_back(game.start, random, same_cards=False)
        case _:
            obey_in_play(game, order)
    return None


def _show(game: WhatIf, remark: str) -> str:
    is_over = game.is_over
    seen = picture(game.hand, lambda slot: is_over or game.is_visible(slot))
    return table_page("what_if", game, game.hand, seen, remark, grades=game.grades)
