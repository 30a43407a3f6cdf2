"""What goes into a call to the LLM, and what comes out."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

# What one call takes, within `MAX_CHARACTERS`.
MAX_TURNS = 8
MAX_KNOWN = 40

Operation = Literal["add", "update", "delete", "noop"]


@dataclass(frozen=True)
class Turn:
    """With no `speaker`, "I" is the subject "user". `said_at` carries the offset in which dates are read."""

    text: str
    speaker: str
    said_at: datetime


@dataclass(frozen=True)
class Known:
    """A current fact that the turns may repeat, change or end."""

    subject: str
    attribute: str
    value: str


@dataclass(frozen=True)
class Proposal:
    """A change that the model suggests. Its words are in the turn; whether the turn means them is not verified.

    `turn` and `target` are indexes into the call's turns and known facts. Only an add has no target. The target gives
    the subject and attribute, and for delete and noop the value too. `quote` is a slice of the turn's text. `text` is
    empty if the model's sentence said more than its quote. The types
    are person, company, project, place, thing or empty. The fact begins in the period from `valid_from` to `begins_by`,
    which are midnights in the turn's zone.
    """

    turn: int
    operation: Operation
    target: int | None
    subject: str
    attribute: str
    value: str
    text: str
    quote: str
    subject_type: str
    value_type: str
    valid_from: datetime | None
    begins_by: datetime | None = None


@dataclass(frozen=True)
class Answer:
    """`rejected` counts the proposals that failed a check. `tokens` covers the request and the reply."""

    proposals: list[Proposal]
    rejected: int
    tokens: int
