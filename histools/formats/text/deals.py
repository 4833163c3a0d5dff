"""A short way to the commonest line that never comes twice: a deal that repeats earlier cards."""

import re
from operator import itemgetter

from histools.core.cards import NAMES
from histools.core.events import Deal

_PLAIN_CARDS = re.compile(r"\w\w(?: \w\w)*(?:\] \[\w\w)?\]")
_CARD_NAMED = {name: card for card, name in enumerate(NAMES)}


class Deals:
    """Learns from the grammar how a site's deals begin, and then reads their cards by itself."""

    def __init__(self) -> None:
        # Whose deal it is, by the words before one list of cards, and before two.
        self._of_one: dict[str, int] = {}
        self._of_two: dict[str, int] = {}

    def learn(self, line: str, deal: Deal) -> None:
        words, _, cards = line.partition("[")
        # Only tidy lines are learnt from, so that there is little to keep.
        if _PLAIN_CARDS.fullmatch(cards) and "  " not in words and words[0] != " ":
            (self._of_two if "[" in cards else self._of_one)[words] = deal.player

    def read(self, line: str) -> Deal | None:
        """None leaves the line to the grammar."""
        words, _, cards = line.partition("[")
        player = (self._of_two if "[" in cards else self._of_one).get(words)
        if player is None or not cards.endswith("]") or " " not in cards:
            return None
        names = cards[:-1].replace("] [", " ", 1).split(" ")
        try:
            return Deal(player, itemgetter(*names)(_CARD_NAMED))
        except KeyError:
            return None
