"""Cuts text into numbers, words, Chinese characters and marks, folded so that spelling variants compare equal."""

import re
import unicodedata
from functools import cache

from everwhen.text.numbers import CHINESE_NUMERALS

_SIMPLIFIED = str.maketrans(
    "週個後號禮兩這過從間來開節內現說證馬當於為會計劃將幾歷曆農舊陰聰發線數萬級進–—−‑’",
    "周个后号礼两这过从间来开节内现说证马当于为会计划将几历历农旧阴聪发线数万级进----'",
) | dict.fromkeys(range(0x300, 0x370))

# Chinese has no spaces. These words are kept whole, or 目前天气 would hold 前天 and 这周一起 a Monday.
_CHINESE_WORDS = (
    "[目以之提当當眼面]前|[以之然最今此随隨背落][后後]|(?<!保)[证證表聪聰文透光声聲]明|[说說]明(?![天年晚早])|"
    "(?<![比例假])如今|至今(?![天年日])|[过過失]去|[马馬晚早网網线線路身以]上|[以剩留]下|[正腊臘]月|"
    "一(?:[起直定共般样樣些切]|下(?![午个個周週]))|[周週][围圍边邊期]|年代(?!表)|月[饼餅亮球]"
)
_LETTERS = r"A-Za-zÀ-ÖØ-öø-ɏ\u0300-\u036f"


@cache
def token_pattern() -> re.Pattern[str]:
    """Matches each token. A blank line is one too, so that no phrase runs across it."""
    numerals = CHINESE_NUMERALS + "兩"
    weekday = "(?<=[周週期拜])[一二三四五六](?![〇零])"
    # More numbers in a chain than a range of two dates has: one token, which spares the parser.
    chain = r"[0-9]{1,8}(?:[./-][0-9]{1,8}){6,}"
    return re.compile(
        rf"[{_LETTERS}]+|{chain}|[0-9０-９]+|(?=[^\x00-\x7f])(?:{_CHINESE_WORDS}|{weekday}|[{numerals}]+)|\S|\n\r?\n"
    )


def fold(token: str) -> str:
    """Lower case without accents, with plain digits and marks, in simplified characters."""
    if token.isascii():
        return token.lower()
    return unicodedata.normalize("NFKD", token).casefold().translate(_SIMPLIFIED)


def folded_tokens(text: str) -> list[str]:
    """The folded form of each match of `token_pattern`."""
    if text.isascii():
        return token_pattern().findall(text.lower())
    return [fold(token) for token in token_pattern().findall(text)]


def spellings(word: str) -> set[tuple[str, ...]]:
    """The token rows that stand for an entry of a word list: umlauts may be typed as ae, oe and ue."""
    typed = word.replace("ä", "ae").replace("ö", "oe").replace("ü", "ue")
    return {tuple(folded_tokens(spelling)) for spelling in {word, typed}}
