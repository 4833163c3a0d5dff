"""Agreement with PokerKit, which shares no code with histools."""

import warnings
from collections import Counter
from decimal import Decimal
from functools import cache
from itertools import pairwise
from random import Random

import pokerkit
import pytest
from pokerkit import Automation, HandHistory

import histools
from histools.core.cards import DECK, NAMES
from histools.export.phh import obstacle, to_phh
from histools.referee.replay import replay
from histools.rules import ranking
from histools.simulate.sittings import simulate
from tests.conftest import SITES
from tests.handwriting import judge

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (ranking.high, pokerkit.StandardHighHand),
        (ranking.ace_to_five, pokerkit.RegularLowHand),
        (ranking.eight_or_better, pokerkit.EightOrBetterLowHand),
        (ranking.deuce_to_seven, pokerkit.StandardLowHand),
    ],
)
def test_hands_rank_in_the_same_order(ours, theirs):
    random = Random(1)
    # Thin decks make the rare hands common.
    decks = [DECK, [*range(16), *range(48, 52)], range(0, 52, 2), range(40, 52), range(28)]
    ranked = []
    for deck in decks * 200:
        cards = random.sample(deck, 7)
        # PokerKit takes A-5-4-3-2 for a straight in deuce-to-seven; the WSOP's ranking does not.
        if ours is ranking.deuce_to_seven and {card >> 2 for card in cards} >= {12, 0, 1, 2, 3}:
            continue
        hand = theirs.from_game_or_none("".join(NAMES[card] for card in cards))
        assert (hand is None) == (ours(cards) == ranking.NO_LOW)
        ranked += [(ours(cards), hand)] if hand else []
    ranked.sort(key=lambda pair: pair[0])
    assert len(ranked) > 200
    for (value, hand), (next_value, next_hand) in pairwise(ranked):
        assert hand == next_hand if value == next_value else hand < next_hand


def test_in_deuce_to_seven_the_wheel_is_ace_high():
    def value(text):
        return ranking.deuce_to_seven([NAMES.index(name) for name in text.split()])

    assert (
        value("Kc Qd Jh Ts 8c")
        > value("Ac 5d 4h 3s 2c")
        > value("Ac 6d 4h 3s 2c")
        > value("2d 2h 3c 4c 5c")
    )


GAMES = {
    "stud": pokerkit.FixedLimitSevenCardStud,
    "stud8": pokerkit.FixedLimitSevenCardStudHighLowSplitEightOrBetter,
    "razz": pokerkit.FixedLimitRazz,
}
BY_HAND = {Automation.HOLE_DEALING, Automation.CARD_BURNING}


def play_in_pokerkit(game_name, random, antes=1, *, trimmed=True):
    """From a thin deck and short stacks, for many ties and side pots."""
    game = GAMES[game_name](tuple(set(Automation) - BY_HAND), trimmed, antes, 2, 4, 8)
    count = random.randint(2, 4)
    state = game([random.choice((1, 2, 5, 9, 13, 21, 40, 90)) for _ in range(count)], count)
    ranks = random.sample("A2345679QK", 7)
    # For each of the seven cards, one to a player: often all of one rank, which makes ties.
    deck = [rank + suit for rank in ranks for suit in random.sample("cdhs", 4)]
    if random.random() < 0.6:
        random.shuffle(deck)
    hands = [random.sample(deck[player::4], 7) for player in range(count)]
    short_all_in = False
    while state.status:
        if state.can_burn_card("??"):
            state.burn_card("??")
            short_all_in = False
        elif state.hole_dealee_index is not None:
            state.deal_hole(hands[state.hole_dealee_index].pop())
        elif state.can_post_bring_in() and random.random() < 0.8:
            state.post_bring_in()
        # After a short all-in, PokerKit's raising rules are its own.
        elif not short_all_in and state.can_complete_bet_or_raise_to() and random.random() < 0.3:
            short_all_in = not state.stacks[state.complete_bet_or_raise_to().player_index]
        elif state.can_post_bring_in():
            state.post_bring_in()
        elif state.checking_or_calling_amount and random.random() < 0.1:
            state.fold()
        else:
            state.check_or_call()
    history = HandHistory.from_game_state(game, state, finishing_stacks=list(state.stacks))
    return history.dumps(), state


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
def test_hands_that_pokerkit_plays_are_legal_with_its_payouts(game):
    random, met = Random(2), Counter()
    for _ in range(250):
        text, state = play_in_pokerkit(game, random)
        result, pots = judge(text), replay(next(histools.parse(text=text))).pots
        # PokerKit halves a side pot for a low that only a player outside that pot holds.
        if len({len(pot.winners) for pot in pots if len(pot.eligible) > 1}) > 1:
            continue
        assert (result.verdict, [p.net for p in result.players]) == ("legal", state.payoffs), text
        assert all(finding.severity == "note" for finding in result.findings), text
        met["side pots"] += len(pots) > 1
        met["ties"] += any(len(part) > 1 for pot in pots for part in pot.winners)
    assert met["side pots"] > 50 and met["ties"] > 50


