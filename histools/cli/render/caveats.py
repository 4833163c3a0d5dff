"""Saying what an answer leaves out."""

from collections.abc import Iterable, Sequence

from histools.cli.render.terminal import remark
from histools.query.fields import Field
from histools.query.view import View
from histools.study.caveats import Caveat, caveats, why_empty


def remark_on(caveats: Iterable[Caveat]) -> None:
    for caveat in caveats:
        remark(str(caveat))


def remark_on_answer(view: View, *, is_empty: bool, by: Sequence[Field] = ()) -> None:
    remark_on(caveats(view, by))
    if is_empty:
        remark(str(why_empty(view)))


def remark_on_hands(view: View) -> bool:
    """For a command that has yet to work out its answer. Returns whether any hand counts."""
    is_empty = view.is_empty()
    remark_on_answer(view, is_empty=is_empty)
    return not is_empty
