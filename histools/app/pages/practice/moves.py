"""What the jobs at the table share: where they are kept, and how a click becomes a move."""

from collections.abc import Callable
from random import Random
from typing import TypeVar

from flask import abort, request
from flask.typing import ResponseReturnValue

from histools.app.context import render, room
from histools.core.cards import Card, card
from histools.core.errors import HistoolsError
from histools.practice.game import Game
from histools.practice.picture import Picture, money, move_in_words, wagered
from histools.practice.record import Record
from histools.practice.sittings import Sitting, Sittings
from histools.study.judgements.judge import Judgement
from histools.study.odds_lines import Option, gap_in_words, options_in_words

Kept = TypeVar("Kept", bound=Sitting)
# As in ["act", 1].
Order = list[str | int]

random = Random()
# What the page sends by itself, while the others play.
_WAITING = ("go", "hurry")
_STEPS_IN_A_HURRY = 8


def sittings() -> Sittings:
    return Sittings(room().home.folder)


def move(
    kind: type[Kept], obey: Callable[[Kept, Order], str | None], show: Callable[[Kept, str], str]
) -> ResponseReturnValue:
    """``obey`` may have something to remark, which ``show`` is given. So is a refusal."""
    words = request.form["do"].split()
    order: Order = [int(word) if word.isdecimal() and len(word) < 9 else word for word in words]
    try:
        with sittings().changing(kind) as sitting:
            if request.form["do"] not in _WAITING:
                if request.form.get("turn", type=int) != sitting.turn:
                    raise HistoolsError("The table had moved on, so that click did nothing.")
                sitting.turn += 1
            remark = obey(sitting, order) or ""
    except HistoolsError as error:
        if (unchanged := sittings().load(kind)) is None:
            raise
        return show(unchanged, error.message), 400
    return show(sitting, remark)


def obey_in_play(game: Game, order: Order) -> None:
    match order:
        case ["act", int(choice)]:
            game.act(choice)
        case ["go"]:
            game.go_on(random)
        case ["hurry"]:
            for _ in range(1 if game.waits_for == "grade" else _STEPS_IN_A_HURRY):
                game.go_on(random)
        case _:
            abort(400)


def card_named(word: str | int) -> Card:
    try:
        return card(str(word))
    except ValueError as error:
        raise HistoolsError(f"{error}.") from None


def table_page(
    template: str, sitting: Sitting, hand: Record, seen: Picture, remark: str, **more: object
) -> str:
    def options_of(judged: Judgement, step: int | None = None) -> tuple[list[Option], str]:
        """Of the move at this step, or else of the one that is awaited."""
        table = (hand if step is None else hand.before(step)).table()
        return options_in_words(judged, hand.currency, wagered(table)), gap_in_words(judged)

    return render(
        f"practice/{template}.html",
        sitting=sitting,
        hand=hand,
        seen=seen,
        remark=remark,
        money=lambda amount, signed=False: money(hand, amount, signed=signed),
        move_in_words=lambda move: move_in_words(hand, move),
        options_of=options_of,
        **more,
    )
