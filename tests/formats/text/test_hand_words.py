import pytest

from histools.core.cards import RANKS, parse_cards
from histools.core.events import Claim
from histools.formats.text.hand_words import read_claim


def claim(kind, ranks="", kickers="", low="", five=""):
    named = (tuple(map(RANKS.index, letters)) for letters in (ranks, kickers, low))
    return Claim(kind, *named, parse_cards(five))


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [
        ("High Card", claim("high card")),
        ("A high", claim("high card", "A")),
        ("Queen Six high", claim("high card", "Q6")),
        ("One pair : 4", claim("pair", "4")),
        ("a pair of Sixes - King+Ten kicker", claim("pair", "6", "KT")),
        ("a pair of Deuces - lower kicker", claim("pair", "2")),
        ("TWO_PAIR JACK, THREE", claim("two pair", "J3")),
        ("Two pairs. 10s and 4s", claim("two pair", "T4")),
        ("three of a kind, Threes", claim("three of a kind", "3")),
        ("a straight, Ace to Five", claim("straight", "5A")),
        ("Nine High Straight", claim("straight", "9")),
        ("a flush, Jack high [Jd 9d 6d 4d 2d]", claim("flush", "J", five="Jd 9d 6d 4d 2d")),
        ("Full House - Twos over Kings", claim("full house", "2K")),
        ("four of a kind, Fours", claim("four of a kind", "4")),
        ("a straight flush, Six to Ten", claim("straight flush", "T6")),
        ("a Royal Flush", claim("straight flush", "A")),
        ("Lo: J,8,5,3,2", claim(None, low="J8532")),
        ("Lo: a pair of Nines", claim("pair", "9")),
        ("HI: a pair of Tens; LO: 8,6,4,2,A", claim("pair", "T", low="8642A")),
        ("a pair of Tens, for high and 8,6,4,2,A, for low", claim("pair", "T", low="8642A")),
        ("a pair of Tens; 8-6-4-2-A low", claim("pair", "T", low="8642A")),
        ("One pair of 9s (kicker Q)", claim("pair", "9", "Q")),
        ("Three Of Kind of Js", claim("three of a kind", "J")),
        ("Straight to 9", claim("straight", "9")),
        ("a flush, Ten high - lower cards", claim("flush", "T")),
        ("HI - a pair of Fours | LO - [8,6,4,3,1]", claim("pair", "4", low="8643A")),
        ("7,5,4,3,A  for low.", claim(None, low="7543A")),
        ("(HI - a pair of Fours | LO - [])", claim("pair", "4")),
        ("", None),
        ("a Badugi: 9,6,3,2", None),
        ("a pair of socks", claim("pair")),
        ("a flush draw", None),
        ("Nine High - Lo (7-4-2)", claim("high card", "9", low="742")),
        ("HI: a pair of Tens; LO: none of note", None),
    ],
)
def test_a_phrase_gives_its_claim(phrase, expected):
    assert read_claim(phrase) == expected
