"""The first pass over a hand: gather each player's cards, and check them against each other."""

from histools.core.cards import HIDDEN, NAMES, Card, Cards, spell
from histools.core.events import Act, Ante, Deal, Located, Muck, Recap, Show, Street
from histools.core.findings import UnreadableError
from histools.referee.result import Replay
from histools.rules.games import FIRST_STREET, LAST_BOARD_STREET

_FACE_DOWN = [HIDDEN] * 7
_UNSEEN = [_FACE_DOWN[:count] for count in range(7)]
# A longer list is meant to be the whole hand.
_MOST_OF_A_PART = 4


class Dealing:
    """Fills in ``replay.cards``. Whether the right players got cards is left to the betting."""

    def __init__(self, replay: Replay) -> None:
        self.replay = replay
        self.game = replay.game
        self.cards = replay.cards = [[] for _ in replay.hand.seats]
        replay.boards = [[] for _ in replay.hand.seats]
        # For each street, the line on which each player was dealt to.
        self.dealt: dict[int, dict[int, int]] = {}
        self.antes: list[tuple[int, Ante]] = []
        self.recaps: list[tuple[int, Recap]] = []
        self._actors: set[int] = set()
        # This street: its number, how many cards each player should hold, and who has had a turn.
        self._number, self._due = FIRST_STREET, 0
        self._street_dealt: dict[int, int] = {}
        self._street_actors: set[int] = set()
        # Where each card first appeared, and in whose hand.
        self._seen: dict[Card, tuple[int, int | None]] = {}
        self._faulted: set[int] = set()

    def run(self) -> list[Located]:
        """Returns the events that are left for the betting and the payout."""
        rest: list[Located] = []
        for located in self.replay.hand.events:
            line, event = located
            if type(event) is Act:
                self._street_actors.add(event.player)
            elif type(event) is Deal:
                self._deal(line, event.player, event.cards)
                continue
            elif type(event) is Ante and not self.dealt:
                self.antes.append((line, event))
                continue
            elif type(event) is Recap:
                self.recaps.append((line, event))
                if event.cards:
                    self._recap(line, event.player, event.cards)
                if event.claim is None:
                    continue
            elif type(event) is Street:
                self._street(line, event)
            elif (type(event) is Show or type(event) is Muck) and event.cards:
                self._reveal(line, event.player, event.cards)
            rest.append(located)
        return rest

    def players(self) -> list[int]:
        """Who anted, acted or was dealt to."""
        hand, anted = self.replay.hand, {ante.player for _, ante in self.antes}
        players = anted.union(self._actors, self._street_actors, *self.dealt.values())
        if len(players.difference(hand.sat_out)) < 2 or not self.dealt:
            message = "fewer than two players are dealt"
            raise UnreadableError("syntax/bad-structure", hand.line, message)
        return sorted(players)

    def _street(self, line: int, event: Street) -> None:
        number = FIRST_STREET + len(self.dealt)
        exists = number <= self.game.last_street
        if event.number != number or not exists or (not self.dealt and self._street_actors):
            due = f"{self.game.street_name(number)} street" if exists else "the showdown"
            raise UnreadableError("syntax/bad-structure", line, f"{due} is due before this")
        self._actors |= self._street_actors
        self._street_actors, self._street_dealt = set(), {}
        self.dealt[number] = self._street_dealt
        self._number, self._due = number, self.game.cards_by(number)
        if event.community is not None and event.community != HIDDEN:
            self.replay.community = event.community
            self._claim(line, None, event.community)

    def _deal(self, line: int, player: int, cards: Cards) -> None:
        held, due, count = self.cards[player], self._due, len(cards)
        # The first street gives the up-card or all cards; later ones may repeat any number.
        fits = count == 1 or count == due or (self._number > FIRST_STREET and 1 < count < due)
        if not (fits and due) or player in self._street_dealt:
            self._misdeal(line, player, cards)
            return
        self._street_dealt[player] = line
        if self._street_actors:
            message = f"{self.replay.name(player)} is dealt to after the betting has begun"
            self.replay.report("record/out-of-order", line, message, "warning")
        if not held:
            held += _UNSEEN[due - 1]
        elif len(held) + 1 != due:
            held += _FACE_DOWN
            del held[due - 1 :]
        card = cards[-1]
        held.append(card)
        if card in self._seen:
            self._claim(line, player, card)
        elif card != HIDDEN:
            self._seen[card] = line, player
        if count > 1 and tuple(held if count == due else held[-count:]) != cards:
            self._merge(line, player, cards[:-1], due - count)
            if self._number == FIRST_STREET and HIDDEN not in held[:-1]:
                self.replay.holes_dealt.add(player)
        board = self.replay.boards[player]
        if FIRST_STREET + len(board) == self._number <= LAST_BOARD_STREET:
            board.append(card)

    def _misdeal(self, line: int, player: int, cards: Cards) -> None:
        if not self.dealt or (self._street_actors and player in self._street_dealt):
            message = "cards are dealt here, but no street begins"
            raise UnreadableError("syntax/bad-structure", line, message)
        self._street_dealt.setdefault(player, line)
        happened = f"is dealt [{spell(cards)}], but should hold {self._due} cards"
        self._fault("cards/wrong-count", line, player, happened)

    def _reveal(self, line: int, player: int, cards: Cards) -> None:
        held = self.cards[player]
        due = self._cards_due()
        if len(cards) == due + 1 and self.replay.community in cards:
            cards = tuple(card for card in cards if card != self.replay.community)
        if len(cards) > due:
            happened = f"shows {len(cards)} cards, but can hold only {due}"
            self._fault("cards/wrong-count", line, player, happened)
        elif len(cards) == due or self._is_whole(player, cards):
            held += [HIDDEN] * (len(cards) - len(held))
            if tuple(held) != cards:
                last_unknown = HIDDEN in held[self.game.cards_by(LAST_BOARD_STREET) :]
                if last_unknown and not self.replay.hand.shows_in_order:
                    self.replay.shuffled.add(player)
                self._merge(line, player, cards, 0)
        else:
            self._part(line, player, cards, due)

    def _is_whole(self, player: int, cards: Cards) -> bool:
        """Whether these are all the cards of a player who left before the current street."""
        held = self.cards[player]
        return len(cards) == len(held) and all(c == HIDDEN or c in cards for c in held)

    def _part(self, line: int, player: int, cards: Cards, due: int) -> None:
        """Some cards only, in no particular place. They must fit among the hidden ones."""
        held = self.cards[player]
        new = [card for card in cards if card not in held and card != HIDDEN]
        room = held.count(HIDDEN) + due - len(held)
        if len(new) > room:
            self._changed(line, player, cards)
        elif new and len(new) == room and self._lacks_only_down_cards(player, due):
            # The up-cards are known already, so the down cards make the hand whole.
            down = iter(new)
            whole = [*held, *_FACE_DOWN][:due]
            self._reveal(line, player, tuple(next(down) if c == HIDDEN else c for c in whole))
            if room > 1 and whole[-1] == HIDDEN:
                self.replay.shuffled.add(player)
        else:
            for card in new:
                self._claim(line, player, card)

    def _lacks_only_down_cards(self, player: int, due: int) -> bool:
        cards = [*self.cards[player], *_FACE_DOWN][:due]
        return all(self.game.is_face_down(i) for i, card in enumerate(cards) if card == HIDDEN)

    def _cards_due(self) -> int:
        return self._due - (self.replay.community is not None)

    def _merge(self, line: int, player: int, cards: Cards, start: int) -> None:
        held = self.cards[player]
        merged = self._merged(held, cards, start)
        if merged is None:
            self._changed(line, player, cards)
            return
        for place, card in enumerate(merged):
            if card != held[place]:
                self._claim(line, player, card, merged.count(card) > 1)
        held[:] = merged

    def _merged(self, held: list[Card], cards: Cards, start: int) -> list[Card] | None:
        """``held`` with ``cards`` laid over it from ``start``, or None if they disagree."""
        merged = held[:]
        for place, card in enumerate(cards, start):
            if held[place] == HIDDEN:
                merged[place] = card
            elif card != held[place] and card != HIDDEN:
                break
        else:
            return merged
        end = start + len(cards)
        known = held[start:end]
        # Sites reorder a hand when it is shown, so only the set of cards has to agree.
        others = list(cards)
        for card in known:
            if card != HIDDEN:
                if card not in others:
                    return None
                others.remove(card)
        return held[:start] + [others.pop(0) if c == HIDDEN else c for c in known] + held[end:]

    def _recap(self, line: int, player: int, cards: Cards) -> None:
        held = self.cards[player]
        if tuple(held) == cards:
            return
        if self.replay.community in cards:
            cards = tuple(card for card in cards if card != self.replay.community)
        whole = len(held) <= len(cards) <= self._cards_due()
        padded = held + [HIDDEN] * (len(cards) - len(held))
        if whole and self._merged(padded, cards, 0):
            self._reveal(line, player, cards)
        elif player not in self._faulted:
            self._recap_in_part(line, player, cards, may_lack_some=not whole)

    def _recap_in_part(self, line: int, player: int, cards: Cards, *, may_lack_some: bool) -> None:
        """A summary that drops a card is only flawed. One that has another contradicts the deal."""
        held = self.cards[player]
        known = [card for card in cards if card != HIDDEN]
        new = [card for card in known if card not in held]
        room = held.count(HIDDEN) + (self._cards_due() - len(held)) * (HIDDEN in held)
        fits = may_lack_some and len(new) <= room and len(set(known)) == len(known)
        for card in new if fits else ():
            self._claim(line, player, card)
        if not fits or len(cards) > _MOST_OF_A_PART:
            message = (
                f"the summary gives {self.replay.name(player)} [{spell(cards)}], "
                f"but the hand dealt [{spell(held)}]"
            )
            self.replay.report(
                "cards/summary-differs", line, message, "note" if fits else "warning"
            )

    def _claim(self, line: int, player: int | None, card: Card, repeated: bool = True) -> None:
        if card not in self._seen:
            self._seen[card] = line, player
            return
        first_line, owner = self._seen[card]
        if player is not None and (owner != player or repeated) and owner not in self._faulted:
            whose = "the community card" if owner is None else f"{self.replay.name(owner)}'s"
            happened = f"has {NAMES[card]}, which is already {whose} on line {first_line}"
            self._fault("cards/duplicate", line, player, happened)
        elif player is None:
            self.replay.cards_sound = False
            message = f"the community card {NAMES[card]} was already dealt on line {first_line}"
            self.replay.report("cards/duplicate", line, message)

    def _changed(self, line: int, player: int, cards: Cards) -> None:
        happened = f"has [{spell(cards)}] here, but was dealt [{spell(self.cards[player])}]"
        self._fault("cards/changed", line, player, happened)

    def _fault(self, code: str, line: int, player: int, happened: str) -> None:
        self.replay.cards_sound = False
        if player not in self._faulted:
            self._faulted.add(player)
            self.replay.report(code, line, f"{self.replay.name(player)} {happened}")
