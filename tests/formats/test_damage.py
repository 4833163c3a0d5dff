"""A quick, seeded slice of the fuzzer."""

from random import Random

import pytest

from benchmarks import fuzz
from tests.conftest import SITES


@pytest.mark.parametrize("fixture", sorted(SITES.iterdir()), ids=lambda path: path.stem)
def test_damaged_files_raise_nothing(fixture, tmp_path):
    verdicts = fuzz.fuzz([fixture], 200, Random(5), tmp_path / "damaged")
    assert verdicts["unreadable"] > 20
