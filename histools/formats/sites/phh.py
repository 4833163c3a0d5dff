"""PHH, the open TOML format (phh.readthedocs.io). Fields that begin with ``_`` are extensions."""

import re
import tomllib
from datetime import datetime, time
from decimal import Decimal
from hashlib import blake2b
from typing import Any

from histools.cards import HIDDEN, parse_typed_cards
from histools.formats import headers
from histools.formats.checks import bad_line, check_seats, check_size, cut_short
from histools.formats.ledger import Draft, Drafts, Ledger, Net
from histools.formats.splitting import Piece
from histools.formats.street_numbering import count_streets, streets_from_deals
from histools.formats.wagers import Wagers
from histools.model import (
    Act,
    Ante,
    Award,
    Deal,
    Event,
    Hand,
    Muck,
    Seat,
    Show,
    Stakes,
    StatedPot,
    Street,
)
from histools.money import CHIPS, LARGEST, Money, currency_in, from_number

VARIANTS = {"F7S": "stud", "F7S/8": "stud8", "FR": "razz"}
_OTHER_VARIANTS = {"FT", "NT", "NS", "PO", "FO/8", "N2L1D", "F2L3D", "FB", "NR"}
# PHH writes a stack that is not known as infinite.
_UNKNOWN_STACK = LARGEST // 10


def read(piece: Piece, hand: Hand) -> None:
    check_size(hand, [hand.text], long_lines=True)
    fields = _Fields(hand)
    try:
        _read_header(hand, fields)
        if not hand.other_game:
            _read_play(hand, fields)
    except (ValueError, OverflowError) as error:
        raise bad_line(fields.line, str(error)) from None


class _Fields:
    """A hand's TOML table. ``line`` is that of the last field or action that was asked for."""

    def __init__(self, hand: Hand) -> None:
        self._hand = hand
        self.line = hand.line
        try:
            data = tomllib.loads(hand.text, parse_float=Decimal)
        except (ValueError, RecursionError) as error:
            cause, _, where = str(error).partition(" (at ")
            line = re.match(r"line (\d+)", where)
            if line is None:
                raise cut_short(hand.last_line, f"the TOML stops too soon: {cause}") from None
            message = f"this is not valid TOML: {cause[:1].lower()}{cause[1:]}"
            raise bad_line(hand.line + int(line[1]) - 1, message) from None
        while len(data) == 1 and isinstance(inner := next(iter(data.values())), dict):
            data = inner
        self.data: dict[str, Any] = data
        self._position = 0

    def get(self, key: str, kind: type | tuple[type, ...], *, required: bool = False) -> Any:
        found = re.search(rf"""^[ "']*{key}["']? *=""", self._hand.text, re.MULTILINE)
        self._move_to(found.start() if found else 0)
        if required and key not in self.data:
            raise ValueError(f"the field '{key}' is missing")
        if key in self.data and not isinstance(self.data[key], kind):
            raise ValueError(f"the field '{key}' has the wrong type of value")
        return self.data.get(key)

    def amount(self, key: str) -> Money:
        return from_number(self.get(key, object, required=True))

    def per_player(self, key: str, count: int, *, required: bool = False) -> list[Any]:
        values = self.get(key, list, required=required)
        if values is not None and len(values) != count:
            raise ValueError(f"'{key}' has {len(values)} entries, but there are {count} players")
        return values or []

    def find_action(self, action: str) -> tuple[int, int]:
        quoted = re.compile(rf"""(?m)^\s*#.*$|(["']){re.escape(action)}\1""")
        for found in quoted.finditer(self._hand.text, self._position):
            if found[1]:
                self._move_to(found.end())
                return found.span()
        return 0, 0

    def _move_to(self, position: int) -> None:
        self._position = position
        self.line = self._hand.line + self._hand.text.count("\n", 0, position)


