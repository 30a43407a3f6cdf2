"""The reasons that claims and changes lose, because they may repeat what is erased."""

from collections import defaultdict

from sqlalchemy import Connection

from everwhen.memory.changes import Change
from everwhen.memory.claims import Claim
from everwhen.memory.facts import Region
from everwhen.memory.journal import Action
from everwhen.naming import Finding
from everwhen.store import changes, claims
from everwhen.store.erasure.evidence import Evidence, surest
from everwhen.store.erasure.scope import ASKED, Entry, Scope, Sort

KEPT_FOR_EVER = (Action.ERASED, Action.SPACE_UPDATED, Action.POLICY_SET)


def reasoned(connection: Connection, space_id: int) -> list[Claim | Change]:
    """The rows with a reason that an erasure may take."""
    made = (change for change in changes.with_reasons(connection, space_id) if change.action not in KEPT_FOR_EVER)
    return [*claims.with_reasons(connection, space_id), *made]


def entry_of(row: Claim | Change, why: str) -> Entry:
    return Entry(f"{row.id}:reason", Sort.REASON, row.reason, why)


def doubt_of_record(change: Change) -> Entry:
    why = "It names the subject, but is the record of an erasure or a setting. Include it in an erasure of the subject."
    return entry_of(change, why)


def take_records(connection: Connection, space_id: int, scope: Scope, evidence: Evidence) -> None:
    """Why something was erased or held stays on record, unless it names the subject and the caller gives it up."""
    for change in changes.of_actions(connection, space_id, KEPT_FOR_EVER):
        if change.revision in scope.changes or not evidence.naming(change.reason):
            continue
        if scope.weigh(doubt_of_record(change), is_doubtful=True):
            scope.blanked.add(change.revision)


def take_suggestions(connection: Connection, space_id: int, scope: Scope) -> None:
    """A suggestion goes whole with anything that the LLM was shown for it."""
    gone = scope.gone
    for change in changes.of_actions(connection, space_id, [Action.DECISION_SUGGESTED]):
        if gone.intersection(change.body["suggestion"]["sources"]):
            scope.changes.add(change.revision)
            if change.reason:
                scope.weigh(entry_of(change, "The LLM wrote this suggestion from an erased item."), is_doubtful=False)


def take_reasons(connection: Connection, space_id: int, scope: Scope, evidence: Evidence) -> None:
    here, said = (connection, space_id), {version.id for version in scope.episodes.values()}
    rows = [row for row in reasoned(*here) if row.revision not in scope.claims and row.revision not in scope.changes]
    if not rows:
        return
    given_for = {citation.claim for citation in claims.citing(*here, scope.episodes)}
    given_for |= {change for _, change in changes.namings(*here, scope.claims)}
    values = _values_beside(*here, scope)
    for row in rows:
        if row.revision in given_for or (isinstance(row, Change) and said.intersection(row.body.get("sources", ()))):
            found, why = Finding(), "It was given for an erased item, and may quote it."
        else:
            in_slot = (
                evidence.originals.find_in_slot(row.reason, values[row.revision]) if row.revision in values else None
            )
            if not (either := surest(evidence.find(row.reason, row.recorded_at), in_slot)):
                if f"{row.id}:reason" not in scope.chosen:
                    continue
                either = Finding(ASKED)
            found, why = either, either.doubt or "It names or repeats what is erased."
        if scope.weigh(entry_of(row, why), is_doubtful=bool(found.doubt)):
            scope.blanked.add(row.revision)


def _values_beside(connection: Connection, space_id: int, scope: Scope) -> dict[int, list[str]]:
    """For each claim and change of a slot, the values that the slot loses."""
    vocabulary, slots = changes.vocabulary_at(connection, space_id), defaultdict(list)
    for claim in (claim for claim in scope.claims.values() if claim.attribute_key and claim.value):
        slots[Region(*vocabulary.keys_around(claim))].append(claim.value)
    found: dict[int, list[str]] = {}
    for region, values in slots.items():
        staying = claims.in_region(connection, space_id, region).keys() - scope.claims.keys()
        naming = (change for _, change in changes.namings(connection, space_id, staying))
        found |= dict.fromkeys([*staying, *naming], values)
    return found
