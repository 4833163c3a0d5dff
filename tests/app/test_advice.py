"""Each front end has its own words for what to do next."""

import ast
import re

from histools.app.remarks import ADVICE, explained
from histools.core.errors import Advice, HistoolsError
from tests.conftest import ROOT

OF_THE_TERMINAL = re.compile(r"'histools |\s--\w|the command\b")


def test_the_app_has_words_of_its_own_for_all_advice():
    assert ADVICE.keys() == set(Advice)
    assert not any(map(OF_THE_TERMINAL.search, ADVICE.values()))


def test_a_users_words_are_never_taken_for_advice():
    error = HistoolsError("Nobody is called ' --where'.", Advice.LIST_FIELDS)
    assert explained(error) == "Nobody is called ' --where'. “Add a condition” lists them."
    assert str(error) == "Nobody is called ' --where'. 'histools fields' lists them."


def test_no_message_that_the_app_can_show_names_a_command():
    assert not [
        node.value
        for package in ("study", "query", "store", "ingest")
        for file in (ROOT / "histools" / package).rglob("*.py")
        if file.name != "caveats.py"
        for parent in ast.walk(ast.parse(file.read_text("utf-8")))
        if not isinstance(parent, ast.Expr)
        for node in ast.iter_child_nodes(parent)
        if isinstance(node, ast.Constant) and OF_THE_TERMINAL.search(str(node.value))
    ]
