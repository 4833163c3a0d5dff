"""The report and its charts, without a browser."""

import re
from itertools import combinations

import matplotlib as mpl
import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import histools
from histools.referee.replay import replay
from histools.report import charts, gallery, replayer, style, writing
from tests.conftest import SITES, run
from tests.handwriting import SHOWDOWN, STEAL, TWO, write


@pytest.mark.parametrize("name", [*gallery.CHARTS, "styles"])
def test_any_chart_comes_as_a_figure_without_touching_global_state(name, samples):
    before = dict(mpl.rcParams)
    figure = histools.chart(samples.filter(game="stud8"), name)
    assert isinstance(figure, Figure) and figure.axes[0].get_xlabel()
    assert figure.canvas.manager is None and dict(mpl.rcParams) == before


def test_a_chart_never_mixes_games(samples):
    with pytest.raises(histools.HistoolsError, match="Filter by game"):
        histools.chart(samples, "winnings")


def test_the_winnings_line_ends_at_the_net(samples):
    hero = samples.filter(hero=True, game="razz")
    net, showdown, other, *_ = (
        line.get_ydata()[-1] for line in histools.chart(hero, "winnings").axes[0].lines
    )
    assert net == pytest.approx(float(hero.stats()["net"][0])) == showdown + other


@pytest.mark.parametrize("count", [2, 2000])
def test_no_labels_overlap(count):
    x, y = np.random.default_rng(1).normal(0.4, 0.05, (2, count))
    names = [f"A rather long name {number}" for number in range(count)]
    points = pd.DataFrame({"x": x, "y": y, "size": 100, "name": names, "marked": False})
    figure = charts.scatter(points, "x", "y")
    figure.draw_without_rendering()
    boxes = [text.get_window_extent() for text in figure.axes[0].texts]
    assert len(boxes) >= 2 and not any(a.overlaps(b) for a, b in combinations(boxes, 2))


def test_names_stay_text_in_charts_and_their_files(save, tmp_path):
    name = r"../$\x$<b>"
    hand = write(TWO, "Ann bring 3, Bob call 3 / Bob to 10, Ann fold", hero="Bob")
    run(
        "report",
        save(hand.replace("Bob", name)),
        "--player",
        name,
        "--charts",
        "svg",
        "-o",
        tmp_path / "r",
    )
    files = list(tmp_path.rglob("*.svg"))
    assert files and all(
        re.fullmatch(r"r/charts/[a-z0-9-]+\.svg", f.relative_to(tmp_path).as_posix()) for f in files
    )
    assert all(r"../$\x$&lt;b&gt;" in file.read_text(encoding="utf-8") for file in files)


def test_a_png_says_when_no_font_has_a_letter():
    figure, axes = style.new_chart()
    axes.set_title("Иван \U00010a60\U0010fff0")
    remarks = []
    assert style.to_png(figure, remarks.append).startswith(b"\x89PNG")
    assert len(remarks) == 1 and "\U0010fff0" in remarks[0] and "И" not in remarks[0]


def test_sections_without_data_say_why(tmp_path):
    run("report", SITES / "partypoker.txt", "--player", "Cy", "-o", tmp_path)
    page = (tmp_path / "index.html").read_text(encoding="utf-8")
    assert "do not record this player&#39;s up-cards" in page and "biased sample" in page


def test_a_report_of_nothing_but_bad_hands_still_explains_them(save, tmp_path):
    run("report", save(write(TWO, "Bob bring 3, Ann fold"), STEAL[:200]), "-o", tmp_path)
    page = (tmp_path / "index.html").read_text(encoding="utf-8")
    assert "No hands count" in page and "bring-in/wrong-player" in page and "cut-short" in page


def test_a_failed_run_leaves_the_previous_report_and_other_files_whole(save, tmp_path, monkeypatch):
    folder, arguments = (
        tmp_path / "r",
        ["report", save(STEAL), "--player", "Bob", "--charts", "png"],
    )
    (folder / "charts").mkdir(parents=True)
    (folder / "charts" / "mine.png").write_bytes(b"mine")
    run(*arguments, "-o", folder)
    before = {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}

    def fail(*_, **__):
        raise OSError(28, "No space left on device")

    save(STEAL, SHOWDOWN)
    monkeypatch.setattr(writing, "render", fail)
    assert "No space left" in run(*arguments, "-o", folder, exit_code=2).stderr
    assert {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()} == before
    assert before[folder / "charts" / "mine.png"] == b"mine"


def test_somebody_elses_index_is_not_replaced(save):
    page = save("<h1>My club</h1>", name="index.html")
    assert "not written by histools" in run("report", SITES, "-o", page.parent, exit_code=2).stderr


def test_the_tables_of_players_are_bounded_and_say_so(monkeypatch, tmp_path):
    monkeypatch.setattr(writing, "_MOST_TABLE_ROWS", 5)
    run("report", SITES / "bovada.txt", SITES / "merge.xml", SITES / "phh.phh", "-o", tmp_path)
    page = (tmp_path / "index.html").read_text(encoding="utf-8")
    assert "7 players in Stud, USD" in page and "The 5 most-seen players are listed" in page


def test_embedded_hands_are_bounded(monkeypatch):
    monkeypatch.setattr(replayer, "_MOST_BYTES", 50_000)
    result = replay(next(histools.parse(text=SHOWDOWN)))
    embedded = replayer.EmbeddedHands((key, result) for key in range(100))
    assert 1 < len(embedded.hands) < 20 and embedded.link(0) and embedded.link(99) is None
