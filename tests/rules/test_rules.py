"""One small hand for each rule, worked out from the rules alone."""

import pytest

import histools
from tests.conftest import site_text
from tests.handwriting import (
    CHECKED,
    STEAL,
    THREE,
    TO_THE_RIVER,
    TWO,
    edited,
    faults,
    judge,
    nets,
    write,
)

LIMPED = "Ann bring 3, Bob call 3 / "
SIZE, CAP, ORDER = ["bet-size/wrong-bet"], ["raise-cap/exceeded"], ["showdown-order/out-of-order"]
CHECKED_DOWN = f" / {CHECKED}" * 4


@pytest.mark.parametrize(
    ("game", "doors", "poster"),
    [
        ("stud", "2d 2c", "Bob"),
        ("stud", "Ac Ks", "Bob"),
        ("stud8", "Ac Ks", "Bob"),
        ("razz", "Kh Ks", "Bob"),
        ("razz", "2c As", "Ann"),
        ("razz27", "Ks Ac", "Bob"),
    ],
)
def test_who_brings_in(game, doors, poster):
    first, second = doors.split()
    cards = {"Ann": f"5h 6h {first}", "Bob": f"7h 8h {second}"}
    (other,) = cards.keys() - {poster}
    assert faults(write(cards, f"{poster} bring 3, {other} fold", game=game)) == []
    wrong = write(cards, f"{other} bring 3, {poster} fold", game=game)
    assert faults(wrong) == ["bring-in/wrong-player"]


def test_opening_for_the_full_bet_is_the_first_of_four():
    script = "Ann to 10, Bob to 20, Ann to 30, Bob to 40, Ann "
    assert faults(write(TWO, script + "fold")) == []
    assert faults(write(TWO, script + "to 50, Bob fold")) == CAP


def test_an_all_in_low_card_passes_the_bring_in_clockwise():
    def hand(third, paid):
        return write(THREE, f"{third} / / / / | Ann show, Cy show", paid, stacks={"Ann": 1})

    assert faults(hand("Bob bring 3, Cy to 10, Bob fold", {"Ann": 3, "Cy": 6})) == []
    assert faults(hand("Bob fold", {"Ann": 3})) == []
    # Cy shows the next-worst card, which does not count.
    assert faults(hand("Cy bring 3, Bob fold", {"Ann": 3})) == ["bring-in/wrong-player"]


def test_a_short_ante_wins_only_that_much_from_each():
    def hand(paid):
        script = "/ / / / | Ann show, Bob show"
        return write(TWO, script, paid, stacks={"Ann": "0.5"})

    assert faults(hand({"Ann": 1})) == []
    assert faults(hand({"Ann": "1.5"})) == ["payout/unbalanced"]


def test_after_a_short_bring_in_callers_owe_the_full_one():
    text = """variant = 'F7S'
        antes = [1, 1, 1]
        bring_in = 4
        small_bet = 10
        big_bet = 20
        starting_stacks = [3, 100, 100]
        actions = ['d dh p1 AsAd2c', 'd dh p2 Ks3dKh', 'd dh p3 QsQdJh', 'p1 pb', 'p2 cc', 'p3 cc',
          'd dh p1 5d', 'd dh p2 6c', 'd dh p3 3c', 'p2 cbr 10', 'p3 f', 'd dh p1 7h', 'd dh p2 8d',
          'd dh p1 9s', 'd dh p2 Td', 'd dh p1 Jc', 'd dh p2 4s', 'p1 sm -', 'p2 sm -']
    """
    assert list(nets(judge(text)).values()) == [6, -1, -5]
    paid_short = text + "finishing_stacks = [9, 97, 97]"
    assert faults(paid_short) == []
    assert faults(paid_short, "wsop-live") == ["bet-size/wrong-call"]
    assert faults(text + "finishing_stacks = [9, 99, 95]", "wsop-live") == []


PAIRED = {"Ann": "As Ad 2c 2d", "Bob": "Ks 3d Kh 6c"}


