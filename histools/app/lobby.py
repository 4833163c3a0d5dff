"""What answers while histools starts, which takes minutes if the store has to be upgraded."""

from collections.abc import Iterable
from threading import Event
from typing import TYPE_CHECKING
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from histools.app.bare_page import bare_page
from histools.app.jobs import Meter

if TYPE_CHECKING:
    from histools.app.room import Room

# How long a request waits for the room, before it gets this page instead.
PATIENCE_SECONDS = 0.3
_STARTING = "Starting histools"
_REFRESH = '<meta http-equiv="refresh" content="1">'
_UPGRADE = """After an update of histools, this takes about as long as importing your hands did.
The store is also kept as it was. """


class Lobby:
    def __init__(self) -> None:
        self.meter = Meter(_STARTING)
        self._site: WSGIApplication | None = None
        self._is_open = Event()

    def lead_to(self, room: "Room") -> None:
        from histools.app.site import make_site

        self._site = make_site(room)
        self._is_open.set()
        room.reviewer.start()

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        self._is_open.wait(PATIENCE_SECONDS)
        if self._site:
            return self._site(environ, start_response)
        doing, share = self.meter.doing, self.meter.share
        value = f' value="{share:.3f}"' if share else ""
        bar = f'<progress aria-label="{doing}" style="width: 100%"{value}></progress>'
        why = "" if doing == _STARTING else _UPGRADE
        headers = [("Content-Type", "text/html; charset=utf-8"), ("Cache-Control", "no-store")]
        start_response("202 Accepted", [*headers, ("X-Starting", "yes")])
        return [bare_page(doing, f"{bar}<p>{why}This page goes on by itself.</p>", _REFRESH)]
