"""Lays two sentences side by side, to find the one span in which they differ."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from everwhen.understanding.rules.comparison.lexicon import HAN_CHARACTER, NO_TAGS, Lexicon, Tags
from everwhen.understanding.rules.comparison.outline import Outline
from everwhen.understanding.rules.comparison.terms import Term

_LONGEST_SPAN = 7  # in words, or in characters that no known word covers

Words = tuple[Term, ...]


@dataclass(frozen=True)
class Contrast:
    """Both sentences are `before`, a span, and `after`. The subject lies outside the spans."""

    known: Lexicon
    before: Words
    old: Words
    new: Words
    after: Words

    @property
    def spans(self) -> tuple[Words, Words]:
        return self.old, self.new

    @cached_property
    def frame(self) -> Words:
        """What both say of their subject."""
        return tuple(word for word in self.before + self.after if not word.in_subject)

    @cached_property
    def frame_tags(self) -> Tags:
        return tags_of(self.frame)

    def text(self, *parts: Sequence[Term]) -> str:
        return self.known.gap.join(word.word for part in parts for word in part)


def tags_of(words: Sequence[Term]) -> Tags:
    return frozenset(tag for word in words for tag in word.tags)


def content(words: Sequence[Term]) -> Words:
    return tuple(word for word in words if "stop" not in word.tags)


def contrast(older: Outline, newer: Outline) -> Contrast | None:
    """None unless they have one subject, and each has a short span where the other has another."""
    old, new = _aligned_words(older), _aligned_words(newer)
    start = _common_length(old, new)
    end = _common_length(old[start:][::-1], new[start:][::-1])
    spans = old[start : len(old) - end], new[start : len(new) - end]
    if not start or not all(content(span) and len(span) <= _LONGEST_SPAN for span in spans):
        return None
    if any(word.in_subject for span in spans for word in span):
        return None
    return Contrast(older.known, old[:start], *spans, old[len(old) - end :])


def _common_length(first: Words, second: Words) -> int:
    pairs = enumerate(zip(first, second, strict=False))
    return next((place for place, pair in pairs if not _are_one_word(*pair)), min(len(first), len(second)))


def _are_one_word(one: Term, other: Term) -> bool:
    """But for the plural that another number brings with it."""
    shorter, longer = sorted((one.word, other.word), key=len)
    is_plural = longer.removeprefix(shorter) in ("s", "es", "n", "en") and len(shorter) > 2
    return shorter == longer or (is_plural and not one.in_subject and not one.kind and "name" not in one.tags)


def _aligned_words(outline: Outline) -> Words:
    """Without signs and the words that only hint at a change. Unknown Chinese is cut into characters."""
    words: list[Term] = []
    for word, following in zip(outline.words, (*outline.words[1:], None), strict=False):
        if ("now" in word.tags and word.tags <= {"now", "stop"}) or word.word in (".", ",", "了"):
            continue
        if "a" in word.tags and outline.known.grammar.per.search(outline.sentence) and following:
            # In "un café al día" the article counts, and in "twice a day" it is none.
            is_period = any(tag.startswith("unit:") for tag in following.tags) or following.word in ("vez", "mal")
            counted = replace(word, word="1", tags=NO_TAGS, kind="number")
            words.append(replace(word, tags=word.tags - {"a"}) if is_period else counted)
        elif word.tags or word.kind or not HAN_CHARACTER.match(word.word):
            words.append(word)
        else:
            words += [replace(word, word=character, stem=character) for character in word.word]
            if word.in_subject and following and following.kind and len(word.word) > 2:
                # What ends a subject's run before a number may be a verb that is not known.
                words[-1] = replace(words[-1], in_subject=False)
    # Chinese puts "every week" between the subject and its verb.
    habit = next((place for place, word in enumerate(words) if place and word.word[0] in "每按"), len(words))
    return (*words[:habit], *(replace(word, in_subject=False) for word in words[habit:]))
