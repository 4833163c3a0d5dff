"""A program that follows a released manual keeps working."""

import json
import re
import shlex
import shutil

import matplotlib as mpl
import pytest

from tests.conftest import ROOT, SAMPLES, run

MANUAL = (ROOT / "tests/fixtures/manual-1.1.md").read_text(encoding="utf-8")
# Enough for every player and game that the examples name.
HANDS_OF_A_FILE = 8


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", MANUAL, re.DOTALL)


@pytest.fixture(autouse=True)
def few_samples(tmp_path, monkeypatch):
    folder = shutil.copytree(SAMPLES, tmp_path / "sample_histories")
    for file in (folder / "simulated").glob("*.txt"):
        hands = re.split(rb"(?m)^(?=PokerStars )", file.read_bytes())
        file.write_bytes(b"".join(hands[: 1 + HANDS_OF_A_FILE]))
    monkeypatch.chdir(tmp_path)


@pytest.mark.slow
def test_its_commands_and_then_its_python_run():
    for line in blocks("sh")[0].splitlines():
        command, _, code = line.partition("# exits with")
        assert run(*shlex.split(command)[1:], exit_code=int(code or 0)).output
    mpl.use("agg")
    scope = {}
    for block in blocks("python"):
        exec(block, scope)
    assert scope["doors"]["wins_at_once_of"].sum() > 0


def test_its_json_keeps_every_field_and_value():
    command, shown = blocks("console")[0].splitlines()
    printed = json.loads(run(*shlex.split(command)[2:], exit_code=1).stdout)
    assert json.loads(shown).items() <= printed.items()
