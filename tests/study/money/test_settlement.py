"""Settling an evening from its counts."""

import json
from collections import Counter
from decimal import Decimal
from random import Random

import pytest

import histools
from histools.study.money.settlement import payments
from tests.conftest import SAMPLES, rows, run

TALLY = """Friday poker
Club: Oak
Date: 6 March 2026
Players: Ann $100, Bob $100, Cy $50
Bob rebuys $50
Final stacks: Ann $190, Bob $80, Cy $30
"""
NETS = {"Ann": "90", "Bob": "-70", "Cy": "-20"}
WITH_HANDS = (SAMPLES / "club" / "evening.txt").read_text(encoding="utf-8")


def nets(found):
    return {row["player"]: row["net"] for row in found}


def unsettled(path):
    found = json.loads(run("settle", path, "--format", "json", exit_code=1).stdout)
    assert not any(row["pays"] for row in found)
    return found[0]


@pytest.mark.parametrize(
    "text",
    [
        TALLY,
        "Buy-ins: Ann 100, Bob 100, Cy 50\nRebuys: Bob 50\nCashed out: Ann 190, Bob 80, Cy 30\n",
        "Buy-ins:\nAnn 100\nBob 150\nCy 50\n\nCash-outs:\nAnn 190\nBob 80\nCy 30\n",
        "Ann bought in for 100 and cashed out 190.\nBob bought in for 100, rebought 50 and left "
        "with 80.\nCy: in 50, out 30\nBob owes Ann 70.\n",
        "Name  In  Rebuys  Out  Net\nAnn 100 - 190 +90\nBob 100 50 80 -70\nCy 50 0 30 -20\n",
        "Player,Buy-in,Cash-out\nAnn,100,190\nBob,150,80\nCy,50,30\nTotal,300,300\n",
        "Everyone put in 50: Ann, Bob and Cy\nAnn rebought 50. Bob rebought twice for 50.\n"
        "Cash out\nAnn - 190\nBob - 80\nCy - 30\n",
        "Ann put in 60 and rebought 40 later\nBob bought in for 100, then another 50\nCy 50\n"
        "At the end Ann had 190, Bob walked away with 80 and Cy cashed 30.\n",
        TALLY.replace("Bob rebuys $50", "Bob leaves with 10. Bob joins with 60"),
    ],
)
def test_an_evening_needs_no_hands(save, text):
    found = rows("settle", save(text))
    assert nets(found) == NETS
    assert [row["pays"] for row in found] == [
        [],
        [{"to": "Ann", "amount": "70"}],
        [{"to": "Ann", "amount": "20"}],
    ]


@pytest.mark.parametrize("debt", ["Cy still owes Bob $5", "Bob paid Ann $70 by transfer"])
@pytest.mark.parametrize("text", [TALLY, WITH_HANDS])
def test_a_debt_is_shown_beside_the_payments_and_changes_none(save, text, debt):
    plain, noted = rows("settle", save(text)), rows("settle", path := save(f"{text}{debt}\n"))
    assert [row["pays"] for row in noted] == [row["pays"] for row in plain]
    assert noted[0]["noted"] == [debt]
    assert f"not counted here: {debt}" in run("settle", path).stdout


def test_a_row_that_lacks_an_amount_is_named(save):
    first = unsettled(save("Name In Rebuy Out\nAnn 50 0 70\nBob 50 30\n"))
    assert "Line 3" in first["why"] and "needs 3 amounts" in first["why"]


def test_each_form_names_the_payments(save):
    path = save(TALLY)
    assert "The chips add up.\nBob pays Ann $70\nCy pays Ann $20" in run("settle", path).stdout
    assert ",Ann 70," in run("settle", path, "--format", "csv").stdout
    assert histools.load(path).settle()["net"].tolist() == list(map(Decimal, NETS.values()))


def test_chips_that_do_not_add_up_give_no_payments(save):
    first = unsettled(save(TALLY.replace("$190", "$185")))
    assert (first["net"], first["discrepancy"]) == ("85", "-5")
    assert "$5 less was cashed out" in first["why"]


@pytest.mark.parametrize(
    ("old", "new", "why"),
    [
        (", Cy $30", "", "A final count, after any rebuy, is missing for Cy."),
        ("rebuys $50", "rebuys", "The amount of a rebuy is missing for Bob."),
        ("rebuys", "rebys", "Line 5 may be about chips"),
    ],
)
def test_what_is_missing_is_named(save, old, new, why):
    first = unsettled(save(TALLY.replace(old, new)))
    assert why in first["why"] and first["discrepancy"] is None


def test_a_count_before_the_last_hand_is_not_final(save):
    hand = "Stud 5/10, ante 1, bring-in 2\nHand {}\nBob brings in, Cy folds, Ann calls\n"
    heading, counts = TALLY.split("Bob rebuys $50\n")
    text = heading + hand.format(1) + "Bob rebuys 50\n" + counts
    assert nets(rows("settle", save(text))) == NETS
    assert "final count" in unsettled(save(text + hand.format(2)))["why"]


