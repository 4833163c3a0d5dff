"""Reading stored hands again from the text that was kept."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any, NamedTuple

import pyarrow as pa

from histools.errors import HistoolsError
from histools.formats.reading import read_piece
from histools.formats.splitting import Piece
from histools.ingest.chunks import Progress
from histools.ingest.executors import Workers
from histools.rules.house_file import club_house
from histools.rules.houses import HOUSES, House
from histools.rules.replay import RULES_VERSION, replay
from histools.rules.result import Replay
from histools.store.batch import Batch, DamagedStoreError, Manifest, Span
from histools.store.store import Store
from histools.tables.keys import KnownHands
from histools.tables.rows import tabulate
from histools.tables.schema import Tables, concatenate, without

KEPT_COLUMNS = [
    "hand_key",
    "verdict",
    "format",
    "file",
    "line",
    "text",
    "context",
    "rules",
    "rules_toml",
]
_CHUNK_HANDS = 500


class Rebuilt(NamedTuple):
    hands: int
    set_aside: list[str]


def replay_kept(rows: list[dict[str, Any]], house: House | None = None) -> Iterator[Replay]:
    """``rows`` have KEPT_COLUMNS. Each is judged by the rules that judged it before, or ``house``."""
    for row in rows:
        cut_off = row["verdict"] == "unreadable"
        piece = Piece(row["format"], row["file"], row["line"], row["text"], row["context"], cut_off)
        for hand in read_piece(piece):
            yield replay(hand, house or _stored_house(row["rules"], row["rules_toml"]))


@lru_cache(maxsize=16)
def _stored_house(name: str, toml: str | None) -> House:
    return HOUSES[name] if toml is None else club_house(name, toml)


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
