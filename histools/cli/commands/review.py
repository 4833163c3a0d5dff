"""``histools review``."""

from typing import Any

import click

from histools.cli import options
from histools.cli.inputs import open_view
from histools.cli.render.answers import write_data
from histools.cli.render.caveats import remark_on_answer
from histools.cli.render.review import print_review
from histools.cli.render.terminal import progress_bar, remark
from histools.ingest.play import refuse_during_play
from histools.study import review as study
from histools.study.money.sessions import since_last_session
from histools.study.people import one_person

_SHOWN = 10


@click.command()
@options.hands_to_study
@options.whose
@click.option("--last", is_flag=True, help="Only the newest session.")
@options.ranges
@options.workers
@options.top(f"{_SHOWN} certain and {_SHOWN} doubtful")
@options.form
def review(
    last: bool,
    ranges: dict[str, str],
    jobs: int | None,
    scheduler: str | None,
    top: int | None,
    form: str,
    **source: Any,
) -> None:
    """Your calls and folds that are worth a second look, and your most expensive habit.

    Each is judged only on what you could see. It gives no answer while a poker client is running,
    as sites forbid that.

    \b
    Examples:
      histools review --last
      histools review --game razz --since 30d
    """
    refuse_during_play()
    view = one_person(open_view(**source))
    view = since_last_session(view) if last else view
    with study.workers_for(view, jobs, scheduler, remark) as workers:
        found = study.review(view, ranges, workers=workers, display=progress_bar)
    remark_on_answer(view, is_empty=not found.hands)
    for note in found.notes:
        remark(note)
    if form != "table":
        write_data(found.decisions.iloc[: top or None], form)
    if found.hands and form == "table":
        print_review(found, _SHOWN if top is None else top)
    elif found.hands and found.decisions.empty:
        remark(found.summary)
