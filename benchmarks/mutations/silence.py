"""Putting every edit of a hand to the referee."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from benchmarks.mutations.generic import Edit, edits
from benchmarks.mutations.history import History
from benchmarks.mutations.kinds import kind_of
from histools.api import Paths, parse, validate
from histools.core.errors import HistoolsError

FIXTURES = Path(__file__).parents[2] / "tests" / "fixtures" / "sites"


def notes_if_silent(text: str) -> frozenset[str] | None:
    """The codes of the notes, or None if a user would be shown an error or a warning."""
    try:
        findings = [finding for result in validate(text=text) for finding in result.findings]
    except HistoolsError:
        return None
    if any(finding.severity != "note" for finding in findings):
        return None
    return frozenset(finding.code for finding in findings)


def histories(paths: Paths, text: str | None = None) -> Iterator[History]:
    """The stud hands that draw no objection, each as a text that stands alone."""
    for hand in parse(paths, text=text):
        alone = f"{hand.context}\n{hand.text}\n\n\n".lstrip()
        if not hand.skipped and notes_if_silent(alone) is not None:
            yield History(hand.form, alone)


def tried(history: History) -> Iterator[tuple[Edit, bool]]:
    """Each edit, and whether it passes in silence."""
    for edit in edits(history):
        notes = notes_if_silent(edit.text)
        yield (edit, False) if notes is None else (replace(edit, notes=notes), True)


@dataclass
class Tally:
    """Hands and edits are counted by format, and silent edits by kind and format."""

    hands: Counter[str] = field(default_factory=Counter)
    edits: Counter[str] = field(default_factory=Counter)
    silent: Counter[tuple[str, str]] = field(default_factory=Counter)
    # The silent edits that are of no known kind.
    holes: list[Edit] = field(default_factory=list)


def survey(hands: Iterable[History]) -> Tally:
    tally = Tally()
    for history in hands:
        tally.hands[history.form] += 1
        for edit, is_silent in tried(history):
            tally.edits[history.form] += 1
            if is_silent and (kind := kind_of(edit)):
                tally.silent[kind, history.form] += 1
            elif is_silent:
                tally.holes.append(edit)
    return tally
