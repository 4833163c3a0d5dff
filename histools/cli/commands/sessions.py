"""``histools sessions``."""

from typing import Any

import click
import pandas as pd

from histools.cli import options
from histools.cli.inputs import open_view
from histools.cli.render.answers import game_name, money_cell, write_data
from histools.cli.render.caveats import remark_on_answer
from histools.cli.render.hand_list import print_hands
from histools.cli.render.tables import Column, print_table
from histools.cli.render.terminal import remark, say
from histools.core.model import SITE_NAMES
from histools.core.text import counted, shortened
from histools.study.money import sessions as study
from histools.study.money.sessions import Session

_ROWS_SHOWN = 20


@click.command()
@options.hands_to_study
@options.whose
@click.option("--last", is_flag=True, help="Only the newest, with its games and biggest losses.")
@options.top(_ROWS_SHOWN)
@options.form
def sessions(last: bool, top: int | None, form: str, **source: Any) -> None:
    """Your sittings, across tables and games, the newest first.

    A sitting ends at a gap of 30 minutes. The other games of a mixed table count too.
    """

    view = open_view(**source)
    newest = study.last_session(view) if last else None
    top = _ROWS_SHOWN if top is None and form == "table" else top
    table = newest.totals if newest else study.sessions(view, top)
    undated = 0 if newest else study.undated(view)
    remark_on_answer(newest.view if newest else view, is_empty=table.empty and not undated)
    if undated:
        remark(f"Left out: {counted(undated, 'hand')} without a time.")
    if unread := table["unread"].sum():
        remark(
            f"The results lack {counted(unread, 'hand')} of other games that could not be counted."
        )
    if differing := sum(map(bool, table["by_count"])):
        remark(
            f"In {counted(differing, 'result')}, the counts of chips differ from the typed hands, "
            "and decide."
        )
    if form != "table":
        write_data(table, form)
    elif len(table):
        _print_sessions(table)
        if newest:
            _print_session(newest)
        elif len(table) == top:
            remark(f"These are the newest {top:,}; see --top.")


def _print_sessions(table: pd.DataFrame) -> None:

    def money(name: str) -> list[str]:
        return [money_cell(row[name], row["currency"]) for row in rows]

    rows = table.to_dict("records")
    games = [", ".join(map(game_name, row["games"].split(", "))) for row in rows]
    sites = table.groupby("player")["site"].nunique()
    cells = {
        "local start": [row["local_start"] for row in rows],
        "player": [_name(row, in_full=sites[row["player"]] > 1) for row in rows],
        "games": [
            shortened(names, 30) if names.count(",") < 2 else f"{names.count(',') + 1} games"
            for names in games
        ],
        "money": [row["currency"] + ", tournament" * row["tournament"] for row in rows],
        "length": [f"{row['minutes'] // 60}:{row['minutes'] % 60:02}" for row in rows],
        "hands": [f"{row['hands']:,}" for row in rows],
        "net": money("net"),
        "an hour": money("per_hour"),
        "all-in luck": money("luck"),
    }
    if len(set(cells["player"])) == 1:
        del cells["player"]
    columns = [Column(name, name in ("local start", "player", "games", "money")) for name in cells]
    print_table(columns, list(zip(*cells.values(), strict=True)))
    if not table["zone_known"].all():
        remark("Where a site names no time zone, the start is as it prints it.")


def _name(row: dict[Any, Any], *, in_full: bool) -> str:
    """Two owners may have one name on two sites."""
    sites = ", ".join(SITE_NAMES.get(site, site) for site in row["site"].split(", "))
    return shortened(row["player"], 20) + (f" ({sites})" if in_full else "")


def _print_session(session: Session) -> None:

    rows = [
        (
            game_name(row["game"]),
            f"{row['hands']:,}",
            money_cell(row["net"], row["currency"]) + " chips" * row["tournament"],
        )
        for row in session.games.to_dict("records")
    ]
    say()
    print_table([Column("game", is_text=True), Column("hands"), Column("net")], rows)
    if len(session.losses):
        say()
        print_hands(session.losses, "Biggest losses")
