"""Reads "A is B", where the kind of B decides whether A is an attribute, a thing, or the holder of a role."""

import re

from everwhen.text.attributes import known_attribute, usual_cardinality
from everwhen.text.keys import attribute_key
from everwhen.understanding.rules.statements import phrases, relations
from everwhen.understanding.rules.statements.grammar import Grammar
from everwhen.understanding.rules.statements.language import SELF
from everwhen.understanding.rules.statements.phrases import Measure, bare, joined
from everwhen.understanding.rules.statements.relations import NUMERIC, PLACES, ROLES, SINGLE_WHEN_DEFINITE, WORD_VALUED
from everwhen.understanding.rules.statements.statement import OWNER, Cardinality, Reading

_LONGEST_WORD_VALUE = 4
_DATE_ATTRIBUTES = frozenset({"deadline", "birthday", "next review", "opening hours", "date of birth"})
_LASTING_CLASSES = frozenset({"diet", "marital status", "nationality", "risk level"})
_DATE_WORD = re.compile(r" (?:date|day|time)$|(?<=\w{3})s?(?:termin|datum)$|(?<=..)(?:日期|时间)$", re.IGNORECASE)


def read_copula(grammar: Grammar, left: str, right: str, *, set_to: bool = False) -> Reading | None:
    """`set_to` says that the verb was one of change, after which any value is the attribute's own."""
    holder, noun = phrases.holder_and_noun(grammar, left)
    if grammar.indefinite.match(left):
        return None
    return (
        _timed(grammar, left, holder, noun, right)
        or _measured(grammar, left, holder, noun, right)
        or _role(grammar, left, holder, noun, right)
        or _classed(grammar, left, holder, noun, right)
        or _named(grammar, holder, noun, right, set_to)
        or _described(grammar, left, right)
    )


def is_attribute(grammar: Grammar, noun: str) -> bool:
    """Whether the noun names something that has a value, as "fee" does and "boat" does not."""
    return noun_cardinality(grammar, noun) == "one" and not is_role(grammar, noun)


def noun_cardinality(grammar: Grammar, noun: str) -> Cardinality | None:
    """None for a noun that is not known as an attribute."""
    if name := phrases.built_in(grammar, noun):
        attribute = known_attribute(attribute_key(name))
        return "one" if name in SINGLE_WHEN_DEFINITE or not attribute else attribute.cardinality or "unknown"
    if usual_cardinality(attribute_key(noun)):
        return "one"
    if grammar.plural_nouns.search(noun):
        return "many"
    return "one" if grammar.single_nouns.search(noun) or grammar.word_nouns.search(noun) else None


def _attribute(grammar: Grammar, holder: str, noun: str, value: str, count: Cardinality, rest: str = "") -> Reading:
    noun, qualifier = (noun, "") if phrases.built_in(grammar, noun) else phrases.without_qualifier(grammar, noun)
    name = phrases.built_in(grammar, noun) or noun
    if count == "one" and value[-1:].isdigit() and grammar.occasion.search(noun):
        # Each order has a number of its own.
        count = "unknown"
    lasting = noun_cardinality(grammar, noun) is not None or (holder != SELF and phrases.is_name(grammar, holder))
    kind = "person" if is_role(grammar, noun) and not grammar.pets.search(noun) else relations.value_type(name)
    is_thing = value[:1].isupper() and not (name in WORD_VALUED or name.endswith("name") or grammar.day.match(value))
    kind = kind if kind not in ("", "thing") else "thing" * is_thing
    return Reading(holder or OWNER, name, value, count, joined(qualifier, rest), value_type=kind, lasting=lasting)


def is_role(grammar: Grammar, noun: str) -> bool:
    name = phrases.built_in(grammar, noun)
    people = (grammar.professions, grammar.ranks, grammar.plural_nouns, grammar.people)
    return name in ROLES or (not name and any(_heads(grammar, kind, noun) for kind in people))


