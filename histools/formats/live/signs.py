"""Telling a typed evening from other text, without loading its grammar."""

import re

# The game of what stands for an evening of buy-ins and counts alone.
UNTYPED = "Hands that were not typed"
_NUMBERS = "one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve"
_ORDINALS = "first|second|third|fourth|fifth|sixth|seventh|eighth|ninth|tenth|eleventh|twelfth"
_NUMBER_OF = {
    word: n for words in (_NUMBERS, _ORDINALS) for n, word in enumerate(words.split("|"), 1)
}
_BEGINS_PLAY = (
    r"[^\n.]{0,60}\b(?:br(?:ings?|ought)[- ]?(?:it )?in|(?:is|was) (?:low|high)"
    r"|[2-9tjqka0][cdhs],? \w+ [2-9tjqka1]0?[cdhs])\b"
)
# 'Game 5', '#5' and '5)' begin a hand only on a line of their own, or before its first words.
HAND_LINE = re.compile(
    r"(?im)^(?:##+)?[ >*=_•-]*+(?:"
    r"(?:(?:in|on) )?(?:hand|deal) *+(?:#|no\b\.?|number)? *+(\d{1,6})(?!\w|[.,]\d)"
    r"|(?:game +|round +|#|h)(\d{1,3})(?=[ .:]*$)|(?:#|h)(\d{1,3}) *[:–—-]"
    rf"|no\. ?(\d{{1,3}})(?=[ .:]*$)"
    rf"|(?:#|no\. ?)?(\d{{1,3}})(?:[.)] |(?<=#\d) |(?<=#\d\d) )(?={_BEGINS_PLAY})"
    r"|(?:(?:in|on|for) )?(?:the )?(?:next|new|another|last|final) hand"
    r"(?: of the (?:night|evening))?"
    rf"(?= *(?:[.,:(–—-]|$|{_BEGINS_PLAY}))"
    rf"|(?:hand|deal) +({_NUMBERS})\b"
    rf"|(?:(?:in|on|for) )?(?:the |our )?(\d{{1,3}}(?:st|nd|rd|th)|{_ORDINALS}) +hand\b)"
)
# 'Hnad 3' still ends the hand before it.
NEARLY_A_HAND = re.compile(
    r"(?i) *+(?:(?:h[and]{2,4}|ahnd|h\wnd|ha\wd) ?#?\d{1,6}|hand(?: [\w-]+)?)\W*$"
)
PLAYERS_LINE = re.compile(r"(?im)^[ >*•-]*+(?:players|starting (?:chips|stacks)) *+(?:[:–—-]|$)")
# The head of a table of buy-ins and counts, with what each column may be called.
COLUMNS = {
    "rebuy": "re-?buys?|add[- ]?ons?|top[- ]?ups?",
    "buy": "(?:total )?(?:buy[- ]?ins?|bought(?: in)?|in)|start",
    "count": "cash(?:ed)?[- ]?outs?|out|final(?: count| stack| chips)?|end|finish",
    "net": "net|profit|result|\\+/-",
}
COLUMNS_LINE = re.compile(
    r"(?im)^[ \t|]*+(?:(?:name|player|who)s?[ \t|,;]++)?(?:{buy})[ \t|,;/]++"
    r"(?:(?:{rebuy})[ \t|,;/]++)*"
    r"(?:{count})(?:[ \t|,;/]++(?:{net}))?[ \t|]*$".format_map(COLUMNS)
)
_SETTING = re.compile(
    r"(?im)^[ >*•-]*+(?:(?:club|game|limits?|stakes)(?: *+:| ++[–—-] )"
    r"|(?:antes?|bring[- ]?in)[ :–—-]*+\W?\d)"
)
_HEADING_LINE = re.compile(
    r"(?im)^[ >*•-]*+(?:(?:club|venue|date|game|limits?|stakes) *+:|new evening|(?:stud|razz)\b)"
)
_ACTION = re.compile(r"(?i)\w (?:folds|calls|checks|bets|raises|completes|brings? in)\b")
_PAST_ACTION = re.compile(r"(?i)\w (?:folded|called|checked|raised|completed|brought (?:it )?in)\b")
_BUY_IN = re.compile(
    r"(?i)\b(?:buy[- ]?ins?|b(?:uys|ought) in|in|started|sat down)(?: for| with)?[ :]+[$€£]?\d"
    r"|buy[- ]?ins *[:\n]|\d (?:each|apiece)\b"
)
_CASH_OUT = re.compile(
    r"(?im)\b(?:cash(?:e[sd])?[- ]?outs?|cashe[sd]|at the end|took home"
    r"|(?:final|closing) (?:stacks|counts?|chip|tally|totals)\w*"
    r"|^final|(?:the end|end of (?:the )?(?:night|evening|game))(?= ?:)"
    r"|(?:left|leaves|ended|finished|walked away|went home)(?: up)? (?:with|on)"
    r"|, out)\b[^\d]{0,40}\d"
)
_BRING_IN = re.compile(r"(?i)\bbr(?:ings?|ought)[- ]?(?:it )?in\b")
_BRINGS_IN = re.compile(r"(?i)\w brings in *+(?:[,.;]|$)", re.MULTILINE)
_OF_A_SITE = re.compile(r"(?m)^[> ]*+(?:Seat[ +]\d.*\d|Dealt to |\*\*\* )")


def hand_number(opening: re.Match[str]) -> int | None:
    """Of a line that HAND_LINE matches."""
    text = next(filter(None, opening.groups()), "").casefold()
    return _NUMBER_OF.get(text) or int(re.sub(r"\D", "", text)) if text else None


def evening_after_other_text(text: str) -> int:
    """Where a typed evening begins that follows a site's hand or summary, or else 0."""
    players = PLAYERS_LINE.search(text) if "layers" in text or "tarting" in text else None
    if players is None or not HAND_LINE.search(text, players.end()):
        return 0
    first = _HEADING_LINE.search(text, text.find("\n") + 1, players.start()) or players
    return first.start() if _ACTION.search(text, players.end()) else 0


def is_evening(text: str, *, is_whole_file: bool) -> bool:
    """A file that has nothing else need only come near, so that it can be told what it lacks."""
    has_hand, has_players = HAND_LINE.search(text), PLAYERS_LINE.search(text)
    if has_hand and (has_players or _SETTING.search(text)):
        return bool(has_players or is_whole_file or _ACTION.search(text))
    has_bare_hand = has_hand and not text[has_hand.end() :].partition("\n")[0].strip(" .:")
    is_first = has_hand and has_bare_hand and hand_number(has_hand) == 1
    if not is_whole_file or (_OF_A_SITE.search(text) and not is_first):
        return False
    if COLUMNS_LINE.search(text):
        return True
    if (has_players or _BUY_IN.search(text)) and _CASH_OUT.search(text):
        return True
    has_play = _ACTION.search(text) or (has_hand and _PAST_ACTION.search(text))
    signs = (
        has_bare_hand or (has_hand and _BRING_IN.search(text)),
        has_players,
        _SETTING.search(text),
        has_play,
    )
    return sum(map(bool, signs)) > 1 or bool(_BRINGS_IN.search(text))
