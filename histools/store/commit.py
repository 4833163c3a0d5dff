"""One commit: new readings, corrections and removals, all or none of them.

All readings of a key lie in one batch, beside the rows that they come to. So a change to a hand
rewrites that batch, and other programs never meet a hand twice or one that was taken away.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import pyarrow as pa

from histools.referee.result import Replay
from histools.store.batch import Batch, Manifest, SourceRecord, Span
from histools.store.holdings import Holding, Lookup, Numbers, Origins
from histools.store.outcome import Mention, Move, Outcome
from histools.store.readings import by_key, fill_text, load, to_table
from histools.store.reconciliation import best_first, resolve
from histools.store.store import Store
from histools.tables.reading_rows import APART, Entry, Reading, key_apart, text_id
from histools.tables.rows import Part, tabulate
from histools.tables.schema import SCHEMAS, Tables, concatenate, is_among, without

Count = Literal["new", "duplicate", "corrected"]


class _Basis(NamedTuple):
    """What a key's rows were made from."""

    texts: list[tuple[int, str, str | None]]
    main: Reading | None


@dataclass(slots=True)
class _Group:
    """The readings of one key, and the batch that they lie in, or None for the new one."""

    home: Batch | None
    readings: list[Reading]
    _basis: _Basis | None = None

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
    """Is made with the store locked."""

    def __init__(
        self,
        store: Store,
        log: list[Batch],
        lookup: Lookup | None = None,
        outcome: Outcome | None = None,
    ) -> None:
        self._store, self._log, self._lookup = store, log, lookup or Lookup()
        self._lookup.keep_only(log)
        self.number = log[-1].span.last + 1 if log else 1
        self.outcome = outcome or Outcome()
        # By origin, the readings that it did not have before.
        self.arrivals: defaultdict[str, list[Reading]] = defaultdict(list)
        # Those of them that had been deleted from there.
        self.returned: set[Reading] = set()
        # Each origin that offered a reading of a known key, and that reading as it is kept.
        self.met: list[tuple[str, Reading]] = []
        # Readings that follow another of their hand, and so are no second view of it.
        self.explained: set[Reading] = set()
        self.moves: list[Move] = []
        # Each reading that was mended, with the one that follows it.
        self.mends: list[tuple[Reading, Reading]] = []
        self._groups: dict[int, _Group] = {}
        self._parts: list[Tables] = []
        self._other_texts: list[Reading] = []
        # How readings were counted, where that is not as new.
        self._counts: dict[Reading, Count] = {}
        self.imposes_rules = self._is_swept = self._has_rewritten = False

    def add(self, parts: list[Part], *, impose_rules: bool = False) -> None:
        """``impose_rules`` has the rules of these readings judge known hands anew."""
        self.imposes_rules = impose_rules
        self.open({reading.hand_key for part in parts for reading in part.readings})
        for readings, tables in parts:
            known = []
            for reading in readings:
                group = self._groups.get(reading.hand_key)
                if group is None:
                    self._groups[reading.hand_key] = _Group(None, [reading])
                    self.arrivals[reading.origin].append(reading)
                    self._count_new(reading)
                    continue
                if reading.state == "main":
                    known.append(reading.hand_key)
                self._join(group, reading)
            self._parts.append({name: without(table, known) for name, table in tables.items()})

    def _count_new(self, reading: Reading) -> None:
        self.outcome.new += reading.is_whole_stud_hand
        self.outcome.new_summaries += reading.kind == "summary"

    def _join(self, group: _Group, reading: Reading) -> None:
        earlier = group.readings
        if reading.is_whole_stud_hand and any(
            r.is_whole_stud_hand and r.is_in_file for r in earlier
        ):
            self.outcome.duplicate += 1
            self._counts[reading] = "duplicate"
        elif reading.is_hand:
            self._count_new(reading)
        if reading.kind == "stud":
            if not self.imposes_rules:
                reading.rules, reading.rules_toml = _rules(earlier[0])
            elif _rules(earlier[0]) != _rules(reading):
                self.outcome.judged_anew += 1
                for other in group.edit():
                    other.rules, other.rules_toml = _rules(reading)
        stored = self._place(group, reading)
        self.met.append((reading.origin, stored))
        if stored is not reading:
            self._counts.pop(reading, None)
        else:
            self.arrivals[reading.origin].append(reading)

    def _place(self, group: _Group, reading: Reading) -> Reading:
        """Returns the reading that stands for this one: itself, unless its file had it already."""
        earlier = group.readings
        same = next((r for r in earlier if _same_place(r, reading)), None)
        if same is not None and same.is_in_file:
            return same
        group.edit()
        if same is not None:
            earlier.remove(same)
            if same.state == "deleted":
                self.returned.add(reading)
        if reading.in_use:
            copy_of = next((r for r in earlier if r.digest == reading.digest and r.in_use), None)
            reading.state = copy_of.state if copy_of and copy_of.state != "main" else "merged"
            if any(r.state == "removed" for r in earlier):
                reading.state = "removed"
            elif copy_of is None:
                self._other_texts.append(reading)
        earlier.append(reading)
        return reading

    def recount(self, reading: Reading, count: Count) -> None:
        """What a hand is, beside the others, may be known only once its file has ended."""
        outcome, before = self.outcome, self._counts.get(reading, "new")
        if not reading.is_whole_stud_hand or before in (count, "corrected"):
            return
        self._counts[reading] = count
        if count == "corrected":
            outcome.corrected.append(Mention.of(reading))
        if reading.commit < self.number:
            # It came with an earlier commit, which cannot be asked how it counted.
            is_known = sum(r.is_whole_stud_hand for r in self.group(reading.hand_key)) > 1
            before = "duplicate" if is_known else "new"
        outcome.new = max(outcome.new + (count == "new") - (before == "new"), 0)
        change = (count == "duplicate") - (before == "duplicate")
        outcome.duplicate = max(outcome.duplicate + change, 0)

    # Looking readings up

    @cached_property
    def origins(self) -> Origins:
        """As they stood before this commit, like the holdings."""
        return self._lookup.origins(self._log)

    def holdings(self, origins: Collection[str]) -> dict[str, Holding]:
        return self._lookup.holdings(self._log, origins)

    def keys_from(self, batch: Batch, origins: Collection[str]) -> set[int]:
        return self._lookup.keys_from(batch, origins)

    def open(self, keys: Collection[int]) -> None:
        wanted = pa.array([key for key in keys if key not in self._groups], pa.int64())
        for batch in self._log if len(wanted) else ():
            held = self._lookup.keys(batch)
            self._groups |= _load(batch, held.filter(is_among(held, wanted)).to_pylist())

    def group(self, key: int) -> list[Reading]:
        """The readings of a key that has been opened."""
        return self._groups[key].readings if key in self._groups else []

    def copies(self, reading: Reading) -> list[Reading]:
        """The other readings of its text."""
        group = self.group(reading.hand_key)
        return [r for r in group if r.digest == reading.digest and r is not reading]

    def readings_at(self, origin: str, keys: Numbers, texts: Numbers) -> list[Reading]:
        wanted, unique = set(texts.tolist()), dict.fromkeys(keys.tolist())
        self.open(unique)
        readings = (reading for key in unique for reading in self.group(key))
        return [
            r for r in readings if r.origin == origin and text_id(r.hand_key, r.digest) in wanted
        ]

    def fill_text(self, readings: Iterable[Reading]) -> None:
        lacking = [reading for reading in readings if reading.text is None]
        for batch in self._log if lacking else ():
            fill_text(batch, (r for r in lacking if self._groups[r.hand_key].home is batch))

    # Changing them

    def edit(self, key: int) -> list[Reading]:
        """The readings of an open key, which may then be changed."""
        return self._groups[key].edit()

    def set_apart(self, reading: Reading) -> None:
        """Give a typed hand a key of its own, since its number is another hand's too."""
        self.fill_text([reading])
        self.edit(reading.hand_key).remove(reading)
        key = reading.hand_key = key_apart(reading.hand_key, reading.digest)
        reading.context += APART
        self.open([key])
        group = self._groups.setdefault(key, _Group(None, []))
        if reading.commit == self.number:
            reading.state = "merged"  # Whatever else it was made was meant for the other hand.
        if reading in self._other_texts:
            self._other_texts.remove(reading)
        is_kept = self._place(group, reading) is reading
        if not is_kept and reading in self.arrivals[reading.origin]:
            self.arrivals[reading.origin].remove(reading)

    @property
    def changes_hands(self) -> bool:
        is_changed = (group.home is None or group.is_edited for group in self._groups.values())
        return self._has_rewritten or any(is_changed)

    def sweep(
        self,
        keys_in: Callable[[Batch], set[int]] = lambda _: set(),
        change: Callable[[list[Reading]], None] = lambda _: None,
    ) -> None:
        """Make a last change to these keys and the edited ones, and stage each batch in turn."""
        self._is_swept = True
        by_home: defaultdict[Span | None, dict[int, _Group]] = defaultdict(dict)
        for key, group in self._groups.items():
            by_home[group.home.span if group.home else None][key] = group
        for batch in self._log:
            groups, keys = by_home.pop(batch.span, {}), keys_in(batch)
            groups |= _load(batch, keys - groups.keys())
            edited = {key: g for key, g in groups.items() if g.is_edited or key in keys}
            for group in edited.values():
                change(group.edit())
            if edited:
                self._rewrite(batch, edited)
        for group in by_home[None].values():
            if group.is_edited:
                change(group.readings)

    def stage(
        self, sources: dict[str, SourceRecord], span: Span | None = None, *, forgets: bool = False
    ) -> None:
        """Write the changed batches, and what is new as a batch of its own or over ``span``."""
        if not self._is_swept:
            self.sweep()
        new = {key: group for key, group in self._groups.items() if group.home is None}
        # A commit always has a batch of its own, so that its number is never given out again.
        if self.changes_hands or sources or span:
            tables = self._settle(concatenate(self._parts), new)
            tables["readings"] = to_table(_readings(new.values()), tables["hands"])
            span = span or Span(self.number, self.number)
            self._store.stage(span, tables, sources, Manifest(forgets_sources=forgets))
        self._account()

    def _rewrite(self, batch: Batch, groups: dict[int, _Group]) -> None:
        self._has_rewritten = True
        fill_text(batch, _readings(g for g in groups.values() if g.needs_new_rows))
        tables = self._settle({name: batch.read(name) for name in SCHEMAS}, groups)
        rest = without(batch.read("readings"), groups)
        edited = to_table(_readings(groups.values()), tables["hands"])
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

    def _account(self) -> None:
        """Only once the readings have been weighed is it known which agree."""
        for reading in self._other_texts:
            readings = self._groups[reading.hand_key].readings
            main = next((r for r in readings if r.state == "main"), None)
            rival = next((r for r in readings if r.state == "conflict"), None)
            if main and rival and reading.state in ("main", "conflict"):
                self.outcome.conflicts.append((rival if reading is main else reading, main))
            elif reading not in self.explained and reading.kind == "stud":
                self.outcome.merged += len({r.hero_seat for r in readings if r.in_use}) > 1


def _readings(groups: Iterable[_Group]) -> list[Reading]:
    return [reading for group in groups for reading in group.readings]


def _load(batch: Batch, keys: Collection[int]) -> dict[int, _Group]:
    readings = load(batch, keys) if keys else ()
    return {key: _Group(batch, group) for key, group in by_key(readings).items()}


def _same_place(one: Reading, other: Reading) -> bool:
    return one.digest == other.digest and one.origin == other.origin


def _rules(reading: Reading) -> tuple[str, str | None]:
    return reading.rules, reading.rules_toml
