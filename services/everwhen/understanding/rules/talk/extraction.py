"""From a turn to its lasting statements. Talk earns less trust than a sentence that a caller asserts."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from itertools import islice

from everwhen.text.attributes import known_attribute
from everwhen.text.keys import attribute_key
from everwhen.text.languages import language_of
from everwhen.text.sentences import sentences
from everwhen.understanding.rules.statements import OWNER, Statement, kinds, read_statement
from everwhen.understanding.rules.statements.grammar import Grammar
from everwhen.understanding.rules.statements.language import SELF
from everwhen.understanding.rules.statements.reader import LONGEST_SENTENCE, grammar_of
from everwhen.understanding.rules.statements.voices import QUOTED
from everwhen.understanding.rules.talk.assertions import asserted_text, is_one_of_several
from everwhen.understanding.rules.talk.names import find_names

_MOST_STATEMENTS, _MOST_CLAUSES, _MOST_WORDS = 20, 60, 4
# More running text than this was pasted, not typed, and so was a long paragraph without its speaker in it.
_LONGEST_TURN, _LONGEST_PROSE, _LONGEST_IMPERSONAL = 200_000, 2500, 350
# A heading or a rule starts a document. The items of a list need their heading to be understood.
_NOT_PROSE = re.compile(r"^(?:#{1,6} |[-=_*]{3}|【)(?s:.*)|^[ \t]*+(?:[|•*+·]|[-–] |\d\d?(?:[.)] |、)).*", re.MULTILINE)
_EMOJI = re.compile(r"[\u2600-\u27bf\U0001f300-\U0001faff\ufe0f\u200d]+|(?<!\S)[:;]-?[()DP](?!\w)")
_BREAK = re.compile(r"; | ?[—–] ?(?!\d)| - |\.\.\. ?")
_MARKS = " ,.!¡;:…–—-，。！；：、~"
_I = {"en": "I ", "de": "Ich ", "es": "", "zh": "我"}
_VAGUE_TIME = re.compile(
    r"\b(?:just|^Just|[Rr]ecently,?|[Kk]ürzlich|neulich|gerade|recientemente) | recently$|最近|刚刚?"
)
# One person has one of each, so words after their value make no slot of its own.
_QUALIFIED = re.compile(r"(employer|residence|workplace|job title|place of birth) (?!\(additional\)$)(.+)")
# "The price is 20 euros" is the price of something that was named before, but these are the speaker's own.
_OWN_UNLESS_SAID = ("hourly rate", "daily rate", "rent", "salary")


def extract(text: str, reference: datetime, speaker: str = "") -> list[Statement]:
    """The lasting triples that a person's turn asserts, each once and at most 20. In doubt, none."""
    own = asserted_text(text, speaker, QUOTED) if len(text) <= _LONGEST_TURN else ""
    # What stands right after a quotation that is a sentence of its own starts anew.
    own = re.sub(f"{QUOTED}+", lambda it: QUOTED + "\n" * (text[it.end() - 1] in ">`]"), own)
    prose = re.sub(" +", " ", _NOT_PROSE.sub("", _EMOJI.sub("", own))).replace("’", "'")
    language = language_of(prose)
    if len(prose) > _LONGEST_PROSE or any(grammar_of(each).talk["not meant"].search(text) for each in {language, "en"}):
        return []
    grammar, owner = grammar_of(language), speaker.strip() or OWNER
    clauses = list(islice(_clauses(grammar, prose), _MOST_CLAUSES))
    statements: dict[tuple[str, str, str, bool], Statement] = {}
    opening = next(filter(None, (_without_fillers(grammar, each) for each in sentences(_EMOJI.sub("", text)))), "")
    # Whether a clause without a subject can only be about the speaker.
    is_alone = True
    for place, clause in enumerate(clauses):
        # Only German shows in the verb whom a clause without a subject is about.
        is_elliptic = bool(grammar.talk["no subject"].match(clause))
        if is_elliptic and not is_alone and language != "de":
            continue
        clause = _I[language] + clause[0].lower() + clause[1:] if is_elliptic else clause
        found = read_statement(clause, reference, speaker)
        is_own = bool(found and found.subject == owner and found.value_type != "person" and found.lasting)
        is_own &= not grammar.people.search(clause) and not grammar.plural_nouns.search(clause)
        is_alone = is_own and (is_alone or language == "en")
        if not found or not found.lasting or found.frame or grammar.talk["passing"].search(clause):
            continue
        if found.subject == OWNER and OWNER not in clause and not _has_self(grammar, clause):
            found = _as_the_speakers(grammar, replace(found, subject=owner), clause, place, len(clauses))
        elif not _is_known_subject(grammar, found, clause, owner, place):
            continue
        if found := found and _as_sure_as_said(grammar, found, clause):
            found = replace(found, attribute=found.attribute.replace(f" {owner}'s ", " "))
            # An opening sentence that was not read may say whose words follow, or that they are not meant.
            is_led_in = not any(each.value.lower() in opening.lower() for each in (found, *statements.values()))
            is_unsure = (is_led_in and owner in found.subject) or (is_elliptic and not place and language != "de")
            found = _doubted(found) if is_unsure else found
            statements.setdefault((found.subject, found.attribute, found.value, found.negated), found)
    return list(statements.values())[:_MOST_STATEMENTS]


