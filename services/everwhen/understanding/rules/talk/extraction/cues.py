"""The shape of what a language contributes to extraction: patterns, matched whatever the case."""

import re
from dataclasses import dataclass

from everwhen.text.names.known import FIRST_NAMES

# A pattern, and the template of the words that take its place.
Rewording = tuple[re.Pattern[str], str]

FIRST_NAME = f"(?:{'|'.join(sorted(name.capitalize() for name in FIRST_NAMES))})"


def pattern(source: str, *, cased: bool = False) -> re.Pattern[str]:
    """Alternatives that may run over several lines. Only the blanks that start a line are ignored."""
    return re.compile(
        "(?:" + "".join(line.lstrip() for line in source.splitlines()) + ")", 0 if cased else re.IGNORECASE
    )


@dataclass(frozen=True)
class Cues:
    # Anywhere in a turn: it is a game, a joke, a letter or material to work on, and none of it counts.
    not_meant: re.Pattern[str]
    # From the sentence that has this onwards, the words are someone else's, the memory's, or a brief for a text.
    hands_over: re.Pattern[str]
    # Anywhere in a sentence: none of it is asserted.
    conditional: re.Pattern[str]
    # In a clause: neither it nor the rest of its sentence is asserted (reports, wishes, doubts).
    unasserted: re.Pattern[str]
    # At the start of a clause: it is a question or an order, even without a question mark.
    asks: re.Pattern[str]
    # At the start and at the end of a clause: words that add nothing, a label before a colon among them.
    opening_filler: re.Pattern[str]
    closing_filler: re.Pattern[str]
    # Between two clauses.
    joint: re.Pattern[str]
    # Anywhere in a clause: it needs its context, or tells of a plan or a passing state.
    unfit: re.Pattern[str]
    # The quick test that spares most clauses the reader: every lasting statement has one of these.
    promising: re.Pattern[str]
    # At the start of a clause: its subject is a definite noun, which may need the conversation to be understood.
    definite: re.Pattern[str]
    first_person: re.Pattern[str]
    # Anywhere in a clause: it answers what was just said or shown ("I love the colours").
    reaction: re.Pattern[str]
    # In a subject, attribute or value: a word that shows it to be a piece of a clause, and no noun phrase.
    clause_word: re.Pattern[str]
    vague_value: re.Pattern[str]
    # The whole of what someone "is", if that lasts.
    trait: re.Pattern[str]
    # A sentence that opens with a cry of surprise.
    exclamation: re.Pattern[str]
    # At the end of a sentence: it asks for agreement, even without a question mark.
    tag: re.Pattern[str]
    # In a clause: the joining or leaving is that of a job, or the moving that of a home.
    of_a_job: re.Pattern[str]
    of_a_home: re.Pattern[str]
    # In a name: it is a company's, though it has no legal suffix.
    company: re.Pattern[str]
    # The whole of the words after an employer or a home, if it is one just the same: "as CTO", "with Oren".
    circumstance: re.Pattern[str]
    # A phrase that says from when something holds, and a word in it that says until when.
    starts: re.Pattern[str]
    stops: re.Pattern[str]
    # In a clause: its value takes the place of one that the listener knows.
    change: re.Pattern[str]
    # In a subject: an unnamed relation of which one can have several.
    one_of_several: re.Pattern[str]
    # For a sentence, before it is cut into clauses.
    openings: tuple[Rewording, ...] = ()
    # Each makes one more clause of what is said in passing: "my sister Ana".
    asides: tuple[Rewording, ...] = ()
    # For a clause: a subject that was left out, or the state that an event sets. A group "when" dates that state.
    completions: tuple[Rewording, ...] = ()
