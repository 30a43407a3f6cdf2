"""Finds names in Chinese, where no capital or blank marks them: by surname, by suffix, or because they are known."""

import re
from collections.abc import Iterator

from everwhen.text.names import chinese
from everwhen.understanding.rules.statements.language import words

_LONGEST_STEM = 6
_TYPES = {suffix: kind for kind, suffixes in chinese.SUFFIXES.items() for suffix in suffixes}
_KNOWN = dict.fromkeys(chinese.CITIES, "place") | dict.fromkeys(chinese.COMPANIES, "company")
_SUFFIXES, _KNOWN_NAMES = re.compile(words(" ".join(_TYPES)) + "+"), re.compile(words(" ".join(_KNOWN)))
_STEM_START = re.compile(f"[^\u4e00-\u9fffA-Za-z]|[{chinese.FUNCTION_CHARACTERS}]|{'|'.join(chinese.FUNCTION_WORDS)}")
_PERSON = re.compile(
    f"(?<![^\\W{chinese.BEFORE_PERSON}])(?:"
    f"[{chinese.SURNAMES}](?:[{chinese.GIVEN_NAME_CHARACTERS}]{{1,2}}|{words(' '.join(chinese.TITLES))}(?![是共结]))"
    f"|[小老][{chinese.SURNAMES}](?=[\\W说是的在和跟要会去今明昨下上已]|\\Z))"
    f"|(?<=[我他她]叫)[{chinese.SURNAMES}][\u4e00-\u9fff]{{1,2}}(?!\\w)"
)
_LATIN = re.compile(r"(?<![A-Za-z0-9./@_-])[A-Z][A-Za-z0-9]++(?:[- ][A-Z0-9][A-Za-z0-9]*+){0,3}(?:\+\+)?")


def chinese_names(sentence: str) -> Iterator[tuple[str, str]]:
    """Each name with its type, in order. A surname keeps its title (林总), since alone it would be anyone's."""
    spans = [*_by_suffix(sentence)]
    spans += [(*found.span(), _KNOWN[found[0]]) for found in _KNOWN_NAMES.finditer(sentence)]
    spans += [(*found.span(), "person") for found in _PERSON.finditer(sentence) if found[0] not in chinese.NOT_NAMES]
    spans += [(*found.span(), "thing") for found in _LATIN.finditer(sentence) if found[0] != "OK"]
    reached = 0
    for start, end, kind in sorted(spans, key=lambda span: (span[0], -span[1])):
        if start >= reached:
            reached = end
            yield sentence[start:end], kind


def _by_suffix(sentence: str) -> Iterator[tuple[int, int, str]]:
    for suffix in _SUFFIXES.finditer(sentence):
        end = suffix.end()
        kind = next(_TYPES[suffix[0][cut:]] for cut in range(len(suffix[0])) if suffix[0][cut:] in _TYPES)
        before = sentence[max(0, suffix.start() - 2 * _LONGEST_STEM) : suffix.start()]
        stem = _STEM_START.split(before)[-1]
        longest = 3 if kind == "place" else _LONGEST_STEM + 4 * stem.isascii()
        if 2 <= len(stem) <= longest and not sentence.endswith(chinese.NOT_PLACES, 0, end):
            yield suffix.start() - len(stem), end, kind
