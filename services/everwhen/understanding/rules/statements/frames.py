"""Reads a present-tense sentence that gives no triple as a frame with one variable part."""

import re

from everwhen.understanding.rules.statements import phrases
from everwhen.understanding.rules.statements.grammar import Grammar
from everwhen.understanding.rules.statements.language import SELF
from everwhen.understanding.rules.statements.phrases import bare, joined
from everwhen.understanding.rules.statements.statement import Cardinality, Reading

_NAME = re.compile(r"(?<![A-Za-zÀ-ÿ'’-])[A-ZÀ-Þ][A-Za-zÀ-ÿ0-9.+#-]*+(?: [A-ZÀ-Þ0-9][A-Za-zÀ-ÿ0-9.+#-]*+)*+")
_CLOSING_AMOUNT = re.compile(r"(?<=[^\d.,])\d[\d.,]*+\D{1,4}$")
_LAST_NUMBER = re.compile(r"\d[\w.-]*$")


def read_frame(grammar: Grammar, text: str, *, guess_verb: bool) -> Reading | None:
    """The subject is never the variable part: "Berth 14" and "Berth 15" give two frames.

    `guess_verb` allows a verb that is known only by its ending, which is safe once the language is sure.
    """
    parts = _split(grammar, text, guess_verb) if grammar.gap else _split_unspaced(grammar, text)
    if parts is None or grammar.past.search(text) or grammar.second_verb.search(text):
        return None
    subject, verb, predicate = parts
    if not phrases.is_subject(grammar, subject) or grammar.indefinite.match(subject):
        return None
    before, value, after, cardinality = _variable_part(grammar, subject, verb, predicate)
    # "Does not pay" leaves "pay" where the plain sentence has "pays". Stored keys are made of this form.
    stem = re.sub("(?:ie|y|e)?s?$", "", verb.lower()) if grammar.language.code == "en" else verb
    frame = joined(bare(grammar, subject), stem if grammar.gap else "", before, after)
    bounds = cardinality == "one" and _is_limit(grammar, before, after)
    return Reading(subject, "", value, cardinality, frame=frame, bounds=bounds)


def _split(grammar: Grammar, text: str, guess_verb: bool) -> tuple[str, str, str] | None:
    """At the first verb after something that can be a subject. A sure one goes before one that may be a noun."""
    for verbs in (grammar.finite, grammar.verbs, *([grammar.guessed_verbs] if guess_verb else [])):
        for verb in verbs.finditer(text, 1):
            before = text[: verb.start()]
            if not grammar.article.fullmatch(before) and not before.endswith("'s ") and not verb[0].istitle():
                return before.strip(), verb[0], text[verb.end() :].strip()
    return None


def _split_unspaced(grammar: Grammar, text: str) -> tuple[str, str, str] | None:
    """Chinese puts times before the verb, so the subject ends at either. The verb stays in the predicate."""
    verb = grammar.verbs.search(text, 1)
    starts = [match.start() for match in (verb, grammar.habit.search(text, 1), grammar.time.search(text, 1)) if match]
    if not starts and (amount := _CLOSING_AMOUNT.search(text)) and phrases.dimension(grammar, amount[0]):
        starts = [amount.start()]
    if not starts or not (verb or grammar.habit.search(text) or phrases.find_amount(grammar, text)):
        return None
    return text[: min(starts)], verb[0] if verb else "", text[min(starts) :]


def _is_limit(grammar: Grammar, before: str, after: str) -> bool:
    return bool(grammar.limit.search(before[-24:] if grammar.gap else after[:3]))


def _variable_part(grammar: Grammar, subject: str, verb: str, predicate: str) -> tuple[str, str, str, Cardinality]:
    """The predicate before its variable part, that part, the rest, and how many values the part holds."""
    adds = bool(grammar.adding_verbs.fullmatch(verb) or grammar.adding_words.search(joined(verb, predicate)))
    is_single = bool(grammar.single_words.search(joined(verb, predicate)))
    usual: Cardinality = "one" if is_single else "many" if adds else "unknown"
    amount = phrases.find_amount(grammar, predicate)
    if amount and not _is_label(grammar, amount):
        before = joined(amount.before, f"<{phrases.dimension(grammar, amount.value) or 'number'}>")
        return before, amount.value, amount.after, _amount_cardinality(grammar, verb, amount, usual)
    if time := phrases.find_time(grammar, predicate):
        count = _time_cardinality(grammar, subject, verb, time, usual)
        return joined(time.before, f"<{'time' if time.kind == 'time' else 'date'}>"), time.value, time.after, count
    if name := _name(grammar, predicate):
        before, after = predicate[: name[0]], predicate[name[1] :]
        count = "many" if grammar.indefinite.search(before) else usual
        return joined(_without_closing_article(grammar, before), "<name>"), predicate[slice(*name)], after, count
    return predicate, "", "", "many"


