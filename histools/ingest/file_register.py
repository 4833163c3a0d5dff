"""The files that a store has read: whether each has changed, and how it is to be decoded."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING
from zlib import crc32

from histools.core.errors import HistoolsError
from histools.formats.files.handles import open_shared
from histools.formats.files.sources import STANDARD_INPUT, Source, find_sources
from histools.formats.read import Item, pieces_in, split_with_summaries
from histools.ingest.chunks import chunks_of
from histools.referee.replay import RULES_VERSION
from histools.store import origins
from histools.store.batch import SourceRecord
from histools.store.store import Store

if TYPE_CHECKING:
    from histools.store.holdings import Numbers

# Enough to hold a site's first hand number, or a typed evening's heading.
_OPENING_BYTES = 256


class Register:
    def __init__(self, store: Store, encoding: str | None = None) -> None:
        self._store, self._chosen = store, encoding
        # Where the dropped files lie, which are known by the drop's name and their own.
        self._dropped: dict[str, str] = {}
        # For each file that was looked for, the path that was given for it.
        self._found_in: dict[str, str] = {}
        self._encodings: dict[str, str | None] = {}

    @cached_property
    def records(self) -> dict[str, SourceRecord]:
        return self._store.sources()

    def find(self, path: str, *, as_given: bool = True) -> list[Source]:
        """``as_given`` has the files listed under this path from now on."""
        sources = find_sources([path])
        if as_given:
            self._found_in |= dict.fromkeys(
                (source.path for source in sources), origins.origin_at(path)
            )
        return sources

    def find_those_there(self, paths: Iterable[str]) -> list[Source]:
        """A followed path that has gone may come back."""
        sources = []
        for path in paths:
            with suppress(HistoolsError):
                sources += self.find(path)
        return sources

    def dropped(self, origin: str, file: Path) -> Source:
        (source,) = find_sources([file])
        self._dropped[origin] = source.path
        # One that came in a folder may be anything, and is not worth a remark.
        return source._replace(path=origin, named=origin.count("/") == 1)

    def split(self, source: Source) -> Iterator[Item]:
        real = self._on_disk(source)
        items = split_with_summaries(real, self.encoding_of(source))
        if real == source:
            return items
        return (i._replace(file=source.path + i.file.removeprefix(real.path)) for i in items)

    def _on_disk(self, source: Source) -> Source:
        return source._replace(path=self._dropped.get(source.path, source.path))

    def describe(self, source: Source) -> SourceRecord:
        """A record with all that is known before the file is read."""
        encoding, old = self.encoding_of(source), self.records.get(origin_of(source))
        return SourceRecord(
            self.fingerprint(source),
            {},
            0,
            encoding=encoding,
            opening=_mark(self._opening(source)) if encoding else "",
            # So that the app goes on offering the choice.
            guessed=old.guessed if old and encoding else None,
            found_in=self.found_in(source),
        )

    def found_in(self, source: Source) -> str:
        """The folder or file that was given for it."""
        old = self.records.get(origin_of(source))
        return self._found_in.get(source.path, old.found_in if old else "")

    def fingerprint(self, source: Source) -> str:
        return f"{source.size}/{source.modified_ns}/{self.encoding_of(source)}/{RULES_VERSION}"

    def encoding_of(self, source: Source) -> str | None:
        """The one that is chosen now, or else was for this file, here or wherever it lay before."""
        if self._chosen or source.path == STANDARD_INPUT or not self._encoded:
            return self._chosen
        record = self.records.get(origin_of(source))
        if record and record.encoding:
            return record.encoding
        if record and not record.has_moved:
            return None
        if source.path not in self._encodings:
            self._encodings[source.path] = self._inherited_encoding(source)
        return self._encodings[source.path]

    @cached_property
    def _encoded(self) -> dict[str, tuple[str, str]]:
        """The origin and encoding of each file that has one chosen, by its opening and its name."""
        by_age = sorted(self.records.items(), key=lambda item: item[1].commit)
        return {
            mark: (origin, record.encoding)
            for origin, record in by_age
            if record.encoding
            for mark in (record.opening, origins.name_of(origin))
        }

    def _inherited_encoding(self, source: Source) -> str | None:
        opening = self._opening(source)
        # A file that was shorter than an opening may have grown.
        for length in range(len(opening), 0, -1):
            if known := self._encoded.get(_mark(opening[:length])):
                return known[1]
        known = self._encoded.get(origins.name_of(source.path))
        is_moved = known and origins.is_gone(known[0]) and self._has_names(source, *known)
        return known[1] if known and is_moved else None

    def _has_names(self, source: Source, origin: str, encoding: str) -> bool:
        """Whether the encoding gives one of the names that it gave in another file."""
        from histools.store.inventory import names_in

        names = [name for name in names_in(self._store, origin) if not name.isascii()]
        pieces = pieces_in(self._on_disk(source), encoding)
        return any(name in piece.context + piece.text for piece in pieces for name in names)

    def _opening(self, source: Source) -> bytes:
        path = self._on_disk(source).path
        # Reading a pipe would use it up.
        if os.path.isfile(path):  # noqa: PTH113 - never raises
            with suppress(OSError), open_shared(path) as file:
                return file.read(_OPENING_BYTES)
        return b""

    def texts_at(self, origin: str) -> "Numbers | None":
        """What the file there holds now, or None if it is as it was last read."""
        try:
            sources = [] if os.path.isdir(origin) else find_sources([origin])  # noqa: PTH112
        except HistoolsError:
            return None
        record = self.records.get(origin)
        if record and sources and record.fingerprint == self.fingerprint(sources[0]):
            return None
        return self.texts_in(sources) if os.path.isfile(origin) else None  # noqa: PTH113

    def texts_in(self, sources: Iterable[Source]) -> "Numbers":
        from histools.ingest.tabulator import Texts, tabulate_texts

        texts = Texts()
        for chunk in chunks_of(sources, self.split):
            for reading in tabulate_texts((chunk.pieces, chunk.summaries), None).part.readings:
                texts.add(reading)
        return texts.ids()


def origin_of(source: Source) -> str:
    return origins.origin_at(source.path)


def _mark(opening: bytes) -> str:
    return f"{len(opening)}/{crc32(opening)}"
