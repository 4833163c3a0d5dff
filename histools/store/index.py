"""Tables that are worked out from a batch to answer questions fast. They are only a cache.

One that is missing, stale or damaged is made anew. Readers write them, and take no lock: each file
appears whole, by a rename, under a name that gives its batch, its version and its own checksum.
"""

import mmap
import shutil
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from xxhash import xxh3_64_hexdigest

from histools.core.errors import HistoolsError
from histools.core.files import scratch_folder, whole_file
from histools.store.batch import Batch
from histools.store.store import Store

# The database passes over a group of rows unread if these columns tell that it has nothing to give.
_TELLING = ("hero", "game", "verdict", "player", "time", "row", "tally", "street", "action")
_ROWS_PER_GROUP = 65_536

# The parts of one table, which share no group of rows. There is at least one.
Sections = list[pa.Table]


class DerivedTables:
    def __init__(self, store: Store, versions: Mapping[str, int]) -> None:
        """A table's version must change whenever the same batch would give it other rows."""
        self._store, self._versions = store, versions
        self._folder = store.folder / "derived"
        self._spare: Path | None = None
        self._checksums = Checksums()

    def find(self, batch: Batch, name: str) -> Path | None:
        for root in filter(None, (self._folder, self._spare)):
            for path in self._home(root, batch).glob(f"{name}-*.parquet"):
                if path.name.startswith(self._prefix(name)) and self._checksums.is_sound(path):
                    return path
                with suppress(OSError):
                    path.unlink()
        return None

    def put(self, batch: Batch, name: str, sections: Sections) -> Path:
        """In a temporary folder if the store is read-only or full."""
        data = _to_parquet(sections)
        file_name = f"{self._prefix(name)}{xxh3_64_hexdigest(data)}.parquet"
        if batch.path.exists():
            with suppress(OSError):
                return write_whole(self._home(self._folder, batch) / file_name, data)
        try:
            self._spare = self._spare or scratch_folder(self)
            return write_whole(self._home(self._spare, batch) / file_name, data)
        except OSError as error:
            raise HistoolsError(f"No working file can be written: {error.strerror}.") from None

    def clear_stale(self) -> None:
        log = self._store.log()
        current = {self._home(self._folder, batch) for batch in log}
        for folder in set(self._folder.glob("*")) - current:
            shutil.rmtree(folder, ignore_errors=True)

    def _prefix(self, name: str) -> str:
        return f"{name}-v{self._versions[name]}-"

    def _home(self, root: Path, batch: Batch) -> Path:
        """A batch whose files have been touched gets a new one, and so has them checked again."""
        manifest = batch.manifest
        times = [_status(batch.path / f"{name}.parquet") for name in manifest.rows]
        stamp = repr((manifest.checksums, times, sorted(batch.hidden)))
        return root / f"{batch.span}-{xxh3_64_hexdigest(stamp.encode())}"


class Checksums:
    """Checks files whose names end in their checksums, once for as long as they stay the same."""

    def __init__(self) -> None:
        # The files found sound, each with its size and time then.
        self._sound: dict[Path, tuple[int, int]] = {}

    def is_sound(self, path: Path) -> bool:
        status = _status(path)
        if status is None:
            return False
        if self._sound.get(path) != status:
            try:
                with (
                    path.open("rb") as file,
                    mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data,
                ):
                    if not path.stem.endswith(xxh3_64_hexdigest(data)):
                        return False
            except (OSError, ValueError):
                return False
            self._sound[path] = status
        return True


def _status(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns


def _to_parquet(sections: Sections) -> pa.Buffer:
    names, sink = sections[0].column_names, pa.BufferOutputStream()
    # A column that is known to have no nulls is quicker to write.
    schema = pa.schema(
        column.with_nullable(any(section[column.name].null_count for section in sections))
        for column in sections[0].schema
    )
    with pq.ParquetWriter(
        sink,
        schema,
        compression="zstd",
        compression_level=1,
        use_dictionary=[name for name in names if name not in ("row", "hand_key")],
        column_encoding={"row": "DELTA_BINARY_PACKED"} if "row" in names else None,
        write_statistics=[name for name in names if name in _TELLING],
        store_schema=False,
        write_batch_size=_ROWS_PER_GROUP,
    ) as writer:
        for section in sections:
            writer.write_table(pa.table(section.columns, schema=schema), _ROWS_PER_GROUP)
    return sink.getvalue()


def write_whole(path: Path, data: pa.Buffer) -> Path:
    with whole_file(path) as unfinished:
        unfinished.write_bytes(data)
    return path
