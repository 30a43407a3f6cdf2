"""Keys of texts, values and attributes. None raises, each takes linear time, and only a blank text has an empty one."""

import re

from everwhen.text.keys import chinese_numerals, number_words
from everwhen.text.keys.amounts import with_plain_amounts, without_closing_zeros
from everwhen.text.keys.characters import HAN, KANA, fold
from everwhen.text.keys.punctuation import bare

_URL_PATH = re.compile(r"(://[^\s/]++)(/[!#-&(-~]*[A-Za-z0-9/=_-])")
_UNSPACED = re.compile(f"[{HAN}{KANA}]")
_BLANK_BY_UNSPACED = re.compile(f" (?:(?=[{HAN}{KANA}])|(?<=[{HAN}{KANA}] ))")
_DIGIT = re.compile("[0-9]")
_LETTER_MEETS_DIGIT = re.compile("(?<=[a-z])(?=[0-9])|(?<=[0-9])(?=[a-z])")
# Other blanks can carry meaning: "rm -r /tmp" is not "rm -r / tmp", nor "1, 2" "1,2".
_IDLE_BLANK = re.compile(r" (?:(?=[,;?()%])|(?<=[;(] )|(?<=[,:] )(?![0-9])|(?<=[^0-9][,:] )|(?<=[<>=] )(?=[0-9]))")
# Units that only their case tells from others: Mb is not MB, MBps not Mbps, and mW not MW.
_CASED_UNIT = re.compile(r"(?:(?<=[0-9])|(?<=[0-9]\s))(?:([KMGT]i?)(b|Bps)|m(Wh?|V|J|Hz|Pa))(?![A-Za-z])")

_HUMP = re.compile(r"(?<=[^\W\d_][a-z])(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})")
# Names whose capitals are not the start of a word, so that "GitHub" stays "github".
_HUMPED_NAME = re.compile("GitHub|GitLab|LinkedIn|WhatsApp|WeChat|YouTube|PayPal|JavaScript|TypeScript|macOS|PhD|GmbH")
_JOINER = re.compile(r"_|(?<=[^\W\d])-(?=\w)|(?<=\d)-(?=[^\W\d])")


def text_key(text: str) -> str:
    """Sets aside case, spacing, accents, width, paired quotes, closing punctuation and the spelling of numbers.

    Every word counts, in its order, and so do all other punctuation and a closing "?".
    """
    key = _key(_CASED_UNIT.sub(_spelt_out, text))
    if "://" in text:
        # Short links differ in nothing but the case and spelling of their paths.
        key = " ".join([key, *(path for _, path in _URL_PATH.findall(text))])
    return key


def value_key(text: str) -> str:
    """As for a sentence, so "Graz?" is not "Graz". A value that is just a number also loses its closing zeros."""
    return without_closing_zeros(text_key(text))


def phrase_key(text: str) -> str:
    """As for a value, except that a closing "?" is dropped too."""
    return text_key(text.strip().lstrip("¿").rstrip("?？").strip() or text)


def attribute_key(text: str) -> str:
    """As for a phrase, with the words of snake_case, kebab-case and camelCase parted by blanks."""
    words = text
    if not text.islower() and " " not in text.strip():
        words = _HUMP.sub(" ", _HUMPED_NAME.sub(lambda name: name[0].capitalize(), text))
    return phrase_key(_JOINER.sub(" ", fold(words))) or phrase_key(text)


def _spelt_out(unit: re.Match[str]) -> str:
    return f"milli{unit[3]}" if unit[3] else unit[1] + ("bit" if unit[2] == "b" else "B/s")


def _key(text: str) -> str:
    key = bare(" ".join(fold(text).split()))
    unspaced = not key.isascii() and _UNSPACED.search(key)
    if unspaced:
        key = chinese_numerals.with_digits(_BLANK_BY_UNSPACED.sub("", key))
    key = number_words.with_digits(key)
    if _DIGIT.search(key):
        key = _LETTER_MEETS_DIGIT.sub(" ", with_plain_amounts(key))
    # A text of invisible characters folds to nothing, and is then its own key.
    return _IDLE_BLANK.sub("", key) or text.strip()
