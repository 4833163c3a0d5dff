"""Tables on a terminal."""

import shutil
from collections.abc import Mapping, Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from histools.core.text import padded, printable
from histools.present.cells import Column, Row

_UNLIMITED_WIDTH = 10_000


def _title(column: Column) -> str:
    return column.brief or column.title[:1].lower() + column.title[1:]


def chosen(columns: Mapping[str, Column], *names: str) -> dict[str, Column]:
    return {name: columns[name] for name in names}


def cells(columns: Mapping[str, Column], row: Row) -> list[str]:
    return [column.on_terminal(row, name) for name, column in columns.items()]


def fits(columns: Mapping[str, Column], rows: Sequence[Row]) -> bool:
    lines = [list(map(_title, columns.values())), *(cells(columns, row) for row in rows)]
    width = sum(len(padded(list(column))[0]) + 2 for column in zip(*lines, strict=True))
    return width <= shutil.get_terminal_size((100, 24)).columns


def print_rows(columns: Mapping[str, Column], rows: Sequence[Row], title: str = "") -> None:
    print_table([*columns.values()], [cells(columns, row) for row in rows], title)


def print_table(columns: Sequence[Column], rows: Sequence[Sequence[str]], title: str = "") -> None:
    """A cell that ends in ``?`` is a thin sample, and is dimmed."""
    table = Table(
        box=box.SIMPLE_HEAD,
        show_edge=False,
        pad_edge=False,
        padding=(0, 0, 0, 1),
        collapse_padding=True,
    )
    for column in columns:
        table.add_column(Text(_title(column)), justify="left" if column.is_text else "right")
    for row in rows:
        table.add_row(*(Text(printable(cell), "dim" if cell.endswith("?") else "") for cell in row))
    # A table that is too wide is better wrapped by the terminal than cut, which changes numbers.
    console = Console(width=_UNLIMITED_WIDTH, highlight=False)
    if title:
        console.print(Text(printable(title), "bold"))
    console.print(table)
