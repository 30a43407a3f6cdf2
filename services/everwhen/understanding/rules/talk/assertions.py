"""What a turn asserts: its speaker's own words, without what they ask or suppose."""

import re

from everwhen.text.languages import language_of
from everwhen.text.sentences import sentences
from everwhen.understanding.rules.statements.reader import LONGEST_SENTENCE, grammar_of
from everwhen.understanding.rules.statements.voices import foreign_spans

_QUESTION = re.compile(r"[?？][!！)\s]*\Z|¿")


def asserted_text(text: str, speaker: str = "", blank: str = " ") -> str:
    """With `blank` for the words of others, and spaces for what is asked or supposed. Words keep their place."""
    letters = list(text)
    for start, end in foreign_spans(text, speaker):
        letters[start:end] = blank * (end - start)
    own, place = "".join(letters), 0
    grammar = grammar_of(language_of(own.replace(blank, " ").strip()))
    for sentence in sentences(own):
        place = own.index(sentence, place)
        head = sentence[:LONGEST_SENTENCE]
        if grammar.talk["supposes"].search(text[place : place + len(head)]):
            return "".join(letters[:place]).ljust(len(text))
        if grammar.talk["tag"].search(sentence[-40:]):
            letters[place : place + len(sentence)] = " " * len(sentence)
        elif _QUESTION.search(sentence):
            # What comes before the clause in which it turns into a question stays.
            joints = [(0, 0), *(joint.span() for joint in grammar.talk["joint"].finditer(head))]
            kept = next((start for start, end in joints if grammar.talk["asks"].match(head[end:].split("，")[0])), 0)
            letters[place + kept : place + len(sentence)] = "\n".ljust(len(sentence) - kept)
        place += len(sentence)
    return "".join(letters)


def is_one_of_several(subject: str) -> bool:
    """Whether it is an unnamed relation, such as a friend or a son, that may be someone else each time."""
    found = (grammar_of(language).plural_nouns.search(subject) for language in ("en", "de", "es", "zh"))
    return any(each and re.fullmatch("(?: (?:de|von) .+)?", subject[each.end() :]) for each in found)
