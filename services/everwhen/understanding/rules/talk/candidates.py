"""The entity keys that a search query might name, to be looked up among those that exist."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from everwhen.text.keys import subject_key
from everwhen.text.names import chinese, english, german, spanish

_MOST_CANDIDATES, _MOST_CHARACTERS = 200, 1000
_MOST_WORDS, _MOST_CHINESE_CHARACTERS = 4, 6
_STOP_WORDS = english.WORDS.stop_words | german.WORDS.stop_words | spanish.WORDS.stop_words
_CHINESE_RUN = re.compile("[\u4e00-\u9fff]+")
_WORD = re.compile(r"(?:(?<!\w)\.)?[^\W\u4e00-\u9fff]+(?:['’.&@/-][^\W\u4e00-\u9fff]+)*(?:\+\+|#)?|&")
_POSSESSIVE = re.compile(r"['’]s\Z")

_key = lru_cache(maxsize=8192)(subject_key)


def name_candidates(query: str) -> list[str]:
    """The keys of up to four words in a row, or two to six Chinese characters; shorter ones first, 200 at most."""
    phrases = islice(_phrases(query[:_MOST_CHARACTERS].lower()), 2 * _MOST_CANDIDATES)
    return list(dict.fromkeys(map(_key, phrases)))[:_MOST_CANDIDATES]


def _phrases(query: str) -> Iterator[str]:
    written = _WORD.findall(query)
    words = [_POSSESSIVE.sub("", word) for word in written]
    runs = _CHINESE_RUN.findall(query)
    for size in range(1, _MOST_CHINESE_CHARACTERS):
        for start in range(len(words) - size + 1 if size <= _MOST_WORDS else 0):
            end = start + size
            if _STOP_WORDS.issuperset(words[start:end]):
                continue
            phrase = " ".join([*written[start : end - 1], words[end - 1]])
            yield phrase
            if words[end - 1] != written[end - 1]:
                # The "'s" may be part of the name: Trader Joe's.
                yield " ".join(written[start:end])
            elif size <= 2 and len(phrase) > 3 and phrase.endswith("s"):
                # A German genitive, or a possessive typed without its apostrophe.
                yield phrase[:-1]
            if size == 1 and "-" in phrase:
                yield from (part for part in phrase.split("-") if len(part) > 2 and part not in _STOP_WORDS)
        for run in runs:
            grams = (run[start : start + size + 1] for start in range(len(run) - size))
            yield from (gram for gram in grams if gram not in chinese.STOP_WORDS)
