"""What holds whatever the hand. These are quick, seeded slices of the long benchmarks."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import histools
from benchmarks.mutations import targeted
from histools.core import events
from histools.present.frames import frames
from histools.referee.replay import replay
from histools.rules.games import GAMES
from histools.rules.houses import HOUSES
from histools.simulate.sittings import simulate
from tests.conftest import site_text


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


player, money = st.integers(0, 2), st.sampled_from([0, 10, 50, 100, 150, 200, 400, 660, -5, 10**9])
cards = st.lists(st.integers(0, 52), max_size=8).map(tuple)
verbs = st.sampled_from(["bring-in", "fold", "check", "call", "bet"])
ranks = st.lists(st.integers(0, 12), max_size=5).map(tuple)
claims = st.builds(
    events.Claim, st.sampled_from([None, "pair", "straight"]), ranks, ranks, ranks, cards, cards
)
any_event = st.one_of(
    st.builds(events.Recap, player, net=money, folded_on=st.integers(2, 9), claim=claims),
    st.builds(events.Award, player, money, claims, st.just("low"), st.booleans()),
    st.builds(events.Opens, player, st.integers(0, 52), st.booleans()),
    st.builds(events.TableRecap, money, money, player, player, cards, st.booleans(), st.booleans()),
    st.builds(events.Recap, player, outcomes=st.just(("sat out",)), halves=st.just(("low",))),
    st.builds(events.Ante, player, money, st.booleans()),
    st.builds(events.Street, st.integers(2, 9), st.none() | st.integers(0, 52)),
    st.builds(events.Act, player, verbs, st.none() | money, st.booleans(), st.none() | money),
    *(
        st.builds(kind, player, cards)
        for kind in (events.Deal, events.Show, events.Muck, events.Recap)
    ),
    *(st.builds(kind, player, money) for kind in (events.Return, events.Award)),
    st.builds(events.StatedPot, st.none() | money, st.none() | money, st.lists(money).map(tuple)),
)


@settings(max_examples=600)
@given(
    st.lists(st.tuples(st.integers(0, 45), st.integers(0, 3), st.lists(any_event, max_size=3))),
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
        hand.events = [e for e in hand.events if not isinstance(e[1], events.Award | events.Return)]
    result = replay(hand, house)
    frames(result)
    if result.verdict == "legal":
        assert sum(map(result.net, result.dealt_in)) + result.rake == 0
