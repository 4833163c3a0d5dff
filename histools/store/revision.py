"""One commit: new readings, corrections and removals, all or none of them.

All readings of a key lie in one batch, beside the rows that they come to. So a change to a hand
rewrites that batch, and other programs never meet a hand twice or one that was taken away.
"""

import os
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import NamedTuple

import pyarrow as pa

from histools.formats.sites import LIVE
from histools.referee.result import Replay
from histools.store import kept
from histools.store.batch import Batch, Manifest, SourceRecord, Span
from histools.store.outcome import Outcome
from histools.store.rereading import best_first, resolve
from histools.store.store import Store
from histools.store.succession import is_same_but_longer, mended, supersedes
from histools.tables.readings import Entry, Reading
from histools.tables.rows import Part, tabulate
from histools.tables.schema import SCHEMAS, Tables, concatenate, is_among, without

# A reading's key and digest.
TextId = tuple[int, int]


class Index:
    """Which keys and files each batch holds. A batch never changes, so this outlives commits."""

    def __init__(self) -> None:
        self._known: dict[Span, tuple[pa.ChunkedArray, set[str]]] = {}

    def keys(self, batch: Batch) -> pa.ChunkedArray:
        return self._look(batch)[0]

    def origins(self, batch: Batch) -> set[str]:
        return self._look(batch)[1]

    def keep_only(self, log: list[Batch]) -> None:
        self._known = {b.span: self._known[b.span] for b in log if b.span in self._known}

    def _look(self, batch: Batch) -> tuple[pa.ChunkedArray, set[str]]:
        if batch.span not in self._known:
            table = batch.read("readings", ["hand_key", "origin"])
            self._known[batch.span] = table["hand_key"], set(table["origin"].unique().to_pylist())
        return self._known[batch.span]


class _Basis(NamedTuple):
    """What a key's rows were made from."""

    texts: list[tuple[int, str, str | None]]
    main: Reading | None


class _Group:
    """The readings of one key, and the batch that they lie in, or None for the new one."""

    __slots__ = ("_basis", "home", "readings")

    def __init__(self, home: Batch | None, readings: list[Reading]) -> None:
        self.home, self.readings = home, readings
        self._basis: _Basis | None = None

    def edit(self) -> list[Reading]:
        """To be called before any change."""
        if self._basis is None:
            self._basis = self._current_basis()
        return self.readings

    @property
    def is_edited(self) -> bool:
        return self._basis is not None

    @property
    def needs_new_rows(self) -> bool:
        return self._basis is not None and self._basis != self._current_basis()

    def _current_basis(self) -> _Basis:
        texts = [(r.digest, r.rules, r.rules_toml) for r in best_first(self.readings)]
        return _Basis(texts, next((r for r in self.readings if r.state == "main"), None))


