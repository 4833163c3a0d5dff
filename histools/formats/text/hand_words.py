"""The sites' words for a hand, read into a claim that the referee can hold against the cards."""

import re
from functools import lru_cache
from typing import cast

from histools.core.cards import ACE, RANKS, Cards, parse_cards
from histools.core.events import Claim, HandKind

_NUMBERS = "two three four five six seven eight nine ten jack queen king ace"
_RANK_OF = {
    **{word: rank for rank, word in enumerate(_NUMBERS.split())},
    **{letter: rank for rank, letter in enumerate(RANKS.lower())},
    "deuce": RANKS.index("2"),
    "1": ACE,
    "10": RANKS.index("T"),
}
_RANK = f"(?:{'|'.join(sorted(_RANK_OF, key=len, reverse=True))})"
_LONGEST_PHRASE = 200

# Phrases are matched in small letters and without punctuation. R is a rank, or its plural.
_PHRASES: dict[HandKind, str] = {
    "high card": "high card(?: R)?(?: high)?|R(?: R)? high",
    "pair": "(?:one )?pair(?: of)?(?: R)?",
    "two pair": "two pairs?(?: R(?: and)? R)?",
    "three of a kind": "(?:three of(?: a)? kind(?: set of| of)?|trips(?: of)?|set of)(?: R)?",
    "straight": "straight(?:(?: to)? R(?: high)?)?|R high straight",
    "flush": "flush(?: R(?: high)?)?|R high flush",
    "full house": "full(?: house| of)(?: R(?: full of| over| and)? R)?",
    "four of a kind": "(?:four of(?: a)? kind(?: of)?|quads(?: of)?)(?: R)?",
    "straight flush": "straight flush(?:(?: to)? R(?: high)?)?|R high straight flush",
}


def _compile(phrase: str) -> re.Pattern[str]:
    return re.compile(f"(?:an? )??(?:{phrase})".replace("R", f"({_RANK})(?:e?s)?"))


_KINDS = {kind: _compile(phrase) for kind, phrase in _PHRASES.items()}
_RUN = _compile("straight( flush)? R to R")
_ROYAL = _compile("royal(?: straight)? flush")
_RANK_LIST = re.compile(rf"{_RANK}(?: {_RANK}){{0,4}}(?: low)?")
# A phrase that goes on in an unknown way still names a kind of hand, unless it is only a draw.
_KIND_FIRST = re.compile(
    rf"(?:an? |one )?({'|'.join(sorted(_PHRASES, key=len, reverse=True))})s? (?!.*draw)"
)
_KICKERS = re.compile(
    rf" (?:with )?(?:lower (?:kicker|cards)|kicker ({_RANK})|((?:{_RANK} )+)(?:kicker|higher))$"
)
_CARD_LIST = re.compile(r"\[((?: ?(?:10|[2-9tjqka])[cdhs],?){5}) ?\]")
_HIGH_LABEL = re.compile(r"^hi | for high$")
_LOW_LABEL = re.compile(r"(?:; *)?\blow?\b(?![ .)]*$)|;|(?<=for high) and ")


@lru_cache(maxsize=1 << 14)
def read_claim(phrase: str) -> Claim | None:
    """What a phrase such as ``HI: a pair of Aces; LO: 8,7,6,3,2`` says, or None if it is unknown.

    Five cards in brackets are taken as those that play.
    """
    if len(phrase) > _LONGEST_PHRASE:
        return None
    first, *lows = _LOW_LABEL.split(phrase.lower(), maxsplit=1)
    claim = _read_half(first)
    for text in lows:
        low = _read_half(text)
        # Only in Razz is a low named by its kind, and then there is no other half.
        if claim is None or low is None or (low.kind and any(claim)):
            return None
        claim = low if low.kind else claim._replace(low=low.low, low_five=low.low_five or low.five)
    return claim if claim and any(claim) else None


@lru_cache(maxsize=4096)
def _read_half(text: str) -> Claim | None:
    five: Cards = ()
    if listed := _CARD_LIST.search(text):
        five, text = parse_cards(listed[1]), text.replace(listed[0], " ")
    words = _HIGH_LABEL.sub("", " ".join(re.findall(r"[^\W_]+", text))).removesuffix(" for low")
    if not words:
        return Claim(five=five)
    if _RANK_LIST.fullmatch(words):
        return Claim(low=_ranks(words.removesuffix(" low")), low_five=five)
    kickers: tuple[int, ...] = ()
    if found := _KICKERS.search(words):
        kickers, words = _ranks(found[1] or found[2] or ""), words[: found.start()]
    named = _read_name(words)
    return named and Claim(*named, kickers, five=five)


def _read_name(words: str) -> tuple[HandKind, tuple[int, ...]] | None:
    if _ROYAL.fullmatch(words):
        return "straight flush", (ACE,)
    if run := _RUN.fullmatch(words):
        return "straight flush" if run[1] else "straight", (_RANK_OF[run[3]], _RANK_OF[run[2]])
    for kind, pattern in _KINDS.items():
        if found := pattern.fullmatch(words):
            return kind, tuple(_RANK_OF[word] for word in found.groups() if word)
    begun = _KIND_FIRST.match(words)
    return begun and (cast(HandKind, begun[1]), ())


def _ranks(words: str) -> tuple[int, ...]:
    return tuple(_RANK_OF[word] for word in words.split())
