"""The Winning Poker Network names an uncontested winner only in the summary."""

from dataclasses import replace

from histools.core.events import Act, Award, Recap, TableRecap
from histools.core.model import Hand
from histools.formats.assembly.checks import cut_short
from histools.formats.assembly.ledger import Drafts, Ledger, Put, paid_in_summary
from histools.formats.text import headers
from histools.formats.text.reader import TextReader


class Winning(TextReader):
    grammar_name = "winning"

    def header(self, hand: Hand, hand_id: str, event: str, number: str, *rest: str) -> None:
        game, limit, level, small, big, ante, date, clock, zone = rest
        hand.hand_id = hand_id
        if number:
            headers.set_tournament(hand, number, event, level)
        # Hands are listed by seat, not as they were turned over.
        hand.records_show_order = False
        headers.set_game(hand, f"{game} {limit}")
        headers.set_stakes(hand, small, big, ante)
        headers.set_time(hand, date, clock, zone)

    def table(self, hand: Hand, name: str, size: str = "", funds: str = "") -> None:
        super().table(hand, name.removeprefix("Table "), size)

    def finish(self, hand: Hand, drafts: Drafts) -> None:
        drafts = paid_in_summary(drafts)
        if not any(isinstance(draft, Award) for _, draft in drafts):
            raise cut_short(hand.last_line, "the summary stops before it names the winner")
        ledger = Ledger(hand, _add_up_pots(_excuse_bring_in(drafts)))
        ledger.return_uncalled(paid_with_winnings=True, counted_in_pot=True)


def _excuse_bring_in(drafts: Drafts) -> Drafts:
    """A player who brings in and then folds is said not to have bet."""
    wagers = [d for _, d in drafts if isinstance(d, Act | Put) and d.amount]
    forced = {w.player for w in wagers} - {w.player for w in wagers if w.verb != "bring-in"}
    return [
        (line, replace(d, wagered=None) if isinstance(d, Recap) and d.player in forced else d)
        for line, d in drafts
    ]


def _add_up_pots(drafts: Drafts) -> Drafts:
    """The pot so far is given as a line for the main pot, and one for each side pot."""
    result: Drafts = []
    for line, draft in drafts:
        before = result[-1][1] if result else None
        if isinstance(draft, TableRecap) and isinstance(before, TableRecap) and before.pot_so_far:
            pot = before.pot_so_far + (draft.pot_so_far or 0)
            result[-1] = (result[-1][0], TableRecap(pot))
        else:
            result.append((line, draft))
    return result


read = Winning().read
