"""Making a store's tables anew from the text that it keeps."""

from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import pyarrow as pa

from histools.errors import HistoolsError
from histools.ingest.chunks import Progress
from histools.ingest.executors import Workers
from histools.referee.replay import RULES_VERSION
from histools.rereading import KEPT_COLUMNS, replay_kept
from histools.rules.houses import House
from histools.store.batch import Batch, DamagedStoreError, Manifest, Span
from histools.store.store import Store
from histools.tables.keys import KnownHands
from histools.tables.rows import tabulate
from histools.tables.schema import Tables, concatenate, without

_CHUNK_HANDS = 500


class Rebuilt(NamedTuple):
    hands: int
    set_aside: list[str]


def _tabulate_kept(rows: list[dict[str, Any]], house: House | None) -> list[Tables]:
    return tabulate(result for result in replay_kept(rows, house) if result.verdict != "skipped")


def rebuild(
    store: Store, house: House | None, workers: Workers, progress: Progress, *, abandon: bool
) -> Rebuilt:
    """Replace each batch in turn. A batch whose text is lost stops this, unless abandoned."""
    with store.locked():
        batches, _ = store.listing()
        manifests = {batch: _manifest_if_whole(batch) for batch in batches}
        lost = {gap: f"{gap.path} is missing." for gap in store.gaps(batches)}
        for batch, manifest in manifests.items():
            try:
                batch.read("hands", manifest, ["hand_key"])
            except DamagedStoreError as error:
                lost[batch] = error.problem
        if lost and not abandon:
            raise HistoolsError(
                "\n".join(lost.values()) + "\nThe hands kept there cannot be recovered. Restore a "
                "backup, or run 'histools store rebuild --abandon' and import your files again."
            )
        if lost:
            _abandon(store, list(lost), batches[-1].span.last + 1)

        completed = [key for m in manifests.values() if m for key in m.completes]
        known, count = KnownHands(), 0
        for batch, manifest in manifests.items():
            if batch in lost:
                continue
            hands = without(batch.read("hands", manifest, KEPT_COLUMNS), completed)
            chunks = (hands.slice(at, _CHUNK_HANDS) for at in range(0, len(hands), _CHUNK_HANDS))
            results = workers.run(partial(_tabulate_kept, house=house), chunks, pa.Table.to_pylist)
            admitted = known.admit([part for _, parts in results for part in parts])
            manifest = replace(manifest or Manifest(), rules_version=RULES_VERSION)
            manifest.completes += admitted.completes
            span = batch.span._replace(generation=batch.span.generation + 1)
            store.put(span, admitted.tables, manifest)
            count += admitted.tables.hands.num_rows
            progress(1)
        return Rebuilt(count, list(lost.values()))


def _manifest_if_whole(batch: Batch) -> Manifest | None:
    try:
        return batch.manifest()
    except DamagedStoreError:
        return None


def _abandon(store: Store, lost: list[Batch], number: int) -> None:
    store.put(Span(number, number), concatenate([]), Manifest(forgets_sources=True))
    for batch in lost:
        if batch.path.exists():
            (store.folder / "abandoned").mkdir(exist_ok=True)
            batch.path.rename(store.folder / "abandoned" / batch.path.name)
        span = batch.span._replace(generation=batch.span.generation + 1)
        store.put(span, concatenate([]), Manifest())
