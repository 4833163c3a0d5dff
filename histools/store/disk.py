"""Reading a file that another program may hold, and writing one so that it outlasts a power cut."""

import os
import sys
import time
from contextlib import suppress
from pathlib import Path

from histools.core.errors import HistoolsError
from histools.core.files import PAUSES

if sys.platform != "win32":
    import fcntl


def read_file(path: Path) -> bytes | None:
    """None if there is no such file. Backup programs and virus scanners hold one for a moment.

    It is read at once, since on Windows an open file keeps its folder from being renamed.
    """
    pauses = iter(PAUSES)
    while True:
        try:
            return path.read_bytes()
        except (FileNotFoundError, NotADirectoryError, IsADirectoryError):
            return None
        except OSError as error:
            if (pause := next(pauses, None)) is None:
                raise HistoolsError(_why_unread(path, error)) from None
            time.sleep(pause)


def _why_unread(path: Path, error: OSError) -> str:
    if isinstance(error, PermissionError | BlockingIOError):
        return (
            f"{path} is in use by another program, such as a backup or a virus scanner, or you "
            "may not read it. Try again in a moment."
        )
    return f"{path} cannot be read now: {error.strerror}. Check its disk, and try again."


def write_file(path: Path, data: bytes) -> None:
    with path.open("wb") as file:
        file.write(data)
        file.flush()
        sync(file.fileno())


def sync_folder(folder: Path) -> None:
    # Windows cannot open a folder, and orders its renames without being asked.
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            sync(descriptor)
        finally:
            os.close(descriptor)


def sync(descriptor: int) -> None:
    if sys.platform == "darwin":
        # There fsync stops at the drive's own cache. Network shares offer nothing better.
        with suppress(OSError):
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
    os.fsync(descriptor)
