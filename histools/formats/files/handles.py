"""Opening a file that a poker client may be using."""

import os
import sys
from io import BufferedReader

_GENERIC_READ = 0x80000000
_SHARE_READ_WRITE_DELETE = 0x1 | 0x2 | 0x4
_OPEN_EXISTING = 3


def open_shared(path: str) -> BufferedReader:
    """For reading. Its owner can go on writing to it, and can rename or delete it."""
    return open(path, "rb", opener=_open_on_windows if sys.platform == "win32" else None)


def _open_on_windows(path: str, flags: int) -> int:
    """Python's own way forbids others to rename or delete the file while it is open."""
    if sys.platform == "win32":  # Asked again for the type checker.
        import ctypes
        import msvcrt
        from ctypes import wintypes

        create_file = ctypes.WinDLL("kernel32").CreateFileW
        create_file.restype = wintypes.HANDLE
        access, sharing = wintypes.DWORD(_GENERIC_READ), wintypes.DWORD(_SHARE_READ_WRITE_DELETE)
        handle = create_file(path, access, sharing, None, _OPEN_EXISTING, 0, None)
        if handle != wintypes.HANDLE(-1).value:
            return msvcrt.open_osfhandle(handle, flags)
    # This fails too, as a rule, and then with the usual error.
    return os.open(path, flags)
