"""From a sentence to a reading, and to the values that a text merely seems to give."""

import re
from collections.abc import Iterator
from datetime import datetime

from everwhen.text.dates import find_dates
from everwhen.understanding.rules.statements.gist import words
from everwhen.understanding.rules.statements.gist.asides import without_idioms
from everwhen.understanding.rules.statements.gist.clause import Clause, core_of
from everwhen.understanding.rules.statements.gist.names import CAPITALISED, NAME, VALUE, tokens_of, without_names
from everwhen.understanding.rules.statements.gist.plain import gives_value
from everwhen.understanding.rules.statements.gist.shapes import SHAPES
from everwhen.understanding.rules.statements.gist.words import KNOWN
from everwhen.understanding.rules.statements.statement import Reading

_LONGEST = 240
_LONGEST_TEXT = 4000
_GRADE = re.compile(
    rf"(?i:\bfrom (?:{words.GRADES})(?:[ -]risk)? to )?(?<![\w-])({words.GRADES})(?:-(?=risk)|(?![\w-]))"
)
_ADDRESS = re.compile(
    rf"(?<![\w-])(\d{{1,5}}[a-zA-Z]? (?:{CAPITALISED} ){{1,3}}(?:{'|'.join(words.STREETS.split())})\b"
    rf"(?:, (?!I\b|FYI|TBC){CAPITALISED}(?: (?:upon )?{CAPITALISED}| \d[A-Z]{{2}}| \d{{1,5}}){{0,3}}(?!\w|'s| says"
    rf"| said)){{0,3}})"
)
_FORMS = {"address": _ADDRESS, "risk level": _GRADE, "owner": None}
_VOCABULARIES = {
    "risk level": words.RISK | words.OF_RISK,
    "address": words.OF_ADDRESS | {*words.ADDRESS_KINDS, "can"},
    "owner": words.OWNING | words.GETTING | words.OF_OWNING,
}
_IN_ANY = words.NEUTRAL | words.ROLES | {VALUE, NAME, "'s", ",", ":"}
_PRONOUNS = {"they're": "¤ is", "they've": "¤ has", "their": "¤ 's", "its": "¤ 's", "they": "¤", "them": "¤"}
_PRONOUN = re.compile(rf"\b(?:{'|'.join(_PRONOUNS)}|the (?:entire |whole )?(?:business|company|firm|place))(?![\w'])")
_ANSWER = re.compile(r"(?:(?:it|that|(?:the )?answer) (?:'s|is) |that'd be )?(?:at )?(§(?: risk)?)(?: it is)?(?: ,.*)?")
_BARE = re.compile(
    r"(?:(?:\w+ )?(?:go|went) with|use|put|(?:i've |i )?(?:entered|put)|it 's) §(?: down)? (?:for|on) (?:the )?¤"
    r"(?: profile| file)?|§ it is for ¤|(?:i've|i|we've|we) (?:updated|changed|switched|set) ¤ to §"
)
_QUESTIONS = (
    (words.RISK, "¤ 's risk is"),
    (frozenset({"owner", "owns"}), "¤ 's owner is"),
    (frozenset({"address", "where"}), "¤ 's address is"),
)


def _is_company(name: str) -> bool:
    return name.rstrip(".").rpartition(" ")[2].lower() in words.COMPANY_WORDS


def _versions(text: str, clause: Clause, holder: str) -> Iterator[str]:
    """The clause, and where a company was brought up before, the rest of it with that company put back in."""
    yield text
    if clause.topic and _is_company(holder) and _BARE.fullmatch(text):
        yield f"¤ 's {clause.topic} is §"
    if clause.is_apart and text.count(VALUE) == 1 and _is_company(holder) and holder == clause.names[0]:
        rest = re.sub(r"^(?:\w+ ,|having been \w+ ,|who bought out [\w ]+ ,) ", "", text.partition(" , ")[2])
        yield _PRONOUN.sub(lambda found: _PRONOUNS.get(found[0], NAME), rest)
        yield re.sub(r"(?:^|\bthe )(?=(?:\w+ )?(?:risk|address|owner)\b)", "¤ 's ", rest)
        yield re.sub(r"(?:(?<=owns )|(?<=bought ))(?:it|the lot|the whole thing)\b", NAME, rest)
        # "Acme finished the move, and is at ..."
        if not re.match(r"(?:which|that|where|it|there|an?|the)\b", rest):
            yield f"{NAME} {rest}"
        # "I checked the address of Acme, and it's ..."
        if answer := _ANSWER.fullmatch(rest):
            asked = clause.cues - set(rest.split())
            yield from (f"{start} {answer[1]}" for cues, start in _QUESTIONS if cues & asked)


def _fits(attribute: str, text: str, clause: Clause, holder: str, is_lenient: bool) -> bool:
    known = _IN_ANY | _VOCABULARIES[attribute]
    if _is_company(holder) and any(
        gives_value(attribute, each, is_lenient) for each in _versions(text, clause, holder)
    ):
        return True
    unknown = [token for token in text.split() if not (token in known or known.issuperset(token.split("-")))]
    # In a shape that asks for a participle, a caller may use one that the lists lack.
    is_participle = len(unknown) == 1 and f"been {unknown[0]} as" in text and unknown[0] not in words.TAKEN_AWAY
    if unknown and not (is_lenient and is_participle):
        return False
    return any(map(SHAPES[attribute].search, _versions(text, clause, holder)))


