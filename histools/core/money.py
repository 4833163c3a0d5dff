"""Money is a whole number of hundredths: cents, or hundredths of a chip."""

import re
from decimal import Decimal
from functools import lru_cache

Money = int

WHOLE: Money = 100
# Far above any real stack, and low enough that sums stay within 64 bits.
LARGEST: Money = 10**15

SYMBOLS = {"USD": "$", "EUR": "€", "GBP": "£", "INR": "₹", "CNY": "¥"}
CHIPS = "chips"
PLAY = "play"
# Loyalty points and tickets, which buy a tournament seat but are not cash.
POINTS = "points"

# Other ways to write a currency. A longer sign comes before one that it contains.
_SIGNS = {
    "R$": "BRL",
    "CA$": "CAD",
    "C$": "CAD",
    "AU$": "AUD",
    "A$": "AUD",
    "NZ$": "NZD",
    "HK$": "HKD",
    "MX$": "MXN",
    "Rs": "INR",
    "zł": "PLN",
    "Kč": "CZK",
    "₽": "RUB",
    "руб": "RUB",
    "₴": "UAH",
    **{symbol: code for code, symbol in SYMBOLS.items()},
}

# Money has at most two decimals, so a mark before three digits always groups thousands.
# The point of an abbreviation, as in "Rs. 5", is no decimal point.
_CURRENCY = r"(?:[^\d.,+−–-]|(?<=[^\W\d]{2})\.)*"
_AMOUNT = re.compile(
    rf"(?:{_CURRENCY}(?P<sign>[-+−–]))?{_CURRENCY}"
    r"(?P<whole>\d+|[1-9]\d{0,2}(?P<mark>[.,'’\s])(?:\d{2,3}(?P=mark))*\d{3})"
    rf"(?:(?!(?P=mark))[.,](?P<part>\d\d?))?(?P<scale>[kKMB]\b)?{_CURRENCY}"
)
_SCALES = {None: 1, "k": 1000, "K": 1000, "M": 10**6, "B": 10**9}


@lru_cache(maxsize=1 << 14)
def parse_money(text: str) -> Money:
    """Read ``$1,234.50``, ``1 234,5€``, ``-Rs. 5``, ``1.5K`` and the like."""
    whole, point, part = text.removeprefix("$").partition(".")
    digits = whole + (part if point else "00")
    if len(digits) == len(whole) + 2 < 15 and whole and digits.isdecimal():
        return int(digits)
    match = _AMOUNT.fullmatch(text.strip())
    if match is None:
        raise ValueError(f"'{text}' is not an amount of money with at most two decimals")
    whole = match["whole"].replace(match["mark"] or " ", "")
    scale = _SCALES[match["scale"]]
    if len(whole) > 13 or int(whole) * WHOLE * scale >= LARGEST:
        raise ValueError(f"'{text[:30]}' is past the largest amount, {LARGEST // WHOLE:,}")
    amount = (int(whole) * WHOLE + int((match["part"] or "").ljust(2, "0"))) * scale
    return amount if match["sign"] in (None, "+") else -amount


def from_number(value: object) -> Money:
    """Read an integer or a Decimal, as TOML gives them."""
    if isinstance(value, bool) or not isinstance(value, int | Decimal):
        raise ValueError(f"{value!r} is not a number")
    if not Decimal(value).is_finite() or not 0 <= value < LARGEST // WHOLE:
        raise ValueError(f"{value} is not an amount between 0 and {LARGEST // WHOLE:,}")
    if value * WHOLE % 1:
        raise ValueError(f"{value} has more than two decimals")
    return int(value * WHOLE)


def currency_in(text: str) -> str | None:
    """The currency that an amount names, by its code or else by its symbol."""
    if code := re.search("[A-Z]{3}", text):
        return code[0]
    return next((code for sign, code in _SIGNS.items() if sign in text), None)


def plain(amount: Money) -> str:
    """``12`` or ``-0.50``: the form used in JSON and CSV."""
    whole, part = divmod(abs(amount), WHOLE)
    return f"{'-' if amount < 0 else ''}{whole}{f'.{part:02}' if part else ''}"


def decimal(amount: Money) -> Decimal:
    return Decimal(plain(amount))


def decimal_if_known(amount: Money | None) -> Decimal | None:
    return None if amount is None else decimal(amount)


def pretty(amount: Money, currency: str = CHIPS, *, signed: bool = False) -> str:
    """``$1,200`` or ``-€0.50``: the form for people."""
    sign = "-" if amount < 0 else "+" if signed and amount else ""
    return f"{sign}{SYMBOLS.get(currency, '')}{decimal(abs(amount)):,}"
