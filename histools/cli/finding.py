"""``histools hands``, ``spot`` and ``scout``."""

import re
from typing import TYPE_CHECKING, Any

import click

from histools.cli import options
from histools.cli.loading import open_view, remark_on_answer
from histools.cli.terminal import Column, fits, print_table, remark, say
from histools.text import counted, shortened

if TYPE_CHECKING:
    import pandas as pd

_HANDS_SHOWN = 20
_EXAMPLES_SHOWN = 3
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
    "--sort",
    metavar="FIELD[:asc]",
    help="Sort by this field, largest first unless :asc. Default: the newest first.",
)
@options.top(_HANDS_SHOWN)
@options.form
def hands(sort: str | None, top: int | None, form: str, **source: Any) -> None:
    """List your hands, with their cards, play and result.

    \b
    Examples:
      histools hands --since today --sort net:asc
      histools hands --where "start ~ '(J*)J' and 3rd(bettor_door = A)"
      histools hands --where paid-off
    """
    from histools.cli.answers import write_data
    from histools.study.hands import page_of_hands

    view = open_view(**source)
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
        "cards": [_with_down_cards(row["cards"], row["game"]) for row in rows],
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


def _with_down_cards(cards: str, game: str) -> str:
    from histools.cards import parse_cards
    from histools.present.forum import in_brackets
    from histools.rules.games import GAMES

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

    view = open_view(**source)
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
@click.argument("name")
@options.hands_to_study
@options.aliases
@options.form
def scout(name: str, form: str, **source: Any) -> None:
    """What a player has shown down in a situation, and how many hands stayed hidden.

    \b
    Example:
      histools scout Bob --where "3rd(door = K and action = complete)"
    """
    from histools.cli.answers import write_data
    from histools.study.scouting import scout as scout_player

    source["player"] = (name, *source["player"])
    view = open_view(**source)
    table = scout_player(view)
    remark_on_answer(view, is_empty=table.empty)
    if form != "table":
        write_data(table, form)
        return
    for (site, player), note in view.engine.notes.players().items():
        if player == name and note.text:
            say(f"Your note ({site}): {' / '.join(note.text.splitlines())}")
    for game, section in table.groupby("game", sort=False):
        _print_shown(name, str(game), section)
    if table["biased"].any():
        say("Hands that reach a showdown are a biased sample: the weaker ones fold.")


def _print_shown(name: str, game: str, section: "pd.DataFrame") -> None:
    from histools.cli.answers import game_name

    rows = section.to_dict("records")
    first = rows[0]
    title = (
        f"{name} in {game_name(game)}: {counted(first['hands'], 'hand')}, "
        f"{first['shown']:,} seen and {first['hidden']:,} hidden"
    )
    if not first["shown"]:
        say(title)
        return
    cells = []
    for row in rows:
        examples = [_with_down_cards(cards, game) for cards in row["cards"][:_EXAMPLES_SHOWN]]
        figures = [row["starting_hand"], f"{row['n']:,}", f"{row['share']:.0%}"]
        for place, (cards, hand_id) in enumerate(zip(examples, row["hand_ids"], strict=False)):
            cells.append([*([""] * 3 if place else figures), cards, hand_id])
    columns = [Column("began with", True), Column("hands"), Column("of seen")]
    print_table([*columns, Column("the newest", True), Column("hand", True)], cells, title)
    say()
