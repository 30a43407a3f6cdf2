"""Writes Chinese numerals in digits where they count something.

The same characters make up ordinary words and names (一般, 统一, 十分, 张三), so a numeral has to stand alone, or come
before a measure word, or after a word that announces a number.
"""

import re

from everwhen.text.keys.amounts import scaled
from everwhen.text.keys.characters import HAN, KANA
from everwhen.text.numbers import CHINESE_NUMERALS, chinese_cardinal, chinese_digits

_ZEROS = {"百": 2, "千": 3, "万": 4, "十万": 5, "百万": 6, "千万": 7, "亿": 8, "万亿": 12}
_SIGNS = f"{CHINESE_NUMERALS}万亿"
_NUMERAL = re.compile(f"(?P<percent>百分之)?(?P<digits>[0-9]++(?:[.,][0-9]++)*+)?(?P<signs>[{_SIGNS}]*+)")
_CANDIDATE = re.compile(f"(?:百分之)?[0-9{_SIGNS}](?:[0-9{_SIGNS}]|[.,](?=[0-9]))*+")
_MEASURE = re.compile(
    "[元块个位名人岁年月日号天周点次件台辆只本条份家间层楼级期米吨倍]|小时|分钟|公里|公斤|欧元|美元|美金|英镑"
)
# With 二 these name a place in a series and with 两 a count: 二月 is February, 两月 two months.
_SERIES = frozenset("月日号层楼级期")
_ANNOUNCES = frozenset("是为有共约")
_IN_A_WORD = re.compile(f"[a-z{HAN}{KANA}]")
_LONGEST_NUMERAL = 40


def with_digits(folded: str) -> str:
    return _CANDIDATE.sub(_rewritten, folded)


def _rewritten(candidate: re.Match[str]) -> str:
    written, text = candidate[0], candidate.string
    parts = _NUMERAL.fullmatch(written) if len(written) <= _LONGEST_NUMERAL and not written.isascii() else None
    if parts is None:
        return written
    percent, digits, signs = parts.groups()
    start, end = candidate.span()
    before, after = text[max(start - 1, 0) : start], text[end : end + 1]
    if percent:
        # A decimal or a guess goes on: 百分之三点五, 百分之十几.
        number = None if after in ("点", "几", "多") else _number(digits, signs, after)
        return f"{number}%" if number else written
    # 一点 and 一块 are mostly "a little" and "together".
    if written + after in ("一点", "一块") or (written == "两" and after in _SERIES) or before in ("点", "几", "数"):
        return written
    opens = digits or before in _ANNOUNCES or not _IN_A_WORD.match(before)
    if before == "第" or _MEASURE.match(text, end) or (opens and not _IN_A_WORD.match(after)):
        return _number(digits, signs, after) or written
    return written


def _number(digits: str | None, signs: str, after: str) -> str | None:
    if not signs:
        return digits
    if digits:
        return scaled(digits, _ZEROS[signs]) if signs in _ZEROS else None
    value = chinese_cardinal(signs)
    if value is not None:
        return str(value)
    is_year = after == "年" and len(signs) == 4 and not _ZEROS.keys() & set(signs) and "十" not in signs
    return chinese_digits(signs) if is_year else None
