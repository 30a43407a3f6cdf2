"""Finds a name in a script without blanks. A segmenter tells a name from the halves of two words: 行李明天, 李明."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from importlib import import_module
from itertools import accumulate, dropwhile
from types import ModuleType

from opencc import OpenCC

from everwhen.naming.mention import OTHER, OWN, Doubt, Mention
from everwhen.naming.text import UNSPACED, Text
from everwhen.text.keys import legal_forms
from everwhen.text.names import chinese

_AROUND = 12
_PROPER_NOUNS = "nr", "nt", "nz", "x"
_SURNAME = re.compile(f"欧阳|司马|上官|诸葛|东方|皇甫|慕容|[{chinese.SURNAMES}]")
_TITLE = re.compile("|".join(sorted(chinese.TITLES | {"太太", "夫人", "老板", "同学", "博士"}, key=len, reverse=True)))
_SEXES = {"先生": "m", "女士": "f", "小姐": "f", "太太": "f", "夫人": "f"}
# The last character of a given name often tells it too.
_SEXES |= dict.fromkeys("芳娜静丽艳娟秀霞萍玲芬燕婷雪琳怡颖倩璐梅兰瑶婉雯薇蕾莉琴凤珊", "f")
_SEXES |= dict.fromkeys("伟强磊军勇涛刚鹏峰龙斌昊毅锋", "m")
_TRADE = re.compile("(?<=..)(?:科技|集团|物流|银行|实业|贸易|公司)+$")
_SPEAKS = re.compile("说|问|告诉|表示|认为|住在|喜欢|打电话|的(?:护照|电话|地址|生日|邮箱|身份证)")
_LETTER = re.compile(f"[{UNSPACED}]")


def _jieba() -> ModuleType:
    """Importing it builds its dictionary, which most servers never need."""
    return import_module("rjieba")


@cache
def _converter() -> OpenCC:
    return OpenCC("t2s")


def _simplified(text: str) -> str:
    return str(_converter().convert(text)) if _LETTER.search(text) else text


class ChineseName:
    def __init__(self, name: str) -> None:
        name = _simplified(re.sub(r"[\s·・]", "", name))
        self._core, self._form = legal_forms.split(name)
        self._whole = re.compile(r"[ \u3000·・]?".join(map(re.escape, self._core)), re.IGNORECASE)
        surname = _SURNAME.match(name)
        self._surname = surname[0] if surname and not self._form and 0 < len(name) - surname.end() < 3 else ""
        tags = _jieba().tag(self._core)
        is_word = len(tags) == 1 and not tags[0][1].startswith(_PROPER_NOUNS)
        self._is_ordinary = is_word or len(self._core) == 1 or self._core in chinese.NOT_NAMES
        self._stem = _stem(self._core) if self._form or _TRADE.search(name) else ""
        self._formed, self._titled = f"form {self._core}", f"title {self._surname}"

    def bearers(self) -> Iterator[tuple[str, str]]:
        yield self._surname, OWN
        yield from [(self._titled, _SEXES[self._core[-1]])] if self._core[-1:] in _SEXES else []
        yield from [(self._formed, self._form)] if self._form else []

    def mentions(self, text: Text) -> Iterator[Mention]:
        if text.text.isascii():
            return
        written = _simplified(text.text)
        starts = set()
        for found in self._whole.finditer(written):
            starts.add(found.start())
            yield self._judge(written, *found.span(), is_name=text.is_name)
        if not self._surname:
            stems = re.finditer(re.escape(self._stem), written) if self._stem not in ("", self._core) else ()
            yield from (Mention(*each.span(), Doubt.PART) for each in stems)
            return
        for found in re.finditer(self._surname, written):
            if found.start() not in starts and (mention := self._by_surname(written, *found.span())):
                yield mention
        given = self._core.removeprefix(self._surname)
        for found in re.finditer(re.escape(given), written) if len(given) > 1 else ():
            if found.start() - len(self._surname) not in starts:
                yield Mention(*found.span(), Doubt.PART)

    def _judge(self, text: str, start: int, end: int, *, is_name: bool) -> Mention:
        mention = Mention(start, end, needs=(self._formed,), shows=self._sex_at(text, end), is_whole=True)
        form, form_end = legal_forms.form_at(text, end)
        if (form or self._stem) and _has_lead(text, start):
            return replace(mention, doubt=Doubt.LONGER)
        if form:
            doubt = Doubt.FORM * (self._form not in ("", form))
            needs = () if self._form else mention.needs
            return replace(mention, end=form_end, doubt=doubt, needs=needs, shows=((self._formed, form),))
        if is_name:
            return mention if text.strip() == text[start:end] else replace(mention, doubt=Doubt.LONGER)
        if _is_crossed(text, start) or (self._surname and text[start - 1 : start] in ("老", "小")):
            return replace(mention, doubt=Doubt.LONGER)
        if _goes_on(text, end) if len(self._core) < 3 else _is_crossed(text, end) and _goes_on(text, end):
            shows = () if _is_crossed(text, end) else ((self._surname, OTHER),)
            return replace(mention, doubt=Doubt.LONGER, shows=shows)
        if self._is_ordinary and not (_TITLE.match(text, end) or _SPEAKS.match(text, end)):
            return replace(mention, doubt=Doubt.ORDINARY)
        return mention

    def _sex_at(self, text: str, at: int) -> tuple[tuple[str, str], ...]:
        return ((self._titled, _SEXES[title[0]]),) if (title := _TITLE.match(text, at)) and title[0] in _SEXES else ()

    def _by_surname(self, text: str, start: int, end: int) -> Mention | None:
        """With a title or as 老李, or else in the name of another."""
        needs = self._surname, self._titled
        if text[start - 1 : start] in ("老", "小") and not _is_crossed(text, start - 1):
            return Mention(start - 1, end, Doubt.PART * _is_crossed(text, end), needs)
        if _is_crossed(text, start):
            return None
        if title := _TITLE.match(text, end):
            doubt = Doubt.PART * _is_crossed(text, title.end())
            return Mention(start, title.end(), doubt, needs, self._sex_at(text, end))
        word, tag = _jieba().tag(text[start : end + _AROUND])[0]
        is_named = start + len(word) > end or text[end : end + 1] in set(chinese.GIVEN_NAME_CHARACTERS)
        if tag.startswith("nr") and is_named and word not in chinese.NOT_NAMES:
            return Mention(start, start + len(word), shows=((self._surname, OTHER),), is_other=True)
        return None


def _stem(company: str) -> str:
    """The word that is its own, without the place and the trade: 星河 of 北京星河文化传媒."""
    words = (word for word, _ in dropwhile(lambda each: each[1] == "ns", _jieba().tag(company)))
    stem, short = next((each for each in accumulate(words) if len(each) > 1), company), _TRADE.sub("", company)
    return stem if stem in short else short


def _has_lead(text: str, start: int) -> bool:
    """Whether a place, a noun or an adjective stands right before a company's name, and may begin another's."""
    word, tag = _jieba().tag(f" {text[max(0, start - _AROUND) : start]}")[-1]
    return _is_crossed(text, start) or (tag[0] in "nabjs" and word not in chinese.FUNCTION_WORDS | {"供应商", "公司"})


def _is_crossed(text: str, place: int) -> bool:
    """Whether a word of the dictionary lies across this place."""
    first = max(0, place - _AROUND)
    return place not in accumulate(map(len, _jieba().cut(text[first : place + _AROUND], False)), initial=first)


def clauses(sentence: str) -> Iterator[str]:
    """In Chinese a comma also parts whole statements. It surely does where a person's name follows."""
    start = 0
    for comma in re.finditer(f"[，；](?={_SURNAME.pattern})", sentence):
        word, tag = _jieba().tag(sentence[comma.end() : comma.end() + _AROUND])[0]
        if tag.startswith("nr") and word not in chinese.NOT_NAMES:
            yield sentence[start : (start := comma.end())]
    yield sentence[start:]


def _goes_on(text: str, end: int) -> bool:
    """Whether the next character may belong to the name, since it is no word that would follow one."""
    if not _LETTER.match(text, end):
        return False
    word, tag = _jieba().tag(text[end : end + _AROUND], False)[0]
    follows_names = word in chinese.FUNCTION_CHARACTERS or tag[0] in "vpcdur"
    return len(word) == 1 and (word in chinese.GIVEN_NAME_CHARACTERS or not follows_names)
