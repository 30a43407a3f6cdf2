"""From a turn to its lasting statements."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime
from itertools import islice

from everwhen.text.dates import find_dates
from everwhen.text.languages import language_of
from everwhen.understanding.rules.statements import OWNER, Statement, read_statement
from everwhen.understanding.rules.talk.extraction import caution, chinese, english, german, spanish
from everwhen.understanding.rules.talk.extraction.clauses import asserted_clauses, telling_sentences
from everwhen.understanding.rules.talk.extraction.cues import Cues
from everwhen.understanding.rules.talk.extraction.prose import own_words
from everwhen.understanding.rules.talk.extraction.worth import is_worth_keeping

_MOST_STATEMENTS = 20
_MOST_CLAUSES = 60
_LONGEST_IMPERSONAL_PARAGRAPH = 350
CUES = {"en": english.CUES, "de": german.CUES, "es": spanish.CUES, "zh": chinese.CUES}


def extract(text: str, reference: datetime, speaker: str = "") -> list[Statement]:
    """The lasting triples that a person's turn asserts, each once and at most 20. In doubt, none."""
    if reference.utcoffset() is None:
        reference = reference.replace(tzinfo=UTC)
    prose = own_words(text)
    cues = CUES[language_of(prose)]
    prose = "\n".join(line for line in prose.split("\n") if not _is_exposition(line, cues))
    candidates = list(islice(_candidates(prose, cues), _MOST_CLAUSES))
    # An order in English often comes with a text in another language.
    if not candidates or any(order.search(prose) for order in {cues.not_meant, english.CUES.not_meant}):
        return []
    statements: dict[tuple[str, str, str, bool], Statement] = {}
    for clause, when in candidates:
        if found := _read(clause, prose, cues, reference, speaker):
            if when and (dates := find_dates(when, reference, prefer="nearest" if cues.starts.match(when) else "past")):
                found = replace(found, valid_from=dates[0].period_from, begins_by=dates[0].period_to)
            statements.setdefault((found.subject, found.attribute, found.value, found.negated), found)
    return list(statements.values())[:_MOST_STATEMENTS]


def _read(clause: str, prose: str, cues: Cues, reference: datetime, speaker: str) -> Statement | None:
    owner = speaker.strip() or OWNER
    found = read_statement(clause, reference, speaker)
    if not found or not found.lasting or found.frame:
        return None
    found = caution.in_its_slot(found, owner, cues, reference)
    if found and caution.is_holderless(found, clause, cues):
        found = caution.as_the_speakers(found, owner, clause, telling_sentences(prose, cues), cues)
    if not found or not is_worth_keeping(found, clause, cues, speaker):
        return None
    # "Wow, Max loves playing fetch!" repeats what the listener has just been told or shown.
    if owner not in found.subject and any(clause in each for each in cues.exclamation.findall(prose)):
        return None
    return caution.as_sure_as_said(found, clause, cues)


def _is_exposition(paragraph: str, cues: Cues) -> bool:
    """A long paragraph without its speaker in it was pasted. Bytes are counted, since Chinese needs few characters."""
    is_long = len(paragraph.encode(errors="replace")) > _LONGEST_IMPERSONAL_PARAGRAPH
    return is_long and not cues.first_person.search(paragraph)


def _candidates(prose: str, cues: Cues) -> Iterator[tuple[str, str]]:
    """The clauses to read, each with the words for its date if a rewording took those away."""
    for clause in asserted_clauses(prose, cues):
        if cues.first_person.search(clause):
            # A plan or an event still tells whom and what its speaker has.
            asides = (found.expand(words) for aside, words in cues.asides if (found := aside.search(clause)))
            yield from (_completed(aside, cues) for aside in dict.fromkeys(asides))
        if not cues.unfit.search(clause):
            completed, when = _completed(clause, cues)
            if cues.promising.search(completed) and not cues.reaction.search(completed):
                yield completed, when


def _completed(clause: str, cues: Cues) -> tuple[str, str]:
    when = ""
    for gap, filling in cues.completions:
        if found := gap.match(clause):
            clause, when = found.expand(filling) + clause[found.end() :], found.groupdict().get("when") or when
    return clause, when
