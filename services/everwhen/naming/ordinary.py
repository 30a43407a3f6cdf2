"""Whether a word such as Will, Target or Koch is used as a name, by its capitals, its place and the words around it."""

from enum import Enum, auto

from everwhen.naming import cues, dictionary
from everwhen.naming.text import Text
from everwhen.text.languages import HAN_CHARACTER


class Use(Enum):
    NAME = auto()
    UNCLEAR = auto()
    WORD = auto()


def use_of(text: Text, at: int) -> Use:
    word = text[at]
    if text.is_name or (text.titles_before(at) and word.text[0].isupper()):
        return Use.NAME
    if text.is_in_address(at) or word.text.isupper():
        return Use.UNCLEAR
    if word.text.islower():
        return _in_lower_case(text, at)
    if word.key in cues.MONTHS:
        return _as_a_month(text, at)
    if _has_determiner(text, at):
        return Use.UNCLEAR
    if text.is_possessive(at):
        return Use.NAME
    use = Use.NAME if acts_as_person(text, at) else (_opening if text.opens_sentence(at) else _within)(text, at)
    return Use.UNCLEAR if use == Use.NAME and text.is_in_headline(at, at) else use


def acts_as_person(text: Text, at: int) -> bool:
    cued = text.before(at) in cues.BEFORE_PERSONS or text.after(at) in cues.PERSONS_VERBS
    return cued and not _has_determiner(text, at)


def is_plainly_a_person(text: Text, at: int) -> bool:
    """By a sign that no place, company or thing would have."""
    if text.is_person or text.titles_before(at) or (text.is_possessive(at) and text.after(at + 1) in cues.BELONGINGS):
        return True
    before, after = cues.BEFORE_PERSONS - cues.NOT_ONLY_OF_PERSONS, cues.PERSONS_VERBS - cues.NOT_ONLY_OF_PERSONS
    return acts_as_person(text, at) and (text.before(at) in before or text.after(at) in after)


def stands_as_a_place(text: Text, at: int) -> bool:
    """Or as an employer: "in Lincoln", "at Porsche", "moved to Denton"."""
    is_goal = text.before(at) == "to" and text.before(at - 1) in cues.MOVES
    return (is_goal or text.before(at) in cues.BEFORE_PLACES) and not text.is_possessive(at)


def is_plainly_a_company(text: Text, at: int) -> bool:
    """It acts, owns or is dealt with, or the words around it are of business. "Apple is" shows nothing."""
    if text.is_name or text.is_possessive(at) or acts_as_person(text, at) or text.before(at) in cues.BEFORE_COMPANIES:
        return True
    acts = text.after(at) not in ("", *cues.COPULAS) and _is_inflected(text, at + 1)
    is_set_off = HAN_CHARACTER.search(text[at].gap)
    return bool(acts or is_set_off) or any(text[near].key in cues.BUSINESS for near in range(at - 6, at + 7))


def _has_determiner(text: Text, at: int) -> bool:
    """In German, also with an adjective between: "der neue Koch"."""
    if "de" in text.languages and text.before(at).endswith(("e", "en", "er", "es")) and text[at - 1].text.islower():
        return text.before(at) in cues.DETERMINERS or text.before(at - 1) in cues.DETERMINERS
    # In Spanish, "a" stands before a person.
    return text.before(at) in cues.DETERMINERS - ({"a"} if "es" in text.languages else {"an"})


def _in_lower_case(text: Text, at: int) -> Use:
    if _has_determiner(text, at):
        return Use.WORD
    if acts_as_person(text, at) or text.is_possessive(at) or text.titles_before(at) or text[at].key in cues.FIRST_NAMES:
        return Use.UNCLEAR
    if len(text.words) == 1 or text[at].gap[-1:] in ("/", ":", "=") or text.after(at) in cues.COPULAS - {"es"}:
        return Use.UNCLEAR
    is_verb = text.is_stop_word(at) or text.after(at) in cues.OBJECTS or text.before(at) in cues.OBJECTS
    return Use.WORD if text.has_capitals or is_verb else Use.UNCLEAR


