"""Everyone in the store, and one player in detail."""

import pandas as pd
from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from histools.app.choice import Choice
from histools.app.context import Paging, choice, chosen, long_answer, patient, pinned, render, room
from histools.app.remarks import explained, remarks
from histools.core.errors import HistoolsError
from histools.present import gallery
from histools.present.table_columns import HEADLINE_RATES
from histools.present.wording import records
from histools.query.view import View
from histools.store.notes import Name
from histools.study import annotations, statistics
from histools.study.caveats import passed_over, whose
from histools.study.money.meetings import meetings, your_side
from histools.study.players import profiles
from histools.study.players.profiles import Profile
from histools.study.players.showdowns import began_with, scout
from histools.study.search import like

pages = Blueprint("players", __name__)

_ORDERS = ("player", "game", "hands", "net", "bb_per_100", *HEADLINE_RATES)


@pages.get("/players")
@patient
def listing() -> ResponseReturnValue:
    view, sort = chosen(yours=False), request.args.get("sort") or "hands"
    everyone, who, behind = statistics.standard_set(view), view.identities(), view.names_behind()
    table, notes = everyone, view.narrowed(aliases=True).identities().notes_by_name()
    if sought := request.args.get("find", "").strip().casefold():
        in_notes = {name for name, note in notes.items() if sought in note.text.casefold()}
        people = map(who.person, map(behind, table["site"], table["player"]))
        wanted = in_notes.union(like(view.names(), request.args["find"]))
        table = table.loc[[not wanted.isdisjoint(person) for person in people]]
    page = Paging.of(len(table))
    return render(
        "players.html",
        rows=records(_sorted(table, sort).iloc[page.rows]),
        people=len({*map(behind, table["site"], table["player"])}),
        page=page,
        sort=sort,
        notes=notes,
        behind=behind,
        person=who.person,
        remarks=remarks(view, is_empty=everyone.empty)._replace(
            who=list(whose(view.of_you_unless_chosen()))
        ),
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
    return wanted.but(player=name.in_full) if name else wanted


def _key(profile: Profile) -> str:
    return "-".join(filter(None, (profile.game, profile.currency, profile.site)))


def _shown(found: list[Profile]) -> Profile | None:
    return next((p for p in found if _key(p) == request.args.get("tab")), next(iter(found), None))


def _hands_of(profile: Profile, view: View) -> Choice:
    wanted = pinned(view, _theirs())
    site = profile.site or wanted.all("site")
    return wanted.but(game=profile.game, currency=profile.currency, site=site)


@pages.get("/player")
@patient
def profile() -> ResponseReturnValue:
    name, view = _name(), chosen(_theirs())
    found = profiles.profiles(view)
    shown, who = _shown(found), view.narrowed(aliases=True).identities()
    return render(
        "player.html",
        name=name,
        notes=room().notes.players(),
        is_you=name is None or name in who.yours,
        has_said_who=who.has_said_who,
        passes_for_you=name and annotations.passes_for_you(view, name),
        other_names=[other for other in who.person(name) if other != name] if name else [],
        doubts=list(map(explained, annotations.doubts(view, name))) if name else [],
        tabs={_key(each): each for each in found},
        profile=shown,
        whose=shown and _hands_of(shown, view),
        panels=gallery.of_profile(shown) if shown else {},
        remarks=remarks(view, is_empty=not found),
    )


@pages.get("/player/between")
@patient
def between() -> ResponseReturnValue:
    """The address chooses one opponent, game and currency."""
    view = chosen()
    you = your_side(view)
    return render(
        "between.html",
        found=[{**met._asdict(), "balance": met.balance} for met in meetings(view)],
        name=view.filter.players[0] if view.filter.players else request.args["player"],
        yours=choice().but(player=list(you.filter.players)),
        doubts=[doubt.statement for doubt in passed_over(you)],
    )


@pages.get("/player/showdowns")
@patient
def showdowns() -> ResponseReturnValue:
    rows = records(scout(chosen()))
    for row in rows:
        row["where"] = began_with(row["game"], row["starting_hand"])
    return render("showdowns.html", rows=rows)


@pages.get("/player/details")
def details() -> ResponseReturnValue:
    """The address chooses one game and currency."""
    view = chosen().metered("Reading the hands")
    found = long_answer("Reading the hands", view, lambda: profiles.profiles(view, in_detail=True))
    panels = [
        panel
        for each in found[:1]
        for name, panel in gallery.of_profile(each).items()
        if name in gallery.STUDIES and gallery.STUDIES[name].needs_details and panel.chart
    ]
    return render("player_details.html", panels=panels)
