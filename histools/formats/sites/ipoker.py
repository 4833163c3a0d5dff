"""iPoker's XML: actions are numbered, not ordered, and shown cards appear from the start."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import replace

from histools.core.cards import HIDDEN, Card, Cards, card
from histools.core.events import Act, Ante, Award, Deal, Recap, Return, Show, Street, Verb
from histools.core.findings import UnreadableError
from histools.core.model import Announcement, Hand, Seat
from histools.core.money import Money, parse_money
from histools.formats.assembly.cancellation import is_called_off
from histools.formats.assembly.checks import check_seats, disagree
from histools.formats.assembly.inference import infer_stakes
from histools.formats.assembly.ledger import Draft, Drafts, Ledger, Put
from histools.formats.markup.xml_tree import (
    GAME_END,
    Element,
    act_of,
    never_closed,
    parse_context,
    parse_game,
    pass_over,
    reading,
)
from histools.formats.pieces import Piece
from histools.formats.sites.ipoker_heading import read_heading
from histools.rules.games import FIRST_STREET, GAMES, LAST_STREET

_BRING_INS_PER_BET = 4
_STREETS = (*(f"{n} Street" for n in ("Second", "Third", "Fourth", "Fifth", "Sixth")), "River")
_VERBS: dict[str, Verb] = {
    "16": "bring-in",
    "0": "fold",
    "4": "check",
    "3": "call",
    "5": "bet",
    "23": "bet",
}
_PLAYS = {*_VERBS, "6", "7", "15"}
_SITTING_OUT = ("8", "9")
# From this version on, what a player wins no longer includes their own uncalled bet.
_FIRST_CLIENT_TO_RETURN_BETS = 20


def read(piece: Piece, hand: Hand) -> None:
    hand.hand_id = (re.findall(r'gamecode="(\w+)"', piece.text[:100]) or [None])[0]
    game, session = parse_game(hand, may_lack_its_end=True), parse_context(hand)
    with reading(game):
        read_heading(hand, game, session)
    if hand.other_game:
        with suppress(UnreadableError):
            _read_seats(hand, game, session)
        return
    listed = _read_seats(hand, game, session)
    play = _hide_until_shown(hand, _read_rounds(hand, game))
    winnings: Drafts = []
    for player, element in enumerate(listed):
        with reading(element):
            if won := parse_money(element["win"] or "0"):
                winnings.append((element.line, Award(player, won)))
    if hand.text.endswith(GAME_END) and is_called_off(play + winnings, is_closed=True):
        hand.cancelled, hand.findings = True, []
        return
    ledger = Ledger(hand, play + winnings)
    ledger.return_uncalled(paid_with_winnings=not _returns_uncalled_bets(session))
    if not hand.text.endswith(GAME_END) and not _is_played_out(hand):
        raise never_closed(hand)
    _restate_bets(hand, listed, ledger.put_in)
    if not hand.stakes.big:
        infer_stakes(hand, _BRING_INS_PER_BET)


def _read_seats(hand: Hand, game: Element, session: Element) -> list[Element]:
    """Returns each seat's element. Empty seats have blank names."""
    listed = []
    for element in game.all("player"):
        with reading(element):
            if element["name"].strip():
                seat = Seat(int(element["seat"]), element["name"], parse_money(element["chips"]))
                listed.append((seat, element))
    listed.sort(key=lambda pair: pair[0])
    hand.seats = [seat for seat, _ in listed]
    check_seats(hand)
    hero = session.text_of("nickname")
    for player, (seat, element) in enumerate(listed):
        if seat.name == hero:
            hand.hero = player
        # Each is marked once, in the hand after it is bought.
        if element.get("rebuy").strip("0"):
            hand.announcements.append(Announcement("rebuy", seat.name))
        if element.get("addon").strip("0"):
            hand.announcements.append(Announcement("add-on", seat.name))
    return [element for _, element in listed]


def _returns_uncalled_bets(session: Element) -> bool:
    if stated := session.text_of("uncalled_bet_enabled"):
        return stated == "true"
    if version := re.match(r"\d{1,4}", session.text_of("client_version")):
        return int(version[0]) >= _FIRST_CLIENT_TO_RETURN_BETS
    # Only those clients begin a file with <root>.
    return any(element.tag == "root" for element in session.children)


