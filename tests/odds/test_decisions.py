"""Prices, outs, equities and mistakes, a small hand for each. The stakes are 10/20, the ante 1."""

from collections import Counter
from dataclasses import replace
from itertools import combinations
from random import Random

import pytest

import histools
from histools.core.cards import DECK, HIDDEN, NAMES, spell
from histools.engine.position import position_of
from histools.engine.valuation import Analysis
from histools.odds import proofs
from histools.odds.evaluator import cards_in
from histools.odds.mistakes import certain_mistake
from histools.odds.ranges.patterns import parse_pattern
from histools.odds.street_equity import street_equity
from histools.referee.observations import observations
from histools.referee.replay import replay
from histools.rules.observation import Move
from histools.rules.pots import Rake
from histools.simulate.players import HERO, Player, Style
from histools.simulate.sittings import simulate
from histools.study.decision_odds import decisions
from tests.handwriting import CHECKED, SHOWDOWN, THREE, TWO
from tests.odds import oracle
from tests.odds.playing import ANN, BOB, CALLED, FIFTH, FOLDED, judged, played


def anns_last(hand, **known):
    return [d for d in decisions(hand, **known, players=[ANN]) if d.player == ANN][-1]


def given(**ranges):
    return {name: parse_pattern(text) for name, text in ranges.items()}


def test_the_price_now_and_to_the_showdown():
    assert anns_last(played(TWO, FIFTH)).price == (2000, 4800, 20 / 48, 6000, 60 / 128)


def test_short_stacks_limit_both_prices():
    assert anns_last(played(TWO, FIFTH, stacks={"Ann": 14})).price == (
        1000,
        2800,
        10 / 28,
        1000,
        10 / 28,
    )
    assert anns_last(played(TWO, FIFTH, stacks={"Bob": 29})).price[3:] == (2500, 25 / 58)


def test_third_street_has_no_price_to_the_showdown():
    hand = played(TWO, "Ann bring 3, Bob to 10, Ann fold")
    assert anns_last(hand).price == (700, 2200, 7 / 22, None, None)


def test_later_bets_without_a_limit_have_no_price():
    hand = played(TWO, "Ann bring 3, Bob to 50, Ann fold", game="nolimit")
    assert anns_last(hand).price == (4700, 10200, 47 / 102, None, None)


def test_the_tables_rake_counts_and_the_hands_own_does_not():
    rake = Rake.seen_in([(500, 0), (2000, 100), (4000, 200), (9000, 300), (20000, 300)])
    assert rake == Rake(500, 300) and Rake.seen_in([]).of(9000) == 0
    price = anns_last(played(TWO, FIFTH, rake=1), rake=rake).price
    assert price == (2000, 4560, 20 / 45.6, 6000, 60 / 125)


def test_outs_are_live_or_dead():
    cards = {"Ann": "Ah 3h 2h 4h Kc", "Bob": "Ks 9d Kh Kd 5s"}
    script = f"Ann bring 3, Bob call 3 / {CHECKED} / Bob to 20, Ann fold"
    outs = anns_last(played(cards, script, game="stud8")).odds.outs
    assert [(out.makes, len(out.live), spell(out.dead)) for out in outs] == [
        ("a straight flush", 1, ""),
        ("a flush", 7, "Kh"),
        ("a straight", 2, "5s"),
        ("a pair", 13, "Kd"),
        ("an eight or better", 15, "5s"),
    ]


def test_three_equities_and_only_hindsight_uses_what_was_shown():
    odds = anns_last(played(TWO, CALLED, "Ann"), given=given(Bob="(K*)K")).odds
    own, board = TWO["Ann"].split(), TWO["Bob"].split()[2:6]
    unseen = [card for card in oracle.DECK if card not in own + board]
    # Any of three down cards may be the last; `ways` of those leave a king among the first two.
    won, won_against_kings, weight = [], 0, 0
    for down in combinations(unseen, 3):
        won.append(oracle.shares("stud", [own, [*board, *down]])[0])
        ways = min(2 * sum(card[0] == "K" for card in down), 3)
        won_against_kings, weight = won_against_kings + ways * won[-1], weight + ways
    assert odds.against_any == (pytest.approx(float(sum(won) / len(won))), 0)
    assert odds.against_ranges == (pytest.approx(float(won_against_kings / weight)), 0)
    assert (odds.ranges, odds.shown, odds.hindsight) == ({BOB: "(K*)K"}, (BOB,), (1, 0))
    assert anns_last(played(TWO, FOLDED)).odds.hindsight is None


