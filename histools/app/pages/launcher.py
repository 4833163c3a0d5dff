"""Quitting, and the shortcut and the bookmark that open the app again."""

from flask import Blueprint, make_response, redirect, request, url_for
from flask.typing import ResponseReturnValue

from histools.app.context import OWN_ROOM, render
from histools.app.guard import KEY
from histools.app.room import Room
from histools.app.shortcut import Shortcut, StartMenuEntry, is_installed

pages = Blueprint("running", __name__)


def own_room() -> Room:
    """The user's, even among the samples."""
    found: Room = request.environ[OWN_ROOM]
    return found


def shortcut() -> Shortcut | StartMenuEntry:
    return StartMenuEntry() if is_installed() else Shortcut(own_room().home.place)


@pages.get("/start-and-stop")
def overview() -> ResponseReturnValue:
    is_importing, key = own_room().follower.is_importing(), request.environ.get(KEY)
    return render("running.html", is_importing=is_importing, key=key)


@pages.post("/key")
def renew_key() -> ResponseReturnValue:
    key = request.environ[KEY]
    old = key.value
    key.renew()
    return redirect(url_for(".overview", renewed="yes").replace(old, key.value, 1), 303)


@pages.post("/shortcut")
def make_shortcut() -> ResponseReturnValue:
    shortcut().make()
    return redirect(url_for(".overview"), 303)


@pages.post("/shortcut/remove")
def remove_shortcut() -> ResponseReturnValue:
    shortcut().remove()
    return redirect(url_for(".overview"), 303)


@pages.post("/quit")
def stop() -> ResponseReturnValue:
    response = make_response(render("stopped.html"))
    response.call_on_close(own_room().leaving.set)
    return response
