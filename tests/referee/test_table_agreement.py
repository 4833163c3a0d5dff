"""What a table allows, the referee passes, and a replay of it gives the same observations."""

from collections import Counter
from dataclasses import replace
from datetime import datetime
from random import Random

import pytest

import histools
from benchmarks.engine.positions import table_at
from histools.core.cards import HIDDEN, parse_typed_cards
from histools.core.events import Act, Deal
from histools.core.model import Stakes
from histools.practice.record import Record
from histools.referee.observations import at_the_deal, observations, pending
from histools.referee.replay import replay
from histools.rules.games import GAMES
from histools.rules.houses import HOUSES
from histools.rules.observation import AGGRESSIVE, Setup
from histools.rules.pots import Rake
from histools.rules.table import Table
from histools.simulate.transcript import Heading, transcript
from histools.study.decision_odds import decisions
from tests.conftest import SITES
from tests.rules.random_play import STAKES, any_setup, features, play

RAKE = Rake(450, 300)
NO_LIMIT = Stakes(1000, 1000, 100, 300, no_limit=True)
SOME_HOUSES = [
    *(HOUSES[name] for name in ("classic", "pokerstars", "winning", "kingsclub")),
    *(replace(HOUSES[name], chip=50) for name in ("wsop-live", "wsop-tournament")),
    replace(HOUSES["classic"], cap=3, uncapped_heads_up="before-cap", short_bring_in=("short",)),
]


def refereed(table, hero=0):
    seats = [(player + 1, f"P{player}") for player in range(len(table.cards))]
    heading = Heading(1, datetime(2025, 1, 1), "T", seats, f"P{hero}")
    (hand,) = histools.parse(text=transcript(heading, table, table.settlement()))
    # The text is in one site's words and order of showing, whatever the house and the limits.
    hand = replace(hand, stakes=table.setup.stakes, records_show_order=False)
    return replay(hand, table.setup.house)


@pytest.mark.parametrize("game", GAMES)
def test_random_play_is_legal_and_is_seen_alike(game):
    random, met = Random(game), Counter()
    for number in range(120):
        stakes = STAKES if number % 6 else NO_LIMIT
        setup = any_setup(random, game, random.choice(SOME_HOUSES), stakes, RAKE)
        table, views = play(setup, random)
        hero = random.randrange(len(setup.stacks))
        result = refereed(table, hero)
        assert [f for f in result.findings if f.severity != "note"] == [], result.hand.text
        assert list(map(result.net, result.dealt_in)) == table.returns()
        replayed = [seen for _, seen in observations(result, rake=RAKE)]
        for ours, theirs, step in zip(views, replayed, result.steps, strict=True):
            assert ours._replace(cards=theirs.cards) == theirs
            hidden = () if ours.player == hero else (HIDDEN,)
            assert all(b in (a, *hidden) for a, b in zip(ours.cards, theirs.cards, strict=True))
            assert (ours.pot, ours.stacks[ours.player]) == (step.pot, step.stack)
            assert (ours.bets, ours.behind, len(ours.live)) == (step.bets, step.behind, step.live)
            assert step.forced or (ours.legal[-1].kind in AGGRESSIVE) <= step.can_raise
        met += features(table) if stakes is STAKES else Counter()
    expected = {"side_pots", "short_bets"} | {"stud": {"open_pair"}, "stud8": {"split"}}.get(
        game, set()
    )
    assert set(met) >= expected | ({"community"} if game != "stud5" else set())


