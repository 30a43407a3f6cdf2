"""Replaces secrets in text by `[masked <kind>]`.

A secret is known by its shape (`shapes`), by its place in a program's command line (`commands`), or by the name that it
is given (`names`, `forms`). Looking random is not enough, since hashes and ids look random too.

Pure and deterministic, and masking twice changes nothing more. Time is linear in the text: every pattern starts at a
boundary, and what can fail after a repeat is bounded or possessive.
"""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from everwhen.importers.masking import commands, forms, names, shapes
from everwhen.importers.masking.values import Place, Span, is_scrambled, is_secret, is_unusual

MARK = "[masked "
"""How every replacement begins."""

# From the most specific to the least, so that a vendor's key in an assignment counts as what it is.
_FINDERS = (
    shapes.private_keys,
    shapes.in_urls,
    shapes.vendor_keys,
    shapes.credentials,
    commands.passwords,
    forms.named_values,
    forms.table_columns,
)
_WORD = re.compile(r"[^\s\"'`=,;:()<>\[\]{}\u2018-\u201f\u3000-\u9fff\uff00-\uffef]++")
_RUN = re.compile(r"[!-~]{8,}+")
_CONTEXT_CHARACTERS = 1000


class Masked(NamedTuple):
    text: str
    counts: Counter[str]
    """By kind: `api_key`, `token`, `jwt`, `private_key`, `password` or `secret`."""


def mask(text: str) -> Masked:
    return _replaced(text, _spans(text))


def mask_within(before: str, text: str, after: str) -> Masked:
    """For a text that will stand between two others, which may hold its name."""
    before = before[-_CONTEXT_CHARACTERS:]
    return _replaced(text, _within(_spans(before + text + after[:_CONTEXT_CHARACTERS]), len(before), len(text)))


def mask_value(name: str, value: str) -> Masked:
    """For a value whose name stands apart, as in metadata or a fact's attribute."""
    masked, named = mask(value), names.of_label(name)
    if named and MARK not in masked.text and is_secret(value.strip(), named, Place.STRING):
        return _replaced(value, [Span(0, len(value), named.kind)])
    # A login holds a user's name and the password.
    login = shapes.credentials(f"{name}: {value[:_CONTEXT_CHARACTERS]}")
    return masked if masked.counts else _replaced(value, _joined([_within(login, len(name) + 2, len(value))]))


def _within(spans: Iterable[Span], at: int, length: int) -> Iterator[Span]:
    moved = (Span(max(start - at, 0), min(end - at, length), kind) for start, end, kind in spans)
    return (span for span in moved if span.start < span.end)


def mask_about(label: str, text: str) -> Masked:
    """For a text that speaks of what `label` names. If that is a secret, so is each word that could be one."""
    name = names.of_label(label)
    guessed = [Span(*at, name.kind) for word, at in _words(text) if is_secret(word, name, Place.TALK)] if name else []
    return _replaced(text, _joined([_spans(text), guessed]))


def _spans(text: str) -> list[Span]:
    # What a reader cannot see does not part a word.
    if not text.isascii() and (gaps := [each.start() - n for n, each in enumerate(names.INVISIBLE.finditer(text))]):
        seen = _spans(names.INVISIBLE.sub("", text))
        return [Span(s + bisect_right(gaps, s), e + bisect_left(gaps, e), kind) for s, e, kind in seen]
    found = _joined(find(text) for find in _FINDERS)
    # A secret that was named once is one wherever it recurs, unless it is also a word.
    if known := {secret: kind for start, end, kind in found if is_unusual(secret := text[start:end])}:
        return _joined([found, (Span(*at, known[word]) for word, at in _words(text) if word in known)])
    return found


def _words(text: str) -> Iterator[tuple[str, tuple[int, int]]]:
    for match in _WORD.finditer(text):
        word = match[0].rstrip(".?")
        yield word, (match.start(), match.start() + len(word))
    for match in _RUN.finditer(text):
        if is_scrambled(word := match[0].rstrip(".,")):
            yield word, (match.start(), match.start() + len(word))


def _joined(groups: Iterable[Iterable[Span]]) -> list[Span]:
    """In order. Spans that overlap become one, whose kind is that of the earliest group among them."""
    joined: list[tuple[int, int, tuple[int, str]]] = []
    for start, end, kind in sorted((s, e, (rank, kind)) for rank, group in enumerate(groups) for s, e, kind in group):
        if joined and start < joined[-1][1]:
            joined[-1] = joined[-1][0], max(end, joined[-1][1]), min(kind, joined[-1][2])
        else:
            joined.append((start, end, kind))
    return [Span(start, end, kind) for start, end, (_, kind) in joined]


def _replaced(text: str, spans: Iterable[Span]) -> Masked:
    pieces, done, counts = [], 0, Counter[str]()
    for start, end, kind in spans:
        pieces += [text[done:start], f"{MARK}{kind.replace('_', ' ')}]"]
        counts[kind] += 1
        done = end
    return Masked("".join(pieces) + text[done:], counts)
