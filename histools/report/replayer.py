"""Hands as the browser's replayer gets them: finished pictures and words, and no rules."""

import json
from collections.abc import Iterable
from typing import Any

from histools.cards import NAMES, spell
from histools.present.frames import Frame, caption, frames
from histools.referee.result import Replay
from histools.text import shortened

_MOST_BYTES = 2_500_000
_MOST_LINES, _MOST_COLUMNS = 400, 2_000


class EmbeddedHands:
    """The hands that a page embeds, in order of importance, until there is no more room."""

    def __init__(self, replays: Iterable[tuple[int, Replay]] = ()) -> None:
        self.hands: list[dict[str, Any]] = []
        self._places: dict[int, int] = {}
        self._size = 0
        for key, replay in replays:
            self.add(key, replay, "")

    def add(self, key: int, replay: Replay, reason: str) -> None:
        if key in self._places:
            return
        hand = describe(replay) | {"reason": reason}
        # As the page holds it: these characters are escaped there.
        text = json.dumps(hand, separators=(",", ":"))
        size = len(text) + 5 * sum(map(text.count, "<>&'"))
        if self._size + size <= _MOST_BYTES or not self.hands:
            self._size += size
            self._places[key] = len(self.hands)
            self.hands.append(hand)

    def link(self, key: int, code: str = "", line: int = 0) -> str | None:
        """The address of a hand, or of the step with one of its findings."""
        if key not in self._places:
            return None
        place = self._places[key]
        steps = enumerate(self.hands[place]["frames"])
        wanted = (
            n
            for n, frame in steps
            if any((f["code"], f["line"]) == (code, line) for f in frame["findings"])
        )
        return f"#hand/{place}/{next(wanted, 0)}"


def describe(replay: Replay) -> dict[str, Any]:
    hand = replay.hand
    pictures = frames(replay) or [
        Frame(
            "antes",
            replay.findings[0].line if replay.findings else hand.line,
            -1,
            "This hand cannot be replayed.",
            None,
            0,
            [],
            None,
            (),
            replay.findings,
        )
    ]
    return {
        "id": shortened(hand.hand_id or "without a number"),
        "caption": caption(replay),
        "source": f"{shortened(hand.file, 200)}, line {hand.line:,}",
        "verdict": replay.verdict,
        "pot": replay.money(replay.pot) if replay.dealt_in else "",
        "firstLine": hand.line,
        "text": [line[:_MOST_COLUMNS] for line in hand.text.split("\n")[:_MOST_LINES]],
        "names": [shortened(replay.name(player), 30) for player in replay.dealt_in],
        "hero": replay.dealt_in.index(hand.hero) if hand.hero in replay.dealt_in else None,
        "faceDown": [replay.game.is_face_down(place) for place in range(7)],
        "frames": [_frame(replay, frame) for frame in pictures],
    }


def _frame(replay: Replay, frame: Frame) -> dict[str, Any]:
    return {
        "kind": frame.kind,
        "line": frame.line,
        "words": shortened(frame.words, 600),
        "actor": None if frame.actor is None else replay.dealt_in.index(frame.actor),
        "pot": replay.money(frame.pot) if frame.pot else "",
        "community": "" if frame.community is None else NAMES[frame.community],
        "dead": spell(frame.dead),
        "seats": [
            [
                replay.money(s.stack),
                replay.money(s.wager) if s.wager else "",
                spell(s.cards),
                int(s.out),
            ]
            for s in frame.seats
        ],
        "findings": [
            f._asdict() | {"message": shortened(f.message, 600), "rule": f.rule}
            for f in frame.findings
        ],
    }
