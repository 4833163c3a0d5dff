"""``histools store``."""

import sys
from pathlib import Path

import click

from histools import backups
from histools.backups import back_up, problems_in
from histools.cli import options
from histools.cli.commands.store_removal import conflicts, remove, restore
from histools.cli.render.tables import print_table
from histools.cli.render.terminal import progress_bar, remark, say
from histools.cli.upgrade import chosen_folder, chosen_store, open_store
from histools.core.text import counted
from histools.ingest.loader import workers_for
from histools.ingest.rebuild import LostTextError
from histools.ingest.rebuild import rebuild as rebuild_tables
from histools.migrations import originals
from histools.present.cells import Column
from histools.present.wording import on_own_clock
from histools.rules.houses import House
from histools.store import upkeep
from histools.store.batch import SCHEMA_VERSION
from histools.store.store import ReadOnlyStoreError, Store


@click.group(invoke_without_command=True)
@options.store
@click.pass_context
def store(context: click.Context, store: Path | None) -> None:
    """Look after the store: describe it, back it up, remove or restore hands, or mend it.

    Each is safe to interrupt, and to run beside an import.
    """
    context.obj = store
    if context.invoked_subcommand is None:
        context.invoke(describe, store=store)


@store.command()
@options.store
def describe(store: Path | None) -> None:
    """Where the store is, and what it holds."""
    opened = chosen_store(store)
    found = upkeep.describe(opened)
    say(f"{opened.place} (schema {SCHEMA_VERSION})")
    say(
        f"{counted(found.hands.total(), 'hand')} from {counted(found.files, 'file')}, "
        f"in {counted(found.batches, 'batch', 'batches')} of {found.size / 1e6:,.1f} MB in all"
    )
    titles = [Column(title, is_text=True) for title in ("site", "game", "verdict", "rules")]
    rows = sorted([*(part or "-" for part in key), f"{n:,}"] for key, n in found.hands.items())
    print_table([*titles, Column("hands")], rows)
    if found.other_hands or found.summaries:
        summaries = counted(found.summaries, "tournament summary", "tournament summaries")
        say(f"Also {counted(found.other_hands, 'hand')} of other games, and {summaries}.")
    if found.evenings:
        say(f"Also {counted(found.evenings, 'evening')} without hands.")
    if found.conflicts:
        say(f"{counted(found.conflicts, 'conflict')}: see 'histools store conflicts'.")
    if found.set_aside:
        say(f"{counted(found.set_aside, 'hand')} set aside: see 'histools store restore'.")
    for original in originals.kept_in(Store(opened.place)):
        say(f"The store as it was before an upgrade is kept in {original}. It can be deleted.")
    if found.judged_by_older_rules:
        remark(
            "Some hands were judged by an older histools; 'histools store rebuild' updates them."
        )


@store.command()
@options.store
def verify(store: Path | None) -> None:
    """Check every file of the store. Exits with 1 if one is damaged."""
    try:
        problems, in_notes = problems_in(chosen_store(store))
    except LostTextError as error:
        problems, in_notes = error.problems, []
    for problem in problems + in_notes:
        say(problem)
    if problems:
        remark("The store is damaged. Run 'histools store rebuild'.")
    if in_notes:
        remark(
            "Notes cannot be rebuilt. Go back to a recent copy or a backup with "
            "'histools store recover'."
        )
    if problems or in_notes:
        sys.exit(1)
    say("The store is sound.")


@store.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@options.store
def backup(file: Path, store: Path | None) -> None:
    """Write all hands and notes to one zip file. 'histools store recover FILE' goes back to it."""
    opened = chosen_store(store)
    with progress_bar("Backing up", None):
        back_up(opened, file)
    say(f"Backed up the store to {file} ({file.stat().st_size / 1e6:,.1f} MB).")
    remark("It holds your private notes and the names of your folders.")


@store.command()
@click.argument("file", type=click.Path(path_type=Path), required=False)
@options.store
def recover(file: Path | None, store: Path | None) -> None:
    """Go back to a backup, a store's folder or a copy of the notes. Given nothing, list the copies.

    What it replaces is kept, and can be recovered in turn.
    """
    # Not opened, since it may be too damaged for that.
    target = Store(chosen_folder(store))
    if file is None:
        rows = [
            (f"{on_own_clock(copy.time):%Y-%m-%d %H:%M:%S}", copy.holds, str(copy.path))
            for copy in backups.copies_in(target)
        ]
        if rows:
            print_table([Column(title, is_text=True) for title in ("kept", "holds", "file")], rows)
        remark(
            "Give one of these, or a backup, to go back to it."
            if rows
            else "The store has no copies of its own. Give the file of a backup."
        )
        return
    with progress_bar("Recovering", None):
        hands, replaced = backups.recover(target, file)
    say(f"Recovered {'' if hands is None else counted(hands, 'hand') + ' and '}the notes.")
    if replaced:
        say(f"What was there before is kept in {replaced}. Recover that to undo this.")


@store.command()
@options.store
def compact(store: Path | None) -> None:
    """Join all small batches into large ones. Importing does so once there are many."""
    opened = chosen_store(store)
    with opened.locked():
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
    opened = open_store(chosen_folder(store), jobs, abandon=abandon).require()
    with (
        workers_for(opened, jobs, remark) as workers,
        progress_bar("Rebuilding", len(opened.listing()[0])) as progress,
    ):
        result = rebuild_tables(opened, house, workers, progress, abandon=abandon)
    for problem in result.set_aside:
        remark(f"Abandoned: {problem} Import your files again to get its hands back.")
    say(f"Rebuilt {counted(result.hands, 'hand')}")


@store.command()
@options.store
def upgrade(store: Path | None) -> None:
    """Bring a store from an older histools to today's format, as any command would.

    The store as it was is kept, as a folder that the older histools can open.
    """
    opened = chosen_store(store)
    if opened.is_stand_in:
        raise ReadOnlyStoreError(opened.place)
    say(f"The store is {'now' if opened.news else 'already'} in format {SCHEMA_VERSION}.")


for command in (remove, restore, conflicts):
    store.add_command(command)
