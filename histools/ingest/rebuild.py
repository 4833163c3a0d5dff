"""Making a store's tables anew from the text that it keeps."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import pyarrow as pa

from histools.core.errors import Advice, HistoolsError
from histools.core.files import rename
from histools.core.progress import Progress
from histools.ingest import note_moves
from histools.ingest.chunks import without_cycle_collection
from histools.referee.result import Replay
from histools.rules.houses import House
from histools.store.batch import Batch, DamagedStoreError, SourceRecord, Span, read_trusting
from histools.store.commit import Revision
from histools.store.holdings import Lookup
from histools.store.notes import HandRef
from histools.store.readings import fill_from, from_table
from histools.store.reconciliation import reread
from histools.store.store import Store
from histools.tables.reading_rows import Entry, Reading, statement_entries
from histools.tables.rows import Part, tabulate
from histools.tables.schema import is_among
from histools.workers.executors import Workers

_CHUNK_HANDS = 500
_CUT_OFF = "syntax/cut-short"


class LostTextError(HistoolsError):
    def __init__(self, problems: list[str]) -> None:
        self.problems = problems
        lines = [*problems, "The hands kept there cannot be rebuilt."]
        super().__init__("\n".join(lines), Advice.ABANDON)


class Rebuilt(NamedTuple):
    hands: int
    set_aside: list[str]


class Contents(NamedTuple):
    """All of a batch that cannot be made anew. Each reading has its text."""

    readings: list[Reading]
    sources: dict[str, SourceRecord]
    forgets_sources: bool = False


class _Reread(NamedTuple):
    part: Part
    # For each reading that was given, the hand that its text is now taken for.
    heirs: list[Reading | None]


class Renewal:
    """Writes batches anew in a locked store, in their order."""

    def __init__(self, store: Store, house: House | None, workers: Workers) -> None:
        self._store, self._workers, self._lookup = store, workers, Lookup()
        self._reread = partial(_tabulate_kept, house=house)
        # The stud hands that were in use, those with another verdict now, and those that are gone.
        self.changes: Counter[str] = Counter()

    def stage(self, span: Span, contents: Contents) -> dict[int, HandRef]:
        """Returns each key whose hand has another now, with that hand."""
        readings = contents.readings
        chunks = (readings[at : at + _CHUNK_HANDS] for at in range(0, len(readings), _CHUNK_HANDS))
        results = [result for _, result in self._workers.run(self._reread, chunks, list)]
        heirs = (heir for result in results for heir in result.heirs)
        hands: dict[int, HandRef] = {}
        for old, heir in zip(readings, heirs, strict=True):
            # Where a key's readings part ways, what was written on it goes with the main one.
            if heir and (old.state == "main" or old.hand_key not in hands):
                hands[old.hand_key] = HandRef(heir.hand_key, heir.site, heir.hand_id)
            if old.kind == "stud" and old.state == "main":
                self.changes["hands"] += 1
                self.changes["gone"] += heir is None
                self.changes["verdict"] += heir is not None and heir.verdict != _verdict(old)

        # Today's readers may give two old hands one key, which the earlier batch then takes.
        earlier = [batch for batch in self._store.listing()[0] if batch.span.last < span.first]
        revision = Revision(self._store, earlier, self._lookup)
        revision.add([result.part for result in results])
        revision.stage(contents.sources, span.renewed(), forgets=contents.forgets_sources)
        return {key: hand for key, hand in hands.items() if key != hand.hand_key}


def rebuild(
    store: Store, house: House | None, workers: Workers, progress: Progress, *, abandon: bool
) -> Rebuilt:
    """Replace each batch in turn. A batch whose text is lost stops this, unless abandoned."""
    with store.locked():
        note_moves.settle(store)
        batches, gaps = store.survey()
        lost = {gap.span: f"{gap.path} is missing." for gap in gaps}
        lost |= {batch.span: problem for batch in batches if (problem := _loss_in(batch))}
        if lost and not abandon:
            raise LostTextError(list(lost.values()))
        if lost:
            _abandon(store, [batch for batch in batches + gaps if batch.span in lost])
        renewal = Renewal(store, house, workers)
        for batch in (batch for batch in batches if batch.span not in lost):
            # The notes go first, so that an interruption leaves them waiting for their hand.
            note_moves.follow(store, renewal.stage(batch.span, _contents(batch)))
            store.publish()
            progress(1)
        return Rebuilt(renewal.changes["hands"], list(lost.values()))


def _tabulate_kept(readings: list[Reading], house: House | None) -> _Reread:
    heirs: list[Reading | None] = []

    def entries() -> Iterator[Entry]:
        for old in readings:
            anew = list(_entries_anew(old, house))
            heirs.append(next((reading for reading, _ in anew if reading.is_hand), None))
            yield from anew

    with without_cycle_collection():
        return _Reread(tabulate(entries()), heirs)


def _entries_anew(old: Reading, house: House | None) -> Iterator[Entry]:
    entries = list(reread(old, house))
    if old.kind == "statement" and entries and entries[0].reading.hand_id != old.hand_id:
        # Its text is another file's hand, which has only the entry in common with this file's.
        del entries[1:]
        entries[0].reading.hand_id = old.hand_id
    for entry in entries:
        entry.reading.state, stated, content = old.state, [], entry.content
        if isinstance(content, Replay) and old.in_use:
            # Today's readers may find that it tells more of its tournament.
            stated = list(statement_entries(content))
        is_kept = not isinstance(content, Replay) or _would_be_kept(old, content)
        for each in [entry] * is_kept + stated:
            each.reading.origin, each.reading.commit = old.origin, old.commit
            yield each


def _would_be_kept(old: Reading, replay: Replay) -> bool:
    """Older readers took some hands that no import would keep for unreadable stud."""
    hand = replay.hand
    is_foreign = old.kind == "stud" and hand.other_game and not hand.stud_in_mix
    return not (is_foreign or hand.cancelled)


def _contents(batch: Batch) -> Contents:
    """Of a batch whose text is whole, though its manifest may not be."""
    readings = from_table(read_trusting(batch.path / "readings.parquet"))
    fill_from(read_trusting(batch.path / "hands.parquet"), readings)
    with suppress(DamagedStoreError):
        cut_off_only(readings, batch.read("findings"))
    try:
        return Contents(readings, batch.sources(), batch.manifest.forgets_sources)
    except DamagedStoreError:
        return Contents(readings, {})  # Its files are only read again.


def cut_off_only(readings: list[Reading], findings: pa.Table) -> None:
    """An unreadable hand is read again as if cut off, unless its findings tell of another cause."""
    cut_off = set(findings["hand_key"].filter(is_among(findings["code"], [_CUT_OFF])).to_pylist())
    for reading in readings:
        is_main = reading.kind == "stud" and reading.state == "main"
        if is_main and reading.verdict == "unreadable" and reading.hand_key not in cut_off:
            reading.verdict = "skipped"


def _verdict(stud: Reading) -> str:
    """As it was stored, before ``cut_off_only``."""
    return "unreadable" if stud.verdict == "skipped" else stud.verdict


def _loss_in(batch: Batch) -> str | None:
    try:
        if _has_manifest(batch):
            batch.check_file("hands")
            batch.check_file("readings")
        else:
            _contents(batch)
    except DamagedStoreError as error:
        return error.problem
    return None


def _has_manifest(batch: Batch) -> bool:
    try:
        return bool(batch.manifest)
    except DamagedStoreError:
        return False


def _abandon(store: Store, lost: list[Batch]) -> None:
    number = store.last_commit() + 1
    Revision(store, []).stage({}, Span(number, number), forgets=True)
    store.publish()
    for batch in lost:
        if batch.path.exists():
            (store.folder / "abandoned").mkdir(exist_ok=True)
            rename(batch.path, store.folder / "abandoned" / batch.path.name)
        Revision(store, []).stage({}, batch.span.renewed())
    store.publish()
