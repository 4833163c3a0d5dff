from itertools import islice
from random import Random

import numpy as np
import pytest

from benchmarks.engine.last_street import counted_values, some_holdings
from benchmarks.engine.positions import decisions, table_at
from histools.core.cards import parse_typed_cards
from histools.core.model import MAIN_GAMES
from histools.engine import beliefs, replies
from histools.engine.hand_kinds import holdings_of
from histools.engine.position import NoAdviceError, position_of, positions_of
from histools.engine.replies import as_people_play
from histools.engine.styles import FIELD, SOUND, STYLE_NAMES, WHIM
from histools.engine.valuation import Analysis, Estimate, rolled_out, valuations
from histools.odds.evaluator import card_set
from histools.odds.ranges.patterns import parse_pattern
from histools.rules.pots import Rake
from histools.rules.table import Table
from tests.engine.positions import (
    BEATEN_BY_THE_BOARD,
    LOW_DRAW,
    STRAIGHT_FLUSH,
    WHEEL,
    phh,
    seen_in,
)


def values(seen, typed=None):
    return {c.action.kind: c.value for c in Analysis(position_of(seen), typed).valuation().choices}


@pytest.mark.parametrize("text", [STRAIGHT_FLUSH, WHEEL])
def test_a_lock_raises_the_last_bet(text):
    assert Analysis(position_of(seen_in(text))).valuation().best.action.kind == "raise"


def test_calling_with_a_lock_wins_just_the_pot_less_the_rake():
    seen = seen_in(STRAIGHT_FLUSH)
    assert values(seen)["call"] == pytest.approx(286 / 40)
    raked = seen._replace(setup=seen.setup._replace(rake=Rake(500, 1_000)))
    assert values(raked)["call"] == pytest.approx(276 / 40)


def test_a_call_that_cannot_win_loses_just_the_call():
    valuation = Analysis(position_of(seen_in(BEATEN_BY_THE_BOARD))).valuation()
    fold, call, _ = valuation.choices
    assert (valuation.best, fold.value, fold.margin) == (fold, 0, 0)
    assert (call.value, call.margin, call.frequency) == (-1, 0, 0)


@pytest.mark.parametrize(("styles", "whim"), [(None, WHIM), ({1: SOUND}, 0)])
def test_only_an_unknown_opponent_may_fold_four_aces_on_a_whim(styles, whim):
    typed = {1: parse_pattern("(AA)")}
    analysis = Analysis(position_of(seen_in(BEATEN_BY_THE_BOARD)), typed, styles)
    # A raise risks two big bets for the pot.
    expected = whim / (1 + 3 * whim) * (2 + 286 / 40) - 2
    counted, rolled = analysis.counted(), rolled_out("stud", [analysis.deals(4_000)])[0]
    assert counted.means.sum() == pytest.approx(expected, abs=0.01)
    assert rolled.means.sum() == pytest.approx(expected, abs=0.04)


def test_a_raise_on_which_the_two_looks_disagree_widely_has_a_wide_margin():
    analysis = Analysis(position_of(seen_in(LOW_DRAW)))
    analysis.method, quick = "roll-outs", analysis.quick_look()

    def margin(gap):
        rolled = Estimate(quick.means + quick.errors * [0, gap], quick.errors * [0.01, 1])
        return analysis.valuation(rolled).choices[-1].margin

    assert margin(0) == margin(1) < margin(6) / 2


def test_no_action_loses_more_than_it_puts_in():
    seen = seen_in(LOW_DRAW)
    told = Analysis(position_of(seen)).told(Estimate(np.array([-3.0, -3.0]), np.zeros(2)))
    assert [choice.value for choice in told.choices] == [0, -1, -2]


@pytest.mark.parametrize("game", MAIN_GAMES)
def test_seventh_street_agrees_with_an_independent_count_and_with_roll_outs(game):
    last = (s for s in decisions(game, 3, 2) if s.street == 7)
    for seen in islice(last, 2):
        listed = some_holdings(seen, 6, Random(1))
        analysis = Analysis(position_of(seen), dict.fromkeys(seen.rivals, listed))
        found = {choice.action: choice.value for choice in analysis.valuation().choices}
        assert found == pytest.approx(counted_values(seen, listed), abs=0.01)
        if seen.to_call:
            rolled = rolled_out(game, [analysis.deals(500)])[0]
            assert abs(rolled.means[0] - found[seen.legal[1]]) <= 4 * rolled.errors[0] + 0.001


