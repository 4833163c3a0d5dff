"""A review on a terminal: the costliest decisions, habits, and error rates."""

import pandas as pd

from histools.cli.render.hand import print_wrapped
from histools.cli.render.tables import print_rows
from histools.cli.render.terminal import remark, say
from histools.core.text import shortened
from histools.present.cells import Row, text
from histools.present.table_columns import ERROR_RATES, HABITS, HANDS
from histools.present.wording import game_names, records
from histools.rules.games import GAMES
from histools.study.coaching.habits import Habits
from histools.study.review import Listed, Review


def print_review(found: Review, *, every: bool) -> None:
    print_wrapped("", found.summary)
    for row in records(found.decisions):
        _print_decision(row)
    if more := found.count_of(Listed(every)) - len(found.decisions):
        say()
        say(f"{more:,} more cost no more than these; see --top.")
    if len(found.habits):
        say()
        print_rows(HABITS, records(found.habits))
    if len(found.decisions):
        remark(
            "Costs are the engine's estimates, in big bets. See each action's value with "
            "'histools show HAND_ID [--player NAME]'."
        )


def print_habits(found: Habits, most: int | None) -> None:
    if not found.found:
        print_wrapped("", found.why_none)
        return
    say("The costliest habits, in big bets per 100 hands:")
    for habit in found.found[:most]:
        cited = ", ".join(example.hand_id for example in habit.examples)
        say()
        print_wrapped(f"{habit.cost_per_100:7.2f}  ", habit.name)
        print_wrapped(" " * 9, f"{habit.advice} {habit.evidence} Costliest: {cited}.")
        # On one line, so that it can be copied.
        say(f'{" " * 9}--where "{habit.where}"')
    if more := len(found.found) - len(found.found[:most]):
        say()
        say(f"{more:,} more cost less; see --by habit, and --top.")


def print_error_rates(table: pd.DataFrame) -> None:
    keys = list(table.columns[: list(table).index("hands")])
    figures = {name: column for name, column in ERROR_RATES.items() if name in [*table, "interval"]}
    print_rows({key: text(key, most=30) for key in keys} | figures, records(table))
    remark("All in big bets. An error rate is what mistakes lost per 100 hands, by the engine.")


def _print_decision(row: Row) -> None:
    street = GAMES[row["game"]].street_name(row["street"])
    where = f"Hand {row['hand_id'] or row['label']}, {game_names(row['game'])}, {street} street"
    held = f" with {HANDS['cards'].words(row, 'cards')}" * bool(row["cards"])
    grade = "certain " * row["certain"] + (row["grade"] or "not judged")
    cost = "-" if row["cost_bb"] is None else f"{row['cost_bb']:.2f}"
    say()
    print_wrapped(f"{cost:>7}  ", f"{where}: {shortened(row['player'], 20)}{held}, {grade}")
    print_wrapped(" " * 9, row["why"])
