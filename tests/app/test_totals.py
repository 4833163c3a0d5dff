"""The app's figures are the command line's, and each leads to the hands that it counts."""

import json
import re
from collections import Counter, defaultdict
from decimal import Decimal
from urllib.parse import urlencode

import pytest

from histools.app.choice import Choice
from histools.query.builder import can_be_grouped, clause, in_group
from histools.query.fields import FIELDS, RATE_FIELDS
from histools.query.language import parse_expression
from histools.study.hands import count_rows
from tests.app.conftest import links_in, rows_in, text_of
from tests.conftest import run

FILTERS = [
    ({}, []),
    ({"game": ["razz", "stud8"]}, ["--game", "razz", "--game", "stud8"]),
    ({"site": ["winamax", "merge"]}, ["--site", "winamax", "--site", "merge"]),
    ({"currency": "EUR"}, ["--where", "currency = EUR"]),
    ({"since": "2025-01-08", "until": "2025-03"}, ["--since", "2025-01-08", "--until", "2025-03"]),
    ({"kind": "cash", "illegal": "yes"}, ["--cash", "--include-illegal"]),
    ({"kind": "tournament"}, ["--tournament"]),
    ({"stakes": "1/2", "dealt_in": "2-6"}, ["--stakes", "1/2", "--players", "2-6"]),
    ({"player": "pokerstars:Bob", "aliases": "yes"}, ["--player", "pokerstars:Bob", "--aliases"]),
    ({"aliases": "no"}, ["--no-aliases"]),
    ({"where": ["vpip", "door > 9 or showdown"]}, ["--where", "vpip and (door > 9 or showdown)"]),
]


def amounts(markup):
    texts = re.findall(r'class="amount[^"]*">([^<]*)', markup)
    numbers = (re.sub(r"[^\d.−]", "", text).replace("−", "-") for text in texts)
    return [Decimal(number) if number else None for number in numbers]


def listed(app, address):
    """How many hands a list has, and their net by currency."""
    page = app.page(address)
    count = re.search(r'id="count">([\d,]+)', page)[1]
    sums = re.findall(r'data-currency="(\w+)"(.*)', page.replace("<span data-c", "\n<span data-c"))
    rows = ({"currency": currency, "net": amounts(text)[0]} for currency, text in sums)
    return int(count.replace(",", "")), summed(rows)


def summed(rows):
    sums = defaultdict(Decimal)
    for row in rows:
        sums[row["currency"]] += Decimal(row["net"])
    return sums


def nets(rows):
    return [row["net"] and Decimal(row["net"]) for row in rows]


@pytest.mark.parametrize(("words", "flags"), FILTERS, ids=[" ".join(flags) for _, flags in FILTERS])
def test_totals_equal_the_command_line(mixed, words, flags):
    def command(name):
        return json.loads(
            run(name, "--store", mixed.room.store.folder, *flags, "--format", "json").stdout
        )

    query, hands, tournaments = (
        urlencode(words, doseq=True),
        command("hands"),
        command("tournaments"),
    )
    assert hands
    assert listed(mixed, f"/hands?{query}") == (len(hands), summed(hands))

    home = mixed.page(f"/?{query}")
    shown = amounts(" ".join(re.findall(r"data-money.*", home))) or amounts(home)[:1]
    cash = defaultdict(Decimal)
    for row in (row for row in hands if row["currency"] != "chips"):
        cash[row["currency"], row["site"] * (row["currency"] == "unknown")] += Decimal(row["net"])
    prizes = summed(row for row in tournaments if row["net"] is not None)
    assert Counter(shown) == Counter([*cash.values(), *prizes.values()])

    assert amounts(mixed.page(f"/sessions?{query}")) == nets(command("sessions"))
    played = mixed.page(f"/tournaments?{query}").partition('id="played"')[2]
    assert amounts(played) == nets(tournaments)
    players = sorted(command("stats"), key=lambda row: -Decimal(row["net"]))
    assert amounts(mixed.page(f"/players?{query}&sort=net")) == nets(players)[:50]

    # The expression that the filter shows chooses the same hands.
    same = Choice(words).only_whose().but(Choice(words).expression)
    assert count_rows(same.of(mixed.room.view())) == len(hands)


def test_that_user_has_several_sites_names_and_currencies(mixed):
    names = mixed.room.view().your_names()
    assert len({name.site for name in names}) > 5
    assert len({name.player for name in names}) > 2
    assert len(listed(mixed, "/hands")[1]) > 2


def test_a_session_leads_to_its_hands_with_the_other_games_of_a_mixed_table(mixed):
    rows = rows_in(mixed.page("/sessions", kind="cash", since="2025-01-08"))
    assert any("mixed=yes" in row for row in rows)
    for row in rows:
        count, sums = listed(mixed, links_in(row)[0])
        assert (f"<td>{count}</td>" in row, list(sums.values())) == (True, amounts(row))


def test_a_tournament_leads_to_its_hands(mixed):
    rows = [row for row in rows_in(mixed.page("/tournaments")) if links_in(row, "/hands")]
    assert len(rows) >= 2
    for row in rows:
        assert text_of(row).split()[-1] == str(listed(mixed, links_in(row)[0])[0])


def test_a_rate_leads_to_the_hands_in_which_it_was_done(mixed):
    stats = run("stats", "--store", mixed.room.store.folder, "--format", "json").stdout
    most = max(json.loads(stats), key=lambda row: row["hands"])
    row = rows_in(mixed.page("/players"))[0]
    hands, vpip, *_ = links_in(row, "/hands")
    assert listed(mixed, hands) == (most["hands"], {most["currency"]: Decimal(most["net"])})
    assert listed(mixed, vpip)[0] == most["vpip_n"]


def test_a_spot_leads_to_its_hands(mixed):
    page = mixed.page("/spots", spot="3rd(first_in) and dealt_in > 2", by="stack_bb", game="stud")
    assert len(rows_in(page)) > 3
    for row in rows_in(page)[:6]:
        assert f'class="small">{listed(mixed, links_in(row)[0])[0]}<' in row


def test_what_was_shown_down_leads_to_its_hands(mixed):
    rows = rows_in(mixed.page("/player/showdowns", everyone="yes", game="razz"))
    assert len(rows) > 3
    for row in rows:
        assert f"<td>{listed(mixed, links_in(row)[0])[0]}</td>" in row


def test_every_mark_on_a_players_charts_leads_to_hands(mixed):
    page = mixed.page("/player/details", game="stud8", currency="USD")
    assert "Live cards" in page
    assert not re.search(r'<(div|span|g) class="(bar|cell|spot)[ "]', page)
    for address in [link for link in links_in(page) if "start+~" in link]:
        assert listed(mixed, address)[0]


def test_every_breakdown_has_a_condition_for_its_groups():
    fields = [f for name, f in FIELDS.items() if can_be_grouped(f) and name not in RATE_FIELDS]
    for field in fields:
        steps = getattr(field.kind, "steps", ())
        for label in [None, *map(field.kind.label, range(len(steps) + 1) if steps else ())]:
            assert parse_expression(clause(None, [in_group(field, label)]), {})
    assert in_group(FIELDS["net_bb"], "-5 to -2") == "net_bb >= -5 and net_bb < -2"
    assert in_group(FIELDS["net_bb"], "under -5") == "net_bb < -5"
    assert in_group(FIELDS["net"], "100 or more") == "net >= 100"
