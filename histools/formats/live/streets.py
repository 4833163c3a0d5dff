"""A typed hand's streets: which one it is, and the cards that each player has been dealt."""

import re
from dataclasses import dataclass, field

from histools.core.cards import HIDDEN, Card, Cards
from histools.core.events import Deal, Recap, Show, Street
from histools.core.model import Hand
from histools.formats.assembly.ledger import Drafts
from histools.formats.assembly.street_numbers import first_street_cards
from histools.formats.live.bets import HOUSE, Betting
from histools.formats.live.clauses import Clause, Word
from histools.formats.live.slips import MistakeError
from histools.rules.games import FIRST_STREET, GAMES, LAST_BOARD_STREET
from histools.rules.turn_order import best_boards, board_value

_ORDINALS = ("2nd|second", "3rd|third", "4th|fourth", "5th|fifth", "6th|sixth", "7th|seventh")
_UP_CARDS = 4


@dataclass
class _Street:
    line: int
    community: Card | None = None
    deals: dict[int, tuple[int, Cards]] = field(default_factory=dict)
    play: Drafts = field(default_factory=list)
    acts: list[tuple[int, Clause]] = field(default_factory=list)


class Streets:
    def __init__(self, hand: Hand, betting: Betting) -> None:
        self.hand, self.betting = hand, betting
        # The line that is being read.
        self.line = hand.line
        self.last = GAMES[hand.game or "stud"].last_street
        self._first_cards = first_street_cards(hand)
        self._all = [_Street(hand.line)]
        self._holes: dict[int, Cards] = {}

    @property
    def current(self) -> _Street:
        return self._all[-1]

    @property
    def earlier_acts(self) -> list[tuple[int, Clause]]:
        return [act for street in self._all[-2:-1] for act in street.acts]

    @property
    def number(self) -> int:
        return FIRST_STREET + len(self._all) - 1

    @property
    def name(self) -> str:
        return self._names()[self.number][:3]

    @property
    def betting_is_over(self) -> bool:
        return not self.betting.can_go_on or (self.number == self.last and self.betting.is_answered)

    def named(self, word: Word) -> int:
        """Of the street that is named, which is called after the cards that are held on it."""
        if "next" in word.text.lower():
            return self.number + bool(self.betting.actors)
        return self.all_named(word)[0]

    def all_named(self, word: Word) -> list[int]:
        """Of '4th and 5th', or '4th to the river'. Words that name none stand for the last."""
        text, names = word.text.lower(), self._names()
        named = [n for n, name in names.items() if re.search(rf"\b({name})", text)]
        return named + [self.last] * (not named or bool(re.search("river|last|final", text)))

    def _names(self) -> dict[int, str]:
        return dict(enumerate(_ORDINALS, FIRST_STREET + 2 - self._first_cards))

    def begin(self, word: Word) -> None:
        number = self.named(word)
        current = self.current
        if number == self.number and not self.betting.actors:
            current.line = current.line if current.deals else self.line
            return
        if not self.betting.can_go_on:
            while self.number + 1 < min(number, self.last):
                self.advance()
        if number != self.number + 1 or number > self.last:
            cause = f"'{word.text.lower()}' cannot come next: this is {self.name} street"
            raise MistakeError(word.place, cause)
        self.advance()

    def begin_if_due(self, clause: Clause) -> None:
        """No deal marks where the river begins, nor a street that is named only afterwards."""
        ahead = clause.one("AHEAD")
        is_river = self.number == self.last - 1 == LAST_BOARD_STREET
        is_due = is_river or (ahead is not None and self.number < self.named(ahead))
        if is_due and self.betting.can_go_on and self.betting.is_answered:
            self.advance()

    def advance(self) -> None:
        self._fill_deals()
        self._all.append(_Street(self.line))
        self.betting.begin_street(self.number)

    def _fill_deals(self) -> None:
        """Whoever began the street got a card, typed or not."""
        street = self.current
        if street.community is None:
            for player in {*self.betting.live, *self.betting.actors}:
                street.deals.setdefault(player, (street.line, (HIDDEN,)))

    def deal(self, player: int, cards: Cards, clause: Clause) -> None:
        if player in self.current.deals or player in self.betting.actors:
            if self.number == self.last:
                raise MistakeError(clause.start, "the last card has been dealt already")
            self.advance()
        self._put(player, cards, clause)

    def _put(self, player: int, cards: Cards, clause: Clause) -> None:
        if self.number == FIRST_STREET and len(cards) not in (1, self._first_cards):
            name = self.hand.seats[player].name
            cause = f"give the up-card alone, or last of {self._first_cards}"
            raise MistakeError(clause.start, f"{cause}. For down cards, write '{name} holds'.")
        self.current.deals[player] = (self.line, cards)

    def hole(self, player: int, cards: Cards, clause: Clause) -> None:
        if len(cards) == 1 and self._first_cards == 3 and self.number >= self.last - 1:
            self.deal(player, cards, clause)
        elif len(cards) == self._first_cards - 1 and player not in self._holes:
            self._holes[player] = cards
        else:
            cause = f"a player starts with {self._first_cards - 1} down, which are given once"
            raise MistakeError(clause.start, cause)

    def confirm(self, player: int, cards: Cards, clause: Clause) -> None:
        """As in 'brings in with the 2c': cards that are told again, or else only now."""
        told = {*self._holes.get(player, ())}
        told.update(card for each in self._all for card in each.deals.get(player, (0, ()))[1])
        deals, is_first = self.current.deals, self.number == FIRST_STREET
        if told.issuperset(cards):
            return
        if is_first and len(cards) == 2:
            self.hole(player, cards, clause)
        elif is_first and not {*deals.get(player, (0, ()))[1]} - {HIDDEN}:
            deals.pop(player, None)
            self._put(player, cards, clause)
        else:
            name = self.hand.seats[player].name
            raise MistakeError(clause.start, f"that is not what {name} was dealt")

    @property
    def tell_opener(self) -> bool:
        return all(HIDDEN not in self._board(player) for player in self.betting.live)

    def opener(self) -> int:
        """The best board that is known, as checks all round say nothing of their order."""
        game, live = GAMES[self.hand.game or "stud"], self.betting.live
        boards = {player: board for player in live if HIDDEN not in (board := self._board(player))}
        worth = {player: board_value(game, board) for player, board in boards.items()}
        return best_boards(game, HOUSE, boards, worth)[0] if boards else live[0]

    def _board(self, player: int) -> list[Card]:
        dealt = (street.deals.get(player) for street in self._all[:_UP_CARDS])
        return [deal[1][-1] if deal else HIDDEN for deal in dealt]

    def drafts(self) -> Drafts:
        """All but the antes and the payouts. After an all-in, the cards are dealt to the end."""
        while not self.betting.can_go_on and len(self.betting.live) > 1 and self.number < self.last:
            self.advance()
        self._fill_deals()
        drafts: Drafts = []
        shows: Drafts = []
        for number, street in enumerate(self._all, FIRST_STREET):
            drafts.append((street.line, Street(number, street.community)))
            for player, (line, cards) in sorted(street.deals.items()):
                hole = () if number > FIRST_STREET else self._holes.get(player, ())
                drafts.append((line, Deal(player, cards if len(cards) > 1 else hole + cards)))
                if hole and len(cards) > 1:
                    shows.append((line, Recap(player, (*hole, cards[-1]))))
            drafts += street.play
            # Hands that are turned over after an all-in may be typed whole, whatever the street.
            while number < self.number and isinstance(drafts[-1][1], Show):
                shows.insert(0, drafts.pop())
        return drafts + shows