@pytest.mark.parametrize("antes", [3, {0: 3}, {-1: 3}], ids=["each", "first", "last"])
def test_dead_antes_are_paid_and_exported_as_pokerkit_pays_them(antes):
    random, dead = Random(3), 0
    for _ in range(60):
        text, state = play_in_pokerkit("stud", random, antes, trimmed=False)
        before = replay(next(histools.parse(text=text)))
        assert all(finding.severity == "note" for finding in before.findings), text
        (after,) = map(replay, histools.parse(text=to_phh(before, "1")))
        for result in (before, after):
            assert result.verdict == "legal", text
            assert [result.net(p) / 100 for p in result.dealt_in] == state.payoffs, text
        dead += before.dead_antes
    assert dead > 20


@pytest.mark.parametrize("stated", ["finishing_stacks", "winnings"])
@pytest.mark.parametrize(
    ("variant", "bets"),
    [
        (pokerkit.NoLimitTexasHoldem, [2]),
        (pokerkit.FixedLimitDeuceToSevenLowballTripleDraw, [2, 4]),
    ],
)
def test_other_variants_have_pokerkits_nets(variant, bets, stated):
    random = Random(4)
    for _ in range(20):
        count = random.randint(2, 4)
        game = variant(tuple(Automation), False, {1: 1}, (1, 2), *bets)
        state = game([random.choice((3, 9, 40)) for _ in range(count)], count)
        while state.status:
            if state.can_stand_pat_or_discard():
                state.stand_pat_or_discard()
            elif state.can_complete_bet_or_raise_to() and random.random() < 0.3:
                state.complete_bet_or_raise_to()
            elif state.checking_or_calling_amount and random.random() < 0.3:
                state.fold()
            else:
                state.check_or_call()
        # Without a showdown, PokerKit's pushes leave out the winner's own last wager.
        if (
            stated == "winnings"
            and sum(isinstance(o, pokerkit.Folding) for o in state.operations) == count - 1
        ):
            continue
        pushes = [o.amounts for o in state.operations if isinstance(o, pokerkit.ChipsPushing)]
        figures = (
            state.stacks if stated == "finishing_stacks" else map(sum, zip(*pushes, strict=True))
        )
        text = HandHistory.from_game_state(game, state, **{stated: list(figures)}).dumps()
        (hand,) = histools.parse(text=text)
        assert [net / 100 for net in hand.other_nets.values()] == state.payoffs, text


@cache
def exportable():
    text = "".join(sitting.text for sitting in simulate(240, seed=3))
    replays = map(replay, histools.parse(SITES, text=text))
    return [result for result in replays if not obstacle(result)]


def test_phh_keeps_every_action_and_net():
    for before in exportable():
        (after,) = map(replay, histools.parse(text=to_phh(before, "1")))
        assert (after.verdict, after.rake) == ("legal", before.rake)
        assert [step[1:10] for step in after.steps] == [step[1:10] for step in before.steps]
        assert list(map(after.net, after.dealt_in)) == list(map(before.net, before.dealt_in))


def pokerkit_differs(result):
    """It has no open pair, raises its own way after a short all-in, and needs the up-cards."""
    stakes, steps = result.hand.stakes, result.steps
    raises = [step for step in steps if step.action in ("complete", "bet", "raise")]
    open_pair = any(s.street == 4 and s.added - s.to_call > stakes.small for s in raises)
    after_short = any(a.added == a.stack and a.street == b.street for a, b in pairwise(raises))
    short_bring_in = steps and steps[0].added == steps[0].stack
    return open_pair or after_short or short_bring_in or not result.hand.records_boards


@pytest.mark.slow
def test_pokerkit_replays_the_exports():
    results = [result for result in exportable() if not pokerkit_differs(result)]
    assert len(results) > 230
    for result in results:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            (history,) = HandHistory.loads_all(to_phh(result, "1"))
            *_, state = history
        assert not state.status
        # PokerKit takes no rake here, so winners get that much more between them.
        ours = [Decimal(result.net(player)) / 100 for player in result.dealt_in]
        extra = [theirs - own for theirs, own in zip(state.payoffs, ours, strict=True)]
        assert min(extra) > -0.011 and abs(sum(extra) * 100 - result.rake) < 0.01