def test_equity_against_a_likely_range_weighs_each_holding_as_the_engine_does():
    hand = played(TWO, CALLED, "Ann")
    *_, (_, seen) = observations(hand, [ANN])
    belief = Analysis(position_of(seen)).beliefs[BOB]
    own, board = TWO["Ann"].split(), TWO["Bob"].split()[2:6]
    won = [oracle.shares("stud", [own, board + spell(cards_in(d)).split()])[0] for d in belief.down]
    odds = anns_last(hand).odds
    assert odds.against_ranges == (pytest.approx(float(belief.weights.sum(axis=0) @ won)), 0)
    assert "one pair" in odds.ranges[BOB]


def test_a_player_who_has_made_no_choice_holds_any_cards():
    first = decisions(played(TWO, CALLED, "Ann"), players=[BOB])[0].odds
    assert first.ranges == {ANN: "any cards"} and first.against_ranges == first.against_any


def test_a_given_range_that_the_cards_rule_out_is_explained():
    odds = anns_last(played(TWO, CALLED, "Ann"), given=given(Bob="(As*)")).odds
    assert odds.against_ranges is None and "As is dead or in another hand" in odds.ruled_out


def test_a_player_whose_cards_stayed_hidden_has_only_a_price():
    assert {d.player for d in decisions(played(TWO, FOLDED)) if d.odds} == {ANN}


def proved(hand):
    """Of the last decision."""
    *_, (index, seen) = observations(hand)
    return certain_mistake(seen, hand.steps[index].action, [*map(hand.name, hand.dealt_in)], "USD")


def test_a_dead_call():
    hand = played({**TWO, "Bob": "Ks 3d Kh Kd Kc Td 4s"}, CALLED, "Bob")
    assert proved(hand) == (
        "dead-call",
        -1,
        "Called $20 with a pair of Aces, which wins nothing at a showdown against Bob showing "
        "Kh Kd Kc Td, whatever was hidden.",
    )


def test_a_folded_lock_costs_the_pot():
    hand = played({**TWO, "Ann": "As Ad 2c 5d 7h Ac Ah", "Bob": "Ks 3d Kh Kd 8c 3s 4s"}, FOLDED)
    assert proved(hand)[:2] == ("folded-lock", 28 / 20)


def test_a_wheel_on_fifth_is_a_lock_for_a_share():
    hand = played({**TWO, "Ann": "As 3s 2c 5d 4h"}, FIFTH, game="stud8")
    assert proved(hand).kind == "folded-lock"


def test_a_side_pot_keeps_a_call_alive_and_weighs_in_its_equity():
    cards = {**THREE, "Cy": "3c 4h Qs Qd Qh Qc 8c"}
    script = "Ann bring 3, Bob call 3, Cy call 3 / Bob check, Ann check / Bob check, Ann check"
    script += f" / {CHECKED} / Bob to 20, Ann call 20 | Bob show, Ann show, Cy show"
    hand = played(cards, script, {"Ann": 40, "Cy": 12}, stacks={"Cy": 4})
    odds = anns_last(hand).odds
    assert odds.hindsight.equity == pytest.approx(40 / 52)
    assert proved(hand) is None


def test_equity_on_a_street_fills_in_boards_and_dead_cards():
    hand = played(
        THREE, f"Ann bring 3, Bob call 3, Cy fold / {CHECKED} / {CHECKED} / Bob to 20, Ann fold"
    )
    _, held, _, _, result = street_equity(hand, 6, {"Bob": parse_pattern("K*")}, viewer=ANN)
    assert [each.name for each in held] == ["Ann", "Bob"]
    assert result == histools.equity([TWO["Ann"][:17], "(K*)Kh6c8dTd"], dead="Jh")
    with pytest.raises(histools.HistoolsError, match="are Ann and Bob, not 'Cy'"):
        street_equity(hand, 6, {"Cy": parse_pattern("K*")}, viewer=ANN)
    with pytest.raises(histools.HistoolsError, match="no street 7"):
        street_equity(hand, 7, {}, viewer=ANN)


def outcomes(game, hands, unseen):
    """Whether the first hand wins a share, in each way to fill the hands."""
    short = next((n for n, hand in enumerate(hands) if len(hand) < 7), None)
    if short is None:
        yield oracle.wins_a_share(game, hands)
        return
    for drawn in combinations(unseen, 7 - len(hands[short])):
        filled = [*hands[:short], [*hands[short], *drawn], *hands[short + 1 :]]
        yield from outcomes(game, filled, [card for card in unseen if card not in drawn])


