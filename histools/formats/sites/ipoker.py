"""iPoker's XML: actions are numbered, not ordered, and shown cards appear from the start."""

import re

from histools.cards import HIDDEN, Card, Cards, card
from histools.findings import Finding
from histools.formats import headers
from histools.formats.checks import check_seats
from histools.formats.inference import infer_stakes
from histools.formats.ledger import Draft, Drafts, Ledger, Put
from histools.formats.splitting import Piece
from histools.formats.xml_tree import Element, parse_context, parse_game, reading
from histools.model import Act, Ante, Award, Deal, Hand, Seat, Show, Street
from histools.money import PLAY, parse_money

_BRING_INS_PER_BET = 4
_SEVENTH_STREET = 4
_GAME_TYPE = re.compile(r"(?P<game>.*?)(?: (?P<small>[^\sA-Za-z/]+)/(?P<big>[^\sA-Za-z/]+).*)?")


def read(piece: Piece, hand: Hand) -> None:
    hand.hand_id = (re.findall(r'gamecode="(\w+)"', piece.text[:100]) or [None])[0]
    game, session = parse_game(hand), parse_context(hand)
    with reading(game):
        _read_header(hand, game, session)
    if hand.other_game:
        return
    winnings: Drafts = []
    listed = []
    for element in game.all("player"):
        with reading(element):
            if element["name"].strip():
                seat = Seat(int(element["seat"]), element["name"], parse_money(element["chips"]))
                listed.append((seat, parse_money(element["win"] or "0"), element.line))
    for player, (seat, won, line) in enumerate(sorted(listed)):
        hand.seats.append(seat)
        if won:
            winnings.append((line, Award(player, won)))
    check_seats(hand)
    players = {seat.name: player for player, seat in enumerate(hand.seats)}
    hand.hero = players.get(session.text_of("nickname"))

    drafts = _hide_until_shown(hand, _read_rounds(hand, game, players))
    Ledger(hand, drafts + winnings).return_uncalled(paid_with_winnings=True)
    if not hand.stakes.big:
        infer_stakes(hand, _BRING_INS_PER_BET)


def _read_header(hand: Hand, game: Element, session: Element) -> None:
    kind = _GAME_TYPE.fullmatch(" ".join(session.text_of("gametype").split()))
    if not kind or not kind["game"]:
        raise ValueError("the <session> heading, which names the game, is missing")
    hand.table, hand.records_show_order = session.text_of("tablename"), False
    hand.tournament = any(map(session.all, ("tournamentname", "tournamentcode", "buyin")))
    headers.set_game(hand, kind["game"])
    if kind["big"] and not hand.tournament:
        headers.set_stakes(hand, kind["small"], kind["big"])
        if session.text_of("mode") not in ("real", ""):
            hand.currency = PLAY
        elif code := session.text_of("tablecurrency"):
            hand.currency = code
        elif hand.currency == PLAY:
            hand.currency = session.text_of("currency") or PLAY
    date, _, clock = game.text_of("startdate").partition(" ")
    if day_first := re.fullmatch(r"(\d\d)[-/.](\d\d|[A-Za-z]{3})[-/.](\d{4})", date):
        day, month, year = day_first.groups()
        date = f"{year}-{month if month.isdigit() else headers.month_number(month)}-{day}"
    headers.set_time(hand, date, clock)


def _read_rounds(hand: Hand, game: Element, players: dict[str, int]) -> Drafts:
    def player_of(element: Element) -> int:
        if element["player"] not in players:
            raise ValueError(f"{element['player']} has no seat")
        return players[element["player"]]

    drafts: Drafts = []
    street = 0
    for round_ in game.all("round"):
        if dealt := round_.all("cards"):
            shared = [element for element in dealt if not element.attributes.get("player")]
            with reading(round_):
                community = next((c for element in shared for c in _cards(element)), None)
            drafts.append((round_.line, Street(street, community)))
            street += 1
        for element in dealt:
            if element not in shared:
                with reading(element):
                    drafts.append((element.line, Deal(player_of(element), _cards(element))))
        with reading(round_):
            actions = sorted(round_.all("action"), key=lambda action: int(action["no"]))
        for element in actions:
            with reading(element):
                if draft := _action(element, player_of(element), dealt=street > 0):
                    drafts.append((element.line, draft))
                else:
                    message = f"an action of type {element['type']} is unknown, and was passed over"
                    hand.findings.append(
                        Finding("syntax/unknown-line", "note", element.line, message)
                    )
    return drafts


def _cards(element: Element) -> Cards:
    """Cards are written suit first."""
    words = element.text.split()
    return tuple(card(word if len(word) == 1 else word[1:] + word[0]) for word in words)


def _action(element: Element, player: int, *, dealt: bool) -> Draft | None:
    amount = parse_money(element["sum"] or "0")
    match element["type"]:
        case "15":
            return Ante(player, amount)
        case "16":
            return Act(player, "bring-in", amount)
        case "0":
            return Act(player, "fold")
        case "4":
            return Act(player, "check")
        case "3":
            return Act(player, "call", amount)
        case "5" | "23":
            return Act(player, "bet", amount)
        case "7":
            return Put(player, None, amount, "added", True) if dealt else Ante(player, amount, True)
        case unknown if amount:
            raise ValueError(f"an action of type {unknown} carries money, but is not understood")
    return None


def _hide_until_shown(hand: Hand, drafts: Drafts) -> Drafts:
    """An opponent's down cards are in the file only because they were shown at the end."""
    held: dict[int, list[Card]] = {}
    folded = {d.player for _, d in drafts if isinstance(d, Act) and d.verb == "fold"}
    result: Drafts = []
    street = 0
    for line, draft in drafts:
        if isinstance(draft, Street):
            street = draft.number
        elif isinstance(draft, Deal) and draft.cards:
            held.setdefault(draft.player, []).extend(draft.cards)
            if draft.player != hand.hero:
                up = HIDDEN if street == _SEVENTH_STREET else draft.cards[-1]
                draft = Deal(draft.player, (HIDDEN,) * (len(draft.cards) - 1) + (up,))
        result.append((line, draft))
    contested = len(held.keys() - folded) > 1
    for player, cards in held.items():
        if HIDDEN not in cards and (player != hand.hero or (contested and player not in folded)):
            result.append((result[-1][0], Show(player, tuple(cards))))
    return result
