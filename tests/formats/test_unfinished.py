"""Hands that stop early, and hands that never began."""

import json
import re
import tomllib
from datetime import UTC, datetime

import pytest
import tomli_w

import histools
from histools.referee.observations import observations, pending
from histools.referee.replay import replay
from tests.conftest import SITES, run, site_text
from tests.handwriting import edited

PHH = tomllib.loads(site_text("phh"))
ACTIONS = PHH["actions"]
HEADING = "Club: Oak\nDate: 6 March 2026\nStud 5/10, ante 1, bring-in 2\nPlayers: Ann, Bob, Cy\n"
THIRD = "Ann (As Ad) 9c, Bob 2c, Cy Jd\nBob brings in. Cy folds. Ann completes. Bob calls.\n"
TO_THE_END = f"{THIRD}4th. All check. 5th. All check. 6th. All check. River. All check.\n"
TEXT_FORMS = sorted({path.stem for path in SITES.iterdir()} - {"ipoker", "merge", "phh"})


def phh(**changes):
    fields = PHH | {"finishing_stacks": None} | changes
    return tomli_w.dumps({key: value for key, value in fields.items() if value is not None})


def replayed(text):
    (hand,) = histools.parse(text=text)
    return replay(hand)


def codes(result, severity):
    return [finding.code for finding in result.findings if finding.severity == severity]


@pytest.mark.parametrize("count", range(len(ACTIONS) - 2))
def test_a_phh_may_stop_anywhere_and_holds_all_that_came_before(count):
    whole, part = replayed(phh()), replayed(phh(actions=ACTIONS[:count]))
    assert (part.verdict, part.unfinished) == ("unfinished", True)
    assert codes(part, "warning") == [] and "record/unfinished" in codes(part, "note")
    taken = len(part.steps)
    assert [step[1:] for step in part.steps] == [step[1:] for step in whole.steps[:taken]]
    assert all(part.net(player) == 0 for player in part.dealt_in)
    if ACTIONS[count].startswith("d "):
        assert part.turn is None
    else:
        seen, then = pending(part), dict(observations(whole))[taken]
        # Down cards may come to light only at the showdown.
        assert seen == then._replace(cards=seen.cards)


def test_a_phh_may_stop_between_one_players_first_cards():
    actions = ["d dh p1 Ah", "d dh p2 ??", "d dh p3 ??", "d dh p1 Ad"]
    result = replayed(phh(actions=actions))
    assert (result.verdict, result.turn) == ("unfinished", None)


def test_a_payout_after_missing_actions_is_not_believed():
    for count in range(1, len(ACTIONS) - 2):
        result = replayed(phh(actions=ACTIONS[:count], finishing_stacks=PHH["finishing_stacks"]))
        assert (result.verdict, codes(result, "warning")) == ("unfinished", ["record/unfinished"])


def test_a_fault_before_the_stop_is_the_only_error():
    result = replayed(phh(actions=[*ACTIONS[:5], "p1 cbr 1.5"]))
    assert (result.verdict, codes(result, "error")) == ("illegal", ["bet-size/wrong-bet"])


def test_a_showdown_without_cards_or_a_winner_is_not_split_evenly():
    assert replayed(phh(actions=ACTIONS[:-2])).verdict == "unfinished"
    assert replayed(f"{HEADING}Hand 1\n{TO_THE_END}").verdict == "unfinished"
    assert replayed(f"{HEADING}Hand 1\n{TO_THE_END}Bob wins").verdict == "legal"


def test_a_typed_hand_may_stop_at_a_turn():
    result = replayed(f"{HEADING}Hand 1\n{THIRD}Ann Kd, Bob 7h\nAnn bets")
    assert (result.verdict, codes(result, "warning")) == ("unfinished", ["record/unfinished"])
    turn = pending(result)
    assert (turn.player, turn.street, turn.to_call, turn.pot) == (1, 4, 500, 1800)


def test_a_sites_own_hand_that_stops_is_cut_short():
    text = site_text("pokerstars")
    result = replayed(text[: text.index("*** 5th")])
    assert (result.verdict, result.unfinished) == ("unreadable", False)


def test_an_unfinished_hand_is_called_so_and_is_in_no_result(save):
    path = save(phh(actions=ACTIONS[:7]), name="a.phh")
    assert "0 unreadable, 0 skipped, 1 unfinished" in run("validate", path).stdout
    row = json.loads(run("validate", path, "--format", "json").stdout)
    assert (row["verdict"], row["pot"], row["players"]) == ("unfinished", None, [])
    save(phh(hand=2), name="b.phh")
    data = histools.load(path.parent).filter(include_illegal=True)
    assert list(data.hands["hand_id"]) == ["2"]
    assert "unfinished" in " ".join(data.caveats())