class Revision:
    """Is made with the store locked, on batches of the current format."""

    def __init__(
        self,
        store: Store,
        log: list[Batch],
        index: Index | None = None,
        outcome: Outcome | None = None,
    ) -> None:
        self._store, self._log, self._index = store, log, index or Index()
        self._index.keep_only(log)
        self.number = log[-1].span.last + 1 if log else 1
        self.outcome = outcome or Outcome()
        # Each earlier reading, with the one that corrects it.
        self.corrections: list[tuple[Reading, Reading]] = []
        self._groups: dict[int, _Group] = {}
        self._parts: list[Tables] = []
        self._arrived: list[Reading] = []

    def add(self, parts: list[Part], *, impose_rules: bool = False) -> None:
        """``impose_rules`` has the rules of these readings judge known hands anew."""
        self._open({reading.hand_key for part in parts for reading in part.readings})
        for readings, tables in parts:
            known = []
            for reading in readings:
                group = self._groups.get(reading.hand_key)
                if group is None:
                    self._groups[reading.hand_key] = _Group(None, [reading])
                    self._count_new(reading)
                    continue
                if reading.state == "main":
                    known.append(reading.hand_key)
                self._join(group, reading, impose_rules)
            self._parts.append({name: without(table, known) for name, table in tables.items()})

    def _count_new(self, reading: Reading) -> None:
        self.outcome.new += _is_whole_stud_hand(reading)
        self.outcome.new_summaries += reading.kind == "summary"

    def _join(self, group: _Group, reading: Reading, impose_rules: bool) -> None:
        outcome, earlier = self.outcome, group.readings
        if _is_whole_stud_hand(reading) and any(map(_is_whole_stud_hand, earlier)):
            outcome.duplicate += 1
        elif reading.is_hand:
            self._count_new(reading)
        if reading.kind == "stud":
            outcome.still_removed += any(r.state == "removed" for r in earlier) or any(
                r.state == "file-removed" and _same_place(r, reading) for r in earlier
            )
            if not impose_rules:
                reading.rules, reading.rules_toml = _rules(earlier[0])
            elif _rules(earlier[0]) != _rules(reading):
                outcome.judged_anew += 1
                for other in group.edit():
                    other.rules, other.rules_toml = _rules(reading)
        same = next((r for r in earlier if _same_place(r, reading)), None)
        if same is not None and same.state != "replaced":
            return
        group.edit()
        if same is not None:
            earlier.remove(same)
        if reading.in_use:
            copy_of = next((r for r in earlier if r.digest == reading.digest and r.in_use), None)
            reading.state = copy_of.state if copy_of and copy_of.state != "main" else "merged"
            if any(r.state == "removed" for r in earlier):
                reading.state = "removed"
            elif copy_of is None:
                self._arrived.append(reading)
        earlier.append(reading)

    def finish_files(self, files: dict[str, tuple[Callable[[], set[TextId]], int]]) -> None:
        """Retire the readings that were mended in these files.

        Each file comes with what it now holds, and the commit that last finished reading it.
        """
        stored: dict[str, list[Reading]] = {}
        for group in self._open_origins(files):
            for reading in group.readings:
                if reading.origin in files:
                    stored.setdefault(reading.origin, []).append(reading)
        for origin, readings in stored.items():
            holds, last_finished = files[origin]
            present = holds()
            gone = [r for r in readings if r.in_use and (r.hand_key, r.digest) not in present]
            if gone := [old for old in gone if not self._retire_within_key(old, present)]:
                fresh = [
                    reading
                    for group in self._groups.values()
                    for reading in group.readings
                    if reading.origin == origin
                    and reading.commit > last_finished
                    and (reading.hand_key, reading.digest) in present
                ]
                self._retire_across_keys(gone, fresh)

    def _retire_within_key(self, old: Reading, present: set[TextId]) -> bool:
        for new in self._groups[old.hand_key].readings:
            is_there = new.origin == old.origin and (new.hand_key, new.digest) in present
            if is_there and supersedes(new, old):
                self._retire(old, new, keep=False)
                return True
        return False

    def _retire_across_keys(self, gone: list[Reading], fresh: list[Reading]) -> None:
        gone = [old for old in gone if _has_no_number_for_key(old)]
        if gone and fresh:
            self._fill_text(gone + fresh)
            for old, new in mended(gone, fresh):
                # Likeness is a judgement, so a whole hand is only set aside.
                self._retire(old, new, keep=old.is_whole and old.is_hand)
                if _is_whole_stud_hand(old) and new.commit == self.number and self.outcome.new:
                    self.outcome.new -= 1
                    self.outcome.duplicate += 1

    def _retire(self, old: Reading, new: Reading, *, keep: bool) -> None:
        """A copy in a file that has since been moved goes too: it is this file's earlier self."""
        readings = self._groups[old.hand_key].edit()
        for copy in [r for r in readings if r.digest == old.digest and r.in_use]:
            if copy is old or not os.path.exists(copy.origin):  # noqa: PTH110 - never raises
                if keep:
                    copy.state = "replaced"
                else:
                    readings.remove(copy)
        self.corrections.append((old, new))

    @property
    def changes_hands(self) -> bool:
        return any(group.home is None or group.is_edited for group in self._groups.values())

    def readings_of(self, keys: Collection[int]) -> Iterator[list[Reading]]:
        """For each of these keys, its readings, whose states may then be changed."""
        self._open(keys)
        return (self._groups[key].edit() for key in keys)

    def _open(self, keys: Collection[int]) -> None:
        wanted = pa.array([key for key in keys if key not in self._groups], pa.int64())
        for batch in self._log if len(wanted) else ():
            held = self._index.keys(batch)
            self._load(batch, held.filter(is_among(held, wanted)).to_pylist())

    def _open_origins(self, origins: Collection[str]) -> Iterator[_Group]:
        """The stored groups that may have a reading from one of these files."""
        for batch in self._log:
            if not self._index.origins(batch).isdisjoint(origins):
                table = batch.read("readings", ["hand_key", "origin"])
                keys = set(table["hand_key"].filter(is_among(table["origin"], origins)).to_pylist())
                self._load(batch, keys - self._groups.keys())
                yield from map(self._groups.__getitem__, sorted(keys))

    def _load(self, batch: Batch, keys: Collection[int]) -> None:
        for key, readings in kept.by_key(kept.load(batch, keys) if keys else ()).items():
            self._groups[key] = _Group(batch, readings)

    def _fill_text(self, readings: list[Reading]) -> None:
        for batch in self._log:
            kept.fill_text(batch, (r for r in readings if self._groups[r.hand_key].home is batch))

    def stage(
        self, sources: dict[str, SourceRecord], span: Span | None = None, *, forgets: bool = False
    ) -> None:
        """Write the changed batches, and what is new as a batch of its own or over ``span``."""
        self._note_corrections()
        edited = {key: group for key, group in self._groups.items() if group.is_edited}
        for batch in self._log:
            if groups := {key: group for key, group in edited.items() if group.home is batch}:
                self._rewrite(batch, groups)
        new = {key: group for key, group in self._groups.items() if group.home is None}
        # A commit always has a batch of its own, so that its number is never given out again.
        if self.changes_hands or sources or span:
            tables = self._settle(concatenate(self._parts), new)
            tables["readings"] = kept.to_table(_readings(new.values()), tables["hands"])
            span = span or Span(self.number, self.number)
            self._store.stage(span, tables, sources, Manifest(forgets_sources=forgets))
        self._account()

    def _rewrite(self, batch: Batch, groups: dict[int, _Group]) -> None:
        kept.fill_text(batch, _readings(g for g in groups.values() if g.needs_new_rows))
        tables = self._settle({name: batch.read(name) for name in SCHEMAS}, groups)
        rest = without(batch.read("readings"), groups)
        edited = kept.to_table(_readings(groups.values()), tables["hands"])
        tables["readings"] = pa.concat_tables([rest, edited])
        manifest = Manifest(
            rules_version=batch.manifest.rules_version,
            forgets_sources=batch.manifest.forgets_sources,
        )
        self._store.stage(batch.span.renewed(), tables, batch.sources(), manifest)

    def _settle(self, tables: Tables, groups: dict[int, _Group]) -> Tables:
        """The tables, with new rows for the keys whose readings no longer come to the old ones."""
        stale = {key: group for key, group in groups.items() if group.needs_new_rows}
        renewed = tabulate(self._resolved(stale.values())).tables
        return concatenate([{name: without(t, stale) for name, t in tables.items()}, renewed])

    def _resolved(self, groups: Iterable[_Group]) -> Iterator[Entry]:
        for group in groups:
            if entry := resolve(group.readings):
                reading, content = entry
                was_legal = reading.verdict == "legal"
                if was_legal and isinstance(content, Replay) and content.verdict == "illegal":
                    self.outcome.contradicted.append((reading, content.first_error))
                yield entry

    def _note_corrections(self) -> None:
        """A hand that was only saved again, or written to its end, was not corrected."""
        pairs = [(old, new) for old, new in self.corrections if _is_whole_stud_hand(old)]
        self._fill_text([reading for pair in pairs for reading in pair])
        self.outcome.corrected += {
            new: None for old, new in pairs if not is_same_but_longer(new, old)
        }

    def _account(self) -> None:
        """Only once the readings have been weighed is it known which agree."""
        corrected = {new for _, new in self.corrections}
        for reading in self._arrived:
            readings = self._groups[reading.hand_key].readings
            main = next((r for r in readings if r.state == "main"), None)
            rival = next((r for r in readings if r.state == "conflict"), None)
            if main and rival and reading.state in ("main", "conflict"):
                self.outcome.conflicts.append((rival if reading is main else reading, main))
            elif reading not in corrected and reading.kind == "stud":
                self.outcome.merged += len({r.hero_seat for r in readings if r.in_use}) > 1


def _readings(groups: Iterable[_Group]) -> list[Reading]:
    return [reading for group in groups for reading in group.readings]


def _is_whole_stud_hand(reading: Reading) -> bool:
    return reading.kind == "stud" and reading.is_whole


def _has_no_number_for_key(reading: Reading) -> bool:
    return reading.format in ("phh", LIVE) or not reading.is_whole or not reading.is_hand


def _same_place(one: Reading, other: Reading) -> bool:
    return one.digest == other.digest and one.origin == other.origin


def _rules(reading: Reading) -> tuple[str, str | None]:
    return reading.rules, reading.rules_toml
