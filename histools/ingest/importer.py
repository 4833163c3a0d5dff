"""Importing: workers turn text into tables, and this process alone commits them."""

import json
from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, partial
from operator import attrgetter
from typing import TYPE_CHECKING
from zlib import crc32

from histools.core.errors import Advice, HistoolsError
from histools.core.findings import VERDICTS, Finding
from histools.core.progress import Progress
from histools.formats.files.guesses import Guesses
from histools.formats.files.sources import STANDARD_INPUT, Source, find_sources
from histools.formats.read import PassedOver
from histools.ingest import note_moves
from histools.ingest.chunks import Chunk, chunks_of, nothing_found, without_cycle_collection
from histools.ingest.file_register import Register, origin_of
from histools.rules.houses import House
from histools.store.batch import BATCH_HANDS, SourceRecord
from histools.store.notes import Notes
from histools.store.outcome import Outcome
from histools.store.store import Store
from histools.workers.executors import Workers

if TYPE_CHECKING:
    from histools.ingest.tabulator import Tabulated, Texts
    from histools.store.commit import Revision
    from histools.store.editions import Edition
    from histools.store.holdings import Lookup
    from histools.tables.rows import Part

_MOST_EXAMPLES = 20
# An evening of buy-ins and counts alone is kept, but is no hand.
_KINDS = (*VERDICTS, "evening")


@dataclass
class Tally(Outcome):
    """What an import met. Illegal hands are stored, so each is also counted as others are."""

    verdicts: Counter[str] = field(default_factory=Counter)
    summaries: int = 0
    files_without_hands: int = 0
    # Those of the files without hands that the user should hear about by name.
    passed_over: list[PassedOver] = field(default_factory=list)
    faults: list[tuple[str, Finding]] = field(default_factory=list)
    guesses: Guesses = field(default_factory=Guesses)


@dataclass
class _Pass:
    """One reading of one source, from its start."""

    counts: Counter[str] = field(default_factory=Counter)
    passed_over: list[PassedOver] = field(default_factory=list)
    # Whether its hands lie in files within it.
    is_archive: bool = False
    guessed: str | None = None
    guessed_names: set[str] = field(default_factory=set)

    @cached_property
    def texts(self) -> "Texts":
        from histools.ingest.tabulator import Texts

        return Texts()