def test_evenings_with_and_without_hands_share_a_file(save, store):
    weeks = [TALLY.replace("6 March", f"{day} May") for day in (1, 8, 15)]
    run("import", save("\n".join([weeks[0], weeks[1], WITH_HANDS, weeks[2]])))
    found = rows("settle")
    assert [nets(r for r in found if r["date"] == f"2026-05-{d:02}") for d in (1, 8, 15)] == [
        NETS
    ] * 3
    alone = rows("settle", save(WITH_HANDS, name="alone.txt"))
    assert nets(rows("settle", "--until", "2026-04")) == nets(alone)
    assert nets(rows("settle", "--since", "2026-05-15", "--player", "Cy")) == {"Cy": "-20"}


def test_an_evening_without_hands_is_not_told_as_a_hand(save, store):
    path = save(TALLY)
    for _ in range(2):
        told = run("import", path).output
        assert "0 skipped" in told and "Read 1 evening without hands" in told
    for told in (run("validate", path).output, run("store").output):
        assert "1 evening without hands" in told and "1 hand" not in told
    assert {row["hands"] + row["other_hands"] for row in rows("sessions", "--everyone")} == {0}


@pytest.mark.parametrize(
    "words",
    ["went broke and put in another", "lost it all, then came back with", "busted, got another"],
)
def test_chips_that_follow_the_loss_of_all_are_a_rebuy(save, words):
    text = f"Players: Ann 40, Bob 40\nBob {words} $30\nAnn ended with $90, Bob with $20\n"
    assert nets(rows("settle", save(text))) == {"Ann": "50", "Bob": "-50"}


def test_a_mended_count_replaces_the_old(save, store):
    run("import", save(TALLY.replace("$190", "$185")))
    run("import", save(TALLY))
    assert nets(rows("settle")) == nets(rows("sessions", "--everyone")) == NETS


def test_those_who_can_settle_apart_do():
    assert len(payments({"a": 6, "b": 4, "c": -4, "d": -3, "e": -3, "f": 0})) == 3


def test_payments_leave_everyone_even():
    random = Random(1)
    for size in range(1, 20):
        owed = {str(n): random.randint(-9, 9) for n in range(size)}
        owed["last"] = -sum(owed.values())
        left, due = Counter(owed), payments(owed)
        for payer, payee, amount in due:
            assert owed[payer] < 0 < amount and owed[payee] > 0
            left.update({payer: amount, payee: -amount})
        assert not any(left.values()) and len(due) <= size


LOOSE = """Cards at Ann's
Ann bought in for $100
{}
Bob rebought for $50
Cy busted
Ann left with $190
Bob cashes out 60
"""


@pytest.mark.parametrize(
    "line",
    [
        "Bob and Cy $50 each",
        "Buy-ins: Bob $50, Cy $50",
        "Buy-ins: Bob and Cy 50 each",
        "Buy-ins:\nBob 50\nCy 50",
        "Bob in for 50, Cy 50",
        "Cy put in $50\nBob's buy-in was $50",
        "Bob and Cy each started with 50",
        "Bob & Cy 50 apiece\nA good one, 3 players, done by 11pm",
    ],
)
def test_any_buy_in_brings_a_player_in(save, line):
    assert nets(rows("settle", save(LOOSE.format(line)))) == {
        "Ann": "90",
        "Bob": "-40",
        "Cy": "-50",
    }


@pytest.mark.parametrize(
    "line",
    [
        "Dee 40",
        "Dee rebought for $40",
        "Dee busted",
        "Dee chipped in forty",
        "Dee slipped 5 in at the game",
        "Ann won 90",
        "Buy-ins: Ann 20",
    ],
)
def test_no_line_about_chips_is_dropped(save, line):
    path = save(LOOSE.format(f"Bob and Cy $50 each\n{line}"), name="cards.txt")
    why = unsettled(path)["why"]
    assert why.startswith("Line 4 may be about chips") and "cards.txt at column" in why


def test_counts_above_the_buy_ins_are_not_turned_round(save):
    why = unsettled(save("Cash-outs: Ann 30, Bob 10\nBuy-ins: Ann 20, Bob 20\n"))["why"]
    assert "Line 2" in why and "Put the buy-in first" in why


def test_a_list_of_rebuys_and_a_count_for_each(save):
    text = "Ann and Bob 20 each\nRebuys:\nAnn 10\nAnn and Bob cashed out 25 each\n"
    assert nets(rows("settle", save(text))) == {"Ann": "-5", "Bob": "5"}


def test_last_weeks_players_need_not_come_again(save):
    week = "Date: 13 March 2026\nBuy-ins: Ann 10, Dee 10\nCash-outs: Ann 15, Dee 5\n"
    assert nets(rows("settle", save(f"{TALLY}\n{week}"))[3:]) == {"Ann": "5", "Dee": "-5"}
