"""The LLM's answers about conflicts. Each is a change that is aimed at its conflict, and names no claim."""

from collections import defaultdict
from collections.abc import Collection, Mapping

from sqlalchemy import Connection

from everwhen.memory.changes import Change
from everwhen.memory.instants import Instant
from everwhen.store import changes, episodes, item_status

_TRIES = 2
"""A model whose answers about a conflict are unusable is asked this often."""


def withdrawn(connection: Connection, space_id: int, sources: Collection[int]) -> set[int]:
    """Those that have been revised or archived."""
    return {*episodes.ended_among(connection, space_id, sources), *item_status.archived(connection, space_id, sources)}


def _answers(connection: Connection, space_id: int, etags: Mapping[str, str]) -> list[Change]:
    """About the conflicts with these ids and etags, from sources that still count. Oldest first."""
    aimed = (change for change in changes.aimed_at_any(connection, space_id, etags) if "suggestion" in change.body)
    found = [change for change in aimed if change.body["suggestion"]["etag"] == etags[change.target]]
    stale = withdrawn(connection, space_id, {key for each in found for key in each.body["suggestion"]["sources"]})
    return [change for change in found if stale.isdisjoint(change.body["suggestion"]["sources"])]


def standing(connection: Connection, space_id: int, etags: Mapping[str, str], known_at: Instant) -> dict[str, Change]:
    """By conflict. Not one that was undone, or has lost its explanation to an erasure."""
    found = [each for each in _answers(connection, space_id, etags) if each.reason and each.recorded_at <= known_at]
    undone = {undo.target for undo in changes.aimed_at_any(connection, space_id, [change.id for change in found])}
    return {change.target: change for change in found if change.id not in undone}


def answered(connection: Connection, space_id: int, etags: Mapping[str, str], model: str) -> set[str]:
    """The conflicts that are not to be put to this model. What was undone or erased is not asked for again."""
    tries: dict[str, int] = defaultdict(int)
    for change in _answers(connection, space_id, etags):
        body = change.body["suggestion"]
        tries[change.target] += _TRIES if body["usable"] else body["model"] == model
    return {conflict for conflict, count in tries.items() if count >= _TRIES}
