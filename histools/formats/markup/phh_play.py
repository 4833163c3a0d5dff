"""The chips and cards of a PHH hand: its antes, its actions and its payouts."""

import re
from collections import Counter
from decimal import Decimal
from typing import TypeGuard

from histools.core.cards import HIDDEN, parse_typed_cards
from histools.core.events import (
    Act,
    Ante,
    Award,
    Deal,
    Event,
    Muck,
    Recap,
    Return,
    Show,
    StatedPot,
    Street,
)
from histools.core.model import UNKNOWN_STACK, Hand
from histools.core.money import LARGEST, WHOLE, Money, from_number
from histools.formats.assembly.ledger import Draft, Drafts, Ledger, Net
from histools.formats.assembly.street_numbers import streets_from_deals
from histools.formats.assembly.wagers import Wagers
from histools.formats.markup.toml_table import Table
from histools.formats.text.other_games import settle_by_events
from histools.rules.games import FIRST_STREET

# Programs that count in floats write 19.9 as 19.900000000000002.
_FLOAT_NOISE = Decimal("1e-6")
_BET = re.compile(r"\d[\d_]{0,20}(\.\d{1,40})?([eE][-+]?\d\d?)?")


def _money(value: object) -> Money:
    if isinstance(value, Decimal) and value.is_finite() and value.copy_abs() < LARGEST // WHOLE:
        cents = round(value, 2)
        value = cents if abs(value - cents) < _FLOAT_NOISE else value
    return from_number(value)


def amount(table: Table, key: str) -> Money:
    return _money(table.get(key, int, Decimal, required=True))


def stack_of(value: object) -> Money:
    """PHH writes a stack that is not known as infinite."""
    return UNKNOWN_STACK if value == Decimal("inf") else _money(value)


def heads_up_reversed(forced_bets: list[Money]) -> list[Money]:
    """Between two players, PHH lists antes and blinds the other way round."""
    return forced_bets[::-1] if len(forced_bets) == 2 else forced_bets


def read_play(hand: Hand, table: Table) -> None:
    antes = _read_antes(hand, table)
    paid = {ante.player: ante.amount for _, ante in antes}
    drafts: Drafts = []
    for action, span in table.strings("actions"):
        if words := action.partition("#")[0].split():
            draft = _action(hand, words, paid)
            if isinstance(draft, Show) and set(draft.cards) == {HIDDEN}:
                continue  # The player stays in, and turns nothing over.
            drafts.append((table.line, draft))
            if isinstance(draft, Act):
                hand.action_spans.append(span)
    hand.may_stop_early = True
    if not drafts:
        stacks = _finishing_stacks(hand, table)
        hand.cancelled = bool(stacks) and all(hand.seats[p].stack == s for p, s in stacks.items())
        hand.events = [*antes]
        return
    _Payout(hand, table, antes, streets_from_deals(hand, _whole_deals(drafts))).settle()


def _whole_deals(drafts: Drafts) -> Drafts:
    """First cards may come one at a time, and a hand may stop before a player has all three."""
    deals = [draft for _, draft in drafts if isinstance(draft, Deal)]
    if len(deals) < len(drafts):
        return drafts
    held: Counter[int] = Counter()
    for deal in deals:
        held[deal.player] += len(deal.cards)
    line = drafts[-1][0]
    return drafts + [(line, Deal(p, (HIDDEN,) * (3 - n))) for p, n in held.items() if n < 3]


