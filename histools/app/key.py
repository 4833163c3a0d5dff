"""The secret with which a store's addresses begin. It lasts, so that a bookmark does."""

import hmac
import os
import re
import secrets
from contextlib import suppress
from pathlib import Path

from platformdirs import user_state_path
from xxhash import xxh64_hexdigest

from histools.core.errors import HistoolsError
from histools.core.files import rename

_KEPT = re.compile(r"([\w-]{22}) (\d{1,5})\n", re.ASCII)


def file_name(store: Path, kind: str) -> str:
    return f"{xxh64_hexdigest(os.fsencode(store.resolve()))}.{kind}"


class Key:
    """It is kept among the user's own files, since a store may be shared.

    Without a store, or where it cannot be kept, it lasts for one run.
    """

    def __init__(self, store: Path | None = None) -> None:
        # On Windows, histools' own folder would be the default store.
        folder = user_state_path("histools-app", appauthor=False)
        self._path = store and folder / file_name(store, "key")
        self._value = secrets.token_urlsafe(16)
        # Where the store was first served, which is the other half of a bookmark. 0 until then.
        self.port = 0
        self._read()

    @property
    def value(self) -> str:
        """Read each time, since another process may have renewed it."""
        self._read()
        return self._value

    @property
    def lasts(self) -> bool:
        return self._read()

    def keep(self, port: int) -> None:
        if not self.lasts or (port and not self.port):
            with suppress(OSError):
                self._write(self._value, self.port or port)

    def renew(self) -> None:
        """Every address with the old one stops working at once."""
        value, lasted = secrets.token_urlsafe(16), self.lasts
        try:
            self._write(value, self.port)
        except OSError as error:
            if lasted:
                raise HistoolsError(f"Cannot write {self._path}: {error.strerror}.") from None
        self._value = value

    def proof(self, words: str) -> str:
        """Shows that one has the key, without giving it away."""
        return hmac.new(self.value.encode(), words.encode(), "sha256").hexdigest()

    def _read(self) -> bool:
        """One that others could have read is no secret, and is passed over."""
        with suppress(OSError, UnicodeError):
            is_private = self._path and (os.name == "nt" or not self._path.stat().st_mode & 0o077)
            if (
                self._path
                and is_private
                and (kept := _KEPT.fullmatch(self._path.read_text("ascii")))
            ):
                self._value, self.port = kept[1], int(kept[2]) % 2**16
                return True
        return False

    def _write(self, value: str, port: int) -> None:
        if self._path:
            self._path.parent.mkdir(0o700, parents=True, exist_ok=True)
            draft = self._path.with_suffix(f".{secrets.token_hex(4)}")
            draft.touch(0o600, exist_ok=False)
            draft.write_text(f"{value} {port}\n", "ascii")
            rename(draft, self._path)
