"""``histools stats`` and ``leaks``."""

from typing import Any

import click

from histools.cli import options
from histools.cli.inputs import open_view, remark_on, remark_on_answer, remark_on_hands
from histools.cli.terminal import remark, say
from histools.cli.typos import Named
from histools.core.model import GAME_NAMES
from histools.core.text import counted
from histools.store.notes import Name

_ANALYSES = (
    *("door", "steals", "defence", "starting-hands", "live-cards"),
    *("split-pots", "bricks", "chasing", "all-in", "cost"),
)


@click.command()
@options.hands_to_study
@options.by
@click.option(
    "--analysis",
    type=Named({name: name for name in _ANALYSES}),
    metavar="NAME",
    help=f"One of the stud analyses instead of the standard set: {', '.join(_ANALYSES)}.",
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
    from histools.cli import stats_output
    from histools.cli.answers import write_data
    from histools.query.groups import Groups
    from histools.study import statistics
    from histools.study.caveats import UnrecordedCards, whose

    groups = Groups(by)
    view = statistics.whose_rows(open_view(**source), pooled=pooled)
    if analysis:
        table = statistics.analysis(view, analysis, by, pooled=pooled)
    else:
        table = statistics.standard_set(view, by, pooled=pooled)
    table = stats_output.ordered(statistics.at_least(table, min_hands), sort)
    shown = stats_output.known_columns(table, columns)
    remark_on_answer(view, is_empty=table.empty and not min_hands, by=groups.fields)
    if table.empty and min_hands:
        remark(f"These hands give no row with {counted(min_hands, 'hand')} or more.")
    if "unrecorded" in table and table["unrecorded"].any():
        remark_on([UnrecordedCards(None)])
    if not (view.filter.chooses_players or pooled or analysis):
        # The table marks your rows.
        remark_on(whose(view.of_you_unless_chosen()))
    if form == "table":
        stats_output.print_stats(table, shown, top, sort, broken_down=bool(by or analysis))
        return
    write_data(stats_output.narrowed(table, shown).head(top or len(table)), form)


@click.command()
@options.hands_to_study
def leaks(min_hands: int, **source: Any) -> None:
    """Where a player differs from the others in the same game and table size.

    Without --player, this is about you. A difference is not always a fault: weigh it with what
    those hands won or lost.
    """
    from histools.stats.leaks import no_leaks_because, whose
    from histools.study import statistics

    view = open_view(**source, everyone=False)
    if not remark_on_hands(view):
        return
    result = statistics.leaks(view)
    for who, sample in result.samples.items():
        if sample.hands < min_hands:
            continue
        site, player, game, currency = who
        about = f"{Name(site, player).in_words}, {GAME_NAMES[game]} ({currency})"
        say(f"{about}: {counted(sample.hands, 'hand')}")
        found = [leak for leak in result.found if whose(leak) == who]
        for leak in found:
            _paragraph(f"{leak} Costliest: {', '.join(leak.hand_ids)}.")
        if not found:
            _paragraph(no_leaks_because(sample))
        say()
    if result.found:
        remark("Open a hand with 'histools show HAND_ID'.")


def _paragraph(text: str) -> None:
    for line in click.wrap_text(text, 96, "  - ", "    ").split("\n"):
        say(line)
