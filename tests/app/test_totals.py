"""The app's figures are the command line's, and each leads to the hands that it counts."""

import html
import json
import re
from collections import Counter, defaultdict
from decimal import Decimal
from urllib.parse import urlencode

import pytest

from histools.app.choice import Choice
from histools.present.wording import game_names
from histools.query.builder import can_be_grouped, clause, in_group
from histools.query.fields import FIELDS, RATE_FIELDS
from histools.query.language import parse_expression
from histools.study.hands import count_rows
from tests.app.conftest import links_in, rows_in, text_of
from tests.app.crawl import Crawl, value
from tests.app.test_pages import steal
from tests.conftest import SAMPLES, run
from tests.handwriting import THREE, TWO, write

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
    heading, _, rows = played.partition("<table")
    assert amounts(rows) == nets(tournaments)
    assert Counter(amounts(heading)) == Counter(prizes.values())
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


def test_a_mixed_sessions_other_games_each_lead_to_their_own_hands(mixed):
    page = mixed.page("/home/last-session", where="mixed", kind="cash")
    links = [link for link in links_in(page) if "other_game" in link]
    assert len(links) > 1
    assert len({text_of(rows_in(mixed.page(link))[0]) for link in links}) == len(links)


def test_the_marks_of_the_results_chart_share_no_hand_and_leave_none_out(app, save):
    """Three hands are dealt in each second."""
    dated = [steal(n, time=f"2025/03/01 12:00:{n // 3:02}") for n in range(1, 11)]
    app.post("/import/follow", path=save(*dated))
    marks = [link for link in links_in(app.page("/"), "/hands") if "of+the+chart" in link]
    assert [listed(app, mark)[0] for mark in marks] == [2, 3, 3, 2]


def test_a_spot_counts_decisions_and_its_hands_open_at_them(app, save):
    play = "Ann bring 3, Bob to 10, Ann to 20, Bob to 30, Ann fold"
    app.post("/import/follow", path=save(write(TWO, play, hero="Ann")))
    address = links_in(app.page("/spots", spot="3rd(facing)"), "/hands?")[0]
    assert "2 decisions fit, since a hand can have several" in text_of(app.page(address))
    page = app.page(links_in(app.page(address), "/hand/")[0])
    data = json.loads(re.search(r'application/json">(.*?)</script>', page)[1])
    assert data["frames"][data["step"]]["words"].startswith("Ann raises")
    assert "Why this hand: On 3rd street: facing a bet" in text_of(page)


def test_the_next_hand_passes_over_other_games(mixed):
    rows = rows_in(mixed.page("/hands", where="mixed", mixed="yes"))
    place = next(n for n, row in enumerate(rows) if links_in(row) and not links_in(rows[n + 1]))
    last, following, *_ = (links_in(row)[0] for row in rows[place:] if links_in(row))
    assert mixed.get(last.replace("?", "/next?")).request.path == following.partition("?")[0]


def test_two_owners_tournaments_are_not_added_up(app, save):
    own = (SAMPLES / "tournaments" / "summaries.txt").read_text("utf-8")
    app.post("/import/follow", path=save(own, own.replace("Hero", "Pal").replace("#52", "#62")))

    def sums(**words):
        heading = app.page("/tournaments", **words).partition("data-restates")[2]
        return amounts(heading.partition("<table")[0])

    assert not sums()
    assert sums(player="Pal") == sums(player="Hero") != []


def test_a_pot_is_named_after_rake_and_winamax_games_in_words(app, save):
    app.post("/import/follow", path=save(write(TWO, "Ann bring 3, Bob to 10, Ann fold", rake=1)))
    page = app.page(links_in(app.page("/hands", everyone="once"), "/hand/")[0])
    assert "Pot, $7 after rake: Bob wins, and gets $7" in page
    assert game_names("holdem-no-limit, 2-7-triple-draw") == "Hold'em No Limit, 2-7 Triple Draw"


def test_the_table_says_why_an_illegal_last_hand_is_left_out(app, save):
    illegal = write(TWO, "Ann bring 3, Bob to 11, Ann fold", hero="Ann", time="2025/03/01 12:05:00")
    app.post("/import/follow", path=save(steal(2), illegal))
    page = app.page("/table")
    assert "The last hand breaks a rule, so it is not counted" in text_of(page)
    assert "Why this hand" in app.page(links_in(page, "/hand/")[0])


def test_every_breakdown_has_a_condition_for_its_groups():
    fields = [f for name, f in FIELDS.items() if can_be_grouped(f) and name not in RATE_FIELDS]
    for field in fields:
        steps = getattr(field.kind, "steps", ())
        for label in [None, *map(field.kind.label, range(len(steps) + 1) if steps else ())]:
            assert parse_expression(clause(None, [in_group(field, label)]), {})
    assert in_group(FIELDS["net_bb"], "-5 to -2") == "net_bb >= -5 and net_bb < -2"
    assert in_group(FIELDS["net_bb"], "under -5") == "net_bb < -5"
    assert in_group(FIELDS["net"], "100 or more") == "net >= 100"


def test_a_sessions_hourly_rate_and_luck_are_those_of_its_list(app, save):
    app.post("/import/follow", path=save(steal(1), steal(16), steal(31)))
    app.page("/habits/luck")
    (row,) = rows_in(app.page("/sessions"))
    hourly, luck = re.findall(r'quiet"><a href="([^"]*)">([^<]*)', row)
    assert hourly[1] == "−$24"
    assert "is 30 min, so −$12 is −$24 an hour" in text_of(app.page(html.unescape(hourly[0])))
    page = app.page(html.unescape(luck[0]))
    each = [value(cell) for cell in re.findall(r'luck-of-hand">([^<]*)', page)]
    assert len(each) == 3 and sum(each) == value(luck[1]) != 0
    assert text_of(app.page("/habits/luck")).partition(" See each")[0] in text_of(page)


def test_two_of_your_names_in_one_hand_count_alike_in_a_figure_and_in_its_list(app, save):
    play = "Ann bring 3, Bob to 10, Cy fold, Ann fold"
    hands = write(THREE, play, hero="Ann"), write(THREE, play, hero="Cy", tournament=True)
    app.post("/import/follow", path=save(*hands))
    app.post("/import/you", mine=["pokerstars:Ann", "pokerstars:Cy"])
    starts = "/sessions", "/tournaments", "/player?at=pokerstars&name=Bob&currency=USD"
    found = Crawl(app, 3, within="/nowhere").run(*starts)
    assert found.differences == [] and found.compared["number"] >= 4
