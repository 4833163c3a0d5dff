"""A hand as plain text for a forum, with nothing that leads back to its players."""

from collections.abc import Iterator
from dataclasses import replace

from histools.core.cards import spell
from histools.core.model import UNKNOWN_STACK, Seat
from histools.present.frames import Frame, caption, frames
from histools.referee.replay import replay as replay_hand
from histools.referee.result import Replay
from histools.rules.games import in_brackets
from histools.rules.houses import House


def anonymized(replay: Replay) -> Replay:
    """The owner is Hero, and the others go by their seats."""
    hand = replay.hand
    seats = [
        Seat(seat.number, "Hero" if player == hand.hero else f"Seat {seat.number}", seat.stack)
        for player, seat in enumerate(hand.seats)
    ]
    bare = replace(hand, seats=seats, hand_id=None, table=None, time=None, bare_date=None)
    bare = replace(bare, file="", text="", findings=[], announcements=[])
    return replay_hand(bare, nameless(replay.house))


def nameless(house: House) -> House:
    """A club's rules go by the name of their file, which findings would cite."""
    return replace(house, name="the house") if house.toml else house


def forum_text(replay: Replay) -> str:
    """Empty for a hand that could not be replayed."""
    return "\n".join(_lines(anonymized(replay))) if replay.dealt_in else ""


def _lines(replay: Replay) -> Iterator[str]:
    yield caption(replay)
    seats = [replay.hand.seats[player] for player in replay.dealt_in]
    if stacks := [f"{s.name} {replay.money(s.stack)}" for s in seats if s.stack != UNKNOWN_STACK]:
        yield f"Stacks: {', '.join(stacks)}"
    previous = ""
    for frame in frames(replay):
        if frame.kind == "street":
            street = replay.game.street_name(frame.street)
            yield f"\n{street} street (pot {replay.money(frame.pot)})"
            yield from _hands(replay, frame)
        elif frame.kind in ("show", "pot") and previous not in ("show", "pot"):
            yield f"\nResult\n{frame.words}"
        else:
            yield frame.words
        previous = frame.kind


def _hands(replay: Replay, frame: Frame) -> Iterator[str]:
    for seat in (seat for seat in frame.seats if not seat.out):
        yield f"  {replay.name(seat.player)}: {in_brackets(seat.cards, replay.game)}"
    if frame.community is not None:
        yield f"  Community card: {spell([frame.community])}"
