"""What the pages say beside an answer, in the app's terms, and the small texts in their cells."""

import re
from collections.abc import Sequence
from datetime import datetime
from typing import Any, NamedTuple

import pandas as pd

from histools.errors import Advice, HistoolsError
from histools.model import SITE_NAMES
from histools.present.wording import on_own_clock
from histools.query.fields import Field
from histools.query.view import View
from histools.study.caveats import caveats, why_empty
from histools.text import printable

_SAY_WHO = "'histools note player"
# A clause that names one of these is advice for the command line, however it is worded, and
# gives way to the same advice for the app.
_ADVICE = {
    _SAY_WHO: "Say which names are yours under Import.",
    "--include-illegal": "Legality lists them.",
    "--all-games": "choose “All games” to see them.",
    "--aliases": "“Join each person’s names”, under “Add a condition”, counts those too.",
    "--where": "Put the rest in the filter.",
    "'histools fields'": "“Add a condition” lists them.",
    "'histools tournaments'": "see Tournaments.",
    "'histools validate'": "Legality says what is wrong.",
    "'histools import": "Bring in your hands under Import.",
    "the command": "try again once that is mended.",
}
_BETWEEN_CLAUSES = re.compile(r"((?<=[.;]) |\n)")

ADVICE = {
    Advice.LIST_FIELDS: "“Add a condition” lists them.",
    Advice.USE_THE_FILTER: "Put the rest in the filter.",
    Advice.IMPORT_FIRST: "Bring in your hands under Import.",
    Advice.SEE_TOURNAMENTS: "See Tournaments.",
    Advice.SEE_ALL_GAMES: "Choose “All games” to see them.",
    Advice.COUNT_ILLEGAL: "Legality lists them.",
    Advice.JOIN_NAMES: "Take “Names apart” out of the filter to count those too.",
    Advice.SAY_WHO: "Say which names are yours under Import.",
    Advice.NAME_THE_SITE: "Type the one that you mean as it is written here.",
}

# What to do about each kind of mistake.
REMEDIES = {
    "dead-call": "Before the last call, check that your hand beats what the other board shows.",
    "folded-lock": "Before you fold, check whether the other boards can beat you at all.",
    "loose-call": "On the last street, ask which hands that would bet this way you still beat.",
    "long-chase": "When you are behind on fifth or sixth street, count your live outs against "
    "the price, and fold more often.",
    "tight-fold": "A big pot makes the last bet cheap: call when you could win a part of it.",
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


def explained(problem: Exception | str) -> str:
    """With its advice, if it has any, in the app's terms."""
    if not isinstance(problem, HistoolsError):
        return str(problem)
    return f"{problem.message} {ADVICE[problem.advice]}" if problem.advice else problem.message


def without_commands(sentence: object) -> str:
    return "".join(map(_for_the_app, _BETWEEN_CLAUSES.split(str(sentence))))


def _for_the_app(clause: str) -> str:
    return next((advice for name, advice in _ADVICE.items() if f" {name}" in f" {clause}"), clause)


def moment(row: Any, name: str = "time") -> datetime | None:
    """On the user's own clock, or as the site printed it if the zone is not known."""
    return None if pd.isna(row[name]) else on_own_clock(row[name], row["zone_known"])


def excerpt(note: str, most: int) -> str:
    """Unlike a name, a note may have lines and tabs."""
    text = "\n".join(printable(line.replace("\t", " ")) for line in note.splitlines())
    return text if len(text) <= most else text[: most - 1] + "…"


def site_names(sites: str) -> str:
    return ", ".join(SITE_NAMES.get(name, name) for name in re.split(r", |\+", sites))
