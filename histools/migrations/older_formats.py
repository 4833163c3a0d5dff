"""What the batches of formats 1 and 2 keep, as today's readings. Nothing else knows them.

Format 1 has the four stud tables, with its list of files in the manifest. Format 2 adds the other
tables, ``readings`` and ``sources.json``.
"""

import json
import os
import zlib
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from functools import cache, cached_property
from pathlib import PurePath
from typing import Any

import pyarrow as pa

from histools.formats.files.sources import STANDARD_INPUT
from histools.formats.repeated_hour import HourOrder
from histools.ingest.rebuild import Contents, cut_off_only
from histools.store import disk
from histools.store.batch import (
    MANIFEST,
    SOURCES,
    Batch,
    DamagedStoreError,
    SourceRecord,
    read_needed,
    read_trusting,
)
from histools.store.readings import fill_from, from_table
from histools.tables.reading_rows import Reading
from histools.tables.schema import without

_IN_FORMAT_1 = [
    *("hand_key", "site", "hand_id", "verdict", "file", "line"),
    *("format", "rules", "rules_toml", "context", "text"),
]


class OlderBatches:
    def __init__(self, batches: list[Batch]) -> None:
        self._batches = {batch.span: _OlderBatch(batch) for batch in batches}
        older = self._batches.values()
        # Format 1 left a hand that was cut off in its batch, and struck it out in a later one.
        self._completed = [key for batch in older for key in batch.manifest.get("completes", ())]
        self._find_origin = _origin_finder([path for batch in older for path in batch.sources])

    def contents(self, batch: Batch) -> Contents:
        """Raises DamagedStoreError if its text is lost."""
        older = self._batches[batch.span]
        hands = older.table("hands")
        if older.has_readings:
            readings = from_table(older.table("readings"))
            fill_from(hands, readings)
        else:
            rows = without(hands, self._completed).select(_IN_FORMAT_1).to_pylist()
            readings = [Reading(digest=0, kind="stud", hero_seat=None, **row) for row in rows]
        for reading in readings:
            reading.origin = reading.origin or self._find_origin(reading.file)
        _settle_repeated_hours(readings)
        with suppress(DamagedStoreError):
            cut_off_only(readings, older.table("findings"))
        return Contents(readings, older.sources, bool(older.manifest.get("forgets_sources")))


class _OlderBatch:
    """Its text is all that must be whole. Without a manifest, that is trusted."""

    def __init__(self, batch: Batch) -> None:
        self._path = batch.path

    @cached_property
    def manifest(self) -> dict[str, Any]:
        with suppress(ValueError, KeyError, TypeError):
            fields = json.loads(disk.read_file(self._path / MANIFEST) or b"")
            if isinstance(fields["checksums"]["hands"], int):
                return dict(fields)
        return {}

    @property
    def has_readings(self) -> bool:
        later_files = ("readings.parquet", "details.parquet", SOURCES)
        return any((self._path / name).exists() for name in later_files)

    @cached_property
    def sources(self) -> dict[str, SourceRecord]:
        try:
            listed = self.manifest.get("sources") or json.loads(self._checked(SOURCES))
            return _with_encodings({path: SourceRecord(*fields) for path, fields in listed.items()})
        except (DamagedStoreError, ValueError, TypeError, AttributeError):
            return {}  # Its files are only read again.

    def table(self, name: str) -> pa.Table:
        self._checked(f"{name}.parquet")
        return read_trusting(self._path / f"{name}.parquet")

    def _checked(self, name: str) -> bytes:
        path = self._path / name
        data = read_needed(path)
        if self.manifest and zlib.crc32(data) != self.manifest["checksums"].get(path.stem):
            raise DamagedStoreError(path, "does not match its checksum")
        return data


def _with_encodings(records: dict[str, SourceRecord]) -> dict[str, SourceRecord]:
    """A chosen encoding was kept only in the fingerprints: size/time/encoding/rules.

    A file with an unreadable hand has none, but one import had one choice for all of its files.
    """
    stated = ((r.commit, r.fingerprint.split("/")[2:3]) for r in records.values())
    chosen = {commit: name for commit, names in stated for name in names if name != "None"}
    return {path: r._replace(encoding=chosen.get(r.commit)) for path, r in records.items()}


def _settle_repeated_hours(readings: list[Reading]) -> None:
    """Neither format kept what a hand's neighbours tell of the hour in which clocks go back."""
    by_file = defaultdict(list)
    for reading in readings:
        if reading.is_hand and not reading.context:
            by_file[reading.origin, reading.file].append(reading)
    for hands in by_file.values():
        contexts = HourOrder().contexts(hand.text or "" for hand in hands)
        for hand, context in zip(hands, contexts, strict=True):
            hand.context = context


def _origin_finder(sources: list[str]) -> Callable[[str], str]:
    """Format 1 has a hand's file as it was typed, and whole paths only in its list of sources."""
    by_name = defaultdict(list)
    for path in map(PurePath, sources):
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
