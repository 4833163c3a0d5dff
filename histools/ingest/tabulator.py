"""A worker's job in an import: from text to readings and rows."""

from array import array
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from histools.core.findings import Finding, UnreadableError
from histools.core.model import Hand
from histools.formats.files.guesses import Guesses
from histools.formats.pieces import Piece, Summary
from histools.formats.read import PassedOver, read_summary
from histools.formats.sites import LIVE
from histools.ingest.chunks import counted_as, replay_pieces, without_cycle_collection
from histools.rules.houses import House
from histools.store.holdings import Numbers
from histools.tables.reading_rows import (
    Entry,
    Reading,
    hand_entry,
    key_apart,
    statement_entries,
    summary_entry,
    text_id,
)
from histools.tables.rows import Part, tabulate


class Tabulated(NamedTuple):
    part: Part
    # By file: hands of each verdict, evenings without hands, and summaries.
    counts: Counter[tuple[str, str]]
    # The first error of each hand that has one, with its file.
    faults: list[tuple[str, Finding]]
    unread_summaries: list[PassedOver]
    stud_tables: set[str]
    # The tables of those other games' hands that are kept only if stud is dealt there too.
    doubtful: dict[int, str]
    guesses: Guesses


class Texts:
    """Which texts a file holds, in a form that is small enough for any file."""

    def __init__(self) -> None:
        self._keys, self._ids = array("q"), array("q")

    def add(self, reading: Reading) -> None:
        key, digest = reading.hand_key, reading.digest
        self._keys.append(key)
        self._ids.append(text_id(key, digest))
        if reading.format == LIVE:
            # The store may have it under a key of its own.
            self._ids.append(text_id(key_apart(key, digest), digest))

    def keys(self) -> Numbers:
        return np.array(self._keys, np.int64)

    def ids(self) -> Numbers:
        return np.array(self._ids, np.int64)


def table_identity(site: str, tournament_id: str | None, table: str | None, file: str) -> str:
    """A tournament's tables count as one. Hands that name none share one if they share a file."""
    return f"{site}:#{tournament_id}" if tournament_id else f"{site}:{table or file}"


def tabulate_texts(texts: tuple[list[Piece], list[Summary]], house: House | None) -> Tabulated:
    counts: Counter[tuple[str, str]] = Counter()
    faults, unread, stud_tables, doubtful = [], [], set(), {}
    guesses = Guesses()

    def place(hand: Hand) -> str:
        return table_identity(hand.site, hand.tournament_id, hand.table, hand.file)

    def entries(pieces: list[Piece], summaries: list[Summary]) -> Iterator[Entry]:
        for replay in replay_pieces(pieces, house):
            hand, entry = replay.hand, hand_entry(replay)
            counts[hand.file, counted_as(replay)] += 1
            guesses.add_hand(hand)
            if replay.verdict in ("illegal", "unreadable"):
                faults.append((hand.file, replay.first_error))
            if replay.dealt_in:
                stud_tables.add(place(hand))
            elif hand.other_game and not hand.stud_in_mix:
                doubtful[entry.reading.hand_key] = place(hand)
            if not hand.cancelled:
                yield entry
            if hand.tournament:
                yield from statement_entries(replay)
        for summary in summaries:
            try:
                records = read_summary(summary)
                guesses.add_summary(summary, records)
                yield summary_entry(summary, records)
                counts[summary.file, "summary"] += 1
            except UnreadableError as error:
                _, _, line, message = error.finding
                cause = f"is a tournament summary that cannot be read: on line {line}, {message}"
                unread.append(PassedOver(summary.file, cause, serious=True))

    with without_cycle_collection():
        part = tabulate(entries(*texts))
    # A damaged file may give a stud hand the same number.
    for reading in part.readings if doubtful else ():
        if reading.kind == "stud":
            doubtful.pop(reading.hand_key, None)
    return Tabulated(part, counts, faults, unread, stud_tables, doubtful, guesses)
