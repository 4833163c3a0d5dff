"""Reading kept text again, and making one hand of all the readings that share its key."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from pathlib import PurePath

from histools.core.findings import WITHOUT_RESULT, Finding, UnreadableError
from histools.formats.assembly.two_views import DisagreementError, merge_views
from histools.formats.pieces import Piece, Summary
from histools.formats.read import read_piece, read_summary
from histools.referee.replay import replay
from histools.referee.result import Replay
from histools.rules.house_file import club_house
from histools.rules.houses import HOUSES, House
from histools.tables.reading_rows import (
    Entry,
    InUse,
    Reading,
    hand_entry,
    statement_entries,
    summary_entry,
)
from histools.tournament import TournamentRecord

_BEST_FIRST = ("legal", "illegal", "unfinished", "skipped", "unreadable")


def reread(reading: Reading, house: House | None = None) -> Iterator[Entry]:
    """What today's readers make of the text. Without a house, the same rules judge it as before."""
    text = reading.text or ""
    if reading.kind == "summary":
        summary = Summary(reading.site, reading.file, reading.line, text)
        try:
            yield summary_entry(summary, read_summary(summary))
        except UnreadableError:
            yield Entry(replace(reading), [])
        return
    cut_off = reading.verdict == "unreadable"
    piece = Piece(reading.format, reading.file, reading.line, text, reading.context, cut_off)
    for hand in read_piece(piece):
        result = replay(hand, house or _house(reading.rules, reading.rules_toml))
        yield from [hand_entry(result)] if reading.is_hand else statement_entries(result)


@lru_cache(maxsize=16)
def _house(name: str, toml: str | None) -> House:
    return HOUSES[name] if toml is None else club_house(name, toml)


def best_first(readings: list[Reading]) -> list[Reading]:
    """One reading of each text that is in use, in an order that no order of imports changes."""
    ranked = sorted(
        (reading for reading in readings if reading.in_use),
        key=lambda r: (
            _BEST_FIRST.index(r.verdict),
            r.hero_seat is None,
            r.origin,
            r.line,
            r.digest,
        ),
    )
    texts: dict[int, Reading] = {}
    for reading in ranked:
        texts.setdefault(reading.digest, reading)
    return list(texts.values())


def resolve(readings: list[Reading]) -> Entry | None:
    """The best reading, with all that agree with it merged in. Sets the state of each."""
    ranked = best_first(readings)
    if not ranked:
        return None
    main, content = ranked[0], _content(ranked[0])
    states: dict[int, InUse] = {main.digest: "merged"}
    if isinstance(content, Replay):
        main.verdict = content.verdict
        if len(ranked) > 1:
            content = _merge(content, ranked[1:], states)
    for reading in readings:
        if reading.in_use:
            reading.state = "main" if reading is main else states.get(reading.digest, "unused")
    return Entry(main, content or [])


def _content(reading: Reading) -> Replay | list[TournamentRecord] | None:
    entries = list(reread(reading))
    same = (entry for entry in entries if entry.reading.hand_key == reading.hand_key)
    return next((entry.content for entry in [*same, *entries]), None)


def _merge(main: Replay, others: list[Reading], states: dict[int, InUse]) -> Replay:
    hand, conflicts = main.hand, []
    for reading in others:
        other = _content(reading)
        if not isinstance(other, Replay) or other.verdict in WITHOUT_RESULT:
            continue
        try:
            hand = merge_views(hand, other.hand)
            states[reading.digest] = "merged"
        except DisagreementError as error:
            states[reading.digest] = "conflict"
            # The folder is left out, since findings go into pages that are passed on.
            name = PurePath(reading.file).name
            message = f"{name} has this hand too, on line {reading.line}, but differs in {error}"
            conflicts.append(Finding("record/conflict", "warning", hand.line, message))
    merged = replay(hand, main.house)
    merged.findings = conflicts + merged.findings
    return merged
