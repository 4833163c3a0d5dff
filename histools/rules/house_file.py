"""A club's own rules, read from a TOML file."""

import json
import os
import tomllib
from collections.abc import Callable
from dataclasses import replace
from decimal import Decimal
from pathlib import Path
from typing import Any

from histools.core.errors import HistoolsError
from histools.core.money import Money, from_number
from histools.core.text import listed, suggestion
from histools.rules.houses import HOUSES, House


def find_house(rules: str | os.PathLike[str]) -> House:
    """The house with this name, or the one that this file describes."""
    if isinstance(rules, str) and rules in HOUSES:
        return HOUSES[rules]
    path = Path(rules)
    if not path.is_file():
        raise HistoolsError(
            f"'{rules}' is neither a rules file nor one of {listed(HOUSES, 'or')}."
            + suggestion(str(rules), HOUSES)
        )
    try:
        data = path.read_bytes()
        # Notepad may save in UTF-16, or with a mark. The test that JSON has suits TOML as well.
        text = data.decode(json.detect_encoding(data), errors="replace")
        return club_house(path.name, "\n".join(text.splitlines()))
    except (OSError, ValueError, RecursionError) as error:
        raise HistoolsError(f"{path}: {str(error).rstrip('.')}.".replace("?.", "?")) from None


def club_house(name: str, toml: str) -> House:
    changes: dict[str, Any] = {}
    for key, value in tomllib.loads(toml, parse_float=Decimal).items():
        if key not in _SETTINGS:
            hint = suggestion(key, _SETTINGS) or f" The keys are {listed(_SETTINGS)}."
            raise ValueError(f"'{key}' is not a rule.{hint}")
        try:
            changes[key] = _SETTINGS[key](value)
        except ValueError as error:
            raise ValueError(f"{key}: {error}") from None
    base = HOUSES[changes.pop("base", "classic")]
    # What the club states is certain, whatever the base house left open.
    if "showdown" in changes:
        changes["mixed_games_show_from_any_seat"] = False
    return replace(
        base,
        name=name,
        toml=toml,
        live=True,
        unsure=frozenset(point for point in base.unsure if point not in changes),
        **changes,
    )


def _one_of(*choices: str) -> Callable[[object], str]:
    def read(value: object) -> str:
        if value not in choices:
            raise ValueError(f"{value!r} is not {listed(map(repr, choices), 'or')}")
        return str(value)

    return read


def _any_of(*choices: str) -> Callable[[object], tuple[str, ...]]:
    read = _one_of(*choices)
    return lambda value: tuple(map(read, value if isinstance(value, list) and value else [value]))


def _cap(value: object) -> int | None:
    if value == "none":
        return None
    if type(value) is not int or value < 1:
        raise ValueError(f"{value!r} is not a number of bets, or 'none'")
    return value


def _flag(value: object) -> bool:
    if not isinstance(value, bool):
        raise ValueError(f"{value!r} is not true or false")
    return value


def _chip(value: object) -> Money:
    if not (chip := from_number(value)):
        raise ValueError("a chip is worth more than 0")
    return chip


def _percent(value: object) -> Decimal:
    if from_number(value) > from_number(100):
        raise ValueError(f"{value} is over 100")
    return Decimal(str(value))


_SETTINGS: dict[str, Callable[[object], object]] = {
    "base": _one_of(*HOUSES),
    "antes": _any_of("each", "one-for-all"),
    "cap": _cap,
    "uncapped_heads_up": _one_of("never", "round-began", "before-cap", "last-two"),
    "open_pair": _flag,
    "tied_boards": _any_of("seat", "suit", "suit-in-stud"),
    "showdown": _any_of("opener", "lowest-seat"),
    "side_pots_first": _flag,
    "odd_chip": _any_of("high", "low"),
    "odd_chip_tie": _one_of("any", "suit", "seat"),
    "chip": _chip,
    "short_bring_in": _any_of("full", "short"),
    "max_rake": from_number,
    "max_rake_percent": _percent,
}
