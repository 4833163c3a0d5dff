"""``histools sessions``."""

from typing import Any

import click
import pandas as pd

from histools.cli import options
from histools.cli.inputs import bar_until_play, open_view
from histools.cli.render.answers import write_data
from histools.cli.render.caveats import remark_on_answer
from histools.cli.render.hand import print_wrapped
from histools.cli.render.hand_list import print_hands
from histools.cli.render.tables import cells, chosen, print_rows, print_table
from histools.cli.render.terminal import remark, say
from histools.core.model import SITE_NAMES
from histools.core.text import counted, shortened
from histools.ingest.play import play_now
from histools.present.cells import Column, Row
from histools.present.table_columns import SESSIONS
from histools.present.wording import records
from histools.study.coaching.error_rates import with_own_cards
from histools.study.coaching.progress import Account, account
from histools.study.judgements.backlog import backlog, judge_backlog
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

    A sitting ends at a gap of 30 minutes. The other games of a mixed table count too. Luck and the
    error rate are of the hands that the engine has judged; with --last it judges that session's.
    """

    view = open_view(**source)
    play = play_now()
    newest = study.last_session(view) if last else None
    if newest and not play:
        judge_backlog(with_own_cards(newest.view), display=bar_until_play)
        newest = study.last_session(view)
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
    if play:
        remark(f"Error rates are left out. {play}")
        table = table.assign(**dict.fromkeys(table.filter(like="error_rate").columns))
    elif len(table) and (left := backlog(with_own_cards(newest.view if newest else view))).waiting:
        how = "Import the files, and run" if view.store.is_temporary else "Run"
        remark(f"Luck and error rates: {left} {how} 'histools review' to judge the rest.")
    if form != "table":
        write_data(table, form)
    elif len(table):
        _print_sessions(table)
        if newest:
            _print_session(newest, None if play else account(newest.view))
        elif len(table) == top:
            remark(f"These are the newest {top:,}; see --top.")


def _print_sessions(table: pd.DataFrame) -> None:
    rows = records(table)
    names = ("start", "player", "games", "money", "minutes", "hands", "net", "per_hour")
    rate = ["error_rate"] * bool(table["error_rate"].notna().any())
    sites = table.groupby("player")["site"].nunique()
    player = Column("Player", True, lambda row, name: _name(row, in_full=sites[row[name]] > 1))
    columns = chosen(SESSIONS | {"player": player}, *names, "card_luck", *rate)
    if len({player.words(row, "player") for row in rows}) == 1:
        del columns["player"]
    print_rows(columns, rows)
    if rate:
        remark("An error rate is the big bets that mistakes lost per 100 hands, by the engine.")
    if not table["zone_known"].all():
        remark("Where a site names no time zone, the start is as it prints it.")


def _name(row: Row, *, in_full: bool) -> str:
    """Two owners may have one name on two sites."""
    sites = ", ".join(SITE_NAMES.get(site, site) for site in row["site"].split(", "))
    return shortened(row["player"], 20) + (f" ({sites})" if in_full else "")


def _print_session(session: Session, found: Account | None) -> None:
    if found:
        say()
        print_wrapped("", str(found))
    columns = chosen(SESSIONS, "game", "hands", "net")
    rows = [(cells(columns, row), " chips" * row["tournament"]) for row in records(session.games)]
    say()
    print_table([*columns.values()], [[game, n, net + unit] for (game, n, net), unit in rows])
    if len(session.losses):
        say()
        print_hands(session.losses, "Biggest losses")
