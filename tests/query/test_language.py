"""Expressions mean what the manual says, and a mistake in one is pointed out."""

import os
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import histools
from benchmarks.fuzz_questions import fuzz_expressions, fuzz_store
from histools.core.errors import MistypedError
from histools.dataset import view_of
from histools.query import derived_tables, language
from histools.query.fields import ACTION_FIELDS, FIELDS, HAND_FIELDS
from histools.query.kinds import Members
from histools.query.language import field_named
from histools.query.searches import READY_MADE
from histools.store.readings import label
from tests.conftest import SAMPLES, SITES, run, site_text
from tests.handwriting import SHOWDOWN, STEAL, THREE, TWO, write
from tests.query import plain

SEEDS = int(os.environ.get("HISTOOLS_SEEDS", 50))


@pytest.fixture(params=["simulated", "real"])
def some(request, monkeypatch):
    # As in a large store, where the database passes over whole sections.
    monkeypatch.setattr(derived_tables, "_LEAST_TO_PART", 0)
    if request.param == "real":
        return histools.load(request.getfixturevalue("corpus")).where("game != stud5")
    return histools.load(sorted((SAMPLES / "simulated").iterdir())[:3])


def test_random_expressions_agree_with_a_plain_evaluator(some):
    moments = {
        (label(key), replay.name(player)): plain.Moment(replay, player)
        for key, replay in view_of(some).replays()
        for player in replay.dealt_in
        if not replay.hand.anonymous or player == replay.hand.hero
    }
    sizes = set()
    for seed in range(SEEDS):
        text, holds = plain.expression(Random(seed))
        found = some.where(text).list_hands(everyone=True)
        expected = {name for name, moment in moments.items() if holds(moment)}
        assert set(zip(found["label"], found["player"], strict=True)) == expected, text
        sizes.add(len(expected))
    assert len(sizes) > SEEDS // 2


@pytest.fixture
def who(save):
    def ask(expression, *texts):
        found = histools.load(save(*texts)).where(expression).list_hands(everyone=True)
        return sorted(found["player"])

    return ask


def test_the_ace_is_low_in_razz_and_hi_lo(who):
    doors = {"Ann": "4c 5c Ah", "Bob": "4d 5d 9h"}
    assert who("door > 9", write(doors, "Bob bring 3, Ann fold")) == ["Ann"]
    assert who("door < 2", write(doors, "Bob bring 3, Ann fold", game="stud8")) == ["Ann"]
    assert who("door > A", write(doors, "Bob bring 3, Ann fold", game="razz")) == ["Bob"]


def test_without_a_bettor_no_comparison_holds_and_so_its_negation_does(who):
    assert who("3rd(bettor_door != A)", STEAL) == ["Ann"]
    assert who("3rd(not bettor_door = K)", STEAL) == ["Ann", "Bob"]


def test_all_of_a_clause_must_be_true_of_one_action(who):
    assert who("3rd(action = bring-in and facing)", STEAL) == []
    assert who("3rd(action = bring-in) and 3rd(facing)", STEAL) == ["Ann"]


def test_a_start_that_the_site_shuffles_matches_nothing(who):
    assert who('start ~ "***"', site_text("pokerstars")) == ["Ann", "Bob"]
    assert who('start ~ "***"', site_text("fulltilt")) == ["Ann"]


@pytest.mark.parametrize(
    ("expression", "players"),
    [
        ("opponent = Cy", ["Ann", "Bob"]),
        ("opponent != Cy and dealt_in = 3", ["Cy"]),
        ("rival = Bob and dealt_in = 3", ["Ann", "Cy"]),
        ("any(bettor = Bob and action = fold)", ["Ann", "Cy"]),
        ("threats = 0 and door = K and dealt_in = 3", ["Bob"]),
        ("steal and steal_success", ["Bob"]),
        ("fold_to_steal_chance and brought_in", ["Ann"]),
        ("board ~ 'K6' and made = pair and net = -24", ["Bob"]),
        ("7th(holding_rank = A and showing ~ 2579 and low = 9 and trails)", ["Ann"]),
        ("stakes = 10/20 and date = 2025-03 and date < 2025-03-02 and showdown", ["Ann", "Bob"]),
        ("GAME not in (razz, stud8) AND NOT showdown and player == “Cy”", ["Cy"]),
    ],
)
def test_fields_beyond_the_core(expression, players, who):
    steal = write(THREE, "Ann bring 3, Bob to 10, Cy fold, Ann fold")
    assert who(expression, steal, SHOWDOWN) == players


