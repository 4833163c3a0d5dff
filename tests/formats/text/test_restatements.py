"""What each site says twice reaches the referee."""

import pytest

from tests.conftest import site_text
from tests.handwriting import edited, faults, judge, nets

AMOUNT, RECORD = "payout/summary-differs?", "record/summary-differs?"
CARDS, WORDS = "cards/summary-differs?", "cards/wrong-words?"

LATER_PARTY = """\
***** Hand History For Game 17000abc *****
1/2 7 Card Stud Game Table (FL) - Mon Jul 01 15:30:05 EDT 2024
Table Fixture (Real Money) -- Seat 0 is the button
Total number of players : 2/8
Seat 1: Ann ($20)
Seat 2: Bob ($0.60)
Ann posts ante (0.10)
Bob posts ante (0.10)
** Dealing down cards **
Dealt to Ann [ Ah, Ad, 9c ]
Bob bring-ins (0.50)
Bob is all-In.
Ann raises 1 to 1
** Dealing Fourth street **
Dealt to Ann [ 5d ]
** Dealing Fifth street **
Dealt to Ann [ 8s ]
** Dealing Sixth street **
Dealt to Ann [ Jh ]
** Dealing River **
Dealt to Ann [ 3c ]
Creating Main Pot with $1.15 with Bob
** Summary **
Main Pot: $1.15 Rake: $0.05
Ann balance $20.55, bet $1.10, collected $1.65, net +$0.55[ Ah, Ad, 9c, 5d, 8s, Jh, 3c ] \
[ a pair of aces -- Ah,Ad,Jh,9c,8s ]
Bob balance $0, lost $0.60[ Kh, Kd, 2c, 7h, Qs, 4d, Tc ] [ a pair of kings -- Kh,Kd,Qs,Tc,7h ]

"""


