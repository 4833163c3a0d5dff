"""Figures and sentences as the pages show them."""

import re
from collections.abc import Sequence
from datetime import datetime
from typing import Any, NamedTuple

import pandas as pd

from histools.model import GAME_NAMES, SITE_NAMES
from histools.query.fields import Field
from histools.query.periods import local_time, milliseconds
from histools.query.view import View
from histools.study.caveats import caveats, why_empty

_SAY_WHO = "with 'histools note player NAME --me'"
# What the answers advise on the command line, and the same in the app.
_ADVICE = {
    " Use --include-illegal to count the illegal.": " Legality lists them.",
    _SAY_WHO: "under Import",
    "Choose one with --player, or tell the store": "Say who you are",
    "; see --all-games.": "; choose “All games” to see them.",
    " Put the rest in --where.": " Put the rest in the filter.",
    " 'histools fields' lists them.": " “Add a condition” lists them.",
    "run the command again": "try again",
}


class Remarks(NamedTuple):
    caveats: list[str]
    why_empty: str
    # One notice then stands for the caveats of all the sites.
    is_unsure_who: bool


def remarks(view: View, *, is_empty: bool, by: Sequence[Field] = ()) -> Remarks:
    said = caveats(view, by)
    return Remarks(
        [without_commands(sentence) for sentence in said if _SAY_WHO not in sentence],
        without_commands(why_empty(view)) if is_empty else "",
        any(_SAY_WHO in sentence for sentence in said),
    )


def without_commands(sentence: object) -> str:
    text = str(sentence)
    for advice, instead in _ADVICE.items():
        text = text.replace(advice, instead)
    return text


def moment(row: Any, name: str = "time") -> datetime | None:
    """On the user's own clock, or as the site printed it if the zone is not known."""
    if pd.isna(row[name]):
        return None
    return datetime.fromisoformat(local_time(milliseconds(row[name]), row["zone_known"]))


def game_names(games: str | None) -> str:
    names = (games or "–").split(", ")
    return ", ".join(GAME_NAMES.get(name, name) for name in names)


def site_names(sites: str) -> str:
    return ", ".join(SITE_NAMES.get(name, name) for name in re.split(r", |\+", sites))


def records(table: pd.DataFrame) -> list[dict[Any, Any]]:
    """With None for whatever is missing, which pandas has four ways to say."""
    return table.astype(object).where(table.notna(), None).to_dict("records")
