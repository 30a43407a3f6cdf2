"""Number words: cardinals below 100, Spanish hundreds, ordinals up to 31 (the days of a month), and Chinese numerals.

Words are in lower case, and the parts of a compound are joined as the language writes them.
"""

CHINESE_DIGITS = {"〇": 0, "两": 2} | {digit: value for value, digit in enumerate("零一二三四五六七八九")}
_CHINESE_POWERS = {"十": 10, "百": 100, "千": 1000}
_CHINESE_SCALES = {"亿": 10**8, "万": 10**4, "千": 1000, "百": 100, "十": 10}
CHINESE_NUMERALS = "".join([*CHINESE_DIGITS, *_CHINESE_POWERS])


def _series(words: str, first: int = 1, step: int = 1) -> dict[str, int]:
    return {word: first + step * index for index, word in enumerate(words.split())}


def _compounds(form: str, tens: dict[str, int], ones: dict[str, int]) -> dict[str, int]:
    return {form.format(ten=ten, one=one): a + b for ten, a in tens.items() for one, b in ones.items() if b < 10}


def _up_to(limit: int, numbers: dict[str, int]) -> dict[str, int]:
    return {word: value for word, value in numbers.items() if value <= limit}


_ENGLISH_TENS = _series("twenty thirty forty fifty sixty seventy eighty ninety", 20, 10)


def english_cardinals() -> dict[str, int]:
    small = _series(
        "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
        "seventeen eighteen nineteen"
    )
    return small | _english_tens(small) | _ENGLISH_TENS


def english_ordinals() -> dict[str, int]:
    small = _series(
        "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth "
        "fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
    )
    return _up_to(31, small | _english_tens(small) | {"thirtieth": 30})


def _english_tens(ones: dict[str, int]) -> dict[str, int]:
    return _compounds("{ten}-{one}", _ENGLISH_TENS, ones) | _compounds("{ten} {one}", _ENGLISH_TENS, ones)


def german_cardinals() -> dict[str, int]:
    small = _series(
        "ein zwei drei vier fünf sechs sieben acht neun zehn elf zwölf dreizehn vierzehn fünfzehn sechzehn "
        "siebzehn achtzehn neunzehn"
    )
    tens = _series("zwanzig dreißig vierzig fünfzig sechzig siebzig achtzig neunzig", 20, 10)
    ones = dict.fromkeys(("eine", "einem", "einen", "einer"), 1)
    return small | ones | tens | _compounds("{one}und{ten}", tens, small)


def german_ordinals() -> dict[str, int]:
    irregular = {1: "erst", 3: "dritt", 7: "siebt", 8: "acht"}
    stems = {
        irregular.get(value, word + ("t" if value < 20 else "st")): value
        for word, value in _up_to(31, german_cardinals()).items()
    }
    return {stem + ending: value for stem, value in stems.items() for ending in ("e", "em", "en", "er", "es")}


def spanish_cardinals() -> dict[str, int]:
    small = _series(
        "uno dos tres cuatro cinco seis siete ocho nueve diez once doce trece catorce quince dieciséis diecisiete "
        "dieciocho diecinueve veinte"
    ) | {"un": 1, "una": 1}
    tens = _series("treinta cuarenta cincuenta sesenta setenta ochenta noventa", 30, 10)
    return small | tens | _compounds("{ten}{one}", {"veinti": 20}, small) | _compounds("{ten} y {one}", tens, small)


def spanish_hundreds() -> dict[str, int]:
    stems = _series("doscient trescient cuatrocient quinient seiscient setecient ochocient novecient", 200, 100)
    inflected = {stem + ending: value for stem, value in stems.items() for ending in ("os", "as")}
    return inflected | {"cien": 100, "ciento": 100}


def spanish_ordinals() -> dict[str, int]:
    """Only to ten: Spanish counts the days of a month with cardinals."""
    stems = _series("primer segund tercer cuart quint sext séptim octav noven décim")
    inflected = {stem + ending: value for stem, value in stems.items() for ending in ("o", "a", "os", "as")}
    return inflected | {"primer": 1, "tercer": 3}


def chinese_digits(numeral: str) -> str | None:
    """A numeral in Arabic digits (二十三 is 23, 二〇二三 is 2023), or None for a guess such as 两三 or 三四十."""
    if all(sign in CHINESE_DIGITS for sign in numeral):
        digits = "".join(str(CHINESE_DIGITS[sign]) for sign in numeral)
        return digits if len(digits) in (1, 4) or "0" in digits else None
    total, digit, last_power = 0, 0, 10_000
    for sign in numeral:
        if sign in CHINESE_DIGITS and not digit:
            digit = CHINESE_DIGITS[sign]
        elif _CHINESE_POWERS.get(sign, last_power) < last_power:
            last_power = _CHINESE_POWERS[sign]
            total, digit = total + (digit or 1) * last_power, 0
        else:
            return None
    return str(total + digit)


def chinese_cardinal(numeral: str) -> int | None:
    """The value of a numeral that is written out in full (一百零五, 两万三千).

    None for a guess (三四), a word (千万, 万一) and a clipped form (一百五, which is 150 and not 105).
    """
    scale = next((sign for sign in _CHINESE_SCALES if sign in numeral), None)
    if scale is None:
        return CHINESE_DIGITS.get(numeral)
    power = _CHINESE_SCALES[scale]
    head, _, tail = numeral.partition(scale)
    factor = 1 if power == 10 and not head else chinese_cardinal(head)
    rest = chinese_cardinal(tail.removeprefix("零")) if tail else 0
    if not factor or rest is None or rest >= power or factor >= (power if power >= 10**4 else 10):
        return None
    # 零 stands for skipped places, and only for them.
    if tail and tail.startswith("零") != (rest * 10 < power):
        return None
    return factor * power + rest
