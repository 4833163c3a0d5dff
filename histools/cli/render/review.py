"""A review on a terminal: the costliest decisions, and the habits behind them."""

import click
import pandas as pd

from histools.cli.render.hand import print_wrapped
from histools.cli.render.tables import print_rows
from histools.cli.render.terminal import remark, say
from histools.core.text import shortened
from histools.present.table_columns import (
    HABITS,
    HANDS,
)
from histools.present.wording import game_names, records
from histools.rules.games import GAMES
from histools.study.review import Review

_PARTS = {
    True: "Certain mistakes, proved for every card that was hidden or to come",
    False: "Doubtful decisions, estimated against a range and without implied odds or bluffs",
}


def print_review(found: Review, top: int) -> None:
    say(found.summary)
    if found.decisions.empty:
        return
    for certain, title in _PARTS.items():
        part = found.decisions[found.decisions["certain"] == certain]
        if len(part):
            click.secho(f"\n{title}", bold=True)
            _print_decisions(part.iloc[: top or None])
        if len(part) > top > 0:
            say(f"{len(part) - top:,} more cost no more than these; see --top.")
    say()
    print_rows(HABITS, records(found.habits))
    print_wrapped("", found.costliest_habit)
    remark("Costs are in big bets. Go through a hand with 'histools show HAND_ID [--player NAME]'.")


def _print_decisions(table: pd.DataFrame) -> None:

    for row in table.fillna({"hand_id": table["label"]}).to_dict("records"):
        game = GAMES[row["game"]]
        street = game.street_name(row["street"])
        where = f"Hand {row['hand_id']}, {game_names(row['game'])}, {street}"
        held = f"{shortened(row['player'], 20)} with {HANDS['cards'].words(row, 'cards')}"
        print_wrapped(f"{row['cost_bb']:7.2f}  ", f"{where} street: {held}")
        print_wrapped(" " * 9, row["why"])
