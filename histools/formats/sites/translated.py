"""PokerStars histories in other languages, which are recognised only to say so."""

from histools.core.findings import UnreadableError
from histools.core.model import Hand
from histools.formats.pieces import Piece

ADVICE = "set the client's hand history language to English, and request the hands again"


def read(piece: Piece, hand: Hand) -> None:
    raise UnreadableError("syntax/language", piece.line, f"this hand is not in English; {ADVICE}")
