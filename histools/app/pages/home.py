"""Results over time, the last session, and what to review."""

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from histools.app.choice import Choice
from histools.app.context import choice, chosen, patient, pinned, render
from histools.app.remarks import remarks
from histools.present import gallery
from histools.present.charts import Panel
from histools.present.wording import records
from histools.query.view import View
from histools.study.money import sessions
from histools.study.money.results import OTHER_GAMES, Cash, Prizes, results

pages = Blueprint("home", __name__)


def _whose() -> View:
    return chosen(choice().but(everyone=None))


def _name(money: Cash | Prizes) -> str:
    kind = money.site or "cash" if isinstance(money, Cash) else "tournaments"
    return f"{money.currency}-{kind}"


def _hands_of(money: Cash | Prizes, view: View) -> Choice:
    if isinstance(money, Prizes):
        return pinned(view).but(kind="tournament", currency=money.currency)
    site = money.site or choice().all("site")
    return choice().but(kind="cash", currency=money.currency, site=site)


@pages.get("/")
@patient
def overview() -> ResponseReturnValue:
    view = _whose()
    found = results(view)
    every: list[Cash | Prizes] = [*found.cash, *found.prizes]
    monies = {_name(money): (money, _hands_of(money, view)) for money in every}
    wanted = request.args.get("money", "")
    shown = wanted if wanted in monies else next(iter(monies), None)
    money = monies[shown][0] if shown else None
    return render(
        "home.html",
        found=found,
        monies=monies,
        shown=shown,
        other_games=OTHER_GAMES,
        by_game=records(money.games.assign(currency=money.currency))
        if isinstance(money, Cash)
        else [],
        curve=money and _curve(money),
        remarks=remarks(view, is_empty=not (monies or found.tournament_hands)),
    )


def _curve(money: Cash | Prizes) -> Panel:
    if isinstance(money, Prizes):
        return gallery.prizes(money)
    return gallery.winnings(money.course.curve, money.currency)


@pages.get("/home/last-session")
@patient
def last_session() -> ResponseReturnValue:
    found = sessions.last_session(_whose())
    tables = (found.totals, found.games, found.losses) if found else None
    totals, by_game, losses = map(records, tables) if tables else ([], [], [])
    return render("last_session.html", totals=totals, by_game=by_game, losses=losses)


@pages.get("/home/sessions")
@patient
def recent_sessions() -> ResponseReturnValue:
    table = sessions.sessions(_whose(), gallery.MOST_SESSIONS, with_luck=False)
    return render("recent_sessions.html", panel=gallery.sessions(table, request.args["currency"]))
