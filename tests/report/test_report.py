"""The report and its charts, without a browser."""

import csv
import html
import io
import json
import re
from collections import Counter
from decimal import Decimal
from itertools import combinations

import matplotlib as mpl
import numpy as np
import pytest
from matplotlib.figure import Figure

import histools
from histools.dataset import view_of
from histools.export.phh import to_phh
from histools.present import charts
from histools.present.forum import forum_text
from histools.present.frames import caption, frames
from histools.present.gallery import of_profile
from histools.present.replayer import hand_data
from histools.referee.replay import replay
from histools.report import contents, embedded_hands, figures, roster, standalone, style, writer
from histools.stats.facts import WHO
from histools.store.notes import Name, Notes
from histools.store.owners import owners
from histools.store.store import Store
from histools.study.money.accounts import accounts
from histools.study.players.profiles import profiles
from tests.conftest import SAMPLES, SITES, rows, run, site_text
from tests.handwriting import CHECKED, SHOWDOWN, STEAL, THREE, TWO, edited, holdem, write

ANN_WINS = "Ann bring 3, Bob call 3 / Bob check, Ann to 10, Bob fold"
ANN_LOSES = "Ann bring 3, Bob to 10, Ann call 7 / Bob to 10, Ann fold"
TO_THE_END = f"Ann bring 3, Bob call 3 / {CHECKED} / {CHECKED} / {CHECKED} / {CHECKED}"


def report(folder, *arguments):
    run("report", *arguments, "-o", folder)
    return (folder / "index.html").read_text(encoding="utf-8")


def words(markup):
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", markup)).split())


def replayed(text):
    return replay(next(histools.parse(text=text)))


# Totals


@pytest.fixture(scope="module")
def mixed_store(tmp_path_factory):
    """You are Ann and Anna at PokerStars, in two currencies, and others at a dozen sites."""
    folder = tmp_path_factory.mktemp("mixed")
    in_euros = write(TWO, ANN_LOSES, hero="Ann", time="2025/04/01 12:00:00")
    hands = [
        write(TWO, ANN_WINS, hero="Ann"),
        write(TWO, ANN_LOSES, hero="Ann").replace("Ann", "Anna"),
        write(TWO, "Bob bring 3, Ann fold", hero="Ann", game="razz"),
        write(THREE, "Ann bring 3, Bob fold, Cy to 10, Ann fold", hero="Ann", game="stud8"),
        write(TWO, "Ann bring 3, Bob call 3 / Bob to 15, Ann fold", hero="Ann"),
        write(TWO, ANN_WINS, hero="Ann", tournament=True),
        in_euros.replace("$", "€").replace("USD", "EUR"),
        holdem(900, mix="HORSE"),
    ]
    (folder / "hands.txt").write_text("".join(hands), encoding="utf-8")
    store = folder / "store"
    run("import", folder / "hands.txt", SITES, SAMPLES / "tournaments", "--store", store)
    Notes(store).say_who({Name(*owner): True for owner in owners(Store(store).log())})
    return store


def amounts(page, pattern):
    found = re.findall(pattern, page, re.DOTALL)
    return {key: Decimal(re.sub(r"[^\d.-]", "", text.replace("−", "-"))) for key, text in found}


def table(*arguments):
    return list(csv.DictReader(io.StringIO(run(*arguments, "--format", "csv").stdout)))


