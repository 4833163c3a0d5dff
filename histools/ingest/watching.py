"""Following a client's folder while it is being written to."""

import time
from collections.abc import Callable, Sequence
from pathlib import Path

from histools.errors import HistoolsError
from histools.formats.decoding import Decoder
from histools.formats.sources import BLOCK_BYTES, Source, find_sources, is_archive
from histools.formats.splitting import Piece, Splitter
from histools.ingest.chunks import Chunk, replay_pieces
from histools.ingest.executors import Workers
from histools.ingest.importing import Importer, tabulate_pieces
from histools.store.upkeep import compact

POLL_SECONDS = 1.0
_SMALL_BATCHES_TOLERATED = 16
_TAIL_BYTES = 64


class Tail:
    """One growing file, and how far it has been read."""

    def __init__(self, path: str, encoding: str | None) -> None:
        self.path = path
        self.offset = 0
        self._last_bytes = b""
        self._decoder, self._splitter = Decoder(encoding), Splitter(path)
        # The line and start of the file's last hand, once that has been taken.
        self._taken: tuple[int, str] | None = None
        self.settled = True

    def is_same_file(self) -> bool:
        """Whether the file still holds what was read, as opposed to having been rewritten."""
        with Path(self.path).open("rb") as file:
            file.seek(self.offset - len(self._last_bytes))
            return file.read(len(self._last_bytes)) == self._last_bytes

    def read_block(self) -> list[Piece] | None:
        """The hands that the next block closes, or None at the end of the file."""
        with Path(self.path).open("rb") as file:
            file.seek(self.offset)
            block = file.read(BLOCK_BYTES)
        if not block:
            return None
        self.offset += len(block)
        self._last_bytes = (self._last_bytes + block)[-_TAIL_BYTES:]
        self.settled = False
        pieces = self._splitter.feed(self._decoder.decode(block))
        return [piece for piece in pieces if _identity(piece) != self._taken]

    def last_if_whole(self) -> list[Piece]:
        """The file's last hand, which no later one has closed yet. Ask once the file is quiet."""
        self.settled = True
        pieces = [piece for piece in self._splitter.last() if _identity(piece) != self._taken]
        for result in replay_pieces(pieces, None):
            if result.verdict == "unreadable" or (
                result.hand.may_continue and result.verdict == "illegal"
            ):
                return []
        if pieces:
            self._taken = _identity(pieces[0])
        return pieces


def _identity(piece: Piece) -> tuple[int, str]:
    return piece.line, piece.text[:60]


class Watcher:
    """Polls, which works on network drives too, and costs one ``stat`` a file."""

    def __init__(self, importer: Importer, paths: Sequence[str], known: list[Source]) -> None:
        self._importer, self._paths = importer, paths
        self._seen = {source.path: source for source in known}
        self._tails: dict[str, Tail] = {}

    def poll(self) -> None:
        importer = self._importer
        new = importer.tally.new
        for source in self._sources():
            try:
                self._follow(source)
            except OSError:
                continue  # The client may hold the file for a moment, or have moved it.
        importer.commit()
        if importer.tally.new > new:
            compact(importer.store, at_least=_SMALL_BATCHES_TOLERATED)

    def run(self, after_poll: Callable[[], None]) -> None:
        while True:
            time.sleep(POLL_SECONDS)
            self.poll()
            after_poll()

    def _sources(self) -> list[Source]:
        sources = []
        for path in self._paths:
            try:
                sources += find_sources([path])
            except HistoolsError:
                continue  # It may come back.
        return sources

    def _follow(self, source: Source) -> None:
        importer, path = self._importer, source.path
        tail = self._tails.get(path)
        if self._seen.get(path) == source:
            if tail and not tail.settled:
                self._take(source, tail.last_if_whole())
            return
        if tail is None or not tail.is_same_file():
            with Path(path).open("rb") as file:
                if is_archive(file.read(4)):
                    self._seen[path] = source
                    importer.run([source], Workers(), lambda _: None)
                    return
            tail = self._tails[path] = Tail(path, importer.encoding)
        while (pieces := tail.read_block()) is not None:
            self._take(source, pieces)
        self._seen[path] = source

    def _take(self, source: Source, pieces: list[Piece]) -> None:
        if pieces:
            result = tabulate_pieces(pieces, self._importer.house)
            # Keyed by path alone, as the file's size and time keep changing.
            source = source._replace(size=0, modified_ns=0)
            self._importer.take(Chunk(pieces, {source.path: source}), result)
