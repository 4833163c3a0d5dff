"""The commands that write files: ``report``, ``export`` and ``simulate``."""

from pathlib import Path
from typing import Any

import click

from histools.cli import options
from histools.cli.inputs import open_view, remark_on_hands
from histools.cli.terminal import progress_bar, remark, say
from histools.cli.typos import Named
from histools.core.files import replacing
from histools.core.model import GAME_NAMES
from histools.core.text import counted

_MOST_HANDS_NAMED = 50

_into_folder = click.option(
    "-o",
    "--output",
    metavar="DIR",
    type=options.FOLDER,
    required=True,
    help="The folder to write in.",
)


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
    get a view each; --player gives one to anybody.
    """
    from histools.report.writer import check_target, write_report

    check_target(output)
    view = open_view(**source)
    remark_on_hands(view)
    with progress_bar("Writing the report", None):
        write_report(view, output, remark, charts=charts, min_hands=min_hands)
    say(str(output / "index.html"))


@click.command()
@options.hands_to_study
@click.option(
    "--format", "form", type=click.Choice(["phh", "text", "csv", "parquet"]), required=True
)
@_into_folder
@click.option(
    "--anonymize", is_flag=True, help="Replace names, and drop tables, hand numbers and times."
)
@click.option("--notes", is_flag=True, help="Also write your notes on these hands and players.")
def export(form: str, output: Path, anonymize: bool, notes: bool, **source: Any) -> None:
    """Write hands as PHH or as their original text, or the tables as CSV or Parquet.

    Reads the PATHs if there are any, and otherwise the store.
    """
    from histools.export.exporter import export as write

    view = open_view(**source)
    if not remark_on_hands(view):
        return
    with progress_bar("Exporting", None):
        result = write(view, form, output, anonymize=anonymize, notes=notes)
    for reason, numbers in result.left_out.items():
        named = ", ".join(numbers[:_MOST_HANDS_NAMED]) + ", ..." * (
            len(numbers) > _MOST_HANDS_NAMED
        )
        remark(f"Left out {counted(len(numbers), 'hand')}, because {reason}: {named}")
    say(
        f"Wrote {counted(result.hands, 'hand')} to {counted(len(result.files), 'file')} in {output}"
    )


@click.command()
@click.option("--hands", type=click.IntRange(min=1), required=True, metavar="N", help="How many.")
@click.option("--seed", default=0, show_default=True, help="The same seed deals the same hands.")
@click.option("--game", type=Named(GAME_NAMES), help="Default: stud, stud8 and razz.")
@_into_folder
def simulate(hands: int, seed: int, game: str | None, output: Path) -> None:
    """Deal legal sample hands, in PokerStars format, among players of distinct styles."""
    from histools.simulate.sittings import simulate as deal

    files = 0
    with replacing(output) as stage, progress_bar("Dealing", hands) as progress:
        for sitting in deal(hands, seed, game):
            (stage / sitting.file_name).write_text(sitting.text, encoding="utf-8", newline="\n")
            progress(len(sitting.hands))
            files += 1
    say(f"Wrote {counted(hands, 'simulated hand')} to {counted(files, 'file')} in {output}")
