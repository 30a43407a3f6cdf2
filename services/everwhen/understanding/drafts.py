"""From what a sentence says to the claim that it makes."""

from dataclasses import replace
from datetime import datetime

from everwhen.memory import instants
from everwhen.memory.claims import Draft, Reading
from everwhen.memory.episodes import Episode
from everwhen.memory.instants import Instant
from everwhen.memory.names import family_of
from everwhen.text.keys import OWNER_KEY
from everwhen.text.keys.spelling import is_code
from everwhen.text.person import is_first_person
from everwhen.understanding.readings import Readings
from everwhen.understanding.rules.statements import Statement


def extracted_draft(episode: Episode, text: str) -> Draft:
    return Draft(text, sources=[episode.id], extracted=True)


def dated(draft: Draft, episode: Episode) -> Draft:
    """Valid from the date that it names, or else from when it was said."""
    if draft.valid_from is None and (draft.valid_to is None or draft.valid_to > episode.occurred_at):
        return replace(draft, valid_from=episode.occurred_at)
    return draft


def as_told(draft: Draft, source: Episode | None, stamp: Instant, readings: Readings) -> Draft:
    """ "I" and "yesterday" are those of the episode that a claim cites, or else the owner's and the claim's own."""
    if source:
        return replace(understood(draft, source.local_time, source.speaker, readings), told_at=source.occurred_at)
    moment = stamp if draft.valid_from is None else draft.valid_from
    return replace(understood(draft, instants.to_datetime(moment, 0, draft.time_zone), "", readings), told_at=stamp)


def understood(draft: Draft, reference: datetime, speaker: str, readings: Readings) -> Draft:
    """A caller's draft, with what its wording tells. What the caller has said is never overruled."""
    if draft.reading:
        return draft
    if draft.subject:
        subject_type, value_type = readings.type_of(draft.subject), readings.type_of(draft.value)
        return replace(draft, reading=Reading(subject_type=subject_type, value_type=value_type))
    statement = readings.statement(draft.text, reference, speaker)
    voice = family_of(speaker) if speaker.strip() else OWNER_KEY
    if statement is not None:
        return with_statement(draft, statement if voice == OWNER_KEY else _in_voice(statement, draft.text, voice))
    if voice != OWNER_KEY and is_first_person(draft.text):
        return replace(draft, reading=Reading(speaker=voice))
    return draft


def _in_voice(statement: Statement, text: str, voice: str) -> Statement:
    """A first person that the grammar did not resolve, as in "is mine", gives each speaker a slot of their own."""
    slot = statement.frame or f"{statement.subject} {statement.attribute}"
    if not (is_first_person(text) and is_first_person(f"{slot} {statement.value}")):
        return statement
    return replace(statement, subject="", attribute="", frame=f"{voice}: {slot.casefold()}")


def with_statement(draft: Draft, statement: Statement, turn: str = "") -> Draft:
    """The sentence's own dates count as far as they fit those of the draft. `turn` is the text that it is from."""
    start, end = _instant(statement.valid_from), _instant(statement.valid_to)
    start = draft.valid_from if draft.valid_from is not None else start
    if draft.valid_to is not None:
        start, end = draft.valid_from, draft.valid_to
    elif start is not None and end is not None and end <= start:
        end = None
    # Nothing tells whether the mark in "The password is Summer2024!" is the password's.
    is_exclaimed = is_code(statement.value) and f"{statement.value}!" in (turn or draft.text)
    is_read = draft.valid_from is None and start is not None
    return replace(
        draft,
        subject=statement.subject,
        attribute=statement.attribute,
        value=statement.value + "!" * is_exclaimed,
        negated=statement.negated,
        valid_from=start,
        valid_to=end,
        begins_by=_instant(statement.begins_by) if is_read else None,
        reading=Reading(
            frame=statement.frame,
            cardinality=statement.cardinality,
            subject_type=statement.subject_type,
            value_type=statement.value_type,
        ),
    )


def _instant(moment: datetime | None) -> Instant | None:
    instant = None if moment is None else instants.from_datetime(moment)
    return instant if instant is not None and instants.EARLIEST <= instant <= instants.LATEST else None
