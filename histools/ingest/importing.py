"""Importing: workers turn text into tables, and this process alone commits them."""

import os
from array import array
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, partial
from operator import attrgetter
from typing import TYPE_CHECKING
from zlib import crc32

from histools.errors import HistoolsError
from histools.findings import VERDICTS, Finding
from histools.formats.reading import PassedOver
from histools.formats.sources import STANDARD_INPUT, Source, find_sources
from histools.ingest.chunks import (
    Chunk,
    make_chunks,
    nothing_found,
    without_cycle_collection,
)
from histools.notes import HandRef, Notes
from histools.progress import Progress
from histools.referee.replay import RULES_VERSION
from histools.rules.houses import House
from histools.store.batch import BATCH_HANDS, SourceRecord
from histools.store.outcome import Outcome
from histools.store.store import Store
from histools.workers.executors import Workers

if TYPE_CHECKING:
    from histools.ingest.tabulating import Tabulated
    from histools.store.revision import Index, Revision, TextId
    from histools.tables.rows import Part

_MOST_EXAMPLES = 20


@dataclass
class Tally(Outcome):
    """What an import met. Illegal hands are stored, so each is also new or a duplicate."""

    verdicts: Counter[str] = field(default_factory=Counter)
    summaries: int = 0
    files_without_hands: int = 0
    # Those of the files without hands that the user should hear about by name.
    passed_over: list[PassedOver] = field(default_factory=list)
    faults: list[tuple[str, Finding]] = field(default_factory=list)


@dataclass
class _Pass:
    """One reading of one source, from its start."""

    counts: Counter[str] = field(default_factory=Counter)
    passed_over: list[PassedOver] = field(default_factory=list)
    # The key and the digest of each text, side by side, which is small enough for any file.
    texts: "array[int]" = field(default_factory=lambda: array("q"))

    def holds(self) -> set["TextId"]:
        return set(zip(self.texts[::2], self.texts[1::2], strict=True))


