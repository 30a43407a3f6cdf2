"""The profiles that a context may hold: the owner's, and those of the entities that the query names."""

from sqlalchemy import Connection

from everwhen.memory.entities import Entities
from everwhen.memory.summaries import Summary
from everwhen.retrieval.query import Query
from everwhen.store import changes, follow_ups, item_status, names, summaries
from everwhen.store.changes import Topic
from everwhen.store.spaces import Space
from everwhen.text.keys import OWNER_KEY
from everwhen.understanding.rules.talk import name_candidates

_MOST_NAMED = 3


def fitting(
    connection: Connection, space: Space, query: Query, *, with_owner: bool
) -> tuple[list[Summary], list[Summary]]:
    """The owner's, if there is one, and the others."""
    if not space.has_summaries or not query.admits_any("summary"):
        return [], []
    here, at = (connection, space.id), query.at
    rules = [change for change in changes.on_topic(*here, Topic.RULE) if change.recorded_at <= at.known_at]
    entities, families = Entities(rules), name_candidates(query.text)
    # Longer names first: "Nuria Ferrer" says more than "Nuria".
    named = [*(each.key for each in names.of_families(*here, families, at.known_at)), *families]
    owner = entities.resolve(OWNER_KEY)
    wanted = dict.fromkeys(
        [owner] * with_owner + [entities.resolve(key) for key in sorted(named, key=len, reverse=True)]
    )
    found = summaries.profiles(*here, [key for each in wanted for key in entities.keys_of(each)], at.known_at)
    archived = item_status.archived(*here, [each.revision for each in found], at.known_at)
    challenged = follow_ups.challenged(*here, {key for each in found for key in each.sources}, at.known_at, at.valid_at)

    def fits(profile: Summary) -> bool:
        merged = Entities(change for change in rules if change.recorded_at < profile.recorded_from)
        is_whole = set(merged.keys_of(profile.about)) <= set(entities.keys_of(profile.about))
        is_sound = profile.revision not in archived and challenged.isdisjoint(profile.sources)
        return is_whole and is_sound and profile.occurred_at <= at.valid_at

    latest = {entities.resolve(each.about): each for each in found if fits(each)}
    own = [latest.pop(owner)] if with_owner and owner in latest else []
    return own, [latest[key] for key in wanted if key in latest][:_MOST_NAMED]