def read_other_nets(hand: Hand, table: Table) -> None:
    """Only the chips are followed, which move alike in every variant."""
    antes = _read_antes(hand, table)
    blinds = table.per_player("blinds_or_straddles", len(hand.seats), required=True)
    # A blind that is posted out of turn is written with a minus sign.
    blinds = [
        _money(Decimal(blind).copy_abs() if type(blind) in (int, Decimal) else blind)
        for blind in blinds
    ]
    paid = {ante.player: ante.amount for _, ante in antes}
    drafts: Drafts = [
        (table.line, Act(player, "bet", min(blind, hand.seats[player].stack - paid.get(player, 0))))
        for player, blind in enumerate(heads_up_reversed(blinds))
    ]
    for action, _ in table.strings("actions"):
        match action.partition("#")[0].split():
            case ["d", "db", *_] | [_, "sd", *_]:
                drafts.append((table.line, Street(FIRST_STREET)))
            case [] | ["d", *_] | [_, "sm", *_]:
                pass
            case words:
                drafts.append((table.line, _action(hand, words, paid)))
    payout = _Payout(hand, table, antes, drafts)
    if payout.is_stated:
        payout.settle()
        settle_by_events(hand, range(len(hand.seats)), payout.rake)


def _read_antes(hand: Hand, table: Table) -> list[tuple[int, Ante]]:
    hand.dead_antes = not table.get("ante_trimming_status", bool)
    due = list(map(_money, table.per_player("antes", len(hand.seats), required=True)))
    if len(set(due)) == 1:
        hand.stakes = hand.stakes._replace(ante=due[0])
    return [
        (table.line, Ante(player, min(ante, hand.seats[player].stack)))
        for player, ante in enumerate(heads_up_reversed(due))
        if ante
    ]


def _action(hand: Hand, words: list[str], antes: dict[int, Money]) -> Draft:
    def player(label: str) -> int:
        if label not in (labels := [f"p{place + 1}" for place in range(len(hand.seats))]):
            raise ValueError(f"'{label}' is not one of the players, p1 to {labels[-1]}")
        return labels.index(label)

    match words:
        case ["d", "dh", label, *cards] if cards:
            return Deal(player(label), parse_typed_cards("".join(cards)))
        case ["d", "db", cards] if len(board := parse_typed_cards(cards)) == 1:
            return Street(FIRST_STREET, board[0])
        case [label, "pb"]:
            left = hand.seats[player(label)].stack - antes.get(player(label), 0)
            return Act(player(label), "bring-in", min(hand.stakes.bring_in or 0, left))
        case [label, "f"]:
            return Act(player(label), "fold")
        case [label, "cc"]:
            return Act(player(label), "call", None)
        case [label, "cbr", total] if _BET.fullmatch(total):
            return Act(player(label), "bet", _money(Decimal(total.replace("_", ""))))
        case [label, "sm"]:
            return Muck(player(label))
        case [label, "sm", "-"]:
            return Show(player(label), ())
        case [label, "sm", *cards]:
            return Show(player(label), parse_typed_cards("".join(cards)))
    raise ValueError(
        f"'{' '.join(words)}' is not a stud action; the forms are 'd dh p1 AsKd2c', "
        "'p1 pb', 'p1 f', 'p1 cc', 'p1 cbr 20' and 'p1 sm AsKd2c...'"
    )


