"""A worker's job in an import: from text to readings and rows."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from histools.findings import Finding, UnreadableError
from histools.formats.reading import PassedOver, read_summary
from histools.formats.splitting import Piece, Summary
from histools.ingest.chunks import replay_pieces, without_cycle_collection
from histools.model import Hand
from histools.rules.houses import House
from histools.tables.readings import Entry, hand_entry, statement_entries, summary_entry
from histools.tables.rows import Part, tabulate


class Tabulated(NamedTuple):
    part: Part
    # By file: hands of each verdict, and summaries.
    counts: Counter[tuple[str, str]]
    # The first error of each hand that has one, with its file.
    faults: list[tuple[str, Finding]]
    unread_summaries: list[PassedOver]
    stud_tables: set[str]
    # The tables of those other games' hands that are kept only if stud is dealt there too.
    doubtful: dict[int, str]


def table_identity(site: str, tournament_id: str | None, table: str | None, file: str) -> str:
    """A tournament's tables count as one. Hands that name none share one if they share a file."""
    return f"{site}:#{tournament_id}" if tournament_id else f"{site}:{table or file}"


def tabulate_texts(texts: tuple[list[Piece], list[Summary]], house: House | None) -> Tabulated:
    counts: Counter[tuple[str, str]] = Counter()
    faults, unread, stud_tables, doubtful = [], [], set(), {}

    def place(hand: Hand) -> str:
        return table_identity(hand.site, hand.tournament_id, hand.table, hand.file)

    def entries(pieces: list[Piece], summaries: list[Summary]) -> Iterator[Entry]:
        for replay in replay_pieces(pieces, house):
            hand, entry = replay.hand, hand_entry(replay)
            counts[hand.file, replay.verdict] += 1
            if replay.verdict in ("illegal", "unreadable"):
                faults.append((hand.file, replay.first_error))
            if replay.dealt_in:
                stud_tables.add(place(hand))
            elif hand.other_game and not hand.stud_in_mix:
                doubtful[entry.reading.hand_key] = place(hand)
            if not hand.cancelled:
                yield entry
            yield from statement_entries(replay)
        for summary in summaries:
            try:
                yield summary_entry(summary, read_summary(summary))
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
    return Tabulated(part, counts, faults, unread, stud_tables, doubtful)
