"""Conditions in plain words, for the filter's chips and for saying why a hand was opened."""

import re
from collections.abc import Mapping

from histools.app.context import room
from histools.core.errors import HistoolsError
from histools.core.model import GAME_NAMES, SITE_NAMES
from histools.core.text import listed
from histools.present.wording import day
from histools.query import kinds
from histools.query.fields import RATE_FIELDS, STREETS, Field
from histools.query.filters import typed_in_words
from histools.query.language import parse_expression
from histools.query.periods import DAY, Period, local_moment, moment_at
from histools.query.predicate import All, Clause, Comparison, Not, Predicate, fields_in
from histools.query.searches import all_searches
from histools.query.sql import NAME_PLAYERS
from histools.stats.catalogue import STATISTICS
from histools.study.coaching.error_rates import OWN_CARDS

_LABELS = {
    "has": "has the cards",
    "start_has": "starts with the cards",
    "hand_id": "hand number",
    "tournament_id": "tournament number",
    "own_cards": "down cards on record",
    "has_zone": "time zone known",
    "facing": "facing a bet",
    "door": "door card",
}
_PHRASES = {
    OWN_CARDS: "down cards on record",
    "any(grade >= mistake)": "with a mistake",
    "grade >= mistake": "a mistake",
    "verdict = skipped": "other games than stud",
}
_SIGNS = {"=": "is", "!=": "is not", "<": "under", "<=": "at most", ">": "over", ">=": "at least"}
_TIMES = {"=": "on", "!=": "not on", "<": "before", "<=": "until", ">": "after", ">=": "from"}
# What follows a comparison's sign, as it was typed.
_VALUES = re.compile(r"[\s(]*[\w-]+\s*(?:[=!<>~]+|\sin\b)[\s(]*(.*?)[\s)]*", re.S | re.I)


def label_of(field: Field) -> str:
    if field.name in RATE_FIELDS:
        statistic = field.name.removesuffix("_chance")
        return STATISTICS[statistic].label + ": had the chance" * (statistic != field.name)
    return _LABELS.get(field.name) or field.name.replace("_bb", " in big bets").replace("_", " ")


def plainly(expression: str) -> str:
    """What cannot be read stays as it is, and a saved search keeps its name."""
    try:
        searches = all_searches(room().notes)
        words = _told(parse_expression(expression, searches), searches)
    except HistoolsError:
        return expression
    return words if words in searches else words[:1].upper() + words[1:]


def _told(predicate: Predicate, searches: Mapping[str, str], *, is_inner: bool = False) -> str:
    if predicate.text in searches or predicate.text in _PHRASES:
        return _PHRASES.get(predicate.text, predicate.text)
    match predicate:
        case Comparison():
            return _compared(predicate)
        case Not(Comparison(Field(kind=kinds.Flag())) as flag):
            return f"not {_told(flag, searches)}"
        case Not(inner):
            return f"not ({_told(inner, searches)})"
        case Clause(street, inner):
            asked = _told(inner, searches) or "any action"
            words = f"on {STREETS.get(street or 0, 'any')} street: {asked}"
        case _:
            parts = list(predicate.parts)
            if not all(part.text for part in parts):
                return predicate.text
            if "session" in _names(predicate):
                # The zone only tells apart two sessions that began in one minute.
                parts = [part for part in parts if _names(part) != {"has_zone"}]
            joint = ", " if isinstance(predicate, All) else " or "
            # A clause reaches to the end, so only there does it need no brackets.
            last = parts[-1] if parts and isinstance(parts[-1], Clause) else None
            words = joint.join(_told(part, searches, is_inner=part is not last) for part in parts)
    return f"({words})" if is_inner else words


def _names(predicate: Predicate) -> set[str]:
    return {field.name for field in fields_in(predicate)}


def _compared(comparison: Comparison) -> str:
    field, sign, values = comparison.field, comparison.operator, comparison.values
    label, typed = label_of(field), _VALUES.fullmatch(comparison.text)
    if isinstance(field.kind, kinds.Flag):
        return label if values[0] == (sign == "=") else f"not {label}"
    if isinstance(field.kind, kinds.When) and all(v.end - v.start <= DAY for v in values):
        times = listed(map(_moment, values), "or")
        if field.name == "session":
            return f"the session {'of' if sign == '=' else _TIMES[sign]} {times}"
        return f"{_TIMES[sign]} {times}"
    said = re.sub("[\"']", "", typed[1]) if typed else ""
    if field.name in NAME_PLAYERS:
        said = listed(map(typed_in_words, values), "or")
    elif field.name in ("game", "site"):
        said = listed(map((GAME_NAMES | SITE_NAMES).__getitem__, values), "or")
    if sign == "~" or isinstance(field.kind, kinds.Members):
        return f"{'not ' * (sign == '!=')}{label} {said}"
    return f"{label} {_SIGNS[sign]} {said}"


def _moment(period: Period) -> str:
    if period.end - period.start == DAY:
        return day(moment_at(period.start))
    time = local_moment(period.start - (period.ahead or 0), period.ahead is not None)
    return f"{day(time)} at {time:%H:%M}"
