"""A migration reads every kept text again into a store of its own, which one commit then adopts.

Until that commit the older store is untouched, and by then a whole copy of it has been kept.
"""

import atexit
import shutil
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from histools.core.progress import Progress, ProgressDisplay
from histools.core.text import counted
from histools.ingest import note_moves
from histools.ingest.loader import workers_for
from histools.ingest.rebuild import Contents, LostTextError, Renewal
from histools.migrations import originals
from histools.migrations.moved_files import follow_moved_files
from histools.migrations.older_formats import OlderBatches
from histools.store import snapshots
from histools.store.batch import SCHEMA_VERSION, DamagedStoreError, Span
from histools.store.notes import HandRef, Notes
from histools.store.own_files import copy_notes, copy_store
from histools.store.owners import owners
from histools.store.store import NOTES, ReadOnlyStoreError, Store

# So that a script which opens a read-only store again does not wait again.
_stand_ins: dict[object, Store] = {}


class Conversion(NamedTuple):
    moves: dict[int, HandRef]
    changes: Counter[str]
    lost: list[str]


def migrate(
    store: Store,
    remark: Callable[[str], None],
    display: ProgressDisplay,
    jobs: int | None,
    *,
    abandon: bool,
) -> Store:
    task = partial(display, "Upgrading the store", len(store.listing()[0]))
    try:
        with task() as progress, store.workshop() as workshop:
            if not store.is_older():
                return store  # Another process has done it, or all but the last step.
            renewed = Store(workshop / "renewed")
            conversion = convert(store, renewed, progress, jobs, abandon=abandon)
            copy_store(store, workshop / "original")
            original = originals.keep(store, workshop / "original")
            carry_notes(Store(original), renewed, conversion)
            store.adopt(renewed)
    except ReadOnlyStoreError:
        with task() as progress:
            stand_in = _stand_in(store, progress, jobs)
        remark(
            f"An older histools wrote the store at {store.folder}, which is read-only. It is "
            "upgraded in a temporary folder each time it is opened, and nothing can be saved."
        )
        return stand_in
    if (store.folder / NOTES).exists():
        snapshots.take(store.folder / NOTES)
    store.news = list(_news(conversion))
    remark(
        "\n".join(store.news) + f"\nThe store as it was is kept in {original.absolute()}, which "
        "the older histools can open. Delete that folder once you no longer want it."
    )
    return store


def _stand_in(store: Store, progress: Progress, jobs: int | None) -> Store:
    state = store.folder.absolute(), repr(store.listing()), Notes(store.folder).changed_at()
    if state in _stand_ins:
        return _stand_ins[state]
    renewed = Store(tempfile.mkdtemp(prefix="histools-"))
    atexit.register(shutil.rmtree, renewed.folder, ignore_errors=True)
    carry_notes(store, renewed, convert(store, renewed, progress, jobs))
    (renewed.folder / snapshots.READ_ONLY_MARK).touch()
    renewed.place, _stand_ins[state] = store.folder, renewed
    return renewed


def convert(
    older: Store, renewed: Store, progress: Progress, jobs: int | None, *, abandon: bool = False
) -> Conversion:
    """Fill ``renewed`` with a later generation of each batch."""
    batches, gaps = older.survey()
    reader, moves = OlderBatches(batches), dict[int, HandRef]()
    lost = [f"{gap.path} is missing." for gap in gaps]
    with renewed.locked(), workers_for(older, jobs) as workers:
        renewal = Renewal(renewed, None, workers)
        for batch in sorted(batches + gaps, key=lambda batch: batch.span):
            contents = Contents([], {})
            if batch in batches:
                try:
                    contents = reader.contents(batch)
                except DamagedStoreError as error:
                    lost.append(error.problem)
            if abandon or not lost:
                moves |= renewal.stage(batch.span, contents)
                renewed.publish()
            progress(1)
        if lost and not abandon:
            raise LostTextError(lost)
        if lost:
            number = renewed.last_commit() + 1
            renewal.stage(Span(number, number), Contents([], {}, forgets_sources=True))
            renewed.publish()
        follow_moved_files(renewed)
    return Conversion(moves, renewal.changes, lost)


def carry_notes(older: Store, renewed: Store, conversion: Conversion) -> None:
    """Damaged notes go along as they are, so that they keep nobody from their hands."""
    if copy_notes(older, renewed.folder) and snapshots.is_sound(renewed.folder / NOTES):
        note_moves.follow(renewed, conversion.moves)
        Notes(renewed.folder).keep_assumed_owners(owners(renewed.log()))


def _news(conversion: Conversion) -> Iterator[str]:
    changes = conversion.changes
    yield f"Upgraded the store's {counted(changes['hands'], 'hand')} to format {SCHEMA_VERSION}."
    if changed := changes["verdict"]:
        yield f"Today's readers and rules give {counted(changed, 'hand')} another verdict."
    if gone := changes["gone"]:
        yield f"{counted(gone, 'hand')} left the store, as another game's or called off."
    for problem in conversion.lost:
        yield f"Abandoned: {problem}"
    yield "Import your files once more to add what the older histools could not read or keep."
