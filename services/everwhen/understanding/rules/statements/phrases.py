"""Takes noun phrases and values apart."""

import re
from typing import Literal, NamedTuple

from everwhen.text.attributes import known_attribute
from everwhen.text.keys import attribute_key
from everwhen.understanding.rules.statements.grammar import Grammar
from everwhen.understanding.rules.statements.language import SELF

_LONGEST_SUBJECT, _LONGEST_UNSPACED_SUBJECT, _LONGEST_UNSPACED_NAME = 9, 24, 3
_Kind = Literal["date", "time", "recurrence", "amount"]
_BREAK = re.compile(r'[,;:] |[，；：—"“”„«»]| [-–] ')
_TITLE = re.compile(r"^(?:doctora?|señora?|doña|don) ")
_CODE = re.compile(r"[^\s\u3400-\u9fff]*?(?:[0-9@/_]|\w\.\w|[a-z][A-Z])\S*")


class Measure(NamedTuple):
    """A time or an amount, and the words around it."""

    kind: _Kind
    before: str
    value: str
    after: str

    @property
    def rest(self) -> str:
        return joined(self.before, self.after)


def joined(*parts: str) -> str:
    return " ".join(" ".join(parts).split()).strip(" ,，")


def bare(grammar: Grammar, phrase: str) -> str:
    """The phrase without its article."""
    phrase = phrase.strip(" ,，")
    article = grammar.article.match(phrase)
    return phrase[article.end() :] or phrase if article else phrase


def is_subject(grammar: Grammar, phrase: str) -> bool:
    """Whether the phrase can be a noun phrase, and is not a clause of its own."""
    if _BREAK.search(phrase) or grammar.finite.search(phrase) or grammar.no_subject.search(phrase):
        return False
    if grammar.gap:
        return 0 < len(phrase.split()) <= _LONGEST_SUBJECT and not grammar.qualifiers.fullmatch(phrase.split()[-1])
    return 0 < len(phrase) <= _LONGEST_UNSPACED_SUBJECT and not grammar.modifier.fullmatch(phrase)


def is_value(grammar: Grammar, phrase: str) -> bool:
    return bool(phrase) and not grammar.finite.search(phrase) and not grammar.second_verb.search(phrase)


def is_name(grammar: Grammar, phrase: str) -> bool:
    """Whether the phrase is written as a name or a code. Chinese does not show it, so anything short may be one."""
    if grammar.indefinite.match(phrase) or grammar.common.search(phrase):
        return False
    phrase = _TITLE.sub("", bare(grammar, phrase))
    return not grammar.gap or phrase[:1].isupper() or bool(_CODE.match(phrase))


def is_person(grammar: Grammar, subject: str) -> bool:
    """Whether the subject is the speaker, a relative or a bare name, and not something of theirs."""
    if subject == SELF or grammar.plural_nouns.search(subject):
        return True
    if not grammar.gap:
        return len(subject) <= _LONGEST_UNSPACED_NAME and bool(grammar.person.match(subject))
    is_bare = not grammar.article.match(subject) and not holder_and_noun(grammar, subject)[0]
    return is_bare and all(word.istitle() for word in subject.split())


def without_adverbs(grammar: Grammar, subject: str) -> tuple[str, str]:
    """The subject, and the adverbials between it and its verb."""
    adverbs = ""
    while (adverb := grammar.adverb.search(subject)) and adverb.start():
        subject, adverbs = subject[: adverb.start()], joined(adverb[0], adverbs)
    return subject.strip(), adverbs


def without_qualifier(grammar: Grammar, value: str) -> tuple[str, str]:
    """The value, and what qualifies it: "Graz" and "in summer"."""
    qualifier = grammar.qualifiers.search(value, 1)
    if qualifier is None or not bare(grammar, value[: qualifier.start()]):
        return value.strip(), ""
    return value[: qualifier.start()].strip(" ,"), value[qualifier.start() :]


def holder_and_noun(grammar: Grammar, phrase: str) -> tuple[str, str]:
    """Splits "Marea's CEO" and "the CEO of Marea". The holder is empty if the phrase names none."""
    phrase = bare(grammar, phrase)
    if not built_in(grammar, phrase):
        for possessive, _ in grammar.rewrites["possessive"]:
            # "Initial" in "initial budget" holds nothing.
            if (match := possessive.fullmatch(phrase)) and not grammar.modifier.fullmatch(match["s"]):
                return bare(grammar, match["s"]), bare(grammar, match["a"])
    return "", phrase


def built_in(grammar: Grammar, noun: str) -> str:
    """The name of the built-in attribute that this noun means, if any."""
    attribute = known_attribute(attribute_key(noun))
    synonyms = (name for name, pattern in grammar.synonyms.items() if pattern.fullmatch(noun))
    return next(synonyms, attribute.name if attribute else "")


def dimension(grammar: Grammar, amount: str) -> str:
    return next((name for name, unit in grammar.units.items() if unit.search(amount)), "")


def find_time(grammar: Grammar, text: str) -> Measure | None:
    """The first date or time of day. A recurrence ("on Sundays") is the value only where there is neither."""
    masked = grammar.habit.sub(lambda habit: "\0" * len(habit[0]), text)
    if match := grammar.time.search(masked):
        return _measure(grammar, "date" if grammar.day.search(match[0]) else "time", text, match.span())
    return _measure(grammar, "recurrence", text, habit.span()) if (habit := grammar.habit.search(text)) else None


def find_amount(grammar: Grammar, text: str) -> Measure | None:
    """The first amount that is no part of a time and no name ("room 4"), one with a unit before any other."""
    times = [match.span() for match in grammar.time.finditer(text)]
    amounts = [
        match
        for match in grammar.amount.finditer(text)
        if not any(start <= match.start() and match.end() <= end for start, end in times)
        and not grammar.indefinite.fullmatch(match[0])
        and (dimension(grammar, match[0]) or not grammar.label.search(text, 0, match.start()))
    ]
    amounts.sort(key=lambda match: bool(match.start()) and not dimension(grammar, match[0]))
    return _measure(grammar, "amount", text, amounts[0].span()) if amounts else None


def _measure(grammar: Grammar, kind: _Kind, text: str, span: tuple[int, int]) -> Measure:
    before = grammar.lead_in.sub("", text[: span[0]])
    return Measure(kind, before.strip(), text[span[0] : span[1]].strip(), text[span[1] :].strip())