def test_draws_and_dead_cards(who):
    cards = {"Ann": "3h 4h 2h 5h", "Bob": "Ks Kd Kh 6c"}
    hand = write(cards, "Ann bring 3, Bob call 3 / Bob to 10, Ann fold", hero="Ann")
    asked = "flush_draw and straight_draw and dead_suit = 1 and dead_lows = 1 and dead_ranks = 0"
    assert who(f"4th({asked})", hand) == ["Ann"] and who("3rd(flush_draw)", hand) == []


def test_asking_about_findings_brings_in_the_illegal_hands(who):
    illegal = write(TWO, "Bob bring 3, Ann fold")
    assert who("door = K", illegal) == []
    for expression in ("verdict = illegal", "code = bring-in", "code = bring-in/wrong-player"):
        assert who(f"{expression} and door = K", illegal, STEAL) == ["Bob"]


def test_where_narrows_and_chains_and_outlasts_a_filter(samples):
    chained = samples.where("door = K").where("showdown").filter(game="stud")
    at_once = samples.where("door = K and showdown and game = stud")
    assert 0 < len(chained.hands) == len(at_once.hands) < len(samples.where("door = K").hands)


def test_every_figure_leads_to_the_hands_behind_it(samples):
    own = samples.filter(hero=True, game="stud")
    row = own.stats().iloc[0]
    assert len(own.where("steal").list_hands()) == row["steal_n"] > 0
    assert len(own.where("wtsd_chance").list_hands()) == row["wtsd_of"]


@pytest.mark.parametrize(
    "name", ["x' or '1'='1", 'a"b', "$v0", "{t}", "%_\\", "); drop table s --"]
)
def test_values_are_never_taken_for_sql(name, who):
    quoted = name.replace('"', '""')
    assert who(f'player = "{quoted}"', STEAL.replace("Bob", name)) == [name]


@pytest.mark.parametrize(
    ("text", "at", "help"),
    [
        ("dor = K", "dor", "Did you mean door?"),
        ("game = raz", "raz", "Did you mean razz"),
        ("door = 11", "11", "not a rank"),
        ("4th(action = cal)", "cal)", "Did you mean call"),
        ("facing", "facing", "inside 4th(...)"),
        ("3rd(4th(facing))", "4th", "cannot stand inside another"),
        ("door = K showdown", "showdown", "'and' or 'or' is missing"),
        ("door = K an showdown", "an ", "Did you mean and"),
        ("door = K and", "", "A condition is missing"),
        ("(door = K", "", "closing parenthesis"),
        ("door = K)", ")", "closes nothing"),
        ("door =", "", "A value is missing"),
        ("door", "", "needs a comparison"),
        ("game < razz", "<", "goes with = or !="),
        ("start = AA", "=", "goes with ~"),
        ("start ~ (J*)J", "(J", "goes in quotes"),
        ("start ~ 'AA", "'AA", "never closed"),
        ("start ~ 'A?q'", "?q", ""),
        ("2nd(facing)", "2nd", "begins with 3rd"),
        ("net_bb > 1e999", "1e999", "not a number"),
        ("date > 3/4/2025", "3/4", "not a date"),
        ("code = bringin/wrong", "bringin", "Did you mean bring-in/wrong-player"),
    ],
)
def test_a_mistake_gets_a_caret_and_help(text, at, help, samples):
    with pytest.raises(MistypedError) as caught:
        samples.where(text)
    message, shown, caret = str(caught.value).split("\n")
    assert help in message and shown[len(caret) - 1 :].startswith(at)
    assert at or len(caret) - 1 == len(shown)


