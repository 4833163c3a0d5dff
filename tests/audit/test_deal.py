import numpy as np
import pytest

import histools
from benchmarks import faults
from histools.audit import deck, draws
from histools.audit.deals import GAME_NUMBERS, NOT_DEALT, Deals
from histools.core.cards import HIDDEN, ace_low_rank, parse_cards
from tests.audit.games import (
    STEAL,
    checked_down,
    phhs,
    said,
    shuffled,
    simulated,
    statistical,
    typed,
)
from tests.conftest import site_text


def deals_of(game, *hands):
    """One deal, from each player's cards as far as they are on record."""
    cards = np.full((1, 6, 10), NOT_DEALT, np.int8)
    for place, hand in enumerate(map(parse_cards, hands)):
        cards[0, : len(hand), place] = hand
    one, places = np.zeros(1, int), np.arange(10)[None]
    return Deals(one, one + GAME_NUMBERS[game], cards, places, places, places == 0, one)


def test_deals_that_are_repeated_in_whole_or_in_part(save):
    decks = [shuffled(seed) for seed in range(30)]
    decks[20] = decks[3]
    decks[21] = [*decks[6][:8], decks[6][30], *decks[6][9:]]
    decks[25] = [decks[9][place ^ 1] for place in range(52)]
    # Half of a deal is still within chance, among so many pairs.
    decks[28] = decks[12][:8] + decks[12][20:]
    hands = [checked_down(2 * number, cards) for number, cards in enumerate(decks)]
    audit = histools.load(save(phhs(hands), name="club.phhs")).audit()
    found = {finding.hand_ids: finding for finding in statistical(audit)}
    assert set(found) == {("6", "40"), ("12", "42"), ("18", "50")}
    assert {finding.code for finding in found.values()} == {"audit/repeated-deal"}
    assert found["6", "40"].effect == 1 and found["12", "42"].effect == 7 / 8
    assert "to other seats" in found["18", "50"].message
    assert "leave out 3 hands that repeated" in said(audit.untested)


def test_one_deal_many_times_over_is_one_finding_and_no_uneven_deal(save):
    hands = [checked_down(2 * number, shuffled(1)) for number in range(40)]
    (finding,) = statistical(histools.load(save(phhs(hands), name="club.phhs")).audit())
    assert finding.code == "audit/repeated-deal" and len(set(finding.labels)) == 40


def test_the_cards_already_dealt_are_allowed_for():
    deals = deals_of("stud", "?? ?? As", "?? ?? Kd", "?? ?? 2c")
    observed, expected = deck._count(deals, np.zeros(1, int), 1, lambda cards: cards < HIDDEN)
    ace, king, other = parse_cards("As Kd 9h")
    assert expected[0, [ace, king, other]] == pytest.approx(np.cumsum([1 / 52, 1 / 51, 1 / 50]))
    assert expected.sum() == pytest.approx(3) == observed.sum()


@pytest.mark.parametrize(
    ("game", "own", "caught", "helps"),
    [
        ("razz", "As 2d 7c", "8h", True),
        ("razz", "As 2d 7c", "2h", False),
        ("razz", "?? ?? 7c", "2h", True),
        ("stud", "As 2d 7c", "2h", True),
        ("stud", "Ah 2h 7h", "9h", True),
        ("stud", "Ah 2d 7h", "9h", False),
        ("stud8", "As 2d Kc", "8h", True),
        ("stud8", "Ks Kd 2c", "8h", False),
        ("stud8", "Ks Kd 2c", "Kh", True),
    ],
)
def test_a_catch_is_set_beside_the_other_cards_of_its_street(game, own, caught, helps):
    drawn = draws.catches(deals_of(game, f"{own} {caught}", "?? ?? 4s Qc", "?? ?? 5s Jc"))
    mine = drawn.place == 0
    assert drawn.hit[mine].tolist() == [True] * helps
    assert drawn.chance[mine] == pytest.approx([1 / 3] * helps)


def test_a_card_short_is_blamed_on_the_deck_and_on_no_player(tmp_path):
    audit = simulated(tmp_path, 300, faults.Crooked(faults.CardShort("7d"))).audit()
    (finding,) = statistical(audit)
    assert finding.code == "audit/uneven-deal" and "the 7d came 0 times" in finding.message
    assert finding.p_value < 0.01 and "no proof" in finding.message and finding.hand_ids
    assert not finding.players and "sevens" not in finding.message


def test_a_favoured_seat_is_one_finding_that_accuses_nobody_who_sat_there(tmp_path):
    audit = simulated(tmp_path, 300, faults.Crooked(faults.FavouredSeat(3, 0.9))).audit()
    (finding,) = statistical(audit)
    assert "seat 3 was dealt aces" in finding.message and finding.effect > 3
    assert "The same cause would explain why" in finding.message
    assert not finding.players


class TwoFaults(faults.Fault):
    def before_deal(self, dealer):
        faults.FavouredSeat(3, 0.6).before_deal(dealer)
        faults.CardShort("7d").before_deal(dealer)


def test_two_causes_stay_two_findings(tmp_path):
    seat, card = statistical(simulated(tmp_path, 400, faults.Crooked(TwoFaults())).audit())
    assert "seat 3 was dealt aces" in seat.message and "7d" not in seat.message
    assert "the 7d came 0 times" in card.message


class BadCatches(faults.Fault):
    """Hero's fourth card is always a king, queen or jack, or whatever is left of those."""

    def overrule(self, dealer, seen, choice):
        player = seen.player
        if seen.street == 3 and player == dealer.names.index("Hero"):
            dealer.deck.sort(key=lambda card: ace_low_rank(card) < 10)
            brick = dealer.deck.pop(0)
            dealer.random.shuffle(dealer.deck)
            dealer.deck.insert(len(dealer.deck) - player, brick)
        return choice if seen.street > 3 else "call"


def test_a_player_who_catches_badly_is_told_so(tmp_path):
    audit = simulated(tmp_path, 200, faults.Crooked(BadCatches()), game="razz").audit()
    (luck,) = audit.luck
    assert luck.verdict == "bad" and luck.answer.startswith("Yes: your catches ran worse")
    assert any(f.players == ("Hero",) and "caught" in f.message for f in statistical(audit))


def test_down_cards_that_are_typed_only_when_good_are_not_counted(save):
    def hand(number):
        deck = [card for card in shuffled(number) if card[0] not in "AK2J"]
        holes = "AsAh" if number % 2 else "????"
        first = f"d dh p1 {holes}{deck[0]}"
        deal = [first, f"d dh p2 ????2{'cdhs'[number % 4]}", f"d dh p3 ????{deck[1]}"]
        return typed(2 * number, actions=[*deal, *STEAL[3:]], _hero=1)

    audit = histools.load(save(phhs(map(hand, range(30))), name="club.phhs")).audit()
    assert "Down cards were not counted in 15 hands" in said(audit.untested)
    assert "aces" not in said(statistical(audit))
    assert "Starting hands are not judged" in audit.luck[0].answer


@pytest.mark.parametrize(("form", "counts"), [("ipoker", False), ("partypoker", True)])
def test_whose_own_starts_count(save, form, counts):
    (luck,) = histools.load(save(site_text(form))).audit().luck
    assert ("starting hands" in [measure.name for measure in luck.measures]) == counts


def test_hands_chosen_by_their_cards_are_not_tested(samples):
    audit = samples.where("door = A").audit()
    assert not (audit.findings or audit.tests or audit.luck) and audit.stacks_compared
    assert "even a fair game would look uneven" in said(audit.untested)
    assert samples.where("dealt_in > 4").audit().tests
