"""Putting a report together, and writing it."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from histools.core.errors import HistoolsError
from histools.core.files import replacing
from histools.core.text import shortened
from histools.present.wording import money
from histools.query.view import View
from histools.report import contents
from histools.report.contents import MOST_VIEWS, Contents
from histools.report.embedded_hands import EmbeddedHands
from histools.report.pages import GENERATOR, render
from histools.stats.leaks import HABITS, Leak, no_leaks_because
from histools.store.readings import find_stored, label
from histools.study.background import Background
from histools.study.census import Census, take_census
from histools.study.citations import Citation, citations
from histools.study.legality import legality

_MOST_LEAKS = 6
_EXAMPLES = {"error": 25, "warning": 10, "note": 2}
_FAULTS_FIRST = 80


class _Wanted(NamedTuple):
    key: int
    reason: str
    seat: int | None = None


def check_target(folder: Path) -> None:
    page = folder / "index.html"
    try:
        with page.open(encoding="utf-8", errors="replace") as file:
            is_ours = GENERATOR in file.read(1000)
    except OSError:
        return
    if not is_ours:
        raise HistoolsError(f"{page} was not written by histools; choose another folder with -o.")


def write_report(
    view: View,
    folder: Path,
    remark: Callable[[str], None],
    *,
    charts: str | None = None,
    min_hands: int = 0,
    during_play: bool = False,
) -> None:
    census, verdicts, chosen = take_census(view), legality(view), contents.choose(view, min_hands)
    for doubt in chosen.doubts:
        remark(str(doubt))
    if chosen.more_pages:
        remark(f"A report holds {MOST_VIEWS} player views; use --game or --site for the rest.")
    examples = _examples(verdicts.findings)
    embedded, cited = _embed(view, census, chosen, examples, during_play)
    with replacing(folder) as stage:
        if charts:
            # Only files need Matplotlib, which is slow to load.
            from histools.report.standalone import save

            save(chosen.pictures(), stage / "charts", charts, remark)
        page = render(
            "report.html",
            census=census,
            legality=verdicts,
            examples=examples.to_dict("records"),
            contents=chosen,
            embedded=embedded.by_key,
            hands={hand.label: hand.data for hand in embedded.by_key.values()},
            cited=cited,
            most_leaks=_MOST_LEAKS,
            no_leaks_because=no_leaks_because,
            filter=view.filter,
            filters=contents.filter_in_words(view),
            from_files=view.store.is_temporary,
        )
        (stage / "index.html").write_text(page, encoding="utf-8", newline="\n")


def _examples(findings: pd.DataFrame) -> pd.DataFrame:
    """The first example of every code comes before the second of any."""
    turn = findings.groupby(["severity", "code"], observed=True).cumcount()
    few = turn[turn < findings["severity"].astype(object).map(_EXAMPLES)]
    return findings.loc[few.sort_values(kind="stable").index]


def _embed(
    view: View, census: Census, chosen: Contents, examples: pd.DataFrame, during_play: bool
) -> tuple[EmbeddedHands, list[Citation]]:
    leaks: list[Leak] = []
    for page in chosen.pages:
        leaks += page.profile.details.leaks[:_MOST_LEAKS] if page.profile.details else []
    found = [_Wanted(key, code) for key, code in examples[["hand_key", "code"]].to_numpy()]
    faults = [
        w for w, is_note in zip(found, examples["severity"] == "note", strict=True) if not is_note
    ]
    yours = list(_notable(chosen, yours=True))
    rest = [*faults[:_FAULTS_FIRST], *_notable(chosen, yours=False)]
    rest += [*(_Wanted(key, "big pot") for key in census.biggest_pots), *found]
    names = {label(wanted.key) for wanted in yours + rest}
    replays = dict(find_stored(view.store, names.union(*(leak.hand_ids for leak in leaks))))
    cited = list(citations(view, leaks, replays))
    you, behind, in_leaks = chosen.yours, view.names_behind(), defaultdict(list)
    for leak, key, seat, _ in cited:
        in_leaks[behind(leak.site, leak.player) in you].append(
            _Wanted(key, _leak_in_words(leak), seat)
        )
    # The first few get equities.
    in_order = [*yours[:3], *in_leaks[True], *yours[3:], *rest, *in_leaks[False]]

    players = {seat.name for replay in replays.values() for seat in replay.hand.seats}
    embedded = EmbeddedHands(you, Background(view, players), during_play=during_play)
    for wanted in in_order:
        # An import that runs meanwhile may have taken a hand away.
        if replay := replays.get(wanted.key):
            embedded.add(wanted.key, replay, wanted.reason, wanted.seat)
    return embedded, cited


def _leak_in_words(leak: Leak) -> str:
    return f"{shortened(leak.player, 20)} differs: {HABITS[leak.statistic].label.lower()}"


def _notable(chosen: Contents, *, yours: bool) -> Iterator[_Wanted]:
    courses = [(p.name, c.currency, c.course) for p in chosen.people for c in p.results.cash]
    courses += [(page.name, page.profile.currency, page.profile.course) for page in chosen.pages]
    for is_loss in (True, False):
        for name, currency, course in (c for c in courses if (c[0] is None) == yours):
            for key, seat, net in course.losses if is_loss else course.wins:
                kind = "loss" if is_loss else "win"
                theirs = (
                    name and f"{shortened(name.player, 20)}'s big {kind}, {money(net, currency)}"
                )
                yield _Wanted(key, theirs or f"your big {kind}", seat)
