"""Each case is a file of its own at a table of its own, and all are audited together."""

from collections import defaultdict
from datetime import time

import pytest

import histools
from histools.store.readings import label
from tests.audit.games import CARRIED, START, STEAL, phhs, said, stars, typed
from tests.conftest import SAMPLES, site_text

CASH = {"_tournament": False, "currency": "USD"}
AFTER = (96, 105, 99)
ILLEGAL = [*STEAL[:5], "p1 cbr 7", "p2 f"]
HOLDEM = {
    "variant": "FT",
    "antes": [0, 0, 0],
    "blinds_or_straddles": [2, 5, 0],
    "bring_in": None,
    "actions": ["d dh p1 ????", "d dh p2 ????", "d dh p3 ????", "p3 f", "p1 f"],
    "finishing_stacks": [102, 99, 99],
}
# Ann takes the high, and in Hi/Lo Bob the low.
SPLIT = [
    *("d dh p1 ????Kc", "d dh p2 ????2c", "d dh p3 ????Jd", "p2 pb", "p3 f", "p1 cc"),
    *("d dh p1 Kd", "d dh p2 3d", "p1 cc", "p2 cc", "d dh p1 9s", "d dh p2 4h", "p1 cc", "p2 cc"),
    *("d dh p1 9d", "d dh p2 7h", "p1 cc", "p2 cc", "d dh p1 ??", "d dh p2 ??", "p1 cc", "p2 cc"),
    *("p1 sm QsJsKcKd9s9dTd", "p2 sm 8sQh2c3d4h7hJc"),
]
BUST = [*SPLIT[:6], *(action for action in SPLIT[6:] if not action.endswith("cc"))]
UNSHOWN = [*SPLIT[:-2], "p1 sm ??????????????", "p2 sm ??????????????"]
HILO = {"variant": "F7S/8", "antes": [5, 5, 5]}
REBUY = "Ann re-buys and receives 50 chips for $1.00"


def on(day, hour=20):
    return {"year": 2025, "month": 3, "day": day, "time": time(hour)}


def cup(stacks, minute=0, **more):
    return stars(stacks, minute, tournament=True, **more)


def twice(form, number, next_number):
    """The same stacks again, though the first hand moved them."""
    return [site_text(form), site_text(form).replace(number, next_number)]


