"""Running statements over a store's derived tables, with DuckDB."""

import os
import re
from collections import Counter
from collections.abc import Callable
from copy import copy
from functools import cache, partial
from itertools import filterfalse
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa

from histools.core.errors import HistoolsError
from histools.core.files import scratch_folder
from histools.core.progress import ProgressDisplay, no_display
from histools.engine.version import engine_version
from histools.query import derived_tables, plays
from histools.query.filters import Filter
from histools.store.batch import Batch, ReplacedError, Span
from histools.store.index import DerivedTables
from histools.store.notes import Name, Notes
from histools.store.store import Store
from histools.store.values import KeptValues

_SETTINGS: dict[str, Any] = {
    "memory_limit": "500MB",
    # More take twice the processor time on a busy machine, where a poker client may be running.
    "threads": 1,
    "preserve_insertion_order": False,
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
}
_BOUND = re.compile(r"\$(v\d+)")


class Database:
    """May be shared between threads."""

    def __init__(self, store: Store, display: ProgressDisplay = no_display) -> None:
        self.store, self.notes, self.display = store, Notes(store.folder), display
        # Where it is written who is who. Files read in place of a store use the store's.
        self.people = self.notes
        self._derived = DerivedTables(store, derived_tables.VERSIONS | plays.VERSIONS)
        self.values = KeptValues(store, engine_version())
        # Each is called before a field of the engine's is read: to refuse, or to judge the hands.
        self.before_values: list[Callable[[Filter], None]] = []
        # The owners' hands as they were last counted, after the batches that the store had then.
        self.owners: tuple[list[Span], Counter[Name]] = [], Counter()
        # Likewise the batches with judged hands, after the batches and the files of values.
        self.judged_batches: tuple[object, list[int]] = None, []

    def with_no_values(self) -> "Database":
        """The same hands, to be judged afresh. What is kept in it goes with it."""
        other = copy(self)
        other.values = KeptValues(Store(scratch_folder(other)), engine_version())
        return other

    def prepare_values(self, chosen: Filter) -> None:
        for step in self.before_values:
            step(chosen)

    def files(self, log: list[Batch], name: str) -> list[Path]:
        """Those of one table, which are made if they are not there."""
        if name == "values":
            return self.values.files()
        paths = [self._derived.find(batch, name) for batch in log]
        if lacking := [place for place, path in enumerate(paths) if path is None]:
            derive = plays.derive if name == "plays" else partial(derived_tables.derive, name=name)
            with self.display("Indexing hands", len(lacking)) as progress:
                for place in lacking:
                    batch = log[place]
                    written = {n: self._derived.put(batch, n, t) for n, t in derive(batch).items()}
                    paths[place] = written[name]
                    progress(1)
            self._derived.clear_stale()
        return list(filter(None, paths))

    def run(
        self, statement: str, values: dict[str, Any], arrays: dict[str, pa.Table], files: set[Path]
    ) -> pa.Table:
        """``files`` are those that it may read."""
        bound = {name: values[name] for name in _BOUND.findall(statement)}
        try:
            with _duckdb().cursor() as cursor:
                for name, array in arrays.items():
                    cursor.register(name, array)
                return cursor.sql(statement, params=bound).to_arrow_table()
        except duckdb.IOException as error:
            # Another process may have cleared the tables of a batch that was replaced just now.
            if gone := next(filterfalse(os.path.exists, files), None):
                raise ReplacedError(gone, "is missing") from None
            raise HistoolsError(f"The store's index cannot be read: {error}") from None
        except duckdb.OutOfMemoryException:
            raise HistoolsError("That question needs too much memory; narrow it.") from None
        except RuntimeError as error:
            # DuckDB turns Ctrl-C into this.
            raise (KeyboardInterrupt if "interrupted" in str(error) else error) from None


@cache
def _duckdb() -> duckdb.DuckDBPyConnection:
    """It holds no table, so one serves every store, under one limit of memory."""
    # It would otherwise spill into the current folder.
    spill = scratch_folder(Database)
    database = duckdb.connect(config={**_SETTINGS, "temp_directory": str(spill)})
    # Its guesses at sizes are poor for Parquet. Joins are written with the choosier side last.
    # Naming an optimizer that this DuckDB lacks would be an error.
    known = database.sql("from duckdb_optimizers() where name = 'build_side_probe_side'")
    unwanted = ",".join(name for (name,) in known.fetchall())
    database.execute("set global disabled_optimizers = ?", [unwanted])
    # A derived file is named by its checksum, so what is known of one stays true.
    database.execute("set global parquet_metadata_cache = true")
    return database
