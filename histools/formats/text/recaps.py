"""The lines that say again what the play has said. The referee holds the two together."""

import re
from dataclasses import replace

from histools.core.cards import parse_cards
from histools.core.events import Half, Opens, Outcome, Recap, TableRecap
from histools.core.money import Money, parse_money
from histools.formats.assembly.ledger import Net
from histools.formats.text import headers
from histools.formats.text.hand_words import read_claim
from histools.formats.text.names import PLAYER_OF
from histools.formats.text.statements import Several, Statements, street_number

_FOLDED_ON = re.compile(r"on (?:the )?(\d(?=[a-z]{2} st)|river|\w+(?= street))", re.IGNORECASE)
_NO_BET = re.compile(r"did(?:n.t| not) bet")

# Bovada and Absolute list all of a player's cards, and after a dash the five that play.
_CARDS = r"\w\w\w?(?: \w\w\w?){1,6}"
_HIGH = re.compile(rf"(?:with ([^\[]{{0,80}}))?\[({_CARDS}) *(?:-([^\[\]]{{0,40}}))?\]")
_LOW_FIVE = re.compile(rf"\[(?:({_CARDS})-)?([^\[\]]{{14,40}})\] *$")
_PRIVATE_OR_BOARD = re.compile(r"[PB]:")
_OUTCOMES: dict[Outcome, re.Pattern[str]] = {
    "lost": re.compile(r"\blos[et]\b"),
    "won": re.compile(r"\bwon\b"),
    "showed": re.compile(r"\b[Ss]howed\b"),
    "mucked": re.compile(r"Mucked|Does not show"),
}
_HALVES: dict[Half, re.Pattern[str]] = {
    "high": re.compile(r"\bHI[: ]\(?[^\w\s\[]?\d"),
    "low": re.compile(r"\bLOW?[: ]\(?[^\w\s\[]?\d"),
}


class Recaps(Statements):
    def recap_seat(self, seat: str, player: str) -> Recap:
        return Recap(PLAYER_OF[player], seat=headers.count(seat))

    def recap_folded(self, seat: str, player: str, words: str) -> Recap:
        return folded(PLAYER_OF[player], headers.count(seat), words)

    def recap_won(self, seat: str, player: str, won: str, mucked: str = "") -> Recap:
        outcomes: tuple[Outcome, ...] = ("mucked",) if mucked else ()
        number = headers.count(seat)
        return Recap(PLAYER_OF[player], won=parse_money(won), seat=number, outcomes=outcomes)

    def recap_showed(
        self, seat: str, player: str, cards: str, won: str, lost: str, words: str
    ) -> Recap:
        return Recap(
            PLAYER_OF[player],
            parse_cards(cards),
            parse_money(won) if won else None,
            seat=headers.count(seat),
            outcomes=("showed", "lost") if lost else ("showed",),
            claim=read_claim(words) if words else None,
        )

    def recap_shown_fold(self, seat: str, player: str, cards: str, words: str) -> Recap:
        return replace(self.recap_folded(seat, player, words), cards=parse_cards(cards))

    def recap_mucked(self, seat: str, player: str, cards: str = "", words: str = "") -> Recap:
        return Recap(
            PLAYER_OF[player],
            parse_cards(cards),
            seat=headers.count(seat),
            outcomes=("mucked",),
            claim=read_claim(words) if words else None,
        )

    def recap_words(self, player: str, words: str) -> Recap:
        return Recap(PLAYER_OF[player], claim=read_claim(words))

    def fold_showing(self, player: str, cards: str) -> Several:
        return Several([self.fold(player), Recap(PLAYER_OF[player], parse_cards(cards))])

    def net(
        self, seat: str, player: str, stack: str, net: str, cards: str = "", words: str = ""
    ) -> Several:
        result = Net(PLAYER_OF[player], parse_money(net or "0"), parse_cards(cards))
        recap = self.recap_seat(seat, player)
        return Several([result, replace(recap, stack=parse_money(stack), claim=read_claim(words))])

    def does_not_show(self, player: str) -> Recap:
        return Recap(PLAYER_OF[player], outcomes=("mucked",))

    def opens(self, player: str, words: str = "", cards: str = "") -> Opens:
        card = next(iter(parse_cards(cards)), None)
        return Opens(PLAYER_OF[player], card, "high" in words if words else None)

    def board(self, cards: str) -> TableRecap:
        return TableRecap(board=parse_cards(cards))

    def no_low(self) -> TableRecap:
        return TableRecap(no_low=True)

    def open_pair(self) -> TableRecap:
        return TableRecap(open_pair=True)

    def pot_so_far(self, *parts: str) -> TableRecap:
        return TableRecap(pot_so_far=sum(map(parse_money, parts)))


def folded(player: int, seat: int | None, words: str) -> Recap:
    """Read the likes of ``folded on the 3rd Street (didn't bet)``."""
    street = _FOLDED_ON.search(words)
    return Recap(
        player,
        seat=seat,
        outcomes=() if street else ("folded",),
        folded_on=street_number(street[1]) if street else None,
        wagered=False if _NO_BET.search(words) else None,
    )


def with_best_five(player: int, seat: int | None, words: str, won: Money | None) -> Recap:
    """Read the likes of ``lost with One pair [Kh Kd 2c 7h Qs 4d Tc-Kh Kd Qs Tc 7h]``."""
    if "Folded" in words:
        return folded(player, seat, words)
    outcomes = tuple(outcome for outcome, said in _OUTCOMES.items() if said.search(words))
    halves = tuple(half for half, said in _HALVES.items() if said.search(words))
    recap = Recap(player, won=won, seat=seat, outcomes=outcomes, halves=halves)
    words = _PRIVATE_OR_BOARD.sub("", words)
    high = _HIGH.search(words)
    if high is None:
        return replace(recap, claim=read_claim(words.partition("with ")[2]))
    cards, phrase = parse_cards(high[2]), f"{high[1] or ''} [{high[3] or ''}]"
    if low := _LOW_FIVE.search(words, high.end()):
        phrase += f" LO [{low[2]}]"
        # All the cards may be listed again, and one that is new there is one too many.
        cards += tuple(card for card in parse_cards(low[1] or "") if card not in cards)
    return replace(recap, cards=cards, claim=read_claim(phrase))
