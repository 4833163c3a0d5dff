"""Making a store's tables anew from the text that it keeps, which also upgrades its format."""

import os
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from functools import cache, partial
from pathlib import PurePath
from typing import NamedTuple

from histools.errors import HistoolsError
from histools.formats.sources import STANDARD_INPUT
from histools.ingest.chunks import without_cycle_collection
from histools.notes import HandRef, Notes
from histools.output import rename
from histools.progress import Progress
from histools.referee.result import Replay
from histools.rules.houses import House
from histools.store import kept
from histools.store.batch import Batch, DamagedStoreError, SourceRecord, Span, read_trusting
from histools.store.rereading import reread
from histools.store.revision import Index, Revision
from histools.store.store import Store
from histools.tables.readings import Entry, Reading, statement_entries
from histools.tables.rows import Part, tabulate
from histools.tables.schema import is_among, without
from histools.workers.executors import Workers

_CHUNK_HANDS = 500
_CUT_OFF = "syntax/cut-short"


class Rebuilt(NamedTuple):
    hands: int
    set_aside: list[str]


class _Contents(NamedTuple):
    readings: list[Reading]
    sources: dict[str, SourceRecord]
    forgets_sources: bool


def upgrade(store: Store, workers: Workers) -> int:
    """Rewrite each batch of format 1, with the store locked. Returns how many hands they held.

    Each is a commit of its own, and a store that holds both formats opens like any other.
    """
    if not (old := [batch for batch in store.log() if batch.is_format_1]):
        return 0
    renew = partial(_renew, store, Index(), _origin_finder(old), None, workers)
    return sum(renew(batch, _contents(batch, batch.hidden)) for batch in old)


def rebuild(
    store: Store, house: House | None, workers: Workers, progress: Progress, *, abandon: bool
) -> Rebuilt:
    """Replace each batch in turn. A batch whose text is lost stops this, unless abandoned."""
    with store.locked():
        batches, gaps = store.survey()
        lost = {gap.span: f"{gap.path} is missing." for gap in gaps}
        lost |= {batch.span: problem for batch in batches if (problem := _loss_in(batch))}
        if lost and not abandon:
            raise HistoolsError(
                "\n".join(lost.values()) + "\nThe hands kept there cannot be recovered. Restore a "
                "backup, or run 'histools store rebuild --abandon' and import your files again."
            )
        if lost:
            _abandon(store, [batch for batch in batches + gaps if batch.span in lost])
        batches = [batch for batch in batches if batch.span not in lost]
        completed = [
            key for batch in batches if _has_manifest(batch) for key in batch.manifest.completes
        ]
        renew, count = partial(_renew, store, Index(), _origin_finder(batches), house, workers), 0
        for batch in batches:
            count += renew(batch, _contents(batch, completed))
            progress(1)
        return Rebuilt(count, list(lost.values()))


def _renew(
    store: Store,
    index: Index,
    find_origin: Callable[[str], str],
    house: House | None,
    workers: Workers,
    batch: Batch,
    contents: _Contents,
) -> int:
    readings = contents.readings
    for reading in readings:
        reading.origin = reading.origin or find_origin(reading.file)
    # Today's readers may give two old hands one key, which the earlier batch then takes.
    earlier = [other for other in store.listing()[0] if other.span.last < batch.span.first]
    chunks = (readings[at : at + _CHUNK_HANDS] for at in range(0, len(readings), _CHUNK_HANDS))
    results = workers.run(partial(_tabulate_kept, house=house), chunks, list)
    revision = Revision(store, earlier, index)
    parts = [part for _, part in results]
    moves = _moves(readings, [new for part in parts for new in part.readings])
    revision.add(parts)
    revision.stage(contents.sources, batch.span.renewed(), forgets=contents.forgets_sources)
    if moves:
        Notes(store.folder).follow(moves)
    store.publish()
    return len({r.hand_key for r in readings if r.kind == "stud" and r.in_use})


def _moves(before: list[Reading], after: list[Reading]) -> list[tuple[int, HandRef]]:
    """Each key that is gone, with the one new hand that was read at the same place."""
    old_keys, new_keys = ({r.hand_key for r in readings} for readings in (before, after))
    arrived = defaultdict(set)
    for new in after:
        if new.is_hand and new.hand_key not in old_keys:
            arrived[new.origin, new.line].add(HandRef(new.hand_key, new.site, new.hand_id))
    gone = (old for old in before if old.is_hand and old.hand_key not in new_keys)
    heirs = ((old.hand_key, arrived[old.origin, old.line]) for old in gone)
    return [(key, next(iter(hands))) for key, hands in heirs if len(hands) == 1]