def _as_a_month(text: Text, at: int) -> Use:
    if acts_as_person(text, at) and text.before(at) != "from" and not text.after(at).isdigit():
        return Use.NAME
    dated = text.before(at) in cues.BEFORE_MONTHS or text[at - 1].key.isdigit() or text.after(at).isdigit()
    asks = text.opens_sentence(at) and text.after(at) in cues.OBJECTS
    if dated or asks:
        return Use.WORD
    # Jan is a name far more often than it is a month.
    return Use.NAME if text[at].key in cues.FIRST_NAMES else Use.UNCLEAR


def _is_mostly_a_name(text: Text, at: int) -> bool:
    word = text[at]
    if "de" in text.languages and len(text.languages) == 1 and dictionary.is_german_noun(word.text):
        return word.key in cues.FIRST_NAMES
    return word.key in cues.FIRST_NAMES or dictionary.is_listed_as_name(word.text)


def _opening(text: Text, at: int) -> Use:
    """The capital says nothing here, so the word must be the subject of a verb."""
    word, after = text[at], text.after(at)
    if after in cues.OBJECTS and word.key not in cues.FIRST_NAMES:
        return Use.WORD
    # "Will is" can only be a name, while "Target is" and "Next is" need not be.
    is_noun_or_verb = word.key in cues.OPENERS or (dictionary.is_english_verb(word.text) and not text.is_stop_word(at))
    if after in cues.COPULAS:
        return Use.NAME if _is_mostly_a_name(text, at) or not is_noun_or_verb else Use.UNCLEAR
    if after and _is_inflected(text, at + 1):
        # "Mark fixed the pump", but "Mark finished tasks" and "Target reached".
        has_object = text.after(at + 1) in cues.OBJECTS | cues.PREPOSITIONS and after.endswith("ed")
        if has_object or word.key in cues.FIRST_NAMES or not is_noun_or_verb:
            return Use.NAME
    is_rarely_a_word = "en" in text.languages and (text.is_stop_word(at) or _is_mostly_a_name(text, at))
    if is_rarely_a_word and _is_present_tense(text, at + 1):
        return Use.NAME
    if is_rarely_a_word and text[at + 1].gap == ", " and text[at + 1].key in cues.REQUESTS:
        return Use.NAME
    if after in ("and", "und", "y") and text[at + 2].text[:1].isupper():
        return Use.NAME if text[at + 2].key in cues.FIRST_NAMES | {"i"} else Use.UNCLEAR
    is_adjective = word.key in cues.OPENERS and after and not _is_inflected(text, at + 1)
    return Use.WORD if is_adjective and not text.is_stop_word(at + 1) else Use.UNCLEAR


def _is_inflected(text: Text, at: int) -> bool:
    """As a verb is after its subject. In English an "s" may as well be a plural's."""
    word = text[at].text
    if not word.islower() or text.is_stop_word(at):
        return False
    fits = {"en": not word.endswith(("s", "ing", "er", "est")), "de": word.endswith(("t", "te")), "es": word[-1] == "ó"}
    return any(fits[each] and dictionary.lemma(word, each) not in ("", word) for each in text.languages)


def _is_present_tense(text: Text, at: int) -> bool:
    """With an object, which a plural would not have: "needs a visa"."""
    base = dictionary.lemma(text[at].text, "en")
    has_object = text.after(at) in cues.DETERMINERS or text.after(at).isdigit()
    return text[at].text.endswith("s") and bool(base) and dictionary.is_english_verb(base) and has_object


def _within(text: Text, at: int) -> Use:
    """A capital within a sentence marks a name, except in German, in headlines, and on buttons."""
    near = [text[each] for each in range(at - 3, at + 4) if text[each].key.isalpha() and not text.is_stop_word(each)]
    is_headline = sum(word.start != text[at].start for word in near) > 1 and all(w.text[0].isupper() for w in near)
    if is_headline or text.after(at).isdigit():
        return Use.UNCLEAR
    if _is_mostly_a_name(text, at):
        return Use.NAME
    if text.languages == ("de",) and dictionary.is_german_noun(text[at].text) and not text.is_stop_word(at):
        return Use.UNCLEAR
    cued = text.before(at) in cues.PREPOSITIONS or text.after(at) in cues.COPULAS or _is_inflected(text, at + 1)
    return Use.NAME if cued or text.is_stop_word(at) or HAN_CHARACTER.search(text[at].gap) else Use.UNCLEAR
