"""The short way to read a deal gives what the grammar gives."""

from importlib import import_module
from random import Random

import pytest

import histools
from histools.formats.text import names
from tests.conftest import site_text


@pytest.mark.parametrize("form", ["pokerstars", "fulltilt", "winning", "kingsclub", "absolute"])
def test_damaged_deals_are_read_alike_or_left_to_the_grammar(form):
    random, reader = Random(3), import_module(f"histools.formats.sites.{form}").read.__self__
    list(histools.parse(text=site_text(form)))
    marked = names.mark_all(site_text(form), names.longest_first("Ann", "Bob", "Cy"))
    read = 0
    for line in [line for line in marked.splitlines() if "[" in line] * 60:
        for _ in range(random.randrange(3)):
            at = random.randrange(len(line) + 1)
            piece = random.choice(["", " ", "[", "]", "] [", "Kd", " 2h", "X"])
            line = line[:at] + piece + line[at + random.randrange(3) :]
        if deal := reader._deals.read(line):
            expected = reader._statement("play", line)
            assert (deal.player, deal.cards) == (expected.player, expected.cards), line
            read += 1
    assert read > 10
