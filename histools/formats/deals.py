"""A short way to the commonest line that never comes twice: a deal that repeats earlier cards."""

import re
from operator import itemgetter

from histools.cards import NAMES
from histools.model import Deal

_PLAIN_CARDS = re.compile(r"\w\w(?: \w\w)*(?:\] \[\w\w)?\]")
_CARD_NAMED = {name: card for card, name in enumerate(NAMES)}


class Deals:
    """Learns from the grammar how a site's deals begin, and then reads their cards by itself."""

    def __init__(self) -> None:
        # By the words before the cards, and whether the cards come in two lists.
        self._player: dict[tuple[str, bool], int] = {}

    def learn(self, line: str, deal: Deal) -> None:
        words, _, cards = line.partition("[")
        # Only tidy lines are learnt from, so that there is little to keep.
        if _PLAIN_CARDS.fullmatch(cards) and "  " not in words and words[0] != " ":
            self._player[words, "[" in cards] = deal.player

    def read(self, line: str) -> Deal | None:
        """None leaves the line to the grammar."""
        words, _, cards = line.partition("[")
        player = self._player.get((words, "[" in cards))
        if player is None or cards[-1:] != "]" or " " not in cards:
            return None
        try:
            return Deal(
                player, itemgetter(*cards[:-1].replace("] [", " ", 1).split(" "))(_CARD_NAMED)
            )
        except KeyError:
            return None
