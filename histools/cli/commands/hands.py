"""``histools hands``."""

from typing import Any

import click

from histools.cli import options
from histools.cli.inputs import open_view
from histools.cli.render.answers import write_data
from histools.cli.render.caveats import remark_on_answer
from histools.cli.render.hand_list import print_hands
from histools.cli.render.terminal import remark
from histools.study.hands import page_of_hands
from histools.study.money import meetings

_HANDS_SHOWN = 20


@click.command()
@options.hands_to_study
@options.whose
@click.option(
    "--against",
    multiple=True,
    metavar="NAME",
    help="Only hands in which you and this player both saw fourth street.",
)
@click.option(
    "--sort",
    metavar="FIELD[:asc]",
    help="Sort by this field, largest first unless :asc. Default: the newest first.",
)
@options.top(_HANDS_SHOWN)
@options.form
def hands(
    against: tuple[str, ...], sort: str | None, top: int | None, form: str, **source: Any
) -> None:
    """List your hands, with their cards, play and result.

    \b
    Examples:
      histools hands --since today --sort net:asc
      histools hands --where "start ~ '(J*)J' and 3rd(bettor_door = A)"
      histools hands --where paid-off
      histools hands --against Bob --sort net:asc
    """

    view = open_view(**source)
    if against:
        view.check_players(against)
        view = meetings.against(view, against)
    table, total = page_of_hands(
        view, sort, _HANDS_SHOWN if top is None and form == "table" else top
    )
    remark_on_answer(view, is_empty=table.empty)
    if form != "table":
        write_data(table, form)
    elif len(table):
        print_hands(table)
        more = f"{len(table):,} of {total:,} shown; see --top. " if total > len(table) else ""
        remark(f"{more}Open one with 'histools show HAND_ID'.")
