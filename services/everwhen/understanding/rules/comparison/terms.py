"""Cuts a sentence into words, and tells names, values and cues among them."""

import re
from dataclasses import dataclass, replace
from itertools import groupby

from everwhen.text.keys.characters import fold
from everwhen.understanding.rules.comparison.lexicon import (
    HAN_CHARACTER,
    NO_TAGS,
    TOKEN,
    Lexicon,
    Tags,
    cut,
    grammar_tags,
)
from everwhen.understanding.rules.comparison.wording import key_of

CUES = frozenset({"now", "change", "end"})
NO_TOPIC = CUES | {"light", "not", "passing"}
_YEAR = re.compile(r"(?:19|20)\d\d")
_CLOCK = re.compile(r"\d\d?:\d\d")
_CLITIC = re.compile(r"(?:\b(?:can't|cannot|won't)|n't)\b|'(?:m|re|ve)\b")
_CLITICS = {"'m": " am", "'re": " are", "'ve": " have", "n't": " not"}
_ORDINAL_ENDING = re.compile(r"(?<=\d) (?:st|nd|rd|th)\b")
_HAN_KINDS = dict.fromkeys("月日", "day") | dict.fromkeys("号室栋", "label") | dict.fromkeys("层楼", "nth")
_HAN_MEASURES = "个名位只辆台次人岁条张间件片粒本家套份杯瓶页步分码班趟"
_LONGEST_STEM = 24


@dataclass(frozen=True)
class Term:
    # Folded. In Chinese, a known word or all that lies between two.
    word: str
    stem: str
    tags: Tags
    # Of a value.
    kind: str = ""
    is_capital: bool = False
    in_subject: bool = False

    @property
    def keys(self) -> list[str]:
        if len(self.word) > 2 and HAN_CHARACTER.match(self.word):
            return [self.word[start : start + 2] for start in range(len(self.word) - 1)]
        return [self.stem[:_LONGEST_STEM]]


def plain_terms(known: Lexicon, folded: str) -> list[Term]:
    """With the vocabulary's tags alone. Signs are stop words."""
    pieces = cut(TOKEN.findall(folded), known.tags)
    terms = []
    for is_run, group in groupby(pieces, lambda piece: not piece[1] and bool(HAN_CHARACTER.match(piece[0][0]))):
        for phrase, tags in [(("".join(piece[0][0] for piece in group),), NO_TAGS)] if is_run else group:
            word = known.gap.join(phrase)
            is_sign = len(word) == 1 and not word.isalnum() and word not in "%€$£"
            terms.append(Term(word, known.stem(word), tags | {"stop"} if is_sign else tags))
    return terms


def read_terms(known: Lexicon, sentence: str) -> list[Term]:
    sentence = _CLITIC.sub(lambda clitic: _CLITICS.get(clitic[0], "can not"), sentence)
    # A key has lost the capitals and accents, which the grammar needs.
    written = {fold(word): word for word in TOKEN.findall(sentence)}
    terms = plain_terms(known, _ORDINAL_ENDING.sub("", key_of(known, sentence)))
    if known.gap:
        terms = [_described(known, term, written.get(term.word, term.word)) for term in terms]
        terms = _with_names(known, terms)
    else:
        terms = [part for term in terms for part in _cut_by_grammar(known, term)]
    return _with_values(known, terms)


def _described(known: Lexicon, term: Term, written: str) -> Term:
    tags = term.tags if "stop" in term.tags else term.tags | grammar_tags(known.code, written)
    if term.word == "may" and written == "may":
        tags = frozenset({"hedge", "verb"})
    return replace(term, tags=tags, is_capital=written[:1].isupper())