@pytest.mark.parametrize(
    "flags",
    [
        "",
        "--player Cy --min-hands 2",
        "--hero --game stud --include-illegal",
        "--site pokerstars --stakes 10/20 --since 2025-03 --until 2025-03",
        "--cash --players 3-8 --where net<0",
        "--tournament",
    ],
)
def test_your_totals_are_the_command_lines(flags, mixed_store, tmp_path, monkeypatch):
    monkeypatch.setattr(embedded_hands, "_MOST_BYTES", 0)
    page = report(tmp_path, "--store", mixed_store, *flags.split())
    yours = [
        "--store",
        mixed_store,
        "--hero",
        *re.sub(r"--(player|min-hands) \w+", "", flags).split(),
    ]
    by_purse, by_page = Counter(), Counter()
    for row in table("stats", *yours):
        if row["currency"] != "chips":
            site = row["site"] * (row["currency"] == "unknown")
            by_purse[f"{row['currency']}-{site}".strip("-")] += Decimal(row["net"])
            by_page[f"{site}/{row['game']}/{row['currency']}".strip("/")] += Decimal(row["net"])
    prizes = Counter()
    for row in table("tournaments", *yours):
        if row["net"]:
            prizes[f"tournaments-{row['currency']}"] += Decimal(row["net"])

    overview = page.split('data-tabs="money"')[1].split('data-tabs="money')[0].split("</section")[0]
    everything, amount = {**by_purse, **prizes}, r'.*?class="amount \w*">(.*?)<'
    assert everything and amounts(overview, rf'data-tab="(.*?)"{amount}') == everything
    assert amounts(overview, r'data-panel="(.*?)".*?</i>net <b>(.*?)<') == everything
    pages = amounts(page, rf'data-view="player/you/([^"]*)(?<!chips)"{amount}')
    assert pages.items() <= by_page.items() and (pages == by_page or "--min-hands" in flags)
    assert amounts(overview, rf'href="#player/you/(.*?)"{amount}') == pages


def test_the_game_that_lost_most_is_judged_under_all_your_names(save, tmp_path):
    hands = [
        write(TWO, ANN_LOSES, hero="Ann").replace("Ann", "Anna"),
        *(write(TWO, ANN_WINS, hero="Ann") for _ in range(3)),
        write(TWO, "Bob bring 3, Ann fold", hero="Ann", game="razz"),
    ]
    run("import", save(*hands))
    for name in ("Ann", "Anna"):
        run("note", "player", name, "--me")
    assert "You lost most in Razz, −$1 ." in words(report(tmp_path))


def test_other_games_count_toward_sessions_alone(save, tmp_path):
    page = report(tmp_path, save(write(TWO, ANN_WINS, hero="Ann"), holdem(900, mix="HORSE")))
    assert "Cash games, USD +$4 1 hand" in words(page) and "−$1 in 2 hands" in page


def test_two_sites_unnamed_currencies_stay_apart(save, store, tmp_path):
    run("import", SITES / "kingsclub.txt", SAMPLES / "club" / "friday.phh")
    for site in ("kingsclub", "phh"):
        name = table("stats", "--site", site)[0]["player"]
        run("note", "player", name, "--site", site, "--me")
    tabs = re.findall(r'<button class="tile" data-tab="(.*?)"', report(tmp_path))
    assert sorted(tabs) == ["unknown-kingsclub", "unknown-phh"]


def test_the_list_gives_your_result_and_says_whose_win_it_was(save, tmp_path):
    page = report(tmp_path, save(write(TWO, ANN_LOSES, hero="Ann")))
    row = words(re.search(r"<tr data-hand.*?</tr>", page, re.DOTALL)[0])
    assert "you A A 2 5 −$11 your big loss; Bob's big win, +$11" in row


def test_a_huge_store_is_studied_in_its_newest_hands_but_added_up_whole(
    save, tmp_path, monkeypatch
):
    monkeypatch.setattr(contents, "_MOST_SEATS", 2)
    old = [write(TWO, ANN_WINS, hero="Ann", game=game) for game in ("stud", "stud8")]
    page = report(
        tmp_path, save(*old, write(TWO, ANN_WINS, hero="Ann", time="2025/06/02 12:00:00"))
    )
    assert "Cash games, USD +$12 3 hands" in words(page) and "only those since 2 Jun 2025" in page


