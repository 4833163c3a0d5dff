"""Finding what the store already has of a file that was just read, wherever that file lay before.

A file is known by its hands. Its earlier selves are what its own path held, and any file that is
gone and whose hands it has, mended or not.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from histools.formats.files.sources import STANDARD_INPUT
from histools.store.commit import Revision
from histools.store.corrections import Correction, corrections, sketch
from histools.store.holdings import Holding, Numbers
from histools.store.origins import drop_of, is_gone, name_of
from histools.tables.reading_rows import Reading

# People mend a few hands at a time. These bound the search, and the memory that it takes.
MOST_COMPARED = 20_000
_SMALL_FILE = 1_000
_MOST_PAIRS = 1_000_000

# The texts that the file at an origin holds now, or None if it is as it was last read.
TextsAt = Callable[[str], Numbers | None]


class Edition(NamedTuple):
    """All that a file holds now."""

    origin: str
    keys: Numbers
    texts: Numbers
    # The commit that last finished reading its path, or 0.
    since: int
    is_archive: bool = False
    # The folder or file that was given to the import.
    found_in: str = ""

    @property
    def size(self) -> int:
        return len(np.unique(self.keys))


@dataclass
class Past:
    """One origin that an edition may be a later state of."""

    origin: str
    # Whether its file is called as the edition's is.
    same_name: bool
    # How many readings it has, and how many of those are in the edition word for word.
    size: int
    shared: int
    # Its other readings that no file there holds any more.
    left: list[Reading]
    # Whether its file holds none of its readings now.
    is_gone: bool = False
    # Whether more have left than one commit can deal with.
    has_more: bool = False
    corrections: list[Correction] = field(default_factory=list)

    @property
    def in_common(self) -> int:
        """A friend's file may have the whole of a site's hand that was cut off here."""
        return self.shared + sum(c.old.is_whole or c.old.is_typed for c in self.corrections)


@dataclass
class Lineage:
    edition: Edition
    own: Past
    # The readings that its path did not hold before.
    fresh: list[Reading]
    others: list[Past] = field(default_factory=list)


def is_same_file(size: int, in_common: int, *, same_name: bool) -> bool:
    """Whether a file of ``size`` readings has become one that has so many of them."""
    return in_common > 0 and (same_name or 2 * in_common >= size)


class Search:
    """Changes nothing. ``kin`` gives, for each origin, those that have one of its texts."""

    def __init__(
        self,
        revision: Revision,
        editions: list[Edition],
        kin: dict[str, set[str]],
        texts_at: TextsAt,
    ) -> None:
        self._revision, self._kin, self._texts_at = revision, kin, cache(texts_at)
        self._is_gone = cache(is_gone)
        self._editions = {edition.origin: edition for edition in editions}
        self._stored = revision.origins
        self._holdings: dict[str, Holding] = {}
        self._sketch = cache(sketch)
        self._paired: set[Reading] = set()

    def lineages(self) -> list[Lineage]:
        editions = self._editions.values()
        self._look_up([origin for origin in self._editions if origin in self._stored.held])
        pasts = [(edition, self._past(edition.origin, edition)) for edition in editions]
        lineages = [Lineage(e, own, self._fresh(e, own)) for e, own in pasts]
        for lineage in lineages:
            self._match(lineage, lineage.own, lineage.fresh)
        suspects = [self._suspects(lineage) for lineage in lineages]
        self._look_up({origin for origins in suspects for origin in origins})
        for lineage, origins in zip(lineages, suspects, strict=True):
            unknown = [new for new in lineage.fresh if origins and self._is_unknown(new)]
            for origin in origins:
                past = self._past(origin, lineage.edition)
                self._match(lineage, past, [new for new in unknown if new not in self._paired])
                if past.in_common or past.same_name:
                    lineage.others.append(past)
        return lineages

    def _look_up(self, origins: Collection[str]) -> None:
        self._holdings |= self._revision.holdings({*origins} - self._holdings.keys())

    def _holds_now(self, origin: str) -> Numbers | None:
        if origin in self._editions:
            return self._editions[origin].texts
        return np.empty(0, np.int64) if self._is_gone(origin) else self._texts_at(origin)

    def _has_changed(self, origin: str) -> bool:
        return self._holds_now(origin) is not None

    def _past(self, origin: str, edition: Edition) -> Past:
        held, now = self._holdings.get(origin), self._holds_now(origin)
        same_name = name_of(origin) == name_of(edition.origin)
        if held is None:
            return Past(origin, same_name, 0, 0, [])
        is_shared = np.isin(held.texts, edition.texts)
        is_there = np.isin(held.texts, held.texts if now is None else now)
        has_left = ~(is_shared | is_there)
        if has_more := bool(has_left.sum() > MOST_COMPARED):
            # Nobody mends so many, but another encoding may change them all.
            has_left &= np.isin(held.keys, edition.keys)
            has_left &= has_left.cumsum() <= MOST_COMPARED
        left = self._revision.readings_at(origin, held.keys[has_left], held.texts[has_left])
        if origin == edition.origin:
            # What an unfinished pass has brought says nothing of what the file was.
            is_shared &= held.commits <= edition.since
        size, shared = len(held.keys), int(is_shared.sum())
        return Past(origin, same_name, size, shared, left, not is_there.any(), has_more)

    def _fresh(self, edition: Edition, own: Past) -> list[Reading]:
        fresh = self._revision.arrivals.get(edition.origin, [])
        if held := self._holdings.get(edition.origin):
            # A file that is large, or watched, arrives over several commits.
            is_new = (held.commits > edition.since) & np.isin(held.texts, edition.texts)
            if is_new.sum() > MOST_COMPARED:
                is_new &= np.isin(held.keys, [old.hand_key for old in own.left])
            wanted = held.keys[is_new], held.texts[is_new]
            return self._revision.readings_at(edition.origin, *wanted) + fresh
        return fresh

    def _is_unknown(self, new: Reading) -> bool:
        """A text that another file brought earlier is a copy, and corrects nothing."""
        return not any(
            other.commit < new.commit
            and (other.is_in_file or (drop_of(other.origin) and not drop_of(new.origin)))
            for other in self._revision.copies(new)
        )

    def _suspects(self, lineage: Lineage) -> list[str]:
        """The origins that it may have come from, the likeliest first."""
        origin, fresh = lineage.edition.origin, lineage.fresh
        found = sorted(self._kin.get(origin, ()))
        if len(fresh) <= _SMALL_FILE and any(new not in self._paired for new in fresh):
            found += self._namesakes.get(name_of(origin), ())
            if self._stored.typed and any(new.is_typed for new in fresh):
                found += self._typed_files
        return [
            other
            for other in dict.fromkeys(found)
            if other not in (origin, STANDARD_INPUT)
            and other in self._stored.held
            and (self._has_changed(other) or self._stored.is_taken_out(other))
        ]

    def _small_files(self) -> Iterator[str]:
        return (origin for origin, size in self._stored.held.items() if size <= _SMALL_FILE)

    @cached_property
    def _namesakes(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        sought = {name_of(origin) for origin in self._editions}
        for origin in self._small_files():
            if name_of(origin) in sought and self._has_changed(origin):
                found[name_of(origin)].append(origin)
        # Where whole folders give their files one name, it tells nothing.
        most = max(_SMALL_FILE // len(self._editions), 1)
        return {name: origins[::-1][:most] for name, origins in found.items()}

    @cached_property
    def _typed_files(self) -> list[str]:
        files = [origin for origin in self._small_files() if origin in self._stored.typed]
        arrivals = (new for readings in self._revision.arrivals.values() for new in readings)
        hands = sum(self._stored.held[origin] for origin in files)
        pairs = hands * sum(new.is_typed for new in arrivals)
        is_affordable = hands <= MOST_COMPARED and pairs <= _MOST_PAIRS
        return list(filter(self._has_changed, reversed(files))) if is_affordable else []

    def _match(self, lineage: Lineage, past: Past, fresh: list[Reading]) -> None:
        same_name, is_own = past.same_name, past is lineage.own
        olds = [old for old in past.left if old not in self._paired]
        if not (same_name or past.shared):
            olds = [old for old in olds if old.is_typed]
        if is_own:
            olds += self._deleted_under(fresh) if past.origin in self._stored.typed else []
            fresh = [*fresh, *self._beside(olds, lineage)]
        if not (olds and fresh):
            return
        self._revision.fill_text(olds + fresh)
        sketches = (list(map(self._sketch, readings)) for readings in (olds, fresh))
        for found in corrections(*sketches, same_name=same_name, shares_hands=past.shared > 0):
            # Two people's files of one game are two views of it, though one of them is gone.
            if is_own or not found.old.is_whole or found.old.hero_seat == found.new.hero_seat:
                past.corrections.append(found)
                self._paired |= {found.old, found.new}

    def _deleted_under(self, fresh: list[Reading]) -> list[Reading]:
        """A hand that was deleted may have been typed again."""
        return [
            old
            for new in fresh
            if new.is_typed
            for old in self._revision.group(new.hand_key)
            if old.state == "deleted" and old.origin == new.origin
        ]

    def _beside(self, olds: list[Reading], lineage: Lineage) -> list[Reading]:
        """The file may have had two texts of one hand, and have lost one."""
        others = {*olds, *lineage.fresh}
        return [
            other
            for key in dict.fromkeys(old.hand_key for old in olds)
            for other in self._revision.group(key)
            if other.origin == lineage.edition.origin and other.is_in_file and other not in others
        ]