@pytest.mark.parametrize(
    "text",
    [
        "showdown or " * 200 + "you",
        "(" * 900 + "you" + ")" * 900,
        "not " * 21 + "you",
        "you or " * 201 + "you",
    ],
)
def test_an_expression_past_a_limit_is_refused(text, samples):
    with pytest.raises(MistypedError, match="at most"):
        samples.where(text)


def test_searches_cannot_loop_or_multiply():
    with pytest.raises(MistypedError, match="In the search a"):
        language.parse_expression("a", {"a": "b", "b": "a"})
    doubling = {f"s{n}": f"s{n + 1} or s{n + 1}" for n in range(15)} | {"s15": "you"}
    with pytest.raises(MistypedError, match="at most"):
        language.parse_expression("s0", doubling)


SIGNS = ["(", ")", ",", "=", "!=", "<", "~", "in", "not", "and", "or", "3rd(", "any(", '"']
WORDS = [*FIELDS, *READY_MADE, *SIGNS * 8, "A", "5", "razz", "'RR*'"]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(WORDS) | st.text(max_size=3), max_size=8).map(" ".join))
def test_any_text_is_an_expression_or_a_clear_mistake(samples, text):
    try:
        chosen = samples.where(text)
    except MistypedError as error:
        assert 0 <= error.position <= len(text)
    else:
        assert len(chosen.list_hands(top=1)) <= 1


def test_every_ready_made_search_finds_some_hands_but_not_all(samples):
    everything = len(samples.players)
    for name in READY_MADE:
        assert 0 < len(samples.where(name).list_hands(everyone=True)) < everything / 3, name


def test_searches_are_saved_listed_and_forgotten(save):
    run("import", save(STEAL))
    assert "Did you mean door" in run("search", "kings", "dor = K", exit_code=2).stderr
    assert "already means" in run("search", "door", "showdown", exit_code=2).stderr
    run("search", "kings", "door = K")
    assert "door = K" in run("search").stdout
    assert histools.open_store().where("kings and steal").stats()["player"].tolist() == ["Bob"]
    run("search", "kings", "--forget")
    run("hands", "--where", "kings", exit_code=2)


def test_by_takes_every_field_and_loses_no_hand(samples):
    own = samples.filter(hero=True, game="stud8", until="2025-01-31")
    hands, actions = own.stats()["hands"].sum(), own.spot("any()")["n"].sum()
    # Fields of one kind that have columns of their own go the same way, so one stands for all.
    ways = {
        (id(f.kind), f.sql, f.of_action): f
        for f in [*HAND_FIELDS.values(), *ACTION_FIELDS.values()]
    }
    of_others = ("opponent", "against", "won_from", "lost_to")
    names = ["steal", *(field.name for field in ways.values())]
    # These give a hand several groups, and are asked alone. The others go six at a time.
    several = [name for name in names if isinstance(field_named(name).kind, Members)]
    plain = [name for name in names if name not in several]
    for by in [*([name] for name in several), *(plain[n : n + 6] for n in range(0, len(plain), 6))]:
        times = own.stats(by=by)["hands"].sum() / hands, own.spot("any", by)["n"].sum() / actions
        assert times == (1, 1) or (by[0] in of_others and min(times) > 1), by


def test_fields_are_listed_from_their_declarations():
    listing = run("fields").stdout
    assert all(name in listing and field.help in listing for name, field in ACTION_FIELDS.items())


def test_the_fuzzer_finds_no_fault_in_expressions_or_in_a_damaged_store(samples, tmp_path):
    outcomes = fuzz_expressions(samples, 100, Random(1))
    assert outcomes["answered"] > 5 and outcomes["refused"] > 50
    assert fuzz_store(sorted(SITES.iterdir()), 100, Random(1), tmp_path / "damaged") > 15