def _tabulate_kept(readings: list[Reading], house: House | None) -> Part:
    with without_cycle_collection():
        return tabulate(entry for old in readings for entry in _entries_anew(old, house))


def _entries_anew(old: Reading, house: House | None) -> Iterator[Entry]:
    entries = list(reread(old, house))
    if not old.commit:
        # Format 1 kept nothing of tournaments but the text.
        replays = [entry.content for entry in entries if isinstance(entry.content, Replay)]
        if old.kind == "stud":
            entries = [entry for entry in entries if not _is_foreign(entry)]
        entries += [entry for replay in replays for entry in statement_entries(replay)]
    for entry in entries:
        new = entry.reading
        new.state, new.origin, new.commit = old.state, old.origin, old.commit
        yield entry


def _is_foreign(entry: Entry) -> bool:
    """Format 1 took some hands of other games for unreadable stud, which no import would keep."""
    replay = entry.content
    return isinstance(replay, Replay) and bool(
        replay.hand.other_game and not replay.hand.stud_in_mix
    )


def _contents(batch: Batch, completed: Collection[int]) -> _Contents:
    """Of a batch whose text is whole, though its manifest may not be."""
    hands = read_trusting(batch.path / "hands.parquet")
    if (path := batch.path / "readings.parquet").exists():
        readings = kept.from_table(read_trusting(path))
        kept.fill_from(hands, readings)
    else:
        readings = kept.from_hands(without(hands, completed))
        _clear_of_being_cut_off(batch, readings)
    return _Contents(
        readings, _sources(batch), _has_manifest(batch) and batch.manifest.forgets_sources
    )


def _clear_of_being_cut_off(batch: Batch, readings: list[Reading]) -> None:
    """An unreadable hand is read again as if cut off, unless its findings tell of another cause."""
    with suppress(DamagedStoreError):
        findings = batch.read("findings", ["hand_key", "code"])
        cut_off = set(
            findings["hand_key"].filter(is_among(findings["code"], [_CUT_OFF])).to_pylist()
        )
        for reading in readings:
            if reading.verdict == "unreadable" and reading.hand_key not in cut_off:
                reading.verdict = "skipped"


def _has_manifest(batch: Batch) -> bool:
    try:
        return bool(batch.manifest)
    except DamagedStoreError:
        return False


def _sources(batch: Batch) -> dict[str, SourceRecord]:
    try:
        return batch.sources()
    except DamagedStoreError:
        return {}  # Its files are only read again.


def _loss_in(batch: Batch) -> str | None:
    try:
        if not _has_manifest(batch):
            _contents(batch, ())
        else:
            for name in {"hands", "readings"} & {*batch.manifest.rows}:
                batch.check_file(name)
    except DamagedStoreError as error:
        return error.problem
    return None


def _abandon(store: Store, lost: list[Batch]) -> None:
    batches, gaps = store.survey()
    number = 1 + max(batch.span.last for batch in batches + gaps)
    Revision(store, []).stage({}, Span(number, number), forgets=True)
    store.publish()
    for batch in lost:
        if batch.path.exists():
            (store.folder / "abandoned").mkdir(exist_ok=True)
            rename(batch.path, store.folder / "abandoned" / batch.path.name)
        Revision(store, []).stage({}, batch.span.renewed())
    store.publish()


def _origin_finder(batches: list[Batch]) -> Callable[[str], str]:
    """Format 1 has a hand's file as it was typed, and whole paths only in its list of sources."""
    by_name = defaultdict(list)
    for path in (PurePath(path) for batch in batches for path in _sources(batch)):
        by_name[path.name].append(path)

    @cache
    def find(file: str) -> str:
        # A hand in an archive names its member after the archive's own path.
        for typed in (PurePath(file), *PurePath(file).parents):
            tail = tuple(part for part in typed.parts if part != "..")
            paths = {path for path in by_name[typed.name] if path.parts[-len(tail) :] == tail}
            if len(paths) == 1:
                return str(paths.pop())
        return file if file == STANDARD_INPUT else os.path.abspath(file)  # noqa: PTH100

    return find
