"""The help, and what it costs to start."""

from benchmarks.speed import heavy_modules
from tests.conftest import SITES, run


def test_help_and_validate_load_neither_pandas_nor_matplotlib():
    assert heavy_modules("--help") == heavy_modules("validate", SITES / "pokerstars.txt") == set()
    assert heavy_modules("stats", SITES / "pokerstars.txt") == {"pandas"}


def test_help_groups_the_commands_by_purpose():
    text = run("--help").stdout
    assert text.index("Find hands:") < text.index("\n  hands ") < text.index("Study play:")