@pytest.mark.parametrize(
    ("fourth", "game", "rules", "expected"),
    [
        ("Ann to 20, Bob fold", "stud", None, []),
        ("Ann check, Bob to 20, Ann fold", "stud", "classic", []),
        ("Ann to 10, Bob to 30, Ann to 50, Bob fold", "stud", None, []),
        ("Ann to 20, Bob to 30, Ann fold", "stud", None, SIZE),
        ("Ann to 10, Bob to 30, Ann to 40, Bob fold", "stud", None, SIZE),
        ("Ann to 20, Bob fold", "stud", "wsop-live", []),
        ("Ann to 20, Bob fold", "stud", "wsop-tournament", SIZE),
        ("Ann to 20, Bob fold", "stud8", None, SIZE),
    ],
)
def test_open_pair(fourth, game, rules, expected):
    assert faults(write(PAIRED, LIMPED + fourth, game=game), rules) == expected


def raising(bets, cards, third=""):
    names = ["Bob", "Ann"] * bets
    raises = ", ".join(f"{names[n]} to {10 * (n + 1)}" for n in range(bets))
    return write(cards, f"Ann bring 3, Bob call 3{third} / {raises}, {names[bets]} fold")


@pytest.mark.parametrize(
    ("rules", "bets", "players", "expected"),
    [
        (None, 5, 2, CAP),
        ("classic", 9, 2, []),
        ("fulltilt", 5, 2, ["raise-cap/exceeded?"]),
        ("wsop-live", 7, 3, []),
        ("wsop-tournament", 7, 2, []),
        ("wsop-tournament", 5, 3, []),
        ("wsop-tournament", 6, 3, CAP),
    ],
)
def test_caps(rules, bets, players, expected):
    text = raising(bets, TWO) if players == 2 else raising(bets, THREE, ", Cy fold")
    assert faults(text, rules) == expected


def test_a_cap_is_lifted_in_mid_round_only_where_the_house_says(save):
    script = "Ann bring 3, Bob to 10, Cy fold, Ann to 20, Bob to 30, Ann fold"
    club = save('cap = 2\nuncapped_heads_up = "before-cap"', name="a.toml")
    assert faults(write(THREE, script), club) == []
    club = save('cap = 2\nuncapped_heads_up = "round-began"', name="b.toml")
    assert faults(write(THREE, script), club) == CAP


@pytest.mark.parametrize(
    ("all_in", "then", "expected"),
    [
        (15, "Ann to 25, Bob call 15", []),
        (15, "Ann call 12, Bob to 25, Ann call 10", []),
        (15, "Ann to 20, Bob call 10", SIZE),
        (14, "Ann to 20, Bob call 10", []),
        (14, "Ann to 24, Bob call 14", SIZE),
        (14, "Ann call 11, Bob to 20, Ann call 6", ["raise-cap/not-reopened"]),
    ],
)
def test_half_a_bet_counts_as_a_full_one(all_in, then, expected):
    script = f"Ann bring 3, Bob to 10, Cy to {all_in}, {then}{CHECKED_DOWN}"
    script += " | Ann show, Bob muck, Cy muck"
    assert faults(write(THREE, script, stacks={"Cy": all_in + 1})) == expected


def test_short_all_ins_add_up_to_reopen_the_betting():
    cards = {**THREE, "Dee": "2h 2s 9h 3h 4c 5c Th"}
    script = "Ann bring 3, Bob to 10, Cy to 13, Dee to 16, Ann call 13, Bob to 26, Ann call 10"
    ending = f"{CHECKED_DOWN} | Ann show, Bob muck, Dee muck, Cy muck"
    assert faults(write(cards, script + ending, stacks={"Cy": 14, "Dee": 17})) == []


def test_kingsclub_counts_from_the_bring_in_after_a_small_completion():
    text = write(TWO, "Ann bring 7, Bob to 10, Ann to 17, Bob fold")
    assert faults(text, "kingsclub") == []
    assert faults(text, "winamax") == ["bet-size/wrong-bet?"]
    assert faults(text, "classic") == SIZE


