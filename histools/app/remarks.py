"""What the pages say beside an answer, in the app's terms, and the small texts in their cells."""

from collections.abc import Sequence
from typing import NamedTuple

from histools.core.errors import Advice, HistoolsError
from histools.core.text import printable
from histools.query.fields import Field
from histools.query.view import View
from histools.study.caveats import Caveat, WhoIsWho, caveats, why_empty

ADVICE = {
    Advice.LIST_FIELDS: "“Add a condition” lists them.",
    Advice.USE_THE_FILTER: "Put the rest in the filter.",
    Advice.IMPORT_FIRST: "Bring in your hands under Import.",
    Advice.SEE_TOURNAMENTS: "See Tournaments.",
    Advice.SEE_ALL_GAMES: "Choose “All games” to see them.",
    Advice.COUNT_ILLEGAL: "Legality lists them.",
    Advice.JOIN_NAMES: "Take “Names apart” out of the filter to count those too.",
    Advice.SAY_WHO: "Say which names are yours under Import.",
    Advice.PART_NAMES: "Part them here, or under Import if they are yours.",
    Advice.REBUILD: "Rebuild it, or go back to a backup, under Backups.",
    Advice.RECOVER: "Go back to a copy under Backups.",
    Advice.ABANDON: "Go back to a backup under Backups.",
    Advice.JUDGE: "Your own are being judged in the background, and others’ once you open Review.",
    Advice.NAME_THE_SITE: "Type the one that you mean as it is written here.",
}


class Remarks(NamedTuple):
    caveats: list[str]
    why_empty: str
    # Shown above the answer, with links to the others and to the question.
    who: list[WhoIsWho]


def remarks(view: View, *, is_empty: bool, by: Sequence[Field] = ()) -> Remarks:
    found = caveats(view, by)
    return Remarks(
        [explained(each) for each in found if not isinstance(each, WhoIsWho)],
        explained(why_empty(view)) if is_empty else "",
        [each for each in found if isinstance(each, WhoIsWho)],
    )


def explained(problem: Caveat | Exception | str) -> str:
    """With its advice, if it has any, in the app's terms."""
    if not isinstance(problem, Caveat | HistoolsError):
        return str(problem)
    facts = problem.statement if isinstance(problem, Caveat) else problem.message
    return f"{facts} {ADVICE[problem.advice]}" if problem.advice else facts


def excerpt(note: str, most: int) -> str:
    """Unlike a name, a note may have lines and tabs."""
    text = "\n".join(printable(line.replace("\t", " ")) for line in note.splitlines())
    return text if len(text) <= most else text[: most - 1] + "…"
