"""The equity calculator, and the clicks that make a range, there and beside a hand."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import zip_longest

from flask import Blueprint, jsonify, request
from flask.typing import ResponseReturnValue

from histools.app.context import patient, render
from histools.core.cards import HIDDEN, NAMES, RANKS, parse_typed_cards, spell
from histools.core.errors import HistoolsError
from histools.core.model import MAIN_GAMES
from histools.core.text import counted
from histools.odds.equity import MAX_PLAYERS, equity
from histools.odds.evaluator import card_set, cards_in
from histools.odds.ranges.hand_range import Range, count_out, typed_range
from histools.odds.ranges.patterns import parse_pattern
from histools.odds.ranges.picks import Picks, count_holdings
from histools.odds.ranges.words import pattern_in_words, range_in_words
from histools.query.filters import known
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
    words = [
        _said_back(text, game, _gone(game, dead, [*ranges[:place], *ranges[place + 1 :]]))
        for place, text in enumerate(ranges if result else ())
    ]
    return render(
        "equity.html",
        ranges=[text for text, _ in zip_longest(ranges, range(2), fillvalue="")],
        game=game,
        dead=dead,
        result=result,
        problem=problem,
        choices=MAIN_GAMES,
        cards=list(map(_as_cards, ranges)) if result else [],
        words=words,
        most=MAX_PLAYERS,
        warning=CLOSE_THE_CLIENT,
    )


@pages.get("/equity/range")
def click() -> ResponseReturnValue:
    """A range after one click, if any: its text, its words, and which buttons it has pressed.

    Beside a hand, ``shows`` is the player's door card.
    """
    given, text = request.args, request.args.get("text", "")
    (game,) = known(given.get("of", "stud"), MAIN_GAMES, "a game that has ranges")
    gone = _gone(game, given.get("dead", ""), given.getlist("other"))
    try:
        picks = before = Picks.of(text)
        if part := given.get("part"):
            picks = picks.with_part(part)
        elif given.get("door") in tuple(RANKS):
            picks = picks.with_door(given["door"])
        elif given.get("card") in NAMES:
            picks = picks.with_card(given["card"])
        text = text if picks is before else picks.text
        words, is_sound = _said_back(text, game, gone, given.get("shows")), True
    except HistoolsError as error:
        picks, words, is_sound = Picks(), error.message, False
    return jsonify(
        text=text,
        words=words,
        sound=is_sound,
        part=picks.parts,
        door=[card[0] for card in picks.board[:1]],
        card=[*picks.cards, *picks.board],
        gone=[NAMES[card] for card in cards_in(gone)],
    )


def _gone(game: str, dead: str, others: Sequence[str]) -> int:
    """The dead cards, and those that another hand is sure to have. Mistakes are told elsewhere."""
    gone = 0
    with suppress(ValueError):
        gone = card_set(card for card in parse_typed_cards(dead) if card != HIDDEN)
    for text in others[:MAX_PLAYERS]:
        with suppress(HistoolsError):
            holdings = count_out(typed_range(text), game, 0)
            gone |= holdings.certain if len(holdings.sets) else 0
    return gone


def _said_back(text: str, game: str, gone: int, shows: str | None = None) -> str:
    if not text.strip():
        return ""
    if shows is None:
        wanted, words = typed_range(text), range_in_words(text, game)
    else:
        door = NAMES.index(shows) if shows in NAMES else HIDDEN
        pattern = parse_pattern(text)
        wanted, words = (
            Range(text, (HIDDEN, HIDDEN, door), pattern),
            pattern_in_words(pattern, game),
        )
    if wanted.weigher is None:
        return f"{words[0].upper()}{words[1:]}."
    number = count_holdings(wanted, game, gone)
    many = "Too many holdings to count" if number is None else counted(number, "holding")
    return f"{many}{' of unseen cards' * bool(gone)}: {words}."


def _as_cards(text: str) -> str:
    """Empty for a pattern, which cannot be drawn."""
    given = typed_range(text)
    return spell(given.seen) if given.weigher is None else ""
