"""What a notebook needs: one table for study, one key, money that plots, and the commands' work."""

import pickle
from decimal import Decimal

import pandas as pd
import pytest
from matplotlib.figure import Figure

import histools
from histools.query.fields import FIELDS
from tests.conftest import run
from tests.handwriting import CHECKED, ILLEGAL, STEAL, TWO, at, edited, write

KEY = ["hand_key", "number"]
# Ann's aces call a bet on fourth street, and fold to one on fifth.
PLAY = "Ann bring 3, Bob to 10, Ann call 7 / Bob to 10, Ann call 10 / Bob to 20, Ann fold"


@pytest.fixture(scope="module")
def data():
    folded = f"Ann bring 3, Bob call 3 / {CHECKED} / {CHECKED} / {CHECKED} / Bob check, Ann fold"
    text = at("12:00:00", PLAY, paid="Bob", number=1) + at("12:05:00", folded, paid="Bob", number=2)
    return histools.load(text=text)


def test_a_decision_has_every_field_its_time_and_its_result(data):
    (row,) = data.where("4th(facing)").study().to_dict("records")
    assert set(FIELDS) < set(row)

    def read(names):
        return [row[name] for name in names.split()]

    assert read("hand_id number step player action") == ["1", 5, 4, "Ann", "call"]
    assert read("time month stakes") == [pd.Timestamp("2025-03-01 17:00Z"), "2025-03", "10/20"]
    assert read("held holding holding_rank brick") == ["As Ad 2c 5d", "pair", "A", False]
    assert read("bettor bettor_door pot_odds opponent tag") == ["Bob", "K", 10 / 42, ["Bob"], []]
    assert read("net net_bb result_bb vpip") == [Decimal(-21), -21 / 20, -0.5, True]


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("hand_id = 1", ["1:1", "1:3", "1:5", "1:7"]),
        ("any(action = fold)", ["1:7", "2:10"]),
        ("3rd(action = call) and 5th(facing)", ["1:3", "1:7"]),
        ("not 7th() and 4th()", ["1:5"]),
        ("hand_id = 1 or 7th()", ["1:1", "1:3", "1:5", "1:7", "2:10"]),
        ("door = K", []),
    ],
)
def test_only_the_decisions_that_a_filter_asks_about_are_rows(data, expression, expected):
    chosen = data.filter(hero=True).where(expression)
    marked = chosen.decisions.query("matches")
    for table in (chosen.study(), marked.sort_values(["hand_id", "number"])):
        assert [f"{row.hand_id}:{row.number}" for row in table.itertuples()] == expected


def test_a_spot_chooses_among_the_filters_decisions(data):
    assert data.where("3rd(action = call)").study("5th(facing)")["number"].tolist() == [7]
    assert set(data.study("3rd", everyone=True)["player"]) == {"Ann", "Bob"}


def test_the_table_adds_up_to_the_spot(samples):
    chosen = samples.filter(game="razz")
    spot = chosen.spot("4th(facing and brick)").set_index("action")
    rows = chosen.study("4th(facing and brick)", wait=False).groupby("action", observed=True)[
        "result_bb"
    ]
    assert rows.size().to_dict() == spot["n"].to_dict() != {}
    assert rows.mean().to_dict() == pytest.approx(spot["result_bb"].to_dict())


def test_the_engines_values_are_those_of_the_review(data):
    table = data.study("any(action != bring-in)").set_index(KEY)
    reviewed = data.review(every=True).decisions.set_index(KEY).loc[table.index]
    for name in ("best", "grade", "cost_bb", "margin_bb", "why", "options"):
        assert table[name].tolist() == reviewed[name].tolist()
    folded = table.query("street == 5 and facing").iloc[0]
    values = folded[["fold_value_bb", "call_value_bb", "raise_value_bb"]]
    assert values.iloc[0] == 0 and folded["cost_bb"] == pytest.approx(values.max())
    assert pd.isna(folded["check_value_bb"])


def test_without_waiting_the_values_are_those_that_are_kept(save):
    histools.import_hands(save(at("12:00:00")))
    store = histools.open_store()
    assert store.study(wait=False)["grade"].isna().all()
    assert (
        store.study()["grade"].notna().sum() == store.study(wait=False)["grade"].notna().sum() == 1
    )


