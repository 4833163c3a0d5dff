"""The order of the hands settles the hour that comes twice when the clocks go back."""

from itertools import pairwise

import pytest

import histools
from histools.formats.read import read_piece
from histools.formats.split import Splitter
from tests.conftest import rows, run
from tests.handwriting import TWO, WALK, write

NEW_YORK, BERLIN = "2025/11/02 {}:00 ET", "2025/10/26 {}:00 CET"
NIGHT = "0:50 1:10 1:30 1:50 1:10 1:30 1:50 2:10"


def night(clocks, form=NEW_YORK):
    return [
        write(TWO, WALK, hero="Ann", number=n, time="@").replace("@ ET", form.format(clock))
        for n, clock in enumerate(clocks.split(), 100)
    ]


def in_utc(hands):
    return " ".join(f"{h.time:%H:%M}" for h in sorted(hands, key=lambda hand: hand.hand_id))


@pytest.mark.parametrize(
    ("form", "printed", "meant"),
    [
        (NEW_YORK, "0:50 1:40 1:20 2:10", "04:50 05:40 06:20 07:10"),
        (NEW_YORK, "1:20 1:50 2:10", "06:20 06:50 07:10"),
        (NEW_YORK, "1:20 1:50", "05:20 05:50"),
        (NEW_YORK, "0:50 1:21 1:20 1:40", "04:50 05:21 05:20 05:40"),
        (BERLIN, "1:50 2:10", "23:50 00:10"),
        (BERLIN, "2:30 2:50 2:10", "00:30 00:50 01:10"),
        (BERLIN, "2:30 2:50", "01:30 01:50"),
    ],
)
def test_time_runs_forward_with_the_hands_numbers(save, form, printed, meant):
    hands = night(printed, form)
    assert in_utc(histools.parse(save(*hands))) == meant
    assert in_utc(histools.parse(save(*reversed(hands)))) == meant


def test_a_file_that_grows_a_hand_at_a_time_is_settled_too():
    splitter, times = Splitter("growing.txt"), []
    for text in night(NIGHT):
        splitter.feed(text)
        times += [hand.time for piece in splitter.last() for hand in read_piece(piece)]
    assert {(after - before).seconds for before, after in pairwise(times)} == {20 * 60}


def test_the_night_is_one_session_also_after_a_rebuilding(save):
    run("import", save(*night(NIGHT)))
    run("store", "rebuild")
    assert [(row["hands"], row["minutes"]) for row in rows("sessions")] == [(8, 140)]
    assert [row["hand_id"] for row in rows("hands")] == [str(n) for n in range(107, 99, -1)]
