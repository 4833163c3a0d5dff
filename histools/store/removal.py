"""Setting hands aside, and bringing them back. Their text stays in the store."""

import os
from collections.abc import Iterable, Sequence
from pathlib import PurePath
from typing import NamedTuple

from histools.store import kept
from histools.store.batch import Batch
from histools.store.revision import Revision
from histools.store.store import Store
from histools.tables.readings import Reading
from histools.tables.schema import is_among


class Choice(NamedTuple):
    """Hands by number or label, from any file; all from a file or folder; or those from there."""

    names: Sequence[str] = ()
    path: str | None = None

    def keys(self, batch: Batch) -> set[int]:
        if self.names:
            return kept.keys_named(batch, self.names)
        table = batch.read("readings", ["hand_key", "origin"])
        origins = list(filter(self.covers, table["origin"].unique().to_pylist()))
        return set(table["hand_key"].filter(is_among(table["origin"], origins)).to_pylist())

    def covers(self, origin: str) -> bool:
        if self.path is None or origin == self.path:
            return True
        return PurePath(origin).is_relative_to(os.path.abspath(self.path))  # noqa: PTH100

    def takes(self, reading: Reading) -> bool:
        # A tournament's entry is not taken away with the hand that happened to state it.
        return self.covers(reading.origin) and not (self.names and reading.kind == "statement")


class Effect(NamedTuple):
    """One reading of each hand or summary that changes."""

    # Those that stop or start counting altogether.
    wholly: list[Reading]
    # Those that count anyway, by a reading from another file.
    partly: list[Reading]


def set_aside(store: Store, choice: Choice, *, undo: bool = False, dry_run: bool = False) -> Effect:
    """The store must be locked, and of the current format."""
    log = store.log()
    revision, effect = Revision(store, log), Effect([], [])
    for readings in revision.readings_of([key for batch in log for key in choice.keys(batch)]):
        chosen = [r for r in readings if r.in_use != undo and choice.takes(r)]
        if undo and not choice.names:
            # A hand that was mended comes back only if it is asked for by name.
            chosen = [reading for reading in chosen if reading.state != "replaced"]
        if chosen and chosen[0].kind != "statement":
            counts_anyway = any(r.in_use and r not in chosen for r in readings)
            (effect.partly if counts_anyway else effect.wholly).append(chosen[0])
        for reading in chosen:
            reading.state = "merged" if undo else "file-removed" if choice.path else "removed"
    if not dry_run and any(effect):
        revision.stage({})
        store.publish()
    return effect


def readings_in_state(store: Store, states: Iterable[str]) -> list[list[Reading]]:
    """All the readings of each hand or summary that has one in such a state."""
    wanted = list(states)

    def search(log: list[Batch]) -> list[list[Reading]]:
        groups: list[list[Reading]] = []
        for batch in log:
            table = batch.read("readings", ["hand_key", "state"])
            if keys := table["hand_key"].filter(is_among(table["state"], wanted)).to_pylist():
                groups += kept.by_key(kept.load(batch, keys)).values()
        return [group for group in groups if group[0].kind != "statement"]

    return store.steadily(search)
