"""``histools store``."""

import sys
from pathlib import Path

import click

from histools.cli import options
from histools.cli.terminal import Column, print_table, progress_bar, remark, say
from histools.ingest.executors import start_workers
from histools.rules.houses import House
from histools.store.batch import SCHEMA_VERSION
from histools.store.store import Store
from histools.text import counted


@click.group(invoke_without_command=True)
@options.store
@click.pass_context
def store(context: click.Context, store: Path | None) -> None:
    """Describe, verify, compact or rebuild the store.

    Each is safe to interrupt, and to run beside an import.
    """
    context.obj = store
    if context.invoked_subcommand is None:
        context.invoke(describe, store=store)


def _open(folder: Path | None) -> Store:
    """--store may stand before the subcommand or after it."""
    return Store(folder or click.get_current_context().obj).require()


@store.command()
@options.store
def describe(store: Path | None) -> None:
    """Where the store is, and what it holds."""
    from histools.store import upkeep

    opened = _open(store)
    found = upkeep.describe(opened)
    say(f"{opened.folder} (schema {SCHEMA_VERSION})")
    say(
        f"{counted(found.hands.total(), 'hand')} from {counted(found.files, 'file')}, "
        f"in {counted(found.batches, 'batch', 'batches')} of {found.size / 1e6:,.1f} MB in all"
    )
    titles = [Column(title, is_text=True) for title in ("site", "game", "verdict", "rules")]
    rows = sorted([*(part or "-" for part in key), f"{n:,}"] for key, n in found.hands.items())
    print_table([*titles, Column("hands")], rows)
    if found.judged_by_older_rules:
        remark(
            "Some hands were judged by an older histools; 'histools store rebuild' updates them."
        )


@store.command()
@options.store
def verify(store: Path | None) -> None:
    """Check every file of the store. Exits with 1 if one is damaged."""
    from histools.store import upkeep

    problems = upkeep.verify(_open(store))
    for problem in problems:
        say(problem)
    if problems:
        remark("The store is damaged. Run 'histools store rebuild'.")
        sys.exit(1)
    say("The store is sound.")


@store.command()
@options.store
def compact(store: Path | None) -> None:
    """Join small batches into large ones, which are faster to read."""
    from histools.store import upkeep

    opened = _open(store)
    fewer = upkeep.compact(opened)
    left = len(opened.log())
    say(f"{counted(left + fewer, 'batch', 'batches')} before, {left:,} now")


@store.command()
@options.store
@options.rules
@options.jobs
@click.option("--abandon", is_flag=True, help="Set aside batches whose kept text is lost.")
def rebuild(store: Path | None, house: House | None, jobs: int | None, abandon: bool) -> None:
    """Make the tables anew from the hands' kept text."""
    from histools.ingest import rebuilding

    opened = _open(store)
    batches, _ = opened.listing()
    size = sum(file.stat().st_size for batch in batches for file in batch.path.glob("*"))
    with (
        start_workers(4 * size, jobs, remark=remark) as workers,
        progress_bar("Rebuilding", len(batches)) as progress,
    ):
        result = rebuilding.rebuild(opened, house, workers, progress, abandon=abandon)
    for problem in result.set_aside:
        remark(f"Abandoned: {problem} Import your files again to get its hands back.")
    say(f"Rebuilt {counted(result.hands, 'hand')}")
