"""Where a reading came from: a file's whole path, a file in a drop, or what a file once held."""

import os
import re
from datetime import datetime
from itertools import takewhile
from pathlib import PurePath

from histools.formats.files.sources import STANDARD_INPUT

_DROP = re.compile(r"dropped \d{4}-\d\d-\d\d \d\d\.\d\d\.\d\d(?: \(\d+\))?(?=/|$)")
_EARLIER = re.compile(r"/\(earlier \d+\)$")


def origin_at(path: str) -> str:
    if path == STANDARD_INPUT or drop_of(path):
        return path
    whole = os.path.abspath(path)  # noqa: PTH100 - resolving links would cost a call per file
    # A name that is not valid Unicode could not be stored.
    return whole.encode("utf-8", "backslashreplace").decode("utf-8")


def new_drop(moment: datetime, taken: set[str]) -> str:
    """The name that stands for a folder above the files of a drop."""
    name = f"dropped {moment:%Y-%m-%d %H.%M.%S}"
    names = (f"{name} ({count})" if count > 1 else name for count in range(1, len(taken) + 2))
    return next(name for name in names if name not in taken)


def drop_of(origin: str) -> str | None:
    return match[0] if (match := _DROP.match(origin)) else None


def earlier(origin: str, commit: int) -> str:
    """For hands that still count, though their file no longer has them."""
    return f"{file_of(origin)}/(earlier {commit})"


def file_of(origin: str) -> str:
    return _EARLIER.sub("", origin)


def name_of(origin: str) -> str:
    return os.path.basename(file_of(origin))  # noqa: PTH119 - asked of every file in the store


def common_ending(one: str, other: str) -> int:
    """How many of their last names two paths share."""
    names = zip(*(reversed(PurePath(path).parts) for path in (one, other)), strict=False)
    return len(list(takewhile(lambda pair: pair[0] == pair[1], names)))


def is_gone(origin: str) -> bool:
    """Whether there is no file to read again."""
    return not (os.path.isabs(origin) and os.path.exists(origin))  # noqa: PTH110, PTH117 - these never raise


def lies_in(origin: str, place: str) -> bool:
    """Whether the place is this file, or a folder or drop above it."""
    origin, place = (os.path.normcase(path).rstrip(os.sep) + os.sep for path in (origin, place))
    return origin.startswith(place)
