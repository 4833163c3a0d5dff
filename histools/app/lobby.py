"""What answers while the store is being opened, which takes minutes if it has to be upgraded."""

from collections.abc import Iterable
from threading import Event
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from histools.app.jobs import Meter
from histools.app.room import PATIENCE_SECONDS

_PAGE = """<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta name="color-scheme" content="light dark"><link rel="icon" href="data:,">
<meta http-equiv="refresh" content="1"><title>histools</title>
<main style="max-width: 32em; margin: 20vh auto; padding: 1em; font: 17px/1.5 system-ui">
<h1>{doing}</h1><progress aria-label="{doing}" style="width: 100%"{value}></progress>
<p>After an update of histools, this takes about as long as importing your hands did. The store is
also kept as it was. This page goes on by itself.</p></main></html>"""


class Lobby:
    def __init__(self) -> None:
        self.meter = Meter("Opening the store")
        self._site: WSGIApplication | None = None
        self._is_open = Event()

    def lead_to(self, site: WSGIApplication) -> None:
        self._site = site
        self._is_open.set()

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        self._is_open.wait(PATIENCE_SECONDS)
        if self._site:
            return self._site(environ, start_response)
        share = self.meter.share
        page = _PAGE.format(doing=self.meter.doing, value=f' value="{share:.3f}"' if share else "")
        headers = [("Content-Type", "text/html; charset=utf-8"), ("Cache-Control", "no-store")]
        start_response("202 Accepted", headers)
        return [page.encode()]
