"""Amounts, cards and dates as people write them. Each raises MistakeError."""

import re
from datetime import date

from histools.core.cards import HIDDEN, Card, Cards, card
from histools.core.events import Claim
from histools.core.money import CHIPS, PLAY, WHOLE, Money, currency_in, parse_money
from histools.core.text import shortened
from histools.formats.live.clauses import Clause, Word
from histools.formats.live.grammar import find
from histools.formats.live.slips import MistakeError
from histools.formats.text.hand_words import read_claim
from histools.formats.text.headers import month_number

_SUITS = str.maketrans("♣♦♥♠♧♢♡♤", "cdhscdhs", "\ufe0f ")
_RANK_WORDS = "two three four five six seven eight nine ten jack queen king ace deuce trey"
_RANKS = dict(zip(_RANK_WORDS.split(), "23456789TJQKA23", strict=True))
_CURRENCIES = {"chip": CHIPS, "play": PLAY, "dollar": "USD", "euro": "EUR", "pound": "GBP"}
_CURRENCIES |= {"buck": "USD", "quid": "GBP"}
_NUMBER_WORDS = "one two three four five six seven eight nine ten"
_FIGURES = {word: str(number) for number, word in enumerate(_NUMBER_WORDS.split(), 1)}
_FIGURES |= {"twelve": "12", "fifteen": "15", "twenty five": "25", "twenty": "20", "thirty": "30"}
_FIGURES |= {"forty": "40", "fifty": "50", "sixty": "60", "hundred": "100", "a": "1"}
_FIGURES |= {"quarter": "25c", "dime": "10c", "nickel": "5c", "fiver": "5", "tenner": "10"}
_IN_WORDS = re.compile(rf"(?i)^(?:{'|'.join(_FIGURES).replace(' ', '[- ]')})(?=[ -]|$)")
_UNIT = re.compile(
    r"(?i)[ -]?(?:(?:chip|dollar|buck|euro|pound|quid|franc)s?|kr\w*|chf|usd|eur|gbp|cad|aud)$"
)
_WEEKDAY = re.compile(r"(?i)\b(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?\b")
# What is said of a hand at a table, and the sites' words for it.
_TABLE_TALK = {
    r"(?:three|trip) (\w+s)": r"three of a kind \1",
    r"(?:four|quad) (\w+s)": r"four of a kind \1",
    r"(\w+s) full (?:of|over) (\w+s)": r"full house \1 over \2",
    r"\w+s full": "full house",
    r"\w+s up": "two pair",
    r"(\w+s) and (\w+s)": r"two pair \1 and \2",
    r"(?!trips|quads)(\w+s)": r"pair of \1",
    r"an? (.* low|\w\w?-.*)": r"\1",
}
_BARE_RANKS = re.compile(r"\w\w?(?:-\w\w?){1,4}")
_YEARS = range(1900, 2200)


def amount(word: Word) -> Money:
    text = re.sub(
        r"(?i)^(?:(?:a|one) (?=hundred)|a (?!dollar|buck|euro|pound|quid))", "", word.text
    )
    text = _IN_WORDS.sub(lambda words: _FIGURES[words[0].lower().replace("-", " ")], text)
    text = _UNIT.sub("", text) or "1"
    text = re.sub(r"(?i)[ -]?(?:cents?|pence)$", "c", text)
    try:
        if text[-1] in "cCpP¢" and text[:-1].isdecimal():
            return parse_money(text[:-1]) // WHOLE
        return parse_money(re.sub(r"(?<!\d)\.", "0.", text))
    except ValueError as error:
        raise MistakeError(word.place, str(error)) from None


def count_in(word: Word) -> int:
    """Of 'two callers', 'the other two' or 'twice'. Words without a number give 0."""
    found = re.search(rf"\d|twice|\b(?:{_NUMBER_WORDS.replace(' ', '|')})\b", word.text.lower())
    return int((_FIGURES | {"twice": "2"}).get(found[0], found[0])) if found else 0


def amount_in(clause: Clause, kind: str = "AMOUNT") -> Money | None:
    word = clause.one(kind)
    return None if word is None else amount(word)


