"""A club's own rules, from a file."""

import pytest

import histools
from tests.handwriting import STEAL, TWO, faults, judge, write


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
