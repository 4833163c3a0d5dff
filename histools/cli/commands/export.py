"""``histools export``."""

from pathlib import Path
from typing import Any

import click

from histools.cli import options
from histools.cli.inputs import open_view
from histools.cli.render.caveats import remark_on_hands
from histools.cli.render.terminal import progress_bar, remark, say
from histools.core.text import counted
from histools.export.exporter import FORMS
from histools.export.exporter import export as write


@click.command()
@options.hands_to_study
@click.option("--format", "form", type=click.Choice(FORMS), required=True)
@options.into_folder
@click.option(
    "--anonymize", is_flag=True, help="Replace names, and drop tables, hand numbers and times."
)
@click.option("--notes", is_flag=True, help="Also write your notes on these hands and players.")
def export(form: str, output: Path, anonymize: bool, notes: bool, **source: Any) -> None:
    """Write hands as PHH or as their original text, or the tables as CSV or Parquet.

    Reads the PATHs if there are any, and otherwise the store.
    """
    view = open_view(**source)
    if not remark_on_hands(view):
        return
    with progress_bar("Exporting", None):
        result = write(view, form, output, anonymize=anonymize, notes=notes)
    for sentence in result.omissions():
        remark(sentence)
    say(
        f"Wrote {counted(result.hands, 'hand')} to {counted(len(result.files), 'file')} in {output}"
    )
