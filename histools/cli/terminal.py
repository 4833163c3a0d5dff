"""Writing for people. Users' text is never taken for markup or for a control sequence."""

import shutil
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import NamedTuple

import click

from histools.core.text import padded, printable

_UNLIMITED_WIDTH = 10_000


def remark(text: str) -> None:
    click.echo("\n".join(map(printable, text.split("\n"))), file=sys.stderr)


def say(text: str = "") -> None:
    click.echo(printable(text))


class Column(NamedTuple):
    title: str
    is_text: bool = False


def fits(cells: Mapping[str, list[str]]) -> bool:
    """Whether a table of these columns, by title, is no wider than the terminal."""
    width = sum(len(padded([title, *column])[0]) + 2 for title, column in cells.items())
    return width <= shutil.get_terminal_size((100, 24)).columns


def print_table(columns: Sequence[Column], rows: Sequence[Sequence[str]], title: str = "") -> None:
    """A cell that ends in ``?`` is a thin sample, and is dimmed."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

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


@contextmanager
def progress_bar(description: str, total: int | None) -> Iterator[Callable[[int], None]]:
    """Gives a function to call with each amount done. Shows only on a terminal."""
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    from rich.console import Console
    from rich.progress import Progress

    redirect = sys.stdout.isatty()
    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=redirect) as bar:
        task = bar.add_task(description, total=total or None)
        yield lambda amount: bar.advance(task, amount)
