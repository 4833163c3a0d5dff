"""Listening on this computer alone, on whichever port is free.

It loads no data library until it has a room, so that a double-click shows a page at once.
"""

import logging
import socket
import sys
import threading
import webbrowser
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from waitress import wasyncore
from waitress.server import create_server

from histools.app.guard import HOST, Guard
from histools.app.key import Key
from histools.app.lobby import Lobby
from histools.core.progress import ProgressDisplay

if TYPE_CHECKING:
    from histools.app.room import Room

USUAL_PORT = 7707
_THREADS = 12


class Server:
    def __init__(self, room: "Room | None", port: int | None = 0, key: Key | None = None) -> None:
        """It listens from here on, and answers once it runs. The room can be opened later.

        With None for a port, it takes the one on which this key was first served.
        """
        key = self._key = key or Key()
        self.wanted_port = (key.port or USUAL_PORT) if port is None else port
        listener = _listen(self.wanted_port)
        self.port: int = listener.getsockname()[1]
        key.keep(self.port if port is None else 0)
        self._lobby, self._room, self._stopped = Lobby(), room, threading.Event()
        self._failure: Exception | None = None
        if room:
            self._lobby.lead_to(room)
        self._channels: dict[int, socket.socket] = {}
        # That requests wait their turn is nothing for a player to read about.
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        self._waitress = create_server(
            Guard(self._lobby, key), self._channels, sockets=[listener], threads=_THREADS
        )

    @property
    def address(self) -> str:
        return f"http://{HOST}:{self.port}/{self._key.value}/"

    def open_room(self, opening: Callable[[ProgressDisplay], "Room"]) -> None:
        """In the background, while visitors see how far it is. A failure ends ``run``."""

        def work() -> None:
            try:
                self._room = opening(self._lobby.meter.display)
                self._lobby.lead_to(self._room)
            except Exception as error:
                self._failure = error
                self.stop()

        threading.Thread(target=work, daemon=True).start()

    def open_browser(self) -> None:
        # Some browsers do not return until they are closed.
        threading.Thread(target=webbrowser.open, args=[self.address], daemon=True).start()

    def run(self) -> None:
        """Until Ctrl-C, Quit or ``stop``."""
        try:
            while not (self._stopped.is_set() or (self._room and self._room.leaving.is_set())):
                wasyncore.loop(timeout=0.25, map=self._channels, count=1)
        finally:
            self._waitress.task_dispatcher.shutdown()
            wasyncore.close_all(self._channels)
            if self._room:
                self._room.close()
        if self._failure:
            raise self._failure

    def stop(self) -> None:
        self._stopped.set()


def _listen(port: int) -> socket.socket:
    with suppress(OSError):
        return _bound(port)
    return _bound(0)


def _bound(port: int) -> socket.socket:
    listener = socket.socket()
    try:
        # On Windows, SO_REUSEADDR would let two programs share the port.
        if sys.platform == "win32":
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_EXCLUSIVEADDRUSE, 1)
        else:
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind((HOST, port))
        listener.listen()
    except OSError:
        listener.close()
        raise
    return listener