def test_it_judges_a_few_hands_but_only_tells_of_a_backlog(save, tmp_path, monkeypatch):
    monkeypatch.setattr("histools.report.coaching._MOST_JUDGED", 1)

    def with_more(count):
        run(
            "import",
            save(*(write(TWO, ANN_LOSES, hero="Ann") for _ in range(count)), name=count * "x"),
        )
        return words(report(tmp_path))

    waiting = with_more(2)
    assert "0 of 2 hands judged so far" in waiting and "Played badly" not in waiting
    run("review")
    whole = with_more(1)
    assert "in 3 judged hands" in whole and "judged so far" not in whole
    assert "3 of 6 hands judged so far" in with_more(3)


def test_its_hands_have_the_grades_that_are_kept_and_no_others(save, tmp_path, monkeypatch):
    monkeypatch.setattr("histools.report.coaching._MOST_JUDGED", 0)
    run("import", save(write(TWO, ANN_LOSES, hero="Ann")))

    def told():
        data = re.search(r'id="hand-data">(.*?)</script>', report(tmp_path))[1]
        (hand,) = json.loads(data).values()
        reasons = [frame["verdict"][2] for frame in hand["frames"] if "verdict" in frame]
        return reasons, hand["notes"]

    reasons, notes = told()
    assert not reasons and any("still waiting" in note for note in notes)
    run("review")
    # Even in a hand that comes too late for equities.
    monkeypatch.setattr(embedded_hands, "_MOST_EQUITIES", 0)
    reasons, notes = told()
    assert reasons == [row["why"] for row in rows("review", "--all")][::-1] != []
    assert any("The luck of the cards for Ann" in note for note in notes)


# Sharing


def test_a_report_builds_no_index_that_it_does_not_show(save, store, tmp_path):
    run("import", save(write(TWO, "Ann bring 3, Bob fold", hero="Ann")))
    run("report", "-o", tmp_path / "page", "--charts", "svg")
    built = {file.name.partition("-")[0] for file in store.glob("derived/*/*")}
    assert built == {"seats", "tallies", "totals", "luck", "plays"}


def test_a_page_tells_no_folder_note_or_tag(save, tmp_path):
    path = save(write(TWO, "Bob bring 3, Ann fold", hero="Ann", number=5))
    run("import", path)
    run("note", "hand", "5", "secret words", "--tag", "secret")
    run("note", "player", "Bob", "secret too")
    pages = report(tmp_path, "--where", "tag = secret"), run("show", "5", "--html").stdout
    assert all("hands.txt" in page and "bring-in/wrong-player" in page for page in pages)
    assert not any(tmp_path.name in page or "secret" in page for page in pages)


def test_the_hints_work_without_a_store(save, tmp_path):
    path = save(write(TWO, ANN_WINS, hero="Ann", number=5))
    hints = set(re.findall(r"<code>histools (.*?)</code>", report(tmp_path, path)))
    assert len(hints) >= 2
    for hint in hints:
        given = {"PATH": path, "HAND_ID": "5", "NAME": "Bob"}
        run(*(given.get(word, word) for word in hint.split()), "-o", tmp_path / hint.split()[0])


def test_a_link_names_the_same_hand_after_more_are_added(save, tmp_path):
    hand, link = write(TWO, ANN_WINS, hero="Ann", number=5), r'href="(#hand/[^"]*)">5<'
    (first,) = re.findall(link, report(tmp_path, save(hand)))
    more = save(write(TWO, ANN_LOSES, hero="Ann"), hand)
    assert re.findall(link, report(tmp_path, more)) == [first]


# Showdowns


def payouts(text):
    result = replayed(text)
    return [(f.words, result.hand.quote(f.line)) for f in frames(result) if f.kind == "pot"][:-1]


