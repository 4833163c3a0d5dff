"""Playing against the engine, and playing on from a real hand."""

from random import Random

import numpy as np
import pytest

from histools.core.cards import HIDDEN, NAMES, card, spell
from histools.core.errors import HistoolsError
from histools.core.model import MAIN_GAMES
from histools.engine.styles import STYLE_NAMES
from histools.practice import game as game_module
from histools.practice import likeness
from histools.practice.match import MIXED, SEATS, Match
from histools.practice.opponents import Opponent
from histools.practice.picture import picture
from histools.practice.sittings import Sittings
from histools.practice.transcript import refereed
from histools.practice.what_if import WhatIf
from histools.study.judgements.judge import Judgement
from tests.practice.clicking import check_with_the_referee, seating

REAL = """Me (Qs Qd) 9c, Ann 2c, Mary Lou Jd
Ann brings in, Mary Lou completes, Me calls, Ann folds
Me 4h, Mary Lou 8s
Mary Lou bets, Me calls
Me 5h, Mary Lou 3s
Mary Lou bets, Me folds
Mary Lou wins"""


def play_out(game, random, choose=None):
    while not game.is_over:
        if game.waits_for:
            game.go_on(random)
        else:
            legal = game.hand.table().legal
            game.act(choose(legal) if choose else random.randrange(len(legal)))
    return game


def stay_in(legal):
    return int(legal[0].kind == "fold")


def what_if(step, text=REAL, seed=1, **changes):
    (replay,) = refereed("\n".join([*seating(**changes).lines, "Hand 1", text]))
    return WhatIf.of_replay(replay, "k1", step, ["Me"], Random(seed))


@pytest.fixture
def no_grades(monkeypatch):
    monkeypatch.setattr(game_module, "judge", lambda turns: [Judgement("")])


