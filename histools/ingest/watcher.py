"""Following a client's folder while it is being written to."""

from collections.abc import Callable, Sequence
from zlib import crc32

from histools.core.findings import WITHOUT_RESULT
from histools.formats.files.decoder import Decoder
from histools.formats.files.handles import open_shared
from histools.formats.files.sources import BLOCK_BYTES, Source, is_archive
from histools.formats.pieces import Piece, Summary
from histools.formats.read import read_piece
from histools.formats.split import Splitter
from histools.ingest.chunks import replay_pieces
from histools.ingest.importer import Importer, Tally
from histools.ingest.tabulator import tabulate_texts
from histools.workers.executors import Workers

# A file that stays in the middle of a hand for so many polls is taken as it is.
_PATIENCE = 10
_HERE = Workers()


class Tail:
    """One growing file, and how far it has been read."""

    def __init__(self, path: str, encoding: str | None) -> None:
        self.path = path
        self._offset = self._checksum = 0
        self._decoder, self._splitter = Decoder(encoding), Splitter(path)
        # The file's last hand, once that has been taken.
        self._taken: Piece | None = None
        self.has_hands, self._code_page = False, ""
        # Whether hands that were taken may have changed, which only an import of all can settle.
        # So it is at first, as the file may be an old one in a new place.
        self.may_be_mended = True
        # Whether its hands cannot be taken one by one.
        self.is_opaque = False

    def start_afresh(self) -> None:
        """All that has been read is now in the store."""
        self._taken = next(iter(self._last()), None)
        self.may_be_mended, self.is_opaque = False, not self._offset

    def is_same_file(self) -> bool:
        """Whether the file still holds what was read, as opposed to having been rewritten."""
        checksum, left = 0, self._offset
        with open_shared(self.path) as file:
            while left and (block := file.read(min(left, BLOCK_BYTES))):
                checksum, left = crc32(block, checksum), left - len(block)
        return not left and checksum == self._checksum

    def read_block(self) -> list[Piece] | None:
        """The hands that the next block closes, or None at the end of the file."""
        with open_shared(self.path) as file:
            file.seek(self._offset)
            block = file.read(BLOCK_BYTES)
        self.is_opaque |= not self._offset and is_archive(block)
        if not block or (self.is_opaque and not self._offset):
            return None
        self._offset += len(block)
        self._checksum = crc32(block, self._checksum)
        return self._not_taken(self._hands(self._splitter.feed(self._decoder.decode(block))))

    def last_if_whole(self) -> list[Piece]:
        """The file's last hand, which no later one has closed yet. Ask once the file is quiet."""
        pieces = self._not_taken(self._last())
        if not (pieces and self._ends_whole()):
            return []
        self._taken = pieces[0]
        return pieces

    def is_between_hands(self) -> bool:
        return not self._decoder.holds_back and self._ends_whole()

    def _ends_whole(self) -> bool:
        return not any(
            result.verdict in WITHOUT_RESULT
            or (result.hand.may_continue and result.verdict == "illegal")
            for result in replay_pieces(self._last(), None)
        )

    def _last(self) -> list[Piece]:
        return self._hands(self._splitter.last())

    def _hands(self, pieces: list[Piece | Summary]) -> list[Piece]:
        return self._decoder.mark([piece for piece in pieces if isinstance(piece, Piece)])

    def _not_taken(self, pieces: list[Piece]) -> list[Piece]:
        self.has_hands |= bool(pieces)
        taken = self._taken
        for piece in pieces:
            # Only a whole reading puts a guess on record.
            self.may_be_mended |= piece.code_page not in ("", self._code_page)
            self._code_page = piece.code_page or self._code_page
            # A typed hand has no last line, so that any more text may change the hand before it.
            self.is_opaque |= piece.form in ("phh", "live")
            if taken and piece.line == taken.line and _read(piece) != _read(taken):
                self.may_be_mended = True
        if self.is_opaque:
            return []
        return [piece for piece in pieces if not taken or piece.line != taken.line]


def _read(piece: Piece) -> list[str]:
    return [hand.text for hand in read_piece(piece)]


class Watcher:
    """Polls, which works on network drives too, and costs one ``stat`` a file."""

    def __init__(self, importer: Importer, paths: Sequence[str], known: list[Source]) -> None:
        self._importer, self._paths = importer, paths
        self._seen = {source.path: source for source in known}
        self._tails: dict[str, Tail] = {}
        # The files that have changed and are not yet settled, with the polls since.
        self._stirring: dict[str, int] = {}

    def poll(self, on_listing: Callable[[list[Source]], None] = lambda _: None) -> None:
        """``on_listing`` is told of the files before any hand is taken from them."""
        sources = self._importer.register.find_those_there(self._paths)
        on_listing(sources)
        # One that has gone is new if it comes back.
        for path in self._seen.keys() - {source.path for source in sources}:
            del self._seen[path]
            self._tails.pop(path, None)
        for source in sources:
            try:
                if self._seen.get(source.path) != source:
                    self._follow(source)
                elif source.path in self._stirring:
                    self._settle(source)
            except OSError:
                continue  # The client may hold the file for a moment, or have moved it.
        self._importer.commit()
        self._importer.catch_up(_HERE)

    def news(self) -> Tally:
        """What has been met since this was last asked."""
        tally, self._importer.tally = self._importer.tally, Tally()
        return tally

    def _follow(self, source: Source) -> None:
        path, importer = source.path, self._importer
        tail = self._tails.get(path)
        if tail is None or not tail.is_same_file():
            was_read = tail is not None or importer.has_read(source)
            tail = self._tails[path] = Tail(path, importer.register.encoding_of(source))
            tail.is_opaque = was_read
        while (pieces := tail.read_block()) is not None:
            self._take(source, pieces)
        self._seen[path] = source
        self._stirring[path] = 0

    def _settle(self, source: Source) -> None:
        path, importer = source.path, self._importer
        tail = self._tails[path]
        self._take(source, tail.last_if_whole())
        self._stirring[path] += 1
        # A file without hands may be a tournament summary.
        if tail.may_be_mended or tail.is_opaque or not tail.has_hands:
            if not tail.is_between_hands() and self._stirring[path] < _PATIENCE:
                return
            importer.commit()
            tally = importer.tally
            duplicates, verdicts, faults = tally.duplicate, tally.verdicts.copy(), tally.faults[:]
            importer.run([source], _HERE, lambda _: None)
            tally.duplicate = duplicates
            if not tail.is_opaque:
                tally.verdicts, tally.faults = verdicts, faults  # Each was told as it came.
            tail.start_afresh()
        del self._stirring[path]

    def _take(self, source: Source, pieces: list[Piece]) -> None:
        if pieces:
            result = tabulate_texts((pieces, []), self._importer.house)
            self._importer.take_appended(source, result)
