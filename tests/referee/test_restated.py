"""What a history says twice. Events are added to a hand directly, as any site's reader would."""

from dataclasses import replace
from random import Random

import pytest

from histools.core.cards import DECK, card, parse_cards
from histools.core.events import Act, Award, Claim, Opens, Recap, Show, Street, TableRecap
from histools.core.findings import Finding
from histools.formats.read import read_piece, split_text
from histools.formats.text.hand_words import read_claim
from histools.referee.replay import replay
from histools.rules import ranking
from tests.handwriting import ANN, CHECKED, SHOWDOWN, STEAL, THREE, TO_THE_RIVER, TWO, edited, write

A, B, C = range(3)
# Cy folds at once, and Bob on fifth street. Ann puts in 4 and wins 9.
FOLDS = write(
    THREE, f"Ann bring 3, Bob call 3, Cy fold / {CHECKED} / Bob check, Ann to 20, Bob fold"
)
SHOWN = f"{TO_THE_RIVER} / {CHECKED} | Ann show, Bob show"
HI_LO = {"Ann": "As 2d 3c 4d 7h 9s Jc", "Bob": "Ks Kd Kh 6c 8d Td 4s"}
SPLIT = write(HI_LO, SHOWN, {"Ann": 4, "Bob": 4}, game="stud8")
NO_LOW = write({**HI_LO, "Ann": "As Qd 3c 4d 7h 9s Jc"}, SHOWN, "Bob", game="stud8")
PAIRED = write({**TWO, "Bob": "Ks 3d Kh Kc"}, "Ann bring 3, Bob call 3 / Bob to 20, Ann fold")
RAZZ = write(
    {"Ann": "As 2d 2c 7h 9c Ad 7s", "Bob": "Ks Kd Kh Qc Qd Jd Js"},
    "Bob bring 3, Ann call 3" + " / Ann check, Bob check" * 4 + " | Ann show, Bob show",
    "Ann",
    game="razz",
)


def read(text):
    (piece,) = split_text(text)
    return read_piece(piece)[0]


def flags(hand):
    return [finding.code for finding in replay(hand).findings if finding.severity != "note"]


def with_event(text, event, street=None):
    """The event comes last, or else just before that street's first action."""
    hand = read(text)
    kinds = [type(e) for _, e in hand.events]
    place = len(kinds)
    if street is not None:
        place = kinds.index(Act, [i for i, kind in enumerate(kinds) if kind is Street][street])
    hand.events.insert(place, (hand.events[place - 1][0], event))
    return hand


@pytest.mark.parametrize(
    ("family", "text", "player", "field", "true", "false"),
    [
        ("payout", FOLDS, A, "won", 900, 901),
        ("payout", FOLDS, B, "won", 0, 900),
        ("payout", FOLDS, A, "put_in", 400, 2400),
        ("payout", FOLDS, B, "net", -400, 400),
        ("payout", FOLDS, C, "stack", 19900, 20000),
        ("record", FOLDS, B, "seat", 2, 3),
        ("record", FOLDS, B, "folded_on", 5, 4),
        ("record", FOLDS, C, "folded_on", 3, 9),
        ("record", FOLDS, A, "folded_on", None, 5),
        ("record", FOLDS, C, "wagered", False, True),
        ("record", FOLDS, B, "wagered", True, False),
        ("record", FOLDS, B, "outcomes", ("folded",), ("mucked",)),
        ("record", FOLDS, B, "outcomes", ("folded",), ("lost",)),
        ("record", FOLDS, A, "outcomes", ("won", "mucked"), ("won", "showed")),
        ("record", SHOWDOWN, A, "outcomes", ("showed", "won"), ("showed", "lost")),
        ("record", SHOWDOWN, B, "outcomes", ("showed", "lost"), ("won",)),
        ("record", SHOWDOWN, B, "outcomes", ("showed",), ("mucked",)),
        ("record", SHOWDOWN, B, "outcomes", ("lost",), ("folded",)),
        ("cards", SHOWDOWN, A, "cards", parse_cards(ANN), parse_cards(ANN.replace("9s", "9h"))),
        ("cards", SHOWDOWN, A, "cards", parse_cards(ANN), parse_cards(ANN.replace("9s", "As"))),
        ("cards", SHOWDOWN, A, "cards", parse_cards("As Ad"), parse_cards("As Ah")),
        ("cards", FOLDS, C, "cards", parse_cards("Qs Qd"), parse_cards("Qs Qd Qh")),
    ],
)
def test_a_recap_must_agree(family, text, player, field, true, false):
    assert flags(with_event(text, Recap(player, **{field: true}))) == []
    assert flags(with_event(text, Recap(player, **{field: false}))) == [f"{family}/summary-differs"]


def test_a_summary_that_only_drops_a_card_earns_a_note():
    (finding,) = replay(with_event(SHOWDOWN, Recap(A, parse_cards(ANN)[1:]))).findings
    assert (finding.code, finding.severity) == ("cards/summary-differs", "note")


@pytest.mark.parametrize(
    ("family", "text", "street", "true", "false"),
    [
        ("record", FOLDS, 0, Opens(A), Opens(B)),
        ("record", FOLDS, 1, Opens(B), Opens(A)),
        ("cards", FOLDS, 0, Opens(A, card("2c")), Opens(A, card("2d"))),
        ("payout", FOLDS, 1, TableRecap(pot_so_far=900), TableRecap(pot_so_far=300)),
        ("payout", FOLDS, None, TableRecap(pot_so_far=900), TableRecap(pot_so_far=1000)),
        ("cards", FOLDS, None, TableRecap(), TableRecap(board=parse_cards("Qh"))),
    ],
)
def test_a_remark_on_the_play_must_agree(family, text, street, true, false):
    assert flags(with_event(text, true, street)) == []
    assert flags(with_event(text, false, street)) == [f"{family}/summary-differs"]


