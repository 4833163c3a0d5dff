"""What programs may depend on. Add to these lists; never remove or rename."""

import inspect

import click

import histools
from histools import audit
from histools.cli import main
from histools.query.fields import FIELDS
from histools.stats.analyses import ANALYSES
from histools.study import advice
from histools.tables.schema import SCHEMAS
from tests.conftest import ROOT, SITES

RECORDS = [
    *(histools.Result, histools.Finding, histools.Leak, histools.Equity, histools.Review),
    *(histools.Advice, advice.Option, histools.Imported, histools.Habit),
    *(audit.Audit, audit.AuditFinding, audit.Luck, audit.LuckMeasure),
    *(audit.Untested, audit.Sensitivity),
]


def signature(function):
    parameters = inspect.signature(function).parameters.values()
    bare = [p.replace(annotation=p.empty) for p in parameters if p.name != "self"]
    return str(inspect.Signature(bare))


def flags(command, name):
    options = (
        o for p in command.params if isinstance(p, click.Option) for o in p.opts + p.secondary_opts
    )
    yield from (f"{name} {option}" for option in options)
    for sub_name, sub_command in getattr(command, "commands", {}).items():
        yield from flags(sub_command, f"{name} {sub_name}")


def surface(samples):
    for name in histools.__all__:
        value = getattr(histools, name)
        yield f"histools.{name}" + (signature(value) if inspect.isfunction(value) else "")
    for name, value in vars(histools.Dataset).items():
        if not name.startswith("_"):
            yield f"Dataset.{name}" + (signature(value) if inspect.isfunction(value) else "")
    for record in RECORDS:
        fields = getattr(record, "_fields", None) or getattr(record, "__dataclass_fields__", ())
        properties = (n for n, value in vars(record).items() if isinstance(value, property))
        yield from (
            f"{record.__name__}.{name}" for name in (*fields, *properties) if name[0] != "_"
        )
    yield from flags(main, "histools")
    for name, schema in SCHEMAS.items():
        yield from (f"table {name}: {field.name} {field.type}" for field in schema)
    tables = {name: samples.analysis(name) for name in ANALYSES}
    questions = {
        "hands": samples.list_hands(top=1),
        "spot": samples.spot("3rd(first_in)"),
        "scout": samples.filter(hero=True).scout(),
        "sessions": samples.sessions(),
        "tournaments": samples.tournaments(),
        "tournament_returns": samples.tournament_returns(),
        "meetings": samples.meetings(),
        "study": samples.study("7th(action = raise)"),
        "odds": samples.odds("last"),
        "review.decisions": samples.review(last=True).decisions,
        "review.habits": samples.review(last=True).habits,
        "error_rates": samples.error_rates(wait=False),
        "hand_notes": samples.hand_notes(),
        "player_notes": samples.player_notes(),
    }
    tables |= questions
    tables["study"] = tables["study"].drop(columns=list(FIELDS))
    yield from (f"field {name}" for name in FIELDS)
    for name, table in {"stats": samples.stats(), "decisions": samples.decisions, **tables}.items():
        yield from (f"columns {name}: {column}" for column in table)


def test_the_public_surface_is_as_pinned(samples):
    pinned = (ROOT / "tests/fixtures/public.txt").read_text(encoding="utf-8").splitlines()
    assert sorted(surface(samples)) == sorted(pinned)


def test_the_public_attributes_of_a_hand():
    hand = next(histools.parse(SITES / "pokerstars.txt"))
    assert (hand.site, hand.hand_id, hand.game, hand.line) == ("pokerstars", "7001", "stud", 1)
    assert (hand.currency, hand.tournament, hand.table, hand.readable) == (
        "USD",
        False,
        "Fixture II",
        True,
    )
    assert (
        hand.file.endswith("pokerstars.txt")
        and hand.text.startswith("Poker")
        and hand.time.year == 2024
    )
    assert (hand.seats[1].number, hand.seats[1].name, hand.seats[1].stack) == (2, "Bob", 660)
    assert repr(hand) == f"<Hand 7001 at pokerstars, stud, {hand.file}:1>"
