"""Prices and prizes in words: money, play money, points and tickets."""

import re
from typing import NamedTuple

from histools.core.money import PLAY, POINTS, Money, currency_in, parse_money
from histools.formats import limits

_POINTS = re.compile(r"(?:FPP|FTP|SC|Stars ?Coin|Miles?|Points?)s?", re.IGNORECASE)
_PLAY = re.compile(r"(?:Play (?:Chips?|Money)|Chips?)?", re.IGNORECASE)
# Tournament dollars buy seats and cannot be withdrawn.
_TOURNAMENT_MONEY = re.compile(r"[TW][$€£]|[$€£]T")
_FIGURE = re.compile(r"\d(?:[\d.,'’ ]*\d)?")
_MARK = re.compile(r"[A-Z]{0,2}[^\w\s.,+-]?(?: ?[A-Z]{3})?|Rs\.?(?: ?INR)?")


class Amount(NamedTuple):
    value: Money
    # What stands around the figure, such as "$ USD" or "FPP".
    mark: str

    def currency(self, price: "Amount | None" = None) -> str:
        """A sign that the tournament's ``price`` has too, such as ``$``, means the same."""
        if _POINTS.fullmatch(self.mark) or _TOURNAMENT_MONEY.fullmatch(self.mark):
            return POINTS
        if price and self.mark and self.mark in price.mark.split():
            return price.currency()
        return currency_in(self.mark) or PLAY


def amount_in(text: str) -> Amount | None:
    """None for anything but one amount, such as a ticket that has its worth in its name."""
    figure = _FIGURE.search(text)
    if figure is None:
        return None
    mark = f"{text[: figure.start()].strip()} {text[figure.end() :].strip()}".strip()
    if _POINTS.fullmatch(mark) or _PLAY.fullmatch(mark):
        return Amount(parse_money(figure[0]), mark)
    if _MARK.fullmatch(mark):
        if not currency_in(mark):
            raise ValueError(f"'{text.strip()}' is in a currency that histools does not know")
        return Amount(parse_money(figure[0]), mark)
    return None


def price_of(*parts: str) -> Amount:
    """The sum of a price's parts. Any one of them may name the currency for all."""
    amounts = [amount for amount in map(amount_in, parts) if amount]
    if len(amounts) < len(parts):
        raise ValueError(f"'{' + '.join(part.strip() for part in parts)}' is not a price")
    marked = max(amounts, key=lambda amount: len(amount.mark))
    if any(each.mark and each.currency(marked) != marked.currency() for each in amounts):
        raise ValueError("the parts of this price are in different currencies")
    return Amount(sum(amount.value for amount in amounts), marked.mark)


class Prize(NamedTuple):
    cash: Money = 0
    currency: str | None = None
    in_kind: str | None = None

    def plus(self, other: "Prize") -> "Prize":
        if self.currency and other.currency and self.currency != other.currency:
            raise ValueError("the parts of this prize are in different currencies")
        in_kind = " + ".join(filter(None, (self.in_kind, other.in_kind))) or None
        if in_kind and len(in_kind) > limits.LINE_CHARACTERS:
            raise ValueError("this prize has too many parts")
        return Prize(self.cash + other.cash, self.currency or other.currency, in_kind)


def prize_in(text: str, price: Amount | None) -> Prize:
    """``text`` is empty, or things won with ``+`` between them. Only money counts as cash."""
    prize = Prize()
    for part in filter(None, map(str.strip, text.split(" + "))):
        amount = amount_in(part)
        if amount is None or (currency := amount.currency(price)) == POINTS:
            if not any(map(str.isalpha, part)):
                raise ValueError(f"'{part}' is not a prize")
            prize = prize.plus(Prize(in_kind=part))
        elif not amount.mark and price and price.currency() != PLAY:
            raise ValueError(f"the prize '{part}' names no currency")
        else:
            prize = prize.plus(Prize(amount.value, currency))
    return prize