class Importer:
    def __init__(
        self, store: Store, house: House | None = None, encoding: str | None = None
    ) -> None:
        self.store, self.house, self.register = store, house, Register(store, encoding)
        self.tally = Tally()
        self._strays: list[PassedOver] = []
        self._waiting: list[Tabulated] = []
        self._passes: defaultdict[Source, _Pass] = defaultdict(_Pass)
        self._finished: dict[Source, _Pass] = {}
        # The origins that have had hands added, without being read from their start.
        self._grown: set[str] = set()
        self._stud_tables: set[str] = set()
        self._knows_stored_tables = False
        # By file, where it has other games' hands that were not kept.
        self._tables_without_stud: dict[str, set[str]] = {}
        self._last_commit: int | None = None

    @cached_property
    def _records(self) -> dict[str, SourceRecord]:
        records = self.register.records
        for path, record in records.items():
            if record.tables_without_stud:
                self._tables_without_stud[path] = set(record.tables_without_stud)
        return records

    @cached_property
    def _lookup(self) -> "Lookup":
        from histools.store.holdings import Lookup

        return Lookup()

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
            tally.left_out[origin_of(source)] += record.left_out
            tally.summaries += record.summaries
            tally.files_without_hands += record.passed_over
        return rest

    def has_read(self, source: Source) -> bool:
        return origin_of(source) in self._records

    def _is_unchanged(self, source: Source, record: SourceRecord) -> bool:
        same_rules = self.house is None or record.rules == self._rules()
        return same_rules and record.fingerprint == self.register.fingerprint(source)

    def _rules(self) -> str | None:
        house = self.house
        return f"{house.name}/{crc32((house.toml or '').encode())}" if house else None

    def run(self, sources: list[Source], workers: Workers, progress: Progress) -> None:
        if note_moves.are_pending(self.store):
            with self.store.locked():
                note_moves.settle(self.store)
        self._read(sources, workers, progress)
        self.catch_up(workers)

    def _read(self, sources: list[Source], workers: Workers, progress: Progress) -> None:
        if not sources:
            return
        from histools.ingest.tabulator import tabulate_texts

        work = partial(tabulate_texts, house=self.house)
        chunks = chunks_of(sources, self.register.split)
        for chunk, result in workers.run(work, chunks, attrgetter("pieces", "summaries")):
            self.take(chunk, result)
            progress(chunk.size)
        self.commit()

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

    def take(self, chunk: Chunk, result: "Tabulated") -> None:
        tally = self.tally
        if sum(len(each.part.readings) for each in [*self._waiting, result]) > BATCH_HANDS:
            self.commit()
        self._waiting.append(result)
        self._stud_tables |= result.stud_tables
        tally.faults += result.faults[: _MOST_EXAMPLES - len(tally.faults)]
        places = {f: (origin_of(s), self._passes[s].texts) for f, s in chunk.source_of.items()}
        for reading in result.part.readings:
            reading.origin, texts = places[reading.file]
            texts.add(reading)
        for file, source in chunk.source_of.items():
            self._passes[source].is_archive |= file != source.path
        tally.guesses.update(result.guesses)
        for guess in result.guesses:
            whole = self._passes[chunk.source_of[guess.file]]
            whole.guessed = guess.code_page
            whole.guessed_names.update(guess.names)
        for (file, what), count in result.counts.items():
            self._passes[chunk.source_of[file]].counts[what] += count
            if what in _KINDS:
                tally.verdicts[what] += count
            tally.summaries += count * (what == "summary")
        unread = [(chunk.source_of[passed.file], passed) for passed in result.unread_summaries]
        for source, passed in chunk.passed_over + unread:
            tally.files_without_hands += 1
            self._passes[source].passed_over.append(passed)
            (tally.passed_over if passed.is_worth_naming(source) else self._strays).append(passed)
        for source in chunk.finished:
            self._finished[source] = self._passes.pop(source, _Pass())

    def take_appended(self, source: Source, result: "Tabulated") -> None:
        """Hands from the end of a growing file."""
        # Not the source that a whole reading has, whose size and time keep changing.
        source = source._replace(size=-1, modified_ns=0)
        self.take(Chunk(source_of={source.path: source}), result)
        self._passes.pop(source)
        self._grown.add(origin_of(source))

    def require_hands(self, *, or_summaries: bool = True) -> None:
        if not self._has_found_any():
            raise nothing_found(self.tally.passed_over + self._strays)
        if not (or_summaries or self.tally.verdicts):
            raise HistoolsError(
                "That is a tournament summary, which holds no hands.", Advice.SEE_TOURNAMENTS
            )

    def _has_found_any(self) -> bool:
        return bool(self.tally.verdicts or self.tally.summaries)

    def commit(self) -> None:
        while self._waiting or self._finished:
            self._commit_once()

    def _commit_once(self) -> None:
        waiting, self._waiting = self._waiting, []
        finished, self._finished = self._finished, {}
        grown, self._grown = self._grown, set()
        if not self._has_found_any():
            return
        from histools.ingest.misread_names import join_spellings
        from histools.ingest.twins import without_twins
        from histools.store.amendments import amend
        from histools.store.commit import Revision
        from histools.store.relocation import left_behind
        from histools.store.upkeep import compact

        known = self._records
        with self.store.locked():
            note_moves.settle(self.store)
            if self._last_commit not in (None, self.store.last_commit()):
                known.update(self.store.sources())  # Another process has written meanwhile.
            with without_cycle_collection():
                revision = Revision(self.store, self.store.log(), self._lookup, self.tally)
                parts = [self._worth_keeping(result, revision.number) for result in waiting]
                parts = without_twins(revision, parts, self.register.texts_at)
                revision.add(parts, impose_rules=self.house is not None)
                editions = self._editions(finished)
                moved, unfinished = amend(revision, editions, grown, known, self.register.texts_at)
                for source in [s for s in finished if unfinished and origin_of(s) in unfinished]:
                    self._finished[source] = finished.pop(source)
                join_spellings(Notes(self.store.folder), revision.mends)
                records = self._new_records(finished, revision)
                records |= {origin: left_behind(known, origin, revision.number) for origin in moved}
                revision.stage(records)
            note_moves.publish(self.store, revision.number, revision.moves)
            known.update(records)
            compact(self.store, unasked=True)
            self._last_commit = self.store.last_commit()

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
        from histools.ingest.tabulator import table_identity
        from histools.tables.schema import distinct

        if not self._knows_stored_tables:
            self._knows_stored_tables = True
            columns = ["site", "tournament_id", "table_name", "file"]
            for batch in self.store.log():
                hands = batch.read("hands", ["hand_key", "site", "table_name", "file"])
                details = batch.read("details", ["hand_key", "tournament_id"])
                places = distinct(hands.join(details, "hand_key").select(columns))
                self._stud_tables.update(table_identity(*place) for place in places)

    def _editions(self, finished: dict[Source, _Pass]) -> list["Edition"]:
        """Standard input is another file each time, and one that broke off may hold more."""
        from histools.store.editions import Edition

        editions = {}
        for source, whole in finished.items():
            origin, keys = origin_of(source), whole.texts.keys()
            is_broken = any(file.serious for file in whole.passed_over)
            # An editor may empty a file for a moment as it saves it.
            if origin != STANDARD_INPUT and len(keys) and not is_broken:
                since = record.commit if (record := self._records.get(origin)) else 0
                ids, found_in = whole.texts.ids(), self.register.found_in(source)
                editions[origin] = Edition(origin, keys, ids, since, whole.is_archive, found_in)
        return list(editions.values())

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
                or origin in self.tally.twins
                or source.path == STANDARD_INPUT
            )
            record = self.register.describe(source)._replace(
                verdicts={kind: counts[kind] for kind in _KINDS if counts[kind]},
                passed_over=len(whole.passed_over),
                rules=self._rules(),
                commit=revision.number,
                summaries=counts["summary"],
                tables_without_stud=sorted(self._tables_without_stud.get(origin, ())),
                left_out=self.tally.left_out[origin],
            )
            if whole.guessed:
                record = record._replace(
                    guessed=whole.guessed, guessed_names=sorted(whole.guessed_names)
                )
            if again:
                record = record._replace(fingerprint="")
            old = self._records.get(origin)
            if (
                revision.changes_hands
                or old is None
                or _as_stored(old._replace(commit=record.commit)) != _as_stored(record)
            ):
                records[origin] = record
        return records


def _as_stored(record: SourceRecord) -> str:
    """An empty tuple comes back from the store as a list."""
    return json.dumps(record)
