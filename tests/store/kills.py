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
    """False if ``work`` was killed. Nothing is tidied up then, as every later step fails too."""
    steps = count()

    def guard(real):
        def guarded(*arguments, **options):
            if next(steps) >= step:
                raise _Killed
            return real(*arguments, **options)

        return guarded

    with pytest.MonkeyPatch.context() as patched, suppress(_Killed):
        for owner, name in _STEPS:
            patched.setattr(owner, name, guard(getattr(owner, name)))
        work()
        return True
    return False