def brute_force(observation):
    """True if the player always shares, False if never, and otherwise None."""
    hands = [observation.cards, *observation.rivals.values()]
    named = [[NAMES[card] for card in hand if card != HIDDEN] for hand in hands]
    every = outcomes(
        observation.setup.game, named, [NAMES[c] for c in DECK if c not in observation.seen]
    )
    first = next(every)
    return first if all(outcome == first for outcome in every) else None


@pytest.mark.parametrize("game", ["stud", "stud8", "razz"])
def test_proofs_equal_brute_force_on_short_decks(game):
    (hand,) = histools.parse(text=SHOWDOWN)
    *_, (_, template) = observations(replay(hand))
    random, found = Random(game), Counter()
    for street, rivals in [(7, 1), (7, 2), (7, 3), (6, 1), (6, 2), (5, 1)] * 20:
        # Ranks come in clumps, as certainty needs boards that are far better or worse than a hand.
        places = random.sample(range(13), 13)
        deck = sorted(DECK, key=lambda card: places[card >> 2] + random.gauss(0, 2.5))
        boards = {r: tuple(deck.pop() for _ in range(min(street, 6) - 2)) for r in range(rivals)}
        random.shuffle(deck)
        own = tuple(deck.pop() for _ in range(street))
        unseen = deck[: 7 - street + rivals * (7 - len(boards[0])) + (rivals < 3)]
        dead = set(DECK).difference(own, unseen, *boards.values())
        # One player who has folded stands for all the dead cards.
        observation = template._replace(
            setup=template.setup._replace(game=game),
            player=rivals,
            street=street,
            cards=own,
            boards=(*boards.values(), own[2:6], tuple(dead)),
            moves=(Move(3, rivals + 1, "fold", 0, 0, 0, 0),),
        )
        truth = brute_force(observation)
        found[truth] += 1
        assert proofs.always_shares(observation, list(boards)) == (truth is True)
        assert proofs.never_shares(observation, list(boards)) == (truth is False)
    assert min(found[truth] for truth in (True, False, None)) >= 3, found


def seeded_hands(count, players):
    return [
        replay(h) for s in simulate(count, 5, players=players) for h in histools.parse(text=s.text)
    ]


def test_certain_mistakes_equal_brute_force_on_seventh_street():
    hands = seeded_hands(
        130, [Player("Hero", Style(0, 0, 2, 0)), Player("Bob", Style(0, 0, 0.1, 1))]
    )
    found = Counter()
    for hand in hands:
        step = hand.step_rows[-1]
        # Each last call is also tried as a fold.
        folded = replace(hand, step_rows=[*hand.step_rows[:-1], (*step[:3], "fold", 0, *step[5:])])
        *_, (index, observation) = observations(hand)
        if (
            observation.street == 7
            and hand.steps[index].action == "call"
            and observation.knows_cards
        ):
            truth = brute_force(observation)
            found[truth] += 1
            mistakes = filter(None, map(proved, (hand, folded)))
            expected = {True: ["folded-lock"], False: ["dead-call"], None: []}[truth]
            assert [mistake.kind for mistake in mistakes] == expected
    assert min(found[truth] for truth in (True, False, None)) >= 3, found


def test_cards_that_the_player_could_not_see_change_no_judgement():
    random, tried = Random(0), 0
    others = [Player(name, Style(0.3, 0.2, 0.5, 0.2)) for name in ("Bob", "Cy", "Di")]
    for hand in seeded_hands(12, [HERO._replace(style=Style(0, 0, 0.9, 0)), *others]):
        hero = hand.hand.hero
        for before in decisions(hand, players=[hero], samples=200)[::3]:
            if before.player != hero:
                continue
            # Every card that was not seen by then becomes another, those to come included.
            unseen = [card for card in DECK if card not in visible(hand, hero, before.step)]
            swap = dict(zip(unseen, random.sample(unseen, len(unseen)), strict=True))
            cards, boards = (
                [[swap.get(c, c) for c in each] for each in held]
                for held in (hand.cards, hand.boards)
            )
            changed = replace(
                hand,
                cards=cards,
                boards=boards,
                step_rows=hand.step_rows[: before.step + 1],
                rake=0,
                pots=[],
            )
            after = decisions(changed, players=[hero], samples=200)[-1]
            assert after.price == before.price
            assert after.odds._replace(hindsight=None) == before.odds._replace(hindsight=None)
            assert judged(changed, hero)[before.step] == judged(hand, hero)[before.step]
            tried += 1
    assert tried > 10


def visible(hand, player, step):
    street = hand.steps[step].street
    return {*hand.cards[player][: street + 3], *(c for b in hand.boards for c in b[: street + 1])}