@pytest.mark.parametrize(
    ("form", "old", "new", "fault"),
    [
        ("pokerstars", "won ($13)", "won ($12)", AMOUNT),
        ("pokerstars", "on the 3rd Street (didn't bet)", "on the River", RECORD),
        ("pokerstars", "Seat 3: Cy folded", "Seat 4: Cy folded", RECORD),
        ("pokerstars", "won ($13) with", "lost with", RECORD),
        (
            "pokerstars",
            "showed [Kh Kd 2c 7h Qs 4d Tc] and lost with a pair of Kings",
            "mucked",
            RECORD,
        ),
        ("pokerstars", "(a pair of Kings)", "(a pair of Queens)", WORDS),
        ("pokerstars", "with a pair of Aces", "with two pair, Aces and Nines", WORDS),
        ("pokerstars", "$13 from pot", "$13 from side pot", AMOUNT),
        ("pokerstars", "Rake $0.30", "Rake $0.30\nBoard [6h]", CARDS),
        (
            "pokerstars",
            "Ann: bets $1",
            "Pair on board - a double bet is allowed\nAnn: bets $1",
            CARDS,
        ),
        ("fulltilt", "Pot: $6.30", "Pot: $7.30", AMOUNT),
        ("fulltilt", "is low with [2c]", "is low with [2d]", CARDS),
        ("fulltilt", "Bob is low with [2c]", "Cy is low with [Jd]", RECORD),
        ("fulltilt", "on 3rd St.", "on 4th St.", RECORD),
        ("fulltilt", "pot ($13) with a pair of Aces", "pot ($13) with a pair of Nines", WORDS),
        ("winamax", "won 13.50€", "won 13€", AMOUNT),
        ("winamax", "(One pair : Kings)", "(Trips of Kings)", WORDS),
        ("kingsclub", "(26.40)", "(26.50)", AMOUNT),
        ("kingsclub", "pot (13)", "pot (14)", AMOUNT),
        ("kingsclub", "Seat 3: Cy (19.90)", "Seat 5: Cy (19.90)", RECORD),
        ("partypoker", "Ann opens", "Bob opens", RECORD),
        ("partypoker", "]a pair of Kings", "]a flush, King high", WORDS),
        ("bovada", "Seat 1:  $13", "Seat 1:  $12", AMOUNT),
        ("bovada", "on the 3rd STREET", "on the 5TH STREET", RECORD),
        ("bovada", "Seat 3:  Folded", "Seat 6:  Folded", RECORD),
        ("bovada", "8s] (One pair)", "8s] (Two pair)", WORDS),
        ("bovada", "Tc-Kh Kd Qs Tc 7h]", "Tc-Kh Kd Qs Tc 4d]", WORDS),
        ("winning", "Main pot $0.30", "Main pot $0.40", AMOUNT),
        ("winning", "on the 3rd Street", "on the 6th Street", RECORD),
        (
            "winning",
            "(a pair of Kings [Kh Kd Qs Tc 7h])",
            "(a pair of Kings [Kh Kd Qs Tc 2c])",
            WORDS,
        ),
        ("winning_2016", "Bets: 0.10", "Bets: 0.20", AMOUNT),
        ("winning_2016", "Wins: 6.40", "Loses: 6.40", AMOUNT),
        ("winning_2016", "One pair of Ks", "One pair of Qs", WORDS),
        ("ongame", "won by Ann", "won by Bob", AMOUNT),
        ("ongame", "($19.90)", "($19)", AMOUNT),
        ("ongame", "PAIR KING", "PAIR TEN", WORDS),
        ("ongame", "End of hand R5-7010-1", "End of hand R5-7010-2", RECORD),
        ("everleaf", "game #7009", "game #7010", RECORD),
        ("everleaf", "[ Ah, Ad, Jh, 9c, 8s ]", "[ Ah, Ad, Jh, 9c, 5d ]", WORDS),
        ("absolute", "Total ($13) HI", "Total ($12) HI", AMOUNT),
        ("absolute", "HI:($13)", "HI:($12)", AMOUNT),
        ("ongame", "raises $1.50 to", "raises $1.40 to", "bet-size/wrong-bet"),
        ("bovada", "3rd STREET", "3rd STREET\nSeat 3:  Folded on the 3rd STREET", RECORD),
        ("absolute", "Folded on the 3rd", "Folded on the 4TH", RECORD),
        ("absolute", "lost with One pair, kings", "lost with One pair, tens", WORDS),
    ],
)
def test_a_restatement_that_differs_warns(form, old, new, fault):
    assert faults(edited(site_text(form), old, new)) == [fault]


def test_winnings_running_pot_is_the_sum_of_its_pots_and_rake():
    pots = "Main pot $0.19 | Rake $0.01\nSide pot(1) $0.10 | Rake $0.00"
    assert faults(edited(site_text("winning"), "Main pot $0.30 | Rake $0.00", pots)) == []


def test_winamax_gives_a_line_for_each_half_and_may_round_the_pot():
    text = edited(site_text("winamax"), "Total pot 13.50€", "Total pot 0.01k")
    halves = "won 7€ with One pair : Aces\nSeat 1: Ann won 6.50€"
    assert faults(edited(text, "won 13.50€ with One pair : Aces", halves)) == []


def test_partys_later_form_shows_and_pays_in_its_summary():
    assert (faults(LATER_PARTY), str(nets(judge(LATER_PARTY))["Ann"])) == ([], "0.55")
    for old, new in (("$20.55", "$20.65"), ("bet $1.10", "bet $1"), ("lost $0.60", "lost $0.50")):
        assert faults(edited(LATER_PARTY, old, new)) == [AMOUNT]
    assert faults(edited(LATER_PARTY, "pair of kings", "pair of tens")) == [WORDS]
    assert judge(LATER_PARTY.partition("Bob balance")[0]).verdict == "unreadable"


ORDER, MISSING = "record/out-of-order?", "cards/wrong-count?"
BOB_SHOWS = "Bob: shows [Kh Kd 2c 7h Qs 4d Tc] (a pair of Kings)"
FOURTH_BET = 'type="BET" timestamp="1719862205000" player="0" amount="1.00"'


