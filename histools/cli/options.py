"""Options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from histools.cli.typos import Named
from histools.core.errors import HistoolsError
from histools.core.model import GAME_NAMES, SITE_NAMES
from histools.formats.files.decoder import check_encoding
from histools.rules.house_file import find_house
from histools.rules.houses import House

Command = TypeVar("Command", bound=Callable[..., Any])


FOLDER = click.Path(file_okay=False, path_type=Path)


def _together(*decorators: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


paths = click.argument("paths", nargs=-1, metavar="PATH...", required=True)


optional_paths = click.argument("paths", nargs=-1, metavar="[PATH]...")


store = click.option(
    "--store",
    metavar="DIR",
    type=FOLDER,
    help="The store. Default: HISTOOLS_STORE, or else your data folder.",
)


rules = click.option(
    "--rules",
    "house",
    metavar="NAME|FILE.toml",
    callback=lambda _context, _option, value: None if value is None else find_house(value),
    help="Judge by classic, wsop-live, wsop-tournament, a site's name, or a club's rules file. "
    "Default: each hand's own site.",
)


reading = _together(
    rules,
    click.option(
        "--encoding",
        metavar="NAME",
        callback=lambda _context, _option, value: value and check_encoding(value),
        help="The files' encoding, such as cp1251. Default: detected.",
    ),
)


jobs = click.option(
    "--jobs",
    metavar="N",
    type=click.IntRange(min=1),
    help="How many processes work. Default: one a core, for large input.",
)


workers = _together(
    jobs,
    click.option("--scheduler", metavar="ADDRESS", help="Work on this Dask cluster instead."),
)


site = click.option(
    "--site",
    multiple=True,
    metavar="SITE",
    type=Named(SITE_NAMES),
    help=f"This site. May be repeated. One of: {', '.join(SITE_NAMES)}.",
)


# Their names are those of ``inputs.open_view`` and ``Dataset.filter``.
filters = _together(
    click.option(
        "--where",
        multiple=True,
        metavar="EXPRESSION",
        help='Only where this is true, as in "door = K and 3rd(action = complete)". '
        "See 'histools fields' and 'histools search'.",
    ),
    click.option(
        "--player",
        multiple=True,
        metavar="NAME",
        help="This player, or SITE:NAME where sites share the name. May be repeated.",
    ),
    click.option("--hero", is_flag=True, help="Your own hands, across sites."),
    click.option(
        "--game",
        multiple=True,
        type=Named(GAME_NAMES),
        help="This game. May be repeated.",
    ),
    site,
    click.option(
        "--stakes", multiple=True, metavar="SMALL/BIG", help="As in 0.50/1. May be repeated."
    ),
    click.option(
        "--since",
        metavar="DATE",
        help="From this day, month or year on, by your own clock; or today, yesterday or 7d.",
    ),
    click.option("--until", metavar="DATE", help="Up to and including this day, month or year."),
    click.option("--tournament/--cash", default=None, help="Only tournaments, or only cash games."),
    click.option("--players", metavar="MIN-MAX", help="How many were dealt in, as in 2 or 5-8."),
    click.option(
        "--min-hands",
        type=click.IntRange(min=0),
        default=0,
        metavar="N",
        help="Leave out players with fewer hands.",
    ),
    click.option("--include-illegal", is_flag=True, help="Count hands that break a rule."),
    click.option(
        "--aliases/--no-aliases",
        default=True,
        help="Count a person's names as one, which is the default, or each by itself.",
    ),
)


hands_to_study = _together(optional_paths, store, filters, reading)


whose = click.option("--everyone", is_flag=True, help="Every player, and not only you.")


form = click.option(
    "--format", "form", type=click.Choice(["table", "csv", "json"]), default="table"
)


def _split(_context: click.Context, _option: click.Parameter, values: tuple[str, ...]) -> list[str]:
    return [word.strip() for value in values for word in value.split(",") if word.strip()]


by = click.option(
    "--by",
    multiple=True,
    metavar="FIELD",
    callback=_split,
    help="Break down by any field, such as stakes, month, session, door or starting-hand. "
    "May be repeated.",
)


columns = click.option(
    "--columns", multiple=True, metavar="A,B,...", callback=_split, help="The statistics to show."
)


def top(in_a_table: object) -> Callable[[Command], Command]:
    return click.option(
        "--top",
        type=click.IntRange(0, 10**12),
        metavar="N",
        help=f"At most so many rows, or with 0 all. Default: {in_a_table} in a table, else all.",
    )


into_folder = click.option(
    "-o",
    "--output",
    metavar="DIR",
    type=FOLDER,
    required=True,
    help="The folder to write in.",
)


def _by_name(_: click.Context, __: click.Parameter, values: tuple[str, ...]) -> dict[str, str]:
    """A name may hold an equals sign, and a pattern never does."""
    ranges = {}
    for value in values:
        name, _equals, pattern = value.rpartition("=")
        if not (name and pattern.strip()):
            raise click.BadParameter(f"write '{value}' as NAME=PATTERN, as in \"Bob=(KK,AA)\".")
        ranges[name] = pattern
    return ranges


ranges = click.option(
    "--range",
    "ranges",
    multiple=True,
    metavar="NAME=PATTERN",
    callback=_by_name,
    help='What this opponent holds, as in "Bob=(K*,AA)". May be repeated.',
)


def refuse_reading_options(house: House | None, encoding: str | None) -> None:
    if house or encoding:
        raise HistoolsError(
            "--rules and --encoding apply to files, and no PATH is given. To judge stored hands "
            "anew, import their files with --rules, or run 'histools store rebuild --rules ...'."
        )
