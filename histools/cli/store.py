"""``histools store``."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from histools.cli import options
from histools.cli.terminal import Column, print_table, progress_bar, remark, say
from histools.cli.upgrading import open_store
from histools.errors import HistoolsError
from histools.ingest.loading import workers_for
from histools.migrations import originals
from histools.rules.houses import House
from histools.store.batch import SCHEMA_VERSION
from histools.store.store import ReadOnlyStoreError, Store
from histools.text import counted, listed

if TYPE_CHECKING:
    from histools.tables.readings import Reading

_MOST_LISTED = 20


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


def _chosen(folder: Path | None) -> Path | None:
    """--store may stand before the subcommand or after it."""
    return folder or click.get_current_context().obj


def _open(folder: Path | None) -> Store:
    return open_store(_chosen(folder)).require()


@store.command()
@options.store
def describe(store: Path | None) -> None:
    """Where the store is, and what it holds."""
    from histools.store import upkeep

    opened = _open(store)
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
    from histools.backups import problems_in
    from histools.ingest.rebuilding import LostTextError

    try:
        problems, in_notes = problems_in(_open(store))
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
    from histools.backups import back_up

    opened = _open(store)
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
    from histools import backups
    from histools.present.wording import on_own_clock

    # Not opened, since it may be too damaged for that.
    target = Store(_chosen(store))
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
    from histools.store import upkeep

    opened = _open(store)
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
    from histools.ingest import rebuilding

    opened = open_store(_chosen(store), jobs, abandon=abandon).require()
    with (
        workers_for(opened, jobs, remark) as workers,
        progress_bar("Rebuilding", len(opened.listing()[0])) as progress,
    ):
        result = rebuilding.rebuild(opened, house, workers, progress, abandon=abandon)
    for problem in result.set_aside:
        remark(f"Abandoned: {problem} Import your files again to get its hands back.")
    say(f"Rebuilt {counted(result.hands, 'hand')}")


@store.command()
@options.store
def upgrade(store: Path | None) -> None:
    """Bring a store from an older histools to today's format, as any command would.

    The store as it was is kept, as a folder that the older histools can open.
    """
    opened = _open(store)
    if opened.is_stand_in:
        raise ReadOnlyStoreError(opened.place)
    say(f"The store is {'now' if opened.news else 'already'} in format {SCHEMA_VERSION}.")


_hand_ids = click.argument("hand_ids", nargs=-1, metavar="[HAND_ID]...")
_from_file = click.option(
    "--file", "path", metavar="PATH", help="Only what came from this file or folder."
)


@store.command()
@_hand_ids
@_from_file
@click.option("--yes", is_flag=True, help="Do not ask first.")
@options.store
def remove(hand_ids: tuple[str, ...], path: str | None, yes: bool, store: Path | None) -> None:
    """Set hands aside, by number or by file. 'histools store restore' undoes it.

    They stay out when their file is imported again. With a number and a file, only that file's
    reading of the hand goes, which settles a conflict.
    """
    from histools.store.removal import Choice, set_aside

    opened, choice = _open(store), Choice([name.removeprefix("#") for name in hand_ids], path)
    if not hand_ids and path is None:
        raise HistoolsError("Give the numbers of the hands to remove, or a file with --file.")
    with opened.locked():
        effect = set_aside(opened, choice, dry_run=True)
    if not any(effect):
        raise HistoolsError("The store has no such hand in use.")
    if not yes:
        _list([*effect.wholly, *effect.partly])
        # Not under the lock, which would hold up an import for as long as the question waits.
        if not _agrees(f"Set aside {_amount(effect.wholly + effect.partly)}?"):
            raise HistoolsError("Nothing was removed. To remove without being asked, add --yes.")
    with opened.locked():
        effect = set_aside(opened, choice)
    say(f"Set aside {_amount(effect.wholly)}. 'histools store restore' undoes this.")
    if effect.partly:
        say(f"Kept {_amount(effect.partly)}, as told by another file.")


def _agrees(question: str) -> bool:
    try:
        return click.confirm(question, err=True)
    except click.Abort:
        return False


@store.command()
@_hand_ids
@_from_file
@click.option("--all", "everything", is_flag=True, help="All that were removed.")
@options.store
def restore(
    hand_ids: tuple[str, ...], path: str | None, everything: bool, store: Path | None
) -> None:
    """Bring back hands that were set aside. Given nothing, list them."""
    from histools.store.removal import Choice, readings_in_state, set_aside
    from histools.tables.readings import SET_ASIDE

    opened = _open(store)
    if not (hand_ids or path or everything):
        groups = readings_in_state(opened, SET_ASIDE)
        _list([reading for group in groups for reading in group if not reading.in_use])
        remark(
            "Give numbers, --file or --all to restore them." if groups else "Nothing is set aside."
        )
        return
    with opened.locked():
        effect = set_aside(opened, Choice([n.removeprefix("#") for n in hand_ids], path), undo=True)
    if not any(effect):
        raise HistoolsError(
            "No such hand is set aside. 'histools store restore' lists those that are."
        )
    say(f"Restored {_amount(effect.wholly + effect.partly)}.")


@store.command()
@options.store
def conflicts(store: Path | None) -> None:
    """List the hands that two files tell in ways that cannot both be true."""
    from histools.store.removal import readings_in_state

    groups = readings_in_state(_open(store), ["conflict"])
    if not groups:
        say("There is no conflict.")
        return
    _list([r for group in groups for r in group if r.state in ("main", "conflict")], most=None)
    remark(
        "The main reading counts. Mend the wrong file and import it again, or run "
        "'histools store remove HAND_ID --file PATH' on it."
    )


def _list(readings: list["Reading"], most: int | None = _MOST_LISTED) -> None:
    from histools.store.kept import label

    rows = [
        (r.site, r.hand_id or "-", r.state, f"{r.origin}:{r.line}", label(r.hand_key))
        for r in readings[:most]
    ]
    if rows:
        titles = ("site", "hand", "state", "from", "unique label")
        print_table([Column(title, is_text=True) for title in titles], rows)
    if len(readings) > len(rows):
        say(f"and {len(readings) - len(rows):,} more")


def _amount(readings: list["Reading"]) -> str:
    hands = sum(reading.is_hand for reading in readings)
    summaries = counted(len(readings) - hands, "tournament summary", "tournament summaries")
    return listed([counted(hands, "hand"), *[summaries] * (hands < len(readings))])
