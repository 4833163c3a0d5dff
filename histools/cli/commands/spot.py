"""``histools spot``."""

from typing import Any

import click
import pandas as pd

from histools.cli import options
from histools.cli.inputs import open_view
from histools.cli.render.answers import write_data
from histools.cli.render.caveats import remark_on_answer
from histools.cli.render.tables import print_rows
from histools.cli.render.terminal import say
from histools.present.cells import text
from histools.present.table_columns import (
    RATE_LEGEND,
    SPOTS,
)
from histools.present.wording import game_names, records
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
    columns = {key: text(key, most=26) for key in keys if key != "action"} | SPOTS
    for (game, currency), section in table.groupby(["game", "currency"], sort=False):
        print_rows(columns, records(section), f"{game_names(str(game))} ({currency})")
        say()
    for line in RATE_LEGEND:
        say(line)
    say("A result is in big bets from that action on, so a fold is 0.")
    say("Better hands call and raise, so this is what each choice earned, not what it would.")
