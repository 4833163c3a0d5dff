"""Finding the part of a header or seat line that a newer client has added."""

import re
from collections.abc import Iterator
from itertools import combinations

_LONGEST_LINE = 500
_MOST_TAGS = 6

_BRACKETED = [re.compile(rf" ?\{a}[^\{a}\{b}]*\{b}") for a, b in ("[]", "()", "{}", "<>")]
_SET_OFF = re.compile(r"(?: -+| \||,) (?:(?! -+ | \| |, )[^()\[\]])+")
_LAST_WORDS = [re.compile(rf"(?: [^ ]+){{{count}}}$") for count in range(1, 5)]
# To pass over any of these would be to read another game, or to take play money for real.
_NO_TAG = re.compile(r"(?i)\b(?:hi|high|lo|low|h/l|limit|stud|razz|2-7|better|play money)\b")


def untagged(line: str) -> Iterator[tuple[str, str]]:
    """The line without what may be a tag, and that tag. The likeliest come first."""
    if len(line) > _LONGEST_LINE:
        return
    line = line.rstrip()
    bracketed = _spans(_BRACKETED, line)
    pairs = [(right, left) for right, left in combinations(bracketed, 2) if left[1] <= right[0]]
    for spans in (*zip(bracketed + _spans([_SET_OFF], line) + _spans(_LAST_WORDS, line)), *pairs):
        rest = line
        for start, end in spans:
            rest = rest[:start] + rest[end:]
        yield rest, " ".join(line[start:end].strip() for start, end in reversed(spans))


def _spans(kinds: list[re.Pattern[str]], line: str) -> list[tuple[int, int]]:
    """From the right, so that cutting one out leaves the next in its place."""
    tags = [tag for kind in kinds for tag in kind.finditer(line) if not _NO_TAG.search(tag[0])]
    return sorted((tag.span() for tag in tags), reverse=True)[:_MOST_TAGS]
