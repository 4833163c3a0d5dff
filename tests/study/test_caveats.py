"""An answer says what it leaves out, and why it is empty."""

import json

import pytest

from tests.conftest import run
from tests.handwriting import STEAL, at


def test_starting_hands_say_when_the_site_left_out_the_owners_cards(corpus):
    result = run("stats", corpus / "ipoker", "--hero", "--analysis", "starting-hands")
    assert "iPoker does that after a fold" in result.stderr and "unrecorded" in result.stdout


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (["hands", "--game", "razz"], "of the 1 hand left by [your hands], none fits [Razz]"),
        (["hands", "--where", "door = 2 and showdown"], "[door = 2], none fits [showdown]"),
        (["spot", "4th(facing)"], "none fits [4th(facing)]"),
        (["sessions", "--since", "2030"], "none fits [from 2030-01-01"),
        (["stats", "--where", "opponent = Bobb"], "Did you mean Bob?"),
        (["hands", "--where", "tag = x"], "No hand has the tag 'x'"),
        (["tournaments"], "No tournament is on record"),
    ],
)
def test_an_empty_answer_says_why(arguments, reason, save):
    result = run(*arguments, save(at("12:00:00"), STEAL), "--format", "json")
    assert reason in result.stderr and json.loads(result.stdout) == []


def test_without_an_owner_the_answer_asks_who_you_are(save):
    assert "which player is you" in run("hands", save(STEAL)).stderr
