"""The money between the user and another player, and the hands behind it."""

import html
import re

from tests.app.conftest import links_in, rows_in, text_of
from tests.cli.test_opponent import evening  # noqa: F401 - a fixture


def test_each_figure_between_you_leads_to_its_hands(evening, app):  # noqa: F811
    page = app.page("/player", at="pokerstars", name="Bob")
    (address,) = links_in(page, "/player/between")
    between = app.page(address)
    assert (
        "together 3 Both saw fourth street 1 You won from them $25 You lost to them $4 "
        "Your balance +$21"
    ) in text_of(between)
    assert [len(rows_in(app.page(link))) for link in links_in(between)] == [3, 1, 2, 1, 3]
    (against,) = (link for link in links_in(page, "/hands") if "against" in link)
    assert len(rows_in(app.page(against))) == 1
    assert not links_in(app.page("/player", at="pokerstars", name="Ann"), "/player/between")


def test_a_condition_is_counted_in_their_hands(evening, app):  # noqa: F811
    page = app.page("/player", at="pokerstars", name="Bob")
    (about,) = re.findall(r'id="builder" data-about="([^"]*)"', page)
    asked = "field=player&operator=%3D&value=Bob"
    assert app.get(f"/filter/condition?{asked}&{html.unescape(about)}").json["says"] == "3 hands"
