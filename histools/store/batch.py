"""A batch: one folder with every table and a manifest.

Its name gives the range of commits that it holds, and a generation. A batch never changes: a later
generation is written over its range, and replaces it the moment it appears.
"""

import json
import os
import re
import zlib
from collections.abc import Callable, Collection, Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property, wraps
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, ParamSpec, TypeVar

from histools.core.errors import Advice, HistoolsError
from histools.referee.replay import RULES_VERSION
from histools.store import disk

if TYPE_CHECKING:
    import pyarrow as pa

Arguments = ParamSpec("Arguments")
Answer = TypeVar("Answer")

SCHEMA_VERSION = 3
# A batch is read whole, so this bounds the memory that any reader needs.
BATCH_HANDS = 20_000
# Only text that repeats is worth a dictionary.
_VARIED_TEXT = ("text", "cards", "hand_id")
# Small groups, so that finding one hand does not unpack the text of a whole batch.
_HANDS_PER_GROUP = 1_000
_NEEDED_TABLES = {"hands", "players", "actions", "findings", "readings"}
MANIFEST, SOURCES = "manifest.json", "sources.json"
_NAME = re.compile(r"(\d{8,})-(\d{8,})-(\d+)")


class DamagedStoreError(HistoolsError):
    def __init__(self, path: Path, cause: str) -> None:
        self.problem = f"{path} {cause}."
        super().__init__(f"The store is damaged: {self.problem}", Advice.REBUILD)


class ReplacedError(DamagedStoreError):
    """The file went with its whole folder, as it does when a writer replaces a batch."""


