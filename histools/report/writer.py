"""Putting a report together, and writing it."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from histools.core.errors import HistoolsError
from histools.core.files import replacing
from histools.core.text import shortened
from histools.present.wording import money
from histools.query.view import View
from histools.report import contents, roster
from histools.report.coaching import MOST_HABITS, MOST_LEAKS, cited_by
from histools.report.contents import MOST_VIEWS, Contents
from histools.report.embedded_hands import EmbeddedHands
from histools.report.pages import GENERATOR, render
from histools.stats.facts import WHO
from histools.stats.leaks import no_leaks_because
from histools.store.readings import find_stored, label
from histools.study.census import Census, take_census
from histools.study.judgements.kept import kept_hands
from histools.study.legality import legality
from histools.study.money.accounts import site_total
from histools.study.rakes import Rakes

_EXAMPLES = {"error": 25, "warning": 10, "note": 2}
_FAULTS_FIRST = 80
_MOST_OF_OTHERS = 120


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
    census, verdicts = take_census(view), legality(view)
    chosen = contents.choose(view, min_hands, during_play=during_play)
    for doubt in chosen.doubts:
        remark(str(doubt))
    if chosen.more_pages:
        remark(f"A report holds {MOST_VIEWS} player views; use --game or --site for the rest.")
    examples = _examples(verdicts.findings)
    embedded = _embed(view, census, chosen, examples, during_play)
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
            roster=roster.roster(chosen, embedded.by_key),
            rates=roster.RATES,
            table_rates=roster.TABLE_RATES,
            site_total=site_total,
            most_habits=MOST_HABITS,
            most_leaks=MOST_LEAKS,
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
) -> EmbeddedHands:
    found = [_Wanted(key, code) for key, code in examples[["hand_key", "code"]].to_numpy()]
    faults = [
        w for w, is_note in zip(found, examples["severity"] == "note", strict=True) if not is_note
    ]
    yours = list(_notable(chosen, yours=True))
    rest = [*faults[:_FAULTS_FIRST], *_notable(chosen, yours=False)]
    rest += [*(_Wanted(key, "big pot") for key in census.biggest_pots), *found]
    telling = list(islice(_telling(chosen, {w.key for w in yours + rest}), _MOST_OF_OTHERS))
    # The first few get equities.
    in_order = [*yours[:3], *_cited(chosen, yours=True), *yours[3:], *rest]
    in_order += [*_cited(chosen, yours=False), *telling]
    replays = dict(find_stored(view.store, {label(wanted.key) for wanted in in_order}))

    rakes = Rakes(view).of_hands({key: replay.hand for key, replay in replays.items()})
    kept = None if during_play else kept_hands(view, replays)
    embedded = EmbeddedHands(chosen.yours, rakes, kept)
    for wanted in in_order:
        # An import that runs meanwhile may have taken a hand away.
        if replay := replays.get(wanted.key):
            embedded.add(wanted.key, replay, wanted.reason, wanted.seat)
    return embedded


def _telling(chosen: Contents, taken: set[int]) -> Iterator[_Wanted]:
    """A hand to replay for each player who has no view in depth and none yet, and then the rest."""
    featured = {key for page in chosen.pages for key in page.profile.keys}
    columns = chosen.telling[[*WHO, "hand_key", "seat", "why"]]
    hands_of = defaultdict(list)
    for *who, key, seat, why in columns.itertuples(False, None):
        if tuple(who) not in featured:
            hands_of[tuple(who)].append(_Wanted(key, f"{shortened(who[1], 20)}'s {why}", seat))
    firsts = (own[0] for own in hands_of.values() if taken.isdisjoint(w.key for w in own))
    for wanted in chain(firsts, *hands_of.values()):
        if wanted.key not in taken:
            taken.add(wanted.key)
            yield wanted


def _cited(chosen: Contents, *, yours: bool) -> Iterator[_Wanted]:
    """The examples of habits, and then of leaks."""
    cited = [(p.name, p.coaching.cited()) for p in chosen.people if p.coaching]
    cited += [(page.name, cited_by(page.leaks)) for page in chosen.pages if page.leaks]
    for name, examples in cited:
        if (name is None) == yours:
            yield from (_Wanted(each.key, reason, each.seat) for each, reason in examples)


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
