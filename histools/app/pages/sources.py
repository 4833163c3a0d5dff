"""The first run, and from then on where hands come from, and taking them out again."""

import os
import shutil
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from string import ascii_uppercase
from typing import TypeVar

from flask import Blueprint, jsonify, redirect, request, url_for
from flask.typing import ResponseReturnValue
from platformdirs import user_desktop_path, user_documents_path, user_downloads_path

from histools.app import uploads
from histools.app.context import Paging, at_play, render, room
from histools.app.pages import you
from histools.app.remarks import explained
from histools.app.room import PATIENCE_SECONDS
from histools.core.errors import HistoolsError
from histools.formats.files.decoder import check_encoding
from histools.formats.files.guesses import CODE_PAGES
from histools.formats.files.sources import find_sources
from histools.ingest.clients import usual_folders
from histools.ingest.follower import Change, Intake
from histools.store import inventory, removal
from histools.store.batch import SourceRecord
from histools.tables.reading_rows import SET_ASIDE

Answer = TypeVar("Answer")

pages = Blueprint("sources", __name__)

_MOST_FOLDERS = 300
_PLACES_PER_PAGE = 20
# A file that is taken out is listed as a whole, and not hand by hand.
_ONE_BY_ONE = [state for state in SET_ASIDE if state != "file-removed"]


@pages.get("/import")
def overview() -> ResponseReturnValue:
    here = room()
    follower, store = here.follower, here.store
    if follower.is_importing(0.5):
        return render("waiting.html", meter=here.importing), 202
    places = _listed(follower.paths, partial(inventory.places, store, follower.paths))
    return render(
        "sources.html",
        follower=follower,
        intake=follower.news if isinstance(follower.news, Intake) else None,
        change=follower.news if isinstance(follower.news, Change) else None,
        found=[folder for folder in usual_folders() if folder.path not in follower.paths],
        places=places,
        paging=Paging.of(len(places), _PLACES_PER_PAGE),
        set_aside=_set_aside(0).total,
        in_doubt=_listed("encodings", lambda: _in_doubt(store.sources())),
        code_pages=CODE_PAGES,
        who_are_you=you.question(),
    )


def _listed(question: object, work: Callable[[], Answer]) -> Answer:
    here = room()
    return here.jobs.answer(
        "Listing files", repr(question), here.hands_state(), work, PATIENCE_SECONDS
    )


def _set_aside(most: int) -> removal.Listing:
    return _listed(most, partial(removal.set_aside_readings, room().store, most, _ONE_BY_ONE))


def _in_doubt(records: dict[str, SourceRecord]) -> list[tuple[str, SourceRecord]]:
    """The files whose encoding was guessed, first those where a name depends on that."""
    guessed = [(origin, record) for origin, record in records.items() if record.guessed]
    return sorted(guessed, key=lambda each: (not each[1].guessed_names, -each[1].commit, each[0]))


@pages.get("/import/files")
def files() -> ResponseReturnValue:
    above = request.args["of"]
    found = _listed([above], partial(inventory.files_in, room().store, above))
    return render("files.html", above=above, files=found, paging=Paging.of(len(found)))


@pages.get("/import/set-aside")
def set_aside() -> ResponseReturnValue:
    paging = Paging.of(_set_aside(0).total)
    readings = _set_aside(paging.skip + paging.size).readings[paging.rows]
    hands = [(reading, removal.text_label(reading)) for reading in readings]
    return render("set_aside.html", hands=hands, paging=paging)


def _chosen() -> removal.Choice:
    form = request.form
    choice = removal.Choice(form.getlist("hand"), form.get("place") or None, form.getlist("file"))
    if not (choice.names or choice.has_place):
        raise HistoolsError("Choose a folder, a file or a hand first.")
    return choice


@pages.post("/import/take-out")
def take_out() -> ResponseReturnValue:
    room().take_out(_chosen())
    return redirect(url_for(".overview"), 303)


@pages.post("/import/bring-back")
def bring_back() -> ResponseReturnValue:
    room().follower.bring_back(_chosen())
    if paths := request.form.getlist("follow"):
        room().follow(paths, quietly=True)
    return redirect(url_for(".overview"), 303)


@pages.post("/import/encoding")
def choose_encoding() -> ResponseReturnValue:
    known = room().store.sources()
    if not (chosen := [origin for origin in request.form.getlist("file") if origin in known]):
        raise HistoolsError("Tick the files to read again first.")
    room().follower.decode(chosen, check_encoding(request.form["encoding"]))
    return redirect(url_for(".overview"), 303)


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
    scrap, dropped = Path(tempfile.mkdtemp(prefix="histools-")), {}
    try:
        dropped = uploads.receive(request.environ, scrap)
    except OSError as error:
        raise HistoolsError(f"The files could not be taken: {error.strerror}.") from None
    finally:
        if not dropped:
            shutil.rmtree(scrap, ignore_errors=True)
    if not dropped:
        raise HistoolsError("There are no files in that. Choose some files first.")
    room().follower.take(lambda: dropped, scrap)
    return redirect(url_for(".overview"), 303)


@pages.get("/pulse")
def pulse() -> ResponseReturnValue:
    """What an open page asks, to learn of new hands."""
    here = room()
    return jsonify(
        hands=here.hands_state(),
        notes=here.writes,
        importing=here.follower.is_importing(),
        share=here.importing.share,
        trouble=here.follower.trouble and explained(here.follower.trouble),
        gone=len(here.follower.gone()),
        play=str(at_play() or ""),
    )