def test_a_live_bet_may_stop_at_what_the_opponent_has_left():
    script = "Ann bring 3, Bob to 10, Ann to 14, Bob call 4 / / / / | Ann show, Bob show"
    text = write(TWO, script, stacks={"Bob": 15})
    assert (faults(text, "wsop-tournament"), faults(text)) == ([], SIZE)


@pytest.mark.parametrize(
    ("fourth", "expected"),
    [
        ("Bob to 33, Ann to 66, Bob to 150, Ann fold", []),
        ("Bob to 19, Ann fold", SIZE),
        ("Bob to 33, Ann to 65, Bob fold", SIZE),
    ],
)
def test_no_limit(fourth, expected):
    assert faults(write(TWO, LIMPED + fourth, game="nolimit")) == expected


@pytest.mark.parametrize(
    ("rules", "allowed"), [(None, "Ann Bob"), ("classic", "Ann"), ("wsop-tournament", "Bob")]
)
def test_tied_boards(rules, allowed):
    cards = {"Ann": "As Ad 2c Kd", "Bob": "Qs 3d 2h Ks"}
    for opener, other in (("Ann", "Bob"), ("Bob", "Ann")):
        text = write(cards, f"{LIMPED}{opener} to 10, {other} fold")
        assert faults(text, rules) == ([] if opener in allowed else ["turn-order/wrong-opener"])


def test_four_card_draws_do_not_count_on_a_board():
    cards = {"Ann": "As Ad 2h 3h 4h 5h", "Bob": "Qs 3d 7c 2d 9s Jc"}
    assert faults(write(cards, f"{LIMPED}{CHECKED} / {CHECKED} / Bob to 20, Ann fold")) == []


def test_in_razz_a_paired_board_is_worse_than_any_other():
    cards = {"Ann": "5s 6d Kc Qd", "Bob": "7s 3d Ah As"}
    assert faults(write(cards, f"{LIMPED}Ann to 10, Bob fold", game="razz")) == []


def test_when_the_best_board_is_all_in_the_next_best_only_warns():
    cards = {**THREE, "Ann": "As Ad 2c Qc 7h 9s Jc"}

    def hand(fourth):
        script = f"Ann bring 3, Bob call 3, Cy call 3 / {fourth} / / / | Ann show, Bob show"
        return write(cards, script, "Ann", stacks={"Bob": 4})

    assert faults(hand("Cy check, Ann to 10, Cy fold")) == []
    assert faults(hand("Ann to 10, Cy fold")) == ["turn-order/wrong-opener?"]


def test_a_known_card_can_prove_a_bring_in_wrong_while_others_are_hidden():
    text = edited(site_text("phh"), "????Jd", "??????")
    assert faults(text) == []
    assert (
        faults(edited(edited(text, "????2c", "????Tc"), "2c7hQs4dTc", "Tc7hQs4d2c"))[0]
        == "bring-in/wrong-player"
    )


def test_eight_players_need_a_community_card():
    deck = [rank + suit for suit in "cdhs" for rank in "23456789TJQKA"]
    names = list("ABCDEFGH")
    cards = {name: " ".join(deck[place:48:8]) for place, name in enumerate(names)}

    def around(first, verb="check"):
        return ", ".join(f"{name} {verb}" for name in names[first:] + names[:first])

    rest = ", ".join(f"{name} fold" for name in "CDEFGHA")
    limps = around(1, "call 3").removesuffix(", A call 3")
    script = f"A bring 3, {limps} / {around(1)} / {around(1)} / {around(1)} / B to 20, {rest}"
    unopposed = {name: text + " ??" for name, text in cards.items()}
    found = {
        card: [code for code in faults(write(unopposed, script, community=card)) if "cards" in code]
        for card in ("As", None)
    }
    assert found == {"As": [], None: ["cards/community"]}


