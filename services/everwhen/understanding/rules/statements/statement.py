"""What a sentence is read as."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

# The subject for "I", "we" and "the user" when no speaker is named, and for an attribute that names no holder.
OWNER = "user"

# A doubted statement can only dispute the other values of its slot.
Cardinality = Literal["one", "many", "unknown", "doubted"]


@dataclass(frozen=True)
class Statement:
    """Two statements with equal slot, value and polarity are one fact, so all that tells them apart is in those."""

    # Subject and value are spelt as written, without article or closing punctuation.
    subject: str
    # The built-in English name where there is one, followed by any qualifier: "opening time on Sundays".
    attribute: str
    value: str
    # Empty for a triple. Otherwise subject and attribute are empty, and this is the key of the sentence without value.
    frame: str
    cardinality: Cardinality
    negated: bool
    # Set only if the sentence dates the state itself, never from a date that is the value.
    valid_from: datetime | None
    valid_to: datetime | None
    # The end of the period that `valid_from` is the start of. The state began at some time within it.
    begins_by: datetime | None
    # "person", "company", "project", "place" or "thing"; empty when unknown, or when the value is no entity.
    subject_type: str
    value_type: str
    # The sentence in its own language, with the speaker's name and the state's dates written out.
    text: str
    # Whether this kind of state is worth extracting from a conversation unasked.
    lasting: bool


@dataclass(frozen=True)
class Reading:
    """A statement before its speaker, dates and polarity are filled in."""

    subject: str
    attribute: str
    value: str
    cardinality: Cardinality
    qualifier: str = ""
    frame: str = ""
    # Whether the verb itself denies, as "hates" and "left" do.
    denies: bool = False
    # Whether the value is a limit: "before ten".
    bounds: bool = False
    value_type: str = ""
    lasting: bool = False
