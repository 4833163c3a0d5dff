"""Results in games that are not stud, where the chips balance."""

import pytest

import histools
from histools.core.money import plain
from tests.conftest import site_text
from tests.handwriting import edited

STARS = """\
PokerStars Hand #8001:  8-Game (Hold'em No Limit, $1/$2 USD) - 2024/07/01 15:30:05 ET
Table 'Fixture' 6-max Seat #3 is the button
Seat 1: Ann ($50 in chips)
Seat 2: Bob ($50 in chips)
Seat 3: Cy ($50 in chips)
Seat 4: Dee ($50 in chips) is sitting out
Ann: posts small blind $1
Bob: posts big blind $2
*** HOLE CARDS ***
Dealt to Bob [Ah Kd]
Cy: folds
Ann: raises $4 to $6
Bob: calls $4
*** FLOP *** [2c 7d Js]
Ann: bets $5
Bob: raises $5 to $10
Ann: folds
Uncalled bet ($5) returned to Bob
Bob collected $21 from pot
*** SUMMARY ***
Total pot $22 | Rake $1
Seat 2: Bob (big blind) collected ($21)
"""
TILT = """\
Full Tilt Poker Game #8002: Table Fixture - $1/$2 - $9 Cap No Limit Hold'em - 15:30 ET - 2024/07/01
Seat 1: Ann ($50)
Seat 2: Bob ($50)
Seat 3: Cy ($50)
Ann posts the small blind of $1
Bob posts the big blind of $2
Cy posts a dead small blind of $1
Cy posts $2
*** HOLE CARDS ***
Cy raises to $9, and is capped
Ann folds
Bob calls $7, and is capped
Players agree to Run It Twice
*** FLOP 1 *** [2c 7d Js]
Bob wins pot 1 ($9.50) with a pair of Twos
Cy wins pot 2 ($9.50) with a pair of Aces
*** SUMMARY ***
Total pot $20 | Rake $1
*** SUMMARY 1 ***
Pot 1 $9.50
"""
WINAMAX = """\
Winamax Poker - CashGame - HandId: #8003-1-2 - Holdem no limit (1€/2€) - 2024/07/01 19:30:05 UTC
Table: 'Fixture' 6-max (real money) Seat #3 is the button
Seat 1: Ann (50€)
Seat 2: Bob (50€)
Seat 3: Cy (50€)
*** ANTE/BLINDS ***
Ann posts small blind 1€
Bob posts big blind 2€
Cy posts small blind 1€ out of position
*** PRE-FLOP ***
Cy calls 2€
Ann raises 4€ to 6€
Bob folds
Cy folds
Ann collected 11€ from pot
*** SUMMARY ***
Total pot 11€ | No rake
"""


def results(text, *edits):
    for old, new in edits:
        text = edited(text, old, new)
    (hand,) = histools.parse(text=text)
    assert hand.other_game and not hand.findings and not hand.events
    return " ".join(f"{hand.seats[p].name} {plain(net)}" for p, net in hand.other_nets.items())


def test_blinds_count_towards_the_first_round_and_a_seat_not_dealt_in_has_no_result():
    assert results(STARS) == "Ann -11 Bob 10 Cy 0"


@pytest.mark.parametrize(
    ("post", "then"),
    [
        ("posts small blind $1", "raises $1 to $3"),
        ("posts small & big blinds $3", "raises $1 to $3"),
        ("posts the ante $1", "raises $1 to $3"),
        ("posts straddle $3", "raises $1 to $4"),
    ],
)
def test_what_is_dead_and_what_is_live(post, then):
    edits = [("*** HOLE", f"Cy: {post}\n*** HOLE"), ("Cy: folds", f"Cy: {then}")]
    edits += [("$21 from", "$25 from"), ("pot $22", "pot $26")]
    assert results(STARS, *edits) == "Ann -11 Bob 14 Cy -4"


def test_a_draw_begins_a_round():
    draw = ("*** FLOP *** [2c 7d Js]", "Ann: discards 2 cards\nBob: stands pat")
    assert results(STARS, draw) == "Ann -11 Bob 10 Cy 0"


