"""The folders, drops and files that a store's hands came from."""

import os
from collections import Counter, defaultdict
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from functools import cache

from histools.core.text import counted
from histools.formats.files.sources import STANDARD_INPUT
from histools.store import origins
from histools.store.batch import Batch, steady
from histools.store.holdings import Lookup
from histools.store.store import Store, merge_sources
from histools.tables.reading_rows import LEFT_ITS_FILE, SET_ASIDE
from histools.tables.schema import is_among


@dataclass
class Place:
    """A folder, a drop or a file."""

    path: str
    files: set[str] = field(default_factory=set)
    # By kind of reading: what counts, and what was taken out with its file.
    in_use: Counter[str] = field(default_factory=Counter)
    taken_out: Counter[str] = field(default_factory=Counter)
    last_commit: int = 0

    @property
    def is_file(self) -> bool:
        return self.files == {self.path}

    @property
    def is_drop(self) -> bool:
        return origins.drop_of(self.path) == self.path

    def title(self, above: str = "") -> str:
        """What to call it, among the others under a folder."""
        if self.is_drop:
            _, day, time, *_ = self.path.split()
            names = sorted({file.split("/")[1] for file in self.files})
            dropped = names[0] if len(names) == 1 else counted(len(self.files), "file")
            return f"{dropped}, dropped on {day} at {time[:5].replace('.', ':')}"
        file = origins.file_of(self.path)
        name = file.removeprefix(above).lstrip("/\\") if above else file
        name = "Standard input" if file == STANDARD_INPUT else name or origins.name_of(file)
        return name if file == self.path else f"{name}, as it was earlier"


@steady
def places(store: Store, followed: Collection[str]) -> list[Place]:
    """Each drop, and each folder or file as it was given: the followed first, then the latest."""
    log = store.log()
    records = merge_sources(log)

    def place_of(origin: str) -> str:
        file = origins.file_of(origin)
        above = [path for path in followed if origins.lies_in(file, path)]
        given = records[file].found_in if file in records else ""
        parent = os.path.dirname(file)  # noqa: PTH120 - an origin need not be a path
        return origins.drop_of(file) or max(above, key=len, default=given or parent or file)

    found = {place.path: place for place in [*map(Place, followed), *_count(log, place_of)]}
    return sorted(found.values(), key=lambda p: (p.path not in followed, -p.last_commit, p.path))


@steady
def files_in(store: Store, path: str) -> list[Place]:
    def place_of(origin: str) -> str | None:
        return origin if origins.lies_in(origin, path) else None

    return sorted(_count(store.log(), place_of), key=lambda place: place.path)


def _count(log: list[Batch], place_of: Callable[[str], str | None]) -> list[Place]:
    """A hand that two files of one place have is one hand."""
    found: dict[str, Place] = {}
    place_of = cache(place_of)
    for batch in log:
        table = batch.read("readings", ["hand_key", "origin", "kind", "state", "commit"])
        states = set(table["state"].unique().to_pylist()) - set(LEFT_ITS_FILE)
        table = table.filter(is_among(table["state"], states))
        lists = [("hand_key", "list"), ("commit", "max")]
        keys: defaultdict[tuple[str, str, bool], set[int]] = defaultdict(set)
        for row in table.group_by(["origin", "kind", "state"]).aggregate(lists).to_pylist():
            if row["kind"] != "statement" and (path := place_of(row["origin"])) is not None:
                place = found.setdefault(path, Place(path))
                place.files.add(row["origin"])
                place.last_commit = max(place.last_commit, row["commit_max"])
                if row["state"] == "file-removed" or row["state"] not in SET_ASIDE:
                    is_out = row["state"] == "file-removed"
                    keys[path, row["kind"], is_out].update(row["hand_key_list"])
        for (path, kind, is_out), each in keys.items():
            (found[path].taken_out if is_out else found[path].in_use)[kind] += len(each)
    return list(found.values())


@steady
def names_in(store: Store, origin: str) -> set[str]:
    """The players of a file's stud hands."""
    lookup, names = Lookup(), set()
    for batch in store.log():
        if keys := lookup.keys_from(batch, [origin]):
            names.update(batch.read("players", ["player"], keys)["player"].to_pylist())
    return names
