"""``histools stats``."""

from typing import Any

import click

from histools.cli import options
from histools.cli.inputs import open_view
from histools.cli.render.answers import write_data
from histools.cli.render.caveats import remark_on, remark_on_answer
from histools.cli.render.stats import known_columns, narrowed, ordered, print_stats
from histools.cli.render.terminal import remark
from histools.cli.typos import Named
from histools.core.text import counted
from histools.query.groups import Groups
from histools.stats.analyses import ANALYSES
from histools.study import statistics
from histools.study.caveats import UnrecordedCards, whose


@click.command()
@options.hands_to_study
@options.by
@click.option(
    "--analysis",
    type=Named({name: name for name in ANALYSES}),
    metavar="NAME",
    help=f"One of the stud analyses instead of the standard set: {', '.join(ANALYSES)}.",
)
@click.option("--pooled", is_flag=True, help="Add the players together.")
@options.columns
@click.option("--sort", metavar="COLUMN[:asc]", help="Sort by this, largest first unless :asc.")
@options.top("12 for each game")
@options.form
def stats(
    by: list[str],
    analysis: str | None,
    pooled: bool,
    columns: list[str],
    sort: str | None,
    top: int | None,
    form: str,
    min_hands: int,
    **source: Any,
) -> None:
    """Statistics for each player, game and currency.

    Reads the PATHs if there are any, and otherwise the store.

    \b
    Examples:
      histools stats --hero --by month
      histools stats --game razz --min-hands 100 --sort vpip --columns vpip,steal,wtsd
      histools stats --hero --analysis starting-hands
    """
    groups = Groups(by)
    view = statistics.whose_rows(open_view(**source), pooled=pooled)
    if analysis:
        table = statistics.analysis(view, analysis, by, pooled=pooled)
    else:
        table = statistics.standard_set(view, by, pooled=pooled)
    table = ordered(statistics.at_least(table, min_hands), sort)
    shown = known_columns(table, columns)
    remark_on_answer(view, is_empty=table.empty and not min_hands, by=groups.fields)
    if table.empty and min_hands:
        remark(f"These hands give no row with {counted(min_hands, 'hand')} or more.")
    if "unrecorded" in table and table["unrecorded"].any():
        remark_on([UnrecordedCards(None)])
    if not (view.filter.chooses_players or pooled or analysis):
        # The table marks your rows.
        remark_on(whose(view.of_you_unless_chosen()))
    if form == "table":
        print_stats(table, shown, top, sort, broken_down=bool(by or analysis))
        return
    write_data(narrowed(table, shown).head(top or len(table)), form)