class _Payout:
    """Ends the play with what the hand says was paid, and leaves the whole in ``hand.events``.

    The finishing stacks decide where they tell every winner's result, or else the winnings do.
    Whichever does not decide is passed on, for the referee to compare.
    """

    def __init__(self, hand: Hand, table: Table, antes: list[tuple[int, Ante]], play: Drafts):
        self.hand, self.antes, self.play = hand, antes, play
        self.stacks, self.stacks_line = _finishing_stacks(hand, table), table.line
        self.winnings = list(map(_money, table.per_player("winnings", len(hand.seats))))
        self.winnings_line = table.line
        rake = table.get("_rake", int, Decimal)
        self.rake = None if rake is None else _money(rake)
        self.rake_line = table.line
        out = {draft.player for _, draft in play if _gives_up(draft)}
        self.by_stacks = bool(self.stacks) and len(out | self.stacks.keys()) == len(hand.seats)
        self.is_stated = self.by_stacks or any(self.winnings)

    def settle(self) -> None:
        hand = self.hand
        hand.records_payouts = self.is_stated
        if self.is_stated:
            # A call has no amount. After a short bring-in it may be the short or the full one,
            # and the payouts tell which: the wrong reading leaves losers with odd sums.
            hand.events = min(self._events(full=False), self._events(full=True), key=_oddness)
        else:
            Ledger(hand, [*self.antes, *self.play])

        if not self.by_stacks:
            hand.events += [(self.stacks_line, Recap(p, stack=s)) for p, s in self.stacks.items()]
        elif any(self.winnings):
            hand.events += [(self.winnings_line, recap) for recap in self._restated_winnings()]
        if self.rake is not None:
            hand.events.append((self.rake_line, StatedPot(None, self.rake)))

    def _events(self, *, full: bool) -> list[tuple[int, Event]]:
        hand = self.hand
        # Nobody has to match a dead ante, so it stays out of the ledger, which returns chips.
        dead = self.antes if hand.dead_antes else []
        dead_of = {ante.player: ante.amount for _, ante in dead}
        drafts = _price_calls(hand, [*self.antes, *self.play], full=full)[len(dead) :]
        if self.by_stacks:
            for player, stack in self.stacks.items():
                net = stack - hand.seats[player].stack + dead_of.get(player, 0)
                drafts.append((self.stacks_line, Net(player, net)))
            Ledger(hand, drafts).pay_nets()
        else:
            line = self.winnings_line
            drafts += [(line, Award(p, won)) for p, won in enumerate(self.winnings) if won]
            ledger = Ledger(hand, drafts)
            put_in = sum(ledger.put_in) + sum(dead_of.values())
            ledger.return_uncalled(
                paid_with_winnings=sum(self.winnings) + (self.rake or 0) == put_in
            )
        return [*dead, *hand.events]

    def _restated_winnings(self) -> list[Recap]:
        """Programs differ on whether winnings include an uncalled bet, so either passes."""
        won, returned = [0] * len(self.winnings), [0] * len(self.winnings)
        for _, event in self.hand.events:
            if isinstance(event, Award | Return):
                (won if isinstance(event, Award) else returned)[event.player] += event.amount
        return [
            Recap(player, won=won[player] if said == won[player] + returned[player] else said)
            for player, said in enumerate(self.winnings)
        ]


def _finishing_stacks(hand: Hand, table: Table) -> dict[int, Money]:
    """Those that are known."""
    stacks = dict(enumerate(map(stack_of, table.per_player("finishing_stacks", len(hand.seats)))))
    return {p: end for p, end in stacks.items() if UNKNOWN_STACK not in (end, hand.seats[p].stack)}


def _gives_up(draft: Draft) -> TypeGuard[Act | Muck]:
    return isinstance(draft, Muck) or (isinstance(draft, Act) and draft.verb == "fold")


def _oddness(events: list[tuple[int, Event]]) -> tuple[bool, int]:
    awards = [event.amount for _, event in events if isinstance(event, Award)]
    return min(awards, default=0) < 0, len(awards)


def _price_calls(hand: Hand, drafts: Drafts, *, full: bool) -> Drafts:
    """``full`` has callers pay the whole bring-in, even after a short one."""
    wagers, at_least = Wagers(hand), 0
    priced: Drafts = []
    for line, draft in drafts:
        if isinstance(draft, Act) and draft.amount is None:
            player = draft.player
            owed = max(wagers.high, at_least) - wagers.on_street[player]
            added = max(min(owed, wagers.left(player)), 0)
            draft = Act(player, "call", added) if added else Act(player, "check")
        elif isinstance(draft, Act) and draft.verb == "bring-in" and full:
            at_least = hand.stakes.bring_in or 0
        elif isinstance(draft, Street) or (isinstance(draft, Act) and draft.verb == "bet"):
            at_least = 0
        if isinstance(draft, Event):
            wagers.follow(draft)
        priced.append((line, draft))
    return priced
