"""The pages put together, with what they all share: files, errors, and waiting."""

from collections.abc import Iterable
from pathlib import Path
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment
from wsgiref.util import shift_path_info

from flask import Flask, Response, redirect, request, send_from_directory, url_for
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException

from histools.app.chips import plainly
from histools.app.context import OWN_ROOM, PLAY, ROOM, at_play, choice, here, render, room
from histools.app.jobs import NotYetError
from histools.app.pages import (
    backups,
    checks,
    edits,
    equity,
    filters,
    habits,
    hand,
    hands,
    home,
    launcher,
    notes,
    players,
    practice,
    results,
    review,
    search,
    sources,
    spots,
    you,
)
from histools.app.remarks import excerpt, explained
from histools.app.room import Room
from histools.core.errors import HistoolsError
from histools.odds.ranges import picks
from histools.present.pages import STATIC, environment
from histools.query.builder import condition
from histools.store.readings import label

_PAGES = (
    *(home, results, hands, hand, review, habits, notes, spots, players),
    *(equity, checks, you, sources, backups, launcher, filters, edits, search),
    *practice.MODULES,
)
_FILTERS = (explained, excerpt, label, plainly)
_OWN_FILES = Path(__file__).parent / "static"
# Windows may have others registered, under which a browser would not use the files.
_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_NEED_NO_HANDS = (
    *(None, "sources", "equity", "running", "you", "backups"),
    *(name for name in practice.BLUEPRINTS if name != "drills"),
)
# What has nothing to give but advice, by blueprint or endpoint, with the name of its view.
_ADVICE = {"review": "Review", "habits": "Review", "equity": "Equity", "hand.odds": "Review"}
_ADVICE |= {name: "Practice" for name in practice.BLUEPRINTS if name != "evening"}
_SAMPLES = "samples"
# Room for the longest note twice over, in any alphabet, and for a folder of dropped files.
_LIMITS = {"MAX_FORM_MEMORY_SIZE": 4_000_000, "MAX_FORM_PARTS": 100_000}
_HTTP_ERRORS = {
    404: "There is no page at this address.",
    413: "That is too much to send at once. Follow the folder instead.",
    500: "This page failed, through a fault of histools' own. Its window or log tells more.",
}


def make_site(own: Room) -> WSGIApplication:
    """The samples have the same pages, under an address of their own."""
    app = _make_app()

    def site(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        environ["histools.root"] = environ["SCRIPT_NAME"]
        environ[ROOM] = environ[OWN_ROOM] = own
        environ[PLAY] = own.lookout.play()
        if f"{environ['PATH_INFO']}/".startswith(f"/{_SAMPLES}/"):
            shift_path_info(environ)
            environ[ROOM] = own.samples()
        # Before any question is asked, so that a page never takes itself for newer than it is.
        environ["histools.hands"] = environ[ROOM].hands_state()
        return app(environ, start_response)

    return site


def _make_app() -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config.update(_LIMITS)
    for module in _PAGES:
        app.register_blueprint(module.pages)
    app.add_url_rule("/static/<name>", "static", _static)
    app.before_request(_during_play)
    app.before_request(_without_hands)
    app.after_request(_finish)
    app.register_error_handler(NotYetError, _waiting)
    app.register_error_handler(HistoolsError, _refused)
    app.register_error_handler(HTTPException, _failed)

    templates = environment("histools.app")
    templates.globals.update(
        request=request,
        url_for=url_for,
        room=room,
        choice=choice,
        condition=condition,
        here=here,
        at_play=at_play,
        practice_views=practice.BLUEPRINTS,
        menus=filters.menus,
        picks=picks,
        shortcut=launcher.shortcut,
    )
    templates.filters.update({show.__name__: show for show in _FILTERS})
    return app


def _static(name: str) -> Response:
    folder = STATIC if name.startswith(("histools", "replayer")) else _OWN_FILES
    return send_from_directory(folder, name, mimetype=_TYPES.get(Path(name).suffix))


def _during_play() -> ResponseReturnValue | None:
    view = _ADVICE.get(request.endpoint or "") or _ADVICE.get(request.blueprint or "")
    return render("resting.html", view=view) if view and at_play() else None


def _without_hands() -> ResponseReturnValue | None:
    has_hands = room().follower.is_importing() or room().hands_state()
    if has_hands or request.blueprint in _NEED_NO_HANDS:
        return None
    if request.endpoint == "home.overview":
        return redirect(url_for("sources.overview"))
    return render("no_hands.html")


def _finish(response: Response) -> Response:
    room().writes += request.method == "POST" and request.blueprint not in practice.BLUEPRINTS
    # An address outlives an update of histools, so a kept file is asked about each time.
    is_file = request.endpoint == "static"
    response.headers["Cache-Control"] = "private, no-cache" if is_file else "no-store"
    return response


def _waiting(error: NotYetError) -> ResponseReturnValue:
    return render("waiting.html", meter=error.meter), 202, {"Retry-After": "1"}


def _refused(error: HistoolsError) -> ResponseReturnValue:
    return render("error.html", error=error), 400


def _failed(error: HTTPException) -> ResponseReturnValue:
    code = error.code or 500
    message = _HTTP_ERRORS.get(code, "This address is incomplete.")
    return render("error.html", error=HistoolsError(message)), code
