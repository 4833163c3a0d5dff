"""Stopping a write at each of its steps in turn, as a killed process would be."""

import os
import shutil
from contextlib import suppress
from itertools import count

import pytest

_STEPS = ((os, "replace"), (os, "rmdir"), (os, "mkdir"), (shutil, "rmtree"))


class _Killed(BaseException):
    pass


def survives(step, work):
    """False if ``work`` was killed. Nothing is tidied up then, as every later step fails too.

    What happens wholly within the workshop, which nothing ever reads again, is not a step.
    """
    steps, is_killed = count(), False

    def guard(real):
        def guarded(*arguments, **options):
            nonlocal is_killed
            paths = [each for each in arguments if isinstance(each, os.PathLike)]
            is_step = not all(".histools-workshop" in path.parent.parts for path in paths)
            if is_killed := is_killed or (is_step and next(steps) >= step):
                raise _Killed
            return real(*arguments, **options)

        return guarded

    with pytest.MonkeyPatch.context() as patched, suppress(_Killed):
        for owner, name in _STEPS:
            patched.setattr(owner, name, guard(getattr(owner, name)))
        work()
        return True
    return False
