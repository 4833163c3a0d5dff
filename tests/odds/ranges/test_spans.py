"""Spans, held against the lists that they stand for, and ranges said back in words."""

import numpy as np
import pytest

from histools.core.errors import MistypedError
from histools.odds.ranges.patterns import parse_pattern
from histools.odds.ranges.words import range_in_words
from tests.conftest import rows, run
from tests.handwriting import at
from tests.odds.ranges.test_patterns import STARTS


@pytest.mark.parametrize(
    ("game", "span", "spelt_out"),
    [
        ("stud", "(QQ+)5c", "(QQ,KK,AA)5c"),
        ("stud", "qq+5c", "(QQ,KK,AA)5c"),
        ("stud", "1010+", "TT,JJ,QQ,KK,AA"),
        ("stud", "44-", "44,33,22"),
        ("stud", "JJ-AA", "JJ,QQ,KK,AA"),
        ("stud", "[AA - JJ]7", "(JJ,QQ,KK,AA)7"),
        ("stud", "AA+", "AA"),
        ("stud", "T8+", "T8,J9,QT,KJ,AQ"),
        ("stud", "664-", "664,553,442"),
        ("stud", "*KK+", "*KK,*AA"),
        ("stud", "AJ+", "AJ,AQ,AK"),
        ("stud", "A2-A4", "A2,A3,A4"),
        ("stud", "AxKx-AxJx", "AxKx,AxQx,AxJx"),
        ("stud", "{*KQ+}", "{*KQ},{*AK}"),
        ("stud", "9-Q", "[9-Q]"),
        ("stud", "Ks+", "Ks,As"),
        ("stud", "QQ+@50,22!33-", "QQ,KK,AA"),
        ("stud", "K Q+", "K[Q,K,A]"),
        ("stud", "7-6-5", "[2-7][2-6]5"),
        ("stud", "[A3-]", "[A,3,2]"),
        ("stud8", "QQ+", "QQ,KK,AA"),
        ("stud8", "QQ-AA,33-", "QQ,KK,AA,33,22"),
        ("stud8", "43-", "43,32,2A"),
        ("razz", "A4-", "A4,A3,A2"),
        ("razz", "33-", "33,22,AA"),
    ],
)
def test_a_span_is_the_list_that_it_stands_for(game, span, spelt_out):
    found, expected = (parse_pattern(text).matches(STARTS, game) for text in (span, spelt_out))
    assert expected.any() and np.array_equal(found, expected)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("JJ-AK", "ends of a span"),
        ("JsJd-AhAc", "same suits"),
        ("As-Kd-Qh", "with spaces"),
        ("22+22+22+", "too many"),
        ("A\x0f", "does not belong"),
    ],
)
def test_a_span_that_means_nothing_is_refused(text, words):
    with pytest.raises(MistypedError, match=words):
        parse_pattern(text)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("As Kd", "the ace of spades and the king of diamonds"),
        ("66-44", "a pair of fours, fives or sixes down"),
        ("(A*)7-", "an ace and any card down, with a card from two to seven as the door card"),
        ("RR!AA", "down cards that are two cards of rank R, but not a pair of aces"),
        ("***[A,K]s", "any two down cards, with a king or an ace of spades on fourth street"),
        ("AK@50", "an ace and a king (at a weight of 50%) down"),
        ("3s3d-", "down cards that are the three of spades and the three of diamonds, or the two"),
        ("5%,rolled up", "the best 5% of the starts with that door card, or a start that is"),
    ],
)
def test_a_range_is_said_back(text, words):
    assert range_in_words(text, "stud").startswith(words)


def test_the_words_follow_the_games_ace():
    said = [range_in_words("33-", game) for game in ("stud8", "razz")]
    assert said == ["a pair of threes or twos down", "a pair of threes, twos or aces down"]


def test_equity_counts_a_span_and_says_it():
    span, spelt_out = (rows("equity", "9c9d2h", text) for text in ("(QQ+)5c", "(QQ,KK,AA)5c"))
    assert span["hands"][1]["equity"] == spelt_out["hands"][1]["equity"]
    assert span["hands"][1]["equity"] == pytest.approx(0.66, abs=0.005)
    assert "(QQ+)5c is a pair of queens, kings or aces" in run("equity", "9c9d2h", "(QQ+)5c").stdout


@pytest.mark.parametrize("command", [["show", 1], ["equity", "--hand", 1]])
def test_an_opponents_range_is_said_back(save, command):
    said = run(*command, save(at("12:00:00", number=1)), "--range", "Bob=KK+").output
    assert "is a pair of kings or aces down" in " ".join(said.split())
