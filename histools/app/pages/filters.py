"""What the filter offers to click, and the expression that the clicks come to."""

from typing import Any

from flask import Blueprint, jsonify, request
from flask.typing import ResponseReturnValue

from histools.app.context import choice, chosen, patient, room
from histools.app.jobs import NotYetError
from histools.app.remarks import explained
from histools.core.cards import RANKS
from histools.core.errors import HistoolsError
from histools.core.findings import RULES
from histools.core.model import GAME_NAMES, SITE_NAMES
from histools.core.text import counted
from histools.query import kinds
from histools.query.builder import clause, condition, joined
from histools.query.fields import ACTION_FIELDS, FIELDS, HAND_FIELDS, RATE_FIELDS, STREETS, Field
from histools.query.searches import READY_MADE
from histools.stats.catalogue import STATISTICS
from histools.study.filter_choices import choices
from histools.study.hands import count_rows

pages = Blueprint("filtering", __name__)

_CARDS = ("door", "start", "starting_hand", "cards", "board", "rival_board", "made", "made_low")
_RESULT = ("net_bb", "net", "showdown", "last_street", "all_in", "outcome", "final_pot_bb")
_PLAY = ("brought_in", "threats", "stack_bb", *(f"line_{name}" for name in STREETS.values()))
_PEOPLE = ("opponent", "against", "won_from", "lost_to", "rival", "player", "you", "tag", "noted")
_GROUPS = {
    "The action": [name for name, field in ACTION_FIELDS.items() if not field.private],
    "The cards held then": [n for n, f in ACTION_FIELDS.items() if f.private and not f.judged],
    "The engine's review": [name for name, field in FIELDS.items() if field.judged],
    "Cards": _CARDS,
    "Result": _RESULT,
    "Play": _PLAY,
    "Players and notes": _PEOPLE,
    "The hand": [
        n for n in HAND_FIELDS if n not in (*_CARDS, *_RESULT, *_PLAY, *_PEOPLE, "lost_bb")
    ],
    "Statistics": list(RATE_FIELDS),
}
_EXAMPLES = {
    kinds.Cards: "(J*)J",
    kinds.When: "2025-03-31 or 7d",
    kinds.Line: "check-raise",
    kinds.Stakes: "0.50/1",
}


def menus() -> dict[str, list[str]]:
    """Empty if the store cannot tell just now, since an error's page has the filter too."""
    here = room()
    try:
        view = here.view()
        return here.jobs.answer("Listing", (), here.hands_state(), lambda: choices(view), 5)
    except (HistoolsError, NotYetError):
        return {}


@pages.get("/filter/fields")
def fields() -> ResponseReturnValue:
    notes = room().notes
    tags = sorted({tag for note in notes.hands().values() for tag in note.tags})
    known = menus() | {"tag": tags, "code": list(RULES)}
    return jsonify(
        fields=[
            _described(FIELDS[name], known.get(name, [])) | {"group": group}
            for group, names in _GROUPS.items()
            for name in names
        ],
        searches=[
            *({"name": name, "help": text} for name, text in notes.searches().items()),
            *({"name": name, "help": search.help} for name, search in READY_MADE.items()),
        ],
    )


def _described(field: Field, known: list[str]) -> dict[str, Any]:
    values: list[str]
    match field.kind:
        case kinds.Flag():
            values = ["yes", "no"]
        case kinds.Rank():
            values = list(RANKS[::-1])
        case kinds.Street():
            values = list(STREETS.values())
        case kinds.Word():
            values = known or list(field.kind.choices)
        case _:
            values = known
    label = field.name.replace("_bb", " in big bets").replace("_", " ").capitalize()
    if field.name in RATE_FIELDS:
        statistic = field.name.removesuffix("_chance")
        label = STATISTICS[statistic].label + ": had the chance" * (statistic != field.name)
    return {
        "name": field.name,
        "label": label,
        "help": field.help,
        "ofAction": field.of_action,
        "operators": ["="] if isinstance(field.kind, kinds.Flag) else field.kind.operators,
        "values": [(value, (GAME_NAMES | SITE_NAMES).get(value, value)) for value in values],
        "example": _EXAMPLES.get(type(field.kind), field.kind.description),
    }


@pages.get("/filter/condition")
@patient
def compose() -> ResponseReturnValue:
    """The builder's rows as one condition, and how many of the chosen hands would be left."""
    given = request.args
    rows = zip(*map(given.getlist, ("field", "value", "operator")), strict=False)
    parts = [condition(*row) for row in rows if row[1].strip()]
    street = given.get("street", type=int)
    text = joined(parts) if street is None else clause(street, parts)
    try:
        count = count_rows(chosen(choice().but(text)))
    except HistoolsError as error:
        return jsonify(text=text, says=explained(error), sound=False)
    return jsonify(text=text, says=counted(count, "hand"), sound=bool(text))
