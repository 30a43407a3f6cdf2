"""Finds a subject, attribute and value by the first of a language's rules that fits."""

import re
from dataclasses import replace

from everwhen.understanding.rules.statements import phrases, relations
from everwhen.understanding.rules.statements.copulas import is_attribute, is_role, noun_cardinality, read_copula
from everwhen.understanding.rules.statements.grammar import Grammar, Rule
from everwhen.understanding.rules.statements.language import SELF
from everwhen.understanding.rules.statements.phrases import bare, joined
from everwhen.understanding.rules.statements.statement import Reading

_CAR = re.compile(
    r"(?i)\b(?:Audi|BMW|BYD|Citro[eë]n|Dacia|Fiat|Ford|Honda|Hyundai|Jeep|Kia|Mazda|Mercedes|Nissan|Opel|Peugeot|Renault"
    r"|Seat|[SŠ]koda|Subaru|Tesla|Toyota|Volkswagen|Volvo|VW|Golf|Passat|Polo)\b|奥迪|宝马|奔驰|比亚迪|大众|丰田|特斯拉"
)
_VERSIONED = re.compile(r"(.+?) ?v?(\d+(?:\.\d+)*)(?: LTS)?")
# Words before the speaker are no part of a subject: "Ivo 2:02 PM I", "after lunch I".
_LED_IN = re.compile(rf"(?<!^)(?<!and )(?<!und )(?<!y )(?<!de )(?<!von ){SELF}(?!'?s|的)")


def read_triple(grammar: Grammar, text: str, *, events_only: bool = False) -> tuple[Reading, Rule] | None:
    for rule in grammar.rules:
        if (rule.event or not events_only) and (match := rule.pattern.fullmatch(text)):
            parts = {name: part.strip() for name, part in match.groupdict().items() if part}
            if reading := _read(grammar, rule, parts):
                return replace(reading, denies=rule.denies), rule
    return None


def _read(grammar: Grammar, rule: Rule, parts: dict[str, str]) -> Reading | None:
    subject, adverbs = phrases.without_adverbs(grammar, parts.get("s", ""))
    value, late_adverbs = parts.get("v", ""), ""
    if rule.relation in ("manager", "owner"):
        value, late_adverbs = phrases.without_adverbs(grammar, value)
        value = value if phrases.is_subject(grammar, value) else ""
    if not phrases.is_subject(grammar, subject) or _LED_IN.search(subject) or not phrases.is_value(grammar, value):
        return None
    if noun := bare(grammar, parts.get("a", "")):
        # A son of two is no measure of anything.
        if not phrases.is_subject(grammar, noun) or (rule.relation == "measures" and is_role(grammar, noun)):
            return None
        if rule.event and not noun_cardinality(grammar, noun) and not phrases.is_name(grammar, subject):
            return None
        subject = grammar.language.classes["of"].replace("…", noun).replace("~", subject)
    if (reading := _related(grammar, rule.relation, subject, value, parts)) is None:
        return None
    qualifier = joined(adverbs, late_adverbs, parts.get("q", ""), reading.qualifier)
    if rule.relation in ("uses", "switched", "prefers") and (purpose := grammar.purpose.match(qualifier)):
        # One tool serves one purpose.
        qualifier = qualifier if rule.relation == "prefers" else f"for {bare(grammar, qualifier[purpose.end() :])}"
        return replace(reading, qualifier=qualifier, cardinality="one")
    return replace(reading, qualifier=qualifier)