def test_what_the_table_refuses_the_referee_faults():
    random, refused = Random(0), 0
    for _ in range(60):
        table, views = play(any_setup(random, "stud", HOUSES["classic"]), random)
        if not views:
            continue
        index = random.randrange(len(views))
        seen, move, hand = views[index], table.moves[index], refereed(table).hand
        at = [n for n, (_, event) in enumerate(hand.events) if type(event) is Act][index]
        for total in range(500, 6500, 500):
            action = seen.legal[-1]._replace(added=total - move.wager + move.added)
            if action.kind not in AGGRESSIVE:
                continue
            events = hand.events[:]
            line = events[at][0]
            events[at] = line, Act(seen.player, "bet", total)
            result = replay(replace(hand, events=events, may_continue=False), HOUSES["classic"])
            is_faulted = any(f.line == line and f.severity == "error" for f in result.findings)
            try:
                table_at(seen).apply(action)
            except histools.HistoolsError:
                refused += 1
                assert is_faulted, (action, result.findings)
            else:
                assert not is_faulted, (action, hand.text)
    assert refused > 300


def test_every_sites_hands_can_be_played_again_at_a_table():
    turns = 0
    for result in map(replay, histools.parse(SITES)):
        for index, seen in observations(result) if result.verdict == "legal" else ():
            # A showdown may tell cards that the history left off the player's board.
            public = seen._replace(cards=seen.shown(seen.player))
            table, step = table_at(public), result.steps[index]
            assert table.observe() == public
            table.apply(seen.legal[0]._replace(kind=step.action, added=step.added))
            turns += 1
    assert turns > 100


POSITION = """
variant = "F7S"
antes = [1, 1, 1]
bring_in = 2
small_bet = 5
big_bet = 10
starting_stacks = [100, 100, 100]
actions = ["d dh p1 ????Kc", "d dh p2 7d7h2c", "d dh p3 ????Jd", {}]
"""


def position(*actions):
    (hand,) = histools.parse(text=POSITION.format(", ".join(map(repr, actions))))
    return replay(hand)


def test_a_hand_that_stops_early_has_a_pending_turn():
    played = ("p2 pb", "p3 f", "p1 cbr 5")
    seen = pending(position(*played))
    assert (seen.player, seen.street, seen.pot, seen.knows_cards) == (1, 3, 1000, True)
    assert seen.legal == (("fold", 0), ("call", 300), ("raise", 800))
    assert seen == list(observations(position(*played, "p2 f")))[-1][1]
    assert pending(position(*played, "p2 f")) is None


def test_the_pending_turn_may_open_a_street():
    result = position("p2 pb", "p3 f", "p1 cc", "d dh p1 3c", "d dh p2 2d")
    assert pending(result).legal == (("check", 0), ("bet", 500), ("bet", 1000))
    assert pending(result) == at_the_deal(result, 4, 1)
    assert at_the_deal(result, 4, 0).legal == ()
    assert pending(position("p2 pb", "p3 f", "p1 cc")) is None


def test_play_out_of_turn_is_observed_but_cannot_be_played_again():
    result = position("p2 pb", "p1 cc", "p3 f")
    _, (_, seen), _ = observations(result)
    assert (result.verdict, seen.player, seen.to_call) == ("illegal", 0, 200)
    with pytest.raises(histools.HistoolsError, match="out of order"):
        Record.of(result).before(1)


def test_after_a_short_bring_in_the_call_is_the_full_one():
    table = Table(Setup.of("stud", STAKES, HOUSES["pokerstars"], [200, 9000, 9000]))
    for card in parse_typed_cards("AsAd2c KsKdKh QsQdJh"):
        table.deal(card)
    deck = table.unseen
    while not table.is_over:
        table.apply(next(action for action in table.legal if action.kind != "fold"))
        table.deal_from(deck)
    assert [move.added for move in table.moves[:3]] == [100, 300, 300]
    assert [found.price.call for found in decisions(refereed(table), players=())[:2]] == [300, 300]


def test_one_who_antes_and_sits_out_is_nobodys_rival():
    (hand,) = histools.parse(text=POSITION.format('"p2 pb"'))
    events = [(n, e) for n, e in hand.events if not (type(e) is Deal and e.player == 2)]
    seen = pending(replay(replace(hand, events=events, sat_out=(2,))))
    assert (seen.player, list(seen.rivals), seen.boards[2], seen.pot) == (0, [1], (), 500)
    assert table_at(seen).observe() == seen
