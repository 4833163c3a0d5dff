"""The first run, and from then on where hands come from and who the user is."""

import os
import re
import sys
import tempfile
from pathlib import Path
from string import ascii_uppercase

from flask import Blueprint, jsonify, redirect, request, url_for
from flask.typing import ResponseReturnValue
from platformdirs import user_desktop_path, user_documents_path, user_downloads_path

from histools.app.context import render, room
from histools.errors import HistoolsError
from histools.formats.sources import find_sources
from histools.ingest.clients import usual_folders
from histools.notes import Name
from histools.study.people import candidates

pages = Blueprint("sources", __name__)

_UNSAFE_IN_A_NAME = re.compile(r'[\x00-\x1f<>:"/\\|?*]')
_LONGEST_NAME = 60
_MOST_FOLDERS = 300


@pages.get("/import")
def overview() -> ResponseReturnValue:
    here = room()
    if here.follower.is_importing(0.5):
        return render("waiting.html", meter=here.importing), 202
    return render(
        "sources.html",
        follower=here.follower,
        found=[folder for folder in usual_folders() if folder.path not in here.follower.paths],
        candidates=candidates(here.view()) if here.hands_state() else [],
        is_settled=any(note.me is not None for note in here.notes.players().values()),
    )


@pages.get("/import/browse")
def browse() -> ResponseReturnValue:
    """A browser does not tell a page where a folder is, so the server lists them."""
    folder = Path(request.args.get("path") or Path.home()).absolute()
    inside: list[Path] = []
    files: list[Path] = []
    problem = None
    try:
        for path in folder.iterdir():
            (inside if os.path.isdir(path) else files).append(path)  # noqa: PTH112 - never raises
    except (OSError, ValueError) as error:
        problem = f"This folder cannot be opened: {getattr(error, 'strerror', error)}."
    inside.sort(key=lambda path: (path.name.startswith("."), path.name.casefold()))
    return render(
        "browse.html",
        folder=folder,
        inside=inside[:_MOST_FOLDERS],
        more=len(inside[_MOST_FOLDERS:]),
        files=sorted((path.name for path in files), key=str.casefold),
        places=_places(),
        problem=problem,
    )


def _places() -> list[Path]:
    """Where people keep things. On Windows these may have moved into OneDrive."""
    usual = [Path.home(), user_desktop_path(), user_documents_path(), user_downloads_path()]
    if sys.platform == "win32":
        usual += [Path(f"{letter}:/") for letter in ascii_uppercase]
    return [path for path in dict.fromkeys(usual) if os.path.isdir(path)]  # noqa: PTH112


@pages.post("/import/follow")
def follow() -> ResponseReturnValue:
    # Windows puts quotes around a path that is copied.
    typed = [path.strip().strip('"') for path in request.form.getlist("path")]
    paths = [os.path.abspath(os.path.expanduser(path)) for path in typed if path]  # noqa: PTH100, PTH111 - these never raise
    if not paths:
        raise HistoolsError("Choose a folder first.")
    find_sources(path for path in paths if not os.path.isdir(path))  # noqa: PTH112
    for path in paths:
        if Path.home().is_relative_to(path) or room().home.folder.absolute().is_relative_to(path):
            raise HistoolsError(
                f"{path} holds far more than hand histories. Choose the folder that they are in."
            )
    room().follow(paths)
    return redirect(url_for(".overview"), 303)


@pages.post("/import/forget")
def forget() -> ResponseReturnValue:
    room().follow([request.form["path"]], wanted=False)
    return redirect(url_for(".overview"), 303)


@pages.post("/import/files")
def take_files() -> ResponseReturnValue:
    """The store keeps each hand's text, so the copies go once they are read."""
    uploads = [upload for upload in request.files.getlist("files") if upload.filename]
    if not uploads:
        raise HistoolsError("Choose some files first.")
    scrap, paths = Path(tempfile.mkdtemp(prefix="histools-")), []
    for place, upload in enumerate(uploads):
        name = _UNSAFE_IN_A_NAME.sub("_", upload.filename or "")[-_LONGEST_NAME:].strip(". ")
        # Each in a folder of its own, as two may have one name.
        path = scrap / str(place) / (name or "dropped")
        path.parent.mkdir()
        upload.save(path)
        paths.append(path)
    room().follower.take(lambda: paths, scrap)
    return redirect(url_for(".overview"), 303)


@pages.post("/import/you")
def confirm_you() -> ResponseReturnValue:
    mine = request.form.getlist("mine")
    for both in request.form.getlist("name"):
        site, _, player = both.partition(":")
        room().notes.set_me(Name(site, player), both in mine)
    return redirect(url_for("home.overview"), 303)


@pages.get("/pulse")
def pulse() -> ResponseReturnValue:
    """What an open page asks, to learn of new hands."""
    here = room()
    return jsonify(
        hands=here.hands_state(),
        notes=here.writes,
        importing=here.follower.is_importing(),
        share=here.importing.share,
        trouble=here.follower.trouble,
    )
