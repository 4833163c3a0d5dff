"""Taking hands out of a store and bringing them back, each as one commit."""

import os
from collections.abc import Callable

import numpy as np

from histools.formats.files.sources import find_sources
from histools.ingest import note_moves
from histools.ingest.file_register import Register, origin_of
from histools.store import origins, removal
from histools.store.batch import Batch, steady
from histools.store.commit import Revision
from histools.store.editions import is_same_file
from histools.store.holdings import Lookup, count_texts
from histools.store.removal import Choice, Effect
from histools.store.store import Store, merge_sources


def take_out(store: Store, choice: Choice) -> Effect:
    return _commit(store, lambda revision, _: removal.set_aside(revision, choice))


def bring_back(store: Store, choice: Choice) -> Effect:
    return _commit(store, lambda revision, log: removal.restore(revision, log, choice))


def _commit(store: Store, change: Callable[[Revision, list[Batch]], Effect]) -> Effect:
    with store.locked():
        note_moves.settle(store)
        log = store.log()
        revision = Revision(store, log)
        if effect := change(revision, log):
            records = merge_sources(log)
            revision.stage(
                {
                    origin: record._replace(left_out=max(record.left_out + more, 0))
                    for origin, more in effect.left_out.items()
                    if (record := records.get(origin))
                }
            )
            note_moves.publish(store, revision.number, restored=effect.unmatched)
    return effect


@steady
def with_moved_files(store: Store, choice: Choice) -> Choice:
    """Add the files that lie at the chosen path now, but were imported from somewhere else."""
    if choice.path is None or not (os.path.isfile(choice.path) or os.path.isdir(choice.path)):  # noqa: PTH112, PTH113 - these never raise
        return choice
    log = store.log()
    held = Lookup().origins(log).held
    sources = find_sources([choice.path])
    unknown = [source for source in sources if origin_of(source) not in held]
    texts = np.unique(Register(store).texts_in(unknown))
    shared = count_texts(log, texts)
    names = {origins.name_of(source.path) for source in unknown}
    same = [
        origin
        for origin, count in shared.items()
        if is_same_file(held[origin], count, same_name=origins.name_of(origin) in names)
    ]
    # A copy stands for its original only if nothing else can be meant.
    moved = list(filter(origins.is_gone, same))
    return choice._replace(origins={*(moved if moved or any(map(choice.covers, held)) else same)})
