"""``histools report``."""

import gc
from pathlib import Path
from typing import Any

import click

from histools.cli import options
from histools.cli.inputs import open_view
from histools.cli.render.caveats import remark_on_hands
from histools.cli.render.terminal import progress_bar, remark, say
from histools.ingest.play import play_now
from histools.report.writer import check_target, write_report


@click.command()
@options.hands_to_study
@click.option(
    "-o",
    "--output",
    metavar="DIR",
    type=options.FOLDER,
    default="reports/latest",
    show_default=True,
    help="The folder for index.html.",
)
@click.option("--charts", type=click.Choice(["png", "svg"]), help="Also save the charts as files.")
def report(output: Path, charts: str | None, min_hands: int, **source: Any) -> None:
    """Write a page with charts, leaks, findings and a hand replayer.

    Reads the PATHs if there are any, and otherwise the store. You and your most-seen opponents
    get a view each; --player gives one to anybody. While a poker client is running, the hands have
    no odds, as sites forbid them.
    """
    # Nearly all that is made lives until the page is written, so searches for garbage find little.
    gc.set_threshold(500_000)
    check_target(output)
    view = open_view(**source)
    remark_on_hands(view)
    if play := play_now():
        remark(f"The hands' odds, error rates, habits and leaks are left out. {play}")
    with progress_bar("Writing the report", None):
        write_report(
            view, output, remark, charts=charts, min_hands=min_hands, during_play=bool(play)
        )
    say(str(output / "index.html"))
