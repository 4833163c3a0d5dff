"""``histools spot``."""

from typing import Any

import click
import pandas as pd

from histools.cli import options
from histools.cli.inputs import open_view
from histools.cli.render.answers import RATE_LEGEND, game_name, rate_cell, text_cell, write_data
from histools.cli.render.caveats import remark_on_answer
from histools.cli.render.tables import Column, print_table
from histools.cli.render.terminal import say
from histools.core.text import shortened
from histools.query.groups import Groups
from histools.study import spots


@click.command()
@click.argument("clause")
@options.hands_to_study
@options.whose
@options.by
@options.form
def spot(clause: str, by: list[str], form: str, **source: Any) -> None:
    """What you do in a situation, how often the others do, and what each choice goes on to earn.

    CLAUSE describes one action, and 'histools fields' lists what it may ask.

    \b
    Examples:
      histools spot "4th(facing and brick and not bettor_brick)" --game razz
      histools spot "3rd(first_in)" --by door
    """

    view = spots.whose_spot(open_view(**source), clause)
    table = spots.spot(view, clause, by)
    remark_on_answer(spots.in_spot(view, clause), is_empty=table.empty, by=Groups(by).fields)
    if form != "table":
        write_data(table, form)
    elif len(table):
        _print_spot(table)


def _print_spot(table: pd.DataFrame) -> None:

    keys = list(table.columns[2 : list(table).index("n")])
    titles = ["rate", "the others", "result", "95% interval", "theirs"]
    for (game, currency), section in table.groupby(["game", "currency"], sort=False):
        rows = [
            [
                *(shortened(text_cell(row[key]), 26) for key in keys),
                rate_cell(row["n"], row["of"], row["rate_low"], row["rate_high"]),
                f"{row['field_rate']:.0%} of {row['field_of']:,}" if row["field_of"] else "-",
                f"{row['result_bb']:+z.2f}",
                "-"
                if row["action"] == "fold" or not row["result_bb_low"] < row["result_bb_high"]
                else f"{row['result_bb_low']:+z.2f} to {row['result_bb_high']:+z.2f}",
                f"{row['field_result_bb']:+z.2f}" if row["field_n"] else "-",
            ]
            for row in section.to_dict("records")
        ]
        columns = [*(Column(key, is_text=True) for key in keys), *map(Column, titles)]
        print_table(columns, rows, f"{game_name(game)} ({currency})")
        say()
    for line in RATE_LEGEND:
        say(line)
    say("A result is in big bets from that action on, so a fold is 0.")
    say("Better hands call and raise, so this is what each choice earned, not what it would.")
