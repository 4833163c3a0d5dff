"""``python -m histools.app STORE`` is what a shortcut runs, so it must stay as it is.

It has no window: it tells the browser where to go, and writes anything else to a log.
"""

import logging
import sys
import time
import webbrowser
from contextlib import suppress
from pathlib import Path

from histools.app.presence import Presence
from histools.core.errors import HistoolsError

_PAUSE_SECONDS = 0.25


def launch(store: Path) -> None:
    """A second double-click opens the histools that is running."""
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
        from histools.app.room import Room
        from histools.app.server import USUAL_PORT, Server
        from histools.migrations.gate import up_to_date

        server = Server(None, USUAL_PORT)
        server.open_room(lambda display: Room(up_to_date(store, display=display, jobs=None)))
        presence.announce(server.address)
        server.open_browser()
        server.run()
    except Exception as error:
        is_a_fault = not isinstance(error, HistoolsError)
        logging.error("histools could not run. %s", error, exc_info=is_a_fault)
        webbrowser.open(presence.log.as_uri())
        sys.exit(2)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit("This is for shortcuts. Run 'histools serve' instead.")
    launch(Path(sys.argv[1]))
