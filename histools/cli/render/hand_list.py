"""A list of hands, shortened to fit the terminal."""

import re

import pandas as pd

from histools.cli.render.tables import chosen, fits, print_rows
from histools.cli.render.terminal import say
from histools.present.table_columns import (
    HANDS,
)
from histools.present.wording import records

_LETTERS = {
    "bring-in": "i",
    "fold": "f",
    "check": "x",
    "call": "c",
    "complete": "o",
    "bet": "b",
    "raise": "r",
}


def print_hands(table: pd.DataFrame, title: str = "") -> None:

    rows = records(table)
    names = ("hand_id", "time", "game", "player", "cards", "rival_board", "line", "net", "notes")
    columns = chosen(HANDS, *names)
    if table["player"].nunique() == 1:
        del columns["player"]
    if not any(row["tags"] or row["note"] for row in rows):
        del columns["notes"]
    if is_short := not fits(columns, rows):
        rows = [row | {"line": _in_letters(row["line"] or "")} for row in rows]
    if not fits(columns, rows):
        del columns["rival_board"]
    print_rows(columns, rows, title)
    if is_short:
        say("Play: " + ", ".join(f"{letter} {action}" for action, letter in _LETTERS.items()) + ".")


def _in_letters(line: str) -> str:
    return (
        re.sub(r"bring-in|\w+", lambda action: _LETTERS[action[0]], line)
        .replace("-", "")
        .replace(" ", "")
    )
