"""The command line: arguments, output and exit codes.

Commands import the heavy libraries only when they run, so that ``--help`` starts at once.
"""

import click

from histools.cli import equity, importing, publishing, show, store, study, validate
from histools.cli.running import Commands


@click.group(
    "histools",
    cls=Commands,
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
