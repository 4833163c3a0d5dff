"""Home and Habits say what the judged hands add up to, and lead to those hands."""

from tests.app.conftest import links_in, rows_in, text_of
from tests.handwriting import TWO, write
from tests.study.coaching.test_habits import chase

HABIT = "Razz: calling on 5th street with two bad cards or more"


def test_one_mistake_is_no_habit(app, save):
    app.post("/import/follow", path=save(chase()).parent)
    said = text_of(app.page("/habits/brief"))
    assert "Error rate" in said and "too little evidence" in said and HABIT not in said
    assert "in 1 judged hand the cards cost" in text_of(app.page("/habits/luck"))


def test_a_habit_leads_to_its_hands_at_the_decision(app, save):
    app.post("/import/follow", path=save(*(chase() for _ in range(5))).parent)
    page = app.page("/habits/list")
    assert HABIT in text_of(page) and HABIT in text_of(app.page("/habits/brief"))
    (listing,) = [link for link in links_in(page, "/hands") if "5th(" in link.replace("%28", "(")]
    assert len(rows_in(app.page(listing))) == 5
    example = next(link for link in links_in(page, "/hand/") if "5th" in link)
    assert "action=5" in example and HABIT in text_of(app.page(example))


def test_homes_curve_takes_out_the_luck_of_all_ins_and_once_judged_of_every_card(app, save):
    play = "Ann bring 3, Bob to 10, Ann call 7 / / / / | Ann show, Bob show"
    app.post("/import/follow", path=save(write(TWO, play, "Ann", hero="Ann", stacks={"Ann": 11})))
    assert "all-in EV" in text_of(app.page("/"))
    app.page("/habits/luck")
    assert "without luck" in text_of(app.page("/"))


def test_the_last_sessions_review_is_of_that_session(app, save):
    app.post("/import/follow", path=save(chase()).parent)
    links = links_in(app.page("/home/last-session"), "/review")
    assert links and all("session" in link for link in links)
