"""Writing for people. Users' text is never taken for markup or for a control sequence."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import click

from histools.core.text import printable


def remark(text: str) -> None:
    click.echo("\n".join(map(printable, text.split("\n"))), file=sys.stderr)


def say(text: str = "") -> None:
    click.echo(printable(text))


@contextmanager
def progress_bar(description: str, total: int | None) -> Iterator[Callable[[int], None]]:
    """Gives a function to call with each amount done. Shows only on a terminal."""
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    # Rich would slow --help, which draws no bar.
    from rich.console import Console
    from rich.progress import Progress

    redirect = sys.stdout.isatty()
    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=redirect) as bar:
        task = bar.add_task(description, total=total or None)
        yield lambda amount: bar.advance(task, amount)
