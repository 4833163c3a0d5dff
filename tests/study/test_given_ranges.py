"""A range that is typed for an opponent is said back."""

import histools
from histools.odds.ranges.patterns import parse_ranges
from histools.odds.ranges.words import ranges_in_words
from tests.handwriting import SHOWDOWN


def test_a_review_says_the_range_back(save):
    notes = histools.load(save(SHOWDOWN)).review({"Bob": "KK"}, everyone=True).notes
    assert notes[0].startswith("The range for Bob is a pair of kings")


def test_games_are_named_only_where_the_meaning_differs():
    said = ranges_in_words(parse_ranges({"Ann": "KK", "Bob": "8-"}), ["stud", "razz"])
    starts = ["The range for Ann", "In Stud, the range for Bob", "In Razz, the range for Bob"]
    assert [sentence.partition(" is ")[0] for sentence in said] == starts
