"""A typed hand's clauses to its events."""

import re
from collections.abc import Iterable

from histools.core.cards import HIDDEN
from histools.core.events import Act, Muck, Show, StatedPot, TableRecap
from histools.core.findings import Finding
from histools.core.model import Hand
from histools.core.money import Money
from histools.formats.assembly.ledger import Drafts
from histools.formats.live import literals
from histools.formats.live.bets import ACTS, BY_ONE, BY_SEVERAL, Betting
from histools.formats.live.clauses import Clause
from histools.formats.live.names import folded
from histools.formats.live.payouts import Payouts
from histools.formats.live.slips import MistakeError
from histools.formats.live.streets import Streets
from histools.formats.live.subjects import Subjects
from histools.rules.games import FIRST_STREET, LAST_BOARD_STREET

_REPEATABLE = ("checks", "bets", "opens", "calls")
_RESULTS = ("wins", "splits", "beats", "loses")


class Play:
    def __init__(self, hand: Hand, reckoned: dict[str, Money], rake: Money | None) -> None:
        self.hand = hand
        self.betting = Betting(hand, reckoned)
        self.payouts = Payouts(hand, self.betting, rake)
        self.streets = Streets(hand, self.betting)
        self.subjects = Subjects(hand, self.betting, self.streets)
        self._rake_line, self._offset = hand.line, 0
        self._ante_lines = [hand.line] * len(hand.seats)
        self._is_showdown = self._may_repeat_on_the_river = False
        # Who is said to have the card that brings in.
        self._forced: int | None = None
        # The last street that is to go as this one does, and where that was last said.
        self._repeat_until, self._repeated = 0, (0, 0)

    def take(self, line: int, clause: Clause, offset: int, later: Iterable[Clause]) -> None:
        """``offset`` is where the line begins in the hand's text. Raises MistakeError."""
        streets, subjects = self.streets, self.subjects
        streets.line, self._offset = line, offset
        is_ending = clause.kind in (*_RESULTS, "shows", "showdown") and not self._repeat_until
        if self._may_repeat_on_the_river and is_ending:
            self._repeat_until, self._may_repeat_on_the_river = streets.last, False
            self._repeat_street(clause)
        self._may_repeat_on_the_river &= bool(self._repeat_until) or clause.kind == "onward"
        clause = clause._replace(kind=self._meaning(clause))
        kind = clause.kind
        if kind == "street":
            streets.begin(clause.words[0])
            if clause.one("ONWARD"):
                self._go_onward(clause)
        elif kind == "again":
            self._play_as_before(clause)
        elif kind == "on_street":
            self._check_street(clause)
            return
        elif kind == "onward":
            self._go_onward(clause)
        elif kind == "no_low":
            self.payouts.has_no_low = True
        elif kind == "showdown":
            self._is_showdown = True
        elif kind == "community":
            if streets.number < streets.last:
                streets.advance()
            streets.current.community = literals.cards_in(clause)[0]
        elif kind == "rake":
            self.payouts.rake, self._rake_line = literals.rake_in(clause), line
        elif kind == "pot":
            self._add(TableRecap(pot_so_far=literals.amount_in(clause)))
        elif kind in _RESULTS:
            self._take_result(clause)
        elif kind == "turn" or self._is_question(clause):
            self._check_turn(clause)
        elif kind == "checks_and":
            self._check_and(clause)
        elif kind in ACTS:
            self._check_fits(clause)
            if not subjects.has_acted_early(clause):
                streets.begin_if_due(clause)
            self._fill_in_before(clause)
            for player, act in subjects.in_turn(clause, later):
                self._do(player, act)
        elif kind in ("label", "steals"):
            self._note_who_is_low(clause)
        else:
            self._check_fits(clause)
            for player in subjects.of(clause):
                self._do(player, clause)
        if self._repeat_until and self.betting.is_answered:
            self._repeat_street(clause)
        subjects.previous = clause

    def _meaning(self, clause: Clause) -> str:
        """Some words mean one thing at the showdown, and another before it."""
        kind, betting, streets, previous = (
            clause.kind,
            self.betting,
            self.streets,
            self.subjects.previous,
        )
        cards, is_over = literals.cards_in(clause), streets.betting_is_over
        if kind == "likewise":
            if previous is None or previous.kind not in (*BY_SEVERAL, "mucks"):
                raise MistakeError(clause.start, "say what they do, as in 'Bob folds'")
            return previous.kind
        if kind == "mucks":
            return "folds" if self.faces_a_bet(clause) else kind
        if kind == "steals":
            has_bet = betting.actors[-1:] == self.subjects.named(clause)
            return "opens" if len(betting.live) > 1 and not has_bet else kind
        if kind == "half":
            return "wins" if is_over else "label"
        # What 'he had' may be told of the one who has just gone.
        if clause.one("PRONOUN") and kind in ("shows", "deal") and previous:
            return "label" if previous.kind in ("folds", "mucks") or not is_over else kind
        if kind == "shows" and not is_over:
            is_dealt = len(cards) == 1 and streets.number + betting.is_answered <= LAST_BOARD_STREET
            return "deal" if is_dealt else kind if cards else "label"
        is_closed = self._is_showdown or (streets.number == streets.last and betting.actors)
        if kind == "deal" and is_over and is_closed and (len(cards) > 1 or cards == (HIDDEN,)):
            return "shows"
        return kind

    def faces_a_bet(self, clause: Clause) -> bool:
        """Whether all whom it tells of do."""
        round_, named = self.betting.round, map(self.subjects.player, clause.all("PLAYER"))
        players = round_.waiting if clause.one("OTHERS") else [*named]
        return bool(players) and all(p in round_.waiting and round_.owed(p) for p in players)

    def _note_who_is_low(self, clause: Clause) -> None:
        said = " ".join(word.text.lower() for word in clause.all("LEADS", "HALF"))
        if ("hi" if "razz" in (self.hand.game or "") else "lo") in said and clause.one("PLAYER"):
            self._forced = self.subjects.named(clause)[0]

    def _fill_in_before(self, clause: Clause) -> None:
        """An action that goes without saying, as nothing else could have led to this one."""
        betting, is_first = self.betting, self.streets.number == FIRST_STREET
        named = self.subjects.named(clause) if clause.one("PLAYER") else []
        if is_first and not betting.actors and self._forced is not None:
            is_another = clause.one("ROUND_TO", "OTHERS") or named not in ([], [self._forced])
            if is_another and clause.kind not in ("brings_in", "opens", "enters"):
                self._imply(self._forced, "brings_in", clause)
        is_again = bool(clause.one("SEQUEL")) and betting.actors[-1:] == named
        names_street = bool(clause.one("AHEAD")) and not (betting.actors or is_first)
        answers = ("calls", "folds", "raises")[: 2 + is_again]
        is_unopened = len(betting.live) == 2 and len(named) == 1 and not betting.wagers.high
        if (is_again or names_street) and is_unopened and clause.kind in answers:
            if names_street and self.streets.tell_opener and [self.streets.opener()] == named:
                self._do(named[0], clause._replace(kind="checks", words=()))
            self._imply(next(p for p in betting.live if p not in named), "bets", clause)
        elif is_again:
            place = clause.all("SEQUEL")[0].place
            raise MistakeError(place, "what the others do before this is missing")

    def _imply(self, player: int, kind: str, clause: Clause) -> None:
        self._do(player, clause._replace(kind=kind, words=()))
        done = "bet" if kind == "bets" else "brought it in"
        name, street = self.hand.seats[player].name, self.streets.name
        message = f"{name} is taken to have {done} on {street} street"
        self.hand.findings.append(
            Finding("syntax/unknown-line", "note", self.streets.line, message)
        )

    def _do(self, player: int, clause: Clause) -> None:
        kind, cards = clause.kind, literals.cards_in(clause)
        known = tuple(card for card in cards if card != HIDDEN)
        if kind == "hole":
            self.streets.hole(player, cards, clause)
        elif kind == "antes":
            self.betting.ante(player, clause)
            self._ante_lines[player] = self.streets.line
        elif kind == "shows":
            claim = literals.claim_in(clause, self.hand.game)
            self._add(Show(player, cards if known else (), claim))
        elif kind == "mucks":
            self.payouts.mucked.add(player)
            self._add(Muck(player, cards if known else ()))
        elif kind == "deal":
            self.streets.deal(player, cards, clause)
        else:
            if known:
                self.streets.confirm(player, cards, clause)
            self._add(self.betting.act(player, clause))
            self.streets.current.acts.append((player, clause))
            self.hand.action_spans.append((self._offset + clause.start, self._offset + clause.end))

    def _add(self, event: Act | Show | Muck | TableRecap) -> None:
        self.streets.current.play.append((self.streets.line, event))

    def _check_and(self, clause: Clause) -> None:
        """'Ann check-calls' also tells of the check, and of her one opponent's bet."""
        self._check_fits(clause)
        self.streets.begin_if_due(clause)
        (player, *_), betting = (
            self.subjects.named(clause) or self.subjects.waiting(clause),
            self.betting,
        )
        if len(betting.live) == 2 and not betting.wagers.high:
            (other,) = {*betting.live} - {player}
            if player not in betting.actors:
                self._do(player, clause._replace(kind="checks", words=()))
            self._do(other, clause._replace(kind="bets", words=()))
        verb = clause.all("CHECKS_AND")[0].text[len("check-") :].lower()
        kind = next(each for each in ("calls", "folds", "raises") if verb.startswith(each[:4]))
        self._do(player, clause._replace(kind=kind))

    def _take_result(self, clause: Clause) -> None:
        named = self.subjects.named(clause)
        left, previous = self.payouts.contenders, self.subjects.previous
        # Who bets and takes it down, with cards still to come, was not called.
        is_bettor = (
            previous and previous.start == clause.start and previous.kind in (*BY_ONE, "steals")
        )
        if is_bettor and clause.kind == "wins" and self.streets.number < self.streets.last:
            for player, fold in self.subjects.others_fold(clause):
                self._do(player, fold)
        is_all = (others := clause.one("OTHERS")) and "all" in others.text.lower()
        if not named and ((len(left) > 2 and not is_all) or clause.kind != "splits"):
            raise MistakeError(clause.start, "say who wins, as in 'Ann and Bob split the pot'")
        self.payouts.take(self.streets.line, named or left, clause)

    def _go_onward(self, clause: Clause) -> None:
        (word,) = clause.all("ONWARD")
        *earlier, last = self.streets.all_named(word)
        is_span = re.search(r"(?i) (through|to) |-", word.text)
        if earlier and not is_span and earlier != [*range(earlier[0], last)]:
            raise MistakeError(word.place, "say what is done on the streets between those")
        # What is done 'to the river' is done on it too, unless that is told.
        stops_short = not earlier and word.text.lower().endswith("to the river")
        # In 'Ann bets 4th and 5th and Bob calls her down', it is said twice.
        if not self._repeat_until and self._repeated != (self.streets.line, clause.start):
            self._repeat_until = last - stops_short
            self._may_repeat_on_the_river = stops_short

    def _repeat_street(self, clause: Clause) -> None:
        """'All the way' and 'down': each street that is left is played as this one was."""
        acts = [(p, c) for p, c in self.streets.current.acts if p in self.betting.live]
        last, self._repeat_until = self._repeat_until, 0
        self._repeated = self.streets.line, clause.start
        # In 'Ann bets 4th and 5th, Bob calls 4th and folds 5th', each street is told after all.
        ahead = clause.one("AHEAD") if clause.kind in ACTS else None
        if ahead and self.streets.all_named(ahead) == [self.streets.number]:
            return
        if self.streets.number == FIRST_STREET or any(c.kind not in _REPEATABLE for _, c in acts):
            raise MistakeError(clause.start, "say what is done on each street that follows")
        while self.streets.number < last and self.betting.can_go_on:
            self.streets.advance()
            for player, act in acts:
                self._do(player, act._replace(words=()))

    def _play_as_before(self, clause: Clause) -> None:
        """'5th: the same'."""
        acts = self.streets.earlier_acts
        is_plain = acts and all(act.kind in _REPEATABLE for _, act in acts)
        if self.betting.actors or self.streets.number == FIRST_STREET + 1 or not is_plain:
            raise MistakeError(clause.start, "say what is done on this street")
        for player, act in acts:
            self._do(player, clause._replace(kind=act.kind))

    def _is_question(self, clause: Clause) -> bool:
        """'Ann?' is a card that was missed, unless Ann has hers and the betting is still open."""
        if clause.kind != "deal" or [word.text for word in clause.all("CARDS")] != ["?"]:
            return False
        betting = self.betting
        has_card = self.subjects.player(clause.words[0]) in self.streets.current.deals
        return betting.can_go_on and not betting.is_answered and (has_card or bool(betting.actors))

    def _check_turn(self, clause: Clause) -> None:
        self.streets.begin_if_due(clause)
        player = self.subjects.player(clause.words[0])
        if self.betting.actors and (due := self.subjects.waiting(clause)[0]) != player:
            cause = f"it is {self.hand.seats[due].name}'s turn. Is an action missing?"
            raise MistakeError(clause.start, cause)

    def _check_street(self, clause: Clause) -> None:
        """A street that follows an action is its own. With no stop typed, it may be the next."""
        (word,) = clause.all("ON_STREET")
        number, previous = self.streets.named(word), self.subjects.previous
        is_after_act = previous and previous.kind in ACTS and previous.start == clause.start
        is_next = number == self.streets.number + 1 and len(self.betting.live) > 1
        if is_next and not (is_after_act and word.text.lower().startswith("on")):
            self.streets.begin(word)
        elif number != self.streets.number and is_after_act:
            cause = f"this is {self.streets.name} street. Say what is done on each up to that one."
            raise MistakeError(word.place, cause)

    def _check_fits(self, clause: Clause) -> None:
        if (wins := self.payouts.wins) and clause.kind in (*ACTS, "deal"):
            if clause.kind == "folds" and self.subjects.early:
                return
            cause = f"the pot was won on line {wins[0].line}. Is a line 'Hand ...' missing?"
            raise MistakeError(clause.start, cause)
        players = clause.all("PLAYER")
        if len({folded(player.text) for player in players}) > 1 and (
            clause.kind in BY_ONE or clause.one("CARDS", "bracket")
        ):
            raise MistakeError(clause.start, f"what {players[0].text} does or has is missing")

    def _show_the_winners_hand(self) -> None:
        """In 'Ann wins with a flush against Bob's kings', she has shown too."""
        shown = {event.player for _, event in self.streets.current.play if isinstance(event, Show)}
        for win in self.payouts.wins:
            if shown and win.claim and win.player not in shown:
                self._add(Show(win.player, (), win.claim))
                shown.add(win.player)

    def finish(self) -> None:
        self._show_the_winners_hand()
        antes = zip(self._ante_lines, self.betting.antes, strict=True)
        drafts: Drafts = [(line, ante) for line, ante in antes if ante.amount]
        self.payouts.pay(drafts + self.streets.drafts())
        if (rake := self.payouts.rake) is not None:
            line = max(self._rake_line, self.streets.line)
            self.hand.events.append((line, StatedPot(None, rake)))
