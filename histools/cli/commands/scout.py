"""``histools scout``."""

from typing import Any

import click

from histools.cli import options
from histools.cli.inputs import open_view
from histools.cli.render.answers import write_data
from histools.cli.render.caveats import remark_on_answer
from histools.cli.render.scout import print_scouting
from histools.study.people import one_person
from histools.study.players.showdowns import scout as scout_player


@click.command()
@click.argument("name", required=False)
@options.hands_to_study
@options.form
def scout(name: str | None, form: str, **source: Any) -> None:
    """How a player plays, the money between you, and what they have shown down.

    With --where, and as CSV or JSON, only what they have shown down and how much stayed hidden.

    \b
    Examples:
      histools scout Bob --game razz
      histools scout Bob --where "3rd(door = K and action = complete)"
    """
    names = source["player"] = source["player"] if name is None else (name, *source["player"])
    if not names:
        raise click.UsageError("Name a player. 'histools stats' lists those you have seen most.")
    view = one_person(open_view(**source))
    table = scout_player(view)
    remark_on_answer(view, is_empty=table.empty)
    if form != "table":
        write_data(table, form)
    else:
        print_scouting(view, table, in_full=not source["where"])
