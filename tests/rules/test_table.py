"""A hand stepped by hand: what the table waits for, offers and refuses."""

from dataclasses import replace
from random import Random

import pytest

from benchmarks.engine.positions import table_at
from histools import HistoolsError
from histools.core.cards import HIDDEN, card, parse_typed_cards
from histools.core.model import Stakes
from histools.rules.houses import HOUSES
from histools.rules.observation import Action, Setup
from histools.rules.pots import Rake
from histools.rules.table import EVERYONE, Table
from tests.rules.random_play import any_setup, play

STAKES, CLASSIC = Stakes(10, 20, 1, 3), HOUSES["classic"]
FOLD, CHECK, BRING_IN = Action("fold"), Action("check"), Action("bring-in", 3)
# The first player brings in.
THREE = "AsAd2c KsKdKh ????Jh"


def deal(table, cards):
    for each in parse_typed_cards(cards):
        table.deal(each)


def dealt(cards=THREE, stacks=None, house=CLASSIC, stakes=STAKES, **terms):
    stacks = stacks or [500] * len(cards.split())
    table = Table(Setup.of("stud", stakes, house, stacks)._replace(**terms))
    deal(table, cards)
    return table


def check_down(table, deck=None, until=8):
    """Nobody bets or folds. Without a deck, the cards are left unknown."""
    while not table.is_over and table.street < until:
        if table.to_deal is not None:
            table.deal(deck.pop() if deck else HIDDEN)
        elif table.to_act is None:
            table.open_with(table.openers[0])
        else:
            table.apply(next(action for action in table.legal if action != FOLD))


def test_a_hand_from_the_antes_to_the_returns():
    table = dealt()
    assert (table.to_act, table.legal) == (0, (BRING_IN, Action("complete", 10)))
    for action in (BRING_IN, Action("complete", 10), FOLD):
        table.apply(action)
    assert table.legal == (FOLD, Action("call", 7), Action("raise", 17))
    table.apply(Action("call", 7))
    assert (table.street, table.to_deal, table.to_act, table.legal) == (4, 0, None, ())
    deal(table, "5d 6c")
    table.apply(Action("bet", 10))
    table.apply(FOLD)
    assert table.is_over and table.returns() == [-11, 12, -1]
    assert table.settlement().returned == (0, 10, 0)


def test_an_observation_holds_nothing_that_is_face_down_for_others():
    tables = [dealt(), dealt("AsAd2c 3c4cKh 5c6cJh")]
    for table in tables:
        table.apply(BRING_IN)
        table.apply(FOLD)
    (seen,) = {table.observe(0) for table in tables}
    assert (seen.cards, seen.dead) == (parse_typed_cards("AsAd2c"), (card("Kh"),))
    assert (seen.rivals, seen.legal) == ({2: parse_typed_cards("????Jh")}, ())


@pytest.mark.parametrize(
    ("house", "players", "bets"),
    [("pokerstars", 3, 4), ("pokerstars", 2, 4), ("wsop-live", 3, 5), ("wsop-live", 2, 50)],
)
def test_raising_stops_at_the_houses_cap(house, players, bets):
    table = dealt(" ".join(THREE.split()[:players]), house=HOUSES[house])
    while table.legal[-1].kind != "call":
        table.apply(table.legal[-1])
    assert len(table.moves) == bets


def test_an_open_pair_allows_either_bet_until_the_big_one_is_made():
    table = dealt()
    check_down(table, until=4)
    deal(table, "2d 6c 7c")
    assert table.legal == (CHECK, Action("bet", 10), Action("bet", 20))
    table.apply(Action("bet", 20))
    assert table.legal == (FOLD, Action("call", 20), Action("raise", 40))


def test_a_bring_in_that_passes_on_may_be_refused():
    table = dealt(stacks=[1, 500, 500])
    assert (table.to_act, table.legal[:2]) == (1, (FOLD, BRING_IN))


def test_a_short_all_in_does_not_reopen_the_betting():
    table = dealt(stacks=[500, 14, 500])
    for action in (Action("complete", 10), Action("raise", 13), Action("call", 13)):
        table.apply(action)
    assert table.legal == (FOLD, Action("call", 3))