def _heads(grammar: Grammar, kind: re.Pattern[str], noun: str) -> bool:
    """Whether a word of this kind is the head of the noun, which comes first in Spanish and else last."""
    if grammar.language.code == "es":
        return bool(kind.match(noun))
    return any(match.end() == len(noun) for match in kind.finditer(noun))


def _is_alone(grammar: Grammar, measure: Measure) -> bool:
    """Whether nothing but a qualifier stands before the measure, so that it is what the copula states."""
    before = grammar.per.sub("", grammar.habit.sub("", measure.before)).strip()
    runs_on = measure.after.startswith((", ", "，")) or grammar.conjunction.match(measure.after)
    return not runs_on and not grammar.lead_in.sub("", before).strip()


def _timed(grammar: Grammar, left: str, holder: str, noun: str, right: str) -> Reading | None:
    time = phrases.find_time(grammar, right)
    if time is None or not _is_alone(grammar, time) or (time.after and not grammar.qualifiers.match(time.after)):
        return None
    name = phrases.built_in(grammar, noun)
    if name in _DATE_ATTRIBUTES or name.endswith(" date"):
        return _attribute(grammar, holder, noun, time.value, "one", time.rest)
    kind = "time" if time.kind == "time" else "date"
    event = _DATE_WORD.sub("", noun)
    attribute = phrases.built_in(grammar, f"{event} {kind}") or f"{event} {kind}"
    # "Am 3. Mai ist Elternabend" names one of several, as does anybody's holiday.
    is_bare = grammar.language.code == "de" and not holder and not grammar.article.match(left)
    count: Cardinality = "unknown" if kind == "date" and (is_bare or grammar.occasion.search(noun)) else "one"
    return Reading(holder or OWNER, attribute, time.value, count, time.rest, lasting=kind == "date")


def _measured(grammar: Grammar, left: str, holder: str, noun: str, right: str) -> Reading | None:
    amount = phrases.find_amount(grammar, right)
    if amount is None or not _is_alone(grammar, amount):
        return None
    name, rest, value = phrases.built_in(grammar, noun), amount.rest, amount.value
    if name.endswith("address") or name in PLACES or name == "employer":
        return None
    if name == "rent" and grammar.per.fullmatch(rest):
        # Rent is monthly whether or not the sentence says so.
        rest, value = "", joined(value, rest)
    if is_attribute(grammar, phrases.without_qualifier(grammar, noun)[0]) or is_attribute(grammar, noun):
        return _attribute(grammar, holder, noun, value, "one", rest)
    measured = phrases.dimension(grammar, value) or "amount"
    count: Cardinality = "unknown" if is_role(grammar, noun) and measured == "amount" else "one"
    return Reading(bare(grammar, left), measured, value, count, rest, lasting=measured == "price")


def _role(grammar: Grammar, left: str, holder: str, noun: str, right: str) -> Reading | None:
    """Reads "Pau is the CEO of Marea" and "Pau is Marea's CEO" as an attribute of Marea."""
    if holder or not phrases.is_name(grammar, left) or grammar.article.match(left) or grammar.indefinite.match(right):
        return None
    if noun_cardinality(grammar, noun) or (grammar.gap and not left.split()[-1][0].isupper()):
        return None
    of, role = phrases.holder_and_noun(grammar, right)
    count = noun_cardinality(grammar, role)
    # "Priya's mentor" is as definite as "the mentor of Priya".
    definite = bool(grammar.article.match(right) or (of and right.startswith(of)))
    is_possessed = bool(grammar.gap and of and right.startswith(of) and phrases.is_name(grammar, of))
    is_rank = definite or (of and (phrases.built_in(grammar, role) or grammar.ranks.search(role)))
    if not is_rank or not (is_role(grammar, role) or (count and definite) or is_possessed):
        return None
    # Without "the", "is owner of" and "is engineer at" leave room for others.
    if not definite and phrases.built_in(grammar, role) in SINGLE_WHEN_DEFINITE:
        count = "unknown"
    if grammar.professions.search(role) and not grammar.gap and not phrases.built_in(grammar, role):
        count = "unknown" if count == "one" else "many"
    of, qualifier = phrases.without_qualifier(grammar, of) if grammar.gap else (of, "")
    return _attribute(grammar, of, role, left, count or "unknown", qualifier)