def test_an_uncalled_bet_may_go_unmentioned():
    assert results(STARS, ("Uncalled bet ($5) returned to Bob\n", "")) == "Ann -11 Bob 10 Cy 0"


def test_a_cash_out_is_paid_by_the_house_which_keeps_the_pot():
    paid = ("Bob collected $21 from pot", "Bob cashed out the hand for $15 | Cash Out Fee $0.15")
    kept = "showed [Ah Kd] and won ($21) with high card Ace (pot not awarded as player cashed out)"
    assert results(STARS, paid, ("collected ($21)", kept)) == "Ann -11 Bob 4 Cy 0"


@pytest.mark.parametrize(
    "edit",
    [
        ("$21 from", "$20 from"),
        ("pot $22", "pot $23"),
        ("Bob: calls $4\n", ""),
        ("Bob ($50", "Bob ($15"),
        ("*** SUMMARY", "Ann was insured for $3\n*** SUMMARY"),
        ("Total pot $22 | Rake $1\n", ""),
        ("- 2024/07/01", "- someday"),
        ("Seat 2: Bob ($50", "Seat 1: Bob ($50"),
    ],
)
def test_chips_that_do_not_balance_give_no_results_and_no_fault(edit):
    assert results(STARS, edit) == ""


def test_full_tilt_with_a_dead_blind_a_cap_and_two_boards():
    assert results(TILT) == "Ann -1 Bob 0.50 Cy -0.50"


def test_full_tilt_may_name_an_uncontested_winner_only_in_the_summary():
    unpaid = TILT.partition("Players agree")[0] + "*** SUMMARY ***\nTotal pot $20 | Rake $1\n"
    assert results(unpaid + "Seat 3: Cy (button) collected ($19), mucked\n") == "Ann -1 Bob -9 Cy 9"


@pytest.mark.parametrize("raised", ["4€ to 6€", "3€ to 5€"])
def test_winamax_raises_are_totals_or_what_they_add(raised):
    assert results(WINAMAX, ("4€ to 6€", raised)) == "Ann 5 Bob -2 Cy -3"


def test_winamax_may_add_to_the_pot():
    gift = ("*** ANTE", "Hold-up to Pot: total 4€\n*** ANTE")
    assert results(WINAMAX.replace("11€", "15€"), gift) == "Ann 9 Bob -2 Cy -3"


def test_kingsclub_states_its_results():
    text = edited(site_text("kingsclub"), "Seven Card Stud", "Badugi")
    assert results(text) == "Ann 6.40 Bob -6.60 Cy -0.10"
    assert results(text, ("+6.40", "+6.50")) == ""


def test_a_hand_of_another_game_is_skipped_wherever_it_is_cut():
    for cut in range(STARS.index("\n"), len(STARS), 3):
        (result,) = histools.validate(text=STARS[:cut])
        assert (result.verdict, result.hand_id) == ("skipped", "8001")


def test_a_stud_hand_that_is_glued_to_another_game_is_not_lost():
    glued = STARS.rstrip() + site_text("pokerstars")
    other, stud = histools.validate(text=glued)
    assert (len(other.other_game.players), stud.verdict) == (3, "legal")


@pytest.mark.parametrize(
    ("text", "old", "new"),
    [
        (TILT, "Table Fixture", "$5 + $0.50 HORSE (77), Table 1"),
        (TILT, "Table Fixture", "Table 8-Game Alley"),
        (WINAMAX, "CashGame", 'Tournament "8 Games" buyIn: 9€ + 1€ level: 2'),
    ],
)
def test_a_title_may_name_the_rotation(text, old, new):
    (plain_hand,), (hand,) = (histools.parse(text=t) for t in (text, edited(text, old, new)))
    assert (plain_hand.mixed, hand.mixed, hand.stud_in_mix) == (False, True, True)


def test_winamax_names_a_cash_tables_rotation_in_the_files_name(save):
    (hand,) = histools.parse(save(WINAMAX, name="20240701_Fixture_real_8games_limit.txt"))
    assert (hand.mixed, hand.stud_in_mix) == (True, True)
