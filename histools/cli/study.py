"""``histools stats`` and ``leaks``."""

import sys
from typing import Any

import click

from histools.cli import options
from histools.cli.loading import open_dataset, remark_on_left_out
from histools.cli.terminal import remark, say
from histools.errors import HistoolsError
from histools.model import GAME_NAMES, SITE_NAMES
from histools.text import counted

_ANALYSES = (
    *("door", "steals", "defence", "starting-hands", "live-cards"),
    *("split-pots", "bricks", "chasing", "all-in", "cost"),
)
_GROUPS = "stakes, year, month, day, session, table-size, table-name, door or starting-hand"


def _split(values: tuple[str, ...]) -> list[str]:
    return [word.strip() for value in values for word in value.split(",") if word.strip()]


@click.command()
@options.hands_to_study
@click.option(
    "--by", multiple=True, metavar="GROUP", help=f"Break down by {_GROUPS}. May be repeated."
)
@click.option(
    "--analysis",
    type=click.Choice(_ANALYSES),
    metavar="NAME",
    help=f"One of the stud analyses instead of the standard set: {', '.join(_ANALYSES)}.",
)
@click.option("--pooled", is_flag=True, help="Add the players together.")
@click.option("--columns", multiple=True, metavar="A,B,...", help="The statistics to show.")
@click.option("--sort", metavar="COLUMN[:asc]", help="Sort by this, largest first unless :asc.")
@click.option(
    "--top",
    type=click.IntRange(min=0),
    metavar="N",
    help="Show only this many rows, or with 0 all. Default: 12 for each game in a table, else all.",
)
@click.option("--format", "form", type=click.Choice(["table", "csv", "json"]), default="table")
def stats(
    by: tuple[str, ...],
    analysis: str | None,
    pooled: bool,
    columns: tuple[str, ...],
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
    from histools.export.spreadsheet import write_csv

    if analysis and by:
        raise HistoolsError("An analysis has its own breakdown, so --by does not go with it.")
    dataset = open_dataset(**source)
    if analysis:
        table = dataset.analysis(analysis, pooled=pooled, min_hands=min_hands)
    else:
        table = dataset.stats(_split(by), pooled=pooled, min_hands=min_hands)
    table = stats_output.ordered(table, sort)
    shown = stats_output.known_columns(table, _split(columns))
    if remark_on_left_out(dataset) and table.empty:
        enough = f" with {counted(min_hands, 'hand')} or more" if min_hands else ""
        remark(f"These hands give no row{enough}.")
    if form == "table":
        stats_output.print_stats(table, shown, top, sort, broken_down=bool(by or analysis))
        return
    table = stats_output.narrowed(table, shown).head(top or len(table))
    if form == "csv":
        write_csv(table, sys.stdout)
    else:
        click.echo(stats_output.to_json(table))


@click.command()
@options.hands_to_study
def leaks(min_hands: int, **source: Any) -> None:
    """Where a player differs from the others in the same game and table size.

    Without --player, this is about you. A difference is not always a fault: weigh it with what
    those hands won or lost.
    """
    from histools.dataset import view_of
    from histools.stats.leaks import LeakFinder, no_leaks_because

    source["hero"] = source["hero"] or not source["player"]
    dataset = open_dataset(**source)
    if not remark_on_left_out(dataset):
        if not source["player"]:
            remark("If these histories name no hero, choose somebody with --player.")
        return
    result = LeakFinder(view_of(dataset).facts(whole_field=True)).result()
    for who, sample in result.samples.items():
        if sample.hands < min_hands:
            continue
        site, player, game, currency = who
        about = f"{player} at {SITE_NAMES[site]}, {GAME_NAMES[game]} ({currency})"
        say(f"{about}: {counted(sample.hands, 'hand')}")
        found = [leak for leak in result.found if leak[:4] == who]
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