def _with_names(known: Lexicon, terms: list[Term]) -> list[Term]:
    named = list(terms)
    for place, term in enumerate(terms):
        if not term.is_capital or term.tags & {"stop", "self", "day"}:
            continue
        before = terms[place - 1] if place else None
        if before is None:
            is_name = not term.tags and not _opens_a_noun_phrase(known, terms)
        elif known.grammar.language.capitals_name:
            is_name = not any(tag.startswith("unit:") for tag in term.tags)
        else:
            # Every German noun has a capital, but a name follows another noun, or a preposition with no article.
            follows_noun = before.is_capital and not before.tags & {"stop", "self", "day"} and place > 1
            is_name = not term.tags and (follows_noun or before.word in ("bei", "in", "nach", "von", "zu", "dr"))
        if is_name:
            named[place] = replace(term, tags=frozenset({"name"}) | (term.tags & {"role"}))
    return named


def _opens_a_noun_phrase(known: Lexicon, terms: list[Term]) -> bool:
    """Whether the first word has its capital only for being first, as far as the second shows: "Dogs are"."""
    following = {"en": ("are", "have", "do", "for"), "de": ("an", "fur")}.get(known.code, ())
    return len(terms) > 1 and terms[1].word in following


def _cut_by_grammar(known: Lexicon, term: Term) -> list[Term]:
    """Chinese that the vocabulary does not know, cut at the verbs and states that the grammar does."""
    if term.tags or not HAN_CHARACTER.match(term.word):
        return [replace(term, tags=term.tags or grammar_tags("zh", term.word))]
    found = (pattern.search(term.word) for pattern in (known.grammar.verbs, known.grammar.adjectives["colour?"]))
    match = next((match for match in found if match and len(match[0]) > 1), None)
    words = [term.word[: match.start()], match[0], term.word[match.end() :]] if match else [term.word]
    return [Term(word, word, grammar_tags("zh", word)) for word in words if word]


def _with_values(known: Lexicon, terms: list[Term]) -> list[Term]:
    valued: list[Term] = []
    pending = terms[::-1]
    while pending:
        term = pending.pop()
        if "day" in term.tags or "nth" in term.tags:
            term = replace(term, kind="day" if "day" in term.tags else "nth", stem=term.stem.removesuffix("s"))
        elif term.word[0].isdigit():
            kind = _unit(known, pending) or _kind(term, valued[-1] if valued else None, pending)
            term = replace(term, kind="year" if kind == "duration" and _YEAR.fullmatch(term.word) else kind)
            term = replace(term, stem=term.word, tags=NO_TAGS)
        valued.append(term)
    return valued


def _unit(known: Lexicon, pending: list[Term]) -> str:
    """The kind of the unit that comes next, which is taken off."""
    if not pending:
        return ""
    word = pending[-1].word
    units = [(name, match) for name, pattern in known.grammar.units.items() if (match := pattern.match(word))]
    kind, length = (units[0][0], units[0][1].end()) if units else (_HAN_KINDS.get(word[0], ""), 1)
    if not kind or (known.gap and length < len(word)):
        return ""
    following = pending.pop()
    if rest := word[length:]:
        pending.append(replace(following, word=rest, stem=rest))
    return kind


def _ends_a_label(word: str) -> bool:
    """Whether this word after a number is not what the number counts: Chinese counts with a measure word."""
    return word[0] not in _HAN_MEASURES if HAN_CHARACTER.match(word) else word.endswith("ed")


def _kind(number: Term, before: Term | None, pending: list[Term]) -> str:
    if _CLOCK.fullmatch(number.word):
        return "clock"
    if before and "label" in before.tags:
        return "label"
    if _YEAR.fullmatch(number.word):
        return "year"
    if (before and before.kind == "day") or any("day" in term.tags for term in pending[-2:]):
        return "day"
    is_noun = before and not before.kind and not before.tags & (CUES | {"stop", "verb", "light", "self", "not"})
    counts = pending and not pending[-1].tags & (CUES | {"stop", "verb"}) and not _ends_a_label(pending[-1].word)
    return "label" if is_noun and not counts else "number"
