"""Standard output and standard error, which may be full or closed at any moment."""

import errno
import io
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from typing import IO, Any, TextIO, cast

from histools.cli.render.terminal import remark


class OutputError(Exception):
    """Not an OSError, so that nothing on the way takes it for a fault of its own file."""

    def __init__(self, cause: OSError) -> None:
        super().__init__(cause.strerror or str(cause))
        # Windows reports a pipe that nobody reads any more as an invalid argument.
        self.is_pipe_closed = cause.errno in (errno.EPIPE, errno.EINVAL, errno.ECONNRESET)


class _Guarded:
    """A stream whose failure raises OutputError, or if it is not vital, nothing."""

    def __init__(self, stream: IO[Any], *, is_vital: bool) -> None:
        self._stream, self._is_vital = stream, is_vital
        self.failure: OutputError | None = None

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    @property
    def buffer(self) -> "_Guarded":
        return _Guarded(cast(TextIO, self._stream).buffer, is_vital=self._is_vital)

    def write(self, text: Any) -> int:
        self._attempt(self._stream.write, text)
        return len(text)

    def writelines(self, lines: Iterable[Any]) -> None:
        for line in lines:
            self.write(line)

    def flush(self) -> None:
        self._attempt(self._stream.flush)

    def _attempt(self, action: Callable[..., object], *arguments: object) -> None:
        try:
            action(*arguments)
        except OSError as error:
            self.failure = OutputError(error)
            # What is left in the buffer would fail once more as Python exits.
            with suppress(OSError, ValueError), open(os.devnull, "wb") as nowhere:  # noqa: PTH123
                os.dup2(nowhere.fileno(), self._stream.fileno())
        # Raised anew each time, as click tries a stream out and ignores what that raises.
        if self.failure and self._is_vital:
            raise self.failure


def _guarded(stream: TextIO | None, *, is_vital: bool) -> TextIO:
    # Windows would otherwise write a pipe in its code page, and fail on other letters.
    if isinstance(stream, io.TextIOWrapper):
        stream.reconfigure(encoding="utf-8", errors="replace")
    return cast(TextIO, _Guarded(_Nowhere() if stream is None else stream, is_vital=is_vital))


class _Nowhere(io.StringIO):
    """Stands in for a stream that was closed before the program began."""

    def write(self, text: str) -> int:
        return super().write(text[:0])


@contextmanager
def guarded_output() -> Iterator[None]:
    """Raises OutputError if results cannot be written. Work goes on if only remarks cannot."""
    with (
        redirect_stderr(_guarded(sys.stderr, is_vital=False)) as remarks,
        redirect_stdout(_guarded(sys.stdout, is_vital=True)) as results,
    ):
        try:
            try:
                yield
            finally:
                results.flush()
        except OutputError as error:
            if not error.is_pipe_closed:
                remark(f"Error: Cannot write the output: {error}.")
            raise
        finally:
            remarks.flush()
