"""A player is a site and a name, a person is some players, and you are one person."""

import re
from decimal import Decimal

import pytest

import histools
from histools.store.notes import Name, Notes
from histools.store.owners import owners
from histools.store.store import Store
from tests.conftest import SAMPLES, rows, run, site_text
from tests.formats.summaries import STARS
from tests.handwriting import STEAL, TWO, WALK, at, write


def won_by(owner, opponent="Bob", clock="12:00:00"):
    """The owner wins the opponent's ante of $1."""
    text = write(TWO, WALK, hero="Ann", time=f"2025/03/01 {clock}")
    return re.sub("Ann|Bob", lambda name: {"Ann": owner, "Bob": opponent}[name[0]], text)


def summary_of(owner, number):
    return STARS.replace("Ann", owner).replace("#9001", f"#{number}")


def hands_of(*flags):
    return {(row["site"], row["player"]): row["hands"] for row in rows("stats", *flags)}


def your_results(tmp_path, *arguments):
    run("report", *arguments, "-o", tmp_path / "report")
    page = (tmp_path / "report/index.html").read_text(encoding="utf-8")
    results = page.partition("<h2>Your results</h2>")[2].partition("data-panel")[0]
    return " ".join(re.sub("<[^>]*>", " ", results).split())


@pytest.fixture
def two_owners(save):
    """Zed has three hands and his friend Fay two, all against Bob within a few minutes."""
    owners = ["Zed", "Fay", "Zed", "Fay", "Zed"]
    path = save(*(won_by(name, clock=f"12:0{n}:00") for n, name in enumerate(owners)))
    run("import", path)
    return path


def test_an_import_says_how_to_tell_the_owners_apart(save):
    assert "own" not in run("import", save(won_by("Zed"))).stderr
    said = run("import", save(won_by("Fay"), name="fay.txt")).stderr
    assert "'histools note player pokerstars:Fay --me'" in said


def test_two_owners_keep_rows_of_their_own(two_owners):
    assert hands_of("--hero") == {("pokerstars", "Zed"): 3, ("pokerstars", "Fay"): 2}
    assert {row["player"]: row["hands"] for row in rows("sessions")} == {"Zed": 3, "Fay": 2}
    assert len(rows("hands")) == 5 and run("leaks").stdout.count("at PokerStars") == 2
    assert {luck.player for luck in histools.open_store().audit().luck} == {"Zed", "Fay"}
    for command in ("stats", "sessions", "hands"):
        assert "Fay at PokerStars each own histories, and are not added" in run(command).stderr


@pytest.mark.parametrize(
    ("command", "figure"),
    [
        (["spot", "3rd", "--format", "csv"], "bring-in,3,3"),
        (["stats", "--hero", "--pooled", "--columns", "hands", "--format", "csv"], ",3\n"),
        (["review"], "in 3 hands"),
        (["scout", "Bob"], r"Stud \(USD\) +3 +0 +\$3 "),
    ],
)
def test_a_headline_is_about_the_owner_with_most_hands(two_owners, command, figure):
    result = run(*command)
    assert re.search(figure, result.stdout)
    assert "about Zed at PokerStars" in result.stderr and "--player pokerstars:Fay" in result.stderr


def test_the_report_adds_two_owners_only_once_both_are_you(two_owners, tmp_path):
    for arguments in ([], ["--hero"], [two_owners]):
        said = your_results(tmp_path, *arguments)
        assert "+$3 3 hands" in said and "about Zed" in said and "leaves out Fay" in said
    run("note", "player", "Fay", "--me")
    assert "+$2 2 hands" in your_results(tmp_path)
    run("note", "player", "Zed", "--me")
    for arguments in ([], [two_owners]):
        assert your_results(tmp_path, *arguments).startswith("Cash games, USD +$5 5 hands")
    assert hands_of("--hero") == {("pokerstars", "Zed"): 5}
    assert [row["hands"] for row in rows("sessions")] == [5]
    assert len(hands_of("--hero", "--no-aliases")) == 2


def test_python_warns_of_whom_a_headline_leaves_out(two_owners):
    store = histools.open_store()
    with pytest.warns(UserWarning, match="about Zed .* leaves out Fay") as caught:
        assert store.spot("3rd")["n"].sum() == 3
        assert store.review().hands == 3
        assert store.filter(player="Bob").meetings()["won"].tolist() == [Decimal(3)]
        figure = histools.chart(store, "winnings")
    assert [warning.filename for warning in caught] == [__file__] * 4
    assert any(
        "Zed at" in text.get_text() for text in figure.findobj(lambda a: hasattr(a, "get_text"))
    )


