"""What must hold of the plain build and the compiled one alike. CI runs this on both."""

import copy
import dataclasses
import inspect
import pickle

import pytest

import histools
from histools.referee import replay
from tests.conftest import SITES, run


def contents(hand):
    """Events are equal only to themselves, so they are compared by what they say."""
    return dataclasses.asdict(hand), [type(event) for _, event in hand.events]


def test_the_version_names_the_build_that_runs():
    kind = "plain" if inspect.isfunction(replay.replay) else "compiled"
    said = run("--version").stdout
    # Before the comma stands the name that it was started by.
    assert said.endswith(f", version {histools.__version__} ({kind})\n")


@pytest.mark.parametrize(
    "duplicate",
    [copy.copy, copy.deepcopy, dataclasses.replace, lambda it: pickle.loads(pickle.dumps(it))],
)
def test_hands_and_results_can_be_copied_and_sent_to_other_processes(duplicate):
    hands, results = list(histools.parse(SITES)), list(histools.validate(SITES))
    assert len(hands) == len(results) > 10
    assert [contents(duplicate(hand)) for hand in hands] == list(map(contents, hands))
    assert list(map(duplicate, results)) == results


@pytest.mark.parametrize("name", histools.__all__)
def test_the_public_names_stay_ordinary_python(name):
    """So they can be subclassed, take NumPy's numbers, and show their help."""
    assert inspect.getfile(getattr(histools, name)).endswith(".py")
