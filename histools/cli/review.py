"""``histools review``."""

from typing import TYPE_CHECKING, Any

import click

from histools.cli import one_hand, options
from histools.cli.hand_output import print_wrapped
from histools.cli.inputs import open_view, remark_on_answer
from histools.cli.terminal import Column, print_table, progress_bar, remark, say
from histools.core.text import shortened

if TYPE_CHECKING:
    import pandas as pd

    from histools.study.review import Review

_SHOWN = 10
_PARTS = {
    True: "Certain mistakes, proved for every card that was hidden or to come",
    False: "Doubtful decisions, estimated against a range and without implied odds or bluffs",
}


@click.command()
@options.hands_to_study
@options.whose
@click.option("--last", is_flag=True, help="Only the newest session.")
@one_hand.ranges
@options.workers
@options.top(f"{_SHOWN} certain and {_SHOWN} doubtful")
@options.form
def review(
    last: bool,
    ranges: dict[str, str],
    jobs: int | None,
    scheduler: str | None,
    top: int | None,
    form: str,
    **source: Any,
) -> None:
    """Your calls and folds that are worth a second look, and your most expensive habit.

    Each is judged only on what you could see. Sites forbid range calculators while their client is
    open, so close it first.

    \b
    Examples:
      histools review --last
      histools review --game razz --since 30d
    """
    from histools.cli.answers import write_data
    from histools.study import review as study
    from histools.study.money.sessions import since_last_session
    from histools.study.people import one_person

    view = one_person(open_view(**source))
    view = since_last_session(view) if last else view
    with study.workers_for(view, jobs, scheduler, remark) as workers:
        found = study.review(view, ranges, workers=workers, display=progress_bar)
    remark_on_answer(view, is_empty=not found.hands)
    for note in found.notes:
        remark(note)
    if form != "table":
        write_data(found.decisions.iloc[: top or None], form)
    if found.hands and form == "table":
        _print_review(found, _SHOWN if top is None else top)
    elif found.hands and found.decisions.empty:
        remark(found.summary)


def _print_review(found: "Review", top: int) -> None:
    say(found.summary)
    if found.decisions.empty:
        return
    for certain, title in _PARTS.items():
        part = found.decisions[found.decisions["certain"] == certain]
        if len(part):
            click.secho(f"\n{title}", bold=True)
            _print_decisions(part.iloc[: top or None])
        if len(part) > top > 0:
            say(f"{len(part) - top:,} more cost no more than these; see --top.")
    say()
    _print_habits(found.habits)
    print_wrapped("", found.costliest_habit)
    remark("Costs are in big bets. Go through a hand with 'histools show HAND_ID [--player NAME]'.")


def _print_decisions(table: "pd.DataFrame") -> None:
    from histools.cli.answers import game_name
    from histools.core.cards import parse_cards
    from histools.rules.games import GAMES, in_brackets

    for row in table.fillna({"hand_id": table["label"]}).to_dict("records"):
        game = GAMES[row["game"]]
        street = game.street_name(row["street"])
        where = f"Hand {row['hand_id']}, {game_name(row['game'])}, {street}"
        held = f"{shortened(row['player'], 20)} with {in_brackets(parse_cards(row['cards']), game)}"
        print_wrapped(f"{row['cost_bb']:7.2f}  ", f"{where} street: {held}")
        print_wrapped(" " * 9, row["why"])


def _print_habits(habits: "pd.DataFrame") -> None:
    rows = [
        (
            row["kind"],
            f"{row['times']:,}",
            f"{'' if row['certain'] else 'about '}{row['cost_bb']:,.2f}",
            row["meaning"],
        )
        for row in habits.to_dict("records")
    ]
    columns = [Column("kind", True), Column("times"), Column("cost"), Column("is", True)]
    print_table(columns, rows)