def test_python_warns_of_hands_that_a_sum_lacks(save):
    data = histools.load(save(at("12:00:00"), STEAL.replace("brings in", "brinks in")))
    for question in (data.stats, data.filter(hero=True).stats, data.sessions):
        with pytest.warns(UserWarning, match="Left out: 1 unreadable hand"):
            question()


def test_a_new_owner_is_not_you_until_you_say_so(save):
    run("import", save(won_by("Zed")))
    run("note", "player", "Zed", "--me")
    friends = save(site_text("fulltilt"), name="ft.txt"), save(summary_of("Fay", 1), name="s.txt")
    asked = "Ann at Full Tilt and Fay at PokerStars own histories or summaries"
    assert asked in run("import", *friends).stderr
    assert list(hands_of("--hero")) == [("pokerstars", "Zed")]
    assert rows("tournaments") == [] and asked in run("tournaments").stderr
    run("note", "player", "Fay", "--me")
    run("note", "player", "fulltilt:Ann", "--not-me")
    assert [row["player"] for row in rows("tournaments")] == ["Fay"]
    assert "own" not in run("hands").stderr


def test_two_owners_tournaments_have_a_return_each(save):
    run("import", save(summary_of("Zed", 1)), save(summary_of("Fay", 2), name="fay.txt"))
    store = histools.open_store()
    assert sorted(store.tournament_returns()["player"]) == ["Fay", "Zed"]
    for name in ("Zed", "Fay"):
        store.note_player(name, me=True)
    assert store.tournament_returns()["tournaments"].tolist() == [2]


def test_a_second_name_is_you_as_well_but_not_an_opponent_of_the_owner(save):
    run("import", save(won_by("Zed")), SAMPLES / "club/evening.txt")
    said = run("note", "player", "Cy", "--me").stderr
    assert "Cy at" in said and "Zed at PokerStars" in said
    run("import", save(won_by("Zed")), "--store", other := save(name="x").parent / "other")
    assert "now Bob at PokerStars." in run("note", "player", "Bob", "--me", "--store", other).stderr


def test_a_friends_files_as_paths_are_about_the_friend(save):
    run("import", save(won_by("Zed")))
    run("note", "player", "Zed", "--me")
    friend = save(won_by("Fay"), name="fay.txt")
    assert [row["player"] for row in rows("hands", friend)] == ["Fay"]
    assert [row["player"] for row in rows("hands", friend.parent)] == ["Zed"]


def test_the_one_name_of_an_anonymous_site_is_an_owner_like_any_other(save):
    run("import", save(won_by("Zed")), save(site_text("bovada"), name="b.txt"))
    assert '"bovada:[ME]"' in run("note", "player", "Zed", "--me").stderr
    run("note", "player", "bovada:[ME]", "--me")
    assert sum(hands_of("--hero").values()) == 2


@pytest.fixture
def two_bobs(save):
    """One has two hands at PokerStars, where Rob has one, and another has one at Full Tilt."""
    run("import", save(won_by("Zed"), won_by("Zed"), won_by("Zed", "Rob"), site_text("fulltilt")))


@pytest.mark.parametrize("words", [["Bob", "Steals"], ["Bob", "--me"], ["Rob", "--same-as", "Bob"]])
def test_a_name_that_fits_several_is_asked_about(two_bobs, words):
    assert "fulltilt:Bob or pokerstars:Bob" in run("note", "player", *words, exit_code=2).stderr
    assert histools.open_store().player_notes().empty


def test_a_join_and_a_note_take_no_namesake_along(two_bobs):
    run("note", "player", "Rob", "Calls")
    joined = run("note", "player", "Bob", "Steals", "--site", "pokerstars", "--same-as", "Rob")
    assert "Calls" in joined.stdout and "hardly" not in joined.stderr
    assert hands_of("--player", "Rob") == {("pokerstars", "Rob"): 3}
    assert hands_of("--player", "Bob") == {("pokerstars", "Rob"): 3, ("fulltilt", "Bob"): 1}
    assert len(rows("hands", "--where", "opponent = Rob")) == 3
    assert len(rows("hands", "--where", "rival != Rob")) == 1
    assert hands_of("--min-hands", "3").keys() == {("pokerstars", "Rob"), ("pokerstars", "Zed")}
    for name in ("Rob", "Bob"):
        page = run("scout", name).stdout
        assert "Calls" in page and "Steals" in page
    assert "leaves out Bob at Full Tilt" in run("scout", "Bob").stderr
    assert "Steals" not in run("scout", "fulltilt:Bob").stdout


