"""One declaration of a column gives its heading and its cells, on a terminal and on a page."""

import re
from decimal import Decimal

from histools.cli.render.tables import cells, chosen, print_rows
from histools.present.pages import environment
from histools.present.table_columns import STANDARD_SET, TOURNAMENTS

ROW = {
    "player": "<b>A–Z",
    "hands": 1_200,
    "net": Decimal("-3.50"),
    "currency": "USD",
    "vpip": 0.25,
    "vpip_n": 2,
    "vpip_of": 8,
    "vpip_low": 0.07,
    "vpip_high": 0.59,
    "steal": None,
    "steal_n": 0,
    "steal_of": 0,
    "steal_low": None,
    "steal_high": None,
}
NAMES = ("player", "hands", "net", "vpip", "steal")
PAGE = """{% from "shared/rows.html" import table %}
{% call(row, td, _) table(tables.STANDARD_SET, rows) %}
<tr>{% for name in names %}{{ td(name, link="/hands") }}{% endfor %}</tr>
{% endcall %}"""


def test_a_terminal_has_plain_signs_and_leaves_names_alone(capsys):
    print_rows(chosen(STANDARD_SET, *NAMES), [ROW])
    titles, _, line = capsys.readouterr().out.splitlines()
    assert titles.split() == ["player", "hands", "net", "enters", "steals"]
    assert line.split() == ["<b>A–Z", "1,200", "-$3.50", "2/8", "7-59?", "-"]


def test_a_page_has_a_heading_for_each_cell_and_no_link_to_no_chances():
    page = environment("histools.report").from_string(PAGE).render(rows=[ROW, ROW], names=NAMES)
    assert re.findall(r'<th scope="col".*?>(.*?)<', page) == [
        STANDARD_SET[name].title for name in NAMES
    ]
    player, _, net, thin_rate, no_rate = re.findall(r"<td.*?</td>", page)[:5]
    assert "&lt;b&gt;A–Z" in player and 'loss">−$3.50<' in net
    assert 'class="thin" title="95%: 7% to 59%"' in thin_rate and "<small>8<" in thin_rate
    assert "href" in thin_rate and "href" not in no_rate


def test_a_prize_is_in_its_own_currency_with_what_was_paid_in_kind():
    row = {"currency": "USD", "prize_currency": "EUR", "prize": Decimal(5), "bounties": Decimal(0)}
    row |= {"prize_in_kind": "A seat", "tickets": Decimal(11)}
    assert cells(chosen(TOURNAMENTS, "prize", "bounties"), row) == ["€5 and €11 ticket", "-"]
