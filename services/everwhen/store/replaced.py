"""Values that no longer hold: replaced, ended, corrected or retracted."""

from collections.abc import Collection

from sqlalchemy import Connection, bindparam, or_, select

from everwhen.memory.changes import in_force
from everwhen.memory.claims import Claim
from everwhen.memory.facts import Region
from everwhen.store import changes, claims, facts, tables

_VERSIONS = tables.facts.c
_OF_SUBJECT = (
    select(_VERSIONS.head)
    .where(_VERSIONS.space_id == bindparam("space"), _VERSIONS.subject_key == bindparam("subject"))
    .where(or_(_VERSIONS.valid_to.is_not(None), _VERSIONS.recorded_to.is_not(None)))
    # The sum keeps the planner from walking all the space's facts by their end.
    .order_by((_VERSIONS.recorded_from + 0).desc())
    .limit(bindparam("limit"))
)


def among(connection: Connection, space_id: int, heads: Collection[int]) -> list[Claim]:
    """The claims of such values. Not of one that holds again, or whose fact was only absorbed by another."""
    here = connection, space_id
    holding = {head for head, fact in facts.believed(*here, heads, facts.NOW).items() if fact.valid_to is None}
    ended = [c for c in claims.by_revisions(*here, set(heads) - holding).values() if c.value and not c.negated]
    if not ended:
        return []
    naming = in_force(changes.naming(*here, [claim.revision for claim in ended]))
    absorbed = {old for change in naming for old, _ in change.body.get("restates", ())}
    absorbed |= changes.reread_among(*here, [claim.revision for claim in ended])
    vocabulary = changes.vocabulary_at(*here)
    places = {Region(*vocabulary.keys_around(c), c.value_key): c for c in ended if c.revision not in absorbed}

    def holds_again(region: Region) -> bool:
        stated = [key for key, claim in claims.in_region(*here, region).items() if not claim.negated]
        return any(fact.valid_to is None for fact in facts.believed(*here, stated, facts.NOW).values())

    return [claim for region, claim in places.items() if not holds_again(region)]


def of_subject(connection: Connection, space_id: int, subject: str, limit: int) -> list[Claim]:
    """Among the subject's `limit` latest versions of facts that have an end."""
    found = connection.execute(_OF_SUBJECT, {"space": space_id, "subject": subject, "limit": limit}).scalars()
    return among(connection, space_id, set(found))