def in_figures(text: str) -> str:
    """With 'one/two' as '1  /2  ', in the same columns."""
    words = rf"(?i)\b(?:{_NUMBER_WORDS.replace(' ', '|')}|twenty|(?:a )?dollar(?= ?/))\b"
    return re.sub(words, lambda w: _FIGURES.get(w[0].lower(), "1").ljust(len(w[0])), text)


def rake_in(clause: Clause) -> Money | None:
    """None if it varies, and so is whatever the payouts leave."""
    return None if clause.one("VARIES") else amount_in(clause) or 0


def currency(text: str) -> str | None:
    named = (code for word, code in _CURRENCIES.items() if word in text.lower())
    return currency_in(text.upper() if len(text) == 3 else text) or next(named, None)


def _cards(word: Word) -> list[Card]:
    word = word._replace(text=re.sub(r"(?i)^an? (?=..)(?![♣♦♥♠]|of |[a-z]{4,}s$)", "", word.text))
    if not find("CARDS", word.text):
        return [HIDDEN]
    if spelt := re.fullmatch(r"(\w+) (?:of )?(?=\w+s$)([cdhs])\w+", word.text.lower()):
        return [card(_RANKS.get(spelt[1], spelt[1].upper()) + spelt[2])]
    names = re.findall(r"\?\??|[xX]{1,2}|10.|..", word.text.translate(_SUITS))
    try:
        return [HIDDEN if name[0] in "?xX" else card(name) for name in names]
    except ValueError as error:
        raise MistakeError(word.place, str(error)) from None


def cards_in(clause: Clause) -> Cards:
    """In the order typed, but for down cards in brackets after one up-card: 9c (As Kd)."""
    words = clause.all("CARDS", "bracket")
    cards = [one for word in words for one in _cards(word)]
    kinds = [word.kind for word in words]
    if kinds[:1] == ["CARDS"] and set(kinds[1:]) == {"bracket"} and len(_cards(words[0])) == 1:
        return (*cards[1:], cards[0])
    return tuple(cards)


def claim_in(clause: Clause, game: str | None) -> Claim | None:
    """Words that could mean several hands, such as 'a wheel', claim nothing."""
    phrases = [_in_sites_words(word.text.strip().lower()) for word in clause.all("CLAIM")]
    # Bare ranks are a low in Razz. In another game they may be either half.
    bare = [phrase for phrase in phrases if _BARE_RANKS.fullmatch(phrase)]
    phrases = [phrase for phrase in phrases if phrase not in bare]
    phrases += [f"{ranks} low" for ranks in bare if game == "razz"]
    if not phrases:
        return None
    return read_claim("; ".join(phrases)) or read_claim(phrases[0])


def _in_sites_words(phrase: str) -> str:
    for pattern, words in _TABLE_TALK.items():
        if found := re.fullmatch(pattern, phrase):
            return found.expand(words)
    return phrase


def day(word: Word) -> date:
    text = re.sub(r"(?i)(?<=\d)(?:st|nd|rd|th)\b|\b(?:of|the)\b", "", _WEEKDAY.sub("", word.text))
    parts = re.findall(r"\d{1,9}|[^\W\d]+", text)
    try:
        if len(parts) != 3:
            raise ValueError
        first, second, last = parts
        if len(first) == 4 and first.isdecimal():
            first, last = last, first
        elif first.isalpha():
            first, second = second, first
        elif second.isdecimal() and not re.search(r"\d\.\d+\.", text):
            if int(second) > 12:
                first, second = second, first
            elif int(first) <= 12 and int(first) != int(second):
                cause = "could have the day or the month first. Write the month as a word."
                raise MistakeError(word.place, f"'{shortened(word.text)}' {cause}")
        last = f"20{last}" if len(last) == 2 else last
        if int(last) not in _YEARS:
            raise ValueError
        return date(
            int(last), int(second) if second.isdecimal() else month_number(second), int(first)
        )
    except ValueError:
        cause = f"'{shortened(word.text)}' is not a date, such as 6 March 2026 or 2026-03-06"
        raise MistakeError(word.place, cause) from None