def test_one_key_pairs_each_action_with_itself(data):
    tables = [data.study(), data.decisions, data.odds(1), data.review(every=True).decisions]
    for table in tables:
        joined = table.merge(data.actions, on=KEY, validate="one_to_one")
        assert len(joined) == len(table) > 0
        assert joined["action_x"].tolist() == joined["action_y"].tolist()
        assert (table["step"] == table["number"] - 1).all()
    assert set(data.list_hands()["hand_key"]) == set(data.hands["hand_key"])


def heights(drawable, **options):
    axes = drawable.plot.bar(ax=Figure().subplots(), **options)
    return [bar.get_height() for bar in axes.patches]


def test_money_plots_and_stays_exact(data):
    stats, listed = data.stats(), data.list_hands(sort="date:asc")
    assert heights(stats, y="net") == [-25, 25] == heights(pickle.loads(pickle.dumps(stats))["net"])
    assert heights(listed["net"].cumsum()) == [-21, -25]
    assert heights(listed.groupby("player")["net"].sum()) == [-25]
    assert heights(data.sessions(), y="net") == [-25]
    assert heights(data.study("5th(facing)"), y="net") == [-21]
    assert heights(data.odds(1).query("street == 5"), y="call") == [0, 20]
    assert [type(net) for net in stats["net"]] == [Decimal, Decimal]


def test_the_length_is_the_number_of_hands_that_count(save):
    data = histools.load(save(STEAL, ILLEGAL), text=at("12:00:00"))
    assert (len(data), len(data.filter(hero=True)), len(data.where("door = 5"))) == (2, 1, 0)
    assert len(data.filter(include_illegal=True)) == 3
    assert data.filter(hero=True).hands["file"].tolist() == ["<text>"]


def test_importing_counts_as_the_command_does(save, tmp_path):
    path = save(STEAL, ILLEGAL)
    first = histools.import_hands(path)
    assert (first.new, first.duplicate, first.illegal) == (2, 0, 1)
    assert first.notes[0].startswith(f"{path}:")
    assert run("import", path).stdout.startswith("0 new, 2 duplicate, 1 illegal")
    assert histools.import_hands(path, store=tmp_path / "other").new == 2
    assert len(histools.open_store()) == 1


def test_a_string_is_imported_as_a_drop_that_can_be_mended():
    wrong = write(TWO, "Ann bring 3, Bob to 10, Ann fold", {"Bob": 9}, number=5)
    assert histools.import_hands(text=wrong).illegal == 1
    mended = histools.import_hands(text=edited(wrong, "collected $9", "collected $8"))
    assert mended.corrected == 1 and "was corrected" in mended.notes[0]
    assert len(histools.open_store()) == 1


def files_in(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_simulating_and_exporting_write_what_the_commands_do(tmp_path):
    dealt = histools.simulate_hands(5, tmp_path / "a", seed=3, game="razz")
    run("simulate", "--hands", 5, "--seed", 3, "--game", "razz", "-o", tmp_path / "b")
    assert files_in(tmp_path / "a") == files_in(tmp_path / "b")
    written = histools.export_hands(histools.load(dealt), tmp_path / "c", "phh", anonymize=True)
    run("export", *dealt, "--format", "phh", "--anonymize", "-o", tmp_path / "d")
    assert files_in(tmp_path / "c") == files_in(tmp_path / "d")
    assert len(histools.load(written)) == 5


@pytest.mark.parametrize(
    ("call", "complaint"),
    [
        (lambda _, to: histools.load(text="Dear diary"), "<text> is not a hand history"),
        (lambda _, to: histools.import_hands(to / "none"), "does not exist"),
        (lambda data, to: histools.export_hands(data, to, "xlsx"), "not a format"),
        (lambda data, to: histools.export_hands(data.where("door = 5"), to, "csv"), "none fits"),
        (lambda _, to: histools.simulate_hands(0, to), "hands must be 1 or more"),
        (lambda _, to: histools.simulate_hands(1, to, game="omaha"), "not a game"),
        (lambda _, to: histools.simulate_hands(1, to, engine="nice"), "not a style"),
    ],
)
def test_a_mistake_is_named_and_writes_nothing(call, complaint, data, tmp_path):
    with pytest.raises(histools.HistoolsError, match=complaint):
        call(data, tmp_path / "out")
    assert not any(tmp_path.iterdir())
