"""Claims: single statements that a fact holds, or has ended. Facts are derived from them."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import NamedTuple, TypedDict

from everwhen.memory import ids, journal, names, values
from everwhen.memory.instants import LATEST, SECOND, Instant
from everwhen.memory.values import short
from everwhen.text import keys
from everwhen_client.errors import invalid

_NAME_CHARACTERS = 80
# Longer than a request is under way.
_STEP = 10 * SECOND
_DIGESTED = (
    *("stance", "text", "subject", "attribute", "value", "subject_key", "attribute_key", "value_key", "cardinality"),
    *("valid_from", "valid_to", "extracted", "corrects", "sources", "reason_seal"),
    *("negated", "implied_cardinality", "subject_type", "value_type", "object_key", "begins_by", "told_at"),
)


DOUBTED = "doubted"
"""An implied cardinality: the claim may not be about its slot at all, so it disputes other values and ends none."""


class Cardinality(StrEnum):
    ONE = "one"
    MANY = "many"
    UNKNOWN = "unknown"


class Stance(StrEnum):
    HOLDS = "holds"
    """The value holds from `valid_from`."""
    ENDS = "ends"
    """The value stopped holding at `valid_from`."""
    MARKER = "marker"
    """Erased. Some value began at `valid_from`, so what it replaced stays ended."""
    END_MARKER = "end_marker"
    """Erased. A value that other claims still state stopped holding at `valid_from`."""
    BLANK = "blank"
    """Erased. Only its word on the slot's cardinality is left."""


@dataclass(frozen=True, slots=True)
class Reading:
    """What the wording tells. `frame` stands for the slot of a sentence that gives no subject and attribute.

    `speaker` is the key of who says "I" or "we" in a sentence that has no slot, unless that is the owner.
    """

    frame: str = ""
    cardinality: str = ""
    subject_type: str = ""
    value_type: str = ""
    speaker: str = ""


@dataclass(frozen=True, slots=True)
class Draft:
    """A claim as its caller sent it: text, or subject, attribute and value, or both. Absent texts are empty."""

    text: str
    subject: str = ""
    attribute: str = ""
    value: str = ""
    cardinality: str = ""
    valid_from: Instant | None = None
    valid_to: Instant | None = None
    sources: Sequence[str] = ()
    reason: str = ""
    extracted: bool = False
    negated: bool = False
    reading: Reading | None = None
    time_zone: str | None = None
    begins_by: Instant | None = None
    told_at: Instant | None = None

    @property
    def is_sentence(self) -> bool:
        """Whether its slot comes from its wording, and not from a caller."""
        return self.extracted or not self.subject


class Refiling(TypedDict):
    """The change that gave a claim other keys, by its revision and stamp, and the claim's `Filing` before it."""

    revision: int
    recorded_at: Instant
    before: list[str]


@dataclass(frozen=True, slots=True)
class Claim:
    """The keys are stored with the claim, and only a journalled change gives it others.

    Without a subject, a sentence's frame is the attribute. Claims with neither share one slot of many values, in which
    the value is the text.
    """

    revision: int
    id: str
    fact_id: str
    """The id of any fact of which this is the first-recorded claim."""
    stance: str
    text: str
    subject: str
    attribute: str
    value: str
    subject_key: str
    attribute_key: str
    value_key: str
    negated: bool
    cardinality: str
    """What the caller said."""
    implied_cardinality: str
    """What the wording suggests. It counts where neither a caller nor a rule has said."""
    subject_type: str
    value_type: str
    object_key: str
    """The value as an entity's key, if it could name one."""
    valid_from: Instant
    valid_to: Instant | None
    extracted: bool
    corrects: int | None
    """The first claim of the fact that this one put right."""
    sources: Sequence[int]
    """The revisions of the episode versions that it cites."""
    reason: str
    recorded_at: Instant
    salt: bytes | None
    reason_salt: bytes | None
    reason_seal: str
    begins_by: Instant | None = None
    """Set if its text gave the start as a period, such as "this year": the value began from `valid_from` to here."""
    told_at: Instant | None = None
    """When that text was said."""
    refiled: Refiling | None = None
    horizon: Instant | None = None
    """See `increments.horizons`. It is derived, and so in no digest."""

    @property
    def is_erased(self) -> bool:
        return self.stance not in (Stance.HOLDS, Stance.ENDS)

    @property
    def side(self) -> str:
        """The value, as affirmed or as denied. Only claims of one side join into a fact."""
        return f"{'-' if self.negated else '+'}{self.value_key}"

    @property
    def opposite(self) -> str:
        return f"{'+' if self.negated else '-'}{self.value_key}"

    @property
    def wording(self) -> str:
        """What it is searched by: its text, followed by any of its parts that the text does not spell out."""
        text = self.text.casefold()
        return " ".join(
            [self.text, *(part for part in (self.subject, self.attribute, self.value) if part.casefold() not in text)]
        )

    def digest(self) -> bytes:
        """Leaves out `fact_id`, which passes to another claim when a fact's first one is erased."""
        content = {name: getattr(self, name) for name in _DIGESTED} | self.filing_at(self.recorded_at)._asdict()
        return journal.salted_digest(self.salt or b"", content)

    def filing_at(self, known_at: Instant) -> "Filing":
        if self.refiled and known_at < self.refiled["recorded_at"]:
            return Filing(*self.refiled["before"])
        return Filing(self.subject_key, self.attribute_key, self.value_key, self.object_key)

    def filing_digest(self) -> str:
        """Of its keys as they are now."""
        return journal.salted_digest(self.salt or b"", self.filing_at(LATEST)._asdict()).hex()[:32]