def steady(read: Callable[Arguments, Answer]) -> Callable[Arguments, Answer]:
    """Readers take no lock. This has one start again if a writer takes a file from under it."""

    @wraps(read)
    def read_steadily(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Answer:
        met = set()
        while True:
            try:
                return read(*arguments, **keywords)
            except ReplacedError as error:
                # A file that is missed twice was not taken by a writer.
                if error.problem in met:
                    raise
                met.add(error.problem)

    return read_steadily


class SourceRecord(NamedTuple):
    """A file that was read to its end, so that it can be passed over while it stays the same."""

    fingerprint: str
    verdicts: dict[str, int]
    passed_over: int
    # The rules that were asked for, if any, and the commit that finished the file.
    rules: str | None = None
    commit: int = 0
    summaries: int = 0
    # Where it has other games' hands that were not kept, as no stud was known to be dealt there.
    tables_without_stud: Sequence[str] = ()
    # The encoding that was chosen for it, and a mark of its first bytes to know it by elsewhere.
    encoding: str | None = None
    opening: str = ""
    # The code page that was guessed for it, and the players' names that depend on that.
    guessed: str | None = None
    guessed_names: Sequence[str] = ()
    # How many of its hands the user has taken out.
    left_out: int = 0
    # Whether the file has since been found at another path.
    has_moved: bool = False
    # The folder or file that was given to the import, by which the app lists it.
    found_in: str = ""


@dataclass
class Manifest:
    schema_version: int = SCHEMA_VERSION
    rules_version: int = RULES_VERSION
    # By table, so that it lists which tables the batch has.
    rows: dict[str, int] = field(default_factory=dict)
    checksums: dict[str, int] = field(default_factory=dict)
    # Set once hands were lost, so that earlier batches' files are read again.
    forgets_sources: bool = False


class Span(NamedTuple):
    first: int
    last: int
    generation: int = 0

    @classmethod
    def parse(cls, name: str) -> "Span | None":
        match = _NAME.fullmatch(name)
        return cls(*map(int, match.groups())) if match else None

    def renewed(self) -> "Span":
        return self._replace(generation=self.generation + 1)

    def __str__(self) -> str:
        return f"{self.first:08}-{self.last:08}-{self.generation}"


@dataclass
class Batch:
    path: Path
    span: Span
    # Hands that are in its files, but are not to be given to this reader.
    hidden: Collection[int] = field(default=(), compare=False)

    def format(self) -> int | None:
        """None if its manifest does not tell. A newer histools' is refused."""
        try:
            number = int(json.loads(read_needed(self.path / MANIFEST))["schema_version"])
        except (DamagedStoreError, ValueError, KeyError, TypeError):
            return None
        if number > SCHEMA_VERSION:
            raise HistoolsError(
                f"The store at {self.path.parent.parent} was written by a newer histools "
                f"(schema {number}; this one reads {SCHEMA_VERSION}). Upgrade histools to open it."
            )
        return number

    @cached_property
    def manifest(self) -> Manifest:
        path = self.path / MANIFEST
        if (self.format() or SCHEMA_VERSION) < SCHEMA_VERSION:
            raise HistoolsError(
                f"An older histools has written to the store at {self.path.parent.parent}. "
                "Open it again, which upgrades it."
            )
        try:
            manifest = Manifest(**json.loads(read_needed(path)))
            if not _NEEDED_TABLES <= {*manifest.rows} <= {*manifest.checksums}:
                raise ValueError
        except (ValueError, KeyError, TypeError, AttributeError):
            raise DamagedStoreError(path, "is not a valid manifest") from None
        return manifest

    @property
    def size(self) -> int:
        """How many hands and other entries it holds."""
        return self.manifest.rows["readings"]

    def sources(self) -> dict[str, SourceRecord]:
        listed = json.loads(self._checked(SOURCES))
        return {path: SourceRecord(*fields) for path, fields in listed.items()}

    def read(
        self,
        name: str,
        columns: Sequence[str] | None = None,
        keys: Collection[int] | None = None,
        *,
        categories: Sequence[str] = (),
    ) -> "pa.Table":
        """The rows of these keys, or all. ``categories`` stay dictionaries, which is quicker."""
        import pyarrow as pa
        import pyarrow.parquet as pq

        from histools.tables.schema import ALL_SCHEMAS, only, without

        wanted = list(columns or ALL_SCHEMAS[name].names)
        if not self.manifest.rows.get(name):
            return ALL_SCHEMAS[name].empty_table().select(wanted)
        data = self._checked(f"{name}.parquet")
        is_sifted = (keys is not None or len(self.hidden) > 0) and "hand_key" not in wanted
        needed = ["hand_key", *wanted] if is_sifted else wanted
        try:
            file = pq.ParquetFile(pa.BufferReader(data), read_dictionary=list(categories) or None)
            if keys is None:
                table = file.read(needed, use_threads=False)
            else:
                groups = range(file.num_row_groups)
                hits = [g for g in groups if len(only(file.read_row_group(g, ["hand_key"]), keys))]
                table = only(file.read_row_groups(hits, needed), keys)
        except (pa.ArrowException, OSError):
            raise DamagedStoreError(self.path / f"{name}.parquet", "is not Parquet") from None
        return without(table, self.hidden).select(wanted)

    def check_file(self, table: str) -> None:
        self._checked(f"{table}.parquet")

    def _checked(self, name: str) -> bytes:
        path = self.path / name
        data = read_needed(path)
        if zlib.crc32(data) != self.manifest.checksums.get(path.stem):
            raise DamagedStoreError(path, "does not match its checksum")
        return data


def empty_batch() -> Batch:
    """Stands in where there is none, so that an answer still has its columns."""
    batch = Batch(Path(os.devnull, "none"), Span(0, 0))
    batch.manifest = Manifest()
    return batch


def read_trusting(path: Path) -> "pa.Table":
    """A table without its checksum, for when the manifest is lost."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        return pq.ParquetFile(pa.BufferReader(read_needed(path))).read()
    except (pa.ArrowException, OSError):
        raise DamagedStoreError(path, "is not Parquet") from None


def read_needed(path: Path) -> bytes:
    if (data := disk.read_file(path)) is None:
        error = DamagedStoreError if os.path.lexists(path.parent) else ReplacedError
        raise error(path, "is missing")
    return data


def write_batch(
    folder: Path,
    tables: dict[str, "pa.Table"],
    sources: dict[str, SourceRecord],
    manifest: Manifest,
) -> None:
    """Write everything to the disk itself, so that a rename can commit it."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    def put(name: str, data: bytes) -> None:
        manifest.checksums[Path(name).stem] = zlib.crc32(data)
        disk.write_file(folder / name, data)

    folder.mkdir(parents=True)
    for name, table in tables.items():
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
        manifest.rows[name] = table.num_rows
        put(f"{name}.parquet", sink.getvalue())
    put(SOURCES, json.dumps(sources).encode())
    disk.write_file(folder / MANIFEST, json.dumps(asdict(manifest), indent=1).encode())
    disk.sync_folder(folder)
