"""Drills on the user's mistakes, and what Home says of them."""

from datetime import UTC, datetime
from functools import partial

from flask import Blueprint, abort, redirect, request, url_for
from flask.typing import ResponseReturnValue

from histools.app import jobs
from histools.app.context import choice, chosen, render, room
from histools.app.pages.practice.moves import Order, move, random, sittings, table_page
from histools.app.room import PATIENCE_SECONDS
from histools.core.cards import spell
from histools.practice import progress
from histools.practice.drill import Drill
from histools.practice.picture import picture, story
from histools.practice.questions import new_drill
from histools.practice.schedule import Practised, Schedule
from histools.query.view import View
from histools.study.coaching.habits import Pattern
from histools.study.judgements.backlog import backlog

pages = Blueprint("drills", __name__)


def _yours() -> View:
    """Whatever else the address chooses, so that no card is held back by a filter out of sight."""
    return chosen(choice().only_whose().but(everyone=None))


def _under_way() -> Drill | None:
    drill = sittings().load(Drill)
    return drill if drill and not drill.is_finished else None


@pages.get("/practice/drill/new")
@pages.get("/practice/drill/new/<key>", endpoint="habit")
def prepare(key: str | None = None) -> ResponseReturnValue:
    """The page asks for the drill, so that merely to fetch this address changes nothing."""
    if (drill := _under_way()) and drill.habit == key:
        return redirect(url_for(".table"))
    return render("practice/new_drill.html", pattern=key and Pattern.of(key))


@pages.post("/practice/drill/new")
@pages.post("/practice/drill/new/<key>")
def begin(key: str | None = None) -> ResponseReturnValue:
    own, former = room(), sittings().load(Drill)
    work = partial(new_drill, _yours(), key, datetime.now(UTC), random, jobs.display)
    question = request.url, former and former.turn
    drill = own.jobs.answer("Choosing positions", question, object(), work, PATIENCE_SECONDS / 2)
    sittings().begin(drill)
    return redirect(url_for(".table"), 303)


@pages.get("/practice/drill")
def table() -> ResponseReturnValue:
    drill = sittings().load(Drill)
    return _show(drill, "") if drill else redirect(url_for("practice.overview"))


@pages.post("/practice/drill")
def act() -> ResponseReturnValue:
    return move(Drill, _obey, _show)


def _obey(drill: Drill, order: Order) -> None:
    match order:
        case ["act", int(choice)]:
            drill.choose(choice, Schedule(room().notes), datetime.now(UTC), random)
        case ["next"]:
            drill.go_on()
        case _:
            abort(400)


def _show(drill: Drill, remark: str) -> str:
    pattern = drill.habit and Pattern.of(drill.habit)
    if drill.is_finished:
        return render("practice/drill_end.html", drill=drill, pattern=pattern, spell=spell)
    question = drill.questions[drill.place]
    position = question.position
    seen = picture(position, lambda slot: slot[0] == question.you)
    told = story(question.hand) if drill.answer and question.source else ()
    sequel = [line for line in told if line.kind != "result"][len(seen.lines) :]
    return table_page(
        "drill", drill, position, seen, remark, question=question, pattern=pattern, sequel=sequel
    )


@pages.get("/practice/drill/summary")
def summary() -> ResponseReturnValue:
    own, view, schedule = room(), _yours(), Schedule(room().notes)

    def trend(practised: Practised) -> progress.Trend:
        question, work = (request.url, *practised[:2]), partial(progress.trend, view, practised)
        return own.jobs.answer("Counting habits", question, own.state(), work, PATIENCE_SECONDS)

    return render(
        "practice/drill_summary.html",
        trends=list(map(trend, progress.followed(schedule))),
        standing=progress.standing(view, datetime.now(UTC)),
        backlog=backlog(view),
        answers=schedule.answers(),
        under_way=_under_way(),
    )
