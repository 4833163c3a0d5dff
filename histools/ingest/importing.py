"""Importing: workers turn text into tables, and this process alone commits them."""

import os
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from operator import attrgetter
from typing import TYPE_CHECKING, NamedTuple

from histools.findings import Finding
from histools.formats.reading import PassedOver
from histools.formats.sources import STANDARD_INPUT, Source
from histools.formats.splitting import Piece
from histools.ingest.chunks import (
    Chunk,
    Progress,
    make_chunks,
    nothing_found,
    replay_pieces,
    without_cycle_collection,
)
from histools.ingest.executors import Workers
from histools.referee.replay import RULES_VERSION
from histools.referee.result import Replay
from histools.rules.houses import House
from histools.store.batch import BATCH_HANDS, SourceRecord
from histools.store.store import Store

if TYPE_CHECKING:
    from histools.tables.schema import Tables

_MOST_EXAMPLES = 20


class Tabulated(NamedTuple):
    parts: list["Tables"]
    # Hands by file and verdict.
    verdicts: Counter[tuple[str, str]]
    # The first error of each hand that has one, with its file.
    faults: list[tuple[str, Finding]]


def tabulate_pieces(pieces: list[Piece], house: House | None) -> Tabulated:
    from histools.tables.rows import tabulate

    verdicts: Counter[tuple[str, str]] = Counter()
    faults = []

    def stud_hands() -> Iterable[Replay]:
        for result in replay_pieces(pieces, house):
            verdicts[result.hand.file, result.verdict] += 1
            if result.verdict in ("illegal", "unreadable"):
                error = next(f for f in result.findings if f.severity == "error")
                faults.append((result.hand.file, error))
            if result.verdict != "skipped":
                yield result

    with without_cycle_collection():
        return Tabulated(tabulate(stud_hands()), verdicts, faults)


@dataclass
class Tally:
    """What an import met. Illegal hands are stored, so each is also new or a duplicate."""

    new: int = 0
    duplicate: int = 0
    verdicts: Counter[str] = field(default_factory=Counter)
    files_without_hands: int = 0
    # Those of the files without hands that the user should hear about by name.
    passed_over: list[PassedOver] = field(default_factory=list)
    conflicts: list[tuple[str, int, str]] = field(default_factory=list)
    faults: list[tuple[str, Finding]] = field(default_factory=list)


class Importer:
    def __init__(
        self, store: Store, house: House | None = None, encoding: str | None = None
    ) -> None:
        self.store, self.house, self.encoding = store, house, encoding
        self.tally = Tally()
        self._strays: list[PassedOver] = []
        self._parts: list[Tables] = []
        self._records: dict[str, SourceRecord] = {}
        self._verdicts: defaultdict[Source, Counter[str]] = defaultdict(Counter)
        self._passed: defaultdict[Source, list[PassedOver]] = defaultdict(list)

    def changed(self, sources: list[Source]) -> list[Source]:
        """Count the sources that the store has whole and unchanged, and return the others."""
        records, tally = self.store.sources(), self.tally
        rest = []
        for source in sources:
            record = records.get(record_key(source))
            if record is None or record.fingerprint != self.fingerprint(source):
                rest.append(source)
                continue
            tally.verdicts.update(record.verdicts)
            tally.duplicate += record.verdicts.get("legal", 0) + record.verdicts.get("illegal", 0)
            tally.files_without_hands += record.passed_over
        return rest

    def fingerprint(self, source: Source) -> str:
        return f"{source.size}/{source.modified_ns}/{self.encoding}/{RULES_VERSION}"

    def run(self, sources: list[Source], workers: Workers, progress: Progress) -> None:
        if not sources:
            return
        work: Callable[[list[Piece]], Tabulated] = partial(tabulate_pieces, house=self.house)
        chunks = make_chunks(sources, self.encoding)
        for chunk, result in workers.run(work, chunks, attrgetter("pieces")):
            self.take(chunk, result)
            progress(chunk.size)
        self.commit()

    def take(self, chunk: Chunk, result: Tabulated) -> None:
        tally = self.tally
        waiting = sum(part.hands.num_rows for part in [*self._parts, *result.parts])
        if waiting > BATCH_HANDS:
            self.commit()
        self._parts += result.parts
        tally.faults += result.faults[: _MOST_EXAMPLES - len(tally.faults)]
        for (file, verdict), count in result.verdicts.items():
            tally.verdicts[verdict] += count
            self._verdicts[chunk.source_of[file]][verdict] += count
        for source, passed in chunk.passed_over:
            tally.files_without_hands += 1
            self._passed[source].append(passed)
            (tally.passed_over if passed.is_worth_naming(source) else self._strays).append(passed)
        for source in chunk.finished:
            verdicts, passed_over = (
                self._verdicts.pop(source, Counter()),
                self._passed.pop(source, []),
            )
            # A file that calls for a remark is read again next time, and so gets it again.
            again = (
                verdicts["unreadable"]
                or any(file.is_worth_naming(source) for file in passed_over)
                or source.path == STANDARD_INPUT
            )
            fingerprint = "" if again else self.fingerprint(source)
            record = SourceRecord(fingerprint, dict(verdicts), len(passed_over))
            self._records[record_key(source)] = record

    def require_hands(self) -> None:
        if not self.tally.verdicts:
            raise nothing_found(self.tally.passed_over + self._strays)

    def commit(self) -> None:
        parts, self._parts = self._parts, []
        records, self._records = self._records, {}
        if self.tally.verdicts and (records or parts):
            admitted = self.store.commit(parts, records)
            verdicts = admitted.tables.hands["verdict"].to_pylist()
            self.tally.new += len(verdicts) - verdicts.count("unreadable")
            self.tally.duplicate += admitted.duplicates
            self.tally.conflicts += admitted.conflicts


def record_key(source: Source) -> str:
    if source.path == STANDARD_INPUT:
        return source.path
    return os.path.abspath(source.path)  # noqa: PTH100 - resolving links would cost a call per file
