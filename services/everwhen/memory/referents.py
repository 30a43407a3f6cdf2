"""Two texts can read alike and speak of different things. This decides whether their wording may be compared."""

from datetime import datetime
from functools import lru_cache
from typing import NamedTuple

from everwhen.memory.claims import Claim, attribute_key
from everwhen.memory.names import family_of, family_of_key
from everwhen.text.dates import find_dates
from everwhen.text.keys import without_closing_punctuation
from everwhen.text.person import is_first_person
from everwhen.understanding.rules.statements import OWNER, read_statement


class Occasion(NamedTuple):
    """Who said something, and when: what "I" and "on Monday" mean in it. No speaker is the owner."""

    speaker: str
    moment: datetime


class Said(NamedTuple):
    """`occasions` are those of the episodes that the claim cites, or else the owner's at the claim's own time."""

    claim: Claim
    occasions: tuple[Occasion, ...]


def comparable(first: Said, second: Said) -> bool:
    """If not, only their slots say how the two claims relate."""
    return (
        not is_structured(first)
        and not is_structured(second)
        and _speakers_agree(first, second)
        and _dates_agree(first, second)
    )


def is_structured(said: Said) -> bool:
    """Whether its subject, attribute and value are other than its text says, so that the text is not all of it."""
    claim = said.claim
    parts = family_of_key(claim.subject_key), claim.attribute_key, claim.value.casefold(), claim.negated
    return bool(claim.subject) and all(_parts(claim.text, occasion) != parts for occasion in said.occasions)


@lru_cache(maxsize=4096)
def _parts(text: str, occasion: Occasion) -> tuple[str, str, str, bool] | None:
    read = read_statement(text, occasion.moment, occasion.speaker)
    if read is None or not read.subject:
        return None
    subject, value = (without_closing_punctuation(part) if part else "" for part in (read.subject, read.value))
    return family_of(subject), attribute_key(read.attribute.strip()), value.casefold(), read.negated


def _speakers_agree(first: Said, second: Said) -> bool:
    own, other = ({family_of(each.speaker or OWNER) for each in said.occasions} for said in (first, second))
    return own == other or not (is_first_person(first.claim.text) and is_first_person(second.claim.text))


def _dates_agree(first: Said, second: Said) -> bool:
    """A time that both texts name must mean the same days in both. One that only one names may be what has changed."""
    then, now = first.occasions[0].moment, second.occasions[0].moment
    if then.date() == now.date() or not (named := _days(first.claim.text, then)):
        return True
    shared = named & _days(second.claim.text, then)
    return shared <= _days(second.claim.text, now)


def _days(text: str, moment: datetime) -> set[tuple[int, int]]:
    return {(each.period_from.toordinal(), each.period_to.toordinal()) for each in find_dates(text, moment)}
