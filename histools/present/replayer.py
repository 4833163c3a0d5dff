"""A hand as the browser's replayer gets it: finished pictures and words, and no rules."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import count
from typing import Any

from histools.core.cards import NAMES, spell
from histools.core.text import shortened
from histools.engine.grades import GRADES
from histools.present.frames import (
    Frame,
    SeatView,
    caption,
    down_cards_first,
    frames,
    stack_in_words,
)
from histools.present.wording import deed_in_words, file_name
from histools.referee.result import Replay
from histools.rules.games import LAST_STREET
from histools.study.hand_odds import DecisionOdds, HandOdds
from histools.study.odds_lines import gap_in_words, options_at

_MOST_LINES, _MOST_COLUMNS, _MOST_WORDS = 400, 2_000, 600

HandData = dict[str, Any]


def hand_data(replay: Replay, odds: HandOdds | None = None, *, step: int = 0) -> HandData:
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
        "notes": odds.notes if odds else [],
        "frames": list(_frames(replay, pictures, odds.decisions if odds else {})),
    }


def step_at(data: HandData, *, action: int | None = None, code: str = "", line: int = 0) -> int:
    """The step of an action, by its place in ``Replay.steps``, or else of a finding. 0 if none."""

    def fits(frame: dict[str, Any]) -> bool:
        if action is not None:
            return frame.get("action") == action
        findings = frame.get("findings", ())
        return any(f["code"] == code and line in (0, f["line"]) for f in findings)

    return next((step for step, frame in enumerate(data["frames"]) if fits(frame)), 0)


def _nothing_to_replay(replay: Replay) -> Frame:
    line = replay.findings[0].line if replay.findings else replay.hand.line
    words = "This hand cannot be replayed."
    return Frame("antes", line, -1, words, None, 0, [], None, (), replay.findings)


def _stops(replay: Replay, pictures: Sequence[Frame]) -> Iterator[tuple[str, int]]:
    for step, frame in enumerate(pictures):
        if frame.kind == "street":
            yield replay.game.street_name(frame.street), step
    endings = (step for step, frame in enumerate(pictures) if frame.kind in ("show", "pot"))
    if step := next(endings, 0):
        yield "Result", step


def _frames(
    replay: Replay, pictures: Sequence[Frame], decisions: Mapping[int, DecisionOdds]
) -> Iterator[dict[str, Any]]:
    """Whatever is empty is left out, and a seat that has not changed is 0."""
    before: Sequence[object] = [None] * len(replay.dealt_in)
    # Most seats stay as they are from one frame to the next.
    actions, drawn = count(), cache(partial(_seat, replay))
    for frame in pictures:
        is_last, action = frame is pictures[-1], next(actions) if frame.kind == "action" else None
        decision = None if action is None else decisions.get(action)
        pot = frame.pot + sum(seat.wager for seat in frame.seats)
        pot -= replay.rake * (frame.kind == "pot")
        data = {
            "kind": frame.kind,
            "line": frame.line,
            "words": shortened(frame.words, _MOST_WORDS),
            "action": action,
            "actor": None if frame.actor is None else replay.dealt_in.index(frame.actor),
            "pot": replay.money(pot) if pot > 0 else "",
            "community": "" if frame.community is None else NAMES[frame.community],
            "dead": spell(frame.dead),
            "five": spell(frame.five),
            "findings": [
                f._asdict() | {"message": shortened(f.message, _MOST_WORDS), "rule": f.rule}
                for f in frame.findings
            ],
            **(_odds(replay, action, decision) if action is not None and decision else {}),
        }
        is_over = is_last and not replay.unfinished
        seats = [
            drawn(seat, is_last=is_over, is_acting=seat.player == frame.actor)
            for seat in frame.seats
        ]
        changed = [0 if seat == old else seat for seat, old in zip(seats, before, strict=True)]
        yield {key: value for key, value in data.items() if value or value == 0} | {
            "seats": changed
        }
        before = seats


def _seat(replay: Replay, seat: SeatView, *, is_last: bool, is_acting: bool) -> list[Any]:
    deed, tone = seat.deed.capitalize(), ""
    if is_last:
        net = replay.net(seat.player)
        deed, tone = replay.money(net, signed=True).replace("-", "−"), "won" * (net > 0)
    elif seat.won:
        deed, tone = f"Gets {replay.money(seat.won)}", "won"
    elif seat.wager and not seat.out:
        deed, tone = deed_in_words(seat.deed, replay.money(seat.wager)), "wager"
    elif seat.out and not (seat.wager or is_acting):
        deed = ""
    stack = "all-in" if seat.stack == 0 and not is_last else stack_in_words(replay, seat)
    cards = down_cards_first(seat.cards) if seat.shuffled else seat.cards
    return [
        stack,
        deed,
        tone,
        spell(cards),
        *map(int, (seat.out, seat.shuffled, seat.deed == "muck")),
    ]


def _odds(replay: Replay, action: int, decision: DecisionOdds) -> dict[str, Any]:
    """The chief figures, any verdict, and then the rest in words."""
    price, figures = decision.price, []
    if price.call:
        figures += [("To call", replay.money(price.call)), ("Needs", f"{price.needed:.0%}")]
    judged = decision.judgement
    # On the last street the reason has the engine's own figure.
    if (odds := decision.odds) and not (judged and decision.street == LAST_STREET):
        figures.append(("Equity, about", f"{(odds.against_ranges or odds.against_any).equity:.0%}"))
    verdict = next((line for line in decision.lines if line.is_verdict), None)
    return {
        "odds": figures,
        "verdict": verdict,
        "mistake": True if verdict and verdict.is_flagged else None,
        "options": options_at(replay, action, judged) if judged else None,
        "gap": gap_in_words(judged) if judged else None,
        "asides": [
            (label, text)
            for kind, label, text in decision.lines
            if kind not in (*GRADES, "options")
        ],
    }
