"""Typed lines are cut into words as Lark's own contextual lexer would cut them."""

from pathlib import Path

import pytest
from lark import Lark, UnexpectedInput

from histools.formats.live.grammar import UnreadError, tree_of, uncommented
from histools.formats.live.names import marked_names

EVENING = Path(__file__).parents[2] / "sample_histories/club/evening.txt"
NAMES = ("Ann", "Bob", "Cy")


def test_each_line_gets_larks_tree_or_is_refused_where_lark_refuses_it():
    theirs = Lark.open_from_package(
        "histools_grammars", "live.lark", parser="lalr", start="line", maybe_placeholders=False
    )
    lines = map(uncommented, EVENING.read_text(encoding="utf-8").splitlines())
    whole = [marked_names(line, NAMES) for line in lines if line]
    read = 0
    for line in [*whole, *(f"{line} , what" for line in whole)]:
        try:
            tree = theirs.parse(line)
        except UnexpectedInput as error:
            with pytest.raises(UnreadError) as ours:
                tree_of(line, "line")
            is_end = getattr(error, "token", None) == ""
            assert ours.value.place == (len(line) if is_end else error.pos_in_stream)
        else:
            read += 1
            assert tree_of(line, "line") == tree
    assert 20 < read < 2 * len(whole)
