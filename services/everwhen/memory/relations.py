"""How the wordings of two claims relate. The rules of memory are handed this, and read no text themselves."""

from datetime import datetime
from enum import StrEnum
from typing import NamedTuple, Protocol

from everwhen.memory.claims import Claim


class Relation(StrEnum):
    # Nothing is certain.
    NONE = "none"
    # Certainly one statement in two wordings.
    SAME = "same"
    # The newer certainly makes the older untrue.
    REPLACES = "replaces"


class Relations(Protocol):
    """What was read of pairs of texts, by the older and the newer."""

    def __getitem__(self, texts: tuple[str, str], /) -> Relation: ...


class Occasion(NamedTuple):
    """Who said something, and when: what "I" and "on Monday" mean in it. No speaker is the owner."""

    speaker: str
    moment: datetime


class Said(NamedTuple):
    """`occasions` are those of the episodes that the claim cites, or else the owner's at the claim's own time."""

    claim: Claim
    occasions: tuple[Occasion, ...]
