"""Fills the core's hits in from the database, which alone decides what exists and what it says."""

from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from typing import TypeAlias

from sqlalchemy import Connection

from everwhen.hosting.api.fact_messages import FactMessages
from everwhen.hosting.api.moments import Moments
from everwhen.memory import precedence
from everwhen.memory.claims import Cardinality
from everwhen.memory.contradiction import Worded
from everwhen.memory.disputes import ConflictReason
from everwhen.memory.facts import Fact, contains
from everwhen.memory.precedence import Ranked
from everwhen.retrieval.query import Found, Query
from everwhen.retrieval.shown import Shown, episode_hit, fact_hit, summary_hit
from everwhen.store import claims, episodes, facts, item_status, outdated, summaries
from everwhen.store.spaces import Space
from everwhen.text.words import content_words

_FACTS_JOINED = 20

Slot: TypeAlias = tuple[int, str, str]


def fill_in(connection: Connection, query: Query, found: Sequence[Found]) -> list[Shown]:
    ranked: list[tuple[int, Ranked[Shown]]] = []
    for number, space in enumerate(query.at.spaces):
        own = {hit.key: (place, hit) for place, hit in enumerate(found) if hit.space == number}
        ranked += _of_space(connection, space, query, own)
    ordered = precedence.arranged([each for _, each in sorted(ranked, key=lambda pair: pair[0])], query.limit)
    # By score, since facts may have traded places.
    relevances = {hit.score: hit.relevance for hit in found}
    for each in ordered:
        each.item.hit.relevance = relevances.get(each.score, 0.0)
        each.item.hit.score = each.score
        each.item.hit.signals.update(each.signals)
    return [each.item for each in ordered]


def by_ids(connection: Connection, at: Moments, ids: Sequence[str]) -> list[Shown]:
    """The episodes and facts of the one space, as far as they were believed at that moment."""
    found: dict[str, Shown] = {}
    for space in at.spaces:
        here = connection, space.id
        versions = (version for own in episodes.by_ids(*here, ids).values() for version in own)
        said = {each.revision: each for each in versions if contains(each.recorded_from, each.recorded_to, at.known_at)}
        stale = outdated.outdated(*here, said, at.valid_at, at.known_at)
        for key, episode in said.items():
            found[episode.id] = Shown(space.id, key, episode_hit(space, episode, (0, len(episode.text)), key in stale))
        named = {claim.revision for each in set(ids) - found.keys() for claim in claims.by_fact_id(*here, each)}
        describer = FactMessages(*here, stated := facts.believed(*here, named, at.known_at))
        for key, fact in stated.items():
            if message := describer.message(fact, at.known_at, at.valid_at):
                found[fact.id] = Shown(space.id, key, fact_hit(space, message))
        archived = item_status.archived(*here, [each.revision for each in found.values()], at.known_at)
        for each in found.values():
            each.hit.archived = each.revision in archived
    return [found[each] for each in dict.fromkeys(ids) if each in found]


def _of_space(
    connection: Connection, space: Space, query: Query, own: dict[int, tuple[int, Found]]
) -> list[tuple[int, Ranked[Shown]]]:
    at = query.at
    within = {key for key, (place, _) in own.items() if place < query.limit}
    said = episodes.by_revisions(connection, space.id, within)
    stale = outdated.outdated(connection, space.id, said, at.valid_at, at.known_at)
    replaced_in = {key: _replaced_slots(space, query, each) for key, each in stale.items()}
    ranked = []
    for key, episode in said.items():
        place, hit = own[key]
        shown = Shown(space.id, key, episode_hit(space, episode, hit.span, key in stale))
        ranked.append((place, Ranked(shown, hit.score, dict(hit.signals), outdated_in=replaced_in.get(key, ()))))

    if len(said) == len(within) and not stale and not query.archived:
        return ranked

    stated = facts.believed(connection, space.id, within - said.keys(), at.known_at)
    for key, summary in summaries.by_revisions(connection, space.id, within - said.keys() - stated.keys()).items():
        place, hit = own[key]
        ranked.append((place, Ranked(Shown(space.id, key, summary_hit(space, summary)), hit.score, dict(hit.signals))))
    if slots := {_slot(space, fact) for fact in stated.values() if fact.attribute_key}:
        beyond = facts.believed(connection, space.id, own.keys() - within, at.known_at)
        stated |= {key: fact for key, fact in beyond.items() if _slot(space, fact) in slots}
    # Whether or not they match the query: the facts that dispute those found, or have replaced what an episode says.
    disputed = {
        _slot(space, fact) for fact in stated.values() if fact.attribute_key and fact.is_disputed_at(at.valid_at)
    }
    joined = {fact.head: fact for fact in _holding(connection, disputed, at) if fact.is_disputed_at(at.valid_at)}
    apart = {fact.conflict_id for fact in stated.values() if _is_doubted(fact, at)}
    rivals = facts.in_conflicts(connection, space.id, list(filter(None, apart)), at.known_at)
    joined |= {fact.head: fact for fact in rivals if fact.holds_at(at.valid_at)}
    replaced = {slot for slots in replaced_in.values() for slot in slots if query.admits_any("fact")}
    joined |= {fact.head: fact for fact in _holding(connection, replaced, at)}
    unchecked = {*own, *joined} if query.archived else joined.keys() - stated.keys()
    archived = item_status.archived(connection, space.id, unchecked, at.known_at)
    joined = {key: fact for key, fact in joined.items() if query.archived or key not in archived}
    describer = FactMessages(connection, space.id, {*stated, *joined})
    for key, fact in (joined | stated).items():
        if message := describer.message(fact, at.known_at, at.valid_at):
            shown = Shown(space.id, key, fact_hit(space, message))
            place, match = own.get(key, (len(own) + query.limit, None))
            score, signals = (match.score, dict(match.signals)) if match else (0.0, {})
            slot: Hashable = _slot(space, fact) if fact.attribute_key else None
            slot = fact.conflict_id if _is_doubted(fact, at) else slot
            ranked.append((place, Ranked(shown, score, signals, slot, fact.rank, message.disputed)))
    for _, each in ranked if archived else ():
        each.item.hit.archived = each.item.revision in archived
    return ranked


def _slot(space: Space, fact: Fact) -> Slot:
    return space.id, fact.subject_key, fact.attribute_key


def _is_doubted(fact: Fact, at: Moments) -> bool:
    """Whether its rival is in another slot."""
    return fact.conflict_reason == ConflictReason.WORDING and fact.is_disputed_at(at.valid_at)


def _holding(connection: Connection, slots: Collection[Slot], at: Moments) -> Iterator[Fact]:
    for space_id, subject, attribute in slots:
        yield from facts.page(
            connection,
            space_id,
            subjects=[subject],
            attributes=[attribute],
            valid_at=at.valid_at,
            known_at=at.known_at,
            limit=_FACTS_JOINED,
        )


def _replaced_slots(space: Space, query: Query, stale: Iterable[Worded]) -> list[Slot]:
    """Where another value can have taken a stale fact's place, unless the query is about something else."""
    asked = set(content_words(query.text))
    slots = []
    for fact, claim in stale:
        topic = asked - set(content_words(claim.subject))
        if fact.cardinality != Cardinality.MANY and (not topic or topic.intersection(content_words(claim.wording))):
            slots.append(_slot(space, fact))
    return slots
