"""Turns the model's answer into claims, links and names. One bad proposal costs no other."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, TypeVar

from pydantic import ValidationError

from everwhen.memory import instants
from everwhen.memory.claims import Cardinality, Claim, Draft, Reading, attribute_key
from everwhen.memory.episodes import Episode
from everwhen.memory.follow_ups import Link, Relation, Span, link_between, span_of, time_of
from everwhen.memory.names import family_of
from everwhen.memory.proposals import ALSO_KNOWN_AS, Effect, Proposal
from everwhen.text.keys import value_key
from everwhen.text.sentences import sentences
from everwhen.understanding import parts
from everwhen.understanding.drafts import dated, extracted_draft
from everwhen.understanding.llm import dating
from everwhen.understanding.llm.checks import Grounds, numbers_in
from everwhen.understanding.llm.material import Material, Turn, speaker_of
from everwhen.understanding.llm.prompt import WrittenFact, WrittenName
from everwhen.understanding.llm.quoting import Source, squeezed
from everwhen.understanding.reader import Statement, Understood
from everwhen.understanding.rules.talk import Name

T = TypeVar("T")

_MOST_PROPOSALS = 100
_MOST_TARGETS = 8
_NAME_BYTES = 256
_TEXT_BYTES = 4096
_MOST_UNCHALLENGED = 2
_WORTH_LINKING = 0.1

# A pronoun as a subject would gather the facts of different people.
_SELF = re.compile(r"(?i)i|me|myself|(the )?(speaker|user)|ich|yo|je|我|用户|(der )?(be)?nutzer|(el )?usuario")
_NOBODY = re.compile(r"(?i)you|he|she|they|du|er|sie|tú|él|ella|ellos|[你他她它]们?")
_RELATIONS = {Effect.NEW: Relation.COMPATIBLE, Effect.REPEATS: Relation.SAME, Effect.DOUBTS: Relation.CONTRADICTS}


class _DroppedError(Exception):
    pass


class _Named(NamedTuple):
    """What an id stands for: a part of a statement, and the fact or proposal that came of it."""

    statement: Statement
    span: Span
    fact: Claim | Draft | None = None
    target: int | Proposal | None = None


@dataclass
class _Read:
    turn: Turn
    source: Source
    proposals: list[Proposal] = field(default_factory=list)
    links: dict[int, Link] = field(default_factory=dict)
    dropped: int = 0


def understood(material: Material, content: dict[str, Any]) -> dict[int, Understood]:
    """By the turns' revisions."""
    written, names = (found if isinstance(found := content.get(key), list) else [] for key in ("facts", "names"))
    answer = _Answer(material, names[:_MOST_PROPOSALS])
    for number, each in enumerate(written):
        answer.take(each if number < _MOST_PROPOSALS else None)
    return {read.turn.episode.revision: answer.of(read) for read in answer.turns.values()}


