"""Who is said to win a typed hand, and what that leaves each player."""

from dataclasses import dataclass, replace
from typing import NoReturn

from histools.core.events import Award, Claim, Half, Recap
from histools.core.findings import Finding, UnreadableError
from histools.core.model import Hand, unmatched
from histools.core.money import CHIPS, WHOLE, Money
from histools.formats.assembly.ledger import Drafts, Ledger
from histools.formats.live import literals
from histools.formats.live.bets import Betting
from histools.formats.live.clauses import Clause
from histools.formats.live.slips import MistakeError
from histools.rules.games import GAMES


@dataclass
class _Win:
    line: int
    player: int
    amount: Money | None
    half: Half | None
    claim: Claim | None
    place: int
    is_split: bool = False


class Payouts:
    def __init__(self, hand: Hand, betting: Betting, rake: Money | None) -> None:
        self._hand, self._betting, self.rake = hand, betting, rake
        self.wins: list[_Win] = []
        self.mucked: set[int] = set()
        self.has_no_low = False
        # Whose hand is said to beat another, and whose to lose. A stated winner overrules these.
        self._best: list[_Win] = []
        self._beaten: dict[int, _Win] = {}

    def take(self, line: int, players: list[int], clause: Clause) -> None:
        amounts = clause.all("AMOUNT")
        halves: set[Half] = {
            "high" if "hi" in w.text.lower() else "low" for w in clause.all("HALF")
        }
        half = halves.pop() if len(halves) == 1 else None
        won = sum(map(literals.amount, amounts)) if amounts else None
        if len(players) > 1 and won is not None and not clause.one("EACH"):
            if clause.kind != "splits" or won % len(players):
                raise MistakeError(amounts[0].place, "say what each gets, as in 'win 20 each'")
            won //= len(players)
        claim = literals.claim_in(clause, self._hand.game)
        for player in players:
            win = _Win(line, player, won, half, claim, clause.start, clause.kind == "splits")
            if clause.kind == "beats":
                self._best.append(win)
            elif clause.kind == "loses":
                self._beaten[player] = win
            else:
                self._add(win)

    @property
    def contenders(self) -> list[int]:
        return [p for p in self._betting.live if p not in self.mucked and p not in self._beaten]

    def _add(self, win: _Win) -> None:
        """'Ann wins. Ann takes 13' is one win, told twice."""
        for earlier in (each for each in self.wins if each.player == win.player):
            if None in (earlier.amount, win.amount) and None in (earlier.half, win.half):
                earlier.amount = win.amount if earlier.amount is None else earlier.amount
                earlier.half, earlier.claim = earlier.half or win.half, earlier.claim or win.claim
                return
        self.wins.append(win)

    def _complete(self) -> None:
        """Fill in the winners whom the words leave no doubt of."""
        wins, left = self.wins, self.contenders
        if self.has_no_low and [(win.half, win.amount) for win in wins] == [("high", None)]:
            wins[0].half = None
        if len(wins) == 1 and wins[0].is_split:
            (only,) = wins
            if len(left) != 2 or only.amount is not None:
                self._refuse(only, "say who gets what, as in 'Ann and Bob split the pot'")
            wins += [replace(only, player=p, claim=None) for p in left if p != only.player]
        elif not wins and len(GAMES[self._hand.game or "stud"].rankings) == 1:
            if len({win.player for win in self._best}) == 1 and len(left) <= 2:
                wins += self._best[:1]
            elif self._beaten and len(left) == 1:
                wins.append(replace(next(iter(self._beaten.values())), player=left[0]))

    def _refuse(self, win: _Win, cause: str) -> NoReturn:
        finding = MistakeError(win.place, cause).finding(win.line)
        raise UnreadableError(finding.code, finding.line, finding.message)

    def pay(self, drafts: Drafts) -> None:
        self._complete()
        hand, wins, put_in = self._hand, self.wins, self._betting.wagers.put_in
        rake, uncalled = self.rake or 0, unmatched(self._matchable())[1]
        if wins and not any(win.amount is not None for win in wins):
            self._share_out(sum(put_in) - uncalled - rake)
        for win in wins:
            # The referee can hold a half against the cards, but no bare name.
            if win.amount is None and not win.half:
                name = hand.seats[win.player].name
                self._refuse(win, f"the pot does not split evenly: say how much {name} wins")
        hand.records_payouts = bool(wins) and all(win.amount is not None for win in wins)
        hand.may_stop_early = not hand.records_payouts
        for win in wins:
            if hand.records_payouts:
                drafts.append((win.line, Award(win.player, win.amount or 0, win.claim, win.half)))
            else:
                halves = (win.half,) if win.half else ()
                recap = Recap(win.player, won=win.amount, halves=halves, claim=win.claim)
                drafts.append((win.line, recap))
        ledger = Ledger(hand, drafts)
        ledger.put_in = self._matchable()
        if hand.records_payouts and uncalled:
            # At a table, a bet that nobody calls is often pushed back with the pot.
            paid = sum(win.amount or 0 for win in wins)
            ledger.return_uncalled(paid_with_winnings=paid + rake == sum(put_in))

    def _matchable(self) -> list[Money]:
        """What each has put in, but for one player's ante for the table, which is dead money."""
        wagers = self._betting.wagers
        if sum(map(bool, wagers.antes)) != 1:
            return wagers.put_in
        return [put_in - ante for put_in, ante in zip(wagers.put_in, wagers.antes, strict=True)]

    def _share_out(self, pot: Money) -> None:
        """One pot goes to those who are named, if it divides evenly among them."""
        wins, put_in = self.wins, self._matchable()
        has_side_pot = (
            len({put_in[player] for player in self._betting.live}) > 1
            and len(self._betting.live) > 2
        )
        is_even = [win.half for win in wins] in (
            [None] * len(wins),
            ["high", "low"],
            ["low", "high"],
        )
        are_whole = self._hand.currency == CHIPS and not any(each % WHOLE for each in put_in)
        chip = WHOLE if are_whole and len(wins) > 1 else 1
        if is_even and not has_side_pot and not pot % (len(wins) * chip):
            for win in wins:
                win.amount = pot // len(wins)
            message = "no amount is stated, so the pot is taken to go to whoever is said to win"
            self._hand.findings.append(Finding("payout/computed", "note", wins[0].line, message))

    def nets(self) -> dict[str, Money]:
        """Those results that the text settles without a comparison of hands."""
        put_in, seats = self._betting.wagers.put_in, self._hand.seats
        owner, uncalled = unmatched(self._matchable())
        won = [uncalled * (player == owner) for player in range(len(seats))]
        pot = sum(put_in) - uncalled - (self.rake or 0)
        awards = [event for _, event in self._hand.events if isinstance(event, Award)]
        left_in = [player for player in self._betting.live if player not in self.mucked]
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
