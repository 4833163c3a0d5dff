"""A quick, seeded slice of the fuzzer."""

import re
from random import Random

import pytest

import histools
from benchmarks import fuzz
from tests.conftest import SITES, run, site_text


@pytest.mark.slow
@pytest.mark.parametrize("fixture", sorted(SITES.iterdir()), ids=lambda path: path.stem)
def test_damaged_files_raise_nothing(fixture, tmp_path):
    verdicts = fuzz.fuzz([fixture], 200, Random(5), tmp_path / "damaged")
    assert verdicts["unreadable"] > 20


def test_a_seat_past_all_numbers_in_a_skipped_hand_stops_no_import(save):
    text = site_text("merge").replace("</game>", '<round id="GAME_CANCELLED"/></game>', 1)
    path = save(re.sub(r'<player seat="\d+"', '<player seat="1234567890123"', text, count=1))
    assert [hand.seats for hand in histools.parse(path) if hand.skipped] == [[]]
    assert "1 skipped" in run("import", path).stdout
