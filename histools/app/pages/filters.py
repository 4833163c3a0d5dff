"""What the filter offers to click, and the expression that the clicks come to."""

from typing import Any

from flask import Blueprint, jsonify, request
from flask.typing import ResponseReturnValue

from histools.app.chips import label_of
from histools.app.context import choice, listed, patient, room
from histools.app.jobs import NotYetError
from histools.app.remarks import explained
from histools.core.cards import RANKS
from histools.core.errors import HistoolsError
from histools.core.findings import RULES
from histools.core.model import GAME_NAMES, SITE_NAMES
from histools.core.text import counted
from histools.odds.ranges.starts import CLASSES_OF
from histools.query import kinds
from histools.query.builder import clause, condition, joined
from histools.query.fields import ACTION_FIELDS, FIELDS, HAND_FIELDS, RATE_FIELDS, STREETS, Field
from histools.query.searches import READY_MADE, is_about_everyone
from histools.query.sql import NAME_PLAYERS
from histools.study.filter_choices import choices
from histools.study.hands import count_rows
from histools.study.search import as_written

pages = Blueprint("filtering", __name__)

_CARDS = (
    *("door", "starting_hand", "has", "start_has", "start", "cards"),
    *("board", "rival_board", "made", "made_low"),
)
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
# They name the same cards in every game.
_SHAPES = ("rolled up", "split pair", "buried pair", "three-flush", "three-straight", "three low")
_EXAMPLES = {
    kinds.Cards: "(J*)J",
    kinds.AnyOrder: "Js Jh, or A23",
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
            if name != "everyone"
        ],
        searches=[
            *(
                {"name": name, "help": text, "everyone": is_about_everyone(name, notes)}
                for name, text in notes.searches().items()
            ),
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
    label = label_of(field)
    groups = {"": [(value, (GAME_NAMES | SITE_NAMES).get(value, value)) for value in values]}
    if field.name == "starting_hand":
        groups = {"In any game": [(f":{name}", name) for name in _SHAPES]} | {
            f"{GAME_NAMES[game]} only": [(f"{game}:{name}", name) for name in names]
            for game, names in CLASSES_OF.items()
        }
    return {
        "name": field.name,
        "label": label[0].upper() + label[1:],
        "isName": field.name in NAME_PLAYERS,
        "help": field.help,
        "ofAction": field.of_action,
        "operators": ["="] if isinstance(field.kind, kinds.Flag) else field.kind.operators,
        "values": list(groups.items()) if values else [],
        "example": "A player's name"
        if field.name in NAME_PLAYERS
        else _EXAMPLES.get(type(field.kind), field.kind.description),
    }


@pages.get("/filter/condition")
@patient
def compose() -> ResponseReturnValue:
    """The builder's rows as one condition, and how many of the chosen hands would be left."""
    given = request.args
    rows = zip(*map(given.getlist, ("field", "value", "operator")), strict=False)
    street, text = given.get("street", type=int), ""
    try:
        parts = [_condition(*row) for row in rows if row[1].strip()]
        text = joined(parts) if street is None else clause(street, parts)
        count = count_rows(listed(choice().but(text)))
    except HistoolsError as error:
        return jsonify(text=text, says=explained(error), sound=False)
    return jsonify(text=text, says=counted(count, "hand"), sound=bool(text))


def _condition(name: str, value: str, operator: str) -> str:
    if name in NAME_PLAYERS:
        return condition(name, as_written(room().view(), value), operator)
    if name != "starting_hand":
        return condition(name, value.strip(), operator)
    game, _, start = value.rpartition(":")
    if game:
        return joined([condition("game", game), condition(name, start, operator)])
    return condition("start", start if operator == "=" else f"*!{start}", "~")
