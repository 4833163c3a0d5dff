"""``histools store remove``, ``restore`` and ``conflicts``."""

from collections import Counter
from pathlib import Path

import click

from histools.cli import options
from histools.cli.render.tables import print_table
from histools.cli.render.terminal import remark, say
from histools.cli.upgrade import chosen_store
from histools.core.errors import HistoolsError
from histools.core.text import counted, listed
from histools.ingest.withdrawal import bring_back, take_out, with_moved_files
from histools.present.cells import Column
from histools.store import removal
from histools.store.readings import label
from histools.store.removal import Choice, preview, set_aside_readings, text_label
from histools.store.store import Store
from histools.tables.reading_rows import Reading

_MOST_LISTED = 200
# Why a hand was taken for the same matters only to what 'restore --all' brings back.
_STATES = {"outdated": "replaced", "overruled": "replaced"}


_hand_ids = click.argument("hand_ids", nargs=-1, metavar="[HAND_ID]...")


_from_file = click.option(
    "--file", "path", metavar="PATH", help="Only what came from this file, folder or drop."
)


def _choice(store: Store, hand_ids: tuple[str, ...], path: str | None) -> Choice:
    return with_moved_files(store, Choice([name.removeprefix("#") for name in hand_ids], path))


@click.command()
@_hand_ids
@_from_file
@click.option("--yes", is_flag=True, help="Do not ask first.")
@options.store
def remove(hand_ids: tuple[str, ...], path: str | None, yes: bool, store: Path | None) -> None:
    """Set hands aside, by number or by file. 'histools store restore' undoes it.

    They stay out when their file is imported again, wherever it has gone. With a number and a
    file, only that file's reading of the hand goes, which settles a conflict.
    """
    opened = chosen_store(store)
    if not (hand_ids or path):
        raise HistoolsError("Give the numbers of the hands to remove, or a file with --file.")
    choice = _choice(opened, hand_ids, path)
    # Not under the lock, which would hold up an import for as long as the question waits.
    if not yes and (effect := preview(opened, choice)):
        kinds = effect.wholly + effect.partly
        _list(effect.examples, kinds.total())
        if not _agrees(f"Set aside {_amount(kinds)}?"):
            raise HistoolsError("Nothing was removed. To remove without being asked, add --yes.")
    if not (effect := take_out(opened, choice)):
        raise HistoolsError("The store has no such hand in use.")
    say(f"Set aside {_amount(effect.wholly)}. 'histools store restore' undoes this.")
    if effect.partly:
        ((other, _),) = effect.told_by.most_common(1)
        say(f"Kept {_amount(effect.partly)}, as told by another file, such as {other}.")


def _agrees(question: str) -> bool:
    try:
        return click.confirm(question, err=True)
    except click.Abort:
        return False


@click.command()
@_hand_ids
@_from_file
@click.option("--all", "everything", is_flag=True, help="All that were removed or replaced.")
@options.store
def restore(
    hand_ids: tuple[str, ...], path: str | None, everything: bool, store: Path | None
) -> None:
    """Bring back hands that were set aside, with their notes. Given nothing, list them.

    An earlier text of a hand that was plainly mended comes back only if nothing else fits.
    """
    opened = chosen_store(store)
    if not (hand_ids or path or everything):
        readings, total = set_aside_readings(opened, _MOST_LISTED)
        _list(readings, total)
        remark(
            "Give numbers, labels, --file or --all to restore them."
            if total
            else "Nothing is set aside."
        )
        return
    if not (effect := bring_back(opened, _choice(opened, hand_ids, path))):
        raise HistoolsError(
            "No such hand is set aside. 'histools store restore' lists those that are."
        )
    say(f"Restored {_amount(effect.wholly + effect.partly)}.")
    if effect.swapped:
        hands = counted(effect.swapped, "hand")
        remark(f"For {hands}, the text that counted is set aside in its turn.")
    if effect.unmatched:
        hands = counted(len(effect.unmatched), "hand")
        remark(
            f"Whatever had replaced {hands} still counts too. "
            "If two are one hand, 'histools store remove' takes either out."
        )


@click.command()
@options.store
def conflicts(store: Path | None) -> None:
    """List the hands that two files tell in ways that cannot both be true."""
    if not (readings := removal.conflicts(chosen_store(store))):
        say("There is no conflict.")
        return
    _list(readings, len(readings))
    remark(
        "The main reading counts. Mend the wrong file and import it again, or run "
        "'histools store remove HAND_ID --file PATH' on it."
    )


def _list(readings: list[Reading], total: int) -> None:
    texts = Counter(reading.hand_key for reading in readings if not reading.in_use)
    rows = [
        (
            r.site,
            r.hand_id or "-",
            _STATES.get(r.state, r.state),
            f"{r.origin}:{r.line}",
            text_label(r) if texts[r.hand_key] > 1 or not r.is_whole else label(r.hand_key),
        )
        for r in readings
    ]
    if rows:
        titles = ("site", "hand", "state", "from", "unique label")
        print_table([Column(title, is_text=True) for title in titles], rows)
    if total > len(rows):
        say(f"and {total - len(rows):,} more")


def _amount(kinds: Counter[str]) -> str:
    summaries = counted(kinds["summary"], "tournament summary", "tournament summaries")
    hands = counted(kinds["stud"] + kinds["other"], "hand")
    return listed([hands, *[summaries] * bool(kinds["summary"])])