@pytest.mark.slow
def test_played_hands_pass_the_referee(monkeypatch, no_grades):
    """The opponents choose at random, which is quick and makes the rare things common."""

    def at_random(_, seen, random):
        return random.choices(seen.legal, [5 if a.kind == "fold" else 1 for a in seen.legal])[0]

    monkeypatch.setattr(Opponent, "act", at_random)
    random = Random(1)
    for game in MAIN_GAMES:
        for seats in SEATS:
            match = Match.of(game, seats, MIXED, random)
            for _ in range(550 // seats**2):
                play_out(match, random)
                check_with_the_referee(match.hand, match.you, match.hand.setup.stacks)
                match.deal_again(random)


@pytest.mark.parametrize("game", MAIN_GAMES)
def test_a_hand_against_the_engine_has_a_grade_for_each_decision(game, store):
    random = Random(game)
    match = play_out(Match.of(game, 3, MIXED, random), random, stay_in)
    check_with_the_referee(match.hand, match.you, match.hand.setup.stacks)
    moves = enumerate(match.hand.moves)
    own = [step for step, move in moves if move.player == 0 and move.kind != "bring-in"]
    assert [step for step, judgement in match.grades if judgement.grade] == own
    assert match.score[:3] == (1, match.hand.table().returns()[0], len(own))
    Sittings(store).begin(match)
    assert Sittings(store).load(Match) == match


def test_a_grade_goes_by_the_styles_that_the_table_tells(monkeypatch):
    asked, random = [], Random(1)
    monkeypatch.setattr(game_module, "judge", lambda new: asked.extend(new) or [Judgement("")])
    match = play_out(Match.of("stud", 4, MIXED, random), random, stay_in)
    told = {(p, STYLE_NAMES[style]) for each in asked for p, style in (each.styles or {}).items()}
    assert told and told <= {(p, each.label) for p, each in enumerate(match.opponents)}
    play_out(what_if(2), random, stay_in)
    assert not asked[-1].styles


def test_the_engine_plays_the_same_whatever_your_down_cards(no_grades):
    def first_street(held):
        match = Match.of("stud", 6, "loose", Random(3))
        match.hand = match.hand.with_cards(
            dict(zip([(0, 0), (0, 1)], held(match.hand), strict=True))
        )
        random = Random(4)
        while match.hand.table().street == 3 and not match.is_over:
            match.go_on(random) if match.waits_for else match.act(len(match.hand.table().legal) - 1)
        return match.hand.moves

    assert first_street(lambda hand: hand.unseen[:2]) == first_street(lambda hand: hand.unseen[-2:])


def test_a_picture_has_no_down_card_but_the_viewers():
    hand = Match.of("razz", 8, "sound", Random(1)).hand
    drawn = repr(picture(hand, lambda slot: slot[0] == 0))
    for (player, place), held in hand.slots.items():
        assert (NAMES[held] in drawn) == (player == 0 or place == 2)


def test_a_lookalike_plays_at_the_rates_of_its_model():
    station = np.array([[25, 70, 5], [10, 85, 5], [0, 85, 15]])
    fitted = likeness.fitted(likeness.Tendencies(20.0 * station, 4), "razz", Random(1))
    own, _ = likeness.played(likeness.seated(4, "razz", 400, Random(2)), np.array(fitted.leanings))
    assert np.abs(100 * own / own.sum(axis=1, keepdims=True) - station).max() < 10


def test_what_if_starts_before_the_decision_and_deals_the_real_cards(no_grades):
    game = what_if(2)
    assert [len(cards) for cards in game.hand.cards] == [3, 3, 3] and len(game.hand.moves) == 2
    assert HIDDEN not in game.hand.cards[2] and game.drawn == 4
    game.opponents = (Opponent(leanings=((0, 1, 0),) * 3),) * 3
    play_out(game, Random(1), stay_in)
    assert spell(game.hand.cards[0][:5]) == "Qs Qd 9c 4h 5h"
    assert spell(game.hand.cards[2][2:5]) == "Jd 8s 3s"
    check_with_the_referee(game.hand)

    dealt = game.hand.cards
    game.go_back(game.start, Random(1))
    assert play_out(game, Random(2), stay_in).hand.cards == dealt


def test_you_choose_for_an_opponent_and_then_play_on_as_yourself():
    game = what_if(6)
    assert game.hand.table().to_act == 2 and not game.waits_for
    assert not game.is_visible((2, 0))
    game.act(0)
    assert game.hand.table().to_act == game.you == 0 and not game.waits_for


def test_unknown_down_cards_fit_the_play():
    """Whoever completes into a jack and bets on in Razz does not hold any two cards."""
    razz = "Me (As 2d) 9c, Ann Kc, Mary Lou 4d\nAnn brings in, Mary Lou completes, Me raises"
    razz += ", Ann folds, Mary Lou raises, Me folds\nMary Lou wins"
    down = [c for seed in range(15) for c in what_if(5, razz, seed, game="razz").hand.cards[2][:2]]
    assert sum(NAMES[each][0] in "A2345678" for each in down) > 0.75 * len(down)


def test_a_changed_card_keeps_the_play_that_it_allows():
    game = what_if(7)
    assert game.change((0, 0), card("9d"), Random(1)) == "" and len(game.hand.moves) == 7
    with pytest.raises(HistoolsError, match="Jd is on the table already"):
        game.change((0, 1), card("Jd"), Random(1))
    assert "4th street is bet otherwise" in game.change((0, 3), card("Ah"), Random(1))
    assert (len(game.hand.moves), game.hand.table().to_act) == (4, 0)


def test_whoever_is_brought_back_into_the_hand_gets_down_cards():
    game = what_if(7)
    assert game.hand.cards[1][:2] == (HIDDEN, HIDDEN)
    game.go_back(3, Random(1))
    assert not game.hand.unknown and game.hand.table().to_act == 1 and not game.waits_for


def test_asking_for_a_hidden_card_does_not_give_it_away():
    game = what_if(7)
    hidden = game.hand.cards[2][0]
    assert game.change((0, 0), hidden, Random(1)) == ""
    assert game.hand.cards[0][0] == hidden != game.hand.cards[2][0]


@pytest.mark.parametrize("game", ["stud", "razz27", "stud5"])
def test_a_hand_without_cards_or_of_another_game_can_be_played_on(game, no_grades):
    bare = "Ann brings in, Mary Lou completes, Me calls, Ann folds\n{}: Me bets, Mary Lou folds"
    text = bare.format("3rd" if game == "stud5" else "4th")
    hand = play_out(what_if(5, text, game=game), Random(1), stay_in).hand
    assert [move.player for move in hand.moves[:5]] == [1, 2, 0, 1, 0]
    check_with_the_referee(hand)
