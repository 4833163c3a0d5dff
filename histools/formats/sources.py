"""Paths to streams of bytes: folders, archives and standard input."""

import gzip
import lzma
import os
import sys
import tempfile
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import IO, NamedTuple

from histools.errors import HistoolsError
from histools.formats import limits

STANDARD_INPUT = "-"
BLOCK_BYTES = 1 << 19

# Small steps, so that an archive that breaks off still gives nearly all that came before.
_UNPACK_BYTES = 1 << 12

_ZIP, _GZIP = b"PK\x03\x04", b"\x1f\x8b"
_READ_ERRORS = (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error, lzma.LZMAError)


class RefusedError(Exception):
    """A file cannot be read, or not to its end. The message gives the cause."""


class Source(NamedTuple):
    path: str
    size: int
    modified_ns: int
    # Whether the user named this very file, rather than a folder that holds it.
    named: bool


class Stream(NamedTuple):
    """A plain file, or one member of an archive. Reading ``blocks`` may raise RefusedError."""

    name: str
    blocks: Iterator[bytes]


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
            except FileNotFoundError:
                raise HistoolsError(f"{path} does not exist.") from None
            except (OSError, ValueError) as error:
                raise HistoolsError(f"{path} cannot be read: {_cause(error)}.") from None
            sources.append(Source(path, status.st_size, status.st_mtime_ns, named=True))
    return sources


def _walk(folder: str) -> Iterator[Source]:
    try:
        with os.scandir(folder) as listing:
            entries = sorted(listing, key=lambda entry: entry.name)
    except OSError:
        # Opening it as a file fails too, and is then reported with the cause.
        yield Source(folder, 0, 0, named=False)
        return
    for entry in entries:
        if entry.is_dir(follow_symlinks=False):
            yield from _walk(entry.path)
            continue
        try:
            if entry.is_file():
                # A listing's own figures can lag on Windows while the client holds the file open.
                status = Path(entry.path).stat()
                yield Source(entry.path, status.st_size, status.st_mtime_ns, named=False)
        except OSError:
            yield Source(entry.path, 0, 0, named=False)


def text_bytes(sources: list[Source]) -> int:
    """A rough guess at how much text there is to read."""
    return sum(s.size * (10 if s.path.endswith((".zip", ".gz")) else 1) or 1 for s in sources)


def is_archive(start: bytes) -> bool:
    return start.startswith((_ZIP, _GZIP))


def open_streams(source: Source) -> Iterator[Stream]:
    """Each stream must be read before the next is asked for."""
    budget = _Budget(source.size)
    if source.path == STANDARD_INPUT:
        yield from _unpack(source.path, budget.earn(_blocks(sys.stdin.buffer)), budget, 0)
        return
    try:
        with Path(source.path).open("rb") as file:
            if file.seekable() and file.peek(4).startswith(_ZIP):
                yield from _members(source.path, file, budget, 1)
            else:
                yield from _unpack(source.path, _blocks(file), budget, 0)
    except OSError as error:
        yield _refused(source.path, f"cannot be read: {_cause(error)}")


class _Budget:
    """How many bytes one source may still expand to."""

    def __init__(self, size: int) -> None:
        self.left = max(limits.EXPANSION_FLOOR, size * limits.EXPANSION_RATIO)

    def earn(self, blocks: Iterator[bytes]) -> Iterator[bytes]:
        for block in blocks:
            self.left += len(block) * limits.EXPANSION_RATIO
            yield block

    def check(self, size: int) -> None:
        if size > self.left:
            raise RefusedError(
                f"expands past the limit of {limits.EXPANSION_RATIO} times the archive's size; "
                "unpack it yourself if it really holds hand histories"
            )

    def spend(self, blocks: Iterator[bytes]) -> Iterator[bytes]:
        for block in blocks:
            self.check(len(block))
            self.left -= len(block)
            yield block


def _unpack(name: str, blocks: Iterator[bytes], budget: _Budget, depth: int) -> Iterator[Stream]:
    try:
        first = next(blocks, b"")
        blocks = chain([first], blocks)
        if not is_archive(first):
            yield Stream(name, blocks)
            return
        if depth >= limits.ARCHIVE_DEPTH:
            raise RefusedError(f"is nested past the limit of {limits.ARCHIVE_DEPTH} archives")
        with tempfile.SpooledTemporaryFile(16 * BLOCK_BYTES) as packed:
            for block in blocks:
                packed.write(block)
            packed.seek(0)
            if first.startswith(_ZIP):
                yield from _members(name, packed, budget, depth + 1)
            else:
                with gzip.GzipFile(fileobj=packed, mode="rb") as inner:
                    yield from _unpack(
                        name, budget.spend(_blocks(inner, _UNPACK_BYTES)), budget, depth + 1
                    )
    except RefusedError as error:
        yield _refused(name, str(error))


def _members(name: str, file: IO[bytes], budget: _Budget, depth: int) -> Iterator[Stream]:
    try:
        archive = zipfile.ZipFile(file)
        budget.check(sum(member.file_size for member in archive.infolist()))
    except RefusedError as error:
        yield _refused(name, str(error))
        return
    except (*_READ_ERRORS, ValueError) as error:
        yield _refused(name, f"is a damaged archive: {_cause(error)}")
        return
    with archive:
        for member in sorted(archive.infolist(), key=lambda member: member.filename):
            if member.is_dir():
                continue
            inner_name = f"{name}/{member.filename}"
            try:
                with archive.open(member) as inner:
                    yield from _unpack(
                        inner_name, budget.spend(_blocks(inner, _UNPACK_BYTES)), budget, depth
                    )
            except (*_READ_ERRORS, ValueError) as error:
                cause = "it needs a password" if member.flag_bits & 1 else _cause(error)
                yield _refused(inner_name, f"cannot be unpacked: {cause}")


def _blocks(file: IO[bytes] | gzip.GzipFile, step: int = BLOCK_BYTES) -> Iterator[bytes]:
    pieces: list[bytes] = []
    try:
        while piece := file.read(step):
            pieces.append(piece)
            if len(pieces) * step >= BLOCK_BYTES:
                yield b"".join(pieces)
                pieces.clear()
    except _READ_ERRORS as error:
        if pieces:
            yield b"".join(pieces)
        raise RefusedError(f"cannot be read to its end: {_cause(error)}") from None
    if pieces:
        yield b"".join(pieces)


def _refused(name: str, cause: str) -> Stream:
    def blocks() -> Iterator[bytes]:
        yield from ()
        raise RefusedError(cause)

    return Stream(name, blocks())


def _cause(error: Exception) -> str:
    cause = getattr(error, "strerror", None) or str(error)
    return cause[:1].lower() + cause[1:]
