"""What a Merge hand says of its game, its table, its tournament and its time."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from urllib.parse import unquote

from histools.core.model import BuyIn, Hand, Stakes
from histools.core.money import CHIPS, PLAY, parse_money
from histools.formats.markup.xml_tree import Element
from histools.formats.text import headers

# A fee is at most a fifth of what it is charged on.
_LEAST_STAKE_PER_FEE = 5
_STUD_CODES = {
    **dict.fromkeys(("38", "39", "41"), "Stud"),
    **dict.fromkeys(("42", "43", "45"), "Stud 8"),
    **dict.fromkeys(("46", "47", "49"), "Razz"),
}
# A mixed game names the game in play by its code alone.
_OTHER_CODES = {
    **dict.fromkeys(("2", "23"), "Holdem"),
    **dict.fromkeys(("9", "25"), "Omaha"),
    **dict.fromkeys(("35", "37"), "Omaha H/L8"),
    "55": "5-Draw",
    "63": "A-5 Lowball",
    "67": "2-7 Lowball",
    "71": "Badugi",
}
STREETS = ("BRING_IN", "FOURTH_STREET", "FIFTH_STREET", "SIXTH_STREET", "SEVENTH_STREET")


def read_heading(hand: Hand, game: Element, context: Element) -> None:
    described = next((element.attributes for element in context.all("description")), {})
    kind, stakes = described.get("type", ""), game.get("stakes") or described.get("stakes", "")
    # The day, the table's name, its number or the tournament's, the hand's number, and a flag.
    data = game.get("data").split(":" if is_2010_format(game) else "|")
    hand.table = unquote(data[1]) if len(data) > 1 else None
    hand.table_size = int(size[0]) if (size := re.fullmatch(r"\d\d?", game.get("seats"))) else None
    # Some cash games have the flag too, but never a tournament's number.
    number = re.fullmatch(r"(\d+)-\d+", data[-3]) if len(data) > 3 else None
    hand.tournament = "Tournament" in kind or bool(number and data[-1] == "true")
    cash = PLAY if game.get("realmoney") == "false" else "USD"
    if hand.tournament:
        hand.tournament_id = number[1] if number else None
        hand.tournament_name = hand.table and re.sub(r" \([\d-]+\)$", "", hand.table)
        hand.level = int(level[1]) if (level := re.search(r"Level (\d{1,3})\b", stakes)) else None
        hand.buy_in = _buy_in(game, hand.table or "", cash)
    _read_game(hand, game, kind.removesuffix(" Tournament"), stakes)
    hand.currency = CHIPS if hand.tournament else cash
    _read_time(hand, game)


def is_2010_format(game: Element) -> bool:
    """In that format colons part the data, and a raise may give what it adds."""
    return bool(re.match(r"\d+:", game.get("data")))


def _read_game(hand: Hand, game: Element, kind: str, stakes: str) -> None:
    code = game.get("multigametype") or game["gametype"]
    if game.get("multigametype"):
        headers.set_mix(hand, kind)
        hand.stud_in_mix = hand.stud_in_mix or code in _STUD_CODES
        kind = _OTHER_CODES.get(code, "")
    limit = re.sub(r"(?:Level|Ante|[^A-Za-z ]).*", "", stakes).strip()
    headers.set_game(hand, f"{_STUD_CODES.get(code, kind)} {limit}")
    if hand.other_game:
        if not kind and any(round_.get("id") in STREETS for round_ in game.all("round")):
            raise ValueError(f"game type {code} is a kind of stud that histools does not know")
        hand.other_name = f"{limit} {kind}".strip() if kind else None
        return

    amounts = re.findall(r"-?\$?\d[\d.,]*", stakes)
    if ante := re.search(r"Ante (-?\$?\d(?:[\d.,]*\d)?)", stakes):
        hand.stakes = hand.stakes._replace(ante=parse_money(ante[1]))
    elif len(amounts) == 3 and hand.stakes.no_limit and hand.level is None:
        stated_ante, bring_in, least = map(parse_money, amounts)
        if min(bring_in, least) <= 0:
            raise ValueError(f"the stakes {stakes} are not above nothing")
        hand.stakes = Stakes(least, least, stated_ante, bring_in, no_limit=True)
    elif len(amounts) == 2 and not hand.tournament:
        headers.set_stakes(hand, *amounts)


def _buy_in(game: Element, name: str, currency: str) -> BuyIn | None:
    """``buyIn`` lacks the fee, so the cost is known only if the tournament's name gives it."""
    with suppress(ValueError):
        bounty = parse_money(game.get("bounty") or "0")
        stake = parse_money(game.get("buyIn")) + bounty
        for price in map(parse_money, re.findall(r"\$\d+(?:\.\d\d)?\b(?!,)", name)):
            if stake < price <= stake + stake // _LEAST_STAKE_PER_FEE:
                return BuyIn(price, currency, price - stake, bounty or None)
    return None


def _read_time(hand: Hand, game: Element) -> None:
    """The start time seldom names a zone, but events carry a Unix time."""
    if stamp := next((event.get("timestamp") for event in game.all("event")), None):
        moment = datetime.fromtimestamp(int(stamp) // 1000, UTC)
    else:
        form = "%Y/%m/%d %H:%M:%S %z" if "/" in game["starttime"] else "%Y%m%d%H%M%S"
        moment = datetime.strptime(game["starttime"], form)
    headers.set_moment(hand, moment, moment.tzinfo)
