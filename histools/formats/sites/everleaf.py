"""Everleaf prints neither uncalled bets nor rake, and shuffles the down cards that it shows."""

import re

from histools.core.events import Award, Deal
from histools.core.model import Hand
from histools.formats.assembly.checks import restate
from histools.formats.assembly.ledger import Drafts, Ledger
from histools.formats.text import headers
from histools.formats.text.reader import TextReader

# Only the file's name has the tournament's number.
_EVENT_IN_FILE_NAME = re.compile(r"\bTID_(\d+)-[^/\\]*$")


class Everleaf(TextReader):
    grammar_name = "everleaf"
    closing = (Award,)

    def second_number(self, hand: Hand, hand_id: str) -> None:
        restate(hand, hand.line + 1, "the hand's number", hand.hand_id, hand_id)

    def header(self, hand: Hand, small: str, big: str, game: str, size: str, *time: str) -> None:
        hand.shows_in_order = False
        self.table_size(hand, size)
        headers.set_game(hand, game)
        headers.set_stakes(hand, small, big)
        headers.set_time(hand, *time)

    def finish_frame(self, hand: Hand) -> None:
        # Cash tables have names, and a tournament's have numbers.
        if hand.table and hand.table.isdecimal():
            number = _EVENT_IN_FILE_NAME.search(hand.file)
            headers.set_tournament(hand, number[1] if number else "")

    def award_of(self, player: str, half: str, amount: str, pot: str, words: str) -> Award:
        return super().award_of(player, half, amount, pot, words.partition(" with kicker")[0])

    def finish(self, hand: Hand, drafts: Drafts) -> None:
        dealt_to = {draft.player for _, draft in drafts if isinstance(draft, Deal)}
        hand.records_boards = len(dealt_to) > 1
        Ledger(hand, drafts).return_uncalled(paid_with_winnings=False)


read = Everleaf().read
