"""Buy-ins, and the lines that tell of a player apart from the play.

A ``who`` is a mark, or the name of someone who has no seat. The reader turns marks back into names.
"""

import re
from functools import lru_cache

from histools.core.model import Announcement, BuyIn
from histools.core.money import Money, parse_money
from histools.formats.text import headers
from histools.formats.text.amounts import amount_in, price_of
from histools.formats.text.statements import Several

_FREE = re.compile(r"Freeroll|Free|Gratuit", re.IGNORECASE)


@lru_cache(maxsize=256)
def buy_in(text: str) -> BuyIn | None:
    """Read ``$10+$1``, or with a bounty ``$5+$5+$1``. None for a ticket, whose price is untold."""
    if _FREE.fullmatch(text):
        # Nothing is the same in every currency.
        return BuyIn(0, "USD", 0)
    parts = text.split("+")
    try:
        price = price_of(*parts)
        _, *extras = [price_of(part).value for part in parts]
    except ValueError:
        return None
    return BuyIn(price.value, price.currency(), *extras[::-1][:2])


def worth(text: str) -> tuple[Money | None, str | None]:
    """The amount and currency of a price or prize, unless it is a thing."""
    amount = amount_in(text.replace(" .", "."))
    return (amount.value, amount.currency()) if amount else (None, None)


class Announcements:
    def finished(self, who: str, place: str = "", prize: str = "") -> Several:
        amount, currency = worth(prize)
        in_kind = prize if prize and amount is None else None
        rank = headers.count(place) if place else None
        return Several([Announcement("finish", who, amount, currency, rank, in_kind=in_kind)])

    def won_tournament(self, who: str, prize: str = "") -> Several:
        return self.finished(who, "1", prize)

    def prize(self, who: str, prize: str) -> Several:
        return self.finished(who, "", prize)

    def ticket(self, who: str, words: str) -> Several:
        return Several([Announcement("finish", who, in_kind=words)])

    def bounty(self, who: str, amount: str) -> Several:
        return Several([Announcement("bounty", who, *worth(amount))])

    def split_bounty(self, winners: str, amount: str) -> Several:
        """A cent that cannot be split is taken to go to those named first."""
        (whole, currency), names = worth(amount), re.split(", | and ", winners)
        share, odd = divmod(whole or 0, len(names))
        return Several(
            Announcement("bounty", who, share + (place < odd), currency)
            for place, who in enumerate(names)
        )

    def rebuy(self, who: str, chips: str = "", price: str = "") -> Several:
        added = parse_money(chips) if chips else None
        return Several([Announcement("rebuy", who, *worth(price), chips=added)])

    def add_on(self, who: str, chips: str = "", price: str = "") -> Several:
        added = parse_money(chips) if chips else None
        return Several([Announcement("add-on", who, *worth(price), chips=added)])

    def top_up(self, who: str, chips: str) -> Several:
        return Several([Announcement("top-up", who, chips=parse_money(chips))])
