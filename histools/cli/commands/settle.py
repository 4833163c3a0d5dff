"""``histools settle``."""

import sys
from typing import Any

import click

from histools.cli import options
from histools.cli.inputs import open_view
from histools.cli.render.answers import write_data
from histools.cli.render.tables import chosen, print_rows
from histools.cli.render.terminal import remark, say
from histools.core.money import from_number, pretty
from histools.present.cells import Row
from histools.present.table_columns import SETTLEMENT
from histools.present.wording import records
from histools.study.money import settlement


@click.command()
@options.hands_to_study
@options.form
def settle(form: str, **source: Any) -> None:
    """What each player won in a typed evening, and who pays whom.

    It goes by the buy-ins, rebuys and final counts, so no hand need be typed. If the chips do not
    add up or a count is missing, it says so, gives no payments, and exits with 1.
    """
    table = settlement.settle(open_view(**source))
    evenings = settlement.by_evening(records(table))
    if not evenings:
        remark("No typed evening is among the chosen hands.")
    if form == "table":
        for place, rows in enumerate(evenings):
            if place:
                say()
            _print_evening(rows)
    else:
        for first, *_ in evenings:
            if trouble := first["why"] or settlement.dispute(first["illegal"]):
                remark(f"{_title(first)}: {trouble}")
        if form == "csv":
            table["pays"] = [[f"{p['to']} {p['amount']}" for p in pays] for pays in table["pays"]]
        write_data(table, form)
    if table["why"].notna().any():
        sys.exit(1)


def _title(row: Row) -> str:
    parts = row["club"], row["date"]
    return ", ".join(parts if all(parts) else [*filter(None, parts), row["file"]])


def _print_evening(rows: list[dict[str, Any]]) -> None:
    print_rows(chosen(SETTLEMENT, "player", "bought", "cashed_out", "net"), rows, _title(rows[0]))
    say()
    why = rows[0]["why"]
    say(why or "The chips add up.")
    if why:
        say("No payments are worked out.")
    elif dispute := settlement.dispute(rows[0]["illegal"]):
        say(dispute)
    for row in rows:
        for payment in row["pays"]:
            amount = pretty(from_number(payment["amount"]), row["currency"])
            say(f"{row['player']} pays {payment['to']} {amount}")
    for debt in rows[0]["noted"]:
        say(f"Noted in the file, and not counted here: {debt}")
