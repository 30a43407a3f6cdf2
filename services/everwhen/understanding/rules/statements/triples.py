"""Finds a subject, attribute and value by the first of a language's rules that fits."""

import re
from dataclasses import replace

from everwhen.understanding.rules.statements import phrases
from everwhen.understanding.rules.statements.copulas import is_attribute, noun_cardinality, read_copula
from everwhen.understanding.rules.statements.grammar import Grammar, Rule
from everwhen.understanding.rules.statements.phrases import bare, joined
from everwhen.understanding.rules.statements.relations import RELATIONS, Relation
from everwhen.understanding.rules.statements.statement import Reading

# One "moves to" and "works in" these too.
_TECHNOLOGY = re.compile(
    r"Android|iOS|iPhone|Linux|Windows|Mac(?:OS)?|Python|Java(?:Script)?|TypeScript|Rust|React|Excel|Slack|Teams|Jira"
    r"|Postgres(?:QL)?|MySQL|AWS|Azure|Kubernetes|Gmail|Outlook|Notion|Figma|Firefox|Chrome|Vim",
    re.IGNORECASE,
)
_CAR = re.compile(
    r"(?<![a-z])(?:Audi|BMW|BYD|Citro[eë]n|Dacia|Fiat|Ford|Honda|Hyundai|Jeep|Kia|Lexus|Mazda|Mercedes|Mini|Nissan"
    r"|Opel|Peugeot|Polestar|Renault|Seat|[SŠ]koda|Subaru|Suzuki|Tesla|Toyota|Vauxhall|Volkswagen|Volvo|VW|Golf"
    r"|Passat|Polo)(?![a-z])|奥迪|宝马|奔驰|比亚迪|大众|丰田|本田|日产|特斯拉|吉利|蔚来|小鹏|别克",
    re.IGNORECASE,
)
_SYSTEM = re.compile(r"Ubuntu|Debian|Fedora|Arch|Mint|CentOS|NixOS|FreeBSD|Linux|Windows|macOS", re.IGNORECASE)
_COMPUTER = re.compile(r"laptop|notebook|computer|rechner|portátil|ordenador|\bPC\b|电脑|笔记本", re.IGNORECASE)
_VERSIONED = re.compile(r"(.+?) ?v?(\d+(?:\.\d+)*)(?: LTS)?")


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
        if not phrases.is_subject(grammar, value):
            return None
    if not phrases.is_subject(grammar, subject) or not phrases.is_value(grammar, value):
        return None
    if "a" in parts:
        if not phrases.is_subject(grammar, parts["a"]):
            return None
        if rule.relation == "measures" and grammar.plural_nouns.search(parts["a"]):
            # A son of two and a son of six are two sons.
            return None
        if rule.event and not noun_cardinality(grammar, bare(grammar, parts["a"])):
            return None
        subject = grammar.language.macros["of"].replace("…", bare(grammar, parts["a"])).replace("~", subject)
    reading = _related(grammar, rule.relation, subject, value, parts)
    if reading is None:
        return None
    qualifier = joined(adverbs, late_adverbs, parts.get("q", ""), reading.qualifier, parts.get("r", ""))
    if rule.relation in ("uses", "switched") and (purpose := grammar.purpose.match(qualifier)):
        # One tool serves one purpose.
        qualifier = f"for {bare(grammar, qualifier[purpose.end() :])}"
        return replace(reading, qualifier=qualifier, cardinality="one")
    if rule.relation == "prefers" and qualifier and grammar.purpose.match(qualifier):
        return replace(reading, qualifier=qualifier, cardinality="one")
    return replace(reading, qualifier=qualifier)


def _related(grammar: Grammar, name: str, subject: str, value: str, parts: dict[str, str]) -> Reading | None:
    is_measure = name in ("price", "duration") and is_attribute(grammar, phrases.holder_and_noun(grammar, subject)[1])
    if name == "is" or is_measure:
        return read_copula(grammar, subject, value)
    if name in ("set", "when", "was", "measures", "class"):
        reading = read_copula(grammar, subject, value, set_to=name == "set")
        return reading if reading and _suits(grammar, name, reading, joined(subject, *parts.values())) else None
    if name == "tool":
        # "Billing moved to Postgres", said by someone who uses it for billing.
        reading = _reading(grammar, RELATIONS["uses"], subject, value)
        return reading and replace(reading, qualifier=f"for {bare(grammar, parts['p'])}", cardinality="one")
    if name == "start" and (time := phrases.find_time(grammar, value)) and time.kind == "time":
        # What starts at nine is at nine, and can be moved to ten.
        return _related(grammar, "when", subject, value, parts)
    relation = RELATIONS[name]
    if name in ("has", "owns", "uses", "eats", "drinks", "plays") and _counts(grammar, value):
        return None
    if name in ("has", "owns") and grammar.pets.search(value) and len(value.split()) <= 5:
        relation = Relation("pet", "many", "person", "thing")
    if name == "runs" and (versioned := _VERSIONED.fullmatch(value)):
        # One version of one product runs at a time, beside any other product.
        reading = _reading(grammar, relation, subject, value)
        return reading and replace(reading, qualifier=versioned[1], cardinality="one")
    if (name == "drives" and _CAR.search(value)) or (
        name == "runs" and _SYSTEM.fullmatch(value) and _COMPUTER.search(subject)
    ):
        # One has one car beside the bus that one drives, and a computer has one system beside its programs.
        relation = replace(relation, cardinality="one")
    if name == "name" and grammar.plural_nouns.search(subject):
        # "My son" may be another son.
        relation = replace(relation, cardinality="unknown")
    return _reading(grammar, relation, subject, value)


