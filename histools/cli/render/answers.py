"""Writing an answer as CSV or JSON, and the cells that the tables for people share."""

import json
import sys
from decimal import Decimal
from typing import Any

import click
import pandas as pd

from histools.core.money import WHOLE, pretty
from histools.export.spreadsheet import write_csv
from histools.present.wording import game_names, records
from histools.query.periods import is_bare_date, local_time, milliseconds
from histools.stats.tally import THIN_SAMPLE

Row = dict[Any, Any]


def write_data(table: pd.DataFrame, form: str) -> None:
    table = with_iso_times(table)
    if form == "json":
        click.echo(to_json(table))
        return
    lists = [name for name in table.columns if len(table) and isinstance(table[name].iloc[0], list)]
    write_csv(table.assign(**{name: table[name].map(", ".join) for name in lists}), sys.stdout)


def with_iso_times(table: pd.DataFrame) -> pd.DataFrame:
    """A time whose zone is not known has no ``Z``."""
    times = {}
    for name in table.select_dtypes("datetimetz").columns:
        text = table[name].dt.strftime("%Y-%m-%dT%H:%M:%S").astype(object)
        times[name] = text.mask(table["zone_known"] & text.notna(), text.astype(str) + "Z")
    return table.assign(**times)


def to_json(table: pd.DataFrame) -> str:
    return "[" + ",\n ".join(json.dumps(row, default=str) for row in records(table)) + "]"


def game_name(game: object) -> str:
    return "-" if pd.isna([game])[0] else game_names(str(game))


def text_cell(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "-" if pd.isna(value) else str(value)


def time_cell(row: Row, name: str = "time") -> str:
    if pd.isna(row[name]):
        return "-"
    text = local_time(milliseconds(row[name]), row["zone_known"])
    return text.split()[0] if is_bare_date(row[name], row["zone_known"]) else text


def money_cell(amount: Decimal | None, currency: object, *, signed: bool = True) -> str:
    return "-" if amount is None else pretty(int(amount * WHOLE), str(currency), signed=signed)


def rate_cell(done: int, chances: int, low: float, high: float) -> str:
    if not chances:
        return "-"
    if chances < THIN_SAMPLE:
        # So lopsided an interval is not told by a margin.
        return f"{done}/{chances} {100 * low:.0f}-{100 * high:.0f}?"
    rate, size = done / chances, f"{chances / 1000:.0f}k" if chances >= 10_000 else chances
    return f"{100 * rate:.0f}±{100 * max(rate - low, high - rate):.0f} ({size})"


RATE_LEGEND = (
    "37±5 (356) is 37%, within 5 points at 95%, of 356 chances.",
    f"2/8 7-59? is 2 of 8, so 7% to 59%: under {THIN_SAMPLE} chances say little.",
)
