"""Listening on this computer alone, on whichever port is free."""

import logging
import secrets
import socket
import sys
import threading
import webbrowser
from contextlib import suppress

from waitress import wasyncore
from waitress.server import create_server

from histools.app.guard import HOST, Guard
from histools.app.room import Room
from histools.app.site import make_site

USUAL_PORT = 7707
_THREADS = 12


class Server:
    def __init__(self, room: Room, port: int = 0) -> None:
        """It listens from here on, and answers once it runs."""
        listener, key = _listen(port), secrets.token_urlsafe(16)
        self.port: int = listener.getsockname()[1]
        self.address = f"http://{HOST}:{self.port}/{key}/"
        self._room = room
        self._channels: dict[int, socket.socket] = {}
        # That requests wait their turn is nothing for a player to read about.
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        self._waitress = create_server(
            Guard(make_site(room), key), self._channels, sockets=[listener], threads=_THREADS
        )

    def open_browser(self) -> None:
        # Some browsers do not return until they are closed.
        threading.Thread(target=webbrowser.open, args=[self.address], daemon=True).start()

    def run(self) -> None:
        """Until Ctrl-C, Quit or ``stop``."""
        try:
            while not self._room.leaving.is_set():
                wasyncore.loop(timeout=0.25, map=self._channels, count=1)
        finally:
            self._waitress.task_dispatcher.shutdown()
            wasyncore.close_all(self._channels)
            self._room.close()

    def stop(self) -> None:
        self._room.leaving.set()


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
