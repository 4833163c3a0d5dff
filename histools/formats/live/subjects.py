"""Whom a clause is about, and in which order they act.

Players who are told of together act in their turns, wherever in the street's words they stand. In
'Bob brings in, Ann completes and the others fold', those between the two have folded first.
"""

from collections.abc import Iterable, Iterator
from itertools import islice

from histools.core.model import Hand
from histools.formats.live import literals
from histools.formats.live.bets import ACTS, Betting
from histools.formats.live.clauses import Clause, Word
from histools.formats.live.names import folded
from histools.formats.live.slips import MistakeError, not_seated
from histools.formats.live.streets import Streets
from histools.rules.games import FIRST_STREET

_PASSIVE = ("folds", "calls", "checks")
_MOST_AHEAD = 30


class Subjects:
    def __init__(self, hand: Hand, betting: Betting, streets: Streets) -> None:
        self.hand, self.betting, self._streets = hand, betting, streets
        self.previous: Clause | None = None
        # What players have done on this street before the words for it came up, or without any.
        self.early: dict[int, str] = {}
        self._street = streets.number
        # In 'all fold except Ann', those who come after her.
        self._after_exception: list[int] = []

    def in_turn(self, clause: Clause, later: Iterable[Clause]) -> Iterator[tuple[int, Clause]]:
        """Who does what for this action. Each must be done before the next is asked for."""
        round_, is_only = self.betting.round, bool(clause.one("ONLY"))
        players = self._yet_to_act(clause)
        if clause.one("OTHERS") and clause.kind == "folds":
            # In 'the others fold and Ann calls', she is not among them.
            later = list(islice(later, _MOST_AHEAD))
            spared = {p for each in later[:1] if each.kind in _PASSIVE for p in self._seats(each)}
            players = [player for player in players if player not in spared]
        for player in players:
            waiting = round_.waiting[:] if self.betting.actors else []
            for skipped in waiting[: waiting.index(player)] if player in waiting else ():
                later = list(islice(later, _MOST_AHEAD))
                told = _told_later(self.hand.seats[skipped].name, clause, later)
                if not (is_only or told):
                    break
                yield self._unsaid(skipped, clause, "folds" if is_only or not told else told.kind)
            yield player, clause
        if is_only:
            yield from self.others_fold(clause)

    def has_acted_early(self, clause: Clause) -> bool:
        is_this_street = self._street == self._streets.number
        return is_this_street and any(self.early.get(p) == clause.kind for p in self._seats(clause))

    def others_fold(self, clause: Clause) -> Iterator[tuple[int, Clause]]:
        return (self._unsaid(player, clause, "folds") for player in self.betting.round.waiting[:])

    def _unsaid(self, player: int, clause: Clause, kind: str) -> tuple[int, Clause]:
        self.early[player], self._street = kind, self._streets.number
        return player, clause._replace(kind=kind, words=())

    def _yet_to_act(self, clause: Clause) -> list[int]:
        if self._street != self._streets.number:
            self.early = {}
        waiting = self.betting.round.waiting
        had_turn = {player for player, kind in self.early.items() if kind == clause.kind}
        is_rest = bool(clause.one("OTHERS", "ALL_FOLD")) and not clause.one("PLAYER")
        players = [] if is_rest and had_turn and not waiting else self.of(clause)
        for player in had_turn if is_rest else had_turn.intersection(players):
            del self.early[player]
        players = [player for player in players if is_rest or player not in had_turn]
        is_due = bool(self.betting.actors) and {*players} <= {*waiting}
        return sorted(players, key=waiting.index) if is_due else players

    def of(self, clause: Clause) -> list[int]:
        named = self.named(clause)
        if clause.one("ROUND_TO"):
            waiting = self.waiting(clause)
            if named[0] not in waiting:
                name = self.hand.seats[named[0]].name
                raise MistakeError(clause.start, f"{name} has no turn to come")
            self._after_exception = waiting[waiting.index(named[0]) + 1 :]
            return waiting[: waiting.index(named[0])]
        if clause.one("BARE_ACTION") and not self.betting.actors:
            if self._streets.number == FIRST_STREET or not self._streets.tell_opener:
                raise MistakeError(clause.start, "name who acts first, as in 'Ann bets, call'")
            return [self._streets.opener()]
        if word := clause.one("IS_CALLED", "BARE_ACTION", "CALLERS"):
            waiting = self.waiting(clause)
            if len(waiting) != (literals.count_in(word) if word.kind == "CALLERS" else 1):
                raise MistakeError(clause.start, "that could be several players. Give the name.")
            return waiting
        if clause.one("EXCEPT"):
            return self._after_exception
        if checks := clause.one("ALL_CHECK", "JUST_CHECKED"):
            waiting, typed = self.waiting(clause), checks.text.lower().count("check")
            return waiting[:typed] if typed > 1 else waiting
        if clause.one("OTHERS", "ALL_FOLD"):
            return self.waiting(clause) if clause.kind in ACTS else self.betting.live[:]
        return named

    def named(self, clause: Clause) -> list[int]:
        if word := clause.one("PRONOUN"):
            return [self._meant_by(word, clause)]
        return self._seats(clause)

    def _seats(self, clause: Clause) -> list[int]:
        return list(dict.fromkeys(map(self.player, clause.all("PLAYER"))))

    def _meant_by(self, pronoun: Word, clause: Clause) -> int:
        """'He' is read only where it can be nobody else."""
        betting, seats = self.betting, self.hand.seats
        left = [p for p in betting.live if folded(seats[p].name) not in ("me", "i")]
        if len(left) == 1:
            return left[0]
        told, is_lone_card = self.previous, len(self._streets.current.deals) == 1
        is_about_one = told and (
            told.kind in ("label", "wins")
            or told.one("ROUND_TO")
            or (told.kind == "deal" and is_lone_card)
        )
        if told and is_about_one and len(told.all("PLAYER")) == 1:
            return self.named(told)[0]
        is_answer = clause.kind in ACTS and betting.actors and len(betting.live) == 2
        if is_answer and betting.round.waiting:
            return betting.round.waiting[0]
        raise MistakeError(pronoun.place, f"'{pronoun.text}' could be several. Give the name.")

    def player(self, word: Word) -> int:
        names = [folded(seat.name) for seat in self.hand.seats]
        if folded(word.text) not in names:
            cause = not_seated(word.text, word.place, ()).cause.partition(".")[0]
            advice = f"After sitting out, write '{word.text} is back'."
            raise MistakeError(word.place, f"{cause} for this hand. {advice}")
        return names.index(folded(word.text))

    def waiting(self, clause: Clause) -> list[int]:
        """Those who have yet to act, in turn."""
        round_ = self.betting.round
        if not self.betting.actors:
            if self._streets.number == FIRST_STREET or clause.kind != "checks":
                cause = "name who acts first, as in 'Ann bets, the others fold'"
                raise MistakeError(clause.start, cause)
            round_.start_at(self._streets.opener())
        if not round_.waiting:
            cause = "nobody is left to act on this street. Is the next one missing?"
            raise MistakeError(clause.start, cause)
        return round_.waiting[:]


def _is_group(clause: Clause) -> bool:
    return len(clause.all("PLAYER")) > 1 or bool(clause.one("OTHERS", "ALL_FOLD", "ONLY"))


def _told_later(name: str, clause: Clause, later: Iterable[Clause]) -> Clause | None:
    """The clause with the action of a player whose turn comes before ``clause`` is done.

    None if neither is of a group, since then the order is as typed, and for the referee to judge.
    """
    is_same_price = clause.kind in _PASSIVE
    for each in later:
        is_named = folded(name) in (folded(word.text) for word in each.all("PLAYER"))
        if each.kind == "folds" and each.one("EXCEPT") and each.one("ROUND_TO"):
            return None if is_named else each
        if each.kind in ("street", "deal", "wins", "shows") or each.one("ROUND_TO", "EXCEPT"):
            return None
        if each.one("ONLY") and not is_named:
            return each._replace(kind="folds")
        if is_named or each.one("OTHERS", "ALL_FOLD"):
            fits = each.kind == "folds" or (each.kind in _PASSIVE and is_same_price)
            return each if fits and (_is_group(each) or _is_group(clause)) else None
        is_same_price &= each.kind in _PASSIVE
    return None
