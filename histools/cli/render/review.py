"""A review on a terminal: the costliest decisions, and their sums by kind."""

from histools.cli.render.hand import print_wrapped
from histools.cli.render.tables import print_rows
from histools.cli.render.terminal import remark, say
from histools.core.text import shortened
from histools.present.cells import Row
from histools.present.table_columns import HABITS, HANDS
from histools.present.wording import game_names, records
from histools.rules.games import GAMES
from histools.study.review import Listed, Review


def print_review(found: Review, *, every: bool) -> None:
    print_wrapped("", found.summary)
    for row in records(found.decisions):
        _print_decision(row)
    if more := found.count_of(Listed(every)) - len(found.decisions):
        say(f"\n{more:,} more cost no more than these; see --top.")
    if len(found.habits):
        say()
        print_rows(HABITS, records(found.habits))
        print_wrapped("", found.costliest_habit)
    if len(found.decisions):
        remark(
            "Costs are the engine's estimates, in big bets. See each action's value with "
            "'histools show HAND_ID [--player NAME]'."
        )


def _print_decision(row: Row) -> None:
    street = GAMES[row["game"]].street_name(row["street"])
    where = f"Hand {row['hand_id'] or row['label']}, {game_names(row['game'])}, {street} street"
    held = f" with {HANDS['cards'].words(row, 'cards')}" * bool(row["cards"])
    grade = "certain " * row["certain"] + (row["grade"] or "not judged")
    cost = "-" if row["cost_bb"] is None else f"{row['cost_bb']:.2f}"
    say()
    print_wrapped(f"{cost:>7}  ", f"{where}: {shortened(row['player'], 20)}{held}, {grade}")
    print_wrapped(" " * 9, row["why"])
