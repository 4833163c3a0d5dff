"""Running statements over a store's derived tables, with DuckDB."""

import glob
import re
import shutil
import tempfile
import weakref
from collections import Counter
from collections.abc import Callable
from copy import copy
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any, TypeVar

import duckdb
import pyarrow as pa

from histools.core.errors import HistoolsError
from histools.core.progress import ProgressDisplay, no_display
from histools.engine.version import engine_version
from histools.query import derived_tables, plays
from histools.query.fields import OWNER
from histools.query.filters import Filter
from histools.query.identity import Identities
from histools.query.predicate import ALWAYS, Comparison, Predicate
from histools.query.sql import Sql
from histools.store.batch import Batch, Span, empty_batch
from histools.store.index import DerivedTables
from histools.store.notes import Name, Notes
from histools.store.owners import in_tournaments
from histools.store.store import Store
from histools.store.values import KeptValues

Answer = TypeVar("Answer")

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
        self._derived = DerivedTables(store, derived_tables.VERSIONS | plays.VERSIONS)
        self.values = KeptValues(store, engine_version())
        # Each is called before a field of the engine's is read: to refuse, or to judge the hands.
        self.before_values: list[Callable[[Filter], None]] = []
        self._people: Notes | None = None
        self._owners: tuple[list[Span], Counter[Name]] = [], Counter()

    @property
    def people(self) -> Notes:
        """Where it is written who is who. Files read in place of a store use the store's."""
        return self._people or self.notes

    @people.setter
    def people(self, notes: Notes) -> None:
        self._people = notes

    def with_no_values(self) -> "Database":
        """The same hands, to be judged afresh. What is kept in it goes with it."""
        other, folder = copy(self), tempfile.mkdtemp(prefix="histools-")
        other.values = KeptValues(Store(folder), engine_version())
        weakref.finalize(other, shutil.rmtree, folder, ignore_errors=True)
        return other

    def prepare_values(self, chosen: Filter) -> None:
        for step in self.before_values:
            step(chosen)

    def ask(
        self,
        question: Callable[[Sql], Answer],
        about: Predicate = ALWAYS,
        chosen: Filter | None = None,
    ) -> Answer:
        """All that ``question`` runs sees the store as it was at one moment.

        ``chosen`` tells how names are joined.
        """
        chosen = chosen or Filter()

        def answer(log: list[Batch]) -> Answer:
            files = cache(partial(self._files, log or [empty_batch()]))
            spans = [batch.span for batch in log]

            @cache
            def owners() -> Counter[Name]:
                return self._owners_in(log, Sql(spans, files, self._run, self.notes, who))

            @cache
            def who() -> Identities:
                return Identities(self.people.players(), owners, aliases=chosen.aliases)

            prepare = cache(partial(self.prepare_values, chosen))
            return question(Sql(spans, files, self._run, self.notes, who, about, chosen, prepare))

        try:
            return self.store.steadily(answer)
        except _FileGoneError:
            # Another process has cleared the tables of a batch that was replaced just now.
            return self.store.steadily(answer)

    def _owners_in(self, log: list[Batch], sql: Sql) -> Counter[Name]:
        spans, owners = self._owners
        if spans != sql.spans:
            owners = sql.hands_by_name(Comparison(OWNER, "=", (True,)))
            owners.update({Name(*owner): 0 for batch in log for owner in in_tournaments(batch)})
            self._owners = sql.spans, owners
        return owners

    def _files(self, log: list[Batch], name: str) -> list[str]:
        paths = self.values.files() if name == "values" else self._indexed(log, name)
        # DuckDB would take a bracket in a folder's name for a wildcard.
        return [glob.escape(str(path)) for path in paths]

    def _indexed(self, log: list[Batch], name: str) -> list[Path]:
        paths = [self._derived.find(batch, name) for batch in log]
        if lacking := [place for place, path in enumerate(paths) if path is None]:
            with self.display("Indexing hands", len(lacking)) as progress:
                for place in lacking:
                    batch = log[place]
                    tables = (
                        plays.derive(batch)
                        if name == "plays"
                        else derived_tables.derive(batch, name)
                    )
                    written = {n: self._derived.put(batch, n, t) for n, t in tables.items()}
                    paths[place] = written[name]
                    progress(1)
            self._derived.clear_stale()
        return list(filter(None, paths))

    @cached_property
    def _database(self) -> duckdb.DuckDBPyConnection:
        # It would otherwise spill into the current folder.
        self._spill = tempfile.TemporaryDirectory(prefix="histools-", ignore_cleanup_errors=True)
        database = duckdb.connect(config={**_SETTINGS, "temp_directory": self._spill.name})
        # Its guesses at sizes are poor for Parquet. Joins are written with the choosier side last.
        # Naming an optimizer that this DuckDB lacks would be an error.
        known = database.sql("from duckdb_optimizers() where name = 'build_side_probe_side'")
        unwanted = ",".join(name for (name,) in known.fetchall())
        database.execute("set global disabled_optimizers = ?", [unwanted])
        # A derived file is named by its checksum, so what is known of one stays true.
        database.execute("set global parquet_metadata_cache = true")
        return database

    def _run(self, sql: Sql, statement: str) -> pa.Table:
        values = {name: sql.values[name] for name in _BOUND.findall(statement)}
        try:
            with self._database.cursor() as cursor:
                for name, array in sql.arrays.items():
                    cursor.register(name, array)
                return cursor.sql(statement, params=values).to_arrow_table()
        except duckdb.IOException as error:
            raise _FileGoneError(f"The store's index cannot be read: {error}") from None
        except duckdb.OutOfMemoryException:
            raise HistoolsError("That question needs too much memory; narrow it.") from None
        except RuntimeError as error:
            # DuckDB turns Ctrl-C into this.
            raise (KeyboardInterrupt if "interrupted" in str(error) else error) from None


class _FileGoneError(HistoolsError):
    pass