def test_no_limit_lists_the_least_and_the_most_and_takes_any_between():
    table = dealt(stakes=Stakes(10, 10, 1, 3, no_limit=True))
    table.apply(Action("complete", 37))
    assert table.legal[2:] == (Action("raise", 74), Action("raise", 499))


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda t: t.apply(FOLD), "may bring in for 0.03 or complete for 0.10, but not fold"),
        (lambda t: t.apply(Action("complete", 11)), "but not complete for 0.11"),
        (lambda t: t.apply(Action("raise", 10)), "but not raise"),
        (lambda t: t.deal(card("3c")), "No card is due"),
        (lambda t: t.deal_community(card("3c")), "community card is only"),
        (lambda t: t.open_with(1), "cannot be the first"),
        (lambda t: t.muck(0), "at a showdown"),
        (Table.returns, "not over"),
    ],
)
def test_what_is_refused_changes_nothing(attempt, message):
    table = dealt()
    with pytest.raises(HistoolsError, match=message):
        attempt(table)
    assert all(table.observe(player) == dealt().observe(player) for player in range(3))


@pytest.mark.parametrize(
    ("given", "message"), [(card("As"), "As has been dealt"), (99, "not a card")]
)
def test_only_a_card_that_is_not_out_is_dealt(given, message):
    table = dealt("AsAd2c KsKd")
    with pytest.raises(HistoolsError, match=message):
        table.deal(given)
    assert table.cards == dealt("AsAd2c KsKd").cards


@pytest.mark.parametrize("stacks", [[9], [9] * 9, [9, 0]])
def test_a_table_needs_two_to_eight_players_with_chips(stacks):
    with pytest.raises(HistoolsError):
        Table(Setup.of("stud", STAKES, CLASSIC, stacks))


def test_with_an_unknown_up_card_the_table_asks_who_opens():
    table = dealt("????5c ????Kh ??????")
    assert (table.to_act, table.openers, table.is_over) == (None, (0, 2), False)
    table.open_with(2)
    table.apply(BRING_IN)
    assert (table.to_act, table.openers) == (0, ())


def test_no_unknown_card_can_be_lower_than_the_deuce_of_clubs():
    assert dealt("????2c ????Kh ??????").to_act == 0


def test_a_showdown_waits_for_unknown_hands_to_be_shown_or_mucked():
    table = dealt(rake=Rake(1000, 5))
    check_down(table, list(parse_typed_cards("5d6c?? 7h8d?? 9sTd?? Jc3s??"))[::-1])
    with pytest.raises(HistoolsError, match="shown or mucked"):
        table.returns()
    table.muck(2)
    assert table.returns() == [-4, 7, -4]
    table.muck(1)
    with pytest.raises(HistoolsError, match="last hand"):
        table.muck(0)
    assert table.returns() == [7, -4, -4]


@pytest.mark.parametrize(("dead", "returns"), [(False, [2, -2]), (True, [7, -7])])
def test_a_short_ante_wins_all_the_antes_only_if_they_are_dead(dead, returns):
    table = dealt("AsAdAc KsQd2h", [2, 500], antes=(2, 7), dead_antes=dead)
    deal(table, "Ah3c 9c4d 8c5d Tc7s")
    assert table.returns() == returns


def test_the_last_card_is_shared_when_the_deck_runs_short():
    for players, due, may in [(8, EVERYONE, True), (7, 0, False)]:
        table = Table(Setup.of("razz", STAKES, CLASSIC, [500] * players))
        check_down(table, until=7)
        assert (table.to_deal, table.may_deal_community) == (due, may)
    table = Table(Setup.of("razz", STAKES, CLASSIC, [500] * 8))
    for _ in range(24):
        table.deal()
    table.open_with(0)
    table.apply(BRING_IN)
    table.apply(FOLD)
    check_down(table, until=7)
    assert (table.to_deal, table.may_deal_community) == (0, True)
    table.deal_community(card("As"))
    assert table.hand(0) == (*[HIDDEN] * 6, card("As"))


def test_a_copy_or_a_rebuilt_table_plays_on_alike_and_leaves_the_first_alone():
    random = Random(0)
    for _ in range(40):
        house = replace(CLASSIC, cap=4, uncapped_heads_up="before-cap")
        table, views = play(any_setup(random, "stud", house), random)
        for index in random.sample(range(len(views)), min(len(views), 3)):
            first = table_at(views[index])
            other = first.copy()
            for move in table.moves[index:]:
                while (due := other.to_deal) is not None:
                    is_shared = due == EVERYONE
                    other.deal(
                        table.community if is_shared else table.cards[due][len(other.cards[due])]
                    )
                other.apply(move.action)
            assert other.moves == table.moves
            assert first.observe() == views[index]
