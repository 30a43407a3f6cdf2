"""A language's vocabulary, compiled, beside the grammar that `statements` has for it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache

from everwhen.text import numbers
from everwhen.text.keys.characters import HAN, fold
from everwhen.understanding.rules.comparison import chinese, english, german, spanish
from everwhen.understanding.rules.comparison.vocabulary import Vocabulary
from everwhen.understanding.rules.statements.reader import grammar_of

VOCABULARIES = {module.VOCABULARY.code: module.VOCABULARY for module in (english, german, spanish, chinese)}
HAN_CHARACTER = re.compile(f"[{HAN}]")
_LETTER = rf"[^\W_{HAN}]"
# A Han character, a number, a word, a possessive ending, or any other sign.
TOKEN = re.compile(rf"[{HAN}]|\d++(?:[.,:]\d++)*+(?!{_LETTER})|{_LETTER}++(?:[-.@]{_LETTER}++)*+|'s\b|\S")

_CHOICE = re.compile(r"\(([^()]*)\)")
_LONGEST_PHRASE = 6  # in tokens
_SAMPLE = 600
_SHORT_SENTENCE = 8  # in tokens
_ORDINALS = {"en": numbers.english_ordinals, "de": numbers.german_ordinals, "es": numbers.spanish_ordinals}
_TELLING_LETTERS = {"de": re.compile("[äöüß]"), "es": re.compile("[ñáíóú]")}

Tags = frozenset[str]
Phrase = tuple[str, ...]
NO_TAGS: Tags = frozenset()


def phrases(words: str, endings: str = "") -> Iterator[Phrase]:
    """Every form that the notation of `vocabulary` stands for, folded and cut into tokens."""
    pending = words.replace("~", f"({endings})").split()
    while pending:
        word = pending.pop()
        if choice := _CHOICE.search(word):
            pending += [word[: choice.start()] + option + word[choice.end() :] for option in choice[1].split("|")]
        else:
            yield tuple(TOKEN.findall(fold(word.replace("_", " "))))


def cut(tokens: Sequence[str], known: Mapping[Phrase, Tags]) -> Iterator[tuple[Phrase, Tags]]:
    """The tokens as the longest known phrases from the left, and singly where none starts."""
    start = 0
    while start < len(tokens):
        phrase = tuple(tokens[start : start + _LONGEST_PHRASE])
        while len(phrase) > 1 and phrase not in known:
            phrase = phrase[:-1]
        yield phrase, known.get(phrase, NO_TAGS)
        start += len(phrase)


class Lexicon:
    def __init__(self, known: Vocabulary) -> None:
        self.code, self.stem, self.at = known.code, known.stem, known.at
        self.grammar = grammar_of(known.code)
        self.gap = self.grammar.gap
        self.tags = _tags(known.code)
        self.respellings = [(re.compile(pattern), replacement) for pattern, replacement in known.respellings]
        self.negations = [(re.compile(pattern), replacement) for pattern, replacement in known.negations]
        self.intricate, self.fronted = re.compile(known.intricate, re.VERBOSE), re.compile(known.fronted)
        self.clocks = [re.compile(rf"(?<![\d.:]){pattern}(?![\d:])") for pattern in known.clocks]
        edge = r"\b" if self.gap else ""
        self.adverbials = re.compile(f"{edge}(?:{known.adverbials}){edge}")
        self.changes = [re.compile(edge + pattern) for pattern in known.changes]
        self.instead = re.compile(known.instead)

        def folded(pattern: str) -> re.Pattern[str]:
            return re.compile(f"{edge}(?:{'|'.join(fold(pattern).split()).replace('_', ' ')}){edge}")

        self.scales, self.frequency = folded(known.scales), folded(known.frequency)
        self.holding, self.placed = folded(known.holding), folded(known.placed)
        self.several = folded(known.several)
        self.single = [folded(pattern) for pattern in known.single.split()]
        self.counted, self.prefers = folded(known.counted), folded(known.prefers)
        self.reporting, self.towards = folded(known.reporting), folded(known.towards)
        self.bounded, self.persons = folded(known.bounded), folded(known.persons)
        self.difference, self.lengthened = folded(known.difference), folded(known.lengthened)
        self.unsettled = folded(known.unsettled)
        self.denying_prefixes = frozenset(known.denying_prefixes.split())
        ending = f"(?:{known.endings})?"
        self.series = [folded(" ".join(f"({step}){ending}" for step in steps.split())) for steps in known.series]
        self.states = frozenset(tag for tags in known.classes for tag in tags.split() if tag.startswith("is:"))


@cache
def lexicon(code: str) -> Lexicon:
    return Lexicon(VOCABULARIES[code])


@cache
def _tags(code: str) -> dict[Phrase, Tags]:
    known = VOCABULARIES[code]
    ordinals = " ".join(f"{word}{'~' * (code == 'de')}" for word in _ORDINALS.get(code, dict)() if word.isalpha())
    table: dict[Phrase, Tags] = {}
    for tags, words in [*known.classes.items(), ("nth", ordinals)]:
        for phrase in phrases(words, known.endings):
            table[phrase] = table.get(phrase, NO_TAGS).union(tags.split())
    return table


def lexicon_for(text: str) -> Lexicon:
    """Of the language that knows most of the text's words. English if none does."""
    sample = text[:_SAMPLE]
    tokens = TOKEN.findall(fold(sample))
    votes = {
        code: sum("stop" in tags or "self" in tags or 0.6 for token in tokens if (tags := _tags(code).get((token,))))
        for code in ("en", "de", "es")
    }
    if len(HAN_CHARACTER.findall(sample)) > 2 * max(votes.values()):
        return lexicon("zh")
    for code, letters in _TELLING_LETTERS.items():
        votes[code] += 0.5 * bool(letters.search(sample))
    if max(votes.values()) < 1:
        # A short sentence may have nothing but its verb to go by.
        words = TOKEN.findall(sample)[:_SHORT_SENTENCE]
        votes = {code: vote + any("verb" in grammar_tags(code, word) for word in words) for code, vote in votes.items()}
    return lexicon(max(votes, key=votes.__getitem__))


@lru_cache(maxsize=20_000)
def grammar_tags(code: str, word: str) -> Tags:
    """What `statements` knows of a word, as it is written."""
    grammar = lexicon(code).grammar
    patterns = {"verb": grammar.verbs, "many": grammar.adding_verbs, "kin": grammar.plural_nouns}
    patterns |= {"verb finite": grammar.finite, "label": grammar.label, "about:job": grammar.professions}
    patterns |= {f"unit:{name}": pattern for name, pattern in grammar.units.items()}
    tags = {tag for names, pattern in patterns.items() if pattern.fullmatch(word) for tag in names.split()}
    states = (name.replace(" ", "-") for name, pattern in grammar.adjectives.items() if pattern.fullmatch(word))
    return frozenset(tags).union(f"is:{name}:{lexicon(code).stem(fold(word))}" for name in states)
