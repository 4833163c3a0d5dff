"""``histools hands``, ``spot`` and ``scout``."""

import re
from typing import TYPE_CHECKING, Any

import click

from histools.cli import options
from histools.cli.inputs import open_view, remark_on_answer
from histools.cli.terminal import Column, fits, print_table, remark, say
from histools.core.text import shortened

if TYPE_CHECKING:
    import pandas as pd

_HANDS_SHOWN = 20
_LETTERS = {
    "bring-in": "i",
    "fold": "f",
    "check": "x",
    "call": "c",
    "complete": "o",
    "bet": "b",
    "raise": "r",
}


@click.command()
@options.hands_to_study
@options.whose
@click.option(
    "--against",
    multiple=True,
    metavar="NAME",
    help="Only hands in which you and this player both saw fourth street.",
)
@click.option(
    "--sort",
    metavar="FIELD[:asc]",
    help="Sort by this field, largest first unless :asc. Default: the newest first.",
)
@options.top(_HANDS_SHOWN)
@options.form
def hands(
    against: tuple[str, ...], sort: str | None, top: int | None, form: str, **source: Any
) -> None:
    """List your hands, with their cards, play and result.

    \b
    Examples:
      histools hands --since today --sort net:asc
      histools hands --where "start ~ '(J*)J' and 3rd(bettor_door = A)"
      histools hands --where paid-off
      histools hands --against Bob --sort net:asc
    """
    from histools.cli.answers import write_data
    from histools.study.hands import page_of_hands
    from histools.study.money import meetings

    view = open_view(**source)
    if against:
        view.check_players(against)
        view = meetings.against(view, against)
    table, total = page_of_hands(
        view, sort, _HANDS_SHOWN if top is None and form == "table" else top
    )
    remark_on_answer(view, is_empty=table.empty)
    if form != "table":
        write_data(table, form)
    elif len(table):
        print_hands(table)
        more = f"{len(table):,} of {total:,} shown; see --top. " if total > len(table) else ""
        remark(f"{more}Open one with 'histools show HAND_ID'.")


def print_hands(table: "pd.DataFrame", title: str = "") -> None:
    from histools.cli.answers import game_name, money_cell, text_cell, time_cell

    rows = table.to_dict("records")
    cells = {
        "hand": [text_cell(row["hand_id"]) for row in rows],
        "local time": list(map(time_cell, rows)),
        "game": [shortened(game_name(row["game"]), 20) for row in rows],
        "player": [shortened(row["player"], 16) for row in rows],
        "cards": [with_down_cards(row["cards"], row["game"]) for row in rows],
        "against": [row["rival_board"] or "-" for row in rows],
        "play": [row["line"] or "-" for row in rows],
        "net": [money_cell(row["net"], row["currency"]) for row in rows],
        "notes": [shortened(row["tags"] or row["note"], 24) for row in rows],
    }
    if table["player"].nunique() == 1:
        del cells["player"]
    if not any(cells["notes"]):
        del cells["notes"]
    is_short = not fits(cells)
    if is_short:
        cells["play"] = list(map(_in_letters, cells["play"]))
    if not fits(cells):
        del cells["against"]
    columns = [Column(name, is_text=name != "net") for name in cells]
    print_table(columns, list(zip(*cells.values(), strict=True)), title)
    if is_short:
        say("Play: " + ", ".join(f"{letter} {action}" for action, letter in _LETTERS.items()) + ".")


def _in_letters(line: str) -> str:
    return (
        re.sub(r"bring-in|\w+", lambda action: _LETTERS[action[0]], line)
        .replace("-", "")
        .replace(" ", "")
    )


def with_down_cards(cards: str, game: str) -> str:
    from histools.core.cards import parse_cards
    from histools.rules.games import GAMES, in_brackets

    return in_brackets(parse_cards(cards), GAMES[game]) if cards else "-"


@click.command()
@click.argument("clause")
@options.hands_to_study
@options.whose
@options.by
@options.form
def spot(clause: str, by: list[str], form: str, **source: Any) -> None:
    """What you do in a situation, how often the others do, and what each choice goes on to earn.

    CLAUSE describes one action, and 'histools fields' lists what it may ask.

    \b
    Examples:
      histools spot "4th(facing and brick and not bettor_brick)" --game razz
      histools spot "3rd(first_in)" --by door
    """
    from histools.cli.answers import write_data
    from histools.query.groups import Groups
    from histools.study import spots

    view = spots.whose_spot(open_view(**source), clause)
    table = spots.spot(view, clause, by)
    remark_on_answer(spots.in_spot(view, clause), is_empty=table.empty, by=Groups(by).fields)
    if form != "table":
        write_data(table, form)
    elif len(table):
        _print_spot(table)


def _print_spot(table: "pd.DataFrame") -> None:
    from histools.cli.answers import RATE_LEGEND, game_name, rate_cell, text_cell

    keys = list(table.columns[2 : list(table).index("n")])
    titles = ["rate", "the others", "result", "95% interval", "theirs"]
    for (game, currency), section in table.groupby(["game", "currency"], sort=False):
        rows = [
            [
                *(shortened(text_cell(row[key]), 26) for key in keys),
                rate_cell(row["n"], row["of"], row["rate_low"], row["rate_high"]),
                f"{row['field_rate']:.0%} of {row['field_of']:,}" if row["field_of"] else "-",
                f"{row['result_bb']:+z.2f}",
                "-"
                if row["action"] == "fold" or not row["result_bb_low"] < row["result_bb_high"]
                else f"{row['result_bb_low']:+z.2f} to {row['result_bb_high']:+z.2f}",
                f"{row['field_result_bb']:+z.2f}" if row["field_n"] else "-",
            ]
            for row in section.to_dict("records")
        ]
        columns = [*(Column(key, is_text=True) for key in keys), *map(Column, titles)]
        print_table(columns, rows, f"{game_name(game)} ({currency})")
        say()
    for line in RATE_LEGEND:
        say(line)
    say("A result is in big bets from that action on, so a fold is 0.")
    say("Better hands call and raise, so this is what each choice earned, not what it would.")


@click.command()
@click.argument("name", required=False)
@options.hands_to_study
@options.form
def scout(name: str | None, form: str, **source: Any) -> None:
    """How a player plays, the money between you, and what they have shown down.

    With --where, and as CSV or JSON, only what they have shown down and how much stayed hidden.

    \b
    Examples:
      histools scout Bob --game razz
      histools scout Bob --where "3rd(door = K and action = complete)"
    """
    from histools.cli.answers import write_data
    from histools.cli.scout_output import print_scouting
    from histools.study.people import one_person
    from histools.study.players.showdowns import scout as scout_player

    names = source["player"] = source["player"] if name is None else (name, *source["player"])
    if not names:
        raise click.UsageError("Name a player. 'histools stats' lists those you have seen most.")
    view = one_person(open_view(**source))
    table = scout_player(view)
    remark_on_answer(view, is_empty=table.empty)
    if form != "table":
        write_data(table, form)
    else:
        print_scouting(view, table, in_full=not source["where"])