def test_the_finished_hand_replaces_it(save):
    for text in (phh(actions=ACTIONS[:7]), phh()):
        run("import", save(text, name="a.phh"))
    assert len(histools.open_store().hands) == 1
    assert "unfinished" not in " ".join(histools.open_store().caveats())


def test_a_typed_game_has_no_rake_unless_it_says_so():
    play = f"Hand 1\n{TO_THE_END}Ann wins 11\n"
    short = replayed(HEADING + play)
    assert codes(short, "error") == ["payout/unbalanced"]
    assert "add 'Rake 2'" in short.first_error.message
    for text in (f"{play}Rake 2", f"Rake: 2\n{play}", f"Rake: varies\n{play}"):
        raked = replayed(HEADING + text)
        assert (raked.verdict, raked.rake) == ("legal", 200)


@pytest.mark.parametrize(
    ("fields", "hour", "is_known"),
    [
        ({}, 15, True),
        ({"time_zone": "Singapore"}, 7, True),
        ({"city": "Reno"}, 15, False),
        ({"time_zone": "Atlantis"}, 15, False),
    ],
)
def test_a_phh_time_without_a_zone_or_a_place_is_utc(fields, hour, is_known):
    hand = replayed(phh(**{"time_zone": None} | fields)).hand
    assert (hand.time, hand.zone_known) == (datetime(2024, 7, 1, hour, 30, 5, tzinfo=UTC), is_known)


def up_to_the_antes(form):
    lines = site_text(form).split("\n")
    last = max(n for n, line in enumerate(lines) if re.search(r"(?i)\bantes?\b.*0\.10", line))
    return "\n".join(lines[: last + 1]) + "\n"


def each(line):
    return "".join(line.format(name) + "\n" for name in ("Ann", "Bob", "Cy"))


CALLED_OFF = {
    "pokerstars": each("Uncalled bet ($0.10) returned to {}")
    + "*** SUMMARY ***\nTotal pot $0 | Rake $0\n",
    "fulltilt": each("Ante of $0.10 returned to {}") + "*** SUMMARY ***\nTotal pot $0 | Rake $0\n",
    "winning": each("Uncalled bet ($0.10) returned to {}"),
    "winning_2016": each("Uncalled bet (0.10) returned to {}")
    + "------ Summary ------\nPot: 0. Rake 0\n"
    + each("Player {} does not show cards.Bets: 0. Collects: 0. Loses: 0."),
    "absolute": each("{} - returned ($0.10) : not called"),
    "bovada": "".join(f"Seat+{n} : Return uncalled portion of bet $0.10\n" for n in (2, 3)),
    "winamax": each("{} collected 0.10€ from pot") + "*** SUMMARY ***\nTotal pot 0.30€ | No rake\n",
    "partypoker": each("{} wins $0.10 USD"),
    "everleaf": each("{} wins € 0.10 EURO from main pot"),
    "kingsclub": "*** SUMMARY ***\nSeat 1: Ann (20) +0\nSeat 2: Bob (6.60) +0\n",
    "ongame": "---\nSummary:\nSeat 1: Ann ($20), net: $0\n***** End of hand R5-7010-1 *****\n",
}


@pytest.mark.parametrize("form", TEXT_FORMS)
def test_a_hand_that_is_called_off_is_skipped(form):
    start, whole = up_to_the_antes(form), site_text(form)
    for ending in (CALLED_OFF[form], "All antes are refunded.\n", "Game cancelled by the host\n"):
        results = histools.validate(text=f"{start}{ending}\n\n{whole}")
        assert [result.verdict for result in results] == ["skipped", "legal"]
    assert replayed(start).verdict == "unreadable"


def test_antes_that_go_to_another_are_not_passed_over():
    ending = "Ann collected $0.30 from pot\n*** SUMMARY ***\nTotal pot $0.30 | Rake $0\n"
    assert replayed(up_to_the_antes("pokerstars") + ending).verdict == "unreadable"


def test_a_hand_that_is_called_off_is_skipped_in_xml_and_phh():
    ipoker = re.sub(r'(?s)<round no="2">.*</round>', "", site_text("ipoker"))
    merge = re.sub(r'(?s)<round id="BRING_IN">.*</round>', "", site_text("merge"))
    stacks = PHH["starting_stacks"]
    returned = re.sub(r'win="[^"]*"', 'win="$0.10"', ipoker)
    for text in (returned, merge, phh(actions=[], finishing_stacks=stacks)):
        assert replayed(text).verdict == "skipped"
    assert (
        replayed(edited(returned, 'win="$0.10" bet="$7', 'win="$0.30" bet="$7')).verdict
        != "skipped"
    )
