"""What holds whatever the input. These are quick, seeded slices of the long benchmarks."""

from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import histools
from benchmarks import fuzz
from benchmarks.mutations import targeted
from histools import model
from histools.formats import grammar, names
from histools.formats.sites import FORMATS
from histools.present.frames import frames
from histools.referee.replay import replay
from histools.rules.games import GAMES
from histools.rules.houses import HOUSES
from histools.rules.pots import build_pots, divide
from histools.simulate.sessions import simulate
from tests.conftest import ROOT, SITES, site_text


def test_every_illegal_edit_is_caught_in_its_family():
    scores = targeted.mutate(hands=200, seed=1)
    assert len(scores) >= 20
    for name, score in scores.items():
        assert 0 < score.tried == score.caught, f"{name}: {score.example_missed}"


def test_legal_hands_draw_no_error_or_warning():
    assert targeted.false_alarms(hands=1500, seed=2) == {}


@pytest.mark.parametrize("game", GAMES)
def test_chips_are_conserved_in_every_frame(game):
    text = "".join(sitting.text for sitting in simulate(120, seed=4, game=game))
    for result in map(replay, histools.parse(text=text)):
        assert (result.verdict, result.hand.game) == ("legal", game)
        assert sum(map(result.net, result.dealt_in)) + result.rake == 0
        chips = sum(seat.stack for seat in result.hand.seats)
        *during, last = (f.pot + sum(s.stack + s.wager for s in f.seats) for f in frames(result))
        assert set(during) == {chips} and last == chips - result.rake


@given(st.lists(st.integers(1, 500), min_size=2, max_size=8), st.data())
def test_pots_hold_exactly_what_went_in(put_in, data):
    live = sorted(data.draw(st.sets(st.sampled_from(range(len(put_in))), min_size=1)))
    assert sum(pot.amount for pot in build_pots(put_in, live)) == sum(put_in)


@given(st.integers(0, 10**6), st.integers(1, 8), st.sampled_from([1, 100, 2500]))
def test_a_division_loses_nothing_and_is_even_to_a_chip(amount, winners, chip):
    parts = divide(amount, range(winners), chip).values()
    assert sum(parts) == amount and max(parts) - min(parts) <= chip


player, money = st.integers(0, 2), st.sampled_from([0, 10, 50, 100, 150, 200, 400, 660, -5, 10**9])
cards = st.lists(st.integers(0, 52), max_size=8).map(tuple)
verbs = st.sampled_from(["bring-in", "fold", "check", "call", "bet"])
ranks = st.lists(st.integers(0, 12), max_size=5).map(tuple)
claims = st.builds(
    model.Claim, st.sampled_from([None, "pair", "straight"]), ranks, ranks, ranks, cards, cards
)
events = st.one_of(
    st.builds(model.Recap, player, net=money, folded_on=st.integers(-1, 6), claim=claims),
    st.builds(model.Award, player, money, claims, st.just("low"), st.booleans()),
    st.builds(model.Opens, player, st.integers(0, 52), st.booleans()),
    st.builds(model.TableRecap, money, money, player, player, cards, st.booleans(), st.booleans()),
    st.builds(model.Recap, player, outcomes=st.just(("sat out",)), halves=st.just(("low",))),
    st.builds(model.Ante, player, money, st.booleans()),
    st.builds(model.Street, st.integers(-1, 6), st.none() | st.integers(0, 52)),
    st.builds(model.Act, player, verbs, st.none() | money, st.booleans(), st.none() | money),
    *(st.builds(kind, player, cards) for kind in (model.Deal, model.Show, model.Muck, model.Recap)),
    *(st.builds(kind, player, money) for kind in (model.Return, model.Award)),
    st.builds(model.StatedPot, st.none() | money, st.none() | money, st.lists(money).map(tuple)),
)


@settings(max_examples=600)
@given(
    st.lists(st.tuples(st.integers(0, 45), st.integers(0, 3), st.lists(events, max_size=3))),
    st.sampled_from(list(GAMES)),
    st.sampled_from(list(HOUSES.values())),
    st.booleans(),
)
def test_the_replay_never_raises(changes, game, house, records_payouts):
    (hand,) = histools.parse(text=site_text("pokerstars"))
    hand.game, hand.records_payouts = game, records_payouts
    for place, removed, added in changes:
        hand.events[place : place + removed] = [(place, event) for event in added]
    if not records_payouts:
        hand.events = [e for e in hand.events if not isinstance(e[1], model.Award | model.Return)]
    result = replay(hand, house)
    frames(result)
    if result.verdict == "legal":
        assert sum(map(result.net, result.dealt_in)) + result.rake == 0


@pytest.mark.parametrize("fixture", sorted(SITES.iterdir()), ids=lambda path: path.stem)
def test_damaged_files_raise_nothing(fixture, tmp_path):
    verdicts = fuzz.fuzz([fixture], 200, Random(5), tmp_path / "damaged")
    assert verdicts["unreadable"] > 20


@pytest.mark.parametrize("form", [f for f in FORMATS if (ROOT / f"grammars/{f}.lark").exists()])
def test_the_cache_of_shapes_gives_what_lark_gives(form):
    random, parser = Random(6), grammar.Grammar(form)
    marks = names.longest_first("Ann", "Bob", "Cy", "Seat+1", "Seat+2", "Seat+3")
    lines = names.mark_all(site_text(form), marks).splitlines()
    letters = "0123456789AKTcdhsX[] .,$:" + "".join(names.MARKS)
    understood = 0
    for line in lines * 25:
        for _ in range(random.randrange(3)):
            at = random.randrange(len(line) + 1)
            line = line[:at] + random.choice(letters) + line[at + random.randrange(2) :]
        for section in grammar.SECTIONS:
            expected = parser.parse_uncached(section, line)
            if expected:
                expected = expected[0], tuple(token or "" for token in expected[1])
            assert parser.parse(section, line) == expected, line
            understood += expected is not None
    assert understood > 300


def test_the_caches_are_bounded(monkeypatch):
    from histools.formats import text_reader
    from histools.formats.sites.pokerstars import read

    monkeypatch.setattr(grammar, "MAX_SHAPES", 20)
    monkeypatch.setattr(text_reader, "MAX_LINES", 20)
    reader = read.__self__
    for cache in (*reader.lines.values(), *reader.grammar.plans.values()):
        cache.clear()
    text = "".join(sitting.text for sitting in simulate(40))
    assert {result.verdict for result in histools.validate(text=text)} == {"legal"}
    assert max(map(len, (*reader.lines.values(), *reader.grammar.plans.values()))) <= 20