def test_each_half_of_each_pot_is_paid_on_its_own_line():
    cards = {**THREE, "Ann": "As Ad 2c 5d 7h 9s 4d", "Cy": "Qh 2d Jh 3c 4h 6s 8c"}
    script = "Ann bring 3, Bob to 10, Cy call 10, Ann call 2 / / / / | Ann show, Bob show, Cy show"
    text = write(cards, script, {"Ann": 9, "Bob": 5}, game="stud8", stacks={"Ann": 6, "Cy": 11})
    text = edited(text, "Ann collected $9", "Cy collected $5 from side pot\nAnn collected $18")
    found = [(re.sub(" with .*,", ",", said), line) for said, line in payouts(text)]
    assert found == [
        ("Side pot 1, $10: Bob wins high, and gets $5", "Bob collected $5 from pot"),
        ("Side pot 1, $10: Cy wins low, and gets $5", "Cy collected $5 from side pot"),
        ("Main pot, $18: Ann wins high, and gets $9", "Ann collected $18 from pot"),
        ("Main pot, $18: Ann wins low, and gets $9", "Ann collected $18 from pot"),
    ]


def test_a_scoop_after_a_muck_keeps_its_low_and_pays_after_rake():
    text = write(TWO, f"{TO_THE_END} | Bob muck, Ann show", "Ann", game="stud8", rake=1)
    text = text.replace("9s Jc", "9s 4d")
    high, low = (said for said, _ in payouts(text))
    assert "wins high with a pair of Aces" in high and "wins low with 7-5-4-2-A" in low
    assert high.endswith("gets $3.50") and low.endswith("gets $3.50")


def test_a_wrong_payout_gives_what_was_due_and_what_was_paid():
    result = replayed(write(TWO, f"{TO_THE_END} | Bob show, Ann show", "Bob"))
    *_, due, paid, _ = frames(result)
    assert due.words.startswith("Pot, $8: Ann wins") and due.words.endswith("is due $8")
    assert paid.words == "Bob is paid $8" and paid.findings[0].code == "payout/wrong-winner"


def test_recorded_mucked_cards_show_from_the_muck_on():
    text = write(TWO, f"{TO_THE_END} | Ann show, Bob muck", "Ann", hero="Ann")
    *before, muck, _, _ = frames(replayed(text.rstrip() + f"\nSeat 2: Bob mucked [{TWO['Bob']}]\n"))
    assert muck.words == f"Bob mucks {TWO['Bob']}: a pair of Kings"
    assert before[-1].seats[1].cards[0] != muck.seats[1].cards[0]


def test_a_date_without_a_time_has_no_time():
    text = re.sub(r"(?m)^(time\w*|year|month|day) = .*\n", "", site_text("phh"))
    dated = 'year = 2024\nmonth = 5\nday = 6\ntime_zone = "Asia/Tokyo"\n'
    assert caption(replayed(dated + text)).endswith(", 2024-05-06")
    assert caption(replayed(to_phh(replayed(dated + text), "1"))).endswith("2024-05-06")
    assert caption(replayed(f"{dated}time = 09:00:00\n{text}")).endswith("2024-05-06 00:00 UTC")


def test_a_stack_that_is_not_given_is_not_shown():
    def unknown(match):
        return re.sub(r"[\d.]+", "inf", match[0])

    result = replayed(re.sub(r"(?m)^(starting|finishing)_stacks = .*", unknown, site_text("phh")))
    seats = [seat for frame in hand_data(result)["frames"] for seat in frame["seats"] if seat]
    assert seats and {seat[0] for seat in seats} == {""}
    assert "Stacks" not in forum_text(result)


# Charts


@pytest.mark.parametrize("name", [*standalone.CHARTS, "styles"])
def test_any_chart_comes_as_a_figure_without_touching_global_state(name, samples):
    before = dict(mpl.rcParams)
    figure = histools.chart(samples.filter(game="stud8"), name)
    assert isinstance(figure, Figure) and figure.axes[0].get_xlabel()
    assert figure.canvas.manager is None and dict(mpl.rcParams) == before


