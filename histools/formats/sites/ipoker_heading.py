"""What an iPoker file says above its games: the game, the stakes, the table, the tournament."""

import re
from contextlib import suppress

from histools.core.model import Announcement, BuyIn, Hand
from histools.core.money import CHIPS, PLAY, POINTS, currency_in, parse_money
from histools.formats.markup.xml_tree import Element
from histools.formats.text import headers

_FIGURE = r"\d[\d.,]*+(?: \d{3}[\d.,]*+)*+"
_AMOUNT = rf"[^\s\d/+\[]{{0,4}}{_FIGURE}[^\s\d/+\]]{{0,4}}"
_STAKES = re.compile(rf" ({_AMOUNT})/({_AMOUNT})")
_ANTE = re.compile(rf" Ante ({_AMOUNT})")
_PRICE = rf"(?:Pts )?{_AMOUNT}"
_PRICE_IN_PARTS = re.compile(rf"{_PRICE}(?: ?\+ ?{_PRICE})+")
# Clients in other languages abbreviate the limit in their own way.
_LIMITS = {"SL": "NL", "БЛ": "NL", "LZ": "L", "LP": "PL"}
_LONGEST_FIELD = 200


def read_heading(hand: Hand, game: Element, session: Element) -> None:
    hand.table, hand.records_show_order = session.text_of("tablename"), False
    hand.table_size = _number(session, "tablesize") or None
    hand.tournament = any(map(session.all, ("tournamentname", "tournamentcode", "buyin")))
    _read_game(hand, game, session)
    if hand.tournament:
        _read_tournament(hand, session)
    date, _, clock = game.text_of("startdate").partition(" ")
    if day_first := re.fullmatch(r"(\d\d)[-/.](\d\d|[A-Za-z]{3})[-/.](\d{4})", date):
        day, month, year = day_first.groups()
        date = f"{year}-{month if month.isdigit() else headers.month_number(month)}-{day}"
    if date or not hand.other_game:
        headers.set_time(hand, date, clock)


def _field(session: Element, tag: str) -> str:
    return " ".join(session.text_of(tag).split())[:_LONGEST_FIELD]


def _number(session: Element, tag: str) -> int:
    text = _field(session, tag)
    return int(text) if text.isdecimal() and len(text) < 8 else 0


def _read_game(hand: Hand, game: Element, session: Element) -> None:
    title = _field(session, "gametype")
    if not title:
        raise ValueError("the <session> heading, which names the game, is missing")
    stakes, ante = [*_STAKES.finditer(title)][-1:], _ANTE.search(title)
    name = title[: min((found.start() for found in (*stakes, ante) if found), default=None)]
    headers.set_game(hand, " ".join(_LIMITS.get(word, word) for word in name.split()))
    if hand.other_game:
        hand.other_name = name
        is_stud = any(cards.get("type") == "Third Street" for cards in game.all("cards"))
        if is_stud and not headers.OTHER_GAME.search(name):
            raise ValueError(f"'{name}' is a kind of stud that histools does not know")
    if hand.tournament:
        hand.currency = CHIPS
        return
    for small, big in (found.groups() for found in stakes):
        # Some converters write an ante of nothing, whatever was paid.
        headers.set_stakes(hand, small, big, ante[1] if ante and parse_money(ante[1]) else None)
        # <currency> is the account's, which the table need not share.
        code = _field(session, "tablecurrency") or currency_in(big) or _field(session, "currency")
        hand.currency = code if code and session.text_of("mode") in ("real", "") else PLAY


def _read_tournament(hand: Hand, session: Element) -> None:
    hand.tournament_name = _field(session, "tournamentname") or None
    in_names = re.search(r"(?:\(#|, )(\d{6,})", hand.table or "")
    hand.tournament_id = _field(session, "tournamentcode") or (in_names[1] if in_names else None)
    currency = _field(session, "tournamentcurrency") or _field(session, "currency")
    with suppress(ValueError):
        hand.buy_in = _buy_in([_field(session, "buyin"), _field(session, "totalbuyin")], currency)
    # The heading is written when the tournament is over, so each hand tells the same finish.
    if (place := _number(session, "place")) and (hero := session.text_of("nickname")):
        finish, prize = Announcement("finish", hero, place=place), _field(session, "win")
        if re.fullmatch(_AMOUNT, prize):
            with suppress(ValueError):
                paid_in = currency_in(prize) or currency or None
                finish = finish._replace(amount=parse_money(prize), currency=paid_in)
        elif prize and prize != "N/A":
            finish = finish._replace(in_kind=prize)
        hand.announcements.append(finish)
        hand.repeats_finish = True


def _buy_in(texts: list[str], currency: str) -> BuyIn | None:
    """Either field may give the price with its fee, or the price alone, or mere words."""
    in_parts = (found[0] for text in texts if (found := _PRICE_IN_PARTS.search(text)))
    alone = (text for text in texts if re.fullmatch(_PRICE, text))
    price = next(in_parts, None) or next(alone, "")
    currency = POINTS if "Pts" in price else currency_in(price) or currency
    if not (price and currency):
        return None
    parts = list(map(parse_money, price.split("+")))
    return BuyIn(sum(parts), currency, parts[1] if parts[1:] else None)
