"""A table's hands played again in PokerKit, which shares no code with histools."""

from collections import Counter
from dataclasses import replace
from random import Random

import pokerkit
import pytest
from pokerkit import Automation, BettingStructure, Opening, Street

from histools.core.cards import ACE, DECK, NAMES
from histools.rules.games import GAMES
from histools.rules.houses import HOUSES
from histools.rules.observation import AGGRESSIVE
from tests.rules.random_play import STACKS, any_setup, features, play, uses_open_pair

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

HANDS = {
    "stud": (pokerkit.StandardHighHand,),
    "stud8": (pokerkit.StandardHighHand, pokerkit.EightOrBetterLowHand),
    "razz": (pokerkit.RegularLowHand,),
    "razz27": (pokerkit.StandardLowHand,),
    "stud5": (pokerkit.StandardHighHand,),
}
HOUSE = replace(HOUSES["classic"], cap=4)


def their_state(table):
    """It has no rule for the community card or the open pair, so it is told when they came."""
    setup, game = table.setup, table.setup.rules
    stakes, low = setup.stakes, game.lowball
    deals = [(False,) * game.hole_cards + (True,), (True,), (True,), (True,), (False,)]
    streets = []
    for number, deal in enumerate(deals[: game.last_street - 2], 3):
        shared = number == 7 and table.community is not None
        if number > 3:
            opening = Opening.LOW_HAND if low else Opening.HIGH_HAND
        else:
            opening = Opening.HIGH_CARD if low else Opening.LOW_CARD
        bet = stakes.small if number < 5 else stakes.big
        streets.append(Street(False, () if shared else deal, int(shared), False, opening, bet, 4))
    return pokerkit.State(
        tuple(set(Automation) - {Automation.HOLE_DEALING, Automation.BOARD_DEALING}),
        pokerkit.Deck.STANDARD,
        HANDS[setup.game],
        tuple(streets),
        BettingStructure.NO_LIMIT if uses_open_pair(table) else BettingStructure.FIXED_LIMIT,
        True,
        stakes.ante,
        0,
        stakes.bring_in,
        setup.stacks,
        len(setup.stacks),
    )


def deal(state, table):
    while state.can_deal_hole() or state.can_deal_board():
        if (player := state.hole_dealee_index) is None:
            state.deal_board(NAMES[table.community])
        else:
            state.deal_hole(NAMES[table.cards[player][len(state.hole_cards[player])]])


def follows_a_short_bet(seen):
    """There, PokerKit's raising rules are its own."""
    bets = (m for m in seen.moves if m.street == seen.street and m.kind in AGGRESSIVE)
    return any(seen.stacks[move.player] == 0 for move in bets)


def offered(seen):
    """Nor does it allow a raise that nobody could answer, or refusing a bring-in that passed on."""
    reach = [stack + put for stack, put in zip(seen.stacks, seen.put_in, strict=True)]
    is_idle = max(reach[rival] for rival in seen.rivals) <= max(seen.put_in)
    barred = AGGRESSIVE if is_idle or follows_a_short_bet(seen) else ()
    if any(action.kind == "bring-in" for action in seen.legal):
        barred = (*barred, "fold")
    return [action for action in seen.legal if action.kind not in barred]


@pytest.mark.parametrize("game", GAMES)
def test_random_play_has_pokerkits_turns_amounts_and_payoffs(game):
    random, met = Random(game), Counter()
    # It has an ace low on the board in deuce-to-seven, and lets callers off a short bring-in.
    deck = [card for card in DECK if game != "razz27" or card >> 2 != ACE]
    stacks = [stack for stack in STACKS if stack != 200]
    for _ in range(70):
        setup = any_setup(random, game, HOUSE, stacks=stacks)
        if game == "razz27":
            setup = setup._replace(stacks=setup.stacks[:6], antes=setup.antes[:6])
        table, views = play(setup, random, deck, offered)
        state = their_state(table)
        for seen, move in zip(views, table.moves, strict=True):
            deal(state, table)
            assert (state.actor_index, state.stacks) == (seen.player, seen.stacks)
            bets = [action for action in offered(seen) if action.kind in AGGRESSIVE]
            # To bring in with all that one has is also a completion to it.
            if not follows_a_short_bet(seen) and seen.stacks[seen.player] != setup.stakes.bring_in:
                assert state.can_complete_bet_or_raise_to() == bool(bets)
            if move.kind in AGGRESSIVE:
                state.complete_bet_or_raise_to(move.wager)
            elif move.kind == "bring-in":
                assert state.post_bring_in().amount == move.added
            elif move.kind == "fold":
                state.fold()
            else:
                assert state.check_or_call().amount == move.added
        deal(state, table)
        assert not state.status
        # It halves a side pot for a low that only a player outside that pot holds.
        if len({len(pot.winners) for pot in table.settlement().pots if len(pot.eligible) > 1}) < 2:
            assert state.payoffs == pytest.approx(table.returns(), abs=2)
            met += features(table)
    expected = {
        "stud": {"open_pair", "community"},
        "stud8": {"split", "community"},
        "razz": {"community"},
    }
    assert set(met) >= {"side_pots", "short_bets", *expected.get(game, ())}
