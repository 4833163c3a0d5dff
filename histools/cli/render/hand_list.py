"""A list of hands, shortened to fit the terminal."""

import re

import pandas as pd

from histools.cli.render.answers import game_name, money_cell, text_cell, time_cell
from histools.cli.render.tables import Column, fits, print_table
from histools.cli.render.terminal import say
from histools.core.cards import parse_cards
from histools.core.text import shortened
from histools.rules.games import GAMES, in_brackets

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

    rows = table.to_dict("records")
    cells = {
        "hand": [text_cell(row["hand_id"]) for row in rows],
        "local time": list(map(time_cell, rows)),
        "game": [shortened(game_name(row["game"]), 20) for row in rows],
        "player": [shortened(row["player"], 16) for row in rows],
        "cards": [with_down_cards(row["cards"], row["game"]) for row in rows],
        "against": [row["rival_board"] or "-" for row in rows],
        "play": [row["line"] or "-" for row in rows],
        "net": [money_cell(row["net"], row["currency"]) for row in rows],
        "notes": [shortened(row["tags"] or row["note"], 24) for row in rows],
    }
    if table["player"].nunique() == 1:
        del cells["player"]
    if not any(cells["notes"]):
        del cells["notes"]
    is_short = not fits(cells)
    if is_short:
        cells["play"] = list(map(_in_letters, cells["play"]))
    if not fits(cells):
        del cells["against"]
    columns = [Column(name, is_text=name != "net") for name in cells]
    print_table(columns, list(zip(*cells.values(), strict=True)), title)
    if is_short:
        say("Play: " + ", ".join(f"{letter} {action}" for action, letter in _LETTERS.items()) + ".")


def _in_letters(line: str) -> str:
    return (
        re.sub(r"bring-in|\w+", lambda action: _LETTERS[action[0]], line)
        .replace("-", "")
        .replace(" ", "")
    )


def with_down_cards(cards: str, game: str) -> str:

    return in_brackets(parse_cards(cards), GAMES[game]) if cards else "-"
