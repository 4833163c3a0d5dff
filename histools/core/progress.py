"""How long work tells its caller how far it has come."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext

# Is told of each further amount that is done.
Progress = Callable[[int], None]
# Is given a task's description and size, if that is known, and shows it until the block ends.
ProgressDisplay = Callable[[str, int | None], AbstractContextManager[Progress]]


def no_display(_description: str, _size: int | None) -> AbstractContextManager[Progress]:
    return nullcontext(lambda _: None)
