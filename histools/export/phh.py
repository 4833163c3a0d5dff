"""Replayed hands as PHH. ``docs/reference/phh.md`` lists the fields that are added."""

from collections.abc import Callable
from decimal import Decimal
from math import inf
from typing import Any

import tomli_w

from histools.core.cards import HIDDEN, NAMES, Cards
from histools.core.events import Act, Muck, Show, Street
from histools.core.model import UNKNOWN_STACK
from histools.core.money import CHIPS, PLAY, WHOLE, Money
from histools.formats.markup.phh_play import heads_up_reversed
from histools.formats.sites.phh import VARIANTS
from histools.referee.result import Replay, Step
from histools.rules.games import FIRST_STREET
from histools.rules.turn_order import show_order

_VARIANT_OF = {game: variant for variant, game in VARIANTS.items()}
_VERBS = {"bring-in": "pb", "fold": "f", "check": "cc", "call": "cc"}


def obstacle(replay: Replay) -> str | None:
    """Why PHH cannot express this hand, if it cannot."""
    if replay.hand.game not in _VARIANT_OF:
        return "PHH has no variant for this game"
    if replay.hand.stakes.no_limit:
        return "PHH has no variant for no-limit stud"
    if replay.hand.sat_out:
        return "PHH cannot have a player ante and then sit out"
    if not replay.money_sound:
        return "its amounts break the rules, and PHH's calls and antes cannot say how"
    return None


def to_phh(replay: Replay, label: str, rename: Callable[[str, str], str] | None = None) -> str:
    """One table of a .phhs file. ``rename`` maps a site and a name, and drops what identifies."""
    hand, players = replay.hand, replay.dealt_in
    seats = [hand.seats[player] for player in players]
    # PokerKit splits integers to the chip, and decimals exactly.
    whole = hand.currency in (CHIPS, PLAY)

    def number(amount: Money) -> Any:
        return amount // WHOLE if whole and not amount % WHOLE else Decimal(amount).scaleb(-2)

    def stack(player: int, change: Money = 0) -> Any:
        start = hand.seats[player].stack
        return inf if start == UNKNOWN_STACK else number(start + change)

    fields: dict[str, Any] = {
        "variant": _VARIANT_OF[hand.game or ""],
        "ante_trimming_status": not replay.dead_antes,
        "antes": list(map(number, _antes(replay))),
        "bring_in": number(_bring_in(replay)),
        "small_bet": number(hand.stakes.small),
        "big_bet": number(hand.stakes.big),
        "starting_stacks": list(map(stack, players)),
        "actions": _actions(replay, number),
        "players": [rename(hand.site, seat.name) if rename else seat.name for seat in seats],
        "seats": [seat.number for seat in seats],
        "finishing_stacks": [stack(player, replay.net(player)) for player in players],
    }
    if inf in fields["starting_stacks"]:
        fields["winnings"] = [number(replay.won[player]) for player in players]
    if hand.currency != CHIPS:
        fields["_currency" if hand.currency == PLAY else "currency"] = hand.currency
    if not rename:
        fields |= {"venue": hand.site, "table": hand.table, "_hand_id": hand.hand_id}
        fields |= {"event": hand.tournament_name, "_tournament_id": hand.tournament_id}
        if hand.hand_id and hand.hand_id.isdecimal() and len(hand.hand_id) < 19:
            fields["hand"] = int(hand.hand_id)
    if hand.time and not rename:
        day = hand.bare_date or hand.time
        fields |= {"year": day.year, "month": day.month, "day": day.day}
        if not hand.bare_date:
            fields |= {"time": hand.time.time(), "time_zone": "UTC" if hand.zone_known else None}
    fields |= {
        "level": hand.level,
        "seat_count": hand.table_size,
        "_rake": None if replay.rake_inferred else number(replay.rake),
        "_hero": players.index(hand.hero) + 1 if hand.hero in players else None,
        "_tournament": hand.tournament,
        "_anonymous": hand.anonymous or None,
        "_stakes_inferred": hand.stakes.inferred or None,
    }
    return tomli_w.dumps({label: {key: v for key, v in fields.items() if v is not None}})


