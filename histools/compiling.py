"""What the source needs in order to run both as it is and compiled by mypyc. See ``setup.py``."""

from importlib.machinery import ExtensionFileLoader
from importlib.util import find_spec
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from mypy_extensions import mypyc_attr, trait
else:
    # Only the compiler reads these marks, so a plain install does without their package.
    def trait(kind):
        return kind

    def mypyc_attr(**_):
        return trait


__all__ = ["build_kind", "mypyc_attr", "trait"]


def build_kind() -> str:
    """``compiled`` or ``plain``, by how Python loads the referee."""
    spec = find_spec("histools.referee.replay")
    return "compiled" if spec and isinstance(spec.loader, ExtensionFileLoader) else "plain"
