"""Every code has a hand that raises it, and a legal neighbour that does not."""

import pytest

from histools.core.findings import RULES
from tests.conftest import site_text
from tests.handwriting import (
    ANN,
    BOB,
    CHECKED,
    SHOWDOWN,
    STEAL,
    THREE,
    TO_THE_RIVER,
    TWO,
    edited,
    faults,
    judge,
    write,
)

HI_LO = {"Ann": "As 2d 3c 4d 7h 9s Jc", "Bob": "Ks Kd Kh 6c 8d Td 4s"}
SPLIT = f"{TO_THE_RIVER} / {CHECKED} | Ann show, Bob show"
FOURTH = "Ann bring 3, Bob call 3 / "
CAPPED = "Ann bring 3, Bob to 10, Ann to 20, Bob to 30, Ann to 40"
SHORT = "Ann bring 3, Bob to 10, Cy to 14"
RUN_OUT = "Bob check, Ann check / " * 3 + "Bob check, Ann check | Ann show, Bob muck, Cy muck"
PHH, PARTY = site_text("phh"), site_text("partypoker")
WITH_SUMMARY = SHOWDOWN.rstrip() + f"\nSeat 1: Ann showed [{ANN}] and won ($48)\n\n"


def both(cards, wrong, right, *paid, **table):
    return write(cards, wrong, *paid, **table), write(cards, right, *paid, **table)


def changed(text, old, new):
    return edited(text, old, new), text


TYPED = """Stud 5/10, ante 1, bring-in 2
Players: Ann 50, Bob 50
Hand 1
Ann 9c, Bob 2c. Bob brings in. Ann folds. Bob wins 4
"""
CASES = {
    "syntax/bad-line": changed(STEAL, "raises $7 to $10", "razes $7 to $10"),
    "syntax/cut-short": (STEAL[: STEAL.index("Ann: folds")], STEAL),
    "record/out-of-order": changed(
        STEAL,
        "Ann: folds\nUncalled bet ($7) returned to Bob",
        "Uncalled bet ($7) returned to Bob\nAnn: folds",
    ),
    "syntax/bad-structure": changed(SHOWDOWN, "*** 5th STREET ***\n", ""),
    "syntax/too-large": changed(STEAL, "Ann: folds", f'Ann said, "{"x" * 20_000}"\nAnn: folds'),
    "syntax/language": changed(STEAL, "PokerStars Hand #", "Partie PokerStars n°12345678"),
    "syntax/unknown-line": changed(STEAL, "Ann: folds", "A new dealer sits down\nAnn: folds"),
    "amount/negative": (
        write(TWO, "Ann bring 3, Bob to 10, Ann fold", rake=-5).replace("$-", "-$"),
        STEAL,
    ),
    "ante/missing": changed(STEAL, "Bob: posts the ante $1\n", ""),
    "ante/wrong-amount": changed(SHOWDOWN, "the ante $1", "the ante $0.50"),
    "cards/duplicate": (write({**TWO, "Bob": "Ks 3d 2c"}, "Ann bring 3, Bob fold"), STEAL),
    "cards/changed": changed(SHOWDOWN, f"shows [{BOB}]", f"shows [{BOB.replace('8d', '8h')}]"),
    "cards/wrong-count": changed(SHOWDOWN, "Dealt to Bob [Kh 6c] [8d]\n", ""),
    "cards/wrong-streets": (write(TWO, f"{FOURTH}{CHECKED}", "Ann"), SHOWDOWN),
    "cards/community": tuple(
        write(TWO, f"{TO_THE_RIVER} / Bob to 20, Ann fold", community=card) for card in ("Qh", None)
    ),
    "cards/summary-differs": changed(WITH_SUMMARY, "showed [As", "showed [Ah"),
    "bring-in/wrong-player": both(TWO, "Bob bring 3, Ann fold", "Ann bring 3, Bob fold"),
    "bring-in/missing": both(TWO, "Ann fold", "Ann to 10, Bob fold"),
    "bring-in/wrong-amount": both(TWO, "Ann bring 11, Bob fold", "Ann bring 10, Bob fold"),
    "bring-in/misplaced": both(
        TWO, "Ann bring 3, Bob bring 10, Ann fold", "Ann bring 3, Bob to 10, Ann fold"
    ),
    "bring-in/unverified": (PARTY, STEAL),
    "turn-order/wrong-opener": both(
        TWO, f"{FOURTH}Ann to 10, Bob fold", f"{FOURTH}Bob check, Ann to 10, Bob fold"
    ),
    "turn-order/out-of-turn": both(
        THREE, "Ann bring 3, Cy fold, Bob fold", "Ann bring 3, Bob fold, Cy fold"
    ),
    "turn-order/missing-action": changed(SHOWDOWN, "Ann: checks\n", ""),
    "turn-order/after-fold": both(
        THREE,
        "Ann bring 3, Bob fold, Cy to 10, Bob fold, Ann fold",
        "Ann bring 3, Bob fold, Cy to 10, Ann fold",
    ),
    "turn-order/round-over": both(
        TWO,
        "Ann bring 3, Bob call 3, Ann to 10, Bob fold",
        "Ann bring 3, Bob to 10, Ann to 20, Bob fold",
    ),
    "turn-order/needless-fold": both(TWO, f"{FOURTH}Bob fold", f"{FOURTH}Bob to 10, Ann fold"),
    "turn-order/unverified": (PARTY, SHOWDOWN),
    "bet-size/wrong-bet": both(TWO, f"{FOURTH}Bob to 20, Ann fold", f"{FOURTH}Bob to 10, Ann fold"),
    "bet-size/wrong-call": both(
        TWO, "Ann bring 3, Bob call 2 / Bob to 10, Ann fold", f"{FOURTH}Bob to 10, Ann fold"
    ),
    "bet-size/check-facing-bet": changed(SHOWDOWN, "Ann: calls $20", "Ann: checks"),
    "bet-size/inferred-stakes": (site_text("bovada"), STEAL),
    "raise-cap/exceeded": both(TWO, f"{CAPPED}, Bob to 50, Ann fold", f"{CAPPED}, Bob fold"),
    "raise-cap/not-reopened": both(
        THREE,
        f"{SHORT}, Ann call 11, Bob to 20, Ann call 6 / {RUN_OUT}",
        f"{SHORT}, Ann call 11, Bob call 4 / {RUN_OUT}",
        stacks={"Cy": 15},
    ),
    "stack/exceeded": changed(SHOWDOWN, "Ann ($200", "Ann ($23"),
    "stack/unverified": changed(TYPED, "Ann 50, Bob 50", "Ann, Bob"),
    "stack/false-all-in": changed(SHOWDOWN, "calls $20", "calls $20 and is all-in"),
    "showdown-order/out-of-order": both(
        TWO,
        f"{TO_THE_RIVER} / Bob to 20, Ann call 20 | Ann show, Bob muck",
        f"{TO_THE_RIVER} / Bob to 20, Ann call 20 | Bob show, Ann show",
    ),
    "showdown-order/not-shown": changed(SHOWDOWN, f"Ann: shows [{ANN}]\n", ""),
    "payout/uncalled-bet": changed(STEAL, "bet ($7)", "bet ($6)"),
    "payout/wrong-pot": changed(STEAL, "Total pot $8", "Total pot $9"),
    "payout/unbalanced": changed(STEAL, "collected $8", "collected $9318"),
    "payout/wrong-winner": changed(SHOWDOWN, "Ann collected", "Bob collected"),
    "payout/wrong-share": tuple(
        write(HI_LO, SPLIT, {"Ann": low, "Bob": 8 - low}, game="stud8") for low in (3, 4)
    ),
    "payout/odd-chip": tuple(
        write(HI_LO, SPLIT, {"Ann": low, "Bob": high}, game="stud8", rake="0.01")
        for low, high in (("4", "3.99"), ("3.99", "4"))
    ),
    "payout/excessive-rake": tuple(write(TWO, "Ann bring 3, Bob fold", rake=r) for r in (2, 1)),
    "payout/inferred-rake": (PARTY, edited(PARTY, "wins $13 ", "wins $13.30 ")),
    "payout/computed": changed(PHH, "finishing_stacks", "_left_out"),
    "payout/summary-differs": changed(WITH_SUMMARY, "won ($48)", "won ($49)"),
    "payout/unverified": changed(PHH, "sm KhKd2c7hQs4dTc", "sm KhKd2c7hQs4d??"),
}


