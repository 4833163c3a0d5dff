"""``spot``, on small hands."""

import pytest

from histools.stats.intervals import wilson
from tests.conftest import rows, run
from tests.handwriting import at


def test_a_spot_counts_actions_and_what_followed_them(save):
    fourth = "Ann bring 3, Bob call 3 / Bob to 10, "
    path = save(
        at("12:00:00", fourth + "Ann fold"),
        at("12:00:00", fourth + "Ann call 10 / Bob to 20, Ann fold"),
        at("12:00:00", fourth + "Ann call 10 / Bob check, Ann to 20, Bob fold"),
        at("12:00:00", fourth + "Ann to 20, Bob fold"),
    )
    found = {row["action"]: row for row in rows("spot", "4th(facing)", path)}
    # The pot holds $18 when Ann must choose, and a big bet is $20.
    assert {name: (r["n"], r["of"], r["result_bb"]) for name, r in found.items()} == {
        "fold": (1, 4, 0),
        "call": (2, 4, pytest.approx((-10 + 18) / 2 / 20)),
        "raise": (1, 4, pytest.approx(18 / 20)),
    }
    assert [(row["field_n"], row["field_of"]) for row in found.values()] == [(1, 1), (0, 1), (0, 1)]
    assert (found["call"]["rate_low"], found["call"]["rate_high"]) == pytest.approx(wilson(2, 4))
    assert found["call"]["result_bb_high"] == pytest.approx(0.2 + 12.7062 * 0.7, rel=1e-4)
    assert "one clause" in run("spot", "door = K", path, exit_code=2).stderr
