"""Telling a hand that was called off before the deal, which each site writes in its own way."""

import re
from collections import Counter
from collections.abc import Iterable

from histools.core.events import Act, Ante, Award, Deal, Recap, Return, Show, StatedPot
from histools.formats.assembly.ledger import Draft, Net, Put

_SAID = re.compile(
    r"\n *(?:The )?(?:[Hh]and|[Gg]ame)(?: #?\d+)?(?: was| is| has been)? [Cc]ancell?ed\.? *$",
    re.MULTILINE,
)
_CARDS = re.compile(r"\b(?:10|[2-9TJQKA])[cdhs] ?[\],]")
_CLOSING_WORDS = re.compile(
    r"(?i)\b(?:summary|end of hand|game ended|cancel|refund|returned|void|abort|misdeal|called off)"
)


def is_said_to_be_cancelled(text: str) -> bool:
    return "ancel" in text and bool(_SAID.search(text))


def is_closed_without_cards(lines: Iterable[str]) -> bool:
    """Whether these lines, which follow the seats, end a hand. One that is cut short does not."""
    text = "\n".join(lines)
    return bool(_CLOSING_WORDS.search(text)) and not _CARDS.search(text)


def is_called_off(drafts: Iterable[tuple[int, Draft]], *, is_closed: bool) -> bool:
    """Whether the hand is over with no card dealt, no bet made and no chip won or lost."""
    antes: Counter[int] = Counter()
    paid_back: Counter[int] = Counter()
    restated = []
    for _, draft in drafts:
        if isinstance(draft, Deal | Put | Show) or (type(draft) is Act and draft.verb != "fold"):
            return False
        if isinstance(draft, Ante):
            antes[draft.player] += draft.amount
        elif isinstance(draft, Award | Return):
            paid_back[draft.player] += draft.amount
        elif isinstance(draft, Recap):
            restated.append((draft.player, draft.won))
        elif (type(draft) is Net and draft.amount) or (type(draft) is StatedPot and draft.rake):
            return False
    gets_own = all(not won or won == antes[p] for p, won in [*paid_back.items(), *restated])
    return gets_own and (is_closed or bool(paid_back))