@pytest.mark.parametrize(
    ("rules", "first", "expected"),
    [
        ("classic", "Bob", []),
        ("classic", "Ann", ORDER),
        ("wsop-live", "Ann", []),
        ("wsop-tournament", "Ann", ORDER),
        (None, "Ann", []),
        (None, "Bob", ORDER),
        ("partypoker", "Ann", ["showdown-order/out-of-order?"]),
    ],
)
def test_who_shows_first_without_a_last_bet(rules, first, expected):
    (second,) = {"Ann", "Bob"} - {first}
    text = write(TWO, f"{TO_THE_RIVER} / {CHECKED} | {first} show, {second} show")
    assert faults(text, rules) == expected


def side_pot(showdown, paid, **table):
    script = "Ann bring 3, Bob to 10, Cy call 10, Ann call 2" + " / Bob check, Cy check" * 4
    return write(THREE, f"{script} | {showdown}", paid, stacks={"Ann": 6}, **table)


def test_side_pot_players_show_first_and_each_pot_has_its_own_winner():
    right = "Bob show, Cy muck, Ann show"
    assert faults(side_pot(right, {"Ann": 18, "Bob": 10})) == []
    assert faults(side_pot("Ann show, Bob show, Cy muck", {"Ann": 18, "Bob": 10})) == ORDER
    assert faults(side_pot(right, {"Ann": 28})) == ["payout/wrong-winner"]
    assert faults(side_pot(right, {"Ann": 10, "Bob": 18})) == ["payout/wrong-share"]


@pytest.mark.parametrize(("main", "side"), [(16, 10), (17, 9), (18, 8)])
def test_unstated_rake_may_come_from_any_pot(main, side):
    text = side_pot("Bob show, Cy muck, Ann show", {"Ann": main, "Bob": side}, rake=2)
    assert faults(text) == []
    stated = edited(text, "$28 |", "$28 Main pot $17. Side pot $9. |")
    assert faults(stated) == ([] if main == 17 else ["payout/wrong-share"])


def test_a_mucked_hand_competes_for_nothing():
    script = f"{TO_THE_RIVER} / Bob to 20, Ann call 20 | Bob show, Ann muck"
    assert faults(write(TWO, script, "Bob", hero="Ann")) == []
    assert faults(write(TWO, script, "Ann", hero="Ann")) == ["payout/wrong-winner"]


QUARTERED = {"Ann": "As 2d 3c 4d 7h 9s Jc", "Bob": "Ad 2s Kh Kc 3d 4s 7d"}
BOTH_SHOW = f"{TO_THE_RIVER} / {CHECKED} | Ann show, Bob show"


def test_quartering():
    assert faults(write(QUARTERED, BOTH_SHOW, {"Ann": 2, "Bob": 6}, game="stud8")) == []
    halves = write(QUARTERED, BOTH_SHOW, {"Ann": 4, "Bob": 4}, game="stud8")
    assert faults(halves) == ["payout/wrong-share"]


def test_a_nine_is_no_low():
    cards = {"Ann": "As 2d 3c 4d 9h Ts Jc", "Bob": "Ad 2s Kh Kc 3d Qs 7d"}
    assert faults(write(cards, BOTH_SHOW, "Bob", game="stud8")) == []
    split = write(cards, BOTH_SHOW, {"Ann": 4, "Bob": 4}, game="stud8")
    assert faults(split) == ["payout/wrong-winner"]


def test_a_low_that_cannot_play_for_the_side_pot_does_not_halve_it():
    cards = {**THREE, "Ann": "As 4d 2c 5d 7h 9s Jc"}
    later = " / Bob check, Cy check" * 4
    script = f"Ann bring 3, Bob to 10, Cy call 10, Ann call 2{later} | Bob show, Cy show, Ann show"
    assert (
        faults(write(cards, script, {"Ann": 9, "Bob": 19}, game="stud8", stacks={"Ann": 6})) == []
    )


