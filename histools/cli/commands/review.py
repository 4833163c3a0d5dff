"""``histools review``."""

from collections.abc import Sequence
from typing import Any

import click

from histools.cli import options
from histools.cli.inputs import bar_until_play, open_view
from histools.cli.render.answers import write_data
from histools.cli.render.caveats import remark_on_answer
from histools.cli.render.hand import print_wrapped
from histools.cli.render.review import print_error_rates, print_habits, print_review
from histools.cli.render.terminal import remark, say
from histools.ingest.play import refuse_during_play
from histools.query.groups import Groups
from histools.query.view import View
from histools.study import review as study
from histools.study.coaching.error_rates import NO_CARDS, error_rates
from histools.study.coaching.habits import habits
from histools.study.coaching.progress import progress
from histools.study.judgements.backlog import workers_for
from histools.study.money.sessions import since_last_session
from histools.study.people import one_person

_SHOWN, _HABITS_SHOWN = 10, 3


@click.command()
@options.hands_to_study
@options.whose
@click.option("--last", is_flag=True, help="Only the newest session.")
@click.option("--all", "every", is_flag=True, help="List every decision, the good ones too.")
@click.option("--no-wait", is_flag=True, help="Answer from the hands that are judged already.")
@options.by
@options.ranges
@options.workers
@options.top(_SHOWN)
@options.form
def review(
    last: bool,
    every: bool,
    no_wait: bool,
    by: Sequence[str],
    ranges: dict[str, str],
    jobs: int | None,
    scheduler: str | None,
    top: int | None,
    form: str,
    **source: Any,
) -> None:
    """Your costliest decisions, each with the best action and the reason.

    The engine judges each on what you could see. It works through new hands first, the newest
    first, and what it has done is kept if you stop it. It gives no answer while a poker client is
    running, as sites forbid that.

    With --by it gives the error rate and the luck of each group instead, and with --by habit the
    situations in which you lose most.

    \b
    Examples:
      histools review --last
      histools review --game razz --since 30d
      histools review --by month
    """
    if no_wait and (ranges or source["paths"]):
        raise click.UsageError("--no-wait is for what the store keeps: no PATH and no --range.")
    if by and (ranges or every):
        raise click.UsageError("--by adds up what is kept, so it takes no --range and no --all.")
    by_habit = list(by) == ["habit"]
    groups = Groups(() if by_habit else by)
    refuse_during_play()
    view = one_person(open_view(**source))
    view = since_last_session(view) if last else view
    most = _SHOWN if top is None and form == "table" else top or None
    listed = study.Listed(every, top=0 if by else most)
    if no_wait:
        found = study.review_so_far(view, listed)
    else:
        with workers_for(view.with_no_values() if ranges else view, jobs, scheduler, remark) as w:
            found = study.review(view, ranges, listed, workers=w, display=bar_until_play)
    remark_on_answer(view, is_empty=not (found.hands or found.waiting), by=groups.fields)
    for note in found.notes:
        remark(note)
    if by:
        remark(found.summary)
        if by_habit:
            _by_habit(view, most, form)
        else:
            _by_fields(view, by, top, form)
        return
    if form != "table":
        write_data(found.decisions, form)
    if (found.hands or found.waiting) and form == "table":
        print_review(found, every=every)
        if not ranges:
            _print_sums(view)
    elif found.waiting or (found.hands and found.decisions.empty):
        remark(found.summary)


def _print_sums(view: View) -> None:
    if found := progress(view):
        say()
        print_wrapped("", f"{found.total} {found.trend}")
        print_wrapped("", str(found.account))
        say()
        print_habits(habits(view), _HABITS_SHOWN)


def _by_habit(view: View, most: int | None, form: str) -> None:
    found = habits(view)
    if form == "table":
        print_habits(found, most)
        return
    write_data(found.as_table()[:most], form)
    if not found.found:
        remark(found.why_none)


def _by_fields(view: View, by: Sequence[str], top: int | None, form: str) -> None:
    table = error_rates(view, by)[: top or None]
    if table.empty:
        remark(NO_CARDS)
    if form != "table":
        write_data(table, form)
    elif len(table):
        print_error_rates(table)
