"""A typed hand's clauses to its events: who does each thing, on which street, with what cards."""

from dataclasses import dataclass, field

from histools.core.cards import HIDDEN, Card, Cards
from histools.core.events import Act, Deal, Muck, Recap, Show, StatedPot, Street, TableRecap
from histools.core.model import Hand
from histools.core.money import Money
from histools.formats.assembly.ledger import Drafts
from histools.formats.assembly.street_numbers import first_street_cards
from histools.formats.live import literals
from histools.formats.live.bets import HOUSE, Betting
from histools.formats.live.clauses import Clause, MistakeError, Word, folded, not_seated
from histools.formats.live.payouts import Payouts
from histools.rules.games import FIRST_STREET, GAMES, LAST_BOARD_STREET
from histools.rules.turn_order import best_boards, board_value

_ORDINALS = ("2nd se", "3rd th", "4th fo", "5th fi", "6th si", "7th sev")
_UP_CARDS = 4
_BY_ONE = ("brings_in", "opens", "completes", "bets", "raises")
_ACTS = (*_BY_ONE, "folds", "passes", "checks", "calls", "enters", "all_in")


@dataclass
class _Street:
    line: int
    community: Card | None = None
    deals: dict[int, tuple[int, Cards]] = field(default_factory=dict)
    play: Drafts = field(default_factory=list)