ERROR, WARNING, NOTHING = ["error"], ["warning"], []
# fmt: off
STACKS = {
    "carried": ([typed(1), typed(2, CARRIED)], NOTHING),
    "carried, and typed out of order": ([typed(10, CARRIED), typed(9)], NOTHING),
    "chips from nowhere": ([typed(1), typed(2, (604, 97, 99))], ERROR),
    "chips passed over": ([typed(1), typed(2, (94, 107, 99))], ERROR),
    "a missing number": ([typed(1), typed(3, (90, 112, 98))], NOTHING),
    "a missing number, and another total": ([typed(1), typed(3, (190, 112, 98))], WARNING),
    "a site's numbers prove nothing": (
        [typed(70000001), typed(70000002, (104, 90, 99))], WARNING),
    "no numbers": ([typed(None), typed(None, (104, 90, 99))], WARNING),
    "a second evening": (
        [typed(1, **on(1)), typed(2, CARRIED, **on(1)),
         typed(1, (50, 50, 50), **on(8)), typed(2, (54, 47, 49), **on(8))], NOTHING),
    "a break on the second evening": (
        [typed(1, **on(1)), typed(1, (50, 50, 50), **on(8)), typed(2, (54, 47, 9), **on(8))],
        ERROR),
    "next week, and the numbers go on": ([typed(1, **on(1)), typed(2, **on(8))], NOTHING),
    "a tournament's second day": ([typed(1, **on(1)), typed(2, (104, 97, 9), **on(2))], ERROR),
    "one number twice": ([typed(1), typed(2, (1000, 97, 99)), typed(2, CARRIED)], NOTHING),
    "an illegal hand between": (
        [typed(1), typed(2, CARRIED, ILLEGAL), typed(3, (120, 82, 98))], NOTHING),
    "an unreadable hand between": (
        [typed(1), typed(2, CARRIED, ["nonsense"]), typed(3, (120, 82, 98))], NOTHING),
    "an unknown stack": ([typed(1, (float("inf"), 100, 100)), typed(2, CARRIED)], NOTHING),
    "through another game": (
        [typed(1), typed(2, CARRIED, **HOLDEM), typed(3, (102, 99, 99))], NOTHING),
    "a break after another game": (
        [typed(1), typed(2, CARRIED, **HOLDEM), typed(3, (102, 99, 90))], ERROR),
    "an odd chip": ([typed(1, actions=SPLIT, **HILO), typed(2, (105, 100, 95))], NOTHING),
    "more than an odd chip": ([typed(1, actions=SPLIT, **HILO), typed(2, (115, 90, 95))], ERROR),
    "a showdown with no known winner": (
        [typed(1, actions=UNSHOWN, **HILO), typed(2, (112, 93, 95))], NOTHING),
    "a chip race": (
        [typed(1, level=1), typed(2, (105, 95, 100), level=2, antes=[5, 5, 5])], NOTHING),
    "a return after busting": (
        [typed(1, (100, 3, 100), BUST), typed(2, (104, 100, 99))], WARNING),
    "a rebuy tournament": (
        [typed(1, event="Rebuy Cup"), typed(2, (604, 97, 99), event="Rebuy Cup")], NOTHING),
    "no rebuy is so odd": (
        [typed(1, event="Rebuy Mug"), typed(2, (611, 97, 99), event="Rebuy Mug")], ERROR),
    "unnamed players, reseated": (
        [typed(1, players=None), typed(2, (97, 99, 104), players=None)], NOTHING),
    "unnamed players": ([typed(1, players=None), typed(2, (104, 97, 9), players=None)], WARNING),
    "a top-up": ([typed(1, **CASH), typed(2, (104, 200, 99), **CASH)], NOTHING),
    "cash taken off": ([typed(1, **CASH), typed(2, (104, 50, 99), **CASH)], ERROR),
    "a rake that is not stated": (
        [typed(1, **CASH), typed(2, (103.5, 97, 99), **CASH)], NOTHING),
    "cash on another day": (
        [typed(1, **CASH, **on(1)), typed(2, (50, 60, 70), **CASH, **on(2))], NOTHING),
    "online": ([stars(START), stars(AFTER, 1)], NOTHING),
    "online, one stack falls": ([stars(START), stars((96, 80, 99), 1)], WARNING),
    "online, a hand is missing": ([stars(START), stars((92, 110, 98), 2)], NOTHING),
    "online, the owner sat out": (
        [stars(START, hero="Cy"), stars((86, 114, 99), 3, hero="Cy")], NOTHING),
    "online, after a pause": ([stars(START), stars((96, 80, 99), 30)], NOTHING),
    "online, everyone has more": ([cup(START), cup((196, 205, 199), 1)], WARNING),
    "a rebuy": ([cup(START, says=REBUY), cup((146, 105, 99), 1)], NOTHING),
    "a rebuy of another size": ([cup(START, says=REBUY), cup((196, 105, 99), 1)], WARNING),
    "moved": (
        [cup(START, hero="Ann"), cup((96, 70, 80), 1, hero="Ann", table="Fixture 2")], NOTHING),
    "moved, and richer": (
        [cup(START, hero="Ann"), cup((99, 70, 80), 1, hero="Ann", table="Fixture 2")], WARNING),
    "Winamax, the next": (twice("winamax", "7005-1-2", "7005-2-3"), ERROR),
    "OnGame, the next": (twice("ongame", "R5-7010-1", "R5-7010-2"), ERROR),
    "Merge, the next": (twice("merge", "7013-1", "7013-2"), ERROR),
    "Winamax, a later one": (
        [text.replace("7005-", "7006-") for text in twice("winamax", "7005-1-2", "7005-3-3")],
        NOTHING),
}
HIGHER = {"small_bet": 10, "big_bet": 20, "actions": [*STEAL[:5], "p1 cbr 10", "p2 f"]}
LEVELS = {
    "the limits rise": ([typed(1, level=1), typed(3, level=2, **HIGHER)], NOTHING),
    "within a level": (
        [typed(1, level=1), typed(3, level=1, **HIGHER), typed(5, level=1)], WARNING),
    "the ante alone": ([typed(1, level=1), typed(3, level=1, antes=[2, 2, 2])], WARNING),
    "the limits fall": ([typed(1, **HIGHER), typed(3)], WARNING),
    "converted from a site": ([typed(70000001, **HIGHER), typed(70000009)], NOTHING),
    "the level goes back": ([typed(1, level=2), typed(3, level=1)], WARNING),
    "another table's level": (
        [typed(1, level=1, _tournament_id="9"),
         typed(1, level=1, _tournament_id="9", table="Fixture 2", **HIGHER)], WARNING),
    "a cash game may change": ([typed(1, **CASH, **HIGHER), typed(3, **CASH)], NOTHING),
}
# fmt: on


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    folder, cases = tmp_path_factory.mktemp("cases"), list(STACKS | LEVELS)
    for place, (hands, _) in enumerate((STACKS | LEVELS).values()):
        text = phhs(hands) if isinstance(hands[0], dict) else "\n\n".join(hands)
        text = text.replace("Fixture", f"T{place}").replace(
            "Tournament #1,", f"Tournament #{place},"
        )
        (folder / f"{place}.txt").write_text(text, encoding="utf-8")
    dataset = histools.load(folder)
    # Only the cases that say so have a hand that the referee refuses.
    refused = dataset.findings.query("severity == 'error'")["file"].astype(str).unique()
    case_of = {str(folder / f"{place}.txt"): case for place, case in enumerate(cases)}
    assert {case_of[file] for file in refused} == {case for case in cases if "between" in case}
    files = dict(zip(map(label, dataset.hands["hand_key"]), dataset.hands["file"], strict=True))
    by_case = defaultdict(list)
    for finding in dataset.audit().findings:
        for file in {files[name] for name in finding.labels if name in files}:
            by_case[case_of[file], finding.code].append(finding)
    return by_case


