"""Clicking a range together."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from histools.core.cards import RANKS, parse_typed_cards
from histools.odds.evaluator import card_set
from histools.odds.ranges.hand_range import typed_range
from histools.odds.ranges.picks import BY_RANK, CLASS_PATTERNS, PERCENTAGES, Picks, count_holdings

PARTS = [
    *PERCENTAGES,
    *(pattern.format(rank) for pattern in BY_RANK.values() for rank in RANKS),
    *(pattern for classes in CLASS_PATTERNS.values() for pattern in classes.values()),
]


def clicked(text, *clicks):
    for click in clicks:
        picks = Picks.of(text)
        if click in PARTS:
            text = picks.with_part(click).text
        else:
            text = (picks.with_door if click in RANKS else picks.with_card)(click).text
    return text


@pytest.mark.parametrize(
    ("typed", "clicks", "text"),
    [
        ("", ["As", "Kd", "7c", "Kd"], "As 7c"),
        ("", ["QQ", "KK", "5c"], "(QQ, KK) 5c"),
        ("20%", ["Kh"], "20%:**Kh"),
        ("", ["Kh", "20%", "30%"], "30%:**Kh"),
        ("split pair", ["K", "Kh", "4d"], "split pair:**Kh 4d"),
        ("20%:**Kh", ["Kh"], "20%"),
        ("", ["three low suited", "A*", "4"], "(three low suited, A*):**4"),
        ("(QQ+,[AK]s*) 5c", ["22", "5c"], "QQ+, [AK]s*, 22"),
        ("As Kd 7c", ["QQ", "QQ"], "(AsKd) 7c"),
        ("", ["K", "K"], ""),
    ],
)
def test_a_click_changes_the_text(typed, clicks, text):
    assert clicked(typed, *clicks) == text


@settings(max_examples=40)
@given(
    st.lists(st.sampled_from([*PARTS, "K", "2", "Kh", "2c"]), max_size=6), st.sampled_from(PARTS)
)
def test_whatever_is_clicked_can_be_read_and_unclicked(clicks, part):
    picks = Picks.of(clicked("", *clicks))
    is_there = part in picks.parts
    after = Picks.of(clicked("", *clicks, part))
    assert (part in after.parts) != is_there
    assert after.board == picks.board or picks.cards


@pytest.mark.parametrize(
    ("text", "dead", "holdings"),
    [
        ("(JJ-KK) 5c", "", 3 * 6),
        ("(JJ-KK) 5c", "Ks", 6 + 6 + 3),
        ("AA@50, KK", "", 12),
        # Any two of 51 cards, less those without an ace.
        ("(A*) Kh", "", 51 * 50 // 2 - 47 * 46 // 2),
        # For each king up, another with one of 48 cards, or two others.
        ("K*K", "", 4 * (3 * 48 + 3)),
        ("rolled up:**K", "", 4 * 3),
        ("100%:**Kh", "", 51 * 50 // 2),
        ("{8-8-8-8-8-8-}", "", None),
    ],
)
def test_how_many_holdings(text, dead, holdings):
    assert count_holdings(typed_range(text), "razz", card_set(parse_typed_cards(dead))) == holdings
