"""Finds the names of a text, sentence by sentence."""

import re
from typing import NamedTuple

from everwhen.text.keys import OWNER_KEY, marks_of, subject_key
from everwhen.text.languages import HAN_CHARACTER, language_of, speaks_of_self
from everwhen.text.names import english, german, spanish
from everwhen.text.sentences import sentences
from everwhen.understanding.rules.talk.capitals import Sentence
from everwhen.understanding.rules.talk.chinese_names import chinese_names

_MOST_NAMES, _MOST_CHARACTERS, _LONGEST_NAME = 50, 20_000, 80
_WORDS = {"en": english.WORDS, "de": german.WORDS, "es": spanish.WORDS, "zh": english.WORDS}
_NOT_PROSE = re.compile(r"```.*?(?:```|\Z)|https?://\S*[^\s.,!?]|</?[A-Za-z][^<>\n]{0,80}>", re.DOTALL)


class Name(NamedTuple):
    # As written, without article, title or possessive.
    text: str
    # "person", "company", "project", "place" or "thing", and the first sentence that has it, from 0.
    type: str
    sentence: int


def find_names(text: str, speaker: str = "") -> list[Name]:
    """The first 50 names in the first 20,000 characters, outside code blocks; one for each entity.

    The speaker is among them if one sentence has both the first person and a name. To count every turn of theirs
    would make them a hub that is linked to everything.
    """
    text = _NOT_PROSE.sub(" ", text[:_MOST_CHARACTERS])
    language = language_of(text)
    words = _WORDS[language]
    names: dict[tuple[str, str], Name] = {}
    forms: dict[str, str] = {}
    for number, sentence in enumerate(sentences(text)):
        is_chinese = not sentence.isascii() and HAN_CHARACTER.search(sentence)
        found = list(chinese_names(sentence) if is_chinese else Sentence(sentence, words).names())
        if found and speaker and speaks_of_self(sentence, language):
            found, speaker = [*found, (speaker, "person")], ""
        for written, kind in found:
            if len(written) > _LONGEST_NAME or (family := subject_key(written)) == OWNER_KEY:
                continue
            form = marks_of(written).form
            # The first company of a name shares its key with the bare name.
            key = family, "" if not form or forms.setdefault(family, form) == form else form
            first = names.setdefault(key, Name(written, kind, number))
            if first.type == "thing" != kind:
                names[key] = Name(first.text, kind, first.sentence)
            if len(names) == _MOST_NAMES:
                return list(names.values())
    return list(names.values())
