"""``histools store remove``, ``restore`` and ``conflicts``."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from histools.cli import options
from histools.cli.terminal import Column, print_table, remark, say
from histools.cli.upgrading import open_store
from histools.errors import HistoolsError
from histools.store.store import Store
from histools.text import counted, listed

if TYPE_CHECKING:
    from histools.tables.readings import Reading

_MOST_LISTED = 20


def _open(folder: Path | None) -> Store:
    """--store may stand before the subcommand or after it."""
    return open_store(folder or click.get_current_context().obj).require()


_hand_ids = click.argument("hand_ids", nargs=-1, metavar="[HAND_ID]...")
_from_file = click.option(
    "--file", "path", metavar="PATH", help="Only what came from this file or folder."
)


@click.command()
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


@click.command()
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


@click.command()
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
