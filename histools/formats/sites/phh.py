"""PHH, the open TOML format (phh.readthedocs.io). Fields that begin with ``_`` are extensions."""

import re
from contextlib import suppress
from datetime import UTC, datetime, time

from histools.core.findings import UnreadableError
from histools.core.model import Hand, Seat, Stakes
from histools.core.money import CHIPS, currency_in
from histools.formats.assembly.checks import bad_line, check_seats, check_size
from histools.formats.markup.phh_play import amount, read_other_nets, read_play, stack_of
from histools.formats.markup.toml_table import Table
from histools.formats.pieces import Piece
from histools.formats.text import headers
from histools.formats.zones import zone_named

VARIANTS = {"F7S": "stud", "F7S/8": "stud8", "FR": "razz"}
_OTHER_VARIANTS = {
    "FT": "Limit Hold'em",
    "NT": "No Limit Hold'em",
    "NS": "No Limit Short-deck Hold'em",
    "NR": "No Limit Royal Hold'em",
    "PO": "Pot Limit Omaha",
    "FO/8": "Limit Omaha Hi/Lo",
    "N2L1D": "No Limit 2-7 Single Draw",
    "F2L3D": "Limit 2-7 Triple Draw",
    "FB": "Limit Badugi",
}
# A time is local to the place of play. With none of these, PHH has it in UTC.
_ZONE_OR_PLACE = (
    *("time_zone", "time_zone_abbreviation"),
    *("venue", "address", "city", "region", "postal_code", "country"),
)


def read(piece: Piece, hand: Hand) -> None:
    check_size(hand, [hand.text], long_lines=True)
    table = Table(hand)
    try:
        _read_identity(hand, table)
        if hand.other_game:
            _read_other_game(hand, table)
        else:
            for read_part in (_read_stakes, _read_setting, _read_time, _read_seats, read_play):
                read_part(hand, table)
    except (ValueError, OverflowError) as error:
        raise bad_line(table.line, str(error)) from None


def _read_other_game(hand: Hand, table: Table) -> None:
    """Such a hand is never refereed, so a part that cannot be read is only left out."""
    for read_part in (_read_setting, _read_time):
        with suppress(ValueError, OverflowError):
            read_part(hand, table)
    with suppress(ValueError, UnreadableError):
        _read_seats(hand, table)
        read_other_nets(hand, table)


def _read_identity(hand: Hand, table: Table) -> None:
    hand.content_id = table.digest
    number = table.get("_hand_id", str) or table.get("hand", int, str)
    hand.hand_id = hand.content_id if number is None else str(number)
    variant = table.get("variant", str, required=True)
    if variant not in VARIANTS and variant not in _OTHER_VARIANTS:
        raise ValueError(f"'{variant}' is not a variant; the stud games are {', '.join(VARIANTS)}")
    hand.game, hand.other_game = VARIANTS.get(variant), variant not in VARIANTS
    hand.other_name = _OTHER_VARIANTS.get(variant)


def _read_stakes(hand: Hand, table: Table) -> None:
    small, big = amount(table, "small_bet"), amount(table, "big_bet")
    if not small or not big:
        raise ValueError("the small and the big bet must be above nothing")
    inferred = bool(table.get("_stakes_inferred", bool))
    hand.stakes = Stakes(small, big, bring_in=amount(table, "bring_in"), inferred=inferred)


def _read_setting(hand: Hand, table: Table) -> None:
    symbol = currency_in(table.get("currency_symbol", str) or "")
    currency = table.get("currency", str) or table.get("_currency", str) or symbol or CHIPS
    hand.currency = currency.upper() if len(currency) == 3 else currency
    event, name = table.get("event", str), table.get("table", int, str)
    hand.table = event if name is None else str(name)
    tournament = table.get("_tournament", bool)
    named_event = "level" in table.data or (event is not None and currency == CHIPS)
    hand.tournament = named_event if tournament is None else tournament
    if hand.tournament:
        hand.tournament_name, hand.level = event, _count(table, "level")
        hand.tournament_id = table.get("_tournament_id", str)
    hand.table_size = _count(table, "seat_count")
    # An event that is named after one stud game is no mix.
    if event and headers.mix_has_stud(re.sub("(?i)stud|razz", "", event)):
        headers.set_mix(hand, event)


def _count(table: Table, key: str) -> int | None:
    """A small number that the play does not need, and so may be anything."""
    value = table.data.get(key)
    return value if type(value) is int and 0 <= value < 1000 else None


def _read_time(hand: Hand, table: Table) -> None:
    if not (year := table.get("year", int)):
        return
    day = datetime(year, table.get("month", int) or 1, table.get("day", int) or 1)
    if (clock := table.get("time", time)) is None:
        # A zone would turn the start of the day into a time of day, even of the day before.
        hand.bare_date = day.date()
        headers.set_moment(hand, day, None)
        return
    moment = datetime.combine(day, clock)
    label = table.data.get("time_zone_abbreviation")
    label = label if isinstance(label, str) else None
    zone = zone_named(table.get("time_zone", str)) or zone_named(label)
    if not any(table.data.get(key) for key in _ZONE_OR_PLACE):
        zone = UTC
    # When summer time ends, the abbreviation tells which of two like hours is meant.
    if label and moment.replace(tzinfo=zone, fold=1).tzname() == label:
        moment = moment.replace(fold=1)
    headers.set_moment(hand, moment, zone)


def _read_seats(hand: Hand, table: Table) -> None:
    stacks = list(map(stack_of, table.get("starting_stacks", list, required=True)))
    count = len(stacks)
    names = table.per_player("players", count) or [""] * count
    numbers = table.per_player("seats", count) or list(range(1, count + 1))
    if not all(type(number) is int for number in numbers):
        raise ValueError("'seats' must hold whole numbers")
    hand.seats = [
        Seat(number, str(name) or f"p{place}", stack)
        for place, (number, name, stack) in enumerate(zip(numbers, names, stacks, strict=True), 1)
    ]
    check_seats(hand)
    hero = table.get("_hero", int)
    hand.hero = hero - 1 if hero in range(1, count + 1) else None
    hand.anonymous = not any(names) or bool(table.get("_anonymous", bool))
