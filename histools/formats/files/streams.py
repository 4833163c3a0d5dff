"""A file's bytes, a block at a time."""

import io
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

BLOCK_BYTES = 1 << 19


class RefusedError(Exception):
    """A file cannot be read, or not to its end. The message gives the cause."""


class Stream(NamedTuple):
    """A plain file, or one member of an archive. Reading ``blocks`` may raise RefusedError."""

    name: str
    blocks: Iterator[bytes]


def blocks_of(read: Callable[[int], bytes], step: int | None = None) -> Iterator[bytes]:
    """Reads ``step`` bytes at a time. All that came before a failure is given first."""
    block, refusal = bytearray(), None
    try:
        while piece := read(step or BLOCK_BYTES):
            block += piece
            if len(block) >= BLOCK_BYTES:
                yield bytes(block)
                block.clear()
    except RefusedError as error:
        refusal = error
    except Exception as error:
        # The unpacking libraries raise errors of a dozen kinds on damaged data.
        refusal = RefusedError(f"cannot be read to its end: {cause_of(error)}")
    if block:
        yield bytes(block)
    if refusal:
        raise refusal


class BlockFile(io.RawIOBase):
    """Blocks as a file again, for whatever unpacks them. A read is short only at the end."""

    def __init__(self, blocks: Iterator[bytes]) -> None:
        self._blocks = blocks
        self._rest = memoryview(b"")
        self._refusal: RefusedError | None = None

    def readinto(self, buffer: Any) -> int:
        filled = 0
        while filled < len(buffer) and (self._rest or self._take_block()):
            part = self._rest[: len(buffer) - filled]
            buffer[filled : filled + len(part)] = part
            self._rest, filled = self._rest[len(part) :], filled + len(part)
        if self._refusal and not filled:
            raise self._refusal
        return filled

    def _take_block(self) -> bool:
        try:
            self._rest = memoryview(next(self._blocks, b""))
        except RefusedError as error:
            self._refusal = error
        return bool(self._rest)


def refused(name: str, cause: str) -> Stream:
    def blocks() -> Iterator[bytes]:
        yield from ()
        raise RefusedError(cause)

    return Stream(name, blocks())


def cause_of(error: Exception) -> str:
    cause = getattr(error, "strerror", None) or str(error) or type(error).__name__
    return cause[:1].lower() + cause[1:]