def attribute_key(attribute: str) -> str:
    return short(keys.attribute_key(attribute))


class Filing(NamedTuple):
    """The keys that put a claim into its slot, and say which claims have its value."""

    subject_key: str
    attribute_key: str
    value_key: str
    object_key: str


def _hashed(text: str, length: int) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:length]


def filing_of(draft: Draft, entity_of: Callable[[str], str]) -> Filing:
    """`entity_of` gives the key of the entity that a name means."""
    reading, value = draft.reading or Reading(), draft.value
    if not draft.subject and not reading.frame:
        voice = _hashed(reading.speaker, 16) + ":" if reading.speaker else ""
        return Filing("", "", short(voice + values.sentence_key(draft.text)), "")
    if not draft.subject:
        frame = values.with_details(reading.frame, values.frame_details(draft.text, reading.frame))
        return Filing("", "~" + _hashed(frame, 32), value and short(values.value_key(value, reading.frame)), "")
    subject, is_organisation = entity_of(draft.subject), values.kind_of(draft.attribute) is values.Kind.ORGANISATION
    is_object = not draft.negated and (reading.value_type or (len(value) <= _NAME_CHARACTERS and value[:1].isalpha()))
    is_entity = is_organisation or (is_object and (reading.value_type or any(keys.marks_of(value))))
    entity = entity_of(value) if is_entity else names.family_of(value) if is_object else ""
    value_key = entity if is_organisation else short(values.value_key(value, draft.attribute))
    return Filing(subject, attribute_key(draft.attribute), value_key, entity if is_object else "")


def text_of(draft: Draft) -> str:
    return draft.text or f"{draft.subject}'s {draft.attribute} is {'not ' * draft.negated}{draft.value}"


def as_stored(draft: Draft) -> Draft:
    """Without the blanks and the closing marks that belong to none of its parts."""
    subject = draft.subject and keys.without_closing_punctuation(draft.subject)
    value = draft.value and values.as_stored(draft.value, draft.attribute or (draft.reading or Reading()).frame)
    return replace(draft, subject=subject, attribute=draft.attribute.strip(), value=value)


def on_the_journals_clock(draft: Draft, now: Instant, stamp: Instant) -> Draft:
    """A clock that has stepped back lies behind the journal's stamps. Its "now" still comes after all that is known."""
    if draft.valid_from is None or draft.begins_by is not None or stamp - now < _STEP:
        return draft
    is_now = abs(draft.valid_from - now) < _STEP and (draft.valid_to is None or draft.valid_to > stamp)
    return replace(draft, valid_from=stamp) if is_now else draft


def new_claim(
    draft: Draft,
    sources: Sequence[int],
    revision: int,
    stamp: Instant,
    path: str,
    entity_of: Callable[[str], str],
    corrects: int | None = None,
) -> Claim:
    """A claim with no start is valid from now. If its end has passed, it says only that the value has ended."""
    stance, valid_from, valid_to = Stance.HOLDS, draft.valid_from, draft.valid_to
    if valid_from is None:
        ended = valid_to is not None and valid_to <= stamp
        stance, valid_from, valid_to = (Stance.ENDS, valid_to or 0, None) if ended else (stance, stamp, valid_to)
    if valid_to is not None and valid_to <= valid_from:
        raise invalid(f"{path}valid_to", "must be after valid_from")
    draft, reason_salt, reading = as_stored(draft), ids.new_salt(), draft.reading or Reading()
    subject, attribute, value, filing = draft.subject, draft.attribute, draft.value, filing_of(draft, entity_of)
    return Claim(
        revision=revision,
        id=ids.new_id(ids.Prefix.CLAIM),
        fact_id=ids.new_id(ids.Prefix.FACT),
        stance=stance.value,
        text=text_of(draft),
        subject=subject,
        attribute=attribute,
        value=value if subject else "",
        **filing._asdict(),
        negated=draft.negated,
        cardinality=draft.cardinality if filing.attribute_key else "",
        implied_cardinality=reading.cardinality,
        subject_type=reading.subject_type,
        value_type=reading.value_type,
        valid_from=valid_from,
        valid_to=valid_to,
        extracted=draft.extracted,
        corrects=corrects,
        sources=sorted(set(sources)),
        reason=draft.reason,
        recorded_at=stamp,
        salt=ids.new_salt(),
        reason_salt=reason_salt,
        reason_seal=journal.sealed_reason(reason_salt, draft.reason),
        begins_by=draft.begins_by,
        told_at=None if draft.begins_by is None else draft.told_at,
    )