@pytest.mark.parametrize(
    ("remark", "true_of", "false_of"),
    [(TableRecap(no_low=True), NO_LOW, SPLIT), (TableRecap(open_pair=True), PAIRED, FOLDS)],
)
def test_a_remark_on_the_cards_must_agree(remark, true_of, false_of):
    assert flags(with_event(true_of, remark)) == []
    assert flags(with_event(false_of, remark)) == ["cards/summary-differs"]


@pytest.mark.parametrize(
    ("true", "false"),
    [({"half": "low"}, {"half": "high"}), ({"side_pot": False}, {"side_pot": True})],
)
def test_a_payout_names_its_own_pot_and_half(true, false):
    for said, expected in ((true, []), (false, ["payout/summary-differs"])):
        hand = read(SPLIT)
        hand.events = [
            (line, replace(event, **said) if type(event) is Award and event.player == A else event)
            for line, event in hand.events
        ]
        assert flags(hand) == expected


@pytest.mark.parametrize(
    ("text", "true", "false"),
    [
        (SHOWDOWN, "a pair of Aces", "a pair of Kings"),
        (SHOWDOWN, "One pair", "Two pairs"),
        (SHOWDOWN, "a pair of Aces - Jack+Nine kicker", "a pair of Aces - Five kicker"),
        (SHOWDOWN, "PAIR ACE [As Ad Jc 9s 7h]", "PAIR ACE [As Ad Jc 9s 5d]"),
        (SHOWDOWN, "PAIR ACE [As Ad Jc 9s 7h]", "PAIR ACE [As Ah Jc 9s 7h]"),
        (SPLIT, "HI: high card Ace; LO: 7,4,3,2,A", "HI: high card Ace; LO: 5,4,3,2,A"),
        (SPLIT, "Ace Jack high", "Ace Nine high"),
        (NO_LOW, "HI: high card Ace", "HI: high card Ace; LO: 9,7,4,3,A"),
        (RAZZ, "Lo: a pair of Aces", "Lo: two pair, Aces and Sevens"),
        (RAZZ, "9,7,2,A,A", "9,7,3,2,A"),
    ],
)
def test_the_words_for_a_hand_must_be_true(text, true, false):
    assert read_claim(true)
    assert flags(with_event(text, Recap(A, claim=read_claim(true)))) == []
    assert flags(with_event(text, Recap(A, claim=read_claim(false)))) == ["cards/wrong-words"]


def test_words_are_about_the_cards_dealt_so_far():
    early = Show(B, parse_cards("Ks 3d Kh 6c"), Claim("pair"))
    text = write({**TWO, "Bob": "Ks 3d Kh 6c 8d Td 3s"}, SHOWN, "Bob")
    assert flags(with_event(text, early, street=1)) == ["record/out-of-order"]
    assert flags(with_event(text, Recap(B, claim=Claim("pair")))) == ["cards/wrong-words"]


def test_words_for_hidden_cards_are_not_judged():
    assert flags(with_event(FOLDS, Recap(A, claim=Claim("flush")))) == []


@pytest.mark.parametrize("rank", [ranking.high, ranking.ace_to_five, ranking.deuce_to_seven])
def test_a_value_unpacks_into_the_ranks_of_the_best_five(rank):
    random = Random(1)
    for _ in range(400):
        cards = random.sample(DECK[: random.choice([24, 48])] if random.random() < 0.5 else DECK, 7)
        ranks = list(dict.fromkeys(card >> 2 for card in ranking.best_five(cards, rank)))
        assert ranking.unpack(rank(cards), rank)[1] == ranks


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        (STEAL, "legal"),
        (edited(STEAL, "collected $8", "collected $9"), "unreadable"),
        (edited(STEAL, "Ann: folds\n", ""), "unreadable"),
    ],
)
def test_an_unknown_line_with_money_takes_the_blame_for_any_error(text, verdict):
    hand = read(text)
    hand.findings.append(Finding("syntax/unknown-line", "warning", 3, "passed over"))
    result = replay(hand)
    code = "syntax/unknown-line" if verdict == "legal" else "syntax/bad-line"
    assert (result.verdict, [(f.code, f.line) for f in result.findings]) == (verdict, [(code, 3)])


@pytest.mark.parametrize(
    ("phrase", "is_true"),
    [("two pair, Aces and Kings", True), ("high card King", False), ("[2h 3h 4h 5h 6h]", False)],
)
def test_words_for_a_partly_hidden_hand_must_be_possible(phrase, is_true):
    hand = with_event(PAIRED, Recap(B, claim=read_claim(phrase)))
    assert flags(hand) == ([] if is_true else ["cards/wrong-words"])


def test_a_player_who_wins_both_pots_is_paid_each_by_its_name():
    script = "Ann bring 3, Bob to 10, Cy call 4, Ann call 7" + f" / {CHECKED}" * 4
    text = write(THREE, f"{script} | Ann show, Bob show, Cy show", "Ann", stacks={"Cy": 5})
    paid = "$12 from {} pot\nAnn collected $15 from main pot"
    assert flags(read(edited(text, "$27 from pot", paid.format("side")))) == []
    misnamed = edited(text, "$27 from pot", paid.format("main"))
    assert flags(read(misnamed)) == ["payout/summary-differs"]


def test_nobody_bets_once_all_others_have_folded():
    text = write(TWO, "Ann bring 3, Bob call 3 / Bob fold, Ann to 10")
    assert flags(read(text)) == ["turn-order/round-over"]
