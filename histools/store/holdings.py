"""What the store holds of each file, looked up without loading any reading."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from histools.store.batch import Batch, Span
from histools.tables.reading_rows import LEFT_ITS_FILE, SET_ASIDE, TYPED_FORMATS, text_id
from histools.tables.schema import is_among, tuples

Numbers = NDArray[np.int64]


@dataclass
class Origins:
    """How many readings each origin has: in all, in use, and removed with their file."""

    held: Counter[str] = field(default_factory=Counter)
    in_use: Counter[str] = field(default_factory=Counter)
    removed: Counter[str] = field(default_factory=Counter)
    typed: set[str] = field(default_factory=set)

    def is_taken_out(self, origin: str) -> bool:
        return bool(self.removed[origin]) and not self.in_use[origin]


class Holding(NamedTuple):
    """Of the readings that one origin held when it was last read."""

    keys: Numbers
    texts: Numbers
    commits: Numbers


class _Summary(NamedTuple):
    keys: pa.ChunkedArray
    origins: Origins


class Lookup:
    """Which keys and files each batch holds. A batch never changes, so this outlives commits."""

    def __init__(self) -> None:
        self._summaries: dict[Span, _Summary] = {}

    def keep_only(self, log: list[Batch]) -> None:
        spans = {batch.span for batch in log}
        self._summaries = {span: each for span, each in self._summaries.items() if span in spans}

    def keys(self, batch: Batch) -> pa.ChunkedArray:
        return self._summary(batch).keys

    def _summary(self, batch: Batch) -> _Summary:
        if batch.span not in self._summaries:
            self._summaries[batch.span] = _summarise(batch)
        return self._summaries[batch.span]

    def origins(self, log: list[Batch]) -> Origins:
        total = Origins()
        for _, each in map(self._summary, log):
            total.held.update(each.held)
            total.in_use.update(each.in_use)
            total.removed.update(each.removed)
            total.typed |= each.typed
        return total

    def keys_from(self, batch: Batch, origins: Collection[str]) -> set[int]:
        return set(self._rows(batch, origins)["hand_key"].to_pylist())

    def holdings(self, log: list[Batch], origins: Collection[str]) -> dict[str, Holding]:
        found: defaultdict[str, array[int]] = defaultdict(partial(array, "q"))
        for batch in log if origins else ():
            for key, digest, commit, origin, state in tuples(self._rows(batch, origins)):
                if state not in LEFT_ITS_FILE:
                    found[origin].extend((key, text_id(key, digest), commit))
        return {o: Holding(*np.array(found[o], np.int64).reshape(-1, 3).T) for o in origins}

    def _rows(self, batch: Batch, origins: Collection[str]) -> pa.Table:
        columns = ["hand_key", "digest", "commit", "origin", "state"]
        wanted = [origin for origin in self._summary(batch).origins.held if origin in origins]
        if not wanted:
            return pa.table({name: [] for name in columns})
        table = batch.read("readings", columns)
        return table.filter(is_among(table["origin"], wanted))


def _summarise(batch: Batch) -> _Summary:
    columns, found = ["origin", "state", "format"], Origins()
    table = batch.read("readings", ["hand_key", *columns])
    for (origin, state, form), count in Counter(tuples(table.select(columns))).items():
        found.held[origin] += count
        found.in_use[origin] += count * (state not in SET_ASIDE)
        found.removed[origin] += count * (state == "file-removed")
        if form in TYPED_FORMATS:
            found.typed.add(origin)
    return _Summary(table["hand_key"], found)


def count_texts(log: list[Batch], texts: Numbers) -> Counter[str]:
    """How many of these texts each origin has."""
    found: Counter[str] = Counter()
    for batch in log if len(texts) else ():
        table = batch.read("readings", ["hand_key", "digest", "origin"])
        stored = table["hand_key"].to_numpy() ^ table["digest"].to_numpy()
        found.update(table["origin"].filter(np.isin(stored, texts)).to_pylist())
    return found
