"""Every figure is what its list says, and every cited hand opens at its action."""

import pytest

from histools.store.notes import Name, Notes
from histools.store.owners import owners
from histools.store.store import Store
from tests.app.conftest import visiting
from tests.app.crawl import Crawl, crawl
from tests.conftest import run

KINDS = {"hand", "decision", "tournament", "money", "rate", "of", "citation"}
KINDS |= {"total net", "total cost", "total luck"}
VIEWS = {"/", "/sessions", "/tournaments", "/spots", "/players", "/player/details", "/legality"}


def test_the_crawl_notices_a_figure_that_its_list_does_not_have(mixed):
    class Mistaken:
        def page(self, address):
            page = mixed.page(address)
            return page.replace("everyone=once", "everyone=yes") if address == "/legality" else page

    found = Crawl(Mistaken(), 1, within="/legality").run("/legality")
    assert [each for each in found.differences if "'Legal" in each]


@pytest.mark.slow
def test_no_figure_differs_on_the_samples(mixed):
    found = crawl(mixed, 1, within="/($|sessions|tournaments|spots|legality|table)")
    assert found.differences == []
    assert {*+found.compared} >= KINDS


@pytest.mark.slow
def test_no_figure_differs_on_the_corpus(corpus, store):
    run("import", corpus, corpus.parent / "tournaments")
    Notes(store).say_who({Name(*owner): True for owner in owners(Store(store).log())})
    with visiting(store) as app:
        found = crawl(app, 1)
    assert found.differences == []
    assert {*+found.compared} >= KINDS and found.paths >= VIEWS
