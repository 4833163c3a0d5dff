"""``export``, in each format."""

import pandas as pd
import pytest

import histools
from tests.conftest import SAMPLES, SITES, run, site_text
from tests.handwriting import CHECKED, ILLEGAL, STEAL, TO_THE_RIVER, TWO, at, write


def test_parquet_export_has_the_chosen_hands(tmp_path, samples):
    run("export", SAMPLES / "simulated", "--game", "razz", "--format", "parquet", "-o", tmp_path)
    razz = samples.filter(game="razz")
    for name in ("hands", "players", "actions"):
        assert len(pd.read_parquet(tmp_path / f"{name}.parquet")) == len(getattr(razz, name))


def test_hands_that_phh_cannot_express_are_named(save, tmp_path):
    no_limit = write(
        TWO, f"{TO_THE_RIVER} / {CHECKED} | Ann show, Bob show", game="nolimit", number=44
    )
    result = run("export", save(STEAL, no_limit), "--format", "phh", "-o", tmp_path / "out")
    assert "Left out 1 hand" in result.stderr and ": 44" in result.stderr
    assert [r.verdict for r in histools.validate(tmp_path / "out")] == ["legal"]


@pytest.mark.parametrize("form", ["phh", "csv"])
def test_anonymized_names_are_consistent_and_nothing_leads_back(form, save, tmp_path):
    path = save(site_text("pokerstars"), ILLEGAL, name="Ann's hands.txt")
    run(
        "export", path, "--include-illegal", "--anonymize", "--format", form, "-o", tmp_path / "out"
    )
    text = "".join(file.read_text(encoding="utf-8") for file in (tmp_path / "out").iterdir())
    assert not [word for word in ("Ann", "Bob", "Fixture", "7001") if word in text]
    assert (text.count("Player 1"), text.count("Player 3")) == (2, 1)


@pytest.mark.parametrize("form", ["csv", "parquet", "phh", "text"])
def test_notes_go_only_when_they_are_asked_for(form, save, tmp_path):
    run("import", save(at("12:00:00", number=1), at("12:01:00", number=2)))
    for number in "12":
        run("note", "hand", number, f"secret {number}")
    run("note", "player", "Bob", "secret 3")
    run("export", "--notes", "--where", "hand_id = 1", "--format", form, "-o", tmp_path / "all")
    read = pd.read_parquet if form == "parquet" else pd.read_csv
    notes = [read(path)["note"].tolist() for path in sorted((tmp_path / "all").glob("*_notes.*"))]
    assert notes == [["secret 1"], ["secret 3"]]
    run("export", "--format", form, "-o", tmp_path / "bare")
    run("export", "--notes", "--anonymize", "--format", form, "-o", tmp_path / "bare", exit_code=2)
    assert not list((tmp_path / "bare").glob("*_notes.*"))


def test_the_original_text_of_every_site_reads_back_the_same(tmp_path):
    run("export", SITES, "--where", "showdown", "--format", "text", "-o", tmp_path)
    exported, given = ({hand.text for hand in histools.parse(path)} for path in (tmp_path, SITES))
    assert len(exported) == len(given) == 14 and len(exported & given) >= 13
    assert {result.verdict for result in histools.validate(tmp_path)} == {"legal"}
