"""Words that the grammar does not know, and that can be passed over without changing the hand."""

import re

from histools.formats.live.grammar import (
    ACTIONS,
    MARK,
    OF_THE_PLAY,
    any_of,
    find,
    is_read,
    is_subject,
)
from histools.formats.live.names import nearest, with_marks
from histools.formats.live.slips import MistakeError

_PHRASE = re.compile(r"(?:(?! [-–—] )[^.,;!?]|[.,]\d)+[!?]*")
_DEEDS = f"{ACTIONS} ALL_IN CARDS _JOINS _LEAVES QUITS _REBUYS _SITS_OUT _RETURNS"
_OF_THE_GAME = (
    f"{OF_THE_PLAY} {_DEEDS} STREET GAME_NAME _WINNER _STACKS _BUY_INS BUST EACH WHICH_POT OTHERS "
    "BETWEEN"
)
_UNTIL_A_DEED = re.compile(
    rf"(?i){MARK} ((?:[^{MARK}.;:!?\d]|\dth){{1,80}}?),? "
    r"(?:and|but|then|before)(?: then| still| just)? +"
)
# These turn an action into none, or into another amount or another's.
_TELLING = re.compile(
    r"(?i)\b(?:no[rt]?|nobody|never|neither|almost|nearly|[cw]ould|should|might|if|unless|instead"
    r"|tr(?:y|ies|ied)|want\w*|meant?|pretend\w*|consider\w*|think\w*|thought|without|except|half"
    r"|rest|minus|less|plus|twice|max\w*|short|everything|al+[- ]?in|s?he)\b|n['’]t"
)
_OF_CHIPS_OR_SEATS = re.compile(
    r"(?i)\b(?:half|rest|part|some|piece|quarter\w*|side|chips?|money|back|refund\w*|paid|pays"
    r"|sit\w*|sat|seats?|seated|swap\w*|void\w*|cancel\w*)\b"
)
_DANGLING = re.compile(r"(?i)\b(?:(?:an?|the|with|for|to|by|makes|made) )+$")
_SIZE = re.compile(r"(?i)\b(?:big|double\w*|full|chips?)\b")
_MOST_WORDS_WITHIN = 6


def talk_at(line: str, mistake: MistakeError, names: tuple[str, ...], *, is_paid: bool) -> range:
    """The words at this mistake, if they are mere talk. Otherwise nothing."""
    marked, place = with_marks(line, names), mistake.place
    phrases = (p for p in _PHRASE.finditer(marked) if p.start() <= place <= p.end())
    phrase = next((each for each in phrases if each[0].strip()), None)
    if phrase is None or mistake.meant or marked[place - 1 : place].isalnum():
        return range(0)
    if aside := _before_a_deed(marked, place):
        return aside
    is_paid |= bool(find("_WINS _STEALS _WINNER", marked[:place]))
    # Until the pot is won, whatever names a player may be something that they did.
    if not (_stops(phrase[0], marks=not is_paid) or _OF_CHIPS_OR_SEATS.search(phrase[0])):
        return range(*phrase.span())
    end = place + min(
        _stops(marked[place : phrase.end()], marks=True), default=phrase.end() - place
    )
    if dangling := _DANGLING.search(marked, phrase.start(), place):
        place = dangling.start()
    before, words, after = (
        marked[phrase.start() : place],
        marked[place:end],
        marked[end : phrase.end()],
    )
    is_size = _SIZE.search(words) and not is_paid and not re.search(r"\d", after)
    if not 0 < len(words.split()) <= _MOST_WORDS_WITHIN or _TELLING.search(words) or is_size:
        return range(0)
    if _may_be_a_name(before, words, after, names) or re.match(r"\d", after):
        return range(0)
    if re.search(r"(?i)\b(?:takes?|took) (?:the )?$", before):
        return range(0)
    # They lead a sentence in, stand between a name and its verb, or follow a whole statement.
    leads_in = not before.strip(" >*•-") and after.startswith(MARK)
    has_verb = any(verb.start() == 0 for verb in find(f"{ACTIONS} ALL_IN", after))
    # 'Steps out' is no fold.
    has_verb &= not re.match(r"(?i)out\b", after)
    is_whole = bool(find(f"{ACTIONS} CARDS CLAIM ALL_IN _BEATS", before)) and is_read(before)
    is_between = has_verb and MARK in before and not is_whole
    return range(place, end) if leads_in or is_between or is_whole else range(0)


def _before_a_deed(marked: str, place: int) -> range:
    """As in 'Cy sighs, says he is beat and folds'. A player does not act twice running."""
    for told in _UNTIL_A_DEED.finditer(marked):
        start, end = told.span(1)
        end = start + min((each.start() for each in find("STREET", told[1])), default=end - start)
        words = marked[start:end]
        is_harmless = not (find(_DEEDS, words) or re.search(r"\b[A-Z][a-z]", words))
        if start <= place < end and is_harmless and any_of(ACTIONS).match(marked, told.end()):
            return range(start, end)
    return range(0)


def _stops(text: str, *, marks: bool) -> list[int]:
    """Wherever something begins that bears on the game."""
    signs = re.finditer(rf"[$€£]?\.?\d{f'|{MARK}' * marks}", text)
    return [each.start() for each in (*signs, *find(_OF_THE_GAME, text))]


def _may_be_a_name(before: str, words: str, after: str, names: tuple[str, ...]) -> bool:
    """Of somebody who is not at the table, or mistyped."""
    last = words.split()[-1]
    is_opening = not before.strip(" >*•-")
    is_joined = re.search(r"(?i)(?:\band|&) $", before) and is_subject(after)
    is_like = any(nearest(word, names, 0.8) for word in words.split())
    is_capital = any(
        word[0].isupper() and word[1:].islower() for word in words.split()[is_opening:]
    )
    return bool(is_joined or is_like or is_capital or (is_opening and last in ("and", "&")))
