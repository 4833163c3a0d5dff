"""Findings, written the way a compiler writes them."""

import click

from histools.core.findings import Finding
from histools.core.model import Hand
from histools.core.text import printable
from histools.formats.live.script import quoted_line
from histools.formats.live.slips import place_of
from histools.formats.sites import LIVE
from histools.referee.result import Replay

COLOURS = {"error": "red", "warning": "yellow", "note": "cyan"}


_WIDTH = 96
_LEAD_IN = 44


def headline(finding: Finding) -> str:
    label = click.style(f"{finding.severity}[{finding.code}]", COLOURS[finding.severity], bold=True)
    return f"{label}: {printable(finding.message)}"


def diagnostic(replay: Replay, finding: Finding) -> str:
    hand = replay.hand
    number = str(finding.line)
    margin = " " * len(number)
    about = f" (hand {hand.hand_id})" if hand.hand_id else ""
    quote, pointer = _excerpt(replay, finding)
    lines = [
        f"{printable(hand.file)}:{number}: {headline(finding)}",
        f" {number} | {printable(quote)}",
        *([f" {margin} | {pointer}"] if pointer else []),
        f" {margin} = {finding.rule}{printable(about)}",
    ]
    return "\n".join(lines)


def _excerpt(replay: Replay, finding: Finding) -> tuple[str, str]:
    """The line, cut to fit, and marks under the action if the line holds several."""
    hand = replay.hand
    line = hand.quote(finding.line)
    if hand.form == LIVE and finding.code.startswith("syntax"):
        return _mistyped(hand, finding)
    if hand.action_spans and (step := replay.step_of(finding)) is not None:
        start, end = hand.action_spans[step]
        before = hand.text[:start].rpartition("\n")[2].lstrip()
        if end > start and len(line) > end - start + 2:
            return _marked(line, len(before), end - start)
    return _fit(line), ""


def _mistyped(hand: Hand, finding: Finding) -> tuple[str, str]:
    """The line may be in the heading, far above the hand."""
    own = dict(enumerate(hand.text.split("\n"), hand.line))
    line = own.get(finding.line) or quoted_line(hand.context, finding.line)
    if (place := place_of(finding, line)) is None:
        return _fit(line.strip()), ""
    return _marked(line, place[0], place[1] - place[0])


def _marked(line: str, start: int, length: int) -> tuple[str, str]:
    skip = max(start - _LEAD_IN, 0)
    lead = "... " if skip else ""
    return _fit(lead + line[skip:]), " " * (len(lead) + start - skip) + "^" * min(length, _WIDTH)


def _fit(line: str) -> str:
    return line if len(line) <= _WIDTH else line[: _WIDTH - 4] + " ..."
