"""What each player won or lost in a game that is not stud. Only the chips are followed."""

from collections import Counter
from collections.abc import Iterable
from itertools import takewhile
from typing import Literal, NamedTuple

from histools.core.cards import HIDDEN
from histools.core.events import Act, Ante, Award, Deal, Return, StatedPot, Street
from histools.core.model import PLAUSIBLE_RAKE_PERCENT, Hand, unmatched
from histools.core.money import Money, parse_money
from histools.formats.assembly.ledger import Drafts, Net, Put
from histools.formats.assembly.wagers import Wagers
from histools.formats.text.names import PLAYER_OF
from histools.rules.games import FIRST_STREET


class Blind(NamedTuple):
    """``kind`` tells how much of it counts towards the player's wager."""

    player: int
    amount: Money
    kind: Literal["small", "live", "dead", "both"]

    def live(self, high: Money) -> Money:
        # A small blind that follows another blind makes up for one that was missed.
        small = 0 if high else self.amount
        parts = {"small": small, "live": self.amount, "dead": 0, "both": min(self.amount, high)}
        return parts[self.kind]


class HouseMoney(NamedTuple):
    """What the house adds to the pot, keeps of it besides the rake, or pays a player directly."""

    added: Money = 0
    kept: Money = 0
    paid: Money = 0
    player: int = 0


class OtherGames:
    """The statements of the grammars' ``other`` rule."""

    def next_round(self, *_: str) -> Street:
        return Street(FIRST_STREET)

    def small_blind(self, player: str, amount: str) -> Blind:
        return Blind(PLAYER_OF[player], parse_money(amount), "small")

    def live_blind(self, player: str, amount: str) -> Blind:
        return Blind(PLAYER_OF[player], parse_money(amount), "live")

    def dead_blind(self, player: str, amount: str) -> Blind:
        return Blind(PLAYER_OF[player], parse_money(amount), "dead")

    def both_blinds(self, player: str, amount: str) -> Blind:
        return Blind(PLAYER_OF[player], parse_money(amount), "both")

    def added_to_pot(self, amount: str) -> HouseMoney:
        return HouseMoney(added=parse_money(amount))

    def cash_out(self, player: str, amount: str) -> HouseMoney:
        return HouseMoney(paid=parse_money(amount), player=PLAYER_OF[player])

    def pot_not_awarded(self, amount: str) -> HouseMoney:
        return HouseMoney(kept=parse_money(amount))


def hero(drafts: Drafts) -> int | None:
    """The one player with the most cards in sight when the betting begins."""
    seen: Counter[int] = Counter()
    for _, draft in takewhile(lambda located: not isinstance(located[1], Act | Put), drafts):
        if type(draft) is Deal:
            seen[draft.player] += len(draft.cards) - draft.cards.count(HIDDEN)
    most = [player for player, count in seen.items() if count == max(seen.values()) > 1]
    return most[0] if len(most) == 1 else None


def counted_nets(hand: Hand, drafts: Drafts) -> dict[int, Money]:
    """Each dealt player's result, or nothing unless the stacks, bets and payouts all agree."""
    statements: list[object] = [draft for _, draft in drafts]
    put_in = _put_in(hand, statements)
    is_covered = all(0 <= put <= seat.stack for put, seat in zip(put_in, hand.seats, strict=True))
    return _balanced_nets(hand, statements, put_in) if is_covered else {}


def _balanced_nets(hand: Hand, statements: list[object], put_in: list[Money]) -> dict[int, Money]:
    totals = [s for s in statements if type(s) is StatedPot]
    house = [s for s in statements if isinstance(s, HouseMoney)]
    if len(totals) != 1:
        return {}
    won = [0] * len(hand.seats)
    for statement in statements:
        if type(statement) is Return:
            put_in[statement.player] -= statement.amount
        elif type(statement) is Award:
            won[statement.player] += statement.amount
    pot = sum(put_in) + sum(money.added for money in house)
    paid_out = sum(won) + sum(money.kept for money in house)
    stated, rake = totals[0].pot, totals[0].rake
    if rake is None:
        # It is what the payouts leave, if that is a usual part of the pot.
        usual = 0 if hand.tournament else pot * PLAUSIBLE_RAKE_PERCENT // 100 + 1
        rake = min(pot - paid_out, usual)
    owner, uncalled = unmatched(put_in)
    # Old histories leave an uncalled bet out of the pot without a word.
    excess = pot - paid_out - rake
    if excess not in (0, uncalled) or stated not in (None, paid_out + rake) or min(rake, *won) < 0:
        return {}
    put_in[owner] -= excess
    for money in house:
        won[money.player] += money.paid
    return {p: won[p] - put_in[p] for p in _dealt(statements, put_in, won)}


def settle_by_events(hand: Hand, seated: Iterable[int], rake: Money | None = None) -> None:
    """Put the nets in the place of the hand's events. ``seated`` are dealt in, if idle or not."""
    statements: list[object] = [e for _, e in hand.events if type(e) is not StatedPot]
    statements += [StatedPot(None, rake), *(Deal(player, ()) for player in seated)]
    hand.events, hand.other_nets = [], _balanced_nets(hand, statements, _put_in(hand, statements))


def stated_nets(hand: Hand, drafts: Drafts) -> dict[int, Money]:
    """The results that a summary states, if they and the rake add up to nothing."""
    statements: list[object] = [draft for _, draft in drafts]
    nets = [0] * len(hand.seats)
    rake = sum(s.rake or 0 for s in statements if type(s) is StatedPot)
    results = [s for s in statements if type(s) is Net]
    for result in results:
        nets[result.player] = result.amount
    if not results or sum(nets) + rake or rake < 0:
        return {}
    return {p: nets[p] for p in _dealt(statements, nets)}


def _put_in(hand: Hand, statements: list[object]) -> list[Money]:
    wagers, has_acted = Wagers(hand), False
    for statement in statements:
        if type(statement) is Act:
            wagers.follow(statement)
            has_acted = True
        elif type(statement) is Put:
            wagers.follow(Act(statement.player, "call", statement.amount))
        # The blinds belong to the round that begins after them.
        elif type(statement) is Ante or (type(statement) is Street and has_acted):
            wagers.follow(statement)
        elif isinstance(statement, Blind):
            live = statement.live(wagers.high)
            wagers.follow(Act(statement.player, "call", live))
            wagers.follow(Ante(statement.player, statement.amount - live))
    return wagers.put_in


def _dealt(statements: list[object], *amounts: list[Money]) -> list[int]:
    players = {s.player for s in statements if isinstance(s, Act | Deal)}
    return sorted(players.union(p for each in amounts for p, amount in enumerate(each) if amount))
