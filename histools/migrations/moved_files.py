"""Format 2 kept a file that had been moved under both paths, so that neither took it out."""

from collections import Counter
from collections.abc import Iterable
from functools import cache
from itertools import permutations

from histools.formats.files.sources import STANDARD_INPUT
from histools.store import origins
from histools.store.batch import Batch
from histools.store.commit import Revision
from histools.store.editions import is_same_file
from histools.store.relocation import is_a_friends, left_behind, relocate
from histools.store.store import Store, merge_sources
from histools.tables.reading_rows import Reading

_FEW = 3


def follow_moved_files(store: Store) -> None:
    """Leave each under its last path, as today's imports would have. The lock must be held."""
    log = store.log()
    revision = Revision(store, log)
    if moved := _moves(revision, log):
        relocate(revision, moved)
        records = merge_sources(log)
        revision.stage({origin: left_behind(records, origin, revision.number) for origin in moved})
        store.publish()


def _moves(revision: Revision, log: list[Batch]) -> dict[str, str]:
    stored, (first_read, shared) = revision.origins, _survey(log)
    copies = {new for old, new in shared if first_read[old] < first_read[new]}

    @cache
    def brought_a_friends(commit: int) -> bool:
        files = {origin for origin, first in first_read.items() if first == commit}
        known, unknown = (_samples(revision, each) for each in (files & copies, files - copies))
        return is_a_friends(revision, known, unknown)

    moved: dict[str, str] = {}
    # The latest first, so that a file which was moved twice ends at its last path.
    for old, new in sorted(shared, key=lambda pair: (-first_read[pair[0]], first_read[pair[1]])):
        same_name = origins.name_of(old) == origins.name_of(new)
        if (
            old not in moved
            and first_read[old] < first_read[new]
            and is_same_file(stored.held[old], shared[old, new], same_name=same_name)
            and not (stored.removed[old] or stored.removed[new])
            and origins.is_gone(old)
            and not brought_a_friends(first_read[new])
        ):
            moved[old] = moved.get(new, new)
    return moved


def _survey(log: list[Batch]) -> tuple[dict[str, int], Counter[tuple[str, str]]]:
    """The commit that first read each origin, and how many texts each two have in common."""
    first_read: dict[str, int] = {}
    holders: Counter[tuple[str, ...]] = Counter()
    for batch in log:
        table = batch.read("readings", ["hand_key", "digest", "origin", "commit"])
        for row in table.group_by("origin").aggregate([("commit", "min")]).to_pylist():
            origin, commit = row["origin"], row["commit_min"]
            first_read[origin] = min(commit, first_read.get(origin, commit))
        texts = table.group_by(["hand_key", "digest"]).aggregate([("origin", "distinct")])
        holders.update(map(tuple, texts["origin_distinct"].to_pylist()))
    shared: Counter[tuple[str, str]] = Counter()
    for files, count in holders.items():
        shared.update(dict.fromkeys(permutations({*files} - {STANDARD_INPUT}, 2), count))
    return first_read, shared


def _samples(revision: Revision, files: set[str]) -> Iterable[list[Reading]]:
    """The first few readings of each, which tell whose it is."""
    held = revision.holdings(files).items()
    revision.open({key for _, each in held for key in each.keys[:_FEW].tolist()})
    return [revision.readings_at(o, each.keys[:_FEW], each.texts[:_FEW]) for o, each in held]
