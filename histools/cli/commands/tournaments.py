"""``histools tournaments``."""

from collections.abc import Sequence
from math import isnan
from typing import Any

import click
import pandas as pd

from histools.cli import options
from histools.cli.inputs import open_view
from histools.cli.render.answers import (
    game_name,
    money_cell,
    rate_cell,
    text_cell,
    time_cell,
    write_data,
)
from histools.cli.render.caveats import remark_on
from histools.cli.render.tables import Column, print_table
from histools.cli.render.terminal import remark, say
from histools.core.model import SITE_NAMES
from histools.core.text import shortened
from histools.query.filters import typed_in_words
from histools.stats.catalogue import STATISTICS
from histools.study.caveats import whose, why_no_tournament
from histools.study.money import tournaments as study
from histools.study.money.results import tournament_returns
from histools.study.people import one_person

_ROWS_SHOWN = 20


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
        _print_tournaments(study.as_table(shown))
        say()
        _print_returns(tournament_returns(view, found))
        one = one_person(view)
        of_whom = f", of {typed_in_words(one.filter.players[0])}" if one.filter.passed_over else ""
        _print_play(study.play_by_stack(one, found), f"Play by stack{of_whom}")
        if len(shown) < len(found):
            remark(f"The list has the newest {len(shown):,} of {len(found):,}; see --top.")


def _print_tournaments(table: pd.DataFrame) -> None:

    def row_of(row: dict[Any, Any]) -> list[str]:
        currency, prize_currency = row["currency"], row["prize_currency"] or row["currency"]
        prize = money_cell(row["prize"], prize_currency, signed=False)
        if row["prize_in_kind"]:
            worth = money_cell(row["tickets"], prize_currency, signed=False)
            in_kind = f"{worth} ticket" if row["tickets"] else shortened(row["prize_in_kind"], 20)
            prize = (f"{prize} and " if row["prize"] else "") + in_kind
        return [
            time_cell(row)[:10],
            SITE_NAMES[row["site"]],
            shortened(row["tournament_id"], 16),
            shortened(game_name(row["game"]), 20),
            text_cell(currency),
            f"{text_cell(row['place'])} of {text_cell(row['entrants'])}".removesuffix(" of -"),
            money_cell(row["cost"], currency, signed=False),
            prize,
            money_cell(row["bounties"] or None, prize_currency, signed=False),
            money_cell(row["net"], currency),
        ]

    labels = [Column(title, True) for title in ("date", "site", "tournament", "game", "money")]
    figures = map(Column, ("place", "cost", "prize", "bounties", "net"))
    _print_by_player(table, [*labels, *figures], list(map(row_of, table.to_dict("records"))))


def _print_returns(table: pd.DataFrame) -> None:

    def percent(share: float) -> str:
        return "?" if isnan(share) else f"{share:+z,.0%}"

    rows = [
        (
            shortened(game_name(row["game"]), 20),
            text_cell(row["currency"]),
            money_cell(row["buy_in"], row["currency"], signed=False),
            f"{row['settled']:,} of {row['tournaments']:,}".replace(
                f"{row['tournaments']:,} of ", ""
            ),
            money_cell(row["net"], row["currency"]),
            "-" if isnan(row["roi"]) else percent(row["roi"]),
            "-"
            if isnan(row["roi"])
            else f"{percent(row['roi_low'])} to {percent(row['roi_high'])}",
            rate_cell(row["itm_n"], row["itm_of"], row["itm_low"], row["itm_high"]),
        )
        for row in table.to_dict("records")
    ]
    titles = ("buy-in", "played", "net", "return", "95% interval", "in the money")
    _print_by_player(
        table, [Column("game", True), Column("money", True), *map(Column, titles)], rows
    )
    say("The interval allows for a first prize not yet won, whose size is an estimate.")
    if (table["settled"] < table["tournaments"]).any():
        say("2 of 3 played: the files give cost and winnings, in one currency, for only 2.")


def _print_by_player(
    table: pd.DataFrame, columns: list[Column], rows: Sequence[Sequence[str]]
) -> None:
    """With each row's player first, if there are several."""
    players = table["player"].fillna("")
    if players.nunique() > 1:
        columns = [Column("player", True), *columns]
        rows = [[shortened(name, 20) or "-", *row] for name, row in zip(players, rows, strict=True)]
    print_table(columns, rows)


def _print_play(table: pd.DataFrame, title: str) -> None:

    if table.empty:
        return
    rates = [STATISTICS[name] for name in ("vpip", "raise_3rd", "steal", "wtsd")]
    rows = [
        [game_name(row["game"]), row["stack_bb"], f"{row['hands']:,}"]
        + [
            rate_cell(*(row[f"{rate.name}_{part}"] for part in ("n", "of", "low", "high")))
            for rate in rates
        ]
        for row in table.to_dict("records")
    ]
    columns = [Column("game", True), Column("big bets", True), Column("hands")]
    say()
    print_table([*columns, *(Column(rate.label.lower()) for rate in rates)], rows, title)
