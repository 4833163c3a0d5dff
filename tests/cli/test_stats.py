"""``stats``: its filters, formats and advice."""

from decimal import Decimal

import pytest

from tests.conftest import SAMPLES, rows, run, site_text
from tests.handwriting import STEAL, TWO, edited, write


@pytest.fixture(scope="module")
def five_hands(tmp_path_factory):
    folder = tmp_path_factory.mktemp("five")
    hands = [
        write(TWO, "Ann bring 3, Bob fold", hero="Ann"),
        write(TWO, "Bob bring 3, Ann fold", game="razz", time="2025/03/02 09:00:00"),
        write(TWO, "Ann bring 3, Bob fold", tournament=True),
        write(TWO, "Bob bring 3, Ann fold"),
        site_text("winamax"),
    ]
    run("import", "-", "--store", folder, stdin="".join(hands))
    return folder


@pytest.mark.parametrize(
    ("filters", "hands"),
    [
        ([], 4),
        (["--game", "razz"], 1),
        (["--site", "winamax"], 1),
        (["--stakes", "$10/$20"], 3),
        (["--since", "2025-03-02"], 1),
        (["--until", "2025-03-01"], 3),
        (["--until", "2024"], 1),
        (["--tournament"], 1),
        (["--cash"], 3),
        (["--players", "3-8"], 1),
        (["--players", "2"], 3),
        (["--hero"], 2),
        (["--min-hands", "2"], 0),
        (["--include-illegal"], 5),
    ],
)
def test_filters(filters, hands, five_hands):
    found = rows("stats", "--store", five_hands, "--player", "Ann", *filters)
    assert sum(row["hands"] for row in found) == hands


def test_json_and_csv_have_the_same_columns(save):
    path = save(edited(STEAL, "collected $8", "collected $7.50").replace("Rake $0", "Rake $0.50"))
    ann, bob = rows("stats", path)
    assert (bob["net"], bob["vpip"], bob["vpip_n"], bob["wsd"], bob["wsd_of"]) == (
        "3.50",
        1,
        1,
        None,
        0,
    )
    header, *lines = run("stats", path, "--format", "csv").stdout.splitlines()
    assert header.split(",") == list(ann) and Decimal(lines[0].split(",")[6]) == -4


def test_sorting_and_choosing_columns():
    table = rows(
        "stats", SAMPLES / "simulated", "--sort", "vpip:asc", "--columns", "net,vpip", "--top", "5"
    )
    assert [row["vpip"] for row in table] == sorted(row["vpip"] for row in table) and len(
        table
    ) == 5
    assert list(table[0])[5:] == ["net", "vpip", "vpip_n", "vpip_of", "vpip_low", "vpip_high"]


def test_the_default_table_fits_a_terminal_and_marks_the_hero(monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    output = run("stats", SAMPLES / "simulated").stdout
    assert "Hero *" in output and max(map(len, output.splitlines())) <= 80


def test_mistakes_get_help(save):
    path = save(STEAL, write(TWO, "Bob bring 3, Ann fold"))
    assert "Did you mean Bob?" in run("stats", path, "--player", "bobb", exit_code=2).stderr
    assert "Did you mean month?" in run("stats", path, "--by", "mnth", exit_code=2).stderr
    assert "not a date" in run("stats", path, "--since", "03/04/2025", exit_code=2).stderr
    assert "No hands match" in run("stats", path, "--game", "razz").stderr
    assert "Left out: 1 illegal hand" in run("stats", path).stderr