def test_a_mark_leads_to_the_hands_behind_it(samples):
    hero = samples.filter(hero=True, game="stud8")
    (profile,) = profiles(view_of(hero), in_detail=True)
    drawn = {name: panel.chart for name, panel in of_profile(profile).items()}
    start, *_ = drawn["starting-hands"].amounts
    seen, outcome, steal = (drawn[name].rates[0] for name in ("funnel", "split-pots", "steals"))
    marks = [
        (start.where, start.hands),
        *((rate.where, rate.chances) for rate in (seen, outcome, steal)),
        *((f"{rate.where} and {rate.counts}", rate.done) for rate in (seen, outcome, steal)),
    ]
    for where, hands in marks:
        assert hero.where(where).stats()["hands"].sum() == hands


def test_a_chart_never_mixes_games(samples):
    with pytest.raises(histools.HistoolsError, match="Filter by game"):
        histools.chart(samples, "winnings")


def test_the_winnings_line_ends_at_the_net(samples):
    hero = samples.filter(hero=True, game="razz")
    net, showdown, other, *_ = (
        line.get_ydata()[-1] for line in histools.chart(hero, "winnings").axes[0].lines
    )
    assert net == pytest.approx(float(hero.stats()["net"][0])) == showdown + other


@pytest.mark.parametrize("count", [2, 2000])
def test_no_labels_overlap(count):
    places = np.random.default_rng(1).normal(0.4, 0.05, (count, 2))
    dots = [charts.Dot(f"A rather long name {n}", x, y, 100) for n, (x, y) in enumerate(places)]
    figure = figures.draw(charts.Scatter(dots, "x", "y"))
    figure.draw_without_rendering()
    boxes = [text.get_window_extent() for text in figure.axes[0].texts]
    assert len(boxes) >= 2 and not any(a.overlaps(b) for a, b in combinations(boxes, 2))


def test_names_stay_text_in_charts_and_their_files(save, tmp_path):
    name = r"../$\x$<b>"
    hand = write(TWO, "Ann bring 3, Bob call 3 / Bob to 10, Ann fold", hero="Bob")
    run(
        "report",
        save(hand.replace("Bob", name)),
        "--player",
        name,
        "--charts",
        "svg",
        "-o",
        tmp_path / "r",
    )
    files = list(tmp_path.rglob("*.svg"))
    assert files and all(
        re.fullmatch(r"r/charts/[a-z0-9-]+\.svg", f.relative_to(tmp_path).as_posix()) for f in files
    )
    assert all(r"../$\x$&lt;b&gt;" in file.read_text(encoding="utf-8") for file in files)


def test_a_png_says_when_no_font_has_a_letter():
    figure, axes = style.new_chart()
    axes.set_title("Иван \U00010a60\U0010fff0")
    remarks = []
    assert style.to_png(figure, remarks.append).startswith(b"\x89PNG")
    assert len(remarks) == 1 and "\U0010fff0" in remarks[0] and "И" not in remarks[0]


def test_sections_without_data_say_why(tmp_path):
    run("report", SITES / "partypoker.txt", "--player", "Cy", "-o", tmp_path)
    page = (tmp_path / "index.html").read_text(encoding="utf-8")
    assert "do not record this player&#39;s up-cards" in page and "biased sample" in page


def test_a_report_of_nothing_but_bad_hands_still_explains_them(save, tmp_path):
    run("report", save(write(TWO, "Bob bring 3, Ann fold"), STEAL[:200]), "-o", tmp_path)
    page = (tmp_path / "index.html").read_text(encoding="utf-8")
    assert "No hands count" in page and "bring-in/wrong-player" in page and "cut-short" in page


def test_a_failed_run_leaves_the_previous_report_and_other_files_whole(save, tmp_path, monkeypatch):
    folder, arguments = (
        tmp_path / "r",
        ["report", save(STEAL), "--player", "Bob", "--charts", "png"],
    )
    (folder / "charts").mkdir(parents=True)
    (folder / "charts" / "mine.png").write_bytes(b"mine")
    run(*arguments, "-o", folder)
    before = {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}

    def fail(*_, **__):
        raise OSError(28, "No space left on device")

    save(STEAL, SHOWDOWN)
    monkeypatch.setattr(writer, "render", fail)
    assert "No space left" in run(*arguments, "-o", folder, exit_code=2).stderr
    assert {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()} == before
    assert before[folder / "charts" / "mine.png"] == b"mine"


