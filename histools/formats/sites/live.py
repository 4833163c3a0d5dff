"""A live hand in plain words. Its context is the evening's heading, as it then stood."""

from histools.core.model import Hand
from histools.formats.live.script import Script, heading_of
from histools.formats.pieces import Piece


def read(piece: Piece, hand: Hand) -> None:
    heading = heading_of(piece.context)
    Script(hand, heading).read()