def test_a_person_at_two_sites_is_one_row_but_each_hand_keeps_its_site(two_bobs, tmp_path):
    run("note", "player", "fulltilt:Bob", "--same-as", "Rob")
    assert hands_of("--player", "Rob") == {("fulltilt+pokerstars", "Rob"): 2}
    assert hands_of("--player", "Rob", "--site", "fulltilt") == {("fulltilt", "Bob"): 1}
    apart = {("fulltilt", "Bob"): 1, ("pokerstars", "Rob"): 1}
    assert hands_of("--player", "Rob", "--by", "site") == apart
    assert {(row["site"], row["player"]) for row in rows("hands", "--player", "Rob")} == {*apart}
    assert set(histools.open_store().decisions["site"]) == {"fulltilt", "pokerstars"}
    for flags, title in (
        ([], "Rob at Full Tilt, PokerStars"),
        (["--no-aliases"], "Rob at PokerStars"),
    ):
        run("report", "--player", "Rob", *flags, "-o", tmp_path / "report")
        assert f"<h2>{title}</h2>" in (tmp_path / "report/index.html").read_text(encoding="utf-8")


def test_a_persons_unnamed_currencies_stay_apart(save):
    run("import", save(site_text("kingsclub")), SAMPLES / "club/friday.phh")
    first, second = dict(hands_of().keys()).items()
    run("note", "player", ":".join(first), "--same-as", ":".join(second))
    for flags in ([], ["--analysis", "cost"]):
        assert hands_of("--player", ":".join(first), *flags).keys() == {first, second}


def test_two_sites_unnamed_currencies_are_pooled_only_as_big_bets(save):
    kingsclub = save(site_text("kingsclub"))
    (game,) = {row["game"] for row in rows("stats", kingsclub)}
    typed = save(re.sub("(?m)^currency.*", "", site_text("phh")), name="typed.phh")
    (row,) = rows("stats", kingsclub, typed, "--pooled", "--game", game)
    assert row["net"] is None and row["net_bb"] is not None
    assert rows("stats", kingsclub, "--pooled")[0]["net"] is not None


def test_names_that_sat_together_are_joined_with_a_warning(save):
    run("import", save(STEAL))
    assert "sat together in 1 hand" in run("note", "player", "Ann", "--same-as", "Bob").stderr
    with pytest.warns(UserWarning, match="sat together"):
        histools.open_store().note_player("Ann", me=True)
    run("note", "player", "Bob", "--not-me")
    assert hands_of("--hero") == {("pokerstars", "Ann"): 1}


def test_the_owners_whom_an_earlier_release_took_for_you_still_count(save, store):
    run("import", save(won_by("Zed"), won_by("Fay"), site_text("fulltilt"), site_text("winamax")))
    notes = Notes(store)
    notes.say_who({Name("pokerstars", "Zed"): True, Name("winamax", "Ann"): False})
    notes.keep_assumed_owners(owners(Store(store).log()))
    assert {row["site"] for row in rows("hands")} == {"pokerstars", "fulltilt"}
    assert "took Ann at Full Tilt for you" in run("hands").stderr
    run("note", "player", "fulltilt:Ann", "--me")
    assert "took" not in run("hands").stderr


def test_in_the_corpus_one_sites_player_is_joined(corpus):
    run("import", corpus)
    run("note", "player", "everleaf:Player3", "--same-as", "TreeVegas")
    assert sum(row["hands"] for row in rows("stats", "--player", "TreeVegas")) == 29


def test_a_replaced_or_forgotten_search_comes_back_and_none_is_broken(save):
    run("import", save(STEAL))
    run("search", "kings", "door = K")
    run("search", "lost-kings", "kings and net < 0")
    assert "replaces [door = K]" in run("search", "kings", "door = Q").stderr
    assert "door = K" in run("search", "kings", "--undo").stdout
    assert "break lost-kings" in run("search", "kings", "--forget", exit_code=2).stderr
    run("search", "lost-kings", "--forget")
    run("search", "lost-kings", "--undo")
    assert run("search", "lost-kings").stdout == "kings and net < 0\n"
