"""Describing, verifying and compacting a store."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import pyarrow as pa

from histools.formats.live.signs import UNTYPED
from histools.referee.replay import RULES_VERSION
from histools.store.batch import (
    BATCH_HANDS,
    MANIFEST,
    Batch,
    DamagedStoreError,
    Manifest,
    Span,
    steady,
)
from histools.store.store import ReadOnlyStoreError, Store, merge_sources
from histools.tables.reading_rows import SET_ASIDE
from histools.tables.schema import ALL_SCHEMAS, is_among, tuples

# More small batches than this in a row are joined unasked, as each slows every question.
_SMALL_BATCHES_TOLERATED = 7
# A hand that was only numbered anew, or is told otherwise by another file, still counts.
_MISSING = set(SET_ASIDE) - {"renumbered", "overruled"}


class Description(NamedTuple):
    batches: int
    size: int
    files: int
    # Stud hands by site, game, verdict and the rules that judged them.
    hands: Counter[tuple[str, str | None, str, str]]
    other_hands: int
    # Those of buy-ins and counts alone.
    evenings: int
    summaries: int
    conflicts: int
    set_aside: int
    judged_by_older_rules: bool


@steady
def describe(store: Store) -> Description:
    log = store.log()
    hands: Counter[tuple[str, str | None, str, str]] = Counter()
    readings: Counter[tuple[str, str]] = Counter()
    others: Counter[str | None] = Counter()
    set_aside = 0
    for batch in log:
        set_aside += _texts_set_aside(batch)
        hands.update(tuples(batch.read("hands", ["site", "game", "verdict", "rules"])))
        others.update(batch.read("other_hands", ["name"])["name"].to_pylist())
        readings.update(tuples(batch.read("readings", ["kind", "state"])))
    return Description(
        batches=len(log),
        size=sum(file.stat().st_size for batch in log for file in batch.path.glob("*")),
        files=sum(not record.has_moved for record in merge_sources(log).values()),
        hands=hands,
        other_hands=others.total() - others[UNTYPED],
        evenings=others[UNTYPED],
        summaries=readings["summary", "main"],
        conflicts=readings["stud", "conflict"] + readings["other", "conflict"],
        set_aside=set_aside,
        judged_by_older_rules=any(batch.manifest.rules_version < RULES_VERSION for batch in log),
    )


def _texts_set_aside(batch: Batch) -> int:
    """A text that several files had is one."""
    table = batch.read("readings", ["hand_key", "digest", "kind", "state"])
    table = table.filter(is_among(table["state"], _MISSING))
    table = table.filter(is_among(table["kind"], ("stud", "other")))
    return len(table.group_by(["hand_key", "digest"]).aggregate([]))


def verify(store: Store) -> list[str]:
    """Every problem found, each naming its file. Writes only to finish what a writer left."""
    if not store.is_tidy():
        with suppress(ReadOnlyStoreError), store.locked():
            pass
    while True:
        batches, gaps = store.survey()
        seen: set[int] = set()
        problems = [f"{gap.path} is missing." for gap in gaps]
        problems += [problem for batch in batches for problem in _problems(batch, seen)]
        if not problems or store.listing()[0] == batches:
            return problems


def _problems(batch: Batch, seen: set[int]) -> Iterator[str]:
    try:
        batch.sources()
    except DamagedStoreError as error:
        yield error.problem
        if error.problem.startswith(str(batch.path / MANIFEST)):
            return
    keys = {}
    for name, count in batch.manifest.rows.items():
        try:
            batch.check_file(name)
            table = batch.read(name)
        except DamagedStoreError as error:
            yield error.problem
            continue
        keys[name] = set(table["hand_key"].unique().to_pylist())
        if table.schema != ALL_SCHEMAS[name] or len(table) != count:
            yield f"{batch.path / name}.parquet does not have the columns and rows that it should."
        elif name == "hands" and (len(keys[name]) < count or keys[name] & seen):
            yield f"{batch.path / name}.parquet repeats a hand."
    seen |= keys.get("hands", set())
    held = keys.get("readings")
    for name in (name for name in keys if held is not None and keys[name] - held):
        yield f"{batch.path / name}.parquet has rows for hands that the batch does not hold."


def compact(store: Store, *, unasked: bool = False) -> int:
    """Join each run of small batches, with the store locked. Returns how many fewer there are."""
    runs: list[list[Batch]] = []
    size = 0
    for batch in store.log():
        size += batch.size
        if not runs or size > BATCH_HANDS:
            runs.append([])
            size = batch.size
        runs[-1].append(batch)
    runs = [run for run in runs if len(run) > (_SMALL_BATCHES_TOLERATED if unasked else 1)]
    for run in runs:
        _join(store, run)
    return sum(len(run) - 1 for run in runs)


def _join(store: Store, run: list[Batch]) -> None:
    tables = {name: pa.concat_tables(batch.read(name) for batch in run) for name in ALL_SCHEMAS}
    manifest = Manifest(
        rules_version=min(batch.manifest.rules_version for batch in run),
        forgets_sources=any(batch.manifest.forgets_sources for batch in run),
    )
    span = Span(run[0].span.first, run[-1].span.last, max(b.span.generation for b in run))
    store.stage(span.renewed(), tables, merge_sources(run), manifest)
    store.publish()
