"""The parts of a statement that are compared with those of others."""

import re
from itertools import islice

from everwhen import _core
from everwhen.memory.follow_ups import Span
from everwhen.text.keys.characters import HAN
from everwhen.text.sentences import sentences
from everwhen.text.words import content_words, is_filler

MOST_PARTS = 64
_MOST_PASSAGES = 16
_MOST_CHARACTERS = 16_000
# Up to this width a turn is judged whole, since its sentences lean on each other.
_SHORT = 190
_FRAGMENT = 40
_FENCED = re.compile(r"```.*?(?:```|\Z)", re.DOTALL)
_TWO_WORDS = re.compile(r"\b(?=(\w{2,40}) (\w{2,40})\b)")
_HAN = re.compile(f"[{HAN}]")


def width(text: str) -> int:
    """Its length, in which a Chinese character counts for the letters that take as many tokens."""
    return len(text) if text.isascii() else len(text) + 2 * len(_HAN.findall(text))


def passages_of(text: str) -> list[Span]:
    """Those that search has vectors of. Most turns are one."""
    return [] if is_filler(text) else _core.passages(text[:_MOST_CHARACTERS])[:_MOST_PASSAGES]


def sentences_of(text: str) -> list[Span]:
    """Without code and pleasantries. Empty for a text that is one sentence, which its passage stands for."""
    prose = _FENCED.sub(lambda code: "\n" * len(code[0]), text[:_MOST_CHARACTERS])
    spans, end = [], 0
    for sentence in islice(sentences(prose), MOST_PARTS - _MOST_PASSAGES):
        start = prose.index(sentence, end)
        end = start + len(sentence)
        if len(sentence) < len(text.strip()) and not is_filler(sentence) and any(map(str.isalnum, sentence)):
            spans.append((start, end))
    return spans


def full_names(text: str) -> list[str]:
    """Each two words in a row that are written as a name, such as a company's or a person's."""
    found = (pair.group(1, 2) for pair in _TWO_WORDS.finditer(text))
    named = (" ".join(words) for words in found if all(word[0].isupper() for word in words))
    return list(dict.fromkeys(name for name in named if len(content_words(name)) == 2))


def is_short(text: str) -> bool:
    return len(text) <= _SHORT and width(text) <= _SHORT


def excerpt(text: str, span: Span) -> Span:
    """What the judge reads of a text in which this part matters: all of a short one, and no bare fragment.

    A sentence that has a full name needs no other.
    """
    if full_names(part := text[slice(*span)]) and width(part) >= _FRAGMENT:
        return span
    if is_short(text):
        return 0, len(text)
    if width(text[slice(*span)]) >= _FRAGMENT or span not in (spans := sentences_of(text)):
        return span
    place = spans.index(span)
    return spans[max(place - 1, 0)][0], spans[min(max(place, 1), len(spans) - 1)][1]
