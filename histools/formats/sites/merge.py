"""Merge's XML: cards follow their round's actions, and a balance may already lack the ante."""

import re
from contextlib import suppress
from dataclasses import replace

from histools.core.cards import Cards, card
from histools.core.events import (
    Act,
    Ante,
    Award,
    Deal,
    Half,
    Muck,
    Outcome,
    Recap,
    Show,
    Street,
    Verb,
)
from histools.core.findings import UnreadableError
from histools.core.model import Hand, Seat
from histools.core.money import Money, parse_money
from histools.formats.assembly.cancellation import is_called_off
from histools.formats.assembly.checks import check_seats, disagree
from histools.formats.assembly.inference import infer_stakes
from histools.formats.assembly.ledger import Draft, Drafts, Ledger, Put
from histools.formats.assembly.street_numbers import count_streets, repeats_as_recaps
from histools.formats.markup.xml_tree import (
    Element,
    act_of,
    parse_context,
    parse_game,
    pass_over,
    reading,
)
from histools.formats.pieces import Piece
from histools.formats.sites.merge_heading import STREETS, is_2010_format, read_heading
from histools.formats.text.hand_words import read_claim
from histools.formats.text.other_games import settle_by_events
from histools.rules.games import FIRST_STREET

_BRING_INS_PER_BET = 4
_NOTICES = {
    *("CHAT", "PLAYER_OUT", "SIT_OUT", "SIT_IN", "RETURN_BLIND", "RABBIT"),
    *("LEAVE", "DISCONNECTED", "RECONNECTED"),
}
_VERBS: dict[str, Verb] = {
    "BRING_IN": "bring-in",
    "FOLD": "fold",
    "CHECK": "check",
    "CALL": "call",
    **dict.fromkeys(("BET", "COMPLETE", "RAISE"), "bet"),
}
_PLAYS = {*_VERBS, "ANTE", "ALL_IN"}
_BLINDS = ("SMALL_BLIND", "BIG_BLIND", "INITIAL_BLIND")
_HALVES: dict[str, Half] = {"h": "high", "l": "low"}
_DEALT_IN: dict[bool, Outcome] = {True: "was dealt in", False: "sat out"}
_TURNED: dict[str, Outcome] = {"SHOWN": "showed", "MUCKED": "mucked"}


def read(piece: Piece, hand: Hand) -> None:
    hand.hand_id = (re.findall(r'id="([\w-]+)"', piece.text[:100]) or [None])[0]
    game = parse_game(hand)
    with reading(game):
        read_heading(hand, game, parse_context(hand))
    rounds = game.all("round")
    hand.cancelled = any(round_.get("id") == "GAME_CANCELLED" for round_ in rounds)
    if hand.skipped:
        # Such a hand is never refereed, so a part that cannot be read is only left out.
        with suppress(UnreadableError, ValueError):
            _read_seats(hand, game)
            if not hand.cancelled:
                _read_other_nets(hand, game, rounds)
        hand.findings.clear()
        return
    _read_seats(hand, game)
    drafts: Drafts = []
    for round_ in rounds:
        drafts += _read_round(hand, round_, raises_add=is_2010_format(game))
    if is_called_off(drafts, is_closed=True):
        hand.cancelled, hand.findings = True, []
        return
    with reading(game):
        drafts = _who_is_dealt_in(hand, game) + drafts
    ledger = Ledger(hand, repeats_as_recaps(count_streets(hand, drafts)))
    _restore_antes(hand, ledger)
    ledger.return_uncalled(paid_with_winnings=True)
    if not hand.stakes.big:
        infer_stakes(hand, _BRING_INS_PER_BET)


def _read_seats(hand: Hand, game: Element) -> None:
    for element in game.all("player"):
        with reading(element):
            stack = parse_money(element["balance"])
            hand.seats.append(Seat(int(element["seat"]), element["nickname"], stack))
    hand.seats.sort()
    check_seats(hand)
    for element in game.all("cards"):
        if element.get("type") == "HOLE":
            with reading(element):
                hand.hero = _player(hand, element)


def _who_is_dealt_in(hand: Hand, game: Element) -> Drafts:
    """Some files have nobody dealt in, and so tell nothing."""
    said = [(seat, seat.get("dealtin")) for seat in game.all("player") if seat.get("dealtin")]
    if not any(flag == "true" for _, flag in said):
        return []
    return [
        (seat.line, Recap(_player(hand, seat, "seat"), outcomes=(_DEALT_IN[flag == "true"],)))
        for seat, flag in said
    ]


def _player(hand: Hand, element: Element, attribute: str = "player") -> int:
    number = element[attribute]
    for player, seat in enumerate(hand.seats):
        if str(seat.number) == number:
            return player
    raise ValueError(f"seat {number} is not listed")


def _amount(element: Element) -> Money:
    return parse_money(element.get("amount") or "0")