def _read_header(hand: Hand, fields: _Fields) -> None:
    identity = repr(sorted((key, str(value)) for key, value in fields.data.items()))
    hand.content_id = blake2b(identity.encode(), digest_size=6).hexdigest()
    number = fields.get("_hand_id", str) or fields.get("hand", (int, str))
    hand.hand_id = hand.content_id if number is None else str(number)
    variant = fields.get("variant", str, required=True)
    if variant not in VARIANTS and variant not in _OTHER_VARIANTS:
        raise ValueError(f"'{variant}' is not a variant; the stud games are {', '.join(VARIANTS)}")
    hand.game, hand.other_game = VARIANTS.get(variant), variant not in VARIANTS
    if hand.other_game:
        return

    hand.stakes = Stakes(fields.amount("small_bet"), fields.amount("big_bet"))
    if not hand.stakes.small or not hand.stakes.big:
        raise ValueError("the small and the big bet must be above nothing")
    hand.stakes = hand.stakes._replace(bring_in=fields.amount("bring_in"))
    symbol = currency_in(fields.get("currency_symbol", str) or "")
    currency = fields.get("currency", str) or fields.get("_currency", str) or symbol or CHIPS
    hand.currency = currency.upper() if len(currency) == 3 else currency
    named_event = "level" in fields.data or ("event" in fields.data and currency == CHIPS)
    tournament = fields.get("_tournament", bool)
    hand.tournament = named_event if tournament is None else tournament
    table = fields.get("table", (int, str))
    hand.table = fields.get("event", str) if table is None else str(table)
    if year := fields.get("year", int):
        day = datetime(year, fields.get("month", int) or 1, fields.get("day", int) or 1)
        moment = datetime.combine(day, fields.get("time", time) or time())
        headers.set_moment(hand, moment, headers.zone_named(fields.get("time_zone", str)))

    stacks = [
        _UNKNOWN_STACK if isinstance(stack, Decimal) and stack.is_infinite() else from_number(stack)
        for stack in fields.get("starting_stacks", list, required=True)
    ]
    count = len(stacks)
    names = fields.per_player("players", count) or [""] * count
    numbers = fields.per_player("seats", count) or list(range(1, count + 1))
    if not all(type(number) is int for number in numbers):
        raise ValueError("'seats' must hold whole numbers")
    hand.seats = [
        Seat(number, str(name) or f"p{place}", stack)
        for place, (number, name, stack) in enumerate(zip(numbers, names, stacks, strict=True), 1)
    ]
    check_seats(hand)
    hero = fields.get("_hero", int)
    hand.hero = hero - 1 if hero in range(1, count + 1) else None
    hand.anonymous = not any(names) or bool(fields.get("_anonymous", bool))


def _read_play(hand: Hand, fields: _Fields) -> None:
    count = len(hand.seats)
    antes = list(map(from_number, fields.per_player("antes", count, required=True)))
    if len(set(antes)) == 1:
        hand.stakes = hand.stakes._replace(ante=antes[0])
    drafts: Drafts = [
        (fields.line, Ante(player, min(ante, seat.stack)))
        for player, (ante, seat) in enumerate(zip(antes, hand.seats, strict=True))
        if ante
    ]
    for action in fields.get("actions", list, required=True):
        span = fields.find_action(str(action))
        if words := str(action).partition("#")[0].split():
            draft = _action(hand, words, antes)
            if isinstance(draft, Show) and set(draft.cards) == {HIDDEN}:
                continue  # The player stays in, and turns nothing over.
            drafts.append((fields.line, draft))
            if isinstance(draft, Act):
                hand.action_spans.append(span)
    drafts = count_streets(streets_from_deals(hand, drafts))

    ending: Drafts = []
    if stacks := fields.per_player("finishing_stacks", count):
        nets = [from_number(end) - seat.stack for end, seat in zip(stacks, hand.seats, strict=True)]
        ending = [(fields.line, Net(player, net)) for player, net in enumerate(nets)]
    elif winnings := fields.per_player("winnings", count):
        ending = [
            (fields.line, Award(p, from_number(won))) for p, won in enumerate(winnings) if won
        ]
    hand.records_payouts = bool(stacks or ending)
    rake = fields.amount("_rake") if "_rake" in fields.data else None
    if rake is not None:
        ending.append((fields.line, StatedPot(None, rake)))
    if not hand.records_payouts:
        Ledger(hand, drafts + ending)
        return

    # A call has no amount. After a short bring-in it may be the short or the full one, and the
    # payouts tell which: the wrong reading leaves losers with odd sums.
    readings = []
    for full in (False, True):
        ledger = Ledger(hand, _price_calls(hand, drafts, full=full) + ending)
        if stacks:
            ledger.pay_nets()
        else:
            paid = sum(award.amount for _, award in ending if isinstance(award, Award))
            ledger.return_uncalled(paid_with_winnings=paid + (rake or 0) == sum(ledger.put_in))
        awards = [event.amount for _, event in hand.events if isinstance(event, Award)]
        readings.append(((min(awards, default=0) < 0, len(awards)), hand.events))
    hand.events = min(readings, key=lambda reading: reading[0])[1]


def _action(hand: Hand, words: list[str], antes: list[Money]) -> Draft:
    def player(label: str) -> int:
        if label not in (labels := [f"p{place + 1}" for place in range(len(hand.seats))]):
            raise ValueError(f"'{label}' is not one of the players, p1 to {labels[-1]}")
        return labels.index(label)

    match words:
        case ["d", "dh", label, *cards] if cards:
            return Deal(player(label), parse_typed_cards("".join(cards)))
        case ["d", "db", cards] if len(board := parse_typed_cards(cards)) == 1:
            return Street(0, board[0])
        case [label, "pb"]:
            left = max(hand.seats[player(label)].stack - antes[player(label)], 0)
            return Act(player(label), "bring-in", min(hand.stakes.bring_in or 0, left))
        case [label, "f"]:
            return Act(player(label), "fold")
        case [label, "cc"]:
            return Act(player(label), "call", None)
        case [label, "cbr", amount] if re.fullmatch(r"\d[\d_]{0,20}(\.\d+)?", amount):
            return Act(player(label), "bet", from_number(Decimal(amount.replace("_", ""))))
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
