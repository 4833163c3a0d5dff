"""The engine's values, kept so that a hand is judged once. They belong to no batch.

Each write adds a file, which appears whole under a name that gives its place in the sequence and
its checksum. Small files are joined into one that covers their places. A file that is lost or
damaged costs only the time to judge its hands again.
"""

import shutil
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray
from xxhash import xxh3_64_hexdigest

from histools.core.errors import HistoolsError
from histools.core.files import scratch_folder
from histools.store.batch import Span
from histools.store.index import Checksums, write_whole
from histools.store.store import Store
from histools.tables.schema import is_among

_OPTION = pa.struct(
    [
        ("action", pa.string()),
        *((name, pa.float64()) for name in ("value_bb", "margin_bb", "frequency")),
        ("amount_cents", pa.int64()),
    ]
)
# A judged seat has one row for the whole hand, numbered so, and one for each decision.
WHOLE_HAND = 0
# ``docs/reference/review.md`` defines most columns. ``play`` is the digest of the hand's play,
# ``line`` counts from the hand's first, and ``lost_bb`` is the cost of a mistake, and otherwise 0.
VALUES = pa.schema(
    [
        ("hand_key", pa.int64()),
        ("play", pa.int64()),
        ("seat", pa.int8()),
        ("number", pa.int32()),
        ("line", pa.int64()),
        ("street", pa.int8()),
        *((name, pa.string()) for name in ("action", "cards", "best", "grade", "kind")),
        *((name, pa.float64()) for name in ("cost_bb", "margin_bb", "lost_bb")),
        ("options", pa.list_(_OPTION)),
        *((name, pa.string()) for name in ("method", "why")),
        ("facing", pa.bool_()),
        ("situation", pa.string()),
        ("luck_bb", pa.float64()),
        ("luck_by_street", pa.list_(pa.float64())),
        ("rake_basis_points", pa.int32()),
        ("rake_cap_cents", pa.int64()),
    ]
)

_SMALL_BYTES, _MOST_SMALL = 4_000_000, 8
# A question that began before files were joined may read them for so long.
_GRACE_SECONDS = 60


class _Part(NamedTuple):
    span: Span
    path: Path


class KeptValues:
    def __init__(self, store: Store, version: str) -> None:
        """``version`` is the engine's. Another's values are not read, and go at the next write."""
        self._folders = [store.folder / "values" / version]
        self._checksums = Checksums()

    def files(self) -> list[Path]:
        return [part.path for part in self._listing()[0]]

    def add(self, rows: pa.Table) -> None:
        """In a temporary folder if the store is read-only or full."""
        try:
            self._add(rows, self._folders[-1])
        except OSError as error:
            if len(self._folders) > 1:
                raise HistoolsError(f"No working file can be written: {error.strerror}.") from None
            self._folders.append(scratch_folder(self) / "values")
            self.add(rows)

    def clear_stale(self) -> None:
        """Delete the files that were joined a while ago."""
        current, joined = self._listing()
        with suppress(OSError):
            settled = [p for p in current if time.time() - p.path.stat().st_mtime > _GRACE_SECONDS]
            for span, path in joined:
                if any(each.span.first <= span.first <= each.span.last for each in settled):
                    path.unlink()

    def _add(self, rows: pa.Table, folder: Path) -> None:
        from filelock import FileLock

        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / ".lock"):
            parts, _ = self._listing()
            # Another process may have judged the same hands meanwhile.
            for part in parts:
                known = pq.ParquetFile(part.path).read(["play", "seat"], use_threads=False)
                known = known.filter(is_among(known["play"], rows["play"]))
                rows = rows.filter(~np.isin(_seats(rows), _seats(known)))
            place = parts[-1].span.last + 1 if parts else 1
            small: list[_Part] = []
            while parts and parts[-1].path.stat().st_size < _SMALL_BYTES:
                small.insert(0, parts.pop())
            joined = small if len(small) >= _MOST_SMALL else []
            tables = [*(pq.ParquetFile(part.path).read() for part in joined), rows]
            data = _to_parquet(pa.concat_tables([table.cast(VALUES) for table in tables]))
            span = Span(joined[0].span.first if joined else place, place)
            write_whole(folder / f"{span}.{xxh3_64_hexdigest(data)}.parquet", data)
        self.clear_stale()
        for other in set(folder.parent.iterdir()) - {folder}:
            shutil.rmtree(other, ignore_errors=True)

    def _listing(self) -> tuple[list[_Part], list[_Part]]:
        """The current files in order, and those that have been joined into one of them."""
        paths = (path for folder in self._folders for path in folder.glob("*.parquet"))
        found = [_Part(span, p) for p in paths if (span := Span.parse(p.name.partition(".")[0]))]
        current: list[_Part] = []
        joined: list[_Part] = []
        for part in sorted(found, key=lambda part: (part.span.first, -part.span.last)):
            if current and part.span.last <= current[-1].span.last:
                joined.append(part)
            elif self._checksums.is_sound(part.path):
                current.append(part)
            else:
                with suppress(OSError):
                    part.path.unlink()
        return current, joined


def _seats(rows: pa.Table) -> NDArray[np.int64]:
    """One number for each seat of each play."""
    numbers: NDArray[np.int64] = rows["play"].to_numpy() ^ rows["seat"].to_numpy()
    return numbers


def _to_parquet(table: pa.Table) -> pa.Buffer:
    sink = pa.BufferOutputStream()
    pq.write_table(table, sink, compression="zstd", write_statistics=["hand_key"])
    return sink.getvalue()
