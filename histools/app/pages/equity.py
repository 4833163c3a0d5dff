"""The equity calculator."""

from itertools import zip_longest

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from histools.app.context import patient, render
from histools.core.cards import spell
from histools.core.errors import HistoolsError
from histools.odds.equity import EQUITY_GAMES, MAX_PLAYERS, equity
from histools.odds.ranges.hand_range import typed_range
from histools.odds.ranges.words import range_in_words
from histools.study.hand_odds import CLOSE_THE_CLIENT

pages = Blueprint("equity", __name__)


@pages.get("/equity")
@patient
def calculator() -> ResponseReturnValue:
    ranges = [text.strip() for text in request.args.getlist("range") if text.strip()]
    game, dead = request.args.get("of", "stud"), request.args.get("dead", "")
    result = problem = None
    try:
        result = equity(ranges, game, dead=dead) if "range" in request.args else None
    except HistoolsError as error:
        problem = error
    return render(
        "equity.html",
        ranges=[text for text, _ in zip_longest(ranges, range(2), fillvalue="")],
        game=game,
        dead=dead,
        result=result,
        problem=problem,
        choices=EQUITY_GAMES,
        cards=list(map(_as_cards, ranges)) if result else [],
        words=[range_in_words(text, game) for text in ranges] if result else [],
        most=MAX_PLAYERS,
        warning=CLOSE_THE_CLIENT,
    )


def _as_cards(text: str) -> str:
    """Empty for a pattern, which cannot be drawn."""
    given = typed_range(text)
    return spell(given.seen) if given.weigher is None else ""
