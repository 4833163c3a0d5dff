"""A batch: one folder with every table and a manifest.

Its name gives the range of commits that it holds, and a generation. Compacting or rebuilding
writes a later generation over a range, which replaces the earlier batches the moment it appears.
"""

import json
import os
import re
import zlib
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from histools.errors import HistoolsError
from histools.referee.replay import RULES_VERSION

if TYPE_CHECKING:
    import pyarrow as pa

    from histools.tables.schema import Tables

SCHEMA_VERSION = 1
# A batch is read whole, so this bounds the memory that any reader needs.
BATCH_HANDS = 20_000
TABLE_NAMES = ("hands", "players", "actions", "findings")
# Only text that repeats is worth a dictionary.
_VARIED_TEXT = ("text", "cards", "hand_id")
# Small groups, so that finding one hand does not unpack the text of a whole batch.
_HANDS_PER_GROUP = 1_000
_IDENTITY = ["hand_key", "hand_id"]
_MANIFEST = "manifest.json"
_NAME = re.compile(r"(\d{8,})-(\d{8,})-(\d+)")

# Picks rows of the hands table by their key and number.
Where = Callable[["pa.Table"], "pa.Table"]


class DamagedStoreError(HistoolsError):
    def __init__(self, path: Path, cause: str) -> None:
        self.problem = f"{path} {cause}."
        super().__init__(f"The store is damaged: {self.problem} Run 'histools store rebuild'.")


class SourceRecord(NamedTuple):
    """A file that was read to its end, so that it can be passed over while it stays the same."""

    fingerprint: str
    verdicts: dict[str, int]
    passed_over: int


@dataclass
class Manifest:
    schema_version: int = SCHEMA_VERSION
    rules_version: int = RULES_VERSION
    rows: dict[str, int] = field(default_factory=dict)
    checksums: dict[str, int] = field(default_factory=dict)
    sources: dict[str, SourceRecord] = field(default_factory=dict)
    # Set once hands were lost, so that earlier batches' files are read again.
    forgets_sources: bool = False
    # The keys of unreadable hands in earlier batches that arrived whole in this one.
    completes: list[int] = field(default_factory=list)


class Span(NamedTuple):
    first: int
    last: int
    generation: int = 0

    @classmethod
    def parse(cls, name: str) -> "Span | None":
        match = _NAME.fullmatch(name)
        return cls(*map(int, match.groups())) if match else None

    def __str__(self) -> str:
        return f"{self.first:08}-{self.last:08}-{self.generation}"


class Batch(NamedTuple):
    path: Path
    span: Span

    def manifest(self) -> Manifest:
        path = self.path / _MANIFEST
        try:
            fields = json.loads(self._bytes(path))
            if fields["schema_version"] > SCHEMA_VERSION:
                raise HistoolsError(
                    f"The store at {self.path.parent.parent} was written by a newer histools "
                    f"(schema {fields['schema_version']}; this one reads {SCHEMA_VERSION}). "
                    "Upgrade histools to open it."
                )
            manifest = Manifest(**fields)
            manifest.sources = {k: SourceRecord(*v) for k, v in fields["sources"].items()}
            if {*manifest.rows} != {*TABLE_NAMES} or {*manifest.checksums} != {*TABLE_NAMES}:
                raise ValueError
        except (ValueError, KeyError, TypeError, AttributeError):
            raise DamagedStoreError(path, "is not a valid manifest") from None
        return manifest

    def read(
        self,
        name: str,
        manifest: Manifest | None,
        columns: Sequence[str] | None = None,
        where: Where | None = None,
    ) -> "pa.Table":
        """Without a manifest, the file is trusted as far as it can be read."""
        import pyarrow as pa
        import pyarrow.parquet as pq

        path = self.path / f"{name}.parquet"
        data = self._bytes(path)
        if manifest and zlib.crc32(data) != manifest.checksums[name]:
            raise DamagedStoreError(path, "does not match its checksum")
        try:
            file = pq.ParquetFile(pa.BufferReader(data))
            if where is None:
                return file.read(columns)
            groups = range(file.num_row_groups)
            hits = [g for g in groups if where(file.read_row_group(g, _IDENTITY)).num_rows]
            return where(file.read_row_groups(hits, columns))
        except (pa.ArrowException, OSError):
            raise DamagedStoreError(path, "is not readable as Parquet") from None

    def _bytes(self, path: Path) -> bytes:
        try:
            return path.read_bytes()
        except OSError as error:
            raise DamagedStoreError(path, f"cannot be read: {error.strerror}") from None


def write_batch(folder: Path, tables: "Tables", manifest: Manifest) -> None:
    """Write everything to the disk itself, so that a rename can commit it."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    folder.mkdir(parents=True)
    for name, table in zip(TABLE_NAMES, tables, strict=True):
        sink = pa.BufferOutputStream()
        repeating = [
            f.name for f in table.schema if f.type == pa.string() and f.name not in _VARIED_TEXT
        ]
        pq.write_table(
            table,
            sink,
            compression="zstd",
            row_group_size=_HANDS_PER_GROUP if name == "hands" else None,
            use_dictionary=repeating,
            write_statistics=["time"],
        )
        data = sink.getvalue()
        manifest.rows[name], manifest.checksums[name] = table.num_rows, zlib.crc32(data)
        _write(folder / f"{name}.parquet", data)
    _write(folder / _MANIFEST, json.dumps(asdict(manifest), indent=1).encode())
    sync_folder(folder)


def _write(path: Path, data: bytes) -> None:
    with path.open("wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def sync_folder(folder: Path) -> None:
    # Windows cannot open a folder, and orders its renames without being asked.
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
