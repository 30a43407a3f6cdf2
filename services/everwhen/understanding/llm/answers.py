"""Turns the model's answer into claims, links and names. One bad proposal costs no other."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple, TypeVar

from pydantic import ValidationError

from everwhen.memory import instants
from everwhen.memory.claims import Cardinality, Claim, Draft, Reading, attribute_key
from everwhen.memory.episodes import Episode
from everwhen.memory.follow_ups import Link, Relation, Span, link_between, span_of, time_of
from everwhen.memory.instants import Instant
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
    is_whole: bool = True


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
        self._seen = frozenset(each.claim.revision for each in material.facts.values())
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
        read = None
        try:
            written = WrittenFact.model_validate(given)
            quoted = (each for each in self.turns.values() if each.source.find(written.quote))
            self._take(read := _required(self.turns.get(written.turn) or next(quoted, None)), written)
        except (ValidationError, _DroppedError):
            (read or next(iter(self.turns.values()))).dropped += 1
            for each in [read] if read else self.turns.values():
                each.is_whole = False

    def _take(self, read: _Read, written: WrittenFact) -> None:
        episode = read.turn.episode
        quoted = _required(read.source.find(written.quote))
        span = _sentences_around(episode.text, quoted)
        effect = _required(next((each for each in Effect if each == (written.effect or "new").lower()), None))
        keys = [written.of] if isinstance(written.of, str) else written.of or []
        named = [self._named[key] for key in dict.fromkeys(keys) if key in self._named][:_MOST_TARGETS]
        facts = [each for each in named if each.fact]
        if effect == Effect.REPEATS and facts and _has_other_numbers(written, facts[0]):
            effect = Effect.DOUBTS
        old = [each.fact for each in facts if each.fact]
        draft = _with_dates(self._draft(read, written, quoted, effect, old), read, written, effect)
        if effect.challenges and old and draft.negated == old[0].negated and _is_in_place_of(old[0], draft):
            is_due = (old[0].valid_from or 0) > episode.occurred_at
            if draft.begins_by is not None and (effect == Effect.CORRECTS or is_due):
                effect = Effect.CORRECTS
            else:
                # What has changed is in the sentence alone, and an equal value would make it a repeat.
                draft = replace(draft, value=draft.text)
        # The turn may be older than a fact that it differs from, which then is the one that changes it.
        later = [each for each in facts if _told_at(each.statement) > episode.occurred_at and effect != Effect.DOUBTS]
        if later and effect == Effect.CHANGES and draft.valid_from is not None and draft.valid_to is None:
            if (end := min(time_of(each.statement) for each in later)) > draft.valid_from:
                draft = replace(draft, valid_to=end)
            else:
                effect, later = Effect.DOUBTS, []
        targets = [each.target for each in facts if each.target is not None and each not in later]
        read.proposals.append(proposal := Proposal(draft, effect, targets, self._seen))
        relation = _RELATIONS.get(effect, Relation.CHANGES)
        for each in (each for each in named if each.statement.revision != episode.revision):
            link = link_between((episode, span), each[:2], relation)._replace(sure=relation == Relation.CHANGES)
            if link.challenges or each.statement.revision not in read.links:
                read.links[each.statement.revision] = link
        if written.id and written.id not in self._named:
            self._named[written.id] = _Named(episode, span, draft, proposal)

    def _draft(
        self, read: _Read, written: WrittenFact, quoted: Span, effect: Effect, facts: list[Claim | Draft]
    ) -> Draft:
        episode, old = read.turn.episode, next(iter(facts), None) if effect != Effect.NEW else None
        text, value = _clean(written.text, _TEXT_BYTES), _clean(written.value, _TEXT_BYTES)
        subject, attribute = self._subject(written, episode), _clean(written.attribute, _NAME_BYTES)
        negated = effect == Effect.ENDS
        if old and old.subject:
            subject, attribute = subject or old.subject, attribute or old.attribute
        if old and old.subject and (effect in (Effect.REPEATS, Effect.ENDS) or not value):
            subject, attribute, value = old.subject, old.attribute, old.value
            negated = old.negated if effect == Effect.REPEATS else not old.negated
        unfounded = partial(
            self._grounds.unfounded,
            turn=read.turn.text,
            said_at=episode.local_time,
            changed=" ".join(fact.text for fact in facts),
        )
        in_text = unfounded(text)
        # A word that is only capitalised reads like a name by itself, so the sentence and the names decide what is one.
        invented = [name for name in (*in_text, *self._names) if not self._grounds.has_name(name)]
        if any(squeezed(name) in squeezed(subject) for name in invented):
            raise _DroppedError
        if any(squeezed(name) in squeezed(value) for name in invented) or any(
            each[0].isdigit() for each in unfounded(value)
        ):
            text, value = "", _slice(episode, quoted)
        if in_text or not text:
            text = _slice(episode, _sentences_around(episode.text, quoted))
        draft = extracted_draft(episode, text)
        if not (subject and attribute and value):
            return replace(draft, reading=Reading(speaker=family_of(speaker_of(episode))))
        is_alias = attribute_key(attribute) == ALSO_KNOWN_AS
        reading = Reading(
            cardinality=written.values if written.values in (Cardinality.ONE, Cardinality.MANY) else "",
            subject_type=self._types.get(subject, ""),
            value_type=self._types.get(subject, "thing") if is_alias else self._types.get(value, ""),
        )
        return replace(draft, subject=subject, attribute=attribute, value=value, negated=negated, reading=reading)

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
        relation = Relation.COMPATIBLE if read.is_whole else Relation.UNJUDGED
        for each in [each for each in near if each.other.revision in shown][:_MOST_UNCHALLENGED]:
            link = link_between((episode, each.own_span), (each.other, each.other_span), relation)
            links.setdefault(each.other.revision, link)
        spared = [link._replace(spares_facts=True) for link in links.values()]
        return Understood(
            read.proposals, list(self._names_in(read)), spared, read.dropped, read.is_whole, read.turn.rest
        )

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
    own = numbers_in(written.value or "")
    old = repeated.fact
    return bool(old and own and numbers_in(old.value) and own.isdisjoint(numbers_in(f"{old.value} ; {old.text}")))


def _told_at(statement: Statement) -> Instant:
    """A caller may record what is yet to begin."""
    return statement.occurred_at if isinstance(statement, Episode) else min(statement.valid_from, statement.recorded_at)


def _is_in_place_of(old: Claim | Draft, new: Draft) -> bool:
    keys = ((family_of(each.subject), attribute_key(each.attribute), value_key(each.value)) for each in (old, new))
    return bool(new.subject) and len(set(keys)) == 1


def _slice(episode: Episode, span: Span) -> str:
    return _required(_clean(episode.text[slice(*span)][: _TEXT_BYTES // 4], _TEXT_BYTES))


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
