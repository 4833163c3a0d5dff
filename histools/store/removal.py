"""Setting hands aside, and bringing them back. Their text stays in the store."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, get_args

from histools.store import origins
from histools.store.batch import Batch, steady
from histools.store.commit import Revision
from histools.store.corrections import supersedes
from histools.store.readings import by_key, key_of, keys_named, label, load
from histools.store.store import Store
from histools.tables.reading_rows import SET_ASIDE, TAKEN_OUT, InUse, Reading
from histools.tables.schema import is_among

_MOST_EXAMPLES = 20
_IN_USE = get_args(InUse)
# What may be restored, from the likeliest to be meant to the least. A mistake that was mended
# comes back only if nothing else is asked for.
_FILE_REMOVED, _REMOVED, _LOST, _MENDED = range(4)


class Choice(NamedTuple):
    """Hands by number or label, from any file; all from some files; or those from there."""

    names: Sequence[str] = ()
    # A file, a folder or a drop, with all that it has ever held.
    path: str | None = None
    # These origins too, and nothing below them.
    origins: Collection[str] = ()

    @property
    def has_place(self) -> bool:
        return self.path is not None or bool(self.origins)

    def keys(self, batch: Batch, states: Collection[str]) -> set[int]:
        """Those that may have a chosen reading in one of these states."""
        table = batch.read("readings", ["hand_key", "origin", "state"])
        table = table.filter(is_among(table["state"], states))
        covered = list(filter(self.covers, table["origin"].unique().to_pylist()))
        keys = set(table["hand_key"].filter(is_among(table["origin"], covered)).to_pylist())
        if self.names and keys:
            keys &= keys_named(batch, [_label_in(name) or name for name in self.names])
        return keys

    def covers(self, origin: str) -> bool:
        if not self.has_place or origin in self.origins:
            return True
        return self.path is not None and origins.lies_in(origin, origins.origin_at(self.path))

    def takes(self, reading: Reading) -> bool:
        if not self.names:
            return self.covers(reading.origin)
        is_other_text = label(reading.hand_key) in map(_label_in, self.names)
        is_named = text_label(reading) in self.names or not is_other_text
        # A tournament's entry is not taken away with the hand that happened to state it.
        return is_named and reading.kind != "statement" and self.covers(reading.origin)


def text_label(reading: Reading) -> str:
    """A name for one text of a hand."""
    return f"{label(reading.hand_key)}@{reading.digest:x}"


def _label_in(name: str) -> str | None:
    before, at, _ = name.partition("@")
    return before if at and key_of(before) is not None else None


@dataclass
class Effect:
    """What a removal or a restoration changes."""

    # By kind of reading: those that stop or start counting altogether, and those that count
    # anyway, by a reading from another file.
    wholly: Counter[str] = field(default_factory=Counter)
    partly: Counter[str] = field(default_factory=Counter)
    examples: list[Reading] = field(default_factory=list)
    # The other files, for those that count anyway.
    told_by: Counter[str] = field(default_factory=Counter)
    # Of the restored: those that had been taken for another hand, and those that have put a later
    # text of themselves aside.
    unmatched: list[int] = field(default_factory=list)
    swapped: int = 0
    # By origin, how many more of its stud hands are taken out.
    left_out: Counter[str] = field(default_factory=Counter)

    def __bool__(self) -> bool:
        return bool(self.wholly or self.partly)

    def note(self, chosen: list[Reading], group: list[Reading]) -> None:
        if chosen[0].kind != "statement":
            others = [r.origin for r in group if r.in_use and r not in chosen]
            (self.partly if others else self.wholly)[chosen[0].kind] += 1
            self.told_by.update(others[:1])
            if len(self.examples) < _MOST_EXAMPLES:
                self.examples.append(replace(chosen[0]))


@steady
def preview(store: Store, choice: Choice) -> Effect:
    """What ``set_aside`` would do."""
    effect = Effect()
    for group in _groups(store.log(), choice, _IN_USE):
        _take_out(group, choice, effect)
    return effect


def set_aside(revision: Revision, choice: Choice) -> Effect:
    effect = Effect()
    revision.sweep(lambda b: choice.keys(b, _IN_USE), lambda g: _take_out(g, choice, effect))
    return effect


def _take_out(group: list[Reading], choice: Choice, effect: Effect) -> None:
    if chosen := [reading for reading in group if reading.in_use and choice.takes(reading)]:
        effect.note(chosen, group)
        for reading in chosen:
            reading.state = "file-removed" if choice.has_place else "removed"
            effect.left_out[reading.origin] += reading.kind == "stud"


def restore(revision: Revision, log: list[Batch], choice: Choice) -> Effect:
    found = {
        rank
        for group in _groups(log, choice, SET_ASIDE)
        for reading, rank in _restorable(group, choice)
        if reading.kind != "statement"
    }
    wanted = {min(found, default=_FILE_REMOVED)}
    if wanted != {_MENDED} and not (choice.names or choice.has_place):
        wanted = {_FILE_REMOVED, _REMOVED, _LOST}
    elif wanted == {_FILE_REMOVED} and choice.names:
        wanted.add(_REMOVED)
    effect = Effect()

    def change(group: list[Reading]) -> None:
        chosen = [reading for reading, rank in _restorable(group, choice) if rank in wanted]
        if taken_out := [reading for reading in chosen if reading.state in TAKEN_OUT]:
            effect.note(taken_out, group)
            for reading in taken_out:
                reading.state = "merged"
                effect.left_out[reading.origin] -= reading.kind == "stud"
        elif chosen:
            latest = max(chosen, key=lambda reading: (reading.is_in_file, reading.commit))
            _reinstate(latest, group, effect, revision.number)

    revision.sweep(lambda batch: choice.keys(batch, SET_ASIDE), change)
    return effect


def _restorable(group: list[Reading], choice: Choice) -> Iterator[tuple[Reading, int]]:
    has_hand = any(reading.in_use or reading.state in TAKEN_OUT for reading in group)
    for reading in filter(choice.takes, group):
        if reading.state in TAKEN_OUT:
            yield reading, _REMOVED if reading.state == "removed" else _FILE_REMOVED
        elif _is_worth_listing(reading, group) and (
            reading.is_whole or text_label(reading) in choice.names
        ):
            is_lost = reading.state in ("deleted", "replaced") and not has_hand
            yield reading, _LOST if is_lost else _MENDED


def _is_worth_listing(reading: Reading, group: list[Reading]) -> bool:
    if reading.in_use or reading.kind == "statement":
        return False
    # A text that counts is not lost, under whatever number and from whatever file.
    counts = reading.state == "renumbered" or any(
        other.in_use and other.digest == reading.digest for other in group
    )
    return reading.state in TAKEN_OUT or not counts


def _reinstate(reading: Reading, group: list[Reading], effect: Effect, commit: int) -> None:
    later = [other for other in group if other.in_use and supersedes(reading, other)]
    for other in later:
        other.state = "overruled"
    effect.note([reading], group)
    effect.swapped += bool(later)
    if not later and reading.state != "deleted":
        effect.unmatched.append(reading.hand_key)
    if not reading.is_in_file:
        # Or the next import would find that its file has lost it, all over again.
        reading.origin = origins.earlier(reading.origin, commit)
    reading.state = "merged"


def _groups(log: list[Batch], choice: Choice, states: Collection[str]) -> Iterator[list[Reading]]:
    for batch in log:
        if keys := choice.keys(batch, states):
            yield from by_key(load(batch, keys)).values()


class Listing(NamedTuple):
    readings: list[Reading]
    total: int


@steady
def set_aside_readings(store: Store, most: int, states: Collection[str] = SET_ASIDE) -> Listing:
    """One reading of each text that can be restored, the latest first."""
    found: list[Reading] = []
    total = 0
    for group in _groups(store.log(), Choice(), states):
        listed = (r for r in group if r.state in states and _is_worth_listing(r, group))
        # Of the files that have one text, the first to bring it is named.
        texts = {r.digest: r for r in sorted(listed, key=lambda r: -r.commit)}
        total += len(texts)
        found += texts.values()
        if len(found) > 2 * most:
            found = _latest(found, most)
    return Listing(_latest(found, most), total)


def _latest(readings: Iterable[Reading], most: int) -> list[Reading]:
    return sorted(readings, key=lambda r: (-r.commit, r.origin, r.line))[:most]


@steady
def conflicts(store: Store) -> list[Reading]:
    """The readings that contradict another, each beside the one that counts."""
    groups = _groups(store.log(), Choice(), ["conflict"])
    return [r for group in groups for r in group if r.state in ("main", "conflict")]
