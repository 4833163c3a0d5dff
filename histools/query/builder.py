"""Writing expressions: from the user's clicks, and for the hands behind a figure."""

import re
from collections.abc import Iterable
from typing import Any

from histools.core.cards import RANKS
from histools.query import kinds
from histools.query.fields import STREETS, Field
from histools.query.language import field_named, quoted

_PLAIN_WORD = re.compile(r"[\w.:/%+-]+", re.ASCII)
_OR = re.compile(r"\bor\b", re.IGNORECASE)
_STEP = r"(-?[\d.]+)"


def condition(name: str, value: object, operator: str = "=") -> str:
    """Whatever the value holds, it stays a value."""
    field = field_named(name)
    if isinstance(field.kind, kinds.Flag):
        is_true = value if isinstance(value, bool) else str(value) != "no"
        return field.name if is_true == (operator == "=") else f"not {field.name}"
    text = quoted(str(value)) if isinstance(field.kind, kinds.Cards) else as_value(value)
    return f"{field.name} {operator} {text}"


def as_value(value: object) -> str:
    text = str(value)
    return text if _PLAIN_WORD.fullmatch(text) else quoted(text)


def one_of(name: str, values: Iterable[object]) -> str:
    first, *others = map(as_value, values)
    return f"{name} in ({', '.join([first, *others])})" if others else f"{name} = {first}"


def joined(conditions: Iterable[str]) -> str:
    parts = [part for part in conditions if part]
    return " and ".join(f"({p})" if len(parts) > 1 and _OR.search(p) else p for p in parts)


def clause(street: int | None, conditions: Iterable[str]) -> str:
    return f"{STREETS.get(street or 0, 'any')}({joined(conditions)})"


def in_group(field: Field, label: Any) -> str:
    """What is true of just the rows that a breakdown by this field gives this label."""
    name, kind = field.name, field.kind
    if label is None or label == field.blank:
        return f"not ({_has_a_value(field)})"
    if isinstance(kind, kinds.Number) and kind.steps:
        least = re.match(f"{_STEP} (to|or more)", label)
        below = re.search(f"(?:to|under) {_STEP}", label)
        bounds = [least and f"{name} >= {least[1]}", below and f"{name} < {below[1]}"]
        return joined(filter(None, bounds))
    return condition(name, label)


def can_be_grouped(field: Field) -> bool:
    """Whether ``in_group`` can name each group, the one without a value too."""
    return bool(_has_a_value(field))


def _has_a_value(field: Field) -> str:
    sample: object
    match field.kind:
        case kinds.Flag():
            return f"{field.name} = yes or {field.name} = no"
        case kinds.Word(choices=choices):
            sample = choices[0]
        case kinds.Rank():
            sample = RANKS[0]
        case kinds.Number():
            sample = 3
        case kinds.When():
            sample = 2000
        case kinds.Stakes():
            sample = "1/2"
        case _:
            return ""
    return " or ".join(condition(field.name, sample, operator) for operator in ("=", "!="))
