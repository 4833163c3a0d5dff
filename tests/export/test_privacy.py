"""Nothing private leaves unasked, and an export is written whole or not at all."""

import errno
from pathlib import Path

import pandas as pd
import pytest

from tests.app.conftest import text_of, visiting
from tests.conftest import rows, run
from tests.handwriting import ILLEGAL, TWO, WALK, at, write

FORMS = ["csv", "parquet", "phh", "text"]
RAKED = """Club: Oak
Date: 6 March 2026
Stud 5/10, ante 1, bring-in 2
Players: Ann 100, Mary Lou 100

Hand 1
Ann 9c, Mary Lou 2c
Mary Lou brings in. Ann completes. Mary Lou folds.
Rake 2
Ann wins 4
"""


def export(folder, form, *options, **how):
    return run("export", "--include-illegal", "--format", form, "-o", folder, *options, **how)


def contents(folder):
    return {
        path.name: pd.read_parquet(path).to_csv() if path.suffix == ".parquet" else path.read_text()
        for path in folder.iterdir()
    }


@pytest.fixture
def noted(save):
    run("import", save(at("12:00:00", number=1), ILLEGAL, name="Jane Doe/night.txt"))
    run("note", "player", "Bob", "drinks")


@pytest.mark.parametrize("form", FORMS)
def test_an_export_has_no_folder_and_no_note(noted, form, tmp_path):
    export(tmp_path / "out", form)
    text = "".join(contents(tmp_path / "out").values())
    assert "Bob" in text and "Jane Doe" not in text and "drinks" not in text
    assert ("night.txt" in text) == (form in ("csv", "parquet"))


@pytest.mark.parametrize("form", FORMS)
def test_an_anonymous_export_has_no_time(noted, form, tmp_path):
    export(tmp_path / "out", form, "--anonymize")
    text = "".join(contents(tmp_path / "out").values())
    assert not [word for word in ("2025", "17:00", "Bob", "night") if word in text]


@pytest.mark.parametrize(
    ("earlier", "later", "named"),
    [
        (["csv", "--notes"], ["csv", "--anonymize"], "player_notes.csv"),
        (["text"], ["text", "--anonymize"], "hands-pokerstars.txt"),
        (["parquet"], ["phh", "--anonymize"], "players.parquet"),
        (["csv", "--notes"], ["csv"], "player_notes.csv"),
    ],
)
def test_it_refuses_to_stand_beside_what_it_leaves_out(noted, earlier, later, named, tmp_path):
    export(tmp_path / "out", *earlier)
    before = contents(tmp_path / "out")
    assert named in export(tmp_path / "out", *later, exit_code=2).output
    assert contents(tmp_path / "out") == before


def test_a_smaller_export_replaces_all_of_a_larger(noted, tmp_path, monkeypatch):
    with monkeypatch.context() as patched:
        patched.setattr("histools.export.exporter._HANDS_PER_FILE", 1)
        export(tmp_path / "out", "phh")
    assert len(contents(tmp_path / "out")) == 2
    export(tmp_path / "out", "phh", "--anonymize")
    assert list(contents(tmp_path / "out")) == ["hands-0001.phhs"]


def test_a_history_is_never_written_over(save):
    path = save(at("12:00:00"), name="hands.txt")
    assert "one of your" in export(path.parent, "text", "--anonymize", path, exit_code=2).output
    assert path.read_text().startswith("PokerStars")


@pytest.mark.parametrize("held", ["actions.csv", "hands.csv", "players.csv"])
def test_a_file_that_is_open_elsewhere_is_named_and_nothing_changes(
    noted, held, tmp_path, monkeypatch
):
    export(tmp_path / "out", "csv", "--where", "hand_id = 1")
    (tmp_path / "out" / "findings.csv").unlink()
    before, replace = contents(tmp_path / "out"), Path.replace

    def refuse(source, target):
        if target.name == held:
            raise PermissionError(errno.EACCES, "Access is denied")
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", refuse)
    assert held in export(tmp_path / "out", "csv", exit_code=2).output
    assert contents(tmp_path / "out") == before


def test_a_coach_gets_seats_for_names_and_no_date_or_rules_file(save, store):
    rules = save("max_rake = 1\n", name="oak-street.toml")
    elsewhere = write({"Ann": TWO["Ann"], "Zed77": TWO["Bob"]}, WALK.replace("Bob", "Zed77"))
    run("import", save(RAKED), save(elsewhere, name="other.txt"), "--rules", rules)
    note = "MARY LOU's bet annoys Ann, as zed77 did"
    run("note", "hand", "2026-03-06/1", note, "--tag", "vs Mary Lou")
    label = rows("hands", "--everyone", "--include-illegal", "--site", "live")[0]["label"]
    with visiting(store) as app:
        named = app.page("/share/page", hand=label)
        hidden = app.page("/share/page", hand=label, hide_names="yes")
        text = app.page("/share/text", hand=label)
    assert note in text_of(named) and "the house allows" in named and "oak-street" not in named
    for sent in (text, hidden):
        assert "Seat 2's bet annoys Seat 1, as another player did" in text_of(sent)
        assert not [
            word for word in ("mary lou", "2026-03", "oak", "zed77") if word in sent.lower()
        ]
