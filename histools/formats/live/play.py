"""A typed hand's clauses to its events. What they leave out is filled in only where it is fixed."""

from dataclasses import dataclass, field

from histools.cards import HIDDEN, Card, Cards
from histools.findings import Finding, UnreadableError
from histools.formats.hand_words import read_claim
from histools.formats.ledger import Drafts, Ledger
from histools.formats.live import values
from histools.formats.live.clauses import Clause, MistakeError, folded, not_seated
from histools.formats.street_numbering import first_street_cards
from histools.formats.wagers import Wagers
from histools.model import (
    UNKNOWN_STACK,
    Act,
    Ante,
    Award,
    Claim,
    Deal,
    Half,
    Hand,
    Muck,
    Recap,
    Show,
    StatedPot,
    Street,
    TableRecap,
    unmatched,
)
from histools.money import CHIPS, WHOLE, Money, pretty

_ORDINALS = ("2nd se", "3rd th", "4th fo", "5th fi", "6th si", "7th sev")
_BY_ONE = ("brings_in", "completes", "bets", "raises")
_ACTS = ("brings_in", "folds", "checks", "calls", "completes", "bets", "raises", "all_in")


@dataclass
class _Street:
    line: int
    community: Card | None = None
    deals: dict[int, tuple[int, Cards]] = field(default_factory=dict)
    play: Drafts = field(default_factory=list)
    actors: list[int] = field(default_factory=list)


@dataclass
class _Win:
    line: int
    player: int
    amount: Money | None
    half: Half | None
    claim: Claim | None
    place: int