def _read_rounds(hand: Hand, game: Element) -> Drafts:
    players = {seat.name: player for player, seat in enumerate(hand.seats)}

    def player_of(element: Element) -> int:
        if element["player"] not in players:
            raise ValueError(f"{element['player']} has no seat")
        return players[element["player"]]

    drafts: Drafts = []
    street = FIRST_STREET
    leaving = set()
    for round_ in game.all("round"):
        if dealt := round_.all("cards"):
            shared = [element for element in dealt if not element.get("player")]
            with reading(round_):
                community = next((c for element in shared for c in _cards(element)), None)
            drafts.append((round_.line, Street(street, community)))
            _check_street_names(hand, dealt, street)
            street += 1
        for element in dealt:
            if element.get("player"):
                with reading(element):
                    drafts.append((element.line, Deal(player_of(element), _cards(element))))
        with reading(round_):
            actions = sorted(round_.all("action"), key=lambda action: int(action["no"]))
        bets: list[Money] = []
        for element in actions:
            with reading(element):
                if element["type"] in _SITTING_OUT and not _sum(element):
                    leaving.add(players.get(element.get("player")))
                elif element["type"] in _PLAYS:
                    draft = _action(
                        hand, element, player_of(element), bets, dealt=street > FIRST_STREET
                    )
                    drafts.append((element.line, draft))
                    if isinstance(draft, Act) and draft.verb == "bet":
                        bets.append(draft.amount or 0)
                else:
                    pass_over(hand, element)
        for element in round_.children:
            if element.tag not in ("action", "cards"):
                pass_over(hand, element)
    leaving -= {d.player for _, d in drafts if isinstance(d, Deal)}
    hand.sat_out = tuple(d.player for _, d in drafts if isinstance(d, Ante) and d.player in leaving)
    return drafts


def _check_street_names(hand: Hand, dealt: list[Element], street: int) -> None:
    names = _STREETS[:3] if hand.game == "stud5" else _STREETS[1:-1]
    due = dict(enumerate(names, FIRST_STREET)).get(street, _STREETS[-1])
    for element in dealt:
        said = element.get("type").replace("Seventh Street", "River")
        if said in _STREETS and said != due:
            disagree(hand, element.line, f"{said} is named, but {due} is dealt")


def _cards(element: Element) -> Cards:
    """Cards are written suit first."""
    words = element.text.split()
    return tuple(card(word if len(word) == 1 else word[1:] + word[0]) for word in words)


def _sum(element: Element) -> Money:
    return parse_money(element.get("sum") or "0")


def _action(hand: Hand, element: Element, player: int, bets: list[Money], *, dealt: bool) -> Draft:
    """``bets`` are the totals that were bet and raised to so far on this street."""
    amount = _sum(element)
    match element["type"]:
        case "15":
            return Ante(player, amount)
        case "7":
            return Put(player, None, amount, "added", True) if dealt else Ante(player, amount, True)
        # This raise gives what it adds, or its increase, which at a limit equals the first bet.
        case "6" if bets and amount == bets[0]:
            return Act(player, "bet", bets[-1] + amount)
        case "6":
            return Put(player, "bet", amount, "added")
    act = act_of(hand, element, player, _VERBS[element["type"]], amount)
    return replace(act, raises=element["type"] == "23") if act.verb == "bet" else act


def _is_played_out(hand: Hand) -> bool:
    """Whether no further round could follow."""
    live, street = set(), FIRST_STREET
    for _, event in hand.events:
        if isinstance(event, Street):
            street = event.number
        elif isinstance(event, Deal):
            live.add(event.player)
        elif isinstance(event, Act) and event.verb == "fold":
            live.discard(event.player)
    return len(live) == 1 or street >= GAMES[hand.game or "stud"].last_street


def _restate_bets(hand: Hand, listed: list[Element], put_in: list[Money]) -> None:
    """A seat's ``bet`` includes any uncalled bet, and may count a raiser's ante twice."""
    returned, antes, raisers = Counter[int](), Counter[int](), set()
    for _, event in hand.events:
        if isinstance(event, Return):
            returned[event.player] += event.amount
        elif isinstance(event, Ante):
            antes[event.player] += event.amount
        elif isinstance(event, Act) and event.verb == "bet":
            raisers.add(event.player)
    for player, element in enumerate(listed):
        if element.get("bet"):
            with reading(element):
                bet = parse_money(element["bet"])
            if player in raisers and bet == put_in[player] + antes[player]:
                bet = put_in[player]
            hand.events.append((element.line, Recap(player, put_in=bet - returned[player])))


def _hide_until_shown(hand: Hand, drafts: Drafts) -> Drafts:
    """An opponent's down cards are in the file only because they were shown at the end."""
    held: dict[int, list[Card]] = {}
    folded = {d.player for _, d in drafts if isinstance(d, Act) and d.verb == "fold"}
    result: Drafts = []
    street = FIRST_STREET
    for line, draft in drafts:
        if isinstance(draft, Street):
            street = draft.number
        elif isinstance(draft, Deal) and draft.cards:
            held.setdefault(draft.player, []).extend(draft.cards)
            if draft.player != hand.hero:
                up = HIDDEN if street == LAST_STREET else draft.cards[-1]
                draft = Deal(draft.player, (HIDDEN,) * (len(draft.cards) - 1) + (up,))
        result.append((line, draft))
    contested = len(held.keys() - folded) > 1
    for player, cards in held.items():
        if HIDDEN not in cards and (player != hand.hero or (contested and player not in folded)):
            result.append((result[-1][0], Show(player, tuple(cards))))
    return result