class Play:
    def __init__(self, hand: Hand, reckoned: dict[str, Money], rake: Money | None) -> None:
        self.hand = hand
        self.betting = Betting(hand, reckoned)
        self.payouts = Payouts(hand, self.betting, rake)
        self._line = self._rake_line = hand.line
        self._first_cards = first_street_cards(hand)
        self._last_street = GAMES[hand.game or "stud"].last_street
        self._ante_lines = [hand.line] * len(hand.seats)
        self._streets = [_Street(hand.line)]
        self._holes: dict[int, Cards] = {}

    def take(self, line: int, clause: Clause, offset: int) -> None:
        """``offset`` is where the line begins in the hand's text. Raises MistakeError."""
        self._line, kind = line, clause.kind
        if kind == "street":
            self._name_street(clause)
        elif kind == "community":
            if self._street < self._last_street:
                self._next_street()
            self._streets[-1].community = literals.cards_in(clause)[0]
        elif kind == "rake":
            self.payouts.rake, self._rake_line = literals.rake_in(clause), line
        elif kind == "pot":
            self._add(TableRecap(pot_so_far=literals.amount_in(clause)))
        elif kind in ("wins", "splits"):
            self.payouts.take(line, self._players(clause), clause)
        elif kind == "turn" or self._is_question(clause):
            self._check_turn(clause)
        elif kind != "label":
            self._check_fits(clause)
            if kind in _ACTS:
                self._begin_river_if_due()
            for player in self._players(clause):
                self._do(player, clause)
                if kind in _ACTS:
                    self.hand.action_spans.append((offset + clause.start, offset + clause.end))

    def _is_question(self, clause: Clause) -> bool:
        """'Ann?' is a card that was missed, unless Ann has hers and the betting is still open."""
        if clause.kind != "deal" or [word.text for word in clause.words[1:]] != ["?"]:
            return False
        betting = self.betting
        has_card = self._player(clause.words[0]) in self._streets[-1].deals
        return betting.can_go_on and not betting.is_answered and (has_card or bool(betting.actors))

    def _check_turn(self, clause: Clause) -> None:
        self._begin_river_if_due()
        player = self._player(clause.words[0])
        if self.betting.actors and (due := self._waiting(clause)[0]) != player:
            cause = f"it is {self.hand.seats[due].name}'s turn. Is an action missing?"
            raise MistakeError(clause.start, cause)

    def _check_fits(self, clause: Clause) -> None:
        if (wins := self.payouts.wins) and clause.kind in (*_ACTS, "deal"):
            cause = f"the pot was won on line {wins[0].line}. Is a line 'Hand ...' missing?"
            raise MistakeError(clause.start, cause)
        players = clause.all("PLAYER")
        if len(players) > 1 and (clause.kind in _BY_ONE or clause.one("CARDS", "bracket")):
            raise MistakeError(clause.start, f"what {players[0].text} does or has is missing")

    def _do(self, player: int, clause: Clause) -> None:
        kind, cards = clause.kind, literals.cards_in(clause)
        if kind == "hole":
            self._hole(player, cards, clause)
        elif kind == "antes":
            self.betting.ante(player, clause)
            self._ante_lines[player] = self._line
        elif kind == "shows":
            self._add(Show(player, cards, literals.claim_in(clause, self.hand.game)))
        elif kind == "mucks":
            self.payouts.mucked.add(player)
            self._add(Muck(player, cards))
        elif cards:
            self._deal(player, cards, clause)
        if kind in _ACTS:
            self._add(self.betting.act(player, clause))

    def _begin_river_if_due(self) -> None:
        """The last card is face down, so no deal marks where its betting begins."""
        betting = self.betting
        if (
            self._street == self._last_street - 1 == LAST_BOARD_STREET
            and betting.can_go_on
            and betting.is_answered
        ):
            self._next_street()

    @property
    def _street(self) -> int:
        return FIRST_STREET + len(self._streets) - 1

    def _add(self, event: Act | Show | Muck | TableRecap) -> None:
        self._streets[-1].play.append((self._line, event))

    def _players(self, clause: Clause) -> list[int]:
        named = [self._player(word) for word in clause.all("PLAYER")]
        if clause.one("ROUND_TO"):
            waiting = self._waiting(clause)
            if named[0] not in waiting:
                name = self.hand.seats[named[0]].name
                raise MistakeError(clause.start, f"{name} has no turn to come")
            return waiting[: waiting.index(named[0])]
        if checks := clause.one("ALL_CHECK"):
            waiting, typed = self._waiting(clause), checks.text.lower().count("check")
            return waiting[:typed] if typed > 1 else waiting
        if clause.one("OTHERS", "ALL_FOLD"):
            return self._waiting(clause) if clause.kind in _ACTS else self.betting.live[:]
        return named

    def _player(self, word: Word) -> int:
        names = [folded(seat.name) for seat in self.hand.seats]
        if folded(word.text) not in names:
            cause = not_seated(word.text, word.place, ()).cause.partition(".")[0]
            advice = f"After sitting out, write '{word.text} is back'."
            raise MistakeError(word.place, f"{cause} for this hand. {advice}")
        return names.index(folded(word.text))

    def _waiting(self, clause: Clause) -> list[int]:
        """Those who have yet to act, in turn."""
        round_ = self.betting.round
        if not self.betting.actors:
            if self._street == FIRST_STREET or clause.kind != "checks":
                cause = "name who acts first, as in 'Ann bets, the others fold'"
                raise MistakeError(clause.start, cause)
            round_.start_at(self._opener())
        if not round_.waiting:
            cause = "nobody is left to act on this street. Is the next one missing?"
            raise MistakeError(clause.start, cause)
        return round_.waiting[:]

    def _opener(self) -> int:
        """The best board that is known, as checks all round say nothing of their order."""
        game, live = GAMES[self.hand.game or "stud"], self.betting.live
        boards = {player: board for player in live if HIDDEN not in (board := self._board(player))}
        worth = {player: board_value(game, board) for player, board in boards.items()}
        return best_boards(game, HOUSE, boards, worth)[0] if boards else live[0]

    def _board(self, player: int) -> list[Card]:
        dealt = (street.deals.get(player) for street in self._streets[:_UP_CARDS])
        return [deal[1][-1] if deal else HIDDEN for deal in dealt]

    def _next_street(self) -> None:
        self._fill_deals()
        self._streets.append(_Street(self._line))
        self.betting.begin_street(self._street)

    def _fill_deals(self) -> None:
        """Whoever began the street got a card, typed or not."""
        street = self._streets[-1]
        if street.community is None:
            for player in {*self.betting.live, *self.betting.actors}:
                street.deals.setdefault(player, (street.line, (HIDDEN,)))

    def _name_street(self, clause: Clause) -> None:
        text = clause.words[0].text.lower()
        # A street is called after the cards that are held on it.
        names = dict(enumerate(_ORDINALS, FIRST_STREET + 2 - self._first_cards))
        named = [n for n, words in names.items() if text.startswith((*words.split(),))]
        number = named[-1] if named else self._last_street
        current = self._streets[-1]
        if number == self._street and not self.betting.actors:
            current.line = current.line if current.deals else self._line
            return
        if not self.betting.can_go_on:
            while self._street + 1 < min(number, self._last_street):
                self._next_street()
        if number != self._street + 1 or number > self._last_street:
            now = names[self._street][:3]
            raise MistakeError(clause.start, f"'{text}' cannot come next: this is {now} street")
        self._next_street()

    def _deal(self, player: int, cards: Cards, clause: Clause) -> None:
        street = self._streets[-1]
        if player in street.deals or player in self.betting.actors:
            if self._street == self._last_street:
                raise MistakeError(clause.start, "the last card has been dealt already")
            self._next_street()
        if self._street == FIRST_STREET and len(cards) not in (1, self._first_cards):
            name = self.hand.seats[player].name
            cause = f"give the up-card alone, or last of {self._first_cards}"
            raise MistakeError(clause.start, f"{cause}. For down cards, write '{name} holds'.")
        self._streets[-1].deals[player] = (self._line, cards)

    def _hole(self, player: int, cards: Cards, clause: Clause) -> None:
        if len(cards) == 1 and self._first_cards == 3 and self._street >= self._last_street - 1:
            self._deal(player, cards, clause)
        elif len(cards) == self._first_cards - 1 and player not in self._holes:
            self._holes[player] = cards
        else:
            cause = f"a player starts with {self._first_cards - 1} down, which are given once"
            raise MistakeError(clause.start, cause)

    def finish(self) -> None:
        hand, betting, rake = self.hand, self.betting, self.payouts.rake
        while not betting.can_go_on and len(betting.live) > 1 and self._street < self._last_street:
            self._next_street()
        self._fill_deals()
        drafts: Drafts = [
            (line, ante)
            for line, ante in zip(self._ante_lines, betting.antes, strict=True)
            if ante.amount
        ]
        shows: Drafts = []
        for number, street in enumerate(self._streets, FIRST_STREET):
            drafts.append((street.line, Street(number, street.community)))
            for player, (line, cards) in sorted(street.deals.items()):
                hole = () if number > FIRST_STREET else self._holes.get(player, ())
                drafts.append((line, Deal(player, cards if len(cards) > 1 else hole + cards)))
                if hole and len(cards) > 1:
                    shows.append((line, Recap(player, (*hole, cards[-1]))))
            drafts += street.play
            # Hands that are turned over after an all-in may be typed whole, whatever the street.
            while number < self._street and isinstance(drafts[-1][1], Show):
                shows.insert(0, drafts.pop())
        self.payouts.pay(drafts + shows)
        if rake is not None:
            hand.events.append((max(self._rake_line, self._line), StatedPot(None, rake)))