def _time_cardinality(
    grammar: Grammar, subject: str, verb: str, time: phrases.Measure, usual: Cardinality
) -> Cardinality:
    if grammar.indefinite.search(time.rest):
        # "A meeting on Monday" and "a meeting on Friday" are two.
        return "many"
    if grammar.frequency.fullmatch(time.value):
        return "unknown" if usual == "many" else "one"
    is_scheduled = bool(grammar.schedule_verbs.fullmatch(verb)) and time.kind != "recurrence"
    is_limit = _is_limit(grammar, time.before, time.after)
    if time.kind == "date" and not is_limit:
        # A date tells one occasion from another, unless it is that of one thing: "the parcel arrives".
        if grammar.calendar.search(time.value) and (not is_scheduled or grammar.single_words.search(verb)):
            return "many"
        if is_scheduled:
            return "unknown" if phrases.is_person(grammar, subject) else "one"
        return "unknown" if usual == "one" and phrases.is_person(grammar, subject) else usual
    if is_scheduled or is_limit:
        return "one"
    return "unknown" if usual == "many" and time.kind == "time" else usual


def _amount_cardinality(grammar: Grammar, verb: str, amount: phrases.Measure, usual: Cardinality) -> Cardinality:
    measured = phrases.dimension(grammar, amount.value)
    is_rate = bool(grammar.per.search(amount.rest) or grammar.habit.search(amount.rest))
    # "Sells 2 kg bags" names a kind of bag, and "a son of five" may be one of two.
    names_a_kind = usual == "many" and measured and amount.after and not grammar.qualifiers.match(amount.after)
    if (names_a_kind and not is_rate) or grammar.indefinite.search(grammar.per.sub("", amount.before)):
        return usual
    # Each order or payment has its own amount, and in "needs the 42 bus" the number is a name.
    if not is_rate and grammar.dealing.search(joined(verb, amount.before)):
        return "unknown"
    may_be_a_name = measured != "price" if measured else re.search(r"\d\d", amount.value)
    if may_be_a_name and not is_rate and grammar.needing.search(joined(verb, amount.before)):
        return "one" if _is_limit(grammar, amount.before, amount.after) else "unknown"
    # With no known verb, Chinese does not show whether a sum of money is a state or an event.
    return "unknown" if not verb and measured == "price" and not is_rate else "one"


def _is_label(grammar: Grammar, amount: phrases.Measure) -> bool:
    """Whether a number names something ("line 5", "Python 3.12") rather than counting it."""
    if (measured := phrases.dimension(grammar, amount.value)) or amount.after.startswith(("码", "寸", "号", "路")):
        return not measured
    last = amount.before.rpartition(" ")[2]
    after_name = grammar.capitals_name and last[:1].isupper()
    is_alone = not amount.after or bool(grammar.qualifiers.match(amount.after) and grammar.gap)
    return after_name or (is_alone and not grammar.per.match(amount.after) and bool(amount.before))


def _name(grammar: Grammar, predicate: str) -> tuple[int, int] | None:
    """The span of the last name or number, or else of what the last preposition governs."""
    names = [name for name in _NAME.finditer(predicate) if name[0] != SELF]
    if not grammar.capitals_name:
        # Where every noun has a capital, only one that follows a preposition is taken for a name.
        leads = (_without_closing_article(grammar, predicate[: name.start()]).split()[-1:] for name in names)
        names = [name for name, lead in zip(names, leads, strict=True) if grammar.qualifiers.fullmatch("".join(lead))]
    if name := names[-1] if names else _LAST_NUMBER.search(predicate):
        return name.span()
    prepositions = list(grammar.qualifiers.finditer(predicate)) if grammar.capitals_name else []
    # One thing serves many purposes.
    if prepositions and grammar.purpose.fullmatch(prepositions[-1][0]):
        return None
    if grammar.gap and prepositions and (governed := bare(grammar, predicate[prepositions[-1].end() :])):
        return len(predicate) - len(governed), len(predicate)
    return None


def _without_closing_article(grammar: Grammar, text: str) -> str:
    head, _, last = text.strip().rpartition(" ")
    return head if grammar.article.fullmatch(last + " ") else text
