"""PokerStars histories in other languages, which are recognised only to say so."""

from histools.findings import UnreadableError
from histools.formats.splitting import Piece
from histools.model import Hand

ADVICE = "set the client's hand history language to English, and request the hands again"


def read(piece: Piece, hand: Hand) -> None:
    raise UnreadableError("syntax/language", piece.line, f"this hand is not in English; {ADVICE}")
