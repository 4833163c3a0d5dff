"""Tables on a terminal."""

import shutil
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from histools.core.text import padded, printable

_UNLIMITED_WIDTH = 10_000


class Column(NamedTuple):
    title: str
    is_text: bool = False


def fits(cells: Mapping[str, list[str]]) -> bool:
    """Whether a table of these columns, by title, is no wider than the terminal."""
    width = sum(len(padded([title, *column])[0]) + 2 for title, column in cells.items())
    return width <= shutil.get_terminal_size((100, 24)).columns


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
        table.add_column(Text(column.title), justify="left" if column.is_text else "right")
    for row in rows:
        table.add_row(*(Text(printable(cell), "dim" if cell.endswith("?") else "") for cell in row))
    # A table that is too wide is better wrapped by the terminal than cut, which changes numbers.
    console = Console(width=_UNLIMITED_WIDTH, highlight=False)
    if title:
        console.print(Text(printable(title), "bold"))
    console.print(table)
