"""Everyone in the store, and one player in detail."""

import pandas as pd
from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from histools.app.choice import Choice
from histools.app.context import Paging, choice, chosen, long_answer, patient, render, room
from histools.app.remarks import remarks
from histools.errors import HistoolsError
from histools.notes import Name
from histools.present import gallery
from histools.present.wording import records
from histools.study import profiles, statistics
from histools.study.meetings import meetings
from histools.study.people import other_names
from histools.study.profiles import Profile
from histools.study.scouting import began_with, scout

pages = Blueprint("players", __name__)

_RATES = ("vpip", "raise_3rd", "steal", "fold_to_steal", "aggression", "wtsd")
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
    page = Paging.of(len(table))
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
