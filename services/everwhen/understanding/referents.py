"""Two texts can read alike and speak of different things. This decides whether their wording may be compared."""

from collections.abc import Sequence

from everwhen.memory.claims import attribute_key
from everwhen.memory.contradiction import Worded
from everwhen.memory.names import family_of, family_of_key
from everwhen.memory.relations import Occasion, Said
from everwhen.text.keys import without_closing_punctuation
from everwhen.text.person import is_first_person
from everwhen.understanding.readings import Readings
from everwhen.understanding.rules.statements import OWNER


def comparable_among(others: Sequence[Worded], said: Sequence[Said], readings: Readings) -> list[Worded]:
    """Those whose wording may be compared with a claim's. `said` has that claim first, and then their heads."""
    return [other for other, its in zip(others, said[1:], strict=True) if comparable(said[0], its, readings)]


def comparable(first: Said, second: Said, readings: Readings) -> bool:
    """If not, only their slots say how the two claims relate."""
    return (
        not is_structured(first, readings)
        and not is_structured(second, readings)
        and _speakers_agree(first, second)
        and _dates_agree(first, second, readings)
    )


def is_structured(said: Said, readings: Readings) -> bool:
    """Whether its subject, attribute and value are other than its text says, so that the text is not all of it."""
    claim = said.claim
    parts = family_of_key(claim.subject_key), claim.attribute_key, claim.value.casefold(), claim.negated
    return bool(claim.subject) and all(_parts(claim.text, occasion, readings) != parts for occasion in said.occasions)


def _parts(text: str, occasion: Occasion, readings: Readings) -> tuple[str, str, str, bool] | None:
    read = readings.statement(text, occasion.moment, occasion.speaker)
    if read is None or not read.subject:
        return None
    subject, value = (without_closing_punctuation(part) if part else "" for part in (read.subject, read.value))
    return family_of(subject), attribute_key(read.attribute.strip()), value.casefold(), read.negated


def _speakers_agree(first: Said, second: Said) -> bool:
    own, other = ({family_of(each.speaker or OWNER) for each in said.occasions} for said in (first, second))
    return own == other or not (is_first_person(first.claim.text) and is_first_person(second.claim.text))


def _dates_agree(first: Said, second: Said, readings: Readings) -> bool:
    """A time that both texts name must mean the same days in both. One that only one names may be what has changed."""
    then, now = first.occasions[0].moment, second.occasions[0].moment
    if then.date() == now.date() or not (named := readings.days(first.claim.text, then)):
        return True
    shared = named & readings.days(second.claim.text, then)
    return shared <= readings.days(second.claim.text, now)
