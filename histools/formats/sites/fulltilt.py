"""Full Tilt sorts the down cards that it shows, and states pots before rake."""

from histools.formats import headers
from histools.formats.text_reader import TextReader
from histools.model import Hand


class FullTilt(TextReader):
    grammar_name = "fulltilt"
    pots_are_raked = False

    def header(self, hand: Hand, hand_id: str, event: str, table: str, *rest: str) -> None:
        small, big, ante, game, *time = rest
        hand.hand_id, hand.tournament, hand.shows_in_order = hand_id, bool(event), False
        hand.table = f"{event} Table {table}" if event else table
        headers.set_game(hand, game)
        headers.set_stakes(hand, small, big, ante)
        clock, zone, date = time[-3:]
        headers.set_time(hand, date, clock, zone)


read = FullTilt().read
