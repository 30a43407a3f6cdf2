"""From a request to its scope, and the checks that it must pass. Only reads."""

from dataclasses import dataclass

from sqlalchemy import Connection

from everwhen.ingest.erasure.by_subject import Search
from everwhen.ingest.erasure.doubts import add_doubts
from everwhen.ingest.erasure.entity import Entity
from everwhen.ingest.erasure.everything import take_everything
from everwhen.ingest.erasure.policies import take_policies
from everwhen.ingest.erasure.protected import mark_protected
from everwhen.ingest.erasure.similar import add_similar
from everwhen.ingest.erasure.turns import Turns
from everwhen.memory import retention
from everwhen.memory.ids import Prefix
from everwhen.memory.instants import Instant
from everwhen.store import changes, episodes, receipts, runs
from everwhen.store.erasure import copies, reasons
from everwhen.store.erasure.scope import ASKED, Scope
from everwhen.store.erasure.sources import Sources
from everwhen.store.spaces import Space
from everwhen_client.errors import FailedPreconditionError, Reason, not_found
from everwhen_client.v1 import audit_pb2 as pb


@dataclass(frozen=True)
class Plan:
    """`state` is that of the space when the planning began. While it lasts, the plan holds."""

    scope: Scope
    state: object


def state_of(connection: Connection, space: Space) -> object:
    """Receipts and runs are not journalled. Only an erasure lowers the number of receipts."""
    reported = runs.lines_with_text(connection, space.id)
    return space.uid, space.revision, receipts.count(connection, space.full_name), reported


def plan(connection: Connection, space: Space, request: pb.EraseRequest) -> Plan:
    if space.hold:
        raise FailedPreconditionError("the space is under a legal hold, which refuses erasure", Reason.LEGAL_HOLD)
    state, sources = state_of(connection, space), Sources(connection, space.id, Scope())
    if request.everything:
        take_everything(connection, space, sources)
    else:
        _take_target(connection, space, request, sources)
    mark_protected(connection, space.id, sources.scope)
    return Plan(sources.scope, state)


def _take_target(connection: Connection, space: Space, request: pb.EraseRequest, sources: Sources) -> None:
    scope, ids = sources.scope, dict.fromkeys(filter(None, [request.id, *request.include]))
    scope.chosen = {each for each in ids if ":" in each or each.startswith(Prefix.RECEIPT)}
    items = [each for each in ids if each not in scope.chosen]
    sources.take_items(items)
    if request.conversation:
        said = episodes.ids_in_conversation(connection, space.id, request.conversation)
        sources.take_episodes(said)
        items += said
    scope.reasons |= dict.fromkeys(items, ASKED)
    subject, named, turns = None, {}, Turns(scope)
    if request.subject or any(each.startswith(Prefix.CHANGE) and not each.endswith(":reason") for each in scope.chosen):
        entity = Entity(connection, space.id, request.subject, scope.chosen)
        (search := Search(connection, space, entity, sources)).run()
        scope.subjects, subject, named = entity.keys, entity.subject, search.doubtful_claims
        take_policies(connection, space.id, scope, subject)
        turns = Turns(scope, by_subject=True, is_owner=entity.is_owner)
    evidence = copies.complete(connection, space, sources, subject)
    if subject:
        reasons.take_records(connection, space.id, scope, evidence)
        scope.is_named_in_reason = bool(evidence.naming(request.reason))
    add_doubts(connection, space, scope, evidence, named, turns)
    if not subject:
        add_similar(connection, space, scope)
    if missing := sorted(scope.chosen - scope.parts.keys()):
        raise not_found("line, reason, receipt, merge or rule", missing[0])


def check(connection: Connection, space: Space, scope: Scope, now: Instant) -> None:
    if receipts.any_held(connection, space.full_name, scope.receipts):
        message = "it would change the receipt of a search that included a space under a legal hold"
        raise FailedPreconditionError(message, Reason.LEGAL_HOLD)
    since = retention.protected_from(changes.policy_of(connection, space.id) or retention.DEFAULT, now)
    if since is not None and copies.changed_after(connection, space, scope, since, now):
        message = "it would take an item, history or receipt that is within the policy's minimum retention period"
        raise FailedPreconditionError(message, Reason.MINIMUM_RETENTION)
