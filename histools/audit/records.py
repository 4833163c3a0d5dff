"""Named tuples of parallel arrays, used as small tables."""

from collections.abc import Sequence
from typing import Any, TypeVar

import numpy as np

Record = TypeVar("Record", bound=tuple[Any, ...])


def joined(parts: Sequence[Record]) -> Record:
    return type(parts[0])(*map(np.concatenate, zip(*parts, strict=True)))


def only(record: Record, rows: Any) -> Record:
    return type(record)(*(column[rows] for column in record))
