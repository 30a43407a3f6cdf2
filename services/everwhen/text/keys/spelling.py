"""The details of spelling that a key sets aside, though a reader could mean different things by them."""

import re
import unicodedata
from collections.abc import Iterator

from everwhen.text.keys.amounts import CURRENCIES
from everwhen.text.keys.characters import HAN, KANA, fold

_TOKEN = re.compile(f"[^\\s{HAN}{KANA}，、。！；：（）]+")
_OPENING, _CLOSING = "\"'“”„‘’«»([¡¿", "\"'“”‘’«»)].,;:"
_WORD = re.compile(r"[^\W\d_]+")
# These are the same in any case. The key itself keeps the path of a URL.
_ADDRESS = re.compile(
    r"(?i)[^@/:]+@[\w-]+(?:\.[\w-]+)+|[a-z][a-z+]*://.*|(?:[\w-]+\.)+(?:com|org|net|edu|gov|io|ai|dev|eu|de|at|ch|es|mx|uk|cn)"
)
_AMOUNT = re.compile(r"[-+~<>]?(?:[$€£¥]|(?i:eur|usd|gbp|chf))?[0-9][0-9.,:]*(?:[^\W\d_]{1,4}(?:/[^\W\d_]{1,4})?)?!*")
_CODE = re.compile(
    r"[/\\_=$#^*&%{|@]\S|\A-\D|[A-Za-z]{2}\.[A-Za-z]|[A-Za-z]\.[a-z]{2}|[A-Za-z][-.]?[0-9]|[0-9][-.]?[A-Za-z]"
    r"|[a-z][A-Z][a-z]?[A-Z][a-z]"
)
_HUMP = re.compile(r"(?!mL\Z)[a-z][A-Z]|[A-Z]{2}[a-z]{2}")
# A capital turns milli into mega, pico into peta, grams into a generation, and bits into bytes.
_UNIT = re.compile(r"[0-9] ?([MGTSBPNACF]|M[gmsliGML]|mM|nM|Nm|P[gms])(?![\w'’-])")
_COMMA_AND_THREE = re.compile(r"(?<![0-9])(?<![0-9][.,])[1-9][0-9]{0,2},[0-9]{3}(?![0-9]|[.,][0-9])")
# Written the German or Spanish way, or for a litre or a kilowatt hour.
_FINE_PRICE = re.compile(r"[0-9],[0-9]{3}(?: ?(?:Euro\b|€)|(?i:\D{0,8}(?:/|per |pro |por |el )(?:l\b|lit|kwh)))")
_MONEY = re.compile(rf"([0-9]+) (?:{'|'.join(CURRENCIES)})")


def is_code(token: str) -> bool:
    """Whether it is written as a password, a path or an identifier is, where case and a closing mark can count."""
    core = token.rstrip(_CLOSING + "!")
    return (
        " " not in token and bool(_CODE.search(core)) and not _ADDRESS.fullmatch(core) and not _AMOUNT.fullmatch(core)
    )


def accents(text: str, key: str) -> list[str]:
    """The words with an accent or a ß that `key` has without it. "Fünf" is not among them, since that has become 5."""
    if text.isascii():
        return []
    kept = set(_WORD.findall(key))
    words = (word.lower().replace("i\u0307", "i") for token in _tokens(text) for word in _WORD.findall(token))
    written = (word.replace("straße", "strasse") for word in words)
    return [word for word in written if fold(word) in kept and fold(word) != unicodedata.normalize("NFKC", word)]


def capitals(text: str, *, of_words: bool) -> list[str]:
    """Codes and units as they are written, unless in small letters. With `of_words` also "userId", and a lone "US"."""
    tokens = list(_tokens(text))
    if len(tokens) == 1 and is_code(whole := text.strip()) and whole.startswith(tokens[0]) and whole.isascii():
        return [whole] if whole != whole.lower() or whole[-1] in "!.,;:" else []
    found = [token for token in tokens if (token != token.lower() or token[-1] == "!") and is_code(token)]
    found += _UNIT.findall(text)
    if of_words:
        plain = (token for token in tokens if not (is_code(token) or _ADDRESS.fullmatch(token) or token[0].isdigit()))
        found += [word for token in plain for word in _WORD.findall(token) if _HUMP.search(word)]
        found += [
            word for word in tokens[:1] if len(tokens) == 1 and len(word) <= 2 and word.isalpha() and word.isupper()
        ]
    return found


def commas(text: str, key: str) -> list[str]:
    """Numbers such as 2,500, which is two and a half in German and Spanish. Money is clear, but for a price of fuel."""
    numerals = list(_COMMA_AND_THREE.finditer(text))
    money = set(_MONEY.findall(key)) if numerals else set()
    return [
        each[0] for each in numerals if each[0].replace(",", "") not in money or _FINE_PRICE.match(text, each.start())
    ]


def details(text: str, key: str) -> list[str]:
    """All that tells a sentence from another with the same key."""
    return [*accents(text, key), *capitals(text, of_words=True), *commas(text, key)]


def _tokens(text: str) -> Iterator[str]:
    stripped = (token.lstrip(_OPENING).rstrip(_CLOSING) for token in _TOKEN.findall(unicodedata.normalize("NFC", text)))
    return filter(None, stripped)
