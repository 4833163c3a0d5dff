"""Cutting the input into units of work."""

import gc
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import islice

from histools.core.errors import HistoolsError
from histools.core.model import Hand
from histools.core.text import counted
from histools.formats.files.sources import Source
from histools.formats.live.signs import UNTYPED
from histools.formats.pieces import Piece, Summary
from histools.formats.read import Item, PassedOver, own_fault, read_piece, split_source
from histools.referee.replay import replay
from histools.referee.result import Replay
from histools.rules.houses import House

CHUNK_CHARACTERS = 1_200_000
# Reading a few hands and then replaying them is a little faster than taking turns.
_HANDS_AT_A_TIME = 64


@dataclass
class Chunk:
    """Only ``pieces`` and ``summaries`` travel to a worker."""

    pieces: list[Piece] = field(default_factory=list)
    summaries: list[Summary] = field(default_factory=list)
    # Which source each file's pieces are from; an archive holds many files.
    source_of: dict[str, Source] = field(default_factory=dict)
    passed_over: list[tuple[Source, PassedOver]] = field(default_factory=list)
    # The sources that end in this chunk.
    finished: list[Source] = field(default_factory=list)
    size: int = 0


def make_chunks(sources: Iterable[Source], encoding: str | None) -> Iterator[Chunk]:
    """Of hands alone."""
    return chunks_of(sources, lambda source: split_source(source, encoding))


def chunks_of(
    sources: Iterable[Source], split: Callable[[Source], Iterable[Item]]
) -> Iterator[Chunk]:
    chunk, characters = Chunk(), 0
    for source in sources:
        left, limit = source.size, CHUNK_CHARACTERS
        for item in split(source):
            if isinstance(item, PassedOver):
                chunk.passed_over.append((source, item))
                continue
            if characters >= limit:
                yield chunk
                chunk, characters = Chunk(), 0
            # A small file is not cut, so that a mend to it is one commit.
            limit = CHUNK_CHARACTERS + CHUNK_CHARACTERS // 4
            if isinstance(item, Summary):
                chunk.summaries.append(item)
            else:
                chunk.pieces.append(item)
            chunk.source_of[item.file] = source
            characters += len(item.text)
            step = min(left, len(item.text))
            chunk.size += step
            left -= step
        chunk.finished.append(source)
        chunk.size += left
    yield chunk


def replay_pieces(pieces: Iterable[Piece], house: House | None) -> Iterator[Replay]:
    rest = iter(pieces)
    while some := list(islice(rest, _HANDS_AT_A_TIME)):
        hands = [hand for piece in some for hand in read_piece(piece)]
        yield from [_replay_or_give_up(hand, house) for hand in hands]


def counted_as(judged: Replay) -> str:
    """Its verdict, or "evening" for one of buy-ins and counts alone, which is no hand."""
    return "evening" if judged.hand.other_name == UNTYPED else judged.verdict


def _replay_or_give_up(hand: Hand, house: House | None) -> Replay:
    try:
        return replay(hand, house)
    except Exception as error:
        # A fault that nobody foresaw costs one hand, and not the whole import.
        return replay(replace(hand, findings=[own_fault(hand.line, error).finding]), house)


@contextmanager
def without_cycle_collection() -> Iterator[None]:
    """A chunk's rows hold no cycles, and searching them for some would take a fifth of the time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def nothing_found(passed_over: list[PassedOver]) -> HistoolsError:
    """The error for input that holds no hand at all."""
    if len(passed_over) == 1:
        return HistoolsError(str(passed_over[0]))
    if not passed_over:
        return HistoolsError("There are no files to read there.")
    worst = sorted(passed_over, key=lambda file: not file.serious)[:5]
    opening = f"None of the {counted(len(passed_over), 'file')} holds a hand history."
    return HistoolsError("\n".join([opening, *map(str, worst)]))