class Play:
    """``reckoned`` has the stacks that earlier hands come to, for an all-in without an amount."""

    def __init__(self, hand: Hand, reckoned: dict[str, Money], rake: Money | None) -> None:
        self.hand, self._reckoned, self._rake = hand, reckoned, rake
        self._line = self._rake_line = hand.line
        self._first_cards = first_street_cards(hand)
        self._last_street = 3 if hand.game == "stud5" else 4
        self._wagers = Wagers(hand)
        self._live = list(range(len(hand.seats)))
        self._antes = [Ante(p, min(hand.stakes.ante or 0, hand.seats[p].stack)) for p in self._live]
        self._ante_lines = [hand.line] * len(self._live)
        for ante in self._antes:
            self._wagers.follow(ante)
        self._streets = [_Street(hand.line)]
        self._holes: dict[int, Cards] = {}
        self._wins: list[_Win] = []
        self._mucked: set[int] = set()
        # What the next bet adds, or None if an all-in for less has left that to the house's rules.
        self._step: Money | None = hand.stakes.small
        self.reckoned_for: list[str] = []

    def take(self, line: int, clause: Clause, offset: int) -> None:
        """``offset`` is where the line begins in the hand's text. Raises MistakeError."""
        self._line, kind = line, clause.kind
        if kind == "street":
            self._name_street(clause)
        elif kind == "community":
            if self._street < self._last_street:
                self._next_street()
            self._streets[-1].community = values.cards_in(clause)[0]
        elif kind == "rake":
            self._rake, self._rake_line = values.amount_in(clause) or 0, line
        elif kind == "pot":
            self._add(TableRecap(pot_so_far=values.amount_in(clause)))
        elif kind in ("wins", "splits"):
            self._win(clause)
        elif kind != "showdown":
            self._check_fits(clause)
            for player in self._players(clause):
                self._do(player, clause)
                if kind in _ACTS:
                    self.hand.action_spans.append((offset + clause.start, offset + clause.end))

    def _check_fits(self, clause: Clause) -> None:
        if self._wins and clause.kind in (*_ACTS, "deal"):
            cause = f"the pot was won on line {self._wins[0].line}. Is a line 'Hand ...' missing?"
            raise MistakeError(clause.start, cause)
        players = clause.all("PLAYER")
        if len(players) > 1 and (clause.kind in _BY_ONE or clause.one("CARDS", "bracket")):
            raise MistakeError(clause.start, f"what {players[0].text} does or has is missing")

    def _do(self, player: int, clause: Clause) -> None:
        kind, cards = clause.kind, values.cards_in(clause)
        if kind == "hole":
            self._hole(player, cards, clause)
        elif kind == "antes":
            self._ante(player, clause)
        elif kind == "shows":
            self._add(Show(player, cards, self._claim(clause)))
        elif kind == "mucks":
            self._mucked.add(player)
            self._add(Muck(player, cards))
        elif cards:
            self._deal(player, cards, clause)
        if kind in _ACTS:
            # The last card is face down, so no deal marks where its betting begins.
            if self._street == self._last_street - 1 == 3 and self._is_settled():
                self._next_street()
            act = self._act(player, clause)
            self._wagers.follow(act)
            self._streets[-1].actors.append(player)
            self._add(act)
            if act.verb == "fold" and player in self._live:
                self._live.remove(player)
            if act.all_in:
                self._is_all_in(player)

    @property
    def _street(self) -> int:
        return len(self._streets) - 1

    def _add(self, event: Act | Show | Muck | TableRecap) -> None:
        self._streets[-1].play.append((self._line, event))

    def _with_chips(self) -> list[int]:
        return [player for player in self._live if self._wagers.left(player) > 0]

    def _unanswered(self) -> list[int]:
        wagers, actors = self._wagers, self._streets[-1].actors
        return [
            p for p in self._with_chips() if p not in actors or wagers.on_street[p] < wagers.high
        ]

    def _is_settled(self) -> bool:
        return len(self._with_chips()) > 1 and not self._unanswered()

    def _players(self, clause: Clause) -> list[int]:
        names = [folded(seat.name) for seat in self.hand.seats]
        if not clause.one("OTHERS"):
            for word in clause.all("PLAYER"):
                if folded(word.text) not in names:
                    cause = not_seated(word.text, word.place, ()).cause.partition(".")[0]
                    advice = f"After sitting out, write '{word.text} is back'."
                    raise MistakeError(word.place, f"{cause} for this hand. {advice}")
            return [names.index(folded(word.text)) for word in clause.all("PLAYER")]
        if clause.kind not in _ACTS:
            return self._live[:]
        actors = self._streets[-1].actors
        if not (actors and self._unanswered()):
            cause = "name who acts first, as in 'Ann checks, the others check'"
            raise MistakeError(clause.start, cause)
        return sorted(self._unanswered(), key=lambda p: (p - actors[-1] - 1) % len(names))

    def _next_street(self) -> None:
        self._fill_deals()
        self._streets.append(_Street(self._line))
        self._wagers.follow(Street(self._street))
        self._step = self.hand.stakes.bet_on(self._street)

    def _fill_deals(self) -> None:
        """Whoever began the street got a card, typed or not."""
        street = self._streets[-1]
        if street.community is None:
            for player in {*self._live, *street.actors}:
                street.deals.setdefault(player, (street.line, (HIDDEN,)))

    def _name_street(self, clause: Clause) -> None:
        text = clause.words[0].text.lower()
        named = [n for n, words in enumerate(_ORDINALS, 2) if text.startswith((*words.split(),))]
        number = named[-1] - self._first_cards if named else self._last_street
        current = self._streets[-1]
        if number == self._street and not current.actors:
            current.line = current.line if current.deals else self._line
            return
        if len(self._with_chips()) < 2:
            while self._street + 1 < min(number, self._last_street):
                self._next_street()
        if number != self._street + 1 or number > self._last_street:
            now = _ORDINALS[self._street + self._first_cards - 2][:3]
            raise MistakeError(clause.start, f"'{text}' cannot come next: this is {now} street")
        self._next_street()

    def _deal(self, player: int, cards: Cards, clause: Clause) -> None:
        street = self._streets[-1]
        if player in street.deals or player in street.actors:
            if self._street == self._last_street:
                raise MistakeError(clause.start, "the last card has been dealt already")
            self._next_street()
        if not self._street and len(cards) not in (1, self._first_cards):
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

    def _ante(self, player: int, clause: Clause) -> None:
        wagers, before = self._wagers, self._antes[player].amount
        if self._street or self._streets[0].actors:
            raise MistakeError(clause.start, "the antes come before the betting")
        typed, is_all_in = values.amount_in(clause), bool(clause.one("ALL_IN"))
        ante = Ante(player, before if typed is None else typed, is_all_in)
        wagers.follow(Ante(player, ante.amount - before))
        self._antes[player], self._ante_lines[player] = ante, self._line
        if is_all_in:
            self._is_all_in(player)

    def _is_all_in(self, player: int) -> None:
        seat = self.hand.seats[player]
        if seat.stack == UNKNOWN_STACK:
            seat.stack = self._wagers.put_in[player]

    def _act(self, player: int, clause: Clause) -> Act:
        kind, wagers = clause.kind, self._wagers
        if kind in ("folds", "checks"):
            return Act(player, "fold" if kind == "folds" else "check")
        wager, high = wagers.on_street[player], wagers.high
        total, all_in = self._total(player, clause), bool(clause.one("ALL_IN"))
        is_forced = not (self._street or high) and total <= (self.hand.stakes.bring_in or 0)
        if kind == "brings_in" or (kind == "all_in" and is_forced):
            return Act(player, "bring-in", total, all_in)
        if kind == "calls" or (kind == "all_in" and total <= high):
            return Act(player, "call", total - wager, all_in)
        stakes, step = self.hand.stakes, total - self._level()
        self._step = step if step in (stakes.small, stakes.big) else None
        by = (
            values.amount_in(clause, "by") or values.amount_in(clause) if clause.one("to") else None
        )
        raises = {"bets": False, "raises": True}.get(kind)
        return Act(player, "bet", total, all_in, by, raises)

    def _level(self) -> Money:
        """What the next bet is counted from. A bring-in is completed, and not raised."""
        high = self._wagers.high
        return 0 if not self._street and high < self.hand.stakes.small else high

    def _total(self, player: int, clause: Clause) -> Money:
        """The player's wager on this street, once this is done."""
        kind, wagers = clause.kind, self._wagers
        wager, high = wagers.on_street[player], wagers.high
        typed, to, by = (values.amount_in(clause, name) for name in ("AMOUNT", "to", "by"))
        all_in = clause.one("ALL_IN")
        if to is not None or by is not None:
            return high + (by or 0) if to is None else to
        if typed is None and all_in and kind != "brings_in":
            return wager + self._left(player, clause)
        if typed is None:
            return min(self._usual(clause), wager + max(wagers.left(player), 0))
        if all_in:
            return wager + typed
        if kind == "calls":
            # People say what a call adds, or what it comes to.
            return high if typed == high else wager + typed
        size = self._step or self.hand.stakes.bet_on(self._street)
        is_increase = kind == "raises" and (typed <= high or self._level() + size == high + typed)
        return high + typed if is_increase else typed

    def _usual(self, clause: Clause) -> Money:
        stakes, high = self.hand.stakes, self._wagers.high
        if clause.kind == "calls":
            if not high:
                raise MistakeError(clause.start, "there is no bet to call. Is one missing?")
            return high if self._street else max(high, stakes.bring_in or 0)
        if clause.kind == "brings_in":
            if stakes.bring_in is None:
                cause = "the heading lacks the bring-in. Add a line such as 'Bring-in: 2'."
                raise MistakeError(clause.start, cause)
            return stakes.bring_in
        if self._step is None or stakes.no_limit:
            cause = "the limits do not fix this amount. Give it, as in 'raises to 20'."
            raise MistakeError(clause.start, cause)
        return self._level() + self._step

    def _left(self, player: int, clause: Clause) -> Money:
        seat, wagers = self.hand.seats[player], self._wagers
        if seat.stack != UNKNOWN_STACK:
            return max(wagers.left(player), 0)
        why = f"what {seat.name} has left is not known"
        if seat.name in self._reckoned:
            left = self._reckoned[seat.name] - wagers.put_in[player]
            most = wagers.high - wagers.on_street[player]
            most += 0 if clause.kind == "calls" else self.hand.stakes.big
            if left > 0 and (left <= most or self.hand.stakes.no_limit):
                self.reckoned_for.append(seat.name)
                return left
            why = f"the hands so far leave {seat.name} {pretty(left, self.hand.currency)} here"
        raise MistakeError(clause.start, f"{why}. Give the amount, as in 'all in for 3'.")

    def _claim(self, clause: Clause) -> Claim | None:
        words = clause.one("CLAIM")
        return read_claim(words.text.strip()) if words else None

    def _win(self, clause: Clause) -> None:
        players, amounts = self._players(clause), clause.all("AMOUNT")
        halves: set[Half] = {"high" if w.text[0] in "hH" else "low" for w in clause.all("HALF")}
        half = halves.pop() if len(halves) == 1 else None
        won = sum(map(values.amount, amounts)) if amounts else None
        if len(players) > 1 and won is not None and not clause.one("EACH"):
            if clause.kind == "wins" or won % len(players):
                raise MistakeError(amounts[0].place, "say what each gets, as in 'win 20 each'")
            won //= len(players)
        self._wins += [
            _Win(self._line, p, won, half, self._claim(clause), clause.start) for p in players
        ]

    def finish(self) -> None:
        hand = self.hand
        while len(self._with_chips()) < 2 <= len(self._live) and self._street < self._last_street:
            self._next_street()
        self._fill_deals()
        drafts: Drafts = [
            (line, ante)
            for line, ante in zip(self._ante_lines, self._antes, strict=True)
            if ante.amount
        ]
        shows: Drafts = []
        for number, street in enumerate(self._streets):
            drafts.append((street.line, Street(number, street.community)))
            for player, (line, cards) in sorted(street.deals.items()):
                hole = () if number else self._holes.get(player, ())
                drafts.append((line, Deal(player, cards if len(cards) > 1 else hole + cards)))
                if hole and len(cards) > 1:
                    shows.append((line, Recap(player, (*hole, cards[-1]))))
            drafts += street.play
            # Hands that are turned over after an all-in may be typed whole, whatever the street.
            while number < self._street and isinstance(drafts[-1][1], Show):
                shows.insert(0, drafts.pop())
        self._pay(drafts + shows)
        if self._rake is not None:
            hand.events.append((max(self._rake_line, self._line), StatedPot(None, self._rake)))

    def _pay(self, drafts: Drafts) -> None:
        hand, wins, put_in = self.hand, self._wins, self._wagers.put_in
        rake, uncalled = self._rake or 0, unmatched(put_in)[1]
        if wins and not any(win.amount is not None for win in wins):
            self._share_out(sum(put_in) - uncalled - rake)
        for win in wins:
            # The referee can hold a half against the cards, but no bare name.
            if win.amount is None and not win.half:
                name = hand.seats[win.player].name
                cause = f"the pot does not split evenly: say how much {name} wins"
                finding = MistakeError(win.place, cause).finding(win.line)
                raise UnreadableError(finding.code, finding.line, finding.message)
        hand.records_payouts = bool(wins) and all(win.amount is not None for win in wins)
        for win in wins:
            if hand.records_payouts:
                drafts.append((win.line, Award(win.player, win.amount or 0, win.claim, win.half)))
            else:
                halves = (win.half,) if win.half else ()
                recap = Recap(win.player, won=win.amount, halves=halves, claim=win.claim)
                drafts.append((win.line, recap))
        ledger = Ledger(hand, drafts)
        if hand.records_payouts and uncalled:
            # At a table, a bet that nobody calls is often pushed back with the pot.
            paid = sum(win.amount or 0 for win in wins)
            ledger.return_uncalled(paid_with_winnings=paid + rake == sum(put_in))

    def _share_out(self, pot: Money) -> None:
        """One pot goes to those who are named, if it divides evenly among them."""
        wins, put_in = self._wins, self._wagers.put_in
        has_side_pot = len({put_in[player] for player in self._live}) > 1 and len(self._live) > 2
        is_even = [win.half for win in wins] in (
            [None] * len(wins),
            ["high", "low"],
            ["low", "high"],
        )
        chip = WHOLE if self.hand.currency == CHIPS and len(wins) > 1 else 1
        if is_even and not has_side_pot and not pot % (len(wins) * chip):
            for win in wins:
                win.amount = pot // len(wins)
            message = "no amount is stated, so the pot is taken to go to whoever is said to win"
            self.hand.findings.append(Finding("payout/computed", "note", wins[0].line, message))

    def nets(self) -> dict[str, Money]:
        """Those results that the text settles without a comparison of hands."""
        put_in, seats = self._wagers.put_in, self.hand.seats
        owner, uncalled = unmatched(put_in)
        won = [uncalled * (player == owner) for player in range(len(seats))]
        pot = sum(put_in) - uncalled - (self._rake or 0)
        awards = [event for _, event in self.hand.events if isinstance(event, Award)]
        left_in = [player for player in self._live if player not in self._mucked]
        if not awards and len(left_in) == 1:
            awards = [Award(left_in[0], pot)]
        for award in awards:
            won[award.player] += award.amount
        if awards and (
            sum(award.amount for award in awards) != pot
            or any(award.player not in left_in for award in awards)
        ):
            return {}
        known = (p for p in range(len(seats)) if awards or p not in left_in)
        return {seats[player].name: won[player] - put_in[player] for player in known}