class _Answer:
    def __init__(self, material: Material, names: list[object]) -> None:
        self.turns = {
            key: _Read(turn, Source(turn.episode.text, turn.context.start, turn.rest or len(turn.episode.text)))
            for key, turn in material.turns.items()
        }
        self._grounds = Grounds(material.texts)
        self._seen = frozenset(each.head.revision for each in material.facts.values())
        self._named = {key: _Named(t.episode, (0, len(t.episode.text))) for key, t in material.turns.items()}
        self._named |= {key: _Named(each.other, each.other_span) for key, each in material.earlier.items()}
        for key, (head, told_by) in material.facts.items():
            self._named[key] = _Named(told_by, span_of(head, told_by.text), head, head.revision)
        self._types = {each.subject: each.subject_type for each, _ in material.facts.values() if each.subject_type}
        self._names: dict[str, str] = {}
        for each in names:
            with suppress(ValidationError, _DroppedError):
                name = WrittenName.model_validate(each)
                self._names[_clean(name.name, _NAME_BYTES)] = name.type
        self._types |= self._names

    def take(self, given: object) -> None:
        key = given.get("turn") if isinstance(given, dict) else None
        read = self.turns.get(key) if isinstance(key, str) else None
        try:
            self._take(_required(read), WrittenFact.model_validate(given))
        except (ValidationError, _DroppedError):
            (read or next(iter(self.turns.values()))).dropped += 1

    def _take(self, read: _Read, written: WrittenFact) -> None:
        episode = read.turn.episode
        span = _sentences_around(episode.text, _required(read.source.find(written.quote)))
        effect = _required(next((each for each in Effect if each == (written.effect or Effect.NEW)), None))
        keys = [written.of] if isinstance(written.of, str) else written.of or []
        named = [self._named[key] for key in dict.fromkeys(keys) if key in self._named][:_MOST_TARGETS]
        facts = [each for each in named if each.fact]
        if effect == Effect.REPEATS and facts and _has_other_numbers(written, facts[0]):
            effect = Effect.DOUBTS
        draft = self._draft(read, written, span, effect, [each.fact for each in facts if each.fact])
        draft = _with_dates(draft, read, written, effect)
        # The turn may be older than a fact that it differs from, which then is the one that changes it.
        later = [time_of(each.statement) for each in facts if time_of(each.statement) > episode.occurred_at]
        if later and effect == Effect.CHANGES and draft.valid_from is not None and draft.valid_to is None:
            draft = replace(draft, valid_to=min(later))
        older = (each for each in facts if time_of(each.statement) <= episode.occurred_at or effect == Effect.DOUBTS)
        targets = [each.target for each in older if each.target is not None]
        read.proposals.append(proposal := Proposal(draft, effect, targets, self._seen))
        relation = _RELATIONS.get(effect, Relation.CHANGES)
        for each in (each for each in named if each.statement.revision != episode.revision):
            link = link_between((episode, span), each[:2], relation)._replace(sure=relation == Relation.CHANGES)
            if link.challenges or each.statement.revision not in read.links:
                read.links[each.statement.revision] = link
        if written.id and written.id not in self._named:
            self._named[written.id] = _Named(episode, span, draft, proposal)

    def _draft(
        self, read: _Read, written: WrittenFact, span: Span, effect: Effect, facts: list[Claim | Draft]
    ) -> Draft:
        episode, old = read.turn.episode, next(iter(facts), None) if effect != Effect.NEW else None
        text, attribute = _clean(written.text, _TEXT_BYTES), _clean(written.attribute, _NAME_BYTES)
        value = _clean(None if written.value is None else str(written.value), _TEXT_BYTES)
        subject, negated = self._subject(written, episode), effect == Effect.ENDS
        if old and old.subject:
            subject, attribute = subject or old.subject, attribute or old.attribute
        changed = " ".join(fact.text for fact in facts)
        if old and old.subject and (effect in (Effect.REPEATS, Effect.ENDS) or not value):
            subject, attribute, value = old.subject, old.attribute, old.value
            negated = old.negated if effect == Effect.REPEATS else not old.negated
        unfounded = self._grounds.unfounded(text, read.turn.text, episode.local_time, changed)
        in_parts = self._grounds.unfounded(f"{subject}, {value}", read.turn.text, episode.local_time, changed)
        in_parts |= {name for name in (subject, value) if name in self._names and not self._grounds.has_name(name)}
        # A value that is only capitalised reads like a name by itself, so the sentence decides what is one.
        if any(each in unfounded or each in self._names or each[0].isdigit() for each in in_parts):
            raise _DroppedError
        if any(squeezed(each) in squeezed(subject + value) for each in unfounded if not each[0].isdigit()):
            raise _DroppedError
        if unfounded or not text:
            text = _required(_clean(episode.text[slice(*span)][: _TEXT_BYTES // 4], _TEXT_BYTES))
        if old and effect.challenges and negated == old.negated and _is_in_place_of(old, subject, attribute, value):
            # What has changed is in the sentence alone, and an equal value would make it a repeat.
            value = text
        if not (subject and attribute and value):
            return replace(extracted_draft(episode, text), reading=Reading(speaker=family_of(speaker_of(episode))))
        is_alias = attribute_key(attribute) == ALSO_KNOWN_AS
        reading = Reading(
            cardinality=written.values if written.values in (Cardinality.ONE, Cardinality.MANY) else "",
            subject_type=self._types.get(subject, ""),
            value_type=self._types.get(subject, "thing") if is_alias else self._types.get(value, ""),
        )
        parts_given = {"subject": subject, "attribute": attribute, "value": value}
        return replace(extracted_draft(episode, text), negated=negated, reading=reading, **parts_given)  # type: ignore[arg-type]

    def _subject(self, written: WrittenFact, episode: Episode) -> str:
        subject, speaker = _clean(written.subject, _NAME_BYTES), speaker_of(episode)
        if _NOBODY.fullmatch(subject) and not any(
            subject.casefold() == name.casefold() for name in (speaker, *self._types)
        ):
            raise _DroppedError
        return _clean(speaker, _NAME_BYTES) if _SELF.fullmatch(subject) else subject

    def of(self, read: _Read) -> Understood:
        """Its nearest earlier statements are linked too: the model has seen them, and found no change."""
        episode, links = read.turn.episode, read.links
        shown = {each.statement.revision for each in self._named.values()}
        near = [each for each in read.turn.context.nearby if each.is_near and each.likeness >= _WORTH_LINKING]
        relation = Relation.UNJUDGED if read.dropped else Relation.COMPATIBLE
        for each in [each for each in near if each.other.revision in shown][:_MOST_UNCHALLENGED]:
            link = link_between((episode, each.own_span), (each.other, each.other_span), relation)
            links.setdefault(each.other.revision, link)
        spared = [link._replace(spares_facts=True) for link in links.values()]
        return Understood(read.proposals, list(self._names_in(read)), spared, read.dropped, read.turn.rest)

    def _names_in(self, read: _Read) -> Iterator[Name]:
        for name, kind in self._names.items():
            if not _SELF.fullmatch(name) and (span := read.source.find(name)):
                yield Name(name, kind, sum(1 for _ in sentences(read.turn.episode.text[: span[1]])) - 1)


def _with_dates(draft: Draft, read: _Read, written: WrittenFact, effect: Effect) -> Draft:
    """A date needs words of the turn that give it. One without is dropped, and the fact kept."""
    episode = read.turn.episode
    if written.when and read.source.find(written.when):
        since, until = (written.since or written.until, None) if draft.negated else (written.since, written.until)
        end = dating.written_period(until, episode.local_time)
        # The words of an end, or of both a start and an end, tell the parser nothing sure of the start.
        words = "" if written.until else written.when
        if begins := dating.beginning(words, since, episode.local_time):
            start, latest = map(instants.from_datetime, begins)
            draft = replace(draft, valid_from=start, begins_by=latest, told_at=episode.occurred_at)
        if end and (begins.start < end.end if begins else not effect.challenges or episode.local_time < end.end):
            draft = replace(draft, valid_to=instants.from_datetime(end.end))
    return dated(draft, episode)


def _has_other_numbers(written: WrittenFact, repeated: _Named) -> bool:
    own = numbers_in(str(written.value or ""))
    old = repeated.fact
    return bool(old and own and numbers_in(old.value) and own.isdisjoint(numbers_in(f"{old.value} ; {old.text}")))


def _is_in_place_of(old: Claim | Draft, subject: str, attribute: str, value: str) -> bool:
    is_slot = family_of(old.subject) == family_of(subject) and attribute_key(old.attribute) == attribute_key(attribute)
    return is_slot and value_key(old.value) == value_key(value)


def _sentences_around(text: str, span: Span) -> Span:
    own = [each for each in parts.sentences_of(text) if each[0] < span[1] and span[0] < each[1]]
    if not own:
        return (0, len(text)) if len(text) <= _TEXT_BYTES // 4 else span
    return min(own[0][0], span[0]), max(own[-1][1], span[1])


def _required(found: T | None) -> T:
    if not found:
        raise _DroppedError
    return found


def _clean(text: str | None, most_bytes: int) -> str:
    """Empty if it says nothing. One that the store cannot hold fails the proposal."""
    text = (text or "").strip()
    if re.search(r"[\x00\ud800-\udfff]", text) or len(text.encode()) > most_bytes:
        raise _DroppedError
    return text if squeezed(text) else ""
