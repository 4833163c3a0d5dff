"""``histools review``."""

from typing import Any

import click

from histools.cli import options
from histools.cli.inputs import bar_until_play, open_view
from histools.cli.render.answers import write_data
from histools.cli.render.caveats import remark_on_answer
from histools.cli.render.review import print_review
from histools.cli.render.terminal import remark
from histools.ingest.play import refuse_during_play
from histools.study import review as study
from histools.study.judgements.backlog import workers_for
from histools.study.money.sessions import since_last_session
from histools.study.people import one_person

_SHOWN = 10


@click.command()
@options.hands_to_study
@options.whose
@click.option("--last", is_flag=True, help="Only the newest session.")
@click.option("--all", "every", is_flag=True, help="List every decision, the good ones too.")
@click.option("--no-wait", is_flag=True, help="Answer from the hands that are judged already.")
@options.ranges
@options.workers
@options.top(_SHOWN)
@options.form
def review(
    last: bool,
    every: bool,
    no_wait: bool,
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

    \b
    Examples:
      histools review --last
      histools review --game razz --since 30d
    """
    if no_wait and (ranges or source["paths"]):
        raise click.UsageError("--no-wait is for what the store keeps: no PATH and no --range.")
    refuse_during_play()
    view = one_person(open_view(**source))
    view = since_last_session(view) if last else view
    most = _SHOWN if top is None and form == "table" else top or None
    listed = study.Listed(every, top=most)
    if no_wait:
        found = study.review_so_far(view, listed)
    else:
        with workers_for(view.with_no_values() if ranges else view, jobs, scheduler, remark) as w:
            found = study.review(view, ranges, listed, workers=w, display=bar_until_play)
    remark_on_answer(view, is_empty=not (found.hands or found.waiting))
    for note in found.notes:
        remark(note)
    if form != "table":
        write_data(found.decisions, form)
    if (found.hands or found.waiting) and form == "table":
        print_review(found, every=every)
    elif found.waiting or (found.hands and found.decisions.empty):
        remark(found.summary)