def test_every_code_has_a_case():
    # A conflict takes two histories, so the store's tests show it.
    elsewhere = {"record/conflict", "cards/wrong-words", "record/summary-differs"}
    # No site's own hand is ever unfinished.
    elsewhere |= {"record/unfinished"}
    assert CASES.keys() == RULES.keys() - elsewhere


@pytest.mark.parametrize("code", CASES)
def test_code_is_raised_alone_and_not_for_its_neighbour(code, save):
    rules = save("max_rake = 1", name="club.toml") if code == "payout/excessive-rake" else None
    wrong, right = (judge(text, rules) for text in CASES[code])
    assert code in [finding.code for finding in wrong.findings]
    assert [f.code for f in wrong.findings if f.severity != "note"] in ([code], [])
    assert code not in [finding.code for finding in right.findings]
    assert right.verdict == "legal"


def test_a_finding_names_the_line_and_the_facts():
    text = write(TWO, "Bob bring 3, Ann fold")
    (finding,) = judge(text).findings
    assert text.split("\n")[finding.line - 1] == "Bob: brings in for $3"
    assert finding.message == "Bob brings in with Kh, but Ann shows the lowest card, 2c"


def test_independent_faults_are_each_reported():
    text = write(
        TWO,
        "Bob bring 3, Ann call 3 / Bob to 15, Ann call 15 / Ann check, Bob check / "
        f"Bob to 10, Ann call 10 / {CHECKED} | Ann show, Bob show",
        "Bob",
    )
    assert faults(text) == [
        "bring-in/wrong-player",
        "bet-size/wrong-bet",
        "turn-order/wrong-opener",
        "bet-size/wrong-bet",
        "payout/wrong-winner",
    ]


def test_damage_that_hides_an_action_is_not_called_cheating():
    assert judge(edited(SHOWDOWN, "Ann: checks", "Ann: che#ks")).verdict == "unreadable"


def test_net_is_what_the_history_pays_even_when_that_is_wrong():
    result = judge(edited(STEAL, "collected $8", "collected $9"))
    assert [player.net for player in result.players] == [-4, 5]


def test_a_hand_that_a_shown_one_beats_wins_nothing_whatever_a_third_player_holds():
    checks = " / ".join(["Bob check, Cy check, Ann check"] * 4)
    script = f"Ann bring 3, Bob call 3, Cy call 3 / {checks} | Ann show, Bob show, Cy show"
    for winner, codes in (("Bob", ["payout/wrong-winner"]), ("Ann", []), ("Cy", [])):
        text = edited(write(THREE, script, winner), "shows [Qs Qd", "shows [?? ??")
        assert [f.code for f in judge(text).findings if f.severity == "error"] == codes
