"""One hand: its replay and odds, the user's note, and the way to its neighbours in a list."""

from collections import Counter
from collections.abc import Callable

from flask import Blueprint, jsonify, redirect, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.datastructures import MultiDict

from histools.app.citation import citation
from histools.app.context import at_play, here, patient, render, room
from histools.app.pages import checks, hands, notes, review
from histools.core.errors import HistoolsError
from histools.odds.ranges.patterns import parse_ranges
from histools.present.replayer import hand_data, step_at
from histools.query.view import View
from histools.referee.phrases import player_named
from histools.referee.result import Replay
from histools.store import readings
from histools.study.hand_odds import STYLES_TO_ASK, hand_odds
from histools.study.hands import find_hand
from histools.study.rakes import Rakes

pages = Blueprint("hand", __name__)

# For each list that a hand can be opened from: its page, and its hands as parts of an address.
_LISTS: dict[str, tuple[str, Callable[[], list[dict[str, object]]]]] = {
    "hands": ("hands.listing", hands.stops),
    "review": ("review.overview", review.stops),
    "notes": ("notes.listing", notes.stops),
    "legality": ("checks.legality", checks.flagged_stops),
    "audit": ("checks.audit", checks.audit_stops),
}
# What an address says of one hand, and not of its list.
_OF_ONE_HAND = dict.fromkeys(
    ("at", "of", "action", "finding", "why", "step", "versus", "range", "opponents", "end")
)
_FIRST_TAGS = ["coach", "later"]


def _replay(label: str) -> tuple[int, Replay]:
    found = dict(readings.find_stored(room().store, [label]))
    if len(found) != 1:
        find_hand(View(room().database), label)
        raise HistoolsError("That hand is of another game than stud, so it cannot be replayed.")
    return found.popitem()


def _ranges_in(given: MultiDict[str, str]) -> dict[str, str]:
    pairs = zip(given.getlist("versus"), given.getlist("range"), strict=False)
    return {name: text for name, text in pairs if text.strip()}


@pages.get("/hand/<label>")
@patient
def replayer(label: str) -> ResponseReturnValue:
    (key, replay), given = _replay(label), request.args
    data = hand_data(replay)
    cited = citation(key, replay, data)
    # The antes show no cards yet.
    data["step"] = given.get("step", next(iter(cited.steps), 1), int)
    written, origin = room().notes.hands(), _LISTS.get(given.get("list", ""))
    tags = Counter(tag for note in written.values() for tag in note.tags)
    return render(
        "hand.html",
        label=readings.label(key),
        replay=replay,
        data=data,
        cited=cited,
        ranges=_ranges_in(given) or room().notes.ranges(key, map(replay.name, replay.dealt_in)),
        styles=STYLES_TO_ASK,
        findings=[(f, step_at(data, code=f.code, line=f.line)) for f in replay.findings],
        note=written.get(key),
        all_tags=[tag for tag, _ in tags.most_common()] or _FIRST_TAGS,
        player_notes=View(room().database).identities().notes_by_name(),
        origin=(origin or _LISTS["hands"])[0],
        back=origin and here(url_for(origin[0]), **_OF_ONE_HAND, list=None),
    )


@pages.get("/hand/<label>/odds")
@patient
def odds(label: str) -> ResponseReturnValue:
    """They follow their page, and are asked for again when a range is edited."""
    _, replay = _replay(label)
    style = next((each for each in STYLES_TO_ASK if each == request.args.get("opponents")), None)
    rake = Rakes(room().view()).of_hand(replay.hand)
    found = hand_odds(replay, rake, _ranges_in(request.args), opponents=style)
    data = hand_data(replay, odds=found)
    verdicts = [
        (line, step_at(data, action=action))
        for action, decision in found.decisions.items()
        for line in decision.lines
        if line.is_verdict
    ]
    words = render("hand_review.html", verdicts=verdicts, notes=found.notes)
    return jsonify(data=data, review=words)


@pages.post("/hand/<label>/ranges")
def keep_ranges(label: str) -> ResponseReturnValue:
    (key, replay), ranges = _replay(label), _ranges_in(request.form)
    for name in parse_ranges(ranges):
        player_named(replay, name)
    if ranges != room().notes.ranges(key, map(replay.name, replay.dealt_in)):
        room().notes.keep_ranges(key, ranges)
    return "", 204


@pages.get("/hand/<label>/<any(next, previous):way>")
def neighbour(label: str, way: str) -> ResponseReturnValue:
    _, list_stops = _LISTS.get(request.args.get("list", ""), _LISTS["hands"])
    if list_stops is review.stops and at_play():
        return redirect(url_for("review.overview"))
    stops = list_stops()

    def is_here(stop: dict[str, object]) -> bool:
        exact = (word for word in ("action", "finding") if word in stop)
        return stop["label"] == label and all(str(stop[w]) == request.args.get(w) for w in exact)

    place = next((place for place, stop in enumerate(stops) if is_here(stop)), None)
    if place is not None:
        place += 1 if way == "next" else -1
    else:
        # An edit has taken it off the list, so that the next hand has moved into its place.
        at = request.args.get("at", 0, int)
        place = sum(int(str(stop.get("at", at))) < at for stop in stops) - (way == "previous")
    if not 0 <= place < len(stops):
        return redirect(here(url_for(".replayer", label=label), end=way))
    stop = dict(stops[place])
    return redirect(here(url_for(".replayer", label=stop.pop("label")), **_OF_ONE_HAND | stop))
