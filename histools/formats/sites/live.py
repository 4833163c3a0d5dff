"""A live hand in plain words. Its context is the evening's heading, as it then stood."""

from histools.formats.live.script import Script, heading_of
from histools.formats.splitting import Piece
from histools.model import Hand


def read(piece: Piece, hand: Hand) -> None:
    heading = heading_of(piece.context)
    Script(hand, heading).read()
