"""What an import did, in words, for the command line and for Python."""

from collections.abc import Iterator

from histools.core.text import counted
from histools.ingest.importer import Tally

_MOST_HANDS_NAMED = 20


def counts(tally: Tally) -> str:
    counts = {"new": tally.new, "duplicate": tally.duplicate}
    counts |= {name: tally.verdicts[name] for name in ("illegal", "unreadable", "skipped")}
    rare = {"unfinished": tally.verdicts["unfinished"], "corrected": len(tally.corrected)}
    counts |= {name: count for name, count in rare.items() if count}
    return ", ".join(f"{count:,} {name}" for name, count in counts.items())


def faults(tally: Tally) -> Iterator[str]:
    for file, finding in dict.fromkeys(tally.faults):
        yield f"{file}:{finding.line}: {finding.code}: {finding.message}"
    if tally.verdicts["illegal"] + tally.verdicts["unreadable"] > len(tally.faults):
        yield "'histools validate PATH' explains every illegal and unreadable hand."


def evenings_read(count: int) -> str:
    return f"Read {counted(count, 'evening')} without hands; see 'histools settle'."


def changes(tally: Tally) -> Iterator[str]:
    """All that the line of counts leaves out."""
    for new in tally.corrected[:_MOST_HANDS_NAMED]:
        place = f"{new.file}:{new.line}"
        yield f"{place}: hand {new.hand_id} was corrected, and replaces the earlier reading"
    if more := tally.corrected[_MOST_HANDS_NAMED:]:
        yield f"Corrected {counted(len(more), 'more hand')} likewise."
    for old in tally.set_aside[:_MOST_HANDS_NAMED]:
        yield f"{old.file}: hand {old.hand_id} is no longer there, and was set aside"
    if tally.set_aside:
        hands = counted(len(tally.set_aside), "typed hand")
        yield f"Set aside {hands} in all; 'histools store restore' brings any back, with its note."
    for new, old in tally.doubled[:_MOST_HANDS_NAMED]:
        yield (
            f"{new.file}:{new.line}: hand {new.hand_id} was changed, and also counts as it still "
            f"stands at {old.file}:{old.line}; if they are one hand, remove that"
        )
    for copy, original, count in list(tally.twins.values())[:_MOST_HANDS_NAMED]:
        yield (
            f"{copy.file}: is a copy of {original.file} with its hands numbered anew, so "
            f"{counted(count, 'hand')} of it stayed out; to have it count, delete the original"
        )
    for rival, main in tally.conflicts[:_MOST_HANDS_NAMED]:
        yield (
            f"{rival.file}:{rival.line}: hand {rival.hand_id} differs from the one at "
            f"{main.file}:{main.line}, which counts"
        )
    if tally.conflicts:
        yield f"'histools store conflicts' lists {counted(len(tally.conflicts), 'such conflict')}."
    if tally.merged:
        yield f"Merged another player's view into {counted(tally.merged, 'hand')}."
    for main, error in tally.contradicted[:_MOST_HANDS_NAMED]:
        yield (
            f"{main.file}:{main.line}: hand {main.hand_id} is illegal once its views are put "
            f"together: {error.code}: {error.message}"
        )
    if more_views := tally.contradicted[_MOST_HANDS_NAMED:]:
        yield f"The views of {counted(len(more_views), 'more hand')} disagree likewise."
    if tally.judged_anew:
        yield f"Judged {counted(tally.judged_anew, 'stored hand')} anew by these rules."
    if tally.held_back:
        hands = counted(tally.held_back, "hand")
        yield f"Left out {hands} in favour of another text; see 'histools store restore'."
    if left_out := tally.left_out.total():
        hands = counted(left_out, "hand")
        yield f"Left out {hands} that you removed; see 'histools store restore'."
    if evenings := tally.verdicts["evening"]:
        yield evenings_read(evenings)
    if tally.summaries:
        summaries = counted(tally.summaries, "tournament summary", "tournament summaries")
        yield f"Read {summaries}, {tally.new_summaries:,} new."
