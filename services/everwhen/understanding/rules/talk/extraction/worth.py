"""Whether a statement that was found in talk is worth keeping unasked.

The reader of statements trusts its sentence to be a fact, as it may when a caller asserts one. Talk earns no such
trust: "Biking sounds like fun" and "I like the idea" both parse.
"""

import re

from everwhen.text.attributes import known_attribute, usual_cardinality
from everwhen.text.keys import attribute_key
from everwhen.text.languages import HAN_CHARACTER
from everwhen.understanding.rules.statements import OWNER, Statement
from everwhen.understanding.rules.talk.extraction.cues import Cues
from everwhen.understanding.rules.talk.names import find_names

_MOST_SUBJECT_WORDS = 4
_MOST_VALUE_WORDS = 7
# Attributes that come from a verb, and may take any words as their value.
_TASTES = frozenset({"likes", "prefers", "interests", "plays", "eats", "drinks", "studies"})
_HOLDINGS = frozenset({"owns", "has", "uses", "pet", "vehicle"})
# "The price is 20 euros" is the price of something that was named before, but these are the speaker's own.
_OWN_UNLESS_SAID = frozenset({"hourly rate", "daily rate", "rent", "salary"})
_SPECIFIC = re.compile(r"[0-9A-ZÀ-Þ]")
_NAME_OR_NUMBER = re.compile(r"[0-9@\u4e00-\u9fff]|\A(?:[A-ZÀ-Þ]\S*+ ?)+\Z")
_CHINESE_KIN = re.compile(
    "爸爸?|妈妈?|父亲|母亲|父母|老[公婆板师]|妻子|丈夫|[男女]朋友|爷爷|奶奶|外[公婆]|[大小](?:儿子|女儿)|家|公司"
)
_QUALIFIER = re.compile(r" (?:for|on|in|at|to|with|of|usually)\b.*| \(.*")


def is_worth_keeping(statement: Statement, clause: str, cues: Cues, speaker: str) -> bool:
    """Whether its subject is known outside the conversation, its attribute is one, and its value stands alone."""
    owner = speaker.strip() or OWNER
    attribute = statement.attribute
    if not known_attribute(attribute_key(attribute)):
        attribute = _QUALIFIER.sub("", attribute)
    if not _is_value(statement.value, owner, cues):
        return False
    if _length(statement.attribute) > _MOST_VALUE_WORDS or cues.clause_word.search(statement.attribute):
        return False
    if attribute.startswith(owner):
        return False
    if statement.subject == owner:
        is_holderless = not cues.first_person.search(clause) and owner not in clause
        return attribute in _OWN_UNLESS_SAID if is_holderless else _is_attribute(attribute, statement, cues)
    if _length(statement.subject) > _MOST_SUBJECT_WORDS or cues.clause_word.search(statement.subject):
        return False
    if not _is_attribute(attribute, statement, cues):
        return False
    if owner in statement.subject and cues.first_person.search(clause):
        # The speaker's brother or car, unless the subject has swallowed a verb: "I lost my job".
        return not statement.subject.startswith(f"{owner} ") and not _swallows_chinese(statement.subject, owner, cues)
    if _is_named(statement.subject, clause):
        return True
    # "The shop opens at nine" is kept, and "the kids love the park" is not.
    is_setting = _is_built_in(attribute) or attribute.startswith("runs ")
    return statement.cardinality == "one" and is_setting and bool(cues.definite.match(clause))


def _swallows_chinese(subject: str, owner: str, cues: Cues) -> bool:
    """With no spaces, any words before the verb pass for the subject. Only 的 or a relation makes them one."""
    before, _, after = subject.partition(owner)
    if not HAN_CHARACTER.search(before + after):
        return False
    return bool(before) or not (
        after.startswith("的") or _CHINESE_KIN.fullmatch(after) or cues.one_of_several.match(after)
    )


def _length(phrase: str) -> int:
    """In words, two Chinese characters counting as one."""
    return max(len(phrase.split()), len(HAN_CHARACTER.findall(phrase)) // 2)


def _is_built_in(attribute: str) -> bool:
    key = attribute_key(attribute)
    return bool(known_attribute(key) or usual_cardinality(key))


def _is_value(value: str, owner: str, cues: Cues) -> bool:
    if not value or _length(value) > _MOST_VALUE_WORDS:
        return False
    plain = value.replace(f"{owner}'s ", "")
    return not cues.clause_word.search(plain) and not cues.vague_value.search(plain)


def _is_attribute(attribute: str, statement: Statement, cues: Cues) -> bool:
    if attribute in ("uses", "project"):
        return bool(_SPECIFIC.search(statement.value.replace(statement.subject, "")))
    if attribute in _TASTES or attribute in _HOLDINGS or _is_built_in(attribute):
        return True
    if attribute.startswith("kind of") or cues.vague_value.search(attribute):
        return False
    if attribute == "is":
        return bool(cues.trait.fullmatch(statement.value))
    # Any other attribute is only as sure as its value is a name or a number.
    return _length(attribute) <= 3 and bool(_NAME_OR_NUMBER.search(statement.value))


def _is_named(subject: str, clause: str) -> bool:
    if clause.startswith(f"{subject}'s "):
        # A possessive shows a name even when it is typed without its capital.
        subject, clause = subject[:1].upper() + subject[1:], clause[:1].upper() + clause[1:]
    names = [name.text for name in find_names(clause)]
    return any(subject in name or (name in subject and not name.islower()) for name in names)
