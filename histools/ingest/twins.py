"""A typed evening's twin: a copy of its file in which the hands were numbered anew.

Its hands have other keys, and yet were played once. So the original goes on counting and the twin's
hands wait in their file. Once the original is gone or changed, they are found as any mend is. A
file that states another club or date is another evening, for as long as both exist.
"""

import os
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

from histools.formats.sites import LIVE
from histools.store import origins
from histools.store.commit import Revision
from histools.store.corrections import Sketch, corrections, sketch
from histools.store.editions import MOST_COMPARED, TextsAt
from histools.store.outcome import Mention, Twin
from histools.tables.reading_rows import Reading
from histools.tables.rows import Part
from histools.tables.schema import without


def without_twins(revision: Revision, parts: list[Part], texts_at: TextsAt) -> list[Part]:
    """What was left out is told in the revision's outcome."""
    typed = [r for part in parts for r in part.readings if r.format == LIVE and r.is_whole]
    if not (twins := set(_twins(revision, typed, texts_at))):
        return parts
    kept = []
    for readings, tables in parts:
        keys = {r.hand_key for r in readings if r in twins and r.state == "main"}
        rest = [reading for reading in readings if reading not in twins]
        kept.append(Part(rest, {name: without(table, keys) for name, table in tables.items()}))
    return kept


def _twins(revision: Revision, typed: list[Reading], texts_at: TextsAt) -> Iterator[Reading]:
    revision.open({reading.hand_key for reading in typed})
    unknown: defaultdict[str, list[Reading]] = defaultdict(list)
    for reading in typed:
        if not revision.copies(reading):
            unknown[reading.origin].append(reading)
    if not unknown:
        return
    standing = _Evenings()
    for old in _originals(revision, typed, texts_at):
        standing.add(sketch(old))
    for origin in sorted(unknown, key=_age):
        news = list(map(sketch, unknown[origin]))
        if twins := standing.copied_in(news):
            copy = min(twins, key=lambda reading: reading.line)
            twin = Twin(Mention.of(copy), Mention.of(twins[copy]), len(twins))
            revision.outcome.twins[origin] = twin
        revision.outcome.duplicate += sum(twin.is_whole_stud_hand for twin in twins)
        yield from twins
        for new in news:
            if new.reading not in twins:
                standing.add(new)


def _originals(revision: Revision, typed: list[Reading], texts_at: TextsAt) -> list[Reading]:
    """The typed hands that count, and that the file which first brought them still has."""
    stored, reread = revision.origins, {reading.origin for reading in typed}
    if sum(stored.held[origin] for origin in stored.typed) > MOST_COMPARED:
        return []
    holdings = revision.holdings(stored.typed)
    keys = {key for holding in holdings.values() for key in holding.keys.tolist()}
    revision.open(keys)
    offered = {(reading.origin, reading.digest) for reading in typed}
    unchanged = {o for o in stored.typed - reread if not origins.is_gone(o) and texts_at(o) is None}
    found = []
    for key in sorted(keys):
        group = [r for r in revision.group(key) if r.in_use and r.format == LIVE and r.is_whole]
        first = [r for r in group if r.commit == min(other.commit for other in group)]
        if all(r.origin in unchanged or (r.origin, r.digest) in offered for r in first):
            found += first[:1]
    revision.fill_text(found)
    return found


class _Evenings:
    def __init__(self) -> None:
        self._files: defaultdict[str, list[Sketch]] = defaultdict(list)
        self._with_play: defaultdict[tuple[str, ...], set[str]] = defaultdict(set)

    def add(self, hand: Sketch) -> None:
        self._files[hand.reading.origin].append(hand)
        if hand.cards:
            self._with_play[hand.words].add(hand.reading.origin)

    def copied_in(self, news: list[Sketch]) -> dict[Reading, Reading]:
        """Those of one file's hands that another has under another key, each with that one."""
        found: dict[Reading, Reading] = {}
        files = {origin for new in news for origin in self._with_play.get(new.words, ())}
        cards = {new.reading: new.cards.total() for new in news}
        for origin in sorted(files - {news[0].reading.origin}):
            olds = self._files[origin]
            alike = {new: old for old, new, _ in corrections(olds, news, same_name=False)}
            told = sum(cards[new] for new, old in alike.items() if new.hand_key != old.hand_key)
            # A hand that was inserted has the number of one that still counts.
            by_key = {old.reading.hand_key: old.reading for old in olds}
            rivals = {new: by_key[new.hand_key] for new in cards if new.hand_key in by_key}
            if told and rivals:
                found |= rivals | alike
        return found


def _age(origin: str) -> tuple[float, str]:
    """Of two files that come together, the one that was saved first is the original."""
    with suppress(OSError):
        return os.stat(origin).st_mtime, origin  # noqa: PTH116 - an origin need not be a path
    return float("inf"), origin
