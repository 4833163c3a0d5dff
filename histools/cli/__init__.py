"""The command line: arguments, output and exit codes.

Commands import the heavy libraries only when they run, so that ``--help`` starts at once.
"""

import io
import sys
from typing import Any

import click

from histools.cli import equity, importing, publishing, show, store, study, validate
from histools.cli.terminal import remark
from histools.errors import HistoolsError

_EXIT_WRONG_CALL = 2
_EXIT_INTERRUPTED = 130


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        for stream in (sys.stdout, sys.stderr):
            # Windows would otherwise write a pipe in its code page, and fail on other letters.
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors="replace")
        try:
            return super().invoke(ctx)
        except HistoolsError as error:
            remark(f"Error: {error}")
            ctx.exit(_EXIT_WRONG_CALL)
        except KeyboardInterrupt:
            remark("Interrupted.")
            ctx.exit(_EXIT_INTERRUPTED)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


@click.group(
    "histools",
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    commands=[
        importing.import_,
        validate.validate,
        show.show,
        study.stats,
        study.leaks,
        equity.equity,
        publishing.report,
        publishing.export,
        publishing.simulate,
        store.store,
    ],
)
@click.version_option(package_name="histools")
def main() -> None:
    """Import, referee and study Seven-card Stud, Stud Hi/Lo and Razz hand histories.

    A PATH is a file, a folder, a .zip or .gz, or - for standard input. The site is detected from
    the content.

    \b
    To begin:
      histools import FOLDER     keep your hands in the store
      histools report            write reports/latest/index.html
    """
