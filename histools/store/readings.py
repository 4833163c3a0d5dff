"""The readings that a batch keeps, and finding hands among them."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

import pyarrow as pa

from histools.referee.result import Replay
from histools.store.batch import Batch, steady
from histools.store.reconciliation import resolve
from histools.store.store import Store
from histools.tables.reading_rows import Reading, as_row
from histools.tables.schema import READINGS, from_rows, is_among, tuples

# A club numbers each evening's hands from 1, so a name may give the day too: 2026-03-06/7.
_DATED = re.compile(r"\d{4}-\d\d-\d\d/(.+)")


def load(batch: Batch, keys: Collection[int] | None = None) -> list[Reading]:
    """The readings of these keys, or of all. Some lack their text: see ``fill_text``."""
    return from_table(batch.read("readings", keys=keys))


def from_table(table: pa.Table) -> list[Reading]:
    readings = list(map(Reading, *(column.to_pylist() for column in table.columns)))
    texts = {(r.hand_key, r.digest): r.text for r in readings if r.text is not None}
    for reading in readings if texts else ():
        reading.text = texts.get((reading.hand_key, reading.digest))
    return readings


def fill_text(batch: Batch, readings: Iterable[Reading]) -> None:
    """The text of a stud hand's main reading is kept in the hands table, and only there."""
    if lacking := [reading for reading in readings if reading.text is None]:
        fill_from(batch.read("hands", ["hand_key", "text"], {r.hand_key for r in lacking}), lacking)


def fill_from(hands: pa.Table, readings: Iterable[Reading]) -> None:
    texts = dict(tuples(hands.select(["hand_key", "text"])))
    for reading in readings:
        if reading.text is None:
            reading.text = texts[reading.hand_key]


def to_table(readings: list[Reading], hands: pa.Table) -> pa.Table:
    """Leaves each text in one place only, which may be the batch's table of ``hands``."""
    in_hands = set(hands["hand_key"].to_pylist())
    kept = {
        (r.hand_key, r.digest) for r in readings if r.state == "main" and r.hand_key in in_hands
    }
    for reading in readings:
        if (reading.hand_key, reading.digest) in kept:
            reading.text = None
        else:
            kept.add((reading.hand_key, reading.digest))
    return from_rows(list(map(as_row, readings)), READINGS)


def by_key(readings: Iterable[Reading]) -> dict[int, list[Reading]]:
    groups = defaultdict(list)
    for reading in readings:
        groups[reading.hand_key].append(reading)
    return dict(groups)


def label(key: int) -> str:
    """A name for a hand that is unique, as its number need not be."""
    return f"k{key}"


def key_of(name: str) -> int | None:
    """The key that a label stands for. None if the name is no label."""
    is_label = re.fullmatch(r"k-?\d{1,19}", name) and abs(int(name[1:])) < 2**63
    return int(name[1:]) if is_label else None


def is_number(name: str) -> bool:
    """Whether a hand's own text can tell that it has this name."""
    return key_of(name) is None and not _DATED.fullmatch(name)


def keys_named(batch: Batch, names: Collection[str]) -> set[int]:
    """The keys in the batch of the hands with one of these numbers, dated numbers or labels."""
    table = batch.read("readings", ["hand_key", "hand_id"])
    found = table["hand_key"].filter(is_among(table["hand_id"], names)).to_pylist()
    if labelled := [key for key in map(key_of, names) if key is not None]:
        found += table["hand_key"].filter(is_among(table["hand_key"], labelled)).to_pylist()
    if numbers := [dated[1] for dated in map(_DATED.fullmatch, names) if dated]:
        hands = batch.read("hands", ["hand_key", "hand_id", "time"])
        for row in hands.filter(is_among(hands["hand_id"], numbers)).to_pylist():
            if row["time"] and f"{row['time']:%Y-%m-%d}/{row['hand_id']}" in names:
                found.append(row["hand_key"])
    return set(found)


@steady
def find_readings(store: Store, names: Collection[str]) -> list[Reading]:
    """Every reading of the hands with these numbers or labels, set aside or not."""
    found = []
    for batch in store.log():
        if keys := keys_named(batch, names):
            readings = [reading for reading in load(batch, keys) if reading.is_hand]
            fill_text(batch, readings)
            found += readings
    return found


def replays_of(readings: Iterable[Reading]) -> Iterator[tuple[int, Replay]]:
    """The hands that these readings come to, each with its key."""
    for key, group in by_key(readings).items():
        entry = resolve([replace(reading) for reading in group])
        if entry and isinstance(entry.content, Replay):
            yield key, entry.content


def replay_batch(batch: Batch, keys: Collection[int]) -> Iterator[tuple[int, Replay]]:
    """Reads the batch at once, and replays as it is asked."""
    readings = load(batch, keys)
    fill_text(batch, readings)
    return replays_of(readings)


def find_stored(store: Store, names: Collection[str]) -> Iterator[tuple[int, Replay]]:
    return replays_of(find_readings(store, names))