def _antes(replay: Replay) -> list[Money]:
    """What each player owed, which is more than a short stack paid."""
    due = replay.hand.stakes.ante or max(replay.antes)
    owes = [replay.antes[player] or not replay.dead_antes for player in replay.dealt_in]
    return heads_up_reversed([due if owed else 0 for owed in owes])


def _bring_in(replay: Replay) -> Money:
    """The table's bring-in. PHH needs one even where the hand never shows it."""
    stakes = replay.hand.stakes
    if stakes.bring_in is not None:
        return stakes.bring_in
    first = (step for step in replay.steps if step.street == FIRST_STREET and step.bettor is None)
    unraised = [step.wager for step in first if step.action in ("bring-in", "call")]
    return max(unraised, default=max(stakes.small // 2, 1))


def _actions(replay: Replay, number: Callable[[Money], Any]) -> list[str]:
    label = {player: f"p{place}" for place, player in enumerate(replay.dealt_in, 1)}
    steps = iter(replay.steps)
    actions: list[str] = []
    turned: dict[int, Show | Muck] = {}
    for _, event in replay.hand.events:
        if isinstance(event, Street):
            if event.number - 1 == replay.all_in_street:
                actions += _early_shows(replay, event.number - 1, label)
            actions += _deals(replay, event, label)
        elif isinstance(event, Act):
            actions.append(f"{label[event.player]} {_verb(next(steps), number)}")
        elif isinstance(event, Show | Muck) and event.player in replay.live:
            turned.pop(event.player, None)
            turned[event.player] = event
    if len(replay.live) > 1:
        order = [*turned, *(player for player in replay.live if player not in turned)]
        for player in _in_turn(replay, order):
            shows = isinstance(turned.get(player), Show) or replay.won[player]
            cards = (
                f" {_run_together(replay.held(player, replay.last_street[player]))}"
                if shows
                else ""
            )
            actions.append(f"{label[player]} sm{cards}")
    return actions


def _early_shows(replay: Replay, street: int, label: dict[int, str]) -> list[str]:
    """PHH turns hands up as soon as all-ins end the betting. Those never shown stay hidden."""
    shown = {event.player for _, event in replay.hand.events if isinstance(event, Show)}
    hidden = (HIDDEN,) * replay.game.cards_by(street)
    turned = {p: replay.held(p, street) if p in shown else hidden for p in replay.live}
    return [f"{label[player]} sm {_run_together(cards)}" for player, cards in turned.items()]


def _in_turn(replay: Replay, order: list[int]) -> list[int]:
    """PHH's shows are in order. Where the history's are not, they are put as the rules have it."""
    last = [step for step in replay.steps if step.street == replay.game.last_street]
    bets = [step for step in last if step.action in ("bet", "raise")]
    from_any_seat = replay.hand.mixed and replay.house.mixed_games_show_from_any_seat and not bets
    if not last or (replay.hand.records_show_order and not from_any_seat):
        return order
    first = bets[-1] if bets else last[0]
    numbers = [seat.number for seat in replay.hand.seats]
    return show_order(replay.live, numbers.index(first.seat), replay.at_stake)


def _verb(step: Step, number: Callable[[Money], Any]) -> str:
    return _VERBS.get(step.action) or f"cbr {number(step.wager)}"


def _deals(replay: Replay, street: Street, label: dict[int, str]) -> list[str]:
    if street.community is not None:
        return [f"d db {NAMES[street.community]}"]
    actions = []
    for player in replay.dealt_in:
        if replay.last_street[player] >= street.number:
            cards = replay.held(player, street.number, face_up=player in replay.holes_dealt)
            dealt = cards[-1:] if street.number > FIRST_STREET else cards
            actions.append(f"d dh {label[player]} {_run_together(dealt)}")
    return actions


def _run_together(cards: Cards) -> str:
    return "".join(NAMES[card] for card in cards)
