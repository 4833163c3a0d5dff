"""Invented tournament summaries, and a way to their results."""

from histools.formats.files.sources import find_sources
from histools.formats.pieces import Piece, Summary
from histools.formats.read import read_piece, read_summary, split_with_summaries
from histools.tournament import combine, stated_in
from tests.conftest import ROOT

FOLDER = ROOT / "tests" / "fixtures" / "summaries"
STARS, FULL_TILT, WINAMAX = (
    (FOLDER / f"{site}.txt").read_text(encoding="utf-8")
    for site in ("pokerstars", "fulltilt", "winamax")
)


def items(*paths):
    return [item for source in find_sources(paths) for item in split_with_summaries(source)]


def records(*paths):
    found = []
    for item in items(*paths):
        if isinstance(item, Summary):
            found += read_summary(item)
        elif isinstance(item, Piece):
            found += [record for hand in read_piece(item) for record in stated_in(hand)]
    return found


def results(*paths):
    return combine(records(*paths))


def assert_has(result, **fields):
    assert {name: getattr(result, name) for name in fields} == fields