@pytest.mark.parametrize(
    ("form", "old", "new", "fault"),
    [
        ("pokerstars", "21:30:05 CET", "21:41:05 CET", RECORD),
        ("pokerstars", "21:30:05 CET", "23:00:09 CET", None),
        ("pokerstars", "(a pair of Kings)", "(a flush, Ten to Ace)", WORDS),
        ("pokerstars", "Dealt to Ann [Ah Ad 9c 5d 8s Jh] [3c]\n", "", MISSING),
        ("pokerstars", BOB_SHOWS, f"{BOB_SHOWS}\nCy: mucks hand", RECORD),
        ("pokerstars", BOB_SHOWS, f"Bob: mucks hand\n{BOB_SHOWS}", RECORD),
        ("pokerstars", BOB_SHOWS, f"{BOB_SHOWS}\nAnn: doesn't show hand", RECORD),
        ("pokerstars", BOB_SHOWS, f"{BOB_SHOWS}\nCy: shows [2d 2h Jd 3d 3h]", "cards/wrong-count"),
        (
            "pokerstars",
            "Dealt to Bob [2c] [7h]\nAnn: bets $1",
            "Ann: bets $1\nDealt to Bob [2c] [7h]",
            ORDER,
        ),
        ("fulltilt", "2 Players", "3 Players", RECORD),
        ("fulltilt", "2 Players", "2 Players, 1 All-In", RECORD),
        ("fulltilt", "is low with", "is high with", RECORD),
        ("partypoker", "players : 3/8", "players : 4/8", RECORD),
        ("partypoker", "Ann bets [$1 USD]", "Ann raises [$1 USD]", RECORD),
        ("partypoker", "Dealt to Ann [  5d ]\n", "", MISSING),
        ("partypoker", "Ann wins $0.50", "Cy does not show cards.\nAnn wins $0.50", None),
        ("ongame", "in round: 3", "in round: 2", RECORD),
        ("ongame", "User: Ann", "User: Bob", RECORD),
        ("kingsclub", "*** 5TH STREET", "*** 6TH STREET", RECORD),
        ("kingsclub", "Bob calls 1\n*** 4TH STREET ***", "*** 4TH STREET ***\nBob calls 1", RECORD),
        ("winning_2016", "Fourth street", "Fifth street", RECORD),
        ("winamax", "Total pot 13.50€", "Total pot 0.03k", AMOUNT),
        ("absolute", "Pot($13.30)", "Pot($13.30:$10,$3.30)", None),
        ("absolute", "Pot($13.30)", "Pot($13.30:$10,$3.40)", RECORD),
        ("absolute", "7h]\nCy - Pocket [H H Jd]", "7h]\nCy - Pocket [H H Jc]", CARDS),
        ("absolute", "Bob HI:lost", "Bob HI:won", RECORD),
        ("ipoker", '"Fifth Street" player="Bob"', '"Sixth Street" player="Bob"', RECORD),
        ("ipoker", 'type="0" sum="$0"', 'type="0" sum="$1"', RECORD),
        ("merge", 'Cy" balance="$20.00" dealtin="true', 'Cy" balance="$20" dealtin="false', RECORD),
        ("merge", 'type="MUCKED"', 'type="SHOWN"', RECORD),
        ("merge", FOURTH_BET, FOURTH_BET.replace("BET", "RAISE"), RECORD),
        ("merge", 'id="FIFTH_STREET"', 'id="SIXTH_STREET"', RECORD),
    ],
)
def test_order_counts_and_headings_must_agree_with_the_play(form, old, new, fault):
    assert faults(edited(site_text(form), old, new)) == ([fault] if fault else [])


def test_winamaxs_older_raise_still_tells_what_it_raises():
    older = edited(edited(site_text("winamax"), "2024/", "2016/"), "1€ to 2€", "0.50€ to 1.50€")
    assert faults(older) == []
    assert faults(edited(older, "0.50€ to 1.50€", "0.60€ to 1.50€")) == ["bet-size/wrong-bet"]
