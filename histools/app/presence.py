"""Whether a store is open in the app already, and at which address."""

import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout
from platformdirs import user_cache_path

from histools.app.key import Key, file_name


class Presence:
    """The lock ends with its process, so that a crash leaves no address to be believed.

    The address holds the key. It is kept among the user's own files, since a store may be shared.
    """

    def __init__(self, store: Path) -> None:
        self.key = Key(store)
        # On Windows, histools' own cache folder would lie inside the default store.
        self._folder = user_cache_path("histools-app", appauthor=False)
        paths = (self._folder / file_name(store, kind) for kind in ("address", "log", "lock"))
        self._address, self.log, lock = paths
        self._lock = FileLock(lock, timeout=0)

    @contextmanager
    def claimed(self) -> Iterator[bool]:
        """False if another process has the store open. Where that cannot be told, none has."""
        with ExitStack() as held:
            is_first = True
            try:
                self._folder.mkdir(0o700, parents=True, exist_ok=True)
                held.enter_context(self._lock)
                self._forget()
                held.callback(self._forget)
            except OSError as error:
                is_first = not isinstance(error, Timeout)
            yield is_first

    def announce(self, address: str) -> None:
        if self._lock.is_locked:
            with suppress(OSError):
                self._address.write_text(f"{address}\n", encoding="utf-8")

    def address(self) -> str | None:
        """Of the other process. None while that is starting."""
        with suppress(OSError):
            address, is_whole, _ = self._address.read_text(encoding="utf-8").partition("\n")
            if self.key.lasts:  # It may have been renewed since.
                address = re.sub(r"[\w-]+(?=/$)", self.key.value, address)
            return address if is_whole else None
        return None

    def _forget(self) -> None:
        with suppress(OSError):
            self._address.unlink()
