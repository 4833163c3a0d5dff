"""What is true or false of one player in one hand. Flags and expressions both become this."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from histools.query.fields import Field


@dataclass(frozen=True)
class _Node:
    # As the user wrote it, to quote when nothing matches.
    text: str = field(default="", kw_only=True, compare=False)


@dataclass(frozen=True)
class Comparison(_Node):
    """Holds if it does for any of the values. It never holds where the field has no value."""

    field: Field
    # One of =, <, <=, >, >= and ~, or != with a single value.
    operator: str
    values: tuple[Any, ...]


@dataclass(frozen=True)
class Clause(_Node):
    """The player has one action, on this street or on any, of which ``inner`` is true."""

    street: int | None
    inner: "Predicate"


@dataclass(frozen=True)
class Not(_Node):
    inner: "Predicate"


@dataclass(frozen=True)
class All(_Node):
    parts: tuple["Predicate", ...] = ()


@dataclass(frozen=True)
class AnyOf(_Node):
    parts: tuple["Predicate", ...] = ()


Predicate = Comparison | Clause | Not | All | AnyOf
ALWAYS, NEVER = All(), AnyOf()


def all_of(predicates: Iterable[Predicate]) -> All:
    return All(tuple(part for predicate in predicates for part in conditions(predicate)))


def conditions(predicate: Predicate) -> Iterator[Predicate]:
    """The parts that must all hold."""
    if isinstance(predicate, All):
        for part in predicate.parts:
            yield from conditions(part)
    else:
        yield predicate


def comparisons(predicate: Predicate) -> Iterator[Comparison]:
    if isinstance(predicate, Comparison):
        yield predicate
    elif isinstance(predicate, Clause | Not):
        yield from comparisons(predicate.inner)
    else:
        for part in predicate.parts:
            yield from comparisons(part)


def fields_in(predicate: Predicate) -> set[Field]:
    return {comparison.field for comparison in comparisons(predicate)}


def has_clause(predicate: Predicate) -> bool:
    if isinstance(predicate, Comparison | Clause):
        return isinstance(predicate, Clause)
    return any(
        map(has_clause, [predicate.inner] if isinstance(predicate, Not) else predicate.parts)
    )


def whatever_the_down_cards(predicate: Predicate, hoped: bool = True) -> Predicate:
    """True wherever some down cards could make ``predicate`` so."""
    if isinstance(predicate, Comparison):
        return (ALWAYS if hoped else NEVER) if predicate.field.private else predicate
    if isinstance(predicate, Clause):
        return Clause(predicate.street, whatever_the_down_cards(predicate.inner, hoped))
    if isinstance(predicate, Not):
        return Not(whatever_the_down_cards(predicate.inner, not hoped))
    return type(predicate)(tuple(whatever_the_down_cards(part, hoped) for part in predicate.parts))