def _related(grammar: Grammar, name: str, subject: str, value: str, parts: dict[str, str]) -> Reading | None:
    is_measure = name in ("price", "duration") and is_attribute(grammar, phrases.holder_and_noun(grammar, subject)[1])
    if name == "is" or is_measure:
        return read_copula(grammar, subject, value)
    if name == "start date" and (time := phrases.find_time(grammar, value)) and time.kind == "time":
        # What starts at nine is at nine, and can be moved to ten.
        name = "when"
    if name == "moved":
        # A date that moves takes a new value. A person who moves does not.
        is_person = is_role(grammar, bare(grammar, phrases.holder_and_noun(grammar, subject)[1]))
        return None if is_person else _related(grammar, "set", subject, value, parts)
    if name in ("set", "when", "was", "measures", "class"):
        reading = read_copula(grammar, subject, value, set_to=name == "set")
        return reading if reading and _suits(grammar, name, reading, joined(subject, *parts.values())) else None
    if name == "tool":
        # "Billing moved to Postgres", said by someone who uses it for billing.
        reading = _reading(grammar, "uses", subject, value)
        return reading and replace(reading, qualifier=f"for {bare(grammar, parts['p'])}", cardinality="one")
    amount = name in ("has", "owns", "uses", "eats", "drinks", "plays") and phrases.find_amount(grammar, value)
    if amount and (not amount.before or phrases.dimension(grammar, amount.value) == "share"):
        # In "two cats" the number is what varies.
        return None
    is_pet = name in ("has", "owns") and grammar.pets.search(value) and len(value.split()) <= 5
    reading = _reading(grammar, "pet" if is_pet else name, subject, value)
    if reading and name == "name" and grammar.plural_nouns.search(subject):
        # "My son" may be another son.
        return replace(reading, cardinality="unknown")
    if reading and name == "vehicle" and _CAR.search(value):
        # One has one car, beside the bus that one drives.
        return replace(reading, cardinality="one")
    if reading and name == "runs" and (versioned := _VERSIONED.fullmatch(value)):
        # One version of one product runs at a time, beside any other product.
        return replace(reading, qualifier=versioned[1], cardinality="one")
    return reading


def _suits(grammar: Grammar, name: str, reading: Reading, sentence: str) -> bool:
    if reading.attribute in ("is", "job title") and reading.cardinality != "one":
        return False
    if name == "when":
        return reading.attribute.endswith(" time") or phrases.find_time(grammar, reading.value) is not None
    if name in ("was", "measures") and not grammar.amount.match(reading.value):
        is_graded = grammar.adjectives["level"].fullmatch(reading.value)
        return name == "measures" and bool(is_graded and noun_cardinality(grammar, reading.attribute))
    # A past amount is a fact only of a period that the sentence names.
    return name != "was" or bool(grammar.year.search(sentence.replace(reading.value, "")))


def _reading(grammar: Grammar, relation: str, subject: str, value: str) -> Reading | None:
    attribute = {"works for": "employer", "switched": "uses"}.get(relation, relation)
    count, kind = relations.verb_cardinality(relation), relations.value_type(attribute)
    subject, rest = bare(grammar, subject), ""
    if (is_timed := relation in relations.TAKES_TIME) or relation in relations.TAKES_AMOUNT:
        measure = (phrases.find_time if is_timed else phrases.find_amount)(grammar, value)
        if measure is None or (measure.before and not grammar.qualifiers.match(measure.before)):
            return None
        value, rest = measure.value, measure.rest
        if measure.kind == "time":
            attribute = attribute.replace(" date", " time")
        elif is_timed and attribute.endswith(" time"):
            # "Opens on Mondays" is one of several days, and "opens on Monday at nine" may be too.
            attribute = attribute.replace(" time", " day")
            count = "many" if attribute == "closing day" and grammar.calendar.search(value) else "unknown"
    elif attribute == "manager":
        subject, rest = phrases.without_qualifier(grammar, subject) if grammar.gap else (subject, "")
    elif count != "many" or attribute == "uses":
        if grammar.time.fullmatch(value) or grammar.habit.match(value) or (value.isdigit() and kind):
            return None
        value, rest = phrases.without_qualifier(grammar, value)
    is_name = phrases.is_name(grammar, value)
    if relation in relations.TAKES_NAME and not is_name:
        return None
    if attribute == "location":
        time = phrases.find_time(grammar, value)
        # "The garage", "Kiel" and "room 4" are places, and "trouble" is none.
        has_article = bare(grammar, value) != value or " the " in value
        if not (is_name or has_article or value[-1].isdigit() or not grammar.gap) or (time and not time.before):
            return None
        is_loose = grammar.region.fullmatch(bare(grammar, value)) or grammar.indefinite.match(value)
        count = "unknown" if is_loose or grammar.no_home.search(value) else count
        # Room 4 is within Kiel, not instead of it.
        rest = joined("(numbered)", rest) if value[-1].isdigit() else rest
    if attribute == "job title" and not (grammar.professions.search(value) or grammar.ranks.search(value)):
        count = "unknown"
    lasting = relation not in ("has", "duration")
    return Reading(subject, attribute, bare(grammar, value), count, rest, value_type=kind, lasting=lasting)
