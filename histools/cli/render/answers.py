"""Writing an answer as CSV or JSON."""

import json
import sys

import click
import pandas as pd

from histools.export.spreadsheet import write_csv
from histools.present.wording import records


def write_data(table: pd.DataFrame, form: str) -> None:
    table = with_iso_times(table)
    if form == "json":
        click.echo(to_json(table))
        return
    lists = [name for name in table.columns if len(table) and isinstance(table[name].iloc[0], list)]
    write_csv(table.assign(**{name: table[name].map(_in_one_cell) for name in lists}), sys.stdout)


def _in_one_cell(items: list[object]) -> str:
    words = [item for item in items if isinstance(item, str)]
    return ", ".join(words) if words == items else json.dumps(items, default=str)


def with_iso_times(table: pd.DataFrame) -> pd.DataFrame:
    """A time whose zone is not known has no ``Z``."""
    times = {}
    for name in table.select_dtypes("datetimetz").columns:
        text = table[name].dt.strftime("%Y-%m-%dT%H:%M:%S").astype(object)
        times[name] = text.mask(table["zone_known"] & text.notna(), text.astype(str) + "Z")
    return table.assign(**times)


def to_json(table: pd.DataFrame) -> str:
    return "[" + ",\n ".join(json.dumps(row, default=str) for row in records(table)) + "]"
