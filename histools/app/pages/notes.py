"""The hands that the user has noted, and sending some of them to somebody else."""

from collections import Counter
from collections.abc import Collection

from flask import Blueprint, Response, request
from flask.typing import ResponseReturnValue

from histools.app import jobs
from histools.app.context import PAGE_ROWS, Paging, at_play, patient, render, room
from histools.core.errors import HistoolsError
from histools.core.text import counted
from histools.present.frames import caption
from histools.report.coach_file import Noted, shared_page, shared_text
from histools.store import readings

pages = Blueprint("notes", __name__)


def _found(labels: Collection[str]) -> dict[str, Noted]:
    """Those that can be replayed, the newest first."""
    written, found = room().notes.hands(), []
    for key, replay in readings.find_stored(room().store, labels):
        if replay.dealt_in:
            note, time = written.get(key), replay.hand.time
            noted = Noted(replay, note.text, note.tags) if note else Noted(replay)
            found.append((time.isoformat() if time else "", readings.label(key), noted))
    return {label: noted for _, label, noted in sorted(found, key=lambda f: f[:2], reverse=True)}


def _tagged() -> list[str]:
    tag, written = request.args.get("tag"), room().notes.hands()
    return [readings.label(key) for key, note in written.items() if not tag or tag in note.tags]


@pages.get("/notes")
@patient
def listing() -> ResponseReturnValue:
    labels = _tagged()
    found = _found(labels)
    page = Paging.of(len(found))
    tags = Counter(tag for note in room().notes.hands().values() for tag in note.tags)
    return render(
        "notes.html",
        rows=list(found.items())[page.rows],
        page=page,
        tags=sorted(tags.items()),
        not_here=len(labels) - len(found),
        caption=caption,
    )


def stops() -> list[dict[str, object]]:
    return [{"label": label, "at": place} for place, label in enumerate(_found(_tagged()))]


def _to_share() -> list[Noted]:
    labels = list(dict.fromkeys(request.args.getlist("hand")))
    if not 0 < len(labels) <= PAGE_ROWS:
        raise HistoolsError(f"Tick the hands to send: at least one, and at most {PAGE_ROWS}.")
    found = _found(labels)
    if gone := sum(label not in found for label in labels):
        raise HistoolsError(f"{counted(gone, 'hand')} of these cannot be found or replayed.")
    return [found[label] for label in labels]


@patient
def _page() -> str:
    return shared_page(
        _to_share(),
        room().view(),
        hide_names="hide_names" in request.args,
        during_play=bool(at_play()),
        display=jobs.display,
    )


@pages.get("/share/page")
def share_page() -> ResponseReturnValue:
    return Response(_page(), headers={"Content-Disposition": "attachment; filename=hands.html"})


@pages.get("/share/text")
def share_text() -> ResponseReturnValue:
    return Response(shared_text(_to_share(), room().view()), mimetype="text/plain")
