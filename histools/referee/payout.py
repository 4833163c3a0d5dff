"""Checks that the pot is what went in, and that all of it is accounted for."""

from operator import sub

from histools.core.events import Award, Claim, Event, Muck, Recap, Return, Show, StatedPot
from histools.core.findings import UnreadableError
from histools.core.model import PLAUSIBLE_RAKE_PERCENT, unmatched
from histools.core.money import CHIPS, WHOLE, plain
from histools.referee.result import Replay

_MAY_NAME_A_HAND = (Award, Show, Muck, Recap)


class Ending:
    """What the history states about how the hand ended. Dicts give a line for each player."""

    def __init__(self, replay: Replay, recaps: list[tuple[int, Recap]]) -> None:
        self._won = replay.won = [0] * len(replay.hand.seats)
        self._returned = replay.returned = [0] * len(replay.hand.seats)
        self.turns: dict[int, int] = {}
        self.shown: dict[int, int] = {}
        self.mucked: dict[int, int] = {}
        self.returned: dict[int, int] = {}
        self.paid: dict[int, int] = {}
        self.transfers: list[tuple[int, Award | Return]] = []
        self.recaps = recaps
        # The words for a hand: the line, the player, the street then dealt, and what is said.
        self.claims: list[tuple[int, int, int, Claim]] = []
        self.total: StatedPot | None = None
        # The line of the stated pot, or else the last one.
        self.line = replay.hand.events[-1][0]

    def take(self, line: int, event: Event, street: int) -> None:
        if type(event) is StatedPot:
            self.total, self.line = event, line
        elif type(event) is Return:
            self._returned[event.player] += event.amount
            self.returned[event.player] = line
            self.transfers.append((line, event))
        elif isinstance(event, _MAY_NAME_A_HAND):
            if type(event) is Award:
                self._won[event.player] += event.amount
                self.paid.setdefault(event.player, line)
                self.transfers.append((line, event))
            elif type(event) is not Recap:
                self.turns.setdefault(event.player, line)
                (self.shown if type(event) is Show else self.mucked)[event.player] = line
            if event.claim:
                self.claims.append((line, event.player, street, event.claim))


def return_uncalled(replay: Replay, ending: Ending) -> None:
    """Take what was returned out of ``replay.put_in``."""
    owner, due = unmatched(replay.at_stake)
    returned = replay.returned
    if not replay.hand.records_payouts:
        returned[owner] = due
    if replay.money_sound and (returned[owner] != due or sum(returned) != due):
        replay.money_sound = False
        wrong = next((p for p in ending.returned if p != owner or not due), owner)
        name = replay.name(wrong)
        owed = f"{replay.money(due)} of {replay.name(owner)}'s" if due else "nothing"
        message = f"{name} gets {replay.money(returned[wrong])} back, but {owed} went uncalled"
        line = ending.returned.get(wrong) or min(ending.paid.values(), default=ending.line)
        replay.report("payout/uncalled-bet", line, message)
    if any(returned):
        replay.put_in = list(map(sub, replay.put_in, returned))


def check_totals(replay: Replay, ending: Ending) -> bool:
    """Set the rake. True if the pot, the payouts and the rake agree, so that shares can be too."""
    pot, paid = replay.pot, sum(replay.won)
    stated, rake = (ending.total.pot, ending.total.rake) if ending.total else (None, None)
    replay.rake_inferred = rake is None and replay.hand.records_payouts
    # An earlier fault may have changed what went in; the stated pot is then the better witness.
    believed = pot if stated is None or replay.money_sound else stated
    replay.rake = rake if rake is not None else max(believed - paid, 0) * replay.rake_inferred
    if not replay.hand.records_payouts:
        _check_rake(replay, ending)
        return replay.money_sound

    if replay.hand.may_continue and (paid + replay.rake < pot or not paid):
        raise cut_short(ending)
    balanced = paid + replay.rake == believed
    if stated is not None and stated != pot and replay.money_sound:
        message = f"the pot is stated as {replay.money(stated)}, but {replay.money(pot)} went in"
        replay.report("payout/wrong-pot", ending.line, message)
        if paid + replay.rake == stated:
            return False
    if not balanced and (replay.money_sound or stated is not None):
        rake_words = f" and {replay.money(replay.rake)} raked" if replay.rake else ""
        message = f"{replay.money(paid)} is paid{rake_words} from a pot of {replay.money(believed)}"
        if replay.hand.site == "live" and rake == 0 and paid < believed:
            message += f"; if the house took the rest, add 'Rake {plain(believed - paid)}'"
        alone = len(ending.paid) == 1
        replay.report(
            "payout/unbalanced", min(ending.paid.values()) if alone else ending.line, message
        )
        return False
    if not replay.money_sound:
        message = "the amounts paid are not checked, because of the fault in the amounts put in"
        replay.report_once("payout/unverified", ending.line, message)
        return False
    _check_rake(replay, ending)
    return True


def check_signs(replay: Replay, ending: Ending) -> None:
    """Negative amounts can cancel out, and so pass every sum. Wagers are checked as they come."""
    total = ending.total
    if total and min(total.pot or 0, total.rake or 0, *total.pots) < 0:
        _report_negative(replay, ending.line, "the pot or the rake")
    for line, event in ending.transfers:
        if event.amount < 0:
            what = f"the {replay.money(event.amount)} that {replay.name(event.player)} receives"
            _report_negative(replay, line, what)


def _report_negative(replay: Replay, line: int, what: str) -> None:
    if not any(f.line == line and f.severity == "error" for f in replay.findings):
        replay.report("amount/negative", line, f"{what} is less than nothing")


def cut_short(ending: Ending) -> UnreadableError:
    return UnreadableError("syntax/cut-short", ending.line, "the file ends during the payout")


def _check_rake(replay: Replay, ending: Ending) -> None:
    rake, pot, house = replay.rake, replay.pot, replay.house
    if rake <= 0:
        return
    limits = [] if house.max_rake is None else [house.max_rake]
    if house.max_rake_percent is not None:
        limits.append(int(pot * house.max_rake_percent / 100))
    one_chip = WHOLE if replay.hand.currency == CHIPS else 1
    doubt = ""
    if replay.hand.tournament:
        doubt = " in a tournament"
    elif not limits and (rake - one_chip) * 100 > pot * PLAUSIBLE_RAKE_PERCENT:
        doubt = f", which is over {PLAUSIBLE_RAKE_PERCENT}%"

    if rake > pot:
        replay.report("payout/unbalanced", ending.line, _rake_in_words(replay))
    elif limits and rake > min(limits):
        message = f"{_rake_in_words(replay)}, but {house.name} allows {replay.money(min(limits))}"
        replay.report("payout/excessive-rake", ending.line, message)
    elif replay.rake_inferred:
        message = f"no rake is stated, and the payouts leave {replay.money(rake)} of the pot{doubt}"
        replay.report("payout/inferred-rake", ending.line, message, "warning" if doubt else "note")
    elif doubt:
        message = _rake_in_words(replay) + doubt
        replay.report("payout/excessive-rake", ending.line, message, "warning")


def _rake_in_words(replay: Replay) -> str:
    return f"{replay.money(replay.rake)} of a {replay.money(replay.pot)} pot goes to the house"