def _clauses(grammar: Grammar, prose: str) -> Iterator[str]:
    """In order, without fillers. One that is not asserted is empty."""
    for paragraph in prose.split("\n"):
        is_pasted = len(paragraph.encode(errors="replace")) > _LONGEST_IMPERSONAL and not _has_self(grammar, paragraph)
        for whole in sentences(paragraph):
            sentence = _without_fillers(grammar, whole)
            # What a colon introduces, unless after a mere label, is a list, a transcript or a pasted text.
            if re.search(r":\s|：|[:：]$", whole[whole.find(sentence) :]):
                return
            if is_pasted or QUOTED in sentence or len(sentence) > LONGEST_SENTENCE or grammar.hedges.search(sentence):
                yield ""
                continue
            parts = (part for each in _BREAK.split(sentence) for part in grammar.talk["joint"].split(each))
            for clause in filter(None, (_without_fillers(grammar, part) for part in parts)):
                if grammar.talk["asks"].match(clause):
                    break
                clause = _VAGUE_TIME.sub("", clause)
                yield re.sub(r"^[a-z]+\b(?!\.)", lambda word: word[0].capitalize(), clause)


def _without_fillers(grammar: Grammar, text: str) -> str:
    for _ in range(3):
        text = grammar.talk["filler"].sub("", text.strip(_MARKS))
    return text.strip(_MARKS)


def _has_self(grammar: Grammar, text: str) -> bool:
    return SELF in grammar.language.third_person(text, SELF)


def _as_the_speakers(grammar: Grammar, found: Statement, clause: str, place: int, clauses: int) -> Statement | None:
    """A bare "the rent" is its speaker's unless the turn has brought up something else."""
    changes = grammar.changes.search(clause)
    if found.attribute not in _OWN_UNLESS_SAID or (place and not changes):
        return None
    return found if clauses == 1 and (changes or found.attribute.endswith("rate")) else _doubted(found)


def _is_known_subject(grammar: Grammar, found: Statement, clause: str, owner: str, place: int) -> bool:
    """Whether it means something outside the conversation."""
    subject = found.subject
    if len(subject.split()) > _MOST_WORDS or grammar.lead_ins.match(subject):
        return False
    if owner in subject:
        rest = subject.removeprefix(owner)
        is_relative = grammar.people.fullmatch(rest) or grammar.plural_nouns.fullmatch(rest)
        # With no blanks, any words before the verb pass for the subject.
        return not rest.startswith(" ") if grammar.gap else bool(is_relative) or rest[:1] in ("", "的")
    if any(subject in name.text or (name.text in subject and not name.text.islower()) for name in find_names(clause)):
        return True
    tags = [] if grammar.gap else kinds.word_classes(subject)
    if kinds.is_company(subject) or {"nr", "nz", "nt"}.intersection(tags):
        return True
    # "The shop opens at nine" is kept, unless the shop was named before, and "the kids love the park" is not.
    is_definite = tags[-1] in ("n", "vn", "m", "eng") if tags else bool(grammar.article.match(clause))
    is_setting = found.cardinality != "many" and known_attribute(attribute_key(found.attribute))
    return bool(is_definite and is_setting and not place)


def _as_sure_as_said(grammar: Grammar, found: Statement, clause: str) -> Statement | None:
    """One joins clubs and moves to providers too, and "my friend" may be another friend each time."""
    value = found.value
    if qualified := _QUALIFIED.fullmatch(found.attribute):
        is_harmless = grammar.talk["circumstance"].fullmatch(qualified[2]) and not grammar.day.search(qualified[2])
        if found.negated or not is_harmless:
            return None
        found = replace(found, attribute=qualified[1])
    # "On Friday" and "next week" would be wrong a week later.
    has_weekday = grammar.day.search(value) and not grammar.calendar.search(value)
    is_relative = has_weekday or grammar.relative.search(found.text) or grammar.day.search(found.attribute)
    is_long = len(found.attribute.split()) > _MOST_WORDS or len(value.split()) > 2 * _MOST_WORDS
    if is_relative or is_long or (found.attribute.startswith("uses") and value == value.lower()):
        return None
    if found.attribute == "employer" and not kinds.has_company_word(value) and not grammar.talk["job"].search(clause):
        return None if value.lower() in kinds.SERVICES else found if found.negated else _doubted(found)
    # A name that is no known place may be a district of the old home, a region around it, or a product.
    if (found.attribute == "residence" and not kinds.is_place(grammar, value)) or is_one_of_several(found.subject):
        return None if found.negated else _doubted(found)
    return found


def _doubted(found: Statement) -> Statement:
    return replace(found, cardinality="doubted") if found.cardinality == "one" or found.negated else found