def _read_round(hand: Hand, round_: Element, *, raises_add: bool) -> Drafts:
    name = round_.get("id")
    street = [Street(FIRST_STREET + STREETS.index(name))] if name in STREETS else []
    drafts: Drafts = [(round_.line, begins) for begins in street]
    recaps: Drafts = []
    turned: dict[int, Cards] = {}
    for element in round_.all("cards"):
        with reading(element):
            cards = tuple(card(word.strip() or "null") for word in element["cards"].split(","))
            if element["type"] == "COMMUNITY":
                drafts[:1] = [(round_.line, replace(s, community=cards[-1])) for s in street]
                continue
            player = _player(hand, element)
            if element["type"] in _TURNED:
                turned[player] = cards
                outcome = _TURNED[element["type"]]
                recaps.append((element.line, Recap(player, cards, outcomes=(outcome,))))
            else:
                drafts.append((element.line, Deal(player, cards)))
            recaps += _words(element, player)
    for element in round_.children:
        with reading(element):
            kind = element["type"] if element.tag == "event" else ""
            if kind == "ALL_IN" and not _amount(element):
                continue  # It only remarks that a player has nothing left.
            if kind in ("SHOW", "MUCK"):
                player = _player(hand, element)
                cards = turned.get(player, ())
                if kind == "SHOW" and not cards:
                    disagree(hand, element.line, "a hand is shown, but its cards are not listed")
                drafts.append((element.line, (Show if kind == "SHOW" else Muck)(player, cards)))
            elif kind in _PLAYS:
                play = _play(hand, element, name, raises_add=raises_add)
                drafts.append((element.line, play))
            elif element.tag == "winner":
                drafts.append((element.line, award := _award(hand, element)))
                recaps += _words(element, award.player)
            elif element.tag != "cards" and (kind not in _NOTICES or _amount(element)):
                pass_over(hand, element)
    return drafts + recaps


def _words(element: Element, player: int) -> Drafts:
    claim = read_claim(element.get("hand"))
    return [(element.line, Recap(player, claim=claim))] if claim else []


def _play(hand: Hand, element: Element, round_name: str, *, raises_add: bool) -> Draft:
    player, amount = _player(hand, element), _amount(element)
    match element["type"], round_name:
        case ("ANTE", _) | ("ALL_IN", "BLINDS"):
            return Ante(player, amount, element["type"] == "ALL_IN")
        case "ALL_IN", "BRING_IN":
            return Act(player, "bring-in", amount, all_in=True)
        case "ALL_IN", _:
            return Put(player, None, amount, "added", all_in=True)
        case "RAISE", _ if raises_add:
            return Put(player, "bet", amount, "added-or-total", raises=True)
    act = act_of(hand, element, player, _VERBS[element["type"]], amount)
    return replace(act, raises={"BET": False, "RAISE": True}.get(element["type"]))


def _award(hand: Hand, winner: Element) -> Award:
    player, amount = _player(hand, winner), parse_money(winner["amount"])
    if winner.get("uncalled") == "true":
        return Award(player, amount)
    side_pot = winner["potnumber"] != "1" if winner.get("potnumber") else None
    return Award(player, amount, half=_HALVES.get(winner.get("pottype")), side_pot=side_pot)


def _read_other_nets(hand: Hand, game: Element, rounds: list[Element]) -> None:
    """Only the chips are followed, and none are kept if any cannot be accounted for."""
    drafts: Drafts = []
    big_blind, folded = 0, set()
    dealt = {int(seat["seat"]) for seat in game.all("player") if seat.get("dealtin") == "true"}
    for number, round_ in enumerate(rounds):
        # The blinds belong to the first round of betting.
        if number > 1:
            drafts.append((round_.line, Street(FIRST_STREET)))
        for event in round_.all("event"):
            kind, amount = event["type"], _amount(event)
            if not amount and kind not in _VERBS:
                continue
            player = _player(hand, event)
            dealt.add(hand.seats[player].number)
            if amount and player in folded:
                return
            if kind == "FOLD":
                folded.add(player)
            elif kind in _BLINDS:
                big_blind = max(big_blind, amount)
                # A tournament's balances are from after the blinds.
                hand.seats[player].stack += amount if hand.tournament else 0
                drafts.append((event.line, Put(player, "bet", amount, "added")))
            elif kind == "RETURN_BLIND":
                # Of the blinds that a player makes up for, only the big one counts as a bet.
                live = big_blind if amount >= big_blind else 0
                drafts.append((event.line, Ante(player, amount - live)))
                drafts.append((event.line, Put(player, "bet", live, "added")))
            elif kind in _PLAYS:
                play = _play(hand, event, round_.get("id"), raises_add=is_2010_format(game))
                drafts.append((event.line, play))
            else:
                return
        drafts += [(winner.line, _award(hand, winner)) for winner in round_.all("winner")]
    Ledger(hand, drafts).return_uncalled(paid_with_winnings=True)
    settle_by_events(hand, [p for p, seat in enumerate(hand.seats) if seat.number in dealt])


def _restore_antes(hand: Hand, ledger: Ledger) -> None:
    """An all-in shows whether balances are from after the antes, as in tournaments they are."""
    antes = {event.player: event.amount for _, event in hand.events if isinstance(event, Ante)}
    after = hand.tournament
    for _, event in hand.events:
        if isinstance(event, Act | Ante) and event.all_in:
            after = ledger.put_in[event.player] > hand.seats[event.player].stack
    for player, ante in antes.items() if after else ():
        hand.seats[player].stack += ante
