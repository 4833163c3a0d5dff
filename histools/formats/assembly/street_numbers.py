"""Working out the streets for formats that label them wrongly, or not at all."""

from collections import Counter
from dataclasses import replace
from itertools import count

from histools.core.events import Act, Deal, Recap, Street
from histools.core.model import Hand
from histools.formats.assembly.checks import disagree
from histools.formats.assembly.ledger import Drafts, Label, Put
from histools.rules.games import FIRST_STREET, GAMES

_NO_STREET = 99


def first_street_cards(hand: Hand) -> int:
    return GAMES[hand.game or "stud"].cards_by(FIRST_STREET)


def count_streets(hand: Hand, drafts: Drafts) -> Drafts:
    """Number the streets in order, and hold their own numbers against that as labels."""
    streets = [(line, draft.number) for line, draft in drafts if isinstance(draft, Street)]
    _check_labels(hand, [(*street, actual) for actual, street in enumerate(streets, FIRST_STREET)])
    return _numbered(drafts)


def _numbered(drafts: Drafts) -> Drafts:
    numbers = count(FIRST_STREET)
    return [
        (line, replace(draft, number=next(numbers)) if isinstance(draft, Street) else draft)
        for line, draft in drafts
    ]


def number_five_card_streets(hand: Hand, drafts: Drafts) -> Drafts:
    """Five-card Stud begins with second street, and not with third."""
    return [
        (line, replace(draft, folded_on=draft.folded_on + 1))
        if isinstance(draft, Recap) and draft.folded_on is not None
        else (line, draft)
        for line, draft in count_streets(hand, drafts)
    ]


def streets_from_deals(hand: Hand, drafts: Drafts) -> Drafts:
    """Begin a street wherever a new round of cards begins. First cards may come one at a time."""
    result: Drafts = []
    places: dict[int, int] = {}
    held: Counter[int] = Counter()
    betting = True
    for line, draft in drafts:
        if isinstance(draft, Deal):
            player = draft.player
            if not betting and player in places and held[player] < first_street_cards(hand):
                _, earlier = result[places[player]]
                assert isinstance(earlier, Deal)
                result[places[player]] = (line, Deal(player, earlier.cards + draft.cards))
                held[player] += len(draft.cards)
                continue
            if betting or player in places:
                result.append((line, Street(FIRST_STREET)))
                places, betting = {}, False
            places[player] = len(result)
            held[player] += len(draft.cards)
        elif isinstance(draft, Act | Put):
            betting = True
        result.append((line, draft))
    _check_labels(hand, _labels(result))
    return _numbered(result)


def _labels(drafts: Drafts) -> list[tuple[int, int, int]]:
    """A label heads the next street, unless cards or bets come first."""
    labels, waiting, street = [], [], FIRST_STREET
    for line, draft in drafts:
        if isinstance(draft, Label):
            waiting.append((line, draft.number))
        elif isinstance(draft, Street | Deal | Act | Put):
            begins = isinstance(draft, Street)
            labels += [(*label, street if begins else _NO_STREET) for label in waiting]
            waiting, street = [], street + begins
    return labels


def repeats_as_recaps(drafts: Drafts) -> Drafts:
    """For formats that list whole hands on each street: one that has not grown is no deal."""
    held: Counter[int] = Counter()
    result: Drafts = []
    for line, draft in drafts:
        if isinstance(draft, Deal):
            if len(draft.cards) <= held[draft.player]:
                draft = Recap(draft.player, draft.cards)
            else:
                held[draft.player] = len(draft.cards)
        result.append((line, draft))
    return result


def _check_labels(hand: Hand, labels: list[tuple[int, int, int]]) -> None:
    """Each has its line, and the street that it names and that it heads.

    Some sites' labels lag a street behind, but then all of them do.
    """
    lags = [actual - said for _, said, actual in labels]
    for (line, _, _), lag in zip(labels, lags, strict=True):
        if lag != lags[0] or not 0 <= lag <= 1 + (hand.game == "stud5"):
            disagree(hand, line, "this heading does not name the street that is dealt next")
            return