def _counts(grammar: Grammar, value: str) -> bool:
    """Whether the object is counted ("two cats"), which makes the number the variable part."""
    amount = phrases.find_amount(grammar, value)
    return amount is not None and (not amount.before or phrases.dimension(grammar, amount.value) == "share")


def _is_named(grammar: Grammar, attribute: str, value: str) -> bool:
    if attribute in ("residence", "employer") and (_TECHNOLOGY.fullmatch(value) or grammar.no_home.search(value)):
        return False
    return phrases.is_name(grammar, value)


def _is_place(grammar: Grammar, value: str) -> bool:
    """Tells "the garage", "Kiel" and "room 4" from "trouble" and from a time."""
    time = phrases.find_time(grammar, value)
    if value.isdigit() or (time and not time.before):
        return False
    has_article = bare(grammar, value) != value or " the " in value
    return has_article or not grammar.gap or value[-1].isdigit() or phrases.is_name(grammar, value)


def _suits(grammar: Grammar, name: str, reading: Reading, sentence: str) -> bool:
    if reading.attribute in ("is", "job title") and reading.cardinality != "one":
        return False
    if name == "when":
        return reading.attribute.endswith(" time") or phrases.find_time(grammar, reading.value) is not None
    if name in ("was", "measures") and not grammar.amount.match(reading.value):
        return name == "measures" and bool(grammar.adjectives["level"].fullmatch(reading.value))
    # A past amount is a fact only of a period that the sentence names.
    return name != "was" or bool(grammar.year.search(sentence.replace(reading.value, "")))


def _reading(grammar: Grammar, relation: Relation, subject: str, value: str) -> Reading | None:
    attribute, cardinality, lasting = relation.attribute, relation.cardinality, relation.lasting
    subject, rest = bare(grammar, subject), ""
    if relation.takes in ("amount", "time"):
        measure = (phrases.find_time if relation.takes == "time" else phrases.find_amount)(grammar, value)
        if measure is None or (measure.before and not grammar.qualifiers.match(measure.before)):
            return None
        value, rest = measure.value, measure.rest
        if measure.kind == "time":
            attribute = attribute.replace(" date", " time")
        elif relation.takes == "time" and attribute.endswith(" time"):
            # "Opens on Mondays" is one of several days, and "opens on Monday at nine" may be too.
            attribute = attribute.replace(" time", " day")
            cardinality = (
                "many" if attribute == "closing day" and phrases.is_calendar_date(grammar, value) else "unknown"
            )
    elif attribute == "manager":
        subject, rest = phrases.without_qualifier(grammar, subject) if grammar.gap else (subject, "")
    elif relation.cardinality != "many" or attribute == "uses":
        if grammar.day.fullmatch(value) or grammar.recurring.match(value) or grammar.clock.fullmatch(value):
            return None
        value, rest = phrases.without_qualifier(grammar, value)
    if relation.takes == "place" and not _is_place(grammar, value):
        return None
    if attribute in ("residence", "workplace", "location") and grammar.regions.fullmatch(bare(grammar, value)):
        # Spain may be where Madrid is, or where someone went from Lisbon.
        cardinality = "unknown"
    if attribute == "location" and (grammar.indefinite.match(value) or grammar.no_home.search(value)):
        # A bottle stands somewhere in turn, and a list is no place.
        cardinality = "unknown"
    if attribute == "location" and value[-1:].isdigit():
        # Room 4 is within Kiel, not instead of it.
        rest = joined("(numbered)", rest)
    if attribute == "job title" and not (grammar.professions.search(value) or grammar.ranks.search(value)):
        cardinality = "unknown"
    if relation.takes == "name" and not _is_named(grammar, attribute, value):
        if relation.cardinality != "many" and attribute not in ("employer", "residence"):
            return None
        if relation.cardinality != "many":
            # "Lives in a flat" does not contradict "lives in Graz".
            attribute, cardinality, lasting = f"kind of {attribute}", "unknown", False
    value = bare(grammar, value)
    if relation.attribute == "has":
        lasting = bool(grammar.plural_nouns.search(value) or grammar.traits.search(value))
    if relation.attribute == "project":
        lasting = phrases.is_name(grammar, value)
    reading = Reading(subject, attribute, value, cardinality, rest, lasting=lasting)
    return replace(reading, subject_type=relation.subject_type, value_type=relation.value_type)
