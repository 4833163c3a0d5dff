import copy
import dataclasses
import pickle

import pytest

import histools
from tests.conftest import SITES


def contents(hand):
    """Events are equal only to themselves, so they are compared by what they say."""
    return dataclasses.asdict(hand), [type(event) for _, event in hand.events]


@pytest.mark.parametrize(
    "duplicate",
    [copy.copy, copy.deepcopy, dataclasses.replace, lambda it: pickle.loads(pickle.dumps(it))],
)
def test_hands_and_results_can_be_copied_and_sent_to_other_processes(duplicate):
    hands, results = list(histools.parse(SITES)), list(histools.validate(SITES))
    assert len(hands) == len(results) > 10
    assert [contents(duplicate(hand)) for hand in hands] == list(map(contents, hands))
    assert list(map(duplicate, results)) == results
