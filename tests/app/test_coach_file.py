"""From the costliest habit to hands in a coach's inbox."""

import json
import re

import pytest

from tests.app.conftest import links_in, rows_in, text_of, visiting
from tests.app.test_pages import MARKUP, steal
from tests.conftest import SAMPLES, run
from tests.store.evenings import STEAL, evening
from tests.study.test_review import DEAD_CALL, LOCK, TIGHT


@pytest.fixture(scope="module")
def player(tmp_path_factory):
    folder = tmp_path_factory.mktemp("player")
    run("import", *sorted((SAMPLES / "simulated").iterdir())[:6], "--store", folder)
    with visiting(folder) as visitor:
        yield visitor


def labels_in(markup):
    return [link.partition("?")[0].removeprefix("/hand/") for link in links_in(markup, "/hand/")]


def hands_in(file):
    return list(json.loads(re.search(r'id="hand-data">(.*?)</script>', file)[1]).values())


def test_review_lists_the_mistakes_by_kind_and_leads_to_each_decision(app, save):
    app.post("/import/follow", path=save(DEAD_CALL, LOCK))
    page = app.page("/review/decisions")
    assert "Judged 8 decisions in 2 hands" in text_of(page)
    assert len(rows_in(app.page("/review/decisions", all="yes"))) == 8
    assert "None of that kind" in app.page("/review/decisions", mistake="x")
    (link,) = links_in(app.page("/review/decisions", mistake="dead-call"), "/hand/")
    assert "A call with no share of the pot" in text_of(app.page(link))
    first, second, *_ = links_in(page, "/hand/")
    following = app.get(first.replace("?", "/next?")).request
    assert following.path == second.partition("?")[0]
    assert f"action={following.args['action']}&" in second


def test_a_hand_is_judged_again_against_loose_or_tight_opponents(app, save):
    app.post("/import/follow", path=save(TIGHT))
    answers = [app.get("/hand/903/odds", opponents=style).json for style in ("", "loose", "tight")]
    options = [str([frame.get("options") for frame in each["data"]["frames"]]) for each in answers]
    assert len(set(options)) == 3 and "if every opponent is tight" in answers[2]["review"]


def test_a_typed_range_is_kept_and_follows_its_hand(app, save):
    hand = STEAL.replace("Ann 3c", "Ann (As Ad) 3c")
    run("import", save(evening(hand)))
    app.post("/hand/1/ranges", 400, versus="Bob", range="(KK")
    app.post("/hand/1/ranges", 400, versus="Nobody", range="KK")
    app.post("/hand/1/ranges", 204, versus="Bob", range="(Q2)")
    (before,) = labels_in(app.page("/hands", everyone="once"))
    run("import", save(evening(hand, club="Old Oak")))
    (label,) = labels_in(app.page("/hands", everyone="once"))
    assert label != before and 'value="(Q2)"' in app.page(f"/hand/{label}")
    shown = " ".join(run("show", label).stdout.split())
    assert "(Q2), as given" in shown and "The luck of the cards for Ann" in shown
    assert "(Q2), as given" in app.page("/share/page", hand=label, hide_names="yes")
    app.post(f"/hand/{label}/ranges", 204)
    assert "as given" not in run("show", label).stdout


def test_notes_are_listed_by_tag_and_lead_from_one_to_the_next(app, save):
    app.post("/import/follow", path=save(steal(1), steal(2), steal(3)))
    app.post("/hand/1/note", 200, seen="", text="One\n\tTwo")
    for number in (1, 3):
        app.post(f"/hand/{number}/tags", 200, tag="coach")
    app.post("/hand/2/tags", 200, tag="later")
    assert len(labels_in(app.page("/notes"))) == 3
    third, first = links_in(app.page("/notes", tag="coach"), "/hand/")
    assert "Hand 3" in app.page(third)
    assert app.get(third.replace("?", "/next?")).request.path == first.partition("?")[0]
    for view in ("/notes", "/hands"):
        assert "One\n Two" in app.page(view)


def test_a_note_on_a_hand_that_is_not_here_is_counted(store, save):
    with visiting(store, save(steal(1))) as app:
        app.post("/hand/1/tags", 200, tag="coach")
    with visiting(store, save(steal(2))) as app:
        assert "Not listed: 1 noted hand" in app.page("/notes")


def test_the_file_has_the_hands_notes_as_text_and_nothing_private(app, save):
    app.post("/import/follow", path=save(steal(1), steal(2), name="secret.txt"))
    app.post("/hand/1/note", 200, seen="", text=f"</script>{MARKUP}")
    app.post("/hand/2/note", 200, seen="", text="Not for sending")
    app.post("/player/note?at=pokerstars&name=Bob", 200, seen="", text="Drinks")
    label = labels_in(app.page("/notes"))[1]
    response = app.get("/share/page", hand=label)
    assert response.headers["Content-Disposition"].startswith("attachment")
    assert [hand["names"] for hand in hands_in(response.text)] == [["Ann", "Bob"]]
    assert MARKUP in text_of(response.text)
    for private in ("<b>x", "secret", "Drinks", "Not for sending"):
        assert private not in response.text
    text = app.page("/share/text", hand=label)
    assert text.endswith(f"My note: </script>{MARKUP}")
    assert "Hero brings in" in text


def test_hiding_the_names_leaves_none_and_keeps_the_verdicts(player):
    labels = labels_in(player.page("/hands", where="showdown"))[:2]
    labels += labels_in(player.page("/review/decisions"))[:1]
    named = hands_in(player.page("/share/page", hand=labels))
    file = player.page("/share/page", hand=labels, hide_names="yes")
    for hand, hidden in zip(named, hands_in(file), strict=True):
        for word in {hand["id"], *hand["names"]} - {"Hero"}:
            assert word not in file
        assert [f.get("odds") for f in hidden["frames"]] == [f.get("odds") for f in hand["frames"]]
    assert "mistake" in hidden["frames"][hidden["step"]]


def test_every_sites_hands_can_be_sent_without_names(mixed):
    for site in re.findall(
        r'value="(\w+)"', re.search(r'(?s)id="menu-site".*?</select>', mixed.page("/hands"))[0]
    ):
        label = labels_in(mixed.page("/hands", site=site, everyone="yes", illegal="yes"))[0]
        (hand,) = hands_in(mixed.page("/share/page", hand=label, hide_names="yes"))
        assert all(re.fullmatch(r"Hero|Seat \d+", name) for name in hand["names"])


@pytest.mark.parametrize(
    ("labels", "words"),
    [([], "at least one"), ([f"k{n}" for n in range(51)], "at most 50"), (["k1"], "cannot be")],
)
def test_what_cannot_be_sent_is_refused(player, labels, words):
    assert words in player.page("/share/page", 400, hand=labels)
