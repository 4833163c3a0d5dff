"""Taking the players' names out of what the user wrote on a hand."""

import re
from functools import cached_property

from histools.present.forum import anonymized
from histools.query.view import View
from histools.referee.result import Replay
from histools.store.notes import Name

# A name may stand right beside Chinese or Japanese, which have no spaces.
_LETTER = r"[^\W_\u2e80-\U0010ffff]"
# Shorter names, in another case or from another hand, are more likely cards or words.
_SHORTEST = 3


class HiddenNames:
    def __init__(self, view: View) -> None:
        self._view = view

    @cached_property
    def _everyone(self) -> set[str]:
        return {name.player for name in self._view.names() if len(name.player) >= _SHORTEST}

    def within(self, text: str, replay: Replay) -> str:
        """Whoever sat in the hand becomes their seat, and anybody else "another player"."""
        if not text:
            return text
        folded = text.casefold()
        seats = self._seats(replay)
        others = (name for name in self._everyone if name.casefold() in folded)
        aliases = dict.fromkeys(others, "another player") | seats
        names = sorted(aliases, key=lambda name: (-len(name), name not in seats, name))
        pattern = "|".join(f"({_spelling(name)})" for name in names)
        return re.sub(
            rf"(?<!{_LETTER})(?:{pattern})(?!{_LETTER})",
            lambda found: aliases[names[(found.lastindex or 0) - 1]],
            text,
        )

    def _seats(self, replay: Replay) -> dict[str, str]:
        """Under their other names too."""
        hand, identities = replay.hand, self._view.identities()
        pairs = zip(hand.seats, anonymized(replay).hand.seats, strict=True)
        own = {seat.name: alias.name for seat, alias in pairs}
        return {
            other.player: alias
            for name, alias in own.items()
            for other in identities.person(Name(hand.site, name))
        } | own


def _spelling(name: str) -> str:
    words = r"\s+".join(map(re.escape, name.split())) or re.escape(name)
    return f"(?i:{words})" if len(name) >= _SHORTEST else words
