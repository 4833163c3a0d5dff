"""The way in: sources to pieces and summaries, and those to hands and tournament records."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from importlib import import_module
from typing import NamedTuple

from histools.core.findings import UnreadableError
from histools.core.model import Hand
from histools.core.text import shortened
from histools.formats import limits, repeated_hour
from histools.formats.files.decoder import Decoder
from histools.formats.files.sources import Source, open_streams
from histools.formats.files.streams import RefusedError, Stream
from histools.formats.pieces import Piece, Summary
from histools.formats.sites import FORMATS
from histools.formats.split import Splitter, orphan, unglue
from histools.tournament import TournamentRecord

# How the message begins when a reader fails in a way that nobody foresaw.
READER_FAULT = "histools failed while reading this, through a fault of its own"

_CONTROL_BYTES = bytes([*range(1, 9), *range(14, 32)])
_OTHER_ARCHIVES = re.compile(rb"Rar!|7z\xbc\xaf|BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd")
_CARD_LIST = re.compile(r"\[ ?(?:10|[2-9TJQKA])[cdhs][ ,\]]")
_LINE_WITH_A_FIGURE = re.compile(r"(?m)^[^\n\d]{0,200}\d")
_TOURNAMENT_SUMMARY = re.compile(r"(?is)tournament.*(?:buy-?in|prize ?pool|finished)")
_ONLY_A_SUMMARY = "is a tournament summary, which holds no hands"
_NARROW_TEXT = re.compile(rb"[ -~]{24}")
_JOINED = "joins UTF-16 to another encoding, so that part of it is unread; give the parts apart"


class PassedOver(NamedTuple):
    """A file that gave no hands, or not all that it may hold."""

    file: str
    cause: str
    # Whether hands may have been lost, as opposed to there being none.
    serious: bool = False

    def is_worth_naming(self, source: Source) -> bool:
        """Stray files in folders and archives are only counted."""
        return self.serious or (source.named and self.file == source.path)

    def __str__(self) -> str:
        return f"{'Standard input' if self.file == '-' else self.file} {self.cause}."


Item = Piece | Summary | PassedOver


def split_with_summaries(source: Source, encoding: str | None = None) -> Iterator[Item]:
    for stream in open_streams(source):
        yield from _split_stream(stream, encoding)


def split_source(source: Source, encoding: str | None = None) -> Iterator[Piece | PassedOver]:
    for stream in open_streams(source):
        yield from _without_summaries(_split_stream(stream, encoding))


def pieces_in(source: Source, encoding: str | None = None) -> Iterator[Piece]:
    return (item for item in split_source(source, encoding) if isinstance(item, Piece))


def split_text(text: str) -> Iterator[Piece | PassedOver]:
    stream = Stream("<text>", iter([text.encode("utf-8", "replace")]))
    return _without_summaries(_split_stream(stream, "utf-8"))


def _without_summaries(items: Iterator[Item]) -> Iterator[Piece | PassedOver]:
    file, has_more = None, False
    for item in items:
        if isinstance(item, Summary):
            file = item.file
        else:
            has_more = True
            yield item
    if file is not None and not has_more:
        yield PassedOver(file, _ONLY_A_SUMMARY)


def _split_stream(stream: Stream, encoding: str | None) -> Iterator[Item]:
    # A name that is not valid Unicode could be neither printed nor stored.
    name = stream.name.encode("utf-8", "replace").decode("utf-8")
    decoder, splitter = Decoder(encoding), Splitter(name)
    start, sample, found, refusal = b"", "", False, None
    try:
        for block in stream.blocks:
            start = start or block[:8]
            text = decoder.decode(block)
            sample = sample or text.lstrip()[: 4 * limits.LINE_CHARACTERS]
            pieces = decoder.mark(splitter.feed(text))
            found = found or bool(pieces)
            yield from pieces
            if decoder.is_wide and _NARROW_TEXT.search(block):
                refusal = PassedOver(name, _JOINED, serious=True)
            if not found and _is_binary(block):
                found = bool(splitter.last())
                if not found:
                    break
    except RefusedError as error:
        refusal = PassedOver(name, str(error), serious=True)
    text = decoder.decode(b"", final=True)
    pieces = decoder.mark(splitter.feed(text) + splitter.last())
    yield from pieces
    if refusal:
        yield refusal
    elif not found and not pieces:
        yield _why_no_hands(name, start, sample or text.strip())


def _is_binary(block: bytes) -> bool:
    """A tenth of random bytes are control characters. UTF-16 has some too, among its many NULs."""
    controls = len(block) - len(block.translate(None, _CONTROL_BYTES))
    return controls > len(block) // 16 and block.count(0) < len(block) // 4


def _why_no_hands(file: str, start: bytes, sample: str) -> PassedOver:
    if _OTHER_ARCHIVES.match(start):
        return PassedOver(file, "is an archive other than .zip, .gz or .tar; unpack it first", True)
    if not sample:
        return PassedOver(file, "is empty")
    if len(_CARD_LIST.findall(sample)) >= 2 and len(_LINE_WITH_A_FIGURE.findall(sample)) >= 8:
        cause = (
            "looks like a hand history, but from an unknown site or in another language; "
            "have the client write its histories in English, or convert the hands to PHH"
        )
        return PassedOver(file, cause, serious=True)
    if _TOURNAMENT_SUMMARY.search(sample[:2000]):
        return PassedOver(file, _ONLY_A_SUMMARY)
    if max(map(len, sample.split("\n"))) > limits.LINE_CHARACTERS:
        cause = f"has a line past the limit of {limits.LINE_CHARACTERS:,} characters"
        return PassedOver(file, f"is not a hand history: it {cause}")
    return PassedOver(file, "is not a hand history")


def read_summary(summary: Summary) -> list[TournamentRecord]:
    """Raises UnreadableError, with the line and the cause."""
    module = import_module(f"histools.formats.summaries.{summary.site}")
    read: Callable[[Summary], list[TournamentRecord]] = module.read
    try:
        return read(summary)
    except UnreadableError:
        raise
    except Exception as error:
        raise own_fault(summary.line, error) from error


def read_piece(piece: Piece) -> list[Hand]:
    """Nearly always one hand. One that cannot be read carries an error among its findings."""
    hand = _read(piece)
    # Text that the hand did not use may hide another, glued on or without its first line.
    has_spare_text = hand.may_hold_another or len(hand.text) + 80 < len(piece.text)
    if has_spare_text or not (hand.readable or hand.other_game):
        parts = unglue(piece) if len(piece.text) <= limits.HAND_CHARACTERS else [piece]
        if len(parts) > 1:
            return list(map(_read, parts))
        if hand.readable and piece.text.startswith(hand.text):
            rest = piece._replace(line=hand.last_line, text=piece.text[len(hand.text) :])
            return [hand, *map(_read, orphan(rest))]
    return [hand]


def _read(piece: Piece) -> Hand:
    read, hand = _reader(piece.form), _unread(piece)
    try:
        read(piece, hand)
        repeated_hour.settle(hand)
    except UnreadableError as error:
        hand.findings, hand.events, hand.other_game = [error.finding], [], False
    except Exception as error:
        # Nothing that the reader left behind can be trusted, but the number helps to find the hand.
        hand_id, hand = hand.hand_id, _unread(piece)
        hand.hand_id, hand.findings = hand_id, [own_fault(piece.line, error).finding]
    if hand.skipped and not all(0 <= seat.number < 100 for seat in hand.seats):
        # Nothing is a fault in a hand that is not refereed, but such seats could not be stored.
        hand.seats, hand.other_nets, hand.hero = [], {}, None
    return hand


def _unread(piece: Piece) -> Hand:
    site = FORMATS[piece.form].site
    hand = Hand(site, piece.file, piece.line, piece.text.rstrip(), piece.form, piece.context)
    hand.code_page = piece.code_page
    return hand


def own_fault(line: int, error: Exception) -> UnreadableError:
    cause = shortened(f"{type(error).__name__}: {error}", 200)
    return UnreadableError("syntax/bad-structure", line, f"{READER_FAULT} ({cause})")


@cache
def _reader(form: str) -> Callable[[Piece, Hand], None]:
    read: Callable[[Piece, Hand], None] = import_module(f"histools.formats.sites.{form}").read
    return read
