"""The command line: arguments, output and exit codes.

Commands import the heavy libraries only when they run, so that ``--help`` starts at once.
"""

import click

from histools.cli import (
    audit,
    equity,
    importing,
    noting,
    publishing,
    review,
    searching,
    serve,
    sessions,
    show,
    stats,
    store,
    tournaments,
    validate,
)
from histools.cli.group import Commands

_BY_PURPOSE: dict[str, list[click.Command]] = {
    "Keep your hands": [serve.serve, importing.import_, store.store],
    "See how you are doing": [
        publishing.report,
        sessions.sessions,
        tournaments.tournaments,
        stats.stats,
    ],
    "Find hands": [searching.hands, show.show, noting.search, noting.fields],
    "Study play": [
        review.review,
        searching.spot,
        stats.leaks,
        searching.scout,
        equity.equity,
        noting.note,
    ],
    "Check a game": [validate.validate, audit.audit],
    "Write files": [publishing.export, publishing.simulate],
}


class _CommandsByPurpose(Commands):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, self.commands))
        for purpose, commands in _BY_PURPOSE.items():
            with formatter.section(purpose):
                formatter.write_dl(
                    [(f"{c.name:<{width}}", c.get_short_help_str(100)) for c in commands]
                )


@click.group(
    "histools",
    cls=_CommandsByPurpose,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    commands=[command for commands in _BY_PURPOSE.values() for command in commands],
)
@click.version_option(package_name="histools")
def main() -> None:
    """Import, referee and study Seven-card Stud, Stud Hi/Lo and Razz hand histories.

    A PATH is a file, a folder, a .zip, .gz or .tar, or - for standard input. The site is detected
    from the content.

    \b
    To begin:
      histools serve             open the app in your browser
      histools import FOLDER     keep your hands in the store
      histools report            write reports/latest/index.html
    """
