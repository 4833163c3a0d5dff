"""Merge's XML: cards follow their round's actions, and a balance may already lack the ante."""

import re
from datetime import UTC, datetime
from urllib.parse import unquote

from histools.cards import Cards, card
from histools.findings import Finding
from histools.formats import headers
from histools.formats.checks import check_seats
from histools.formats.inference import infer_stakes
from histools.formats.ledger import Draft, Drafts, Ledger, Put
from histools.formats.splitting import Piece
from histools.formats.street_numbering import count_streets, drop_repeated_hands
from histools.formats.xml_tree import Element, parse_context, parse_game, reading
from histools.model import Act, Ante, Award, Deal, Hand, Muck, Seat, Show, Stakes, Street
from histools.money import CHIPS, PLAY, parse_money

_BRING_INS_PER_BET = 4
_GAME_CODES = {
    "39": "Stud",
    "41": "Stud",
    "43": "Stud 8",
    "45": "Stud 8",
    "47": "Razz",
    "49": "Razz",
}
_STREETS = ("BRING_IN", "FOURTH_STREET", "FIFTH_STREET", "SIXTH_STREET", "SEVENTH_STREET")
_NOTICES = {"CHAT", "PLAYER_OUT", "SIT_OUT", "SIT_IN", "RETURN_BLIND", "RABBIT"}


def read(piece: Piece, hand: Hand) -> None:
    hand.hand_id = (re.findall(r'id="([\w-]+)"', piece.text[:100]) or [None])[0]
    game = parse_game(hand)
    with reading(game):
        _read_header(hand, game, parse_context(hand))
    if hand.other_game:
        return
    for element in game.all("player"):
        with reading(element):
            stack = parse_money(element["balance"])
            hand.seats.append(Seat(int(element["seat"]), element["nickname"], stack))
    hand.seats.sort()
    check_seats(hand)

    drafts: Drafts = []
    for round_ in game.all("round"):
        drafts += _read_round(hand, round_)
    ledger = Ledger(hand, drop_repeated_hands(count_streets(drafts)))
    _restore_antes(hand, ledger)
    ledger.return_uncalled(paid_with_winnings=True)
    if not hand.stakes.big:
        infer_stakes(hand, _BRING_INS_PER_BET)


def _read_header(hand: Hand, game: Element, context: Element) -> None:
    described = next((element.attributes for element in context.all("description")), {})
    kind, stakes = described.get("type", ""), described.get("stakes", "")
    data = game.attributes.get("data", "").split("|")
    hand.table = unquote(data[1]) if len(data) > 1 else None
    hand.tournament = data[-1] == "true" or "Tournament" in kind
    hand.mixed = "multigametype" in game.attributes
    code = game["multigametype" if hand.mixed else "gametype"]
    limit = re.sub(r"[^A-Za-z ].*", "", stakes)
    headers.set_game(hand, f"{_GAME_CODES.get(code, '' if hand.mixed else kind)} {limit}")

    amounts = re.findall(r"\d[\d.,]*", stakes)
    if len(amounts) == 3 and hand.stakes.no_limit:
        ante, bring_in, least = map(parse_money, amounts)
        hand.stakes = Stakes(least, least, ante, bring_in, no_limit=True)
    elif len(amounts) == 2 and not hand.tournament:
        headers.set_stakes(hand, *amounts)
    real = game.attributes.get("realmoney") != "false"
    hand.currency = CHIPS if hand.tournament else "USD" if real else PLAY

    # The start time names no zone, but each event carries a Unix time.
    if stamp := next((e.attributes.get("timestamp") for e in game.all("event")), None):
        headers.set_moment(hand, datetime.fromtimestamp(int(stamp) // 1000, UTC), UTC)
    else:
        headers.set_moment(hand, datetime.strptime(game["starttime"], "%Y%m%d%H%M%S"), None)


def _read_round(hand: Hand, round_: Element) -> Drafts:
    players = {str(seat.number): player for player, seat in enumerate(hand.seats)}

    def player_of(element: Element) -> int:
        if element["player"] not in players:
            raise ValueError(f"seat {element['player']} is not listed")
        return players[element["player"]]

    name = round_.attributes.get("id", "")
    drafts: Drafts = [(round_.line, Street(0))] if name in _STREETS else []
    turned: dict[int, Cards] = {}
    for element in round_.all("cards"):
        with reading(element):
            cards = tuple(card(word.strip() or "null") for word in element["cards"].split(","))
            if element["type"] in ("SHOWN", "MUCKED"):
                turned[player_of(element)] = cards
            elif element["type"] == "COMMUNITY":
                drafts[:1] = [(round_.line, Street(0, cards[-1]))] if name in _STREETS else []
            else:
                drafts.append((element.line, Deal(player_of(element), cards)))
                if element["type"] == "HOLE":
                    hand.hero = player_of(element)
    for element in round_.all("event"):
        with reading(element):
            if element["type"] in _NOTICES:
                continue
            player = player_of(element)
            if draft := _event(element, player, name, turned.get(player, ())):
                drafts.append((element.line, draft))
            else:
                message = f"an event of type {element['type']} is unknown, and was passed over"
                hand.findings.append(Finding("syntax/unknown-line", "note", element.line, message))
    for element in round_.all("winner"):
        with reading(element):
            drafts.append((element.line, Award(player_of(element), parse_money(element["amount"]))))
    return drafts


def _event(element: Element, player: int, round_name: str, cards: Cards) -> Draft | None:
    amount = parse_money(element.attributes.get("amount", "0"))
    match element["type"], round_name:
        case ("ANTE", _) | ("ALL_IN", "BLINDS"):
            return Ante(player, amount)
        case ("BRING_IN", _) | ("ALL_IN", "BRING_IN"):
            return Act(player, "bring-in", amount)
        case "FOLD", _:
            return Act(player, "fold")
        case "CHECK", _:
            return Act(player, "check")
        case "CALL", _:
            return Act(player, "call", amount)
        case "BET" | "COMPLETE" | "RAISE", _:
            return Act(player, "bet", amount)
        case "ALL_IN", _:
            return Put(player, None, amount, "added", all_in=True)
        case "SHOW", _:
            return Show(player, cards)
        case "MUCK", _:
            return Muck(player, cards)
        case unknown, _ if amount:
            raise ValueError(f"an event of type {unknown} carries money, but is not understood")
    return None


def _restore_antes(hand: Hand, ledger: Ledger) -> None:
    """An all-in shows whether balances are from after the antes, as in tournaments they are."""
    antes = {event.player: event.amount for _, event in hand.events if isinstance(event, Ante)}
    after = hand.tournament
    for _, event in hand.events:
        if isinstance(event, Act) and event.all_in:
            after = ledger.put_in[event.player] > hand.seats[event.player].stack
    for player, ante in antes.items() if after else ():
        hand.seats[player].stack += ante
