"""``histools stats`` and ``leaks``."""

from typing import Any

import click

from histools.cli import options
from histools.cli.loading import open_view, remark_on_answer, remark_on_hands
from histools.cli.mistakes import Named
from histools.cli.terminal import remark, say
from histools.model import GAME_NAMES, SITE_NAMES
from histools.text import counted, listed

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
@options.aliases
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
    from histools.dataset import Dataset
    from histools.query.groups import Groups
    from histools.study.caveats import UNRECORDED_CARDS

    groups = Groups(by)
    view = open_view(**source)
    if analysis:
        table = Dataset(view).analysis(analysis, pooled=pooled, min_hands=min_hands, by=by)
    else:
        table = Dataset(view).stats(by, pooled=pooled, min_hands=min_hands)
    table = stats_output.ordered(table, sort)
    shown = stats_output.known_columns(table, columns)
    remark_on_answer(view, is_empty=table.empty and not min_hands, by=groups.fields)
    if table.empty and min_hands:
        remark(f"These hands give no row with {counted(min_hands, 'hand')} or more.")
    if "unrecorded" in table and table["unrecorded"].any():
        remark(UNRECORDED_CARDS.format(hands="some hands (see 'unrecorded')"))
    if form == "table":
        stats_output.print_stats(table, shown, top, sort, broken_down=bool(by or analysis))
        return
    write_data(stats_output.narrowed(table, shown).head(top or len(table)), form)


@click.command()
@options.hands_to_study
@options.aliases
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
        sites = listed(SITE_NAMES[each] for each in site.split("+"))
        about = f"{player} at {sites}, {GAME_NAMES[game]} ({currency})"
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
