"""Edits, decisions, rules, settings and erasures."""

from collections.abc import Collection
from enum import StrEnum

from sqlalchemy import ColumnElement, Connection, bindparam, insert, select

from everwhen.memory import changes as rules
from everwhen.memory import defaults
from everwhen.memory.changes import Body, Change
from everwhen.memory.instants import LATEST, Instant
from everwhen.memory.journal import Action
from everwhen.memory.retention import Policy
from everwhen.memory.vocabulary import Vocabulary
from everwhen.store.rows import KEYS, Journalled, for_keys, row_of
from everwhen.store.tables import changes, named_claims


class Topic(StrEnum):
    NONE = ""
    RULE = "rule"
    ERASURE = "erasure"
    SETTING = "setting"
    POLICY = "policy"


def topic_of(body: Body) -> Topic:
    """The undoing of a rule has the topic of the rule, which its own body does not tell."""
    if "rule" in body or "entities" in body:
        return Topic.RULE
    if "erasure" in body:
        return Topic.ERASURE
    if "policy" in body:
        return Topic.POLICY
    return Topic.SETTING if body.keys() & {"hold", "receipts", "extraction", "resets"} else Topic.NONE


_ROWS = Journalled(changes, Change)
by_revisions, between = _ROWS.by_revisions, _ROWS.between
_ALL = _ROWS.all
_ON_TOPIC = _ALL.where(changes.c.topic == bindparam("topic"), changes.c.revision > bindparam("after"))
_NAMING = select(named_claims.c.claim, named_claims.c.change).where(
    named_claims.c.space_id == bindparam("space"), named_claims.c.claim.in_(KEYS)
)


def add(connection: Connection, space_id: int, change: Change, topic: Topic) -> None:
    connection.execute(insert(changes), row_of(change, space_id) | {"topic": topic.value})
    if named := rules.named_claims(change.body):
        rows = [{"space_id": space_id, "claim": claim, "change": change.revision} for claim in named]
        connection.execute(insert(named_claims), rows)


def _where(connection: Connection, space_id: int, condition: ColumnElement[bool]) -> list[Change]:
    rows = connection.execute(_ALL.where(condition), {"space": space_id})
    return sorted((Change(*row) for row in rows), key=lambda change: change.revision)


def by_id(connection: Connection, space_id: int, change_id: str) -> Change | None:
    return next(iter(_where(connection, space_id, changes.c.id == change_id)), None)


def aimed_at(connection: Connection, space_id: int, target: str) -> list[Change]:
    return _where(connection, space_id, changes.c.target == target)


def aimed_at_any(connection: Connection, space_id: int, targets: Collection[str]) -> list[Change]:
    rows = for_keys(connection, _ALL.where(changes.c.target.in_(KEYS)), targets, space=space_id)
    return sorted((Change(*row) for row in rows), key=lambda change: change.revision)


def of_actions(connection: Connection, space_id: int, actions: Collection[str]) -> list[Change]:
    return _where(connection, space_id, changes.c.action.in_(list(map(str, actions))))


def with_reasons(connection: Connection, space_id: int) -> list[Change]:
    return _where(connection, space_id, changes.c.reason != "")


def topics_between(connection: Connection, space_id: int, first: int, last: int) -> dict[int, str]:
    query = select(changes.c.revision, changes.c.topic).where(changes.c.space_id == space_id)
    return dict(connection.execute(query.where(changes.c.revision.between(first, last))).all())


def on_topic(connection: Connection, space_id: int, topic: Topic, after: int = 0) -> list[Change]:
    rows = connection.execute(_ON_TOPIC, {"space": space_id, "topic": topic.value, "after": after})
    return sorted((Change(*row) for row in rows), key=lambda change: change.revision)


def vocabulary_at(connection: Connection, space_id: int, known_at: Instant = LATEST) -> Vocabulary:
    return Vocabulary(
        [change for change in on_topic(connection, space_id, Topic.RULE) if change.recorded_at <= known_at]
    )


def policy_of(connection: Connection, space_id: int) -> Policy | None:
    """The space's own retention policy or else the one that it has inherited, if it has either."""
    made = on_topic(connection, space_id, Topic.POLICY)
    return defaults.policy_in(made, inherited=False) or defaults.policy_in(made, inherited=True)


def settings_of(connection: Connection, space_id: int) -> dict[str, bool]:
    """What the space's columns of these names must hold."""
    return defaults.settings_of(on_topic(connection, space_id, Topic.SETTING))


def has_settings_after(connection: Connection, space_id: int, revision: int) -> bool:
    return any(on_topic(connection, space_id, topic, revision) for topic in (Topic.SETTING, Topic.POLICY))


def namings(connection: Connection, space_id: int, claims: Collection[int]) -> set[tuple[int, int]]:
    """Pairs of one of these claims and a change that names it."""
    return {(row.claim, row.change) for row in for_keys(connection, _NAMING, claims, space=space_id)}


def naming(connection: Connection, space_id: int, claims: Collection[int]) -> list[Change]:
    revisions = {change for _, change in namings(connection, space_id, claims)}
    return list(by_revisions(connection, space_id, revisions).values())


def reread_among(connection: Connection, space_id: int, claims: Collection[int]) -> set[int]:
    """Those that the rules had made of a turn, and that were withdrawn when the LLM read it."""
    rereadings = (each for each in naming(connection, space_id, claims) if each.action == Action.TURNS_REREAD)
    return {claim for change in rereadings for claim in change.body["withdraws"]}
