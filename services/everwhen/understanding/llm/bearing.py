"""Whether a quote bears out what the model makes of it, as far as words can show."""

import re
from itertools import pairwise

from everwhen.text.attributes import known_attribute
from everwhen.text.keys import attribute_key, value_key
from everwhen.understanding.llm.contract import Known, Turn
from everwhen.understanding.llm.quoting import Source, is_wide, width
from everwhen.understanding.rules import talk
from everwhen.understanding.rules.statements import OWNER, read_statement

_WORD = re.compile(r"[^\W_]+")
_MIN_TELLING_WIDTH = 4
# So many first letters make two words one, however they are inflected.
_STEM = 4


def is_about(quote: Source, subject: str, turn: Turn) -> bool:
    """Whether it names the subject. Many languages drop "I", so the speaker is meant unless only another is named."""
    speaker = turn.speaker.strip() or OWNER
    if subject.casefold() != speaker.casefold():
        words = {subject, *_telling(subject)} - {speaker, f"{speaker}s"}
        return any(word in quote or f"{word}s" in quote for word in words)
    if speaker in quote or f"{speaker}s" in quote or talk.speaks_of_self(quote.text, talk.language_of(quote.text)):
        return True
    said = read_statement(quote.text.strip(), turn.said_at, turn.speaker)
    return not said or said.subject_type != "person" or said.subject in (speaker, OWNER)


def ends(quote: Source, fact: Known) -> bool:
    """Whether it denies or ends something, and names the value. Where there is only one, its attribute will do."""
    if not talk.tells_of_an_end(quote.text):
        return False
    if fact.value in quote:
        return True
    attribute = known_attribute(attribute_key(fact.attribute))
    words = fact.attribute, *_telling(f"{fact.attribute} {fact.value}")
    return attribute is not None and attribute.cardinality == "one" and any(word in quote for word in words)


def reads_otherwise(quote: Source, fact: Known, turn: Turn) -> bool:
    """Whether the rules find this value denied in the quote, or given to an attribute of many values."""
    said = read_statement(quote.text.strip(), turn.said_at, turn.speaker)
    if said is None or value_key(said.value) != value_key(fact.value):
        return False
    meant, read = (known_attribute(attribute_key(each)) for each in (fact.attribute, said.attribute))
    if meant is None:
        return False
    if meant.cardinality == "one" and read and read.cardinality == "many":
        return True
    return said.negated and read == meant


def says_no_more(text: str, quote: Source, fact: Known, turn: Turn) -> bool:
    """Whether every name, number and longer word of the model's sentence is in its quote, or in the fact's parts."""
    allowed = f"{quote.text} {fact.subject} {fact.attribute} {fact.value} {turn.speaker}".casefold()
    stems = {word[:_STEM] for word in _WORD.findall(allowed)}
    numbers = set(re.findall(r"\d+", allowed))
    if talk.tells_of_an_end(text) != talk.tells_of_an_end(quote.text) or not numbers >= set(re.findall(r"\d+", text)):
        return False
    if any(is_wide(each) and each.isalpha() and each not in allowed + "的是在" for each in set(text)):
        return False
    words = _WORD.findall("".join(" " if is_wide(each) else each for each in text))
    telling = (word.casefold() for word in words if len(word) >= _STEM or word[0].isupper())
    return all(word[:_STEM] in stems or word in allowed for word in telling)


def _telling(phrase: str) -> set[str]:
    words = _WORD.findall(phrase)
    pairs = [a + b for word in words for a, b in pairwise(word) if is_wide(a) and is_wide(b)]
    return {word for word in (*words, *pairs) if width(word) >= _MIN_TELLING_WIDTH}