def _read_value(attribute: str, clause: Clause, value: str, is_lenient: bool) -> Reading | None:
    [holder], tokens = clause.names, set(clause.text.split())
    if not _fits(attribute, clause.text, clause, holder, is_lenient):
        return None
    if attribute == "risk level":
        is_a_doing = " " not in holder and holder.endswith("ing")
        return Reading(holder, attribute, value, "one") if clause.cues & words.RISK and not is_a_doing else None
    kinds = {words.ADDRESS_KINDS[token] for token in tokens if token in words.ADDRESS_KINDS}
    is_one_more = re.search(r"\ban? (?:\w+ )?(?:office|site)", clause.text)
    if len(kinds) > 1 or is_one_more or not ("address" in tokens or _is_company(holder)):
        return None
    return Reading(holder, next(iter(kinds), attribute), value, "one")


def _read_owner(clause: Clause, is_lenient: bool) -> Reading | None:
    """Anyone may buy or own a thing of some name, so those verbs count for a company alone."""
    first_owns, second_owns = clause.text.replace(NAME, VALUE, 1), VALUE.join(clause.text.rsplit(NAME, 1))
    for text, (owner, owned) in (first_owns, clause.names), (second_owns, clause.names[::-1]):
        tokens = set(text.split())
        is_asked = clause.is_apart and clause.cues & {"owner", "owns"}
        is_told = (
            is_asked
            or (tokens | {clause.topic}) & words.OWNING
            or (_is_company(owned) and (tokens & words.GETTING or "over" in tokens or "'s" in tokens))
        )
        if is_told and " " in owner and _fits("owner", text, clause, owned, is_lenient):
            return Reading(owned, "owner", owner, "one", value_type="company" if _is_company(owner) else "person")
    return None


def read_gist(sentence: str, reference: datetime, *, is_lenient: bool) -> Reading | None:
    """`is_lenient` is for a sentence that a caller has given as a fact. One with a date is left to the grammar."""
    if len(sentence) > _LONGEST or VALUE in sentence or NAME in sentence:
        return None
    sentence = without_idioms(sentence).strip(".!, ")
    for attribute, form in _FORMS.items():
        values = list(form.finditer(sentence)) if form else []
        if form and len(values) != 1:
            continue
        rest = form.sub(f"{'to ' * values[0][0].startswith('from ')}{VALUE} ", sentence) if form else sentence
        if (clause := core_of(rest, is_lenient=is_lenient)) is None:
            continue
        reading = _read_value(attribute, clause, values[0][1], is_lenient) if form else _read_owner(clause, is_lenient)
        if reading:
            dates = (rest[date.start : date.end].lower() for date in find_dates(rest, reference))
            return reading if all(re.search(r"now|today|this (morning|afternoon)", date) for date in dates) else None
    return None


def _seeming_values(attribute: str, text: str) -> list[str]:
    """Of one sentence, with ¤ for the subject."""
    tokens, others = set(tokens_of(text)), [name for name in without_names(_ADDRESS.sub("", text))[1] if " " in name]
    beside = re.findall(r"¤'s (?:new |current )?(\w+)|(\w+) of ¤", text)
    if tokens & words.DOUBTS or "n't" in text or any((a or b).lower() not in KNOWN for a, b in beside):
        return []
    if attribute == "owner":
        is_owned = re.search(
            r"\bowner(?:ship)?\b|(?:owns|bought|acquired|over) ¤|¤.* (?:owned by|belongs to|sold|hands)", text
        )
        return others if is_owned and len(others) == 1 and "beneficial" not in tokens else []
    if others:
        return []
    if attribute == "risk level":
        is_of_a_kind = any(word.lower() not in KNOWN for word in re.findall(r"(\w+) risk", _GRADE.sub("", text)))
        return _GRADE.findall(text) if tokens & words.RISK and not is_of_a_kind else []
    is_there = re.search(r"address|moved|relocated|based|located|premises|settled|shop|operat|trad(?:es|ing)", text)
    return _ADDRESS.findall(text) if is_there and not tokens & {*words.ADDRESS_KINDS, "billing", "delivery"} else []


def mentioned_values(text: str, subject: str, attribute: str) -> set[str]:
    """The values that a text seems to give a slot, by any words. Too loose for a claim, and enough for a warning."""
    if (attribute := attribute.casefold()) not in _FORMS or subject not in text:
        return set()
    whole_name = re.compile(rf"(?<!\w){re.escape(subject)}(?!\w| [A-Z][a-z])")
    values: set[str] = set()
    for sentence in re.split(r"(?<=[.!?;])\s+|\n", without_idioms(text[:_LONGEST_TEXT])):
        # A summary puts a day and a speaker before each sentence.
        rest = re.sub(r"^(?:\[.*?\] )?[^:¤]{1,40}: ", "", whole_name.sub(NAME, sentence))
        values.update(_seeming_values(attribute, rest) if NAME in rest and "?" not in rest else ())
    return values
