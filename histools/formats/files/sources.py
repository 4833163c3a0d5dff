"""Paths to streams of bytes: folders, archives and standard input."""

import errno
import os
import stat
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from histools.core.errors import HistoolsError
from histools.formats.files.archives import ZIP, Budget, unpack, zip_members
from histools.formats.files.archives import is_archive as is_archive
from histools.formats.files.handles import open_shared
from histools.formats.files.streams import BLOCK_BYTES as BLOCK_BYTES
from histools.formats.files.streams import Stream, blocks_of, cause_of, refused

STANDARD_INPUT = "-"


class Source(NamedTuple):
    path: str
    size: int
    modified_ns: int
    # Whether the user named this very file, rather than a folder that holds it.
    named: bool


def find_sources(paths: Iterable[str | os.PathLike[str]]) -> list[Source]:
    sources = []
    for path in (os.fspath(given) for given in paths):
        if path == STANDARD_INPUT:
            sources.append(Source(path, 0, 0, named=True))
        elif os.path.isdir(path):  # noqa: PTH112 - unlike Path's, false for any unusable name
            sources += _walk(path)
        else:
            try:
                status = os.stat(path)  # noqa: PTH116 - Path("") would mean the current folder
            except (OSError, ValueError) as error:
                # To Windows, a wildcard that matched nothing is an invalid name.
                if getattr(error, "errno", None) in (errno.ENOENT, errno.EINVAL):
                    raise HistoolsError(f"{path} does not exist.") from None
                raise HistoolsError(f"{path} cannot be read: {cause_of(error)}.") from None
            sources.append(Source(path, status.st_size, status.st_mtime_ns, named=True))
    return sources


def _walk(top: str) -> Iterator[Source]:
    """In the order of names. Without recursion, as folders can lie thousands deep."""
    seen: set[tuple[int, int]] = set()
    waiting = [(top, True)]
    while waiting:
        path, is_folder = waiting.pop()
        try:
            # A listing's own figures can lag on Windows while the client holds the file open.
            status = Path(path).stat()
            if is_folder:
                # A Windows junction counts as a folder, and can lead back to one above it.
                identity = status.st_dev, status.st_ino
                if identity not in seen or not status.st_ino:
                    seen.add(identity)
                    waiting += sorted(_listing(path), reverse=True)
            elif stat.S_ISREG(status.st_mode):
                yield Source(path, status.st_size, status.st_mtime_ns, named=False)
        except FileNotFoundError:
            continue  # A link to nothing, or a file that has just been moved.
        except OSError:
            # Opening it fails too, and is then reported with the cause.
            yield Source(path, 0, 0, named=False)


def _listing(folder: str) -> list[tuple[str, bool]]:
    with os.scandir(folder) as entries:
        return [(entry.path, entry.is_dir(follow_symlinks=False)) for entry in entries]


def text_bytes(sources: list[Source]) -> int:
    """A rough guess at how much text there is to read."""
    packed = (".zip", ".gz", ".tgz")
    return sum(s.size * (10 if s.path.lower().endswith(packed) else 1) or 1 for s in sources)


def open_streams(source: Source) -> Iterator[Stream]:
    """Each stream must be read before the next is asked for."""
    path, budget = source.path, Budget(source.size)
    if path == STANDARD_INPUT:
        if sys.stdin is None:
            yield refused(path, "is closed")
        else:
            yield from unpack(path, budget.earn(blocks_of(sys.stdin.buffer.read)), budget)
        return
    if source.named and path.lower().endswith((".docx", ".odt")):
        yield refused(path, "is a word processor's document; save it as plain text (.txt) first")
        return
    try:
        # A device may never end, or never answer.
        if stat.S_IFMT(Path(path).stat().st_mode) in (stat.S_IFCHR, stat.S_IFBLK):
            yield refused(path, "is a device, not a file")
            return
        with open_shared(path) as file:
            if not file.seekable():
                yield from unpack(path, budget.earn(blocks_of(file.read)), budget)
            elif file.peek(len(ZIP)).startswith(ZIP):
                yield from zip_members(path, file, budget)
            else:
                yield from unpack(path, blocks_of(file.read), budget)
    except OSError as error:
        yield refused(path, f"cannot be read: {cause_of(error)}")
