"""A hand as the browser's replayer gets it: finished pictures and words, and no rules."""

from collections.abc import Iterator, Sequence
from pathlib import PureWindowsPath
from typing import Any

from histools.cards import NAMES, spell
from histools.present.frames import Frame, SeatView, caption, frames
from histools.referee.result import Replay
from histools.text import shortened

_MOST_LINES, _MOST_COLUMNS, _MOST_WORDS = 400, 2_000, 600

HandData = dict[str, Any]


def hand_data(replay: Replay, *, step: int = 0) -> HandData:
    """Ready for JSON, and opened at this step. It names the hand's file, but not its folder."""
    hand, pictures = replay.hand, frames(replay) or [_nothing_to_replay(replay)]
    return {
        "id": shortened(hand.hand_id or "without a number"),
        "caption": caption(replay),
        "source": f"{file_name(hand.file)}, line {hand.line:,}",
        "verdict": replay.verdict,
        "step": step,
        "firstLine": hand.line,
        "text": [line[:_MOST_COLUMNS] for line in hand.text.split("\n")[:_MOST_LINES]],
        "names": [shortened(replay.name(player), 80) for player in replay.dealt_in],
        "hero": replay.dealt_in.index(hand.hero) if hand.hero in replay.dealt_in else None,
        "faceDown": [replay.game.is_face_down(place) for place in range(7)],
        "stops": list(_stops(replay, pictures)),
        "frames": list(_frames(replay, pictures)),
    }


def step_at(data: HandData, *, action: int | None = None, code: str = "", line: int = 0) -> int:
    """The step of an action, by its place in ``Replay.steps``, or else of a finding. 0 if none."""

    def fits(frame: dict[str, Any]) -> bool:
        if action is not None:
            return frame.get("action") == action
        findings = frame.get("findings", ())
        return any(f["code"] == code and line in (0, f["line"]) for f in findings)

    return next((step for step, frame in enumerate(data["frames"]) if fits(frame)), 0)


def file_name(path: str) -> str:
    """Without the folders, which tell of the sender when a page is shared."""
    return shortened(PureWindowsPath(path).name, 100)


def _nothing_to_replay(replay: Replay) -> Frame:
    line = replay.findings[0].line if replay.findings else replay.hand.line
    words = "This hand cannot be replayed."
    return Frame("antes", line, -1, words, None, 0, [], None, (), replay.findings)


def _stops(replay: Replay, pictures: Sequence[Frame]) -> Iterator[tuple[str, int]]:
    for step, frame in enumerate(pictures):
        if frame.kind == "street":
            yield replay.game.streets[frame.street], step
    endings = (step for step, frame in enumerate(pictures) if frame.kind in ("show", "pot"))
    if step := next(endings, 0):
        yield "Result", step


def _frames(replay: Replay, pictures: Sequence[Frame]) -> Iterator[dict[str, Any]]:
    """Whatever is empty is left out, and a seat that has not changed is 0."""
    before: list[Any] = [None] * len(replay.dealt_in)
    actions = iter(range(len(replay.step_rows)))
    for frame in pictures:
        seats = [_seat(replay, seat) for seat in frame.seats]
        pot = frame.pot + sum(seat.wager for seat in frame.seats)
        data = {
            "kind": frame.kind,
            "line": frame.line,
            "words": shortened(frame.words, _MOST_WORDS),
            "action": next(actions) if frame.kind == "action" else None,
            "actor": None if frame.actor is None else replay.dealt_in.index(frame.actor),
            "pot": replay.money(pot) if pot else "",
            "community": "" if frame.community is None else NAMES[frame.community],
            "dead": spell(frame.dead),
            "findings": [
                f._asdict() | {"message": shortened(f.message, _MOST_WORDS), "rule": f.rule}
                for f in frame.findings
            ],
        }
        changed = [0 if seat == old else seat for seat, old in zip(seats, before, strict=True)]
        yield {key: value for key, value in data.items() if value or value == 0} | {
            "seats": changed
        }
        before = seats


def _seat(replay: Replay, seat: SeatView) -> list[Any]:
    deed = replay.money(seat.wager) if seat.wager else ""
    return [replay.money(seat.stack), deed, "wager", spell(seat.cards), int(seat.out), 0]
