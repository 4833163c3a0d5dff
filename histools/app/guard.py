"""Letting in the user's own browser, and nobody else.

The key is the first part of every path. A cookie would not do: a browser sends one to every port
of 127.0.0.1, and so to any other program that listens there.

Once histools has stopped, another program may have its port. So an open tab knocks before it sends
the key again: each side proves that it has the key, and neither gives it away.
"""

import re
import secrets
from collections.abc import Iterable
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment
from wsgiref.util import shift_path_info

from histools.app.bare_page import bare_page
from histools.app.key import Key

HOST = "127.0.0.1"
KEY = "histools.key"
_KNOCK = re.compile(r"/knock/([0-9a-f-]{36})/([0-9a-f]{64})")

_HEADERS = [
    (
        "Content-Security-Policy",
        "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; "
        "img-src 'self' data:; connect-src 'self'; form-action 'self'; base-uri 'none'; "
        "frame-ancestors 'none'",
    ),
    # With no-referrer, a browser would hide the origin of the app's own forms too.
    ("Referrer-Policy", "same-origin"),
    ("X-Content-Type-Options", "nosniff"),
    ("Cross-Origin-Opener-Policy", "same-origin"),
    ("Cross-Origin-Resource-Policy", "same-origin"),
]


class Guard:
    def __init__(self, app: WSGIApplication, key: Key) -> None:
        self._app, self._key = app, key

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        def start(status: str, headers: list[tuple[str, str]], *error: Any) -> Any:
            return start_response(status, [*headers, *_HEADERS], *error)

        reason = self._objection(environ)
        if not reason and (answer := self._answer_to_knock(environ)):
            start("200 OK", [("Content-Type", "text/plain"), ("Cache-Control", "no-store")])
            return [answer.encode()]
        if reason := reason or self._without_key(environ):
            start("403 Forbidden", [("Content-Type", "text/html; charset=utf-8")])
            return [bare_page("This address does not open histools", f"<p>{reason}</p>")]
        environ[KEY] = self._key
        return self._app(environ, start)

    def _objection(self, environ: WSGIEnvironment) -> str | None:
        host, port = environ.get("HTTP_HOST", "").lower(), environ["SERVER_PORT"]
        if host.removesuffix(f":{port}") not in (HOST, "localhost"):
            return f"It answers only as {HOST} or localhost."
        is_own = environ.get("HTTP_SEC_FETCH_SITE", "none") in ("none", "same-origin")
        if not is_own or environ.get("HTTP_ORIGIN", f"http://{host}") != f"http://{host}":
            return "Another site led here. Paste the address into the address bar instead."
        return None

    def _answer_to_knock(self, environ: WSGIEnvironment) -> str | None:
        """Both proofs name the port, so that a program on another cannot pass them along."""
        if knock := _KNOCK.fullmatch(environ["PATH_INFO"]):
            words = f"{environ['SERVER_PORT']} {knock[1]}"
            if secrets.compare_digest(knock[2], self._key.proof(f"tab {words}")):
                return self._key.proof(f"app {words}")
        return None

    def _without_key(self, environ: WSGIEnvironment) -> str | None:
        """Takes the key off the path."""
        given = shift_path_info(environ) or ""
        if secrets.compare_digest(given.encode("latin-1", "replace"), self._key.value.encode()):
            return None
        return (
            "Its key is missing, has been renewed, or is that of another store. Start histools as "
            "you usually do, and bookmark the page that it opens: that address will go on working. "
            "Your hands and notes are safe."
        )