@pytest.mark.parametrize("case", STACKS)
def test_stacks(found, case):
    assert [f.severity for f in found[case, "audit/stack-break"]] == STACKS[case][1]


@pytest.mark.parametrize("case", LEVELS)
def test_levels(found, case):
    assert [f.severity for f in found[case, "audit/level-break"]] == LEVELS[case][1]


def test_a_break_names_its_hands_players_and_amounts(found):
    (finding,) = found["cash taken off", "audit/stack-break"]
    assert (finding.site, finding.hand_ids, finding.players) == ("phh", ("1", "2"), ("Bob",))
    assert "Bob ended with $97 and starts with $50 (−$47)" in finding.message
    (finding,) = found["the ante alone", "audit/level-break"]
    assert "(level 1), the ante goes from 1 to 2." in finding.message


def test_a_filter_makes_no_break_and_hides_none_of_its_own(save):
    razz = {"variant": "FR", "actions": [*STEAL[:3], "p1 pb", "p2 cbr 5", "p3 f", "p1 f"]}
    hands = [
        typed(1),
        typed(2, CARRIED, **razz),
        typed(3, (101, 101, 98)),
        typed(4, (9, 98, 97), **razz),
    ]
    dataset = histools.load(save(phhs(hands), name="mix.phhs"))

    def breaks(game):
        findings = dataset.filter(game=game).audit().findings
        return [f.hand_ids for f in findings if f.code == "audit/stack-break"]

    assert (breaks("stud"), breaks("razz")) == ([], [("3", "4")])


def test_stacks_are_followed_through_a_session_of_horse():
    audit = histools.load(SAMPLES / "horse").audit()
    assert not audit.findings and audit.stacks_compared > 2 * audit.hands
    assert "followed into 1 hand: the first" in said(audit.untested)


def test_one_mistyped_stack_is_one_finding(save):
    hands = [typed(1), typed(2, (140, 97, 99)), typed(3, (108, 94, 98))]
    findings = histools.load(save(phhs(hands), name="club.phhs")).audit().findings
    (finding,) = (each for each in findings if each.code == "audit/stack-break")
    assert (finding.severity, finding.hand_ids) == ("error", ("1", "2", "3"))
    assert finding.players == ("Ann",) and "only hand 2 that is wrong" in finding.message
