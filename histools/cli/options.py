"""Options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from histools.formats.decoding import check_encoding
from histools.model import GAME_NAMES, SITE_NAMES
from histools.rules.house_file import find_house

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

# Their names are those of ``Dataset.filter``.
filters = _together(
    click.option("--player", multiple=True, metavar="NAME", help="This player. May be repeated."),
    click.option("--hero", is_flag=True, help="Your own hands, across sites."),
    click.option(
        "--game",
        multiple=True,
        type=click.Choice(list(GAME_NAMES), case_sensitive=False),
        help="This game. May be repeated.",
    ),
    click.option(
        "--site",
        multiple=True,
        metavar="SITE",
        type=click.Choice(list(SITE_NAMES), case_sensitive=False),
        help=f"This site. May be repeated. One of: {', '.join(SITE_NAMES)}.",
    ),
    click.option(
        "--stakes", multiple=True, metavar="SMALL/BIG", help="As in 0.50/1. May be repeated."
    ),
    click.option("--since", metavar="DATE", help="From this day, month or year on, in UTC."),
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
)

hands_to_study = _together(optional_paths, store, filters, reading)