class Importer:
    def __init__(
        self, store: Store, house: House | None = None, encoding: str | None = None
    ) -> None:
        self.store, self.house, self.encoding = store, house, encoding
        self.tally = Tally()
        self._strays: list[PassedOver] = []
        self._waiting: list[Tabulated] = []
        self._passes: dict[Source, _Pass] = {}
        self._finished: dict[Source, _Pass] = {}
        self._stud_tables: set[str] = set()
        self._knows_stored_tables = False
        # By file, where it has other games' hands that were not kept.
        self._tables_without_stud: dict[str, set[str]] = {}
        self._index: Index | None = None

    @cached_property
    def _records(self) -> dict[str, SourceRecord]:
        records = self.store.sources()
        for path, record in records.items():
            if record.tables_without_stud:
                self._tables_without_stud[path] = set(record.tables_without_stud)
        return records

    def changed(self, sources: list[Source]) -> list[Source]:
        """Count the sources that the store has whole and unchanged, and return the others."""
        tally, rest = self.tally, []
        for source in sources:
            record = self._records.get(origin_of(source))
            if record is None or not self._is_unchanged(source, record):
                rest.append(source)
                continue
            tally.verdicts.update(record.verdicts)
            tally.duplicate += record.verdicts.get("legal", 0) + record.verdicts.get("illegal", 0)
            tally.summaries += record.summaries
            tally.files_without_hands += record.passed_over
        return rest

    def has_read(self, source: Source) -> bool:
        return origin_of(source) in self._records

    def _is_unchanged(self, source: Source, record: SourceRecord) -> bool:
        same_rules = self.house is None or record.rules == self._rules()
        return same_rules and record.fingerprint == self._fingerprint(source)

    def _fingerprint(self, source: Source) -> str:
        return f"{source.size}/{source.modified_ns}/{self.encoding}/{RULES_VERSION}"

    def _rules(self) -> str | None:
        house = self.house
        return f"{house.name}/{crc32((house.toml or '').encode())}" if house else None

    def run(self, sources: list[Source], workers: Workers, progress: Progress) -> None:
        self._read(sources, workers, progress)
        self.catch_up(workers)

    def _read(self, sources: list[Source], workers: Workers, progress: Progress) -> None:
        if not sources:
            return
        from histools.ingest.tabulating import tabulate_texts

        work = partial(tabulate_texts, house=self.house)
        chunks = make_chunks(sources, self.encoding, summaries=True)
        for chunk, result in workers.run(work, chunks, attrgetter("pieces", "summaries")):
            self.take(chunk, result, workers)
            progress(chunk.size)
        self.commit(workers)

    def catch_up(self, workers: Workers) -> None:
        """Read again the files with other games' hands from a table that has since dealt stud."""
        sources = []
        for path, tables in list(self._tables_without_stud.items()):
            if path != STANDARD_INPUT and not tables.isdisjoint(self._stud_tables):
                del self._tables_without_stud[path]
                with suppress(HistoolsError):
                    sources += find_sources([path])
        # All that they hold has been counted.
        tally, self.tally = self.tally, Tally()
        try:
            self._read(sources, workers, lambda _: None)
        finally:
            self.tally = tally

    def take(self, chunk: Chunk, result: "Tabulated", workers: Workers) -> None:
        tally = self.tally
        if sum(len(each.part.readings) for each in [*self._waiting, result]) > BATCH_HANDS:
            self.commit(workers)
        self._waiting.append(result)
        self._stud_tables |= result.stud_tables
        tally.faults += result.faults[: _MOST_EXAMPLES - len(tally.faults)]
        places = {f: (origin_of(s), self._pass(s).texts) for f, s in chunk.source_of.items()}
        for reading in result.part.readings:
            reading.origin, texts = places[reading.file]
            texts.extend((reading.hand_key, reading.digest))
        for (file, what), count in result.counts.items():
            self._pass(chunk.source_of[file]).counts[what] += count
            if what in VERDICTS:
                tally.verdicts[what] += count
            tally.summaries += count * (what == "summary")
        unread = [(chunk.source_of[passed.file], passed) for passed in result.unread_summaries]
        for source, passed in chunk.passed_over + unread:
            tally.files_without_hands += 1
            self._pass(source).passed_over.append(passed)
            (tally.passed_over if passed.is_worth_naming(source) else self._strays).append(passed)
        for source in chunk.finished:
            self._finished[source] = self._passes.pop(source, _Pass())

    def _pass(self, source: Source) -> _Pass:
        return self._passes.setdefault(source, _Pass())

    def require_hands(self, *, or_summaries: bool = True) -> None:
        if not self._has_found_any():
            raise nothing_found(self.tally.passed_over + self._strays)
        if not (or_summaries or self.tally.verdicts):
            raise HistoolsError(
                "That is a tournament summary, which holds no hands; see 'histools tournaments'."
            )

    def _has_found_any(self) -> bool:
        return bool(self.tally.verdicts or self.tally.summaries)

    def commit(self, workers: Workers) -> None:
        waiting, self._waiting = self._waiting, []
        finished, self._finished = self._finished, {}
        if not (self._has_found_any() and (waiting or finished)):
            return
        from histools.store.revision import Index, Revision
        from histools.store.upkeep import compact

        self._index = self._index or Index()
        known = self._records
        with self.store.locked():
            with without_cycle_collection():
                revision = Revision(self.store, self.store.log(), self._index, self.tally)
                parts = [self._worth_keeping(result, revision.number) for result in waiting]
                revision.add(parts, impose_rules=self.house is not None)
                revision.finish_files(self._passes_over_whole_files(finished))
                records = self._new_records(finished, revision)
                revision.stage(records)
            # First, so that an interruption leaves the notes waiting for their hand, not behind it.
            Notes(self.store.folder).follow(
                (old.hand_key, HandRef(new.hand_key, new.site, new.hand_id))
                for old, new in revision.corrections
            )
            self.store.publish()
            known.update(records)
            compact(self.store, unasked=True)

    def _worth_keeping(self, result: "Tabulated", commit: int) -> "Part":
        """Without the hands from tables that never deal stud, which are only counted."""
        from histools.tables.rows import Part
        from histools.tables.schema import without

        if not self._stud_tables.issuperset(result.doubtful.values()):
            self._learn_stored_tables()
        unwanted = {k: t for k, t in result.doubtful.items() if t not in self._stud_tables}
        readings = []
        for reading in result.part.readings:
            reading.commit = commit
            if table := unwanted.get(reading.hand_key):
                self._tables_without_stud.setdefault(reading.origin, set()).add(table)
            else:
                readings.append(reading)
        return Part(
            readings, {name: without(t, unwanted) for name, t in result.part.tables.items()}
        )

    def _learn_stored_tables(self) -> None:
        from histools.ingest.tabulating import table_identity

        if not self._knows_stored_tables:
            self._knows_stored_tables = True
            columns = ["site", "tournament_id", "table_name", "file"]
            for batch in self.store.log():
                hands = batch.read("hands", ["hand_key", "site", "table_name", "file"])
                details = batch.read("details", ["hand_key", "tournament_id"])
                places = hands.join(details, "hand_key").group_by(columns).aggregate([])
                rows = zip(*(places[name].to_pylist() for name in columns), strict=True)
                self._stud_tables.update(table_identity(*row) for row in rows)

    def _passes_over_whole_files(
        self, finished: dict[Source, _Pass]
    ) -> dict[str, tuple[Callable[[], set["TextId"]], int]]:
        """Standard input is another file each time, and one that broke off may hold more."""
        passes = {}
        for source, whole in finished.items():
            origin = origin_of(source)
            if origin != STANDARD_INPUT and not any(file.serious for file in whole.passed_over):
                record = self._records.get(origin)
                passes[origin] = whole.holds, record.commit if record else 0
        return passes

    def _new_records(
        self, finished: dict[Source, _Pass], revision: "Revision"
    ) -> dict[str, SourceRecord]:
        records = {}
        for source, whole in finished.items():
            origin, counts = origin_of(source), whole.counts
            # A file that calls for a remark is read again next time, and so gets it again.
            again = (
                counts["unreadable"]
                or any(file.is_worth_naming(source) for file in whole.passed_over)
                or source.path == STANDARD_INPUT
            )
            record = SourceRecord(
                "" if again else self._fingerprint(source),
                {verdict: counts[verdict] for verdict in VERDICTS if counts[verdict]},
                len(whole.passed_over),
                self._rules(),
                revision.number,
                counts["summary"],
                sorted(self._tables_without_stud.get(origin, ())),
            )
            old = self._records.get(origin)
            if (
                revision.changes_hands
                or old is None
                or old._replace(commit=record.commit) != record
            ):
                records[origin] = record
        return records


def origin_of(source: Source) -> str:
    if source.path == STANDARD_INPUT:
        return source.path
    whole = os.path.abspath(source.path)  # noqa: PTH100 - resolving links would cost a call per file
    # A name that is not valid Unicode could not be stored.
    return whole.encode("utf-8", "backslashreplace").decode("utf-8")
