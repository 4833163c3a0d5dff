"""KingsClub may leave a side pot's winner unnamed, so payouts come from each seat's result."""

from collections import Counter

from histools.formats import headers
from histools.formats.checks import cut_short
from histools.formats.ledger import Drafts, Ledger, Net
from histools.formats.statements import Statements
from histools.formats.street_numbering import streets_from_deals
from histools.formats.text_reader import TextReader
from histools.model import Award, Hand, Recap, StatedPot
from histools.money import CHIPS


class KingsClub(TextReader):
    grammar_name = "kingsclub"
    closing = Net
    claim = Statements.recap_won

    def header(self, hand: Hand, hand_id: str, game: str, small: str, big: str) -> None:
        hand.hand_id = hand_id
        headers.set_game(hand, game)
        headers.set_stakes(hand, small, big)
        hand.currency = CHIPS

    def finish(self, hand: Hand, drafts: Drafts) -> None:
        claims = [(line, draft) for line, draft in drafts if isinstance(draft, Recap)]
        if not claims:
            raise cut_short(hand.last_line, "the summary stops before it names the winner")
        drafts = [(line, draft) for line, draft in drafts if not isinstance(draft, Recap)]
        if not any(isinstance(draft, StatedPot) for _, draft in drafts):
            drafts.append((claims[0][0], StatedPot(None, 0)))
        Ledger(hand, streets_from_deals(hand, drafts)).pay_nets()
        hand.may_continue = False

        # A player may be named for less than they won, but not for more.
        left = Counter({e.player: e.amount for _, e in hand.events if isinstance(e, Award)})
        for line, claim in claims:
            left[claim.player] -= claim.won or 0
            if left[claim.player] < 0:
                hand.events.append((line, claim))


read = KingsClub().read