def test_somebody_elses_index_is_not_replaced(save):
    page = save("<h1>My club</h1>", name="index.html")
    assert "not written by histools" in run("report", SITES, "-o", page.parent, exit_code=2).stderr


def test_the_tables_of_players_are_bounded_and_say_so(monkeypatch, tmp_path):
    monkeypatch.setattr(contents, "_MOST_TABLE_ROWS", 5)
    run("report", SITES / "bovada.txt", SITES / "merge.xml", SITES / "phh.phh", "-o", tmp_path)
    page = (tmp_path / "index.html").read_text(encoding="utf-8")
    assert "7 players in Stud, USD" in page and "The 5 most-seen players are listed" in page


def test_embedded_hands_are_bounded(monkeypatch):
    monkeypatch.setattr(embedded_hands, "_MOST_BYTES", 50_000)
    embedded, result = embedded_hands.EmbeddedHands((), {}, None), replayed(SHOWDOWN)
    for key in range(100):
        embedded.add(key, result, "")
    assert 1 < len(embedded.by_key) < 20 and 0 in embedded.by_key


# Everyone


def players_in(page):
    data = json.loads(re.search(r'id="player-data">(.*?)</script>', page)[1])
    return {(*p[:2], g["game"], g["currency"]): p for g in data["groups"] for p in g["players"]}


@pytest.fixture(scope="module")
def mixed_page(mixed_store, tmp_path_factory):
    return report(tmp_path_factory.mktemp("page"), "--store", mixed_store)


def test_every_player_has_the_command_lines_figures_and_a_hand(mixed_page, mixed_store):
    found, rows = players_in(mixed_page), table("stats", "--store", mixed_store)
    assert len(found) == len(rows) > 30
    for row in rows:
        _, _, hands, result, rates, some, *_ = found[tuple(row[name] for name in WHO)]
        assert hands == int(row["hands"]) and some
        assert result == 0 if row["currency"] == "chips" else result[0] == float(row["net"])
        for name, rate in zip(roster.RATES, rates, strict=True):
            chances = int(row[f"{name}_of"])
            assert rate[:2] == [chances, round(100 * float(row[name]))] if chances else rate == 0


def test_the_totals_by_site_and_name_add_up_to_your_results(mixed_page, mixed_store):
    own = accounts(view_of(histools.open_store(mixed_store)).narrowed(hero=True))
    sums = Counter()
    for each in own:
        sums[f"unknown-{each.site}" if each.currency == "unknown" else each.currency] += each.net
        sums[f"tournaments-{each.currency}"] += each.tournament_net
    tiles = amounts(mixed_page, r'class="tile" data-tab="(.*?)".*?class="amount \w*">(.*?)<')
    assert tiles == {name: sums[name] for name in tiles} and len(tiles) > 3
    assert "Anna −$11 1 hand" in words(mixed_page)


def test_a_friends_total_is_listed_and_never_added(save, tmp_path):
    mine = [write(TWO, ANN_WINS, hero="Ann") for _ in range(2)]
    path = save(*mine, write(TWO, ANN_LOSES, hero="Ann").replace("Ann", "Di"))
    shown = words(report(tmp_path, path).partition("By site and name")[2].partition("<h2")[0])
    assert shown.endswith("PokerStars Ann +$8 2 hands PokerStars Di not counted above −$11 1 hand")
    run("import", path)
    for name in ("Ann", "Di"):
        run("note", "player", name, "--me")
    assert "PokerStars −$3 3 hands Ann +$8 2 hands Di −$11 1 hand" in words(report(tmp_path))


def test_the_players_figures_are_bounded_in_bytes(monkeypatch, tmp_path):
    monkeypatch.setattr(roster, "_MOST_BYTES", 500)
    page = report(tmp_path, SITES / "merge.xml")
    assert len(players_in(page)) == 1 and "most-seen players are listed" in page
