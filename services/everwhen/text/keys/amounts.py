"""Gives one spelling to numbers that are written in digits, with their scale and their currency or percent sign."""

import re
from collections.abc import Iterable


def _spellings(meanings: dict[str, str]) -> dict[str, str]:
    return {spelling: meaning for meaning, spellings in meanings.items() for spelling in spellings.split("|")}


def _any_of(words: Iterable[str]) -> str:
    return "|".join(re.escape(word) for word in sorted(words, key=lambda word: (-len(word), word)))


# "Pounds" may be a weight and "¥" is both yen and yuan, so neither joins a currency code.
_UNITS = _spellings(
    {
        "eur": "€|eur|euro|euros|欧元",
        "usd": "$|us$|usd|dollar|dollars|us dollars|us-dollar|dolar|dolares|美元|美金",
        "gbp": "£|gbp|英镑",
        "chf": "chf|swiss francs|schweizer franken|瑞士法郎",
        "cny": "cny|rmb|yuan|yuanes|元|元人民币|人民币|块钱",
        "jpy": "jpy|yen|yenes|日元|円",
        "¥": "¥",
        "%": "%|percent|per cent|prozent|por ciento",
    }
)
CURRENCIES = sorted(set(_UNITS.values()) - {"%"})
_LEADING_UNITS = ("€", "$", "us$", "£", "¥", "eur", "usd", "gbp", "chf", "cny", "rmb", "jpy", "人民币")
# The zeros that each adds. "5 mil" is five thousand in Spanish and five million in English, so it is not here.
_SCALES = _spellings(
    {
        "000": "thousand|tausend",
        "000000": "million|millionen|mio|mio.|millon|millones",
        "000000000": "billion|milliarde|milliarden|mrd|mrd.|mil millones",
    }
)
UNIT_PATTERN = _any_of(_UNITS)

_AMOUNT = re.compile(
    rf"""
    (?<![a-z0-9_])(?<![a-z0-9][.,])
    (?:(?P<leading>{_any_of(_LEADING_UNITS)})[ ]?|(?<![.]))
    (?P<numeral>(?:[1-9][0-9]{{0,2}}(?:[ ][0-9]{{3}}(?![0-9]))++|[0-9]++)(?:[.,][0-9]++)*+)
    (?:[ ]?(?P<scale>{_any_of(_SCALES)})(?![a-z]))?
    (?:[ ]?(?P<unit>{UNIT_PATTERN})(?![a-z0-9]))?
    """,
    re.VERBOSE,
)
_GROUPED = re.compile(r"([1-9][0-9]{0,2}([., ])[0-9]{3}(?:\2[0-9]{3})*+)(?:(?!\2)[.,]([0-9]+))?")
_PLAIN = re.compile(r"(0|[1-9][0-9]*+)(?:[.,]([0-9]+))?")
_TWO_READINGS = re.compile(r"[1-9][0-9]{0,2}[.,][0-9]{3}")
_DOT_AND_THREE = re.compile(r"[1-9][0-9]{0,2}\.[0-9]{3}")
_ENGLISH_SIGNS = ("$", "us$", "£")
_MEASURE = re.compile(r"(?P<whole>[-+]?[0-9]++)\.(?P<fraction>[0-9]++)(?P<unit> ?[^0-9 .,]++)?")
_LIKE_A_VERSION = ("10", "20")
_IP_ADDRESS = re.compile(r"(?:(?:25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9][0-9]?)(?:\.|\Z)){4}")
_PHONE = re.compile(
    r"(?<![a-z0-9.,:/+-])(?:0[0-9]{1,14}(?: [0-9]{2,12}){1,6}|\+[0-9]{1,14}(?:(?:[ -]| ?\(|\) ?)[0-9]{1,12}){1,7})"
    r"(?![0-9]|[.,:/][0-9])"
)
_SHORTEST_PHONE = 7
_NOT_DIGITS = re.compile(r"[^0-9+]")


def with_plain_amounts(folded: str) -> str:
    """The text with "€1.200,50" as "1200.5 eur", and phone numbers (from a 0 or a +) closed up."""
    return _AMOUNT.sub(_amount, _PHONE.sub(_phone, folded))


def without_closing_zeros(key: str) -> str:
    """If the key is one number with at most a unit, "4.50 kg" as "4.5 kg".

    3.10 stays, since it may be a version, and so does 2.500, which may be thousands.
    """
    measure = _MEASURE.fullmatch(key)
    if not measure or measure["fraction"] in _LIKE_A_VERSION:
        return key
    if _DOT_AND_THREE.fullmatch(f"{measure['whole'].lstrip('+-')}.{measure['fraction']}"):
        return key
    return _decimal(measure["whole"], measure["fraction"].rstrip("0")) + (measure["unit"] or "")


def scaled(numeral: str, zeros: int) -> str | None:
    """The numeral times a power of ten in plain digits, or None if it is no number or could be two."""
    parts = None if zeros and _TWO_READINGS.fullmatch(numeral) else _whole_and_fraction(numeral)
    if parts is None:
        return None
    whole, fraction = parts[0], parts[1].ljust(zeros, "0")
    return _decimal((whole + fraction[:zeros]).lstrip("0") or "0", fraction[zeros:].rstrip("0"))


def _phone(match: re.Match[str]) -> str:
    digits = _NOT_DIGITS.sub("", match[0])
    return digits if len(digits) >= _SHORTEST_PHONE else match[0]


def _amount(match: re.Match[str]) -> str:
    leading, numeral, scale, trailing = match.groups()
    units = dict.fromkeys(_UNITS[unit] for unit in (leading, trailing) if unit)
    # 1.125 is a fraction in English and thousands in German. Only money, which has two decimals, tells which.
    if not scale and _DOT_AND_THREE.fullmatch(numeral) and (not units or leading in _ENGLISH_SIGNS):
        return " ".join([numeral, *units])
    if not units and not scale:
        # Closing zeros stay, since 1.10 may be a version.
        parts = None if numeral.isdigit() or _IP_ADDRESS.fullmatch(numeral) else _whole_and_fraction(numeral)
        return _decimal(*parts) if parts else numeral
    # "1 Billion" is 10¹² in German, and "2.125%" is hardly ever thousands.
    if (numeral, scale) == ("1", "billion"):
        return match[0]
    if "%" in units and _TWO_READINGS.fullmatch(numeral) and not scale:
        return " ".join([numeral, *units])
    digits = scaled(numeral, len(_SCALES[scale]) if scale else 0)
    return " ".join([digits, *units]) if digits else match[0]


def _whole_and_fraction(numeral: str) -> tuple[str, str] | None:
    """One to three digits, a separator and exactly three more are thousands: 1,234 is 1234, but 0.125 is not 125."""
    if grouped := _GROUPED.fullmatch(numeral):
        return grouped[1].replace(grouped[2], ""), grouped[3] or ""
    if plain := _PLAIN.fullmatch(numeral):
        return plain[1], plain[2] or ""
    return None


def _decimal(whole: str, fraction: str) -> str:
    return f"{whole}.{fraction}" if fraction else whole
