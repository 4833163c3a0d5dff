"""Reading expressions. A mistake is shown where it is, with the nearest right word."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import cache

from lark import Lark, Token, Tree, UnexpectedInput

from histools.core.errors import Advice, HistoolsError, MistypedError
from histools.core.text import listed, suggestion
from histools.query import kinds
from histools.query.fields import FIELDS, STREETS, Field
from histools.query.predicate import (
    ALWAYS,
    All,
    AnyOf,
    Clause,
    Comparison,
    Not,
    Predicate,
    conditions,
)

MAX_CHARACTERS = 2_000
MAX_NESTING = 20
# Counted with the saved searches written out, which could otherwise double at each step.
MAX_CONDITIONS = 200

_STREET_NUMBERS = {name: number for number, name in STREETS.items()}
_CLAUSES = ("any", *_STREET_NUMBERS)
_OPENING = ("not", *_CLAUSES)
_RESERVED = ("and", "or", "in", *_OPENING)


@cache
def _parser() -> Lark:
    return Lark.open_from_package(
        "histools_grammars", "expressions.lark", parser="lalr", propagate_positions=True
    )


def parse_expression(text: str, searches: Mapping[str, str]) -> Predicate:
    """``searches`` are the names that stand for other expressions."""
    return _Reader(text, searches, _Budget()).read(in_clause=False, depth=0)


def parse_clause(text: str, searches: Mapping[str, str]) -> tuple[Clause, Predicate]:
    """The one clause of an expression, and the conditions on the hand that stand beside it."""
    predicate = parse_expression(text + "()" * (text.strip().lower() in _CLAUSES), searches)
    parts = list(conditions(predicate))
    clauses = [part for part in parts if isinstance(part, Clause)]
    if len(clauses) != 1:
        message = "A spot is one clause, as in 4th(facing and brick)."
        position = max(text.find(clauses[1].text), 0) if clauses else 0
        raise MistypedError(text, position, message, Advice.USE_THE_FILTER)
    return clauses[0], All(tuple(part for part in parts if part is not clauses[0]))


def check_search_name(name: str) -> str:
    if not re.fullmatch(r"\w[\w-]{0,59}", name):
        raise HistoolsError("A search's name is one word of letters, digits and hyphens.")
    if _field_named(name) or name.lower() in _RESERVED:
        raise HistoolsError(f"'{name}' already means something in an expression.")
    return name.lower()


def field_named(name: str) -> Field:
    if field := _field_named(name):
        return field
    hint = suggestion(name, FIELDS)
    raise HistoolsError(f"'{name}' is not a field.{hint}", None if hint else Advice.LIST_FIELDS)


def _field_named(name: str) -> Field | None:
    return FIELDS.get(name.lower().replace("-", "_").replace("door_card", "door"))


class _Budget:
    conditions = MAX_CONDITIONS


class _Reader:
    def __init__(self, text: str, searches: Mapping[str, str], budget: _Budget) -> None:
        self._text, self._searches, self._budget = text, searches, budget

    def read(self, *, in_clause: bool, depth: int) -> Predicate:
        text = self._text
        if len(text) > MAX_CHARACTERS:
            raise self._mistake(
                MAX_CHARACTERS, f"An expression has at most {MAX_CHARACTERS:,} characters."
            )
        if broken := re.search("[\0\ud800-\udfff]", text):
            raise self._mistake(broken.start(), "This character cannot be read.")
        try:
            tree = _parser().parse(text)
        except UnexpectedInput as error:
            raise self._unexpected(error) from None
        return self._node(tree, in_clause, depth)

    def _node(self, tree: Tree[Token], in_clause: bool, depth: int) -> Predicate:
        start, children = tree.meta.start_pos, tree.children
        if depth > MAX_NESTING:
            raise self._mistake(start, f"An expression nests at most {MAX_NESTING} deep.")
        tokens = [child for child in children if isinstance(child, Token)]
        is_clause = tree.data == "clause"
        if is_clause and in_clause:
            raise self._mistake(
                start, "A clause cannot stand inside another; join them with 'and'."
            )
        deeper = depth + (tree.data not in ("either", "both"))
        parts = [
            self._node(c, in_clause or is_clause, deeper) for c in children if isinstance(c, Tree)
        ]
        node: Predicate
        match tree.data:
            case "either":
                node = AnyOf(tuple(parts))
            case "both":
                node = All(tuple(parts))
            case "negated":
                node = Not(parts[0])
            case "bracketed":
                node = parts[0]
            case "clause":
                node = Clause(_STREET_NUMBERS.get(tokens[0].lower()), parts[0] if parts else ALWAYS)
            case "name":
                node = self._alone(tokens[0], in_clause, deeper)
            case "comparison":
                node = self._comparison(tokens[0], tokens[1], tokens[2:], in_clause)
            case _:
                node = self._membership(tokens, in_clause)
        self._budget.conditions -= not parts
        if self._budget.conditions < 0:
            raise self._mistake(start, f"An expression has at most {MAX_CONDITIONS} conditions.")
        return replace(node, text=self._text[start : tree.meta.end_pos])

    def _alone(self, name: Token, in_clause: bool, depth: int) -> Predicate:
        # A search keeps its meaning when a later release adds a field of its name.
        if name.lower() in self._searches:
            return self._search(name, in_clause, depth)
        field = self._field(name, in_clause)
        if not isinstance(field.kind, kinds.Flag):
            how = (
                f'{field.name} ~ "AA*"'
                if isinstance(field.kind, kinds.Cards)
                else f"{field.name} = ..."
            )
            raise self._mistake(name.end_pos, f"{field.name} needs a comparison, as in {how}")
        return Comparison(field, "=", (True,))

    def _search(self, name: Token, in_clause: bool, depth: int) -> Predicate:
        others = {key: text for key, text in self._searches.items() if key != name.lower()}
        try:
            reader = _Reader(self._searches[name.lower()], others, self._budget)
            return reader.read(in_clause=in_clause, depth=depth)
        except MistypedError as error:
            message = f"In the search {name}: {error.message}"
            raise self._mistake(name.start_pos, message, error.advice) from None

    def _field(self, name: Token, in_clause: bool) -> Field:
        field = _field_named(name)
        if field is None:
            hint = suggestion(name, [*FIELDS, *self._searches, *_OPENING])
            message = f"'{name}' is not a field.{hint}"
            raise self._mistake(name.start_pos, message, None if hint else Advice.LIST_FIELDS)
        if field.of_action and not in_clause:
            message = f"{field.name} is about one action, so put it inside 4th(...) or any(...)."
            raise self._mistake(name.start_pos, message)
        return field

    def _membership(self, tokens: list[Token], in_clause: bool) -> Predicate:
        name, *values = tokens
        if values[0].type != "NOT_IN":
            return self._comparison(name, name.update(value="="), values, in_clause)
        differs = name.update(value="!=")
        return All(tuple(self._comparison(name, differs, [v], in_clause) for v in values[1:]))

    def _comparison(
        self, name: Token, sign: Token, words: list[Token], in_clause: bool
    ) -> Comparison:
        field, operator = self._field(name, in_clause), sign.replace("==", "=")
        if operator not in field.kind.operators:
            message = (
                f"{field.name} goes with {listed(field.kind.operators, 'or')}, not with {operator}."
            )
            raise self._mistake(sign.start_pos, message)
        return Comparison(field, operator, tuple(self._value(field, word) for word in words))

    def _value(self, field: Field, word: Token) -> object:
        quoted = word.type == "QUOTED"
        text = word[1:-1].replace(word[0] * 2, word[0]) if quoted else str(word)
        try:
            return field.kind.parse(text)
        except MistypedError as error:
            raise self._mistake(
                (word.start_pos or 0) + quoted + error.position, error.message
            ) from None
        except ValueError as error:
            raise self._mistake(word.start_pos, f"{field.name}: {error}") from None

    def _unexpected(self, error: UnexpectedInput) -> MistypedError:
        text, token = self._text, getattr(error, "token", None)
        at_end = token is not None and token.type == "$END"
        position = len(text) if at_end else error.pos_in_stream or 0
        expected = getattr(error, "accepts", None) or getattr(error, "allowed", None) or set()
        rest = text[position:]
        if rest[:1] in tuple("\"'“‘") and "QUOTED" in expected:
            message = "This quote is never closed."
        elif text[:position].rstrip().endswith("~") or re.search(
            r"~\s*[^\s\"']+$", text[:position]
        ):
            message = "A card pattern goes in quotes, as in start ~ '(J*)J'."
        elif "WORD" in expected:
            message = "A value is missing here."
        elif "STREET" in expected:
            message = "A condition is missing here, such as door = K or 4th(facing)."
        elif expected == {"LPAR"}:
            message = "An opening parenthesis is missing here."
        elif at_end:
            message = "A closing parenthesis is missing here."
        elif rest.startswith(")"):
            message = "This parenthesis closes nothing."
        elif rest.startswith("("):
            word = "".join(re.findall(r"[\w-]+(?=\s*$)", text[:position]))
            position = text.rfind(word, 0, position)
            message = f"A clause begins with {listed([*_STREET_NUMBERS, 'any'], 'or')}."
        else:
            word = rest.split()[0]
            hint = suggestion(word, ("and", "or", "in")) or " A value with spaces goes in quotes."
            message = f"'and' or 'or' is missing before this.{hint}"
        return self._mistake(position, message)

    def _mistake(
        self, position: int | None, message: str, advice: Advice | None = None
    ) -> MistypedError:
        return MistypedError(self._text, position or 0, message, advice)


def quoted(text: str) -> str:
    """As a value in an expression, whatever it holds."""
    return '"{}"'.format(text.replace('"', '""'))
