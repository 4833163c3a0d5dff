"""Working out the streets for formats that label them wrongly, or not at all."""

from collections import Counter
from dataclasses import replace

from histools.formats.ledger import Drafts, Put
from histools.model import Act, Deal, Hand, Recap, Street


def first_street_cards(hand: Hand) -> int:
    return 2 if hand.game == "stud5" else 3


def count_streets(drafts: Drafts) -> Drafts:
    """Number the labelled streets in order, whatever the labels say."""
    numbers = iter(range(len(drafts)))
    return [
        (line, replace(draft, number=next(numbers)) if isinstance(draft, Street) else draft)
        for line, draft in drafts
    ]


def number_five_card_streets(drafts: Drafts) -> Drafts:
    """Five-card Stud begins with second street, and not with third."""
    return [
        (line, replace(draft, folded_on=draft.folded_on + 1))
        if isinstance(draft, Recap) and draft.folded_on is not None
        else (line, draft)
        for line, draft in count_streets(drafts)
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
                result.append((line, Street(0)))
                places, betting = {}, False
            places[player] = len(result)
            held[player] += len(draft.cards)
        elif isinstance(draft, Act | Put):
            betting = True
        result.append((line, draft))
    return count_streets(result)


def drop_repeated_hands(drafts: Drafts) -> Drafts:
    """For formats that list whole hands on each street: keep only those that have grown."""
    held: Counter[int] = Counter()
    result: Drafts = []
    for line, draft in drafts:
        if isinstance(draft, Deal):
            if len(draft.cards) <= held[draft.player]:
                continue
            held[draft.player] = len(draft.cards)
        result.append((line, draft))
    return result
