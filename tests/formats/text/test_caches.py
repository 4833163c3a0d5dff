"""The parser's caches change no result, and stay small."""

from random import Random

import pytest

import histools
from histools.formats.sites import FORMATS
from histools.formats.text import grammar, names
from histools.simulate.sittings import simulate
from tests.conftest import ROOT, site_text

TEXT_FORMS = [f for f in FORMATS if (ROOT / f"grammars/{f}.lark").exists() and f != "live"]


@pytest.mark.parametrize("form", TEXT_FORMS)
def test_the_cache_of_shapes_gives_what_lark_gives(form):
    random, parser = Random(6), grammar.Grammar(form)
    marks = names.longest_first("Ann", "Bob", "Cy", "Seat+1", "Seat+2", "Seat+3")
    lines = names.mark_all(site_text(form), marks).splitlines()
    letters = "0123456789AKTcdhsX[] .,$:" + "".join(names.MARKS)
    understood = 0
    for line in lines * 25:
        for _ in range(random.randrange(3)):
            at = random.randrange(len(line) + 1)
            line = line[:at] + random.choice(letters) + line[at + random.randrange(2) :]
        for section in grammar.SECTIONS:
            expected = parser.parse_uncached(section, line)
            if expected:
                expected = expected[0], tuple(token or "" for token in expected[1])
            assert parser.parse(section, line) == expected, line
            understood += expected is not None
    assert understood > 300


@pytest.mark.parametrize("form", TEXT_FORMS)
def test_the_cache_of_seats_gives_what_the_grammar_gives(form):
    random, parser = Random(7), grammar.load_grammar(form)
    seats = [line for line in site_text(form).splitlines() if parser.seat_line.match(line)]
    assert seats
    for line in seats * 200:
        at = random.randrange(len(line) + 1)
        line = line[:at] + random.choice("0123456789 ,.é(") + line[at + random.randrange(2) :]
        match = parser.seat_line.match(line)
        expected = match and tuple(part or "" for part in match.group("seat", "name", "stack"))
        assert parser.seat(line) == expected, line


def test_the_caches_are_bounded(monkeypatch):
    from histools.formats.sites.pokerstars import read

    monkeypatch.setattr(grammar, "MAX_SHAPES", 20)
    monkeypatch.setattr("histools.formats.text.reader.MAX_LINES", 20)
    reader = read.__self__
    by_part = (reader.lines, reader.signals, reader.grammar.plans)
    caches = [reader.grammar.seat_spans, *(cache for each in by_part for cache in each.values())]
    for cache in caches:
        cache.clear()
    text = "".join(sitting.text for sitting in simulate(40))
    assert {result.verdict for result in histools.validate(text=text)} == {"legal"}
    assert max(map(len, caches)) <= 20
