"""``histools tournaments``."""

from typing import Any

import click
import pandas as pd

from histools.cli import options
from histools.cli.inputs import open_view
from histools.cli.render.answers import write_data
from histools.cli.render.caveats import remark_on
from histools.cli.render.tables import chosen, print_rows
from histools.cli.render.terminal import remark, say
from histools.present.cells import Column
from histools.present.table_columns import RETURNS, STANDARD_SET, TOURNAMENTS
from histools.present.wording import records
from histools.query.filters import typed_in_words
from histools.study.caveats import whose, why_no_tournament
from histools.study.money import tournaments as study
from histools.study.money.results import tournament_returns
from histools.study.people import one_person

_ROWS_SHOWN = 20
_LIST = chosen(TOURNAMENTS, "time", "site", "tournament_id", "game", "currency")
_LIST |= chosen(TOURNAMENTS, "place", "cost", "prize", "bounties", "net")
_RETURNS = chosen(
    RETURNS, "game", "currency", "buy_in", "tournaments", "net", "roi", "interval", "itm"
)
_PLAY = chosen(STANDARD_SET, "game", "stack_bb", "hands", "vpip", "raise_3rd", "steal", "wtsd")


@click.command()
@options.hands_to_study
@options.whose
@click.option("--all-games", is_flag=True, help="Also those in which no stud is dealt.")
@options.top(_ROWS_SHOWN)
@options.form
def tournaments(all_games: bool, top: int | None, form: str, **source: Any) -> None:
    """Your tournaments and their return, from summaries and from what hands state.

    A table also gives the return by game and buy-in, and how you play as your stack shrinks. With
    --where, it is about the tournaments that have such a hand.
    """
    view = open_view(**source, summaries_suffice=True)
    found = study.results(view, all_games=all_games)
    remark_on(whose(view))
    if not found:
        remark_on([why_no_tournament(view)])
    if form != "table":
        write_data(study.as_table(found[: top or None]), form)
    elif found:
        shown = found[: _ROWS_SHOWN if top is None else top or None]
        _print_by_player(study.as_table(shown), _LIST)
        say()
        _print_returns(tournament_returns(view, found))
        one = one_person(view)
        of_whom = f", of {typed_in_words(one.filter.players[0])}" if one.filter.passed_over else ""
        if play := records(study.play_by_stack(one, found)):
            say()
            print_rows(_PLAY, play, f"Play by stack{of_whom}")
        if len(shown) < len(found):
            remark(f"The list has the newest {len(shown):,} of {len(found):,}; see --top.")


def _print_returns(table: pd.DataFrame) -> None:
    _print_by_player(table, _RETURNS)
    say("The interval allows for a first prize not yet won, whose size is an estimate.")
    if (table["settled"] < table["tournaments"]).any():
        say("2 of 3 played: the files give cost and winnings, in one currency, for only 2.")


def _print_by_player(table: pd.DataFrame, columns: dict[str, Column]) -> None:
    """With each row's player first, if there are several."""
    has_several = table["player"].fillna("").nunique() > 1
    print_rows(chosen(TOURNAMENTS, "player") | columns if has_several else columns, records(table))
