"""The parts of a file, before any of them is parsed."""

from typing import NamedTuple


class Piece(NamedTuple):
    """The text of one hand, and of whatever follows it before the next."""

    form: str
    file: str
    line: int
    text: str
    context: str = ""
    ends_file: bool = False
    # The encoding, if it is a guess on which this text depends.
    code_page: str = ""


class Summary(NamedTuple):
    """The text of one tournament summary, and of whatever follows it before the next."""

    site: str
    file: str
    line: int
    text: str
    code_page: str = ""