def test_a_holding_is_as_likely_as_it_makes_the_moves_that_were_seen(monkeypatch):
    seen = seen_in(LOW_DRAW)
    # These two depend on the other holdings too.
    monkeypatch.setattr(replies, "_LOVE_OF_GOOD_STARTS", 0)
    monkeypatch.setattr(replies, "_BY_THE_BOARDS", 0)
    monkeypatch.setattr(beliefs, "fit_of_pairs", replies.fit_of_pairs.__wrapped__)
    belief = Analysis(position_of(seen)).beliefs[1]

    def likelihood(down):
        chance = FIELD.copy()
        for index, move in enumerate(seen.moves):
            if move.player == 1:
                cards = move.street - 2
                boards = tuple(board[:cards] for board in seen.boards)
                then = seen._replace(
                    street=move.street,
                    moves=seen.moves[:index],
                    boards=boards,
                    player=1,
                    cards=(*down, *boards[1]),
                )
                analysis = Analysis(position_of(table_at(then).observe()))
                own = [analysis.chances(style)[move.action] for style in range(len(FIELD))]
                chance *= as_people_play(np.array(own))
        return chance.sum()

    pairs = [parse_typed_cards(text) for text in ("Ks Kh", "2c 7h", "9d 3c")]
    weights = np.array([belief.weights[:, belief.down == card_set(pair)].sum() for pair in pairs])
    expected = np.array(list(map(likelihood, pairs)))
    assert weights / weights.sum() == pytest.approx(expected / expected.sum(), rel=1e-3)


def test_a_typed_range_takes_the_place_of_the_play():
    seen = seen_in(LOW_DRAW)
    full, weak = ({1: parse_pattern(text)} for text in ("(99)", "(QT)"))
    held = holdings_of(seen, 1, Analysis(position_of(seen), full).beliefs[1])
    assert held["a straight or better"] == 1 and held["one pair"] == 0
    assert values(seen, full)["call"] < values(seen, weak)["call"] - 0.5
    with pytest.raises(NoAdviceError, match="rule out a range"):
        values(seen, {1: parse_pattern("(AhAs)")})


def test_a_bet_means_less_from_a_wild_opponent_than_from_a_passive_one():
    position = position_of(seen_in(LOW_DRAW))
    wild, passive = (
        Analysis(position, styles={1: STYLE_NAMES.index(name)}).valuation().choices[1]
        for name in ("wild", "passive")
    )
    assert wild.value > passive.value


@pytest.mark.parametrize("game", MAIN_GAMES)
def test_a_decision_gets_the_same_figures_alone_as_among_others(game):
    observations = list(islice(decisions(game, 4), 0, 80, 4))
    together = valuations([Analysis(position) for position in positions_of(observations)])
    assert sum(valuation.method == "roll-outs" for valuation in together) > 1
    for seen, valuation in zip(observations, together, strict=True):
        assert valuation == Analysis(position_of(seen)).valuation()
        assert tuple(choice.action for choice in valuation.choices) == seen.legal
        assert sum(choice.frequency for choice in valuation.choices) == pytest.approx(1)
        assert all(c.margin >= 0 and np.isfinite(c.value) for c in valuation.choices)


@pytest.mark.parametrize("seats", [7, 8])
def test_a_full_table_that_runs_the_deck_down_is_valued_on_every_street(seats):
    random = Random(6)
    setup = seen_in(phh("F7S", seats, *(f"d dh p{n + 1} ????{n + 2}c" for n in range(seats)))).setup
    table, deck, streets = Table(setup), random.sample(range(52), 52), set()
    table.deal_from(deck)
    while not table.is_over:
        if table.street not in streets and table.moves:
            streets.add(table.street)
            deals = Analysis(position_of(table.observe())).deals(16)
            held = deals.arena.cards & ~deals.arena.board
            assert np.array_equal(held.sum(axis=0), np.bitwise_or.reduce(held, axis=0))
            assert np.isfinite(rolled_out("stud", [deals])[0].means).all()
        table.apply(next(action for action in table.legal if action.kind != "fold"))
        table.deal_from(deck)
    assert (table.community is not None, len(streets)) == (seats == 8, 5)