@pytest.mark.parametrize(
    ("rules", "allowed"),
    [(None, "Ann Bob"), ("wsop-live", "Bob"), ('odd_chip_tie = "seat"', "Ann")],
)
def test_the_odd_chip_between_tied_hands(rules, allowed, save):
    cards = {"Ann": "Ad Kd 2c 5d Qh Js 9c", "Bob": "As Ks Qd 6c Jd 9d 4s", "Cy": "3s 3h 7d"}
    is_club = "=" in (rules or "")
    rules = save(rules, name="club.toml") if is_club else rules
    script = BOTH_SHOW.replace("Bob call 3", "Bob call 3, Cy fold")
    # Without a last bet, a club asks the opener first, and the other two the lowest seat.
    showdown = script.replace("Ann show, Bob show", "Bob show, Ann show") if is_club else script
    for lucky, other in (("Ann", "Bob"), ("Bob", "Ann")):
        text = write(cards, showdown, {lucky: 5, other: 4}, tournament=True)
        assert faults(text, rules) == ([] if lucky in allowed else ["payout/odd-chip"])


def test_five_card_stud_has_two_small_rounds_and_two_big():
    text = "Full Tilt Poker Game #1: Table T - $10/$20 Ante $1 - Limit 5 Card Stud"
    text += """ - 1:00:00 ET - 2025/03/01
        Seat 1: Ann ($200)
        Seat 2: Bob ($200)
        Ann antes $1
        Bob antes $1
        *** 2ND STREET ***
        Dealt to Ann [As] [2c]
        Dealt to Bob [Kh]
        Ann brings in for $3
        Bob calls $3
        *** 3RD STREET ***
        Dealt to Ann [As 2c] [5d]
        Dealt to Bob [Kh] [6c]
        Bob bets $10
        Ann calls $10
        *** 4TH STREET ***
        Dealt to Ann [As 2c 5d] [7h]
        Dealt to Bob [Kh 6c] [8d]
        Bob bets $20
        Ann calls $20
        *** 5TH STREET ***
        Dealt to Ann [As 2c 5d 7h] [Ad]
        Dealt to Bob [Kh 6c 8d] [Td]
        Ann checks
        Bob checks
        *** SHOW DOWN ***
        Ann shows [As 2c 5d 7h Ad]
        Bob shows [Ks Kh 6c 8d Td]
        Ann wins the pot ($68)
        *** SUMMARY ***
        Total pot $68 | Rake $0
    """
    result = judge(text)
    assert (result.game, result.verdict, result.findings) == ("stud5", "legal", ())


def test_an_inference_never_makes_a_hand_illegal():
    text = (
        site_text("bovada")
        .replace("Bets $1\n", "Bets $0.90\n")
        .replace("2 : Calls $1\n", "2 : Calls $0.90\n")
    )
    text = text.replace("All-in $1.50", "All-in $1.60").replace("bet $0.50", "bet $0.40")
    assert faults(text) == ["bet-size/wrong-bet?"]


@pytest.mark.parametrize(
    ("won", "expected"),
    [("$13", []), ("$9", ["payout/inferred-rake?"]), ("$14", ["payout/unbalanced"])],
)
def test_unstated_rake_is_the_shortfall_but_never_negative(won, expected):
    assert faults(edited(site_text("partypoker"), "wins $13 ", f"wins {won} ")) == expected


@pytest.mark.parametrize(
    ("toml", "complaint"),
    [
        ("kap = 4", "'kap' is not a rule. Did you mean cap?"),
        ('cap = "four"', "cap: 'four' is not a number of bets"),
        ('showdown = "loudest"', "'loudest' is not 'opener' or 'lowest-seat'"),
        ('open_pair = "yes"', "not true or false"),
        ("max_rake = -1", "not an amount"),
        ("cap = ", "line 1"),
    ],
)
def test_a_mistake_in_a_rules_file_is_named(toml, complaint, save):
    with pytest.raises(histools.HistoolsError, match=r"club\.toml") as error:
        judge(STEAL, save(toml + "\n", "\n", name="club.toml"))
    assert complaint in str(error.value)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_rules_file_may_be_saved_by_notepad(encoding, save):
    club = save("max_rake_percent = 10\r\n".encode(encoding), name="club.toml")
    assert faults(write(TWO, "Ann bring 3, Bob fold", rake="0.20"), club) == []
    assert faults(write(TWO, "Ann bring 3, Bob fold", rake="0.21"), club) == [
        "payout/excessive-rake"
    ]
