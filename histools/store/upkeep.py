"""Describing, verifying and compacting a store."""

from collections import Counter
from typing import NamedTuple

from histools.referee.replay import RULES_VERSION
from histools.store.batch import BATCH_HANDS, TABLE_NAMES, Batch, DamagedStoreError, Manifest, Span
from histools.store.store import Store, merge_sources
from histools.tables.schema import SCHEMAS, Tables, concatenate, without


class Description(NamedTuple):
    batches: int
    size: int
    files: int
    # Hands by site, game, verdict and the rules that judged them.
    hands: Counter[tuple[str, str | None, str, str]]
    judged_by_older_rules: bool


def describe(store: Store) -> Description:
    log = store.log()
    hands: Counter[tuple[str, str | None, str, str]] = Counter()
    columns = ["site", "game", "verdict", "rules"]
    for tables in store.read({"hands": ["hand_key", *columns]}):
        hands.update(zip(*(tables["hands"][name].to_pylist() for name in columns), strict=True))
    return Description(
        batches=len(log),
        size=sum(file.stat().st_size for batch, _ in log for file in batch.path.iterdir()),
        files=len(store.sources()),
        hands=hands,
        judged_by_older_rules=any(manifest.rules_version < RULES_VERSION for _, manifest in log),
    )


def verify(store: Store) -> list[str]:
    """Every problem found, each naming its file."""
    with store.locked():
        batches, _ = store.listing()
        problems = [f"{gap.path} is missing." for gap in store.gaps(batches)]
        seen: set[int] = set()
        for batch in batches:
            try:
                manifest = batch.manifest()
            except DamagedStoreError as error:
                problems.append(error.problem)
                continue
            keys: set[int] | None = None
            for name in TABLE_NAMES:
                try:
                    keys = _verify_table(batch, manifest, name, keys, seen)
                except DamagedStoreError as error:
                    problems.append(error.problem)
        return problems


def _verify_table(
    batch: Batch, manifest: Manifest, name: str, hand_keys: set[int] | None, seen: set[int]
) -> set[int] | None:
    table, path = batch.read(name, manifest), batch.path / f"{name}.parquet"
    if table.schema != SCHEMAS[name] or table.num_rows != manifest.rows[name]:
        raise DamagedStoreError(path, "does not have the columns and rows that it should")
    keys = set(table["hand_key"].unique().to_pylist())
    if name == "hands":
        if len(keys) < table.num_rows or keys & seen:
            raise DamagedStoreError(path, "repeats a hand")
        seen |= keys
        return keys
    if hand_keys is not None and keys - hand_keys:
        raise DamagedStoreError(path, "has rows for hands that the batch does not hold")
    return hand_keys


def compact(store: Store, *, at_least: int = 2) -> int:
    """Join each run of ``at_least`` small batches. Returns how many batches fewer there are."""
    with store.locked():
        log = store.log()
        completed = [key for _, manifest in log for key in manifest.completes]
        runs: list[list[tuple[Batch, Manifest]]] = []
        size = BATCH_HANDS
        for batch, manifest in log:
            size += manifest.rows["hands"]
            if not runs or size > BATCH_HANDS:
                runs.append([])
                size = manifest.rows["hands"]
            runs[-1].append((batch, manifest))
        runs = [run for run in runs if len(run) >= at_least]
        for run in runs:
            _join(store, run, completed)
        return sum(len(run) - 1 for run in runs)


def _join(store: Store, run: list[tuple[Batch, Manifest]], completed: list[int]) -> None:
    batches, manifests = [batch for batch, _ in run], [manifest for _, manifest in run]
    tables = concatenate(
        Tables(*(without(batch.read(name, manifest), completed) for name in TABLE_NAMES))
        for batch, manifest in run
    )
    joined = Manifest(
        rules_version=min(manifest.rules_version for manifest in manifests),
        sources=merge_sources(manifests),
        forgets_sources=any(manifest.forgets_sources for manifest in manifests),
        completes=[key for manifest in manifests for key in manifest.completes],
    )
    generation = 1 + max(batch.span.generation for batch in batches)
    store.put(Span(batches[0].span.first, batches[-1].span.last, generation), tables, joined)
