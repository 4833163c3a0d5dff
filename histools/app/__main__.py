"""``python -m histools.app [STORE]`` is what a shortcut runs, so it must stay as it is.

It has no window: it tells the browser where to go, and writes anything else to a log.
"""

import logging
import sys
import time
import webbrowser
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from histools.app.presence import Presence
from histools.app.server import Server
from histools.core.errors import HistoolsError
from histools.store.store import default_folder

_PAUSE_SECONDS = 0.25


def launch(store: Path | None = None) -> None:
    """A second double-click opens the histools that is running."""
    store = store or default_folder()
    presence = Presence(store)
    while True:
        with presence.claimed() as is_first:
            if is_first:
                return _serve(store, presence)
        if address := presence.address():
            webbrowser.open(address)
            return None
        time.sleep(_PAUSE_SECONDS)


def _serve(store: Path, presence: Presence) -> None:
    with suppress(OSError):
        logging.basicConfig(filename=presence.log, filemode="w", encoding="utf-8", force=True)
    try:
        server = Server(None, None, presence.key)
        presence.announce(server.address)
        server.open_browser()
        with ThreadPoolExecutor(1) as background:
            serving = background.submit(server.run)
            try:
                _open(store, server)
                serving.result()
            finally:
                server.stop()
    except Exception as error:
        is_a_fault = not isinstance(error, HistoolsError)
        logging.error("histools could not run. %s", error, exc_info=is_a_fault)
        webbrowser.open(presence.log.as_uri())
        sys.exit(2)


def _open(store: Path, server: Server) -> None:
    """These take seconds to load, and the browser shows the lobby meanwhile."""
    from histools.app.room import Room
    from histools.migrations.gate import up_to_date

    server.open_room(lambda display: Room(up_to_date(store, display=display, jobs=None)))


if __name__ == "__main__":
    if len(sys.argv) > 2:
        sys.exit("This is for shortcuts. Run 'histools serve' instead.")
    launch(*map(Path, sys.argv[1:]))
