"""The files within .zip, .gz and .tar archives. No member is ever written under its own name."""

import gzip
import re
import tarfile
import tempfile
import zipfile
from collections.abc import Iterator
from itertools import chain
from typing import IO

from histools.formats import limits
from histools.formats.files.streams import (
    BLOCK_BYTES,
    BlockFile,
    RefusedError,
    Stream,
    blocks_of,
    cause_of,
    refused,
)

ZIP, _GZIP = b"PK\x03\x04", b"\x1f\x8b"

# Small steps, so that an archive that breaks off still gives nearly all that came before.
_UNPACK_BYTES = 1 << 12
# zipfile unpacks all the bzip2 that it reads, and fifty bytes of that can be fifty megabytes.
_BZIP2_BYTES = 64

_TAR_FILES = (tarfile.REGTYPE, tarfile.AREGTYPE, tarfile.CONTTYPE)
_TAR_LONG_NAMES = (tarfile.GNUTYPE_LONGNAME, tarfile.XHDTYPE)
_TAR_WITHOUT_DATA = (tarfile.DIRTYPE, tarfile.LNKTYPE, tarfile.SYMTYPE)
_PAX_PATH = re.compile(rb"^\d+ path=(.*)$", re.MULTILINE)
_LONGEST_NAME = 1000


class Budget:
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
            self.left -= len(block)
            # Once overspent, it stays so: each further member would cost another block.
            self.check(0)
            yield block


def is_archive(start: bytes) -> bool:
    """A tar archive is known only by its first 512 bytes."""
    return start.startswith((ZIP, _GZIP)) or _tar_header(start[: tarfile.BLOCKSIZE]) is not None


def unpack(name: str, blocks: Iterator[bytes], budget: Budget, depth: int = 0) -> Iterator[Stream]:
    """The blocks themselves as one stream, unless they are an archive."""
    try:
        first = next(blocks, b"")
        blocks = chain([first], blocks)
        if not is_archive(first):
            yield Stream(name, blocks)
        elif depth >= limits.ARCHIVE_DEPTH:
            raise RefusedError(f"is nested past the limit of {limits.ARCHIVE_DEPTH} archives")
        elif first.startswith(ZIP):
            # Its list of members is at its end.
            with tempfile.SpooledTemporaryFile(16 * BLOCK_BYTES) as packed:
                for block in blocks:
                    packed.write(block)
                yield from zip_members(name, packed, budget, depth + 1)
        elif first.startswith(_GZIP):
            with gzip.GzipFile(fileobj=BlockFile(blocks), mode="rb") as inner:
                unpacked = budget.spend(blocks_of(inner.read1, _UNPACK_BYTES))
                yield from unpack(name, unpacked, budget, depth + 1)
        else:
            yield from _tar_members(name, BlockFile(blocks), budget, depth + 1)
    except RefusedError as error:
        yield refused(name, str(error))
    except OSError as error:
        yield refused(name, f"cannot be unpacked: {cause_of(error)}")


def zip_members(name: str, file: IO[bytes], budget: Budget, depth: int = 1) -> Iterator[Stream]:
    try:
        archive = zipfile.ZipFile(file)
        budget.check(sum(member.file_size for member in archive.infolist()))
    except RefusedError as error:
        yield refused(name, str(error))
        return
    except Exception as error:
        yield refused(name, f"is a damaged archive: {cause_of(error)}")
        return
    with archive:
        for member in sorted(archive.infolist(), key=lambda member: member.filename):
            if member.filename.endswith("/"):
                continue
            inner_name = _within(name, member.filename)
            try:
                budget.check(0)
                inner = archive.open(member)
            except RefusedError as error:
                yield refused(name, str(error))
                return
            except Exception as error:
                cause = "it needs a password" if member.flag_bits & 1 else cause_of(error)
                yield refused(inner_name, f"cannot be unpacked: {cause}")
                continue
            step = _BZIP2_BYTES if member.compress_type == zipfile.ZIP_BZIP2 else _UNPACK_BYTES
            inner.MIN_READ_SIZE = step  # type: ignore[attr-defined]
            with inner:
                unpacked = budget.spend(blocks_of(inner.read, step))
                yield from unpack(inner_name, unpacked, budget, depth)


def _tar_members(name: str, file: BlockFile, budget: Budget, depth: int) -> Iterator[Stream]:
    """TarFile would take damage for the end, and read extended headers of any size into memory."""
    long_name, is_closed = "", False
    while block := file.read(tarfile.BLOCKSIZE):
        # Empty blocks close an archive, and another may be joined on.
        if is_closed := not block.strip(b"\0"):
            continue
        header = _tar_header(block)
        if header is None:
            raise RefusedError("is a damaged archive: a member's header cannot be read")
        data = _TarData(file, 0 if header.type in _TAR_WITHOUT_DATA else header.size)
        if header.type in _TAR_LONG_NAMES:
            long_name = _long_name(header, data.read(BLOCK_BYTES)) or long_name
        else:
            inner_name, long_name = _within(name, long_name or header.name), ""
            if header.type in _TAR_FILES:
                yield from unpack(inner_name, blocks_of(data.read), budget, depth)
            elif header.type == tarfile.GNUTYPE_SPARSE:
                yield refused(inner_name, "cannot be unpacked: it is a sparse file")
            if data.has_failed:
                return  # The member has said why.
        data.skip_the_rest()
    if not is_closed:
        raise RefusedError("cannot be read to its end: the archive breaks off")


class _TarData:
    """What follows a member's header."""

    def __init__(self, file: BlockFile, size: int) -> None:
        self._file, self._left, self._padding = file, size, -size % tarfile.BLOCKSIZE
        self.has_failed = False

    def read(self, most: int) -> bytes:
        if not self._left:
            return b""
        self.has_failed = True
        data = self._file.read(min(most, self._left))
        if not data:
            raise RefusedError("cannot be read to its end: the archive breaks off")
        self._left, self.has_failed = self._left - len(data), False
        return data

    def skip_the_rest(self) -> None:
        self._left += self._padding
        while self.read(BLOCK_BYTES):
            pass


def _tar_header(block: bytes) -> tarfile.TarInfo | None:
    try:
        header = tarfile.TarInfo.frombuf(block, "utf-8", "replace")
    except tarfile.HeaderError:
        return None
    return header if header.size >= 0 else None


def _long_name(header: tarfile.TarInfo, data: bytes) -> str:
    if header.type == tarfile.XHDTYPE:
        data = path[1] if (path := _PAX_PATH.search(data)) else b""
    return data.partition(b"\0")[0].decode("utf-8", "replace")


def _within(archive: str, member: str) -> str:
    """Every hand carries its file's name, so a long one would multiply the input."""
    return f"{archive}/{member.removeprefix('./')[-_LONGEST_NAME:]}"
