"""Everyone in the store, and one player in detail."""

from dataclasses import replace

import pandas as pd
from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from histools.app.choice import Choice
from histools.app.conditions import condition
from histools.app.context import Page, choice, chosen, long_answer, patient, render, room
from histools.app.metering import Metered
from histools.app.wording import records, remarks
from histools.errors import HistoolsError
from histools.notes import Name
from histools.odds.starts import CLASSES_OF
from histools.present import gallery
from histools.present.charts import Panel, RateBars
from histools.study import profiles, statistics
from histools.study.meetings import meetings
from histools.study.people import other_names
from histools.study.profiles import Profile
from histools.study.scouting import ORDER_UNKNOWN, scout

pages = Blueprint("players", __name__)

_RATES = ("vpip", "raise_3rd", "steal", "fold_to_steal", "aggression", "wtsd")
_DRAWS = {"pair": "(RR)O,(RO)R", "three-flush": "xxx", "low draw": "{8-8-8-}"}
_ORDERS = ("player", "game", "hands", "net", "bb_per_100", *_RATES)


@pages.get("/players")
@patient
def listing() -> ResponseReturnValue:
    view, sort = chosen(yours=False), request.args.get("sort") or "hands"
    everyone, notes = statistics.standard_set(view), room().notes.players()
    table = everyone
    if sought := request.args.get("find", "").strip().casefold():
        in_notes = {name for name, note in notes.items() if sought in note.text.casefold()}
        names = zip(table["site"], table["player"], strict=True)
        table = table.loc[[sought in name[1].casefold() or name in in_notes for name in names]]
    page = Page.of(len(table))
    return render(
        "players.html",
        rows=records(_sorted(table, sort).iloc[page.rows]),
        people=len(table.drop_duplicates(["site", "player"])),
        page=page,
        sort=sort,
        rates=_RATES,
        notes=notes,
        aliases=view.identities().people,
        remarks=remarks(view, is_empty=everyone.empty),
    )


def _sorted(table: pd.DataFrame, sort: str) -> pd.DataFrame:
    name, _, way = sort.partition(":")
    if name not in _ORDERS:
        raise HistoolsError(f"Players cannot be sorted by '{name}'.")
    key = (lambda names: names.map(str.casefold)) if name == "player" else None
    return table.sort_values(name, ascending=way == "asc", kind="stable", key=key)


def _name() -> Name | None:
    """Without one, the page is about the user, under all their names."""
    return Name(request.args["at"], request.args["name"]) if "name" in request.args else None


def _theirs() -> Choice:
    name, wanted = _name(), choice().but(everyone=None)
    if name is None:
        return wanted
    return wanted.but(player=name.player, site=None if wanted.all("aliases") else name.site)


def _key(profile: Profile) -> str:
    return "-".join(filter(None, (profile.game, profile.currency, profile.site)))


def _shown(found: list[Profile]) -> Profile | None:
    return next((p for p in found if _key(p) == request.args.get("tab")), next(iter(found), None))


def _hands_of(profile: Profile) -> Choice:
    wanted = _theirs()
    site = profile.site or wanted.all("site")
    return wanted.but(game=profile.game, currency=profile.currency, site=site)


@pages.get("/player")
@patient
def profile() -> ResponseReturnValue:
    name, view = _name(), chosen(_theirs())
    found = profiles.profiles(view)
    shown = _shown(found)
    return render(
        "player.html",
        name=name,
        note=room().notes.players().get(name) if name else None,
        is_you=name is None or name in view.your_names(),
        other_names=other_names(view, name) if name else [],
        tabs={_key(each): each for each in found},
        profile=shown,
        whose=shown and _hands_of(shown),
        panels=gallery.of_profile(shown) if shown else {},
        rates=_RATES,
        remarks=remarks(view, is_empty=not found),
    )


@pages.get("/player/between")
@patient
def between() -> ResponseReturnValue:
    """The address chooses one opponent, game and currency."""
    found, name = meetings(chosen()), request.args["player"]
    return render("between.html", found=found, name=name, yours=choice().but(player=None))


@pages.get("/player/showdowns")
@patient
def showdowns() -> ResponseReturnValue:
    rows = records(scout(chosen()))
    for row in rows:
        row["where"] = _began_with(row["game"], row["starting_hand"])
    return render("showdowns.html", rows=rows)


def _began_with(game: str, name: str | None) -> str:
    """A pattern, since the field starting_hand leaves out what only a showdown revealed."""
    is_known = condition("start", "*", "~")
    if name in (None, ORDER_UNKNOWN):
        return f'not {is_known} and made >= "high card"'
    return condition("start", name, "~") if game in CLASSES_OF else is_known


@pages.get("/player/details")
def details() -> ResponseReturnValue:
    """The address chooses one game and currency."""
    view = Metered(chosen(), "Reading the hands")
    found = long_answer("Reading the hands", view, lambda: profiles.profiles(view, in_detail=True))
    panels = [
        _leading_to_draws(panel) if name == "live-cards" else panel
        for each in found[:1]
        for name, panel in gallery.of_profile(each).items()
        if name in gallery.STUDIES and gallery.STUDIES[name].needs_details and panel.chart
    ]
    return render("player_details.html", panels=panels)


def _leading_to_draws(panel: Panel) -> Panel:
    """No field counts a pair's dead cards, so a bar leads to all the hands with its draw."""
    if not isinstance(panel.chart, RateBars):
        return panel
    rates = [
        rate._replace(where=rate.where or condition("start", _DRAWS[rate.label.split(",")[0]], "~"))
        for rate in panel.chart.rates
    ]
    return panel._replace(chart=replace(panel.chart, rates=rates))
