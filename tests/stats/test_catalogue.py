"""Each statistic on a few written-out hands, with counts worked out from its definition."""

from collections import Counter

import pytest

import histools
from tests.conftest import site_text
from tests.handwriting import CHECKED, SHOWDOWN, STEAL, THREE, TO_THE_RIVER, TWO, write
from tests.stats.counting import counts

FIVE = {**THREE, "Dee": "2h 2s 9h", "Eve": "4c 5c Th"}


def test_third_street(study):
    table = study(
        write(THREE, "Ann bring 3, Bob fold, Cy fold"),
        write(THREE, "Ann to 10, Bob to 20, Cy to 30, Ann fold, Bob fold"),
        write(THREE, "Ann bring 3, Bob call 3, Cy to 10, Ann fold, Bob fold"),
    ).stats()
    assert counts(table, "vpip") == {"Ann": (1, 2), "Bob": (2, 3), "Cy": (2, 3)}
    assert counts(table, "raise_3rd") == {"Ann": (1, 2), "Bob": (1, 3), "Cy": (2, 3)}
    assert counts(table, "limp") == {"Bob": (1, 2), "Cy": (0, 2)}
    assert counts(table, "reraise_3rd") == {"Ann": (0, 1), "Bob": (1, 2)}
    assert counts(table, "three_bet") == {"Cy": (1, 1)}
    # The full-bet opening is no steal, and neither is a completion after a limp.
    assert counts(table, "steal") == {"Bob": (0, 2), "Cy": (0, 1)}


def test_steals(study):
    table = study(
        write(FIVE, "Ann bring 3, Bob to 10, Cy fold, Dee fold, Eve fold, Ann fold"),
        write(FIVE, "Ann bring 3, Bob fold, Cy to 10, Dee fold, Eve fold, Ann fold"),
        write(FIVE, "Ann bring 3, Bob fold, Cy to 10, Dee fold, Eve fold, Ann to 20, Cy fold"),
        write(FIVE, "Ann bring 3, Bob fold, Cy to 10, Dee to 20, Eve fold, Ann fold, Cy fold"),
    ).stats()
    assert counts(table, "steal") == {"Cy": (3, 3)}
    assert counts(table, "steal_success") == {"Cy": (1, 3)}
    assert counts(table, "fold_to_steal") == {"Ann": (1, 2)}


def test_later_streets(study):
    raised = "Ann bring 3, Bob to 10, Ann call 7"
    table = study(
        write(TWO, f"{raised} / Bob to 10, Ann call 10 / Bob to 20, Ann fold"),
        write(TWO, f"{raised} / {CHECKED} / Bob check, Ann to 20, Bob to 40, Ann fold"),
        STEAL,
    ).stats()
    assert counts(table, "saw_5th") == {"Ann": (2, 3), "Bob": (2, 3)}
    assert counts(table, "saw_6th") == {"Ann": (0, 3), "Bob": (0, 3)}
    assert counts(table, "cbet_4th") == {"Bob": (1, 2)}
    # Fourth street was checked through in the second hand, and sixth was never dealt.
    assert counts(table, "cbet_5th") == {"Bob": (1, 1)}
    assert counts(table, "cbet_6th") == counts(table, "cbet_7th") == {}
    assert counts(table, "fold_to_cbet_4th") == {"Ann": (0, 1)}
    assert counts(table, "fold_to_cbet_5th") == {"Ann": (1, 1)}
    assert counts(table, "check_raise") == {"Bob": (1, 1)}
    assert counts(table, "aggression") == {"Ann": (1, 4), "Bob": (3, 3)}
    assert counts(table, "aggression_5th") == {"Ann": (1, 3), "Bob": (2, 2)}
    assert counts(table, "wwsf") == {"Ann": (0, 2), "Bob": (2, 2)}
    assert table.set_index("player")["aggression_factor"].fillna(-1).to_dict() == {
        "Ann": 1,
        "Bob": -1,
    }


def test_a_raised_continuation_bet_is_not_faced_as_one(study):
    third = "Ann bring 3, Bob to 10, Cy call 10, Ann call 7"
    table = study(write(THREE, f"{third} / Bob to 10, Cy to 20, Ann fold, Bob fold")).stats()
    assert counts(table, "fold_to_cbet_4th") == {"Cy": (0, 1)}


ALL_IN = write(
    TWO, "Ann bring 3, Bob to 10, Ann call 7 / / / / | Ann show, Bob show", stacks={"Bob": 11}
)


def test_all_in_players_see_streets_but_have_no_chances(study):
    table = study(ALL_IN).stats()
    assert counts(table, "saw_7th") == counts(table, "wtsd") == {"Ann": (1, 1), "Bob": (1, 1)}
    assert counts(table, "wsd") == {"Ann": (1, 1), "Bob": (0, 1)}
    assert counts(table, "cbet_4th") == counts(table, "reraise_3rd") == {}


HI_LO = {"Ann": "As 2d 3c 4d 7h 9s Jc", "Bob": "Ks Kd Kh 6c 8d Td 4s"}
SHOWN = f"{TO_THE_RIVER} / {CHECKED} | Ann show, Bob show"


def test_a_split_that_loses_money_is_no_win(study):
    table = study(write(HI_LO, SHOWN, {"Ann": "3.5", "Bob": "3.5"}, game="stud8", rake=1)).stats()
    assert counts(table, "wsd") == counts(table, "wwsf") == {"Ann": (0, 1), "Bob": (0, 1)}


def test_money(study):
    ann = study(STEAL, SHOWDOWN).filter(player="Ann").stats().iloc[0]
    assert (ann["net"], ann["showdown_net"], ann["non_showdown_net"]) == (20, 24, -4)
    # The two hands are -0.2 and +1.2 big bets.
    assert ann["bb_per_100"] == pytest.approx(50)
    assert ann["sd_per_100"] == pytest.approx(10 * 0.98**0.5)
    # Student's t, with one degree of freedom.
    assert ann["bb_per_100_high"] == pytest.approx(50 + 1270.62 * 0.7, rel=1e-4)


def test_currencies_and_sites_stay_apart_and_anonymous_seats_get_no_row(study):
    data = study(*map(site_text, ("pokerstars", "winamax", "bovada")))
    assert Counter(zip(data.stats()["site"], data.stats()["currency"], strict=True)) == {
        ("pokerstars", "USD"): 3,
        ("winamax", "EUR"): 3,
        ("bovada", "USD"): 1,
    }
    assert data.stats(pooled=True).set_index("currency")["hands"].to_dict() == {"USD": 6, "EUR": 3}


def test_a_session_ends_at_a_gap_of_thirty_minutes(study):
    times = ("12:00:00", "12:29:59", "12:59:59", "13:10:00")
    hands = [write(TWO, "Ann bring 3, Bob fold", time=f"2025/03/01 {time}") for time in times]
    table = study(*hands).filter(player="Ann").stats(by="session")
    assert table.set_index("session")["hands"].to_dict() == {
        "2025-03-01T17:00": 2,
        "2025-03-01T17:59": 2,
    }


def test_cash_in_an_unknown_currency_is_not_added_to_tournament_chips(save):
    cash = site_text("kingsclub")
    event = cash.replace("#70", "#71").replace("'Fixture", "'T55 [3]' ").replace("' II'", "'")
    event = "\n".join(
        "Table 'T55 [3]'" if line.startswith("Table") else line for line in event.split("\n")
    )
    table = histools.load(save(cash, event)).filter(hero=True).stats()
    assert table.set_index("currency")["hands"].to_dict() == {"chips": 1, "unknown": 1}