def _classed(grammar: Grammar, left: str, holder: str, noun: str, right: str) -> Reading | None:
    """Adjectives that exclude one another ("open", "closed") share a slot, and no other adjective does."""
    right = bare(grammar, right)
    for kind, adjectives in grammar.adjectives.items():
        if (match := adjectives.search(right)) is None:
            continue
        before, after = right[: match.start()].strip(), right[match.end() :].strip()
        if any(part and not grammar.qualifiers.match(part) for part in (before, after)):
            continue
        rest, name = joined(before, after), phrases.built_in(grammar, noun)
        if name in WORD_VALUED or grammar.word_nouns.search(noun):
            return _attribute(grammar, holder, noun, match[0], noun_cardinality(grammar, noun) or "one", rest)
        count: Cardinality = "many" if kind == "nationality" else "one"
        kind = "payment status" if kind == "status" and grammar.bill.match(bare(grammar, left)) else kind
        if kind == "nationality" and is_attribute(grammar, noun):
            return None
        return Reading(bare(grammar, left), kind, match[0], count, rest, lasting=kind in _LASTING_CLASSES)
    return None


def _named(grammar: Grammar, holder: str, noun: str, right: str, set_to: bool) -> Reading | None:
    head = noun if phrases.built_in(grammar, noun) else phrases.without_qualifier(grammar, noun)[0]
    count, name = noun_cardinality(grammar, head), phrases.built_in(grammar, head)
    if noun == SELF or (grammar.qualifiers.match(right) and not phrases.is_name(grammar, right)):
        return None
    value, rest = phrases.without_qualifier(grammar, right)
    if name in NUMERIC and not any(sign.isdigit() or sign == "@" for sign in value):
        return None
    is_description = any(each.fullmatch(bare(grammar, value)) for each in (grammar.professions, grammar.traits))
    is_proper = phrases.is_name(grammar, bare(grammar, value)) and not is_description
    takes_words = name in WORD_VALUED or bool(grammar.word_nouns.search(head))
    if takes_words or (set_to and count):
        if len(value.split()) > _LONGEST_WORD_VALUE or grammar.traits.fullmatch(value):
            count = "unknown" if count == "one" else count
    elif not is_proper or (not (count or holder) and (noun[:1].isupper() or not grammar.gap)):
        return None
    elif grammar.indefinite.match(right):
        if is_role(grammar, head) or not grammar.capitals_name:
            return None
        count = count or "unknown"
    elif count == "one" and is_role(grammar, head) and not grammar.person.match(value):
        # It may describe the holder of the role rather than name another.
        count = "unknown"
    return _attribute(grammar, holder, noun, bare(grammar, value), count or "unknown", rest)


def _described(grammar: Grammar, left: str, right: str) -> Reading | None:
    """A profession, or one of the many things that something can be at once."""
    value, rest = phrases.without_qualifier(grammar, right)
    value = bare(grammar, value)
    if _heads(grammar, grammar.professions, value) or _heads(grammar, grammar.ranks, value):
        # A nurse may be a writer too, but no one is junior and senior.
        count: Cardinality = "one" if grammar.ranks.search(value) else "unknown"
        return Reading(bare(grammar, left), "job title", value, count, rest, lasting=True)
    if phrases.find_amount(grammar, right) or phrases.find_time(grammar, right) or grammar.relational.match(right):
        return None
    lasting = bool(grammar.gap and grammar.traits.search(value))
    return Reading(bare(grammar, left), "is", bare(grammar, right), "many", lasting=lasting)
