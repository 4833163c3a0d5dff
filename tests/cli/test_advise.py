"""``histools advise``, and the same from Python."""

import json
from decimal import Decimal

import pytest

import histools
from tests.conftest import ROOT, rows, run, site_text
from tests.engine.positions import BEATEN_BY_THE_BOARD, LOW_DRAW, STRAIGHT_FLUSH, phh

PUZZLES = ROOT / "docs" / "puzzles.txt"
OPENING = "d dh p1 AsAd9c, d dh p2 ????2c, p2 pb"


def test_each_typed_position_gets_a_row_with_every_legal_action():
    found = rows("advise", PUZZLES)
    assert [(row["hand_id"], row["player"], row["street"]) for row in found] == [
        ("1", "Me", 3),
        ("2", "Me", 5),
        ("3", "Me", 6),
    ]
    for row in found:
        fold, *others = options = row["options"]
        assert [option["action"] for option in options] == ["fold", "call", "raise"]
        assert (fold["value_bb"], fold["margin_bb"]) == (0, 0)
        assert all(option["margin_bb"] > 0 for option in others)
        assert sum(option["frequency"] for option in options) == pytest.approx(1)
        assert row["best"] == max(options, key=lambda option: option["value_bb"])["action"]
    assert [option["amount"] for option in found[0]["options"]] == ["0", "10", "20"]


def test_python_gives_the_same_figures_whatever_else_is_asked(save):
    (alone,) = histools.advise(text=LOW_DRAW)
    together = rows("advise", save(f"[1]{STRAIGHT_FLUSH}[2]{LOW_DRAW}", name="two.phhs"))[1]
    assert [option[:4] for option in alone.options] == [
        tuple(option.values())[:4] for option in together["options"]
    ]
    assert alone.options[1].amount == Decimal(40) and alone.holdings == together["holdings"]


def test_an_opponents_down_cards_in_the_file_change_nothing():
    hidden, shown = (
        histools.advise(text=LOW_DRAW.replace("????", each))[0] for each in ("????", "KsKh")
    )
    assert (hidden.options, hidden.holdings) == (shown.options, shown.holdings)


def test_the_table_marks_the_best_action_and_tells_the_range(save):
    said = run("advise", save(BEATEN_BY_THE_BOARD, name="a.phh"))
    assert "Stud, 7th street: Me with (9h 5d) 2c Jh Qs 3d (Kh)" in said.stdout
    assert ["fold", "+0.00", "±0.00", "98%", "best"] in map(str.split, said.stdout.splitlines())
    assert "Bob may hold: a straight or better" in said.stdout and "estimates" in said.stderr


def test_the_rake_comes_out_of_the_pot(save):
    path = save(STRAIGHT_FLUSH, name="a.phh")
    call = [rows("advise", path, "--rake", rake)[0]["options"][1] for rake in ("0", "5%", "5%/4")]
    assert [round(40 * each["value_bb"], 1) for each in call] == [286, 269.7, 282]
    assert "from 0% to 6%" in run("advise", path, "--rake", "50", exit_code=2).stderr


def test_a_range_for_nobody_is_refused():
    said = run("advise", PUZZLES, "--range", "Cyy=(KK)", exit_code=2)
    assert "No opponent is called 'Cyy'" in said.stderr


@pytest.mark.parametrize(
    ("text", "why"),
    [
        (phh("F7S", 2, OPENING.replace("AsAd", "????")), "The player's cards are not on record."),
        (
            phh("F7S", 3, "d dh p1 AsAd9c, d dh p2 ????2c, d dh p3 ??????, p2 pb, p3 f"),
            "Some up-cards are not on record.",
        ),
        (
            phh("F7S", 2, OPENING).replace("big_bet = 40", "big_bet = 100"),
            "The big bet is not one to three small bets.",
        ),
    ],
)
def test_a_position_that_the_engine_does_not_know_has_no_figure_and_says_why(text, why):
    (advice,) = histools.advise(text=text)
    assert (advice.best, advice.options, advice.why) == (None, (), why)


def test_a_sites_own_unfinished_hand_is_refused(save):
    path = save(site_text("pokerstars").partition("*** 4th")[0])
    said = run("advise", path, exit_code=2)
    assert f"{path}:" in said.stderr and "sites forbid that during play" in said.stderr
    assert not said.stdout


def test_a_hand_that_is_over_is_named_and_the_positions_beside_it_are_answered(save):
    over = phh("F7S", 2, OPENING, "p1 cbr 20, p2 f")
    path = save(f"[1]{over}[2]{phh('F7S', 2, OPENING)}", name="two.phhs")
    said = run("advise", path, "--format", "json", exit_code=1)
    assert len(json.loads(said.stdout)) == 1 and f"{path}:1: This hand is over" in said.stderr
    with pytest.raises(histools.HistoolsError, match="This hand is over"):
        histools.advise(path)
