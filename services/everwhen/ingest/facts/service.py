"""The RPCs of `FactService`."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from sqlalchemy import Connection

from everwhen.hosting.api import attribute_rules, conflict_lists, fact_messages, fields, messages
from everwhen.hosting.api.moments import fix_moments, read_moments
from everwhen.hosting.api.paging import Page
from everwhen.hosting.auth.caller import Caller, Role
from everwhen.hosting.rpc.handlers import Service
from everwhen.ingest.facts import editing, fact_replies, fact_requests, history
from everwhen.ingest.facts.editing import Edit, Edited
from everwhen.ingest.facts.fact_replies import Reply, reply_of
from everwhen.ingest.facts.recording import Batch
from everwhen.ingest.writes.committer import Committer
from everwhen.ingest.writes.reading import read_drafts
from everwhen.ingest.writes.transaction import Transaction, find_sources
from everwhen.memory.attributes import Attributes
from everwhen.memory.changes import Change
from everwhen.memory.claims import Draft, attribute_key, text_of
from everwhen.memory.journal import Action
from everwhen.store import changes, defaults, facts, names, spaces
from everwhen.store.lookup import latest_version
from everwhen.store.spaces import Space, SpaceName
from everwhen.understanding.readings import ReadBefore
from everwhen_client.errors import invalid, not_found
from everwhen_client.v1 import core_pb2
from everwhen_client.v1 import facts_pb2 as pb

# Joins the ids of the changes that one call made, so that one call undoes them.
_AND = "+"
_WRITERS_ACTIONS = {
    *(Action.FACT_INVALIDATED, Action.FACT_CORRECTED, Action.FACT_RETRACTED, Action.FACT_REPLACED),
    *(Action.ITEMS_ARCHIVED, Action.ITEMS_RESTORED, Action.FOLLOW_UP_LINKED),
}


class FactService(Service):
    descriptor = pb.DESCRIPTOR.services_by_name["FactService"]

    def __init__(self, committer: Committer) -> None:
        self._committer = committer
        self._database = committer.database

    async def record_facts(self, request: pb.RecordFactsRequest, caller: Caller) -> pb.RecordFactsResponse:
        write = replace(self._committer.write_for(request, caller), bulk=request.bulk)
        fields.at_most(request.claims, "claims", fields.BATCH_ITEMS)
        drafts = [fact_requests.read_draft(claim, f"claims[{n}].") for n, claim in enumerate(request.claims)]
        if request.validate_only or not drafts:
            await self._database.read(_check_sources, write.space, drafts)
            return pb.RecordFactsResponse()

        batch = Batch(drafts, request.once_per_source, self._database.longest_write)
        write = replace(write, expected_bytes=sum(len(text_of(draft).encode()) for draft in drafts))
        readings = await read_drafts(self._database, write.space, drafts, compared=batch.is_compared)
        # A batch that has begun runs to its end, as one transaction would.
        results = await asyncio.shield(
            self._committer.transact_in_parts(write, len(drafts), batch.record_next, fact_replies.results, readings)
        )
        return pb.RecordFactsResponse(results=results, notices=self._committer.pipeline.notices())

    async def query_facts(self, request: pb.QueryFactsRequest, caller: Caller) -> pb.QueryFactsResponse:
        name, page = caller.space(request.space), Page(request, (0, 0, ("", "", "")))
        for field in ("subject", "attribute"):
            if value := getattr(request, field):
                fields.required_text(value, field, fields.NAME_BYTES)
        if page.is_first:
            at = await read_moments(self._database, [name], request)
        else:
            at = await fix_moments(self._database, [name], page.cursor[0], page.cursor[1])
        if not at.spaces:
            return pb.QueryFactsResponse()
        [space] = at.spaces

        def read(connection: Connection) -> pb.QueryFactsResponse:
            words = changes.vocabulary_at(connection, space.id, at.known_at)
            meant = names.keys_meant(connection, space.id, request.subject, at.known_at) if request.subject else None
            attribute = words.attributes.resolve(attribute_key(request.attribute)) if request.attribute else None
            found = facts.page(
                connection,
                space.id,
                subjects=None if meant is None else set(map(words.entities.resolve, meant)),
                attributes=attribute.keys if attribute else None,
                valid_at=at.valid_at,
                known_at=at.known_at,
                after=page.cursor[2],
                limit=page.size + 1,
            )
            more = len(found) > page.size
            return pb.QueryFactsResponse(
                facts=fact_messages.describe(connection, space.id, found[: page.size], at.known_at, at.valid_at),
                next_page_token=page.token((at.known_at, at.valid_at, facts.sort_key(found[-2])) if more else None),
                notices=at.notices,
                records_begin=messages.timestamp(space.created_at),
            )

        return await self._database.read(read)

    async def _space_with(self, request: Any, caller: Caller) -> Space:
        """The space of a request that names a fact."""
        name, fact_id = caller.space(request.space), fields.item_id(request.id)
        if (space := await self._database.read(spaces.find, name)) is None:
            raise not_found("fact", fact_id)
        return space

    async def get_fact(self, request: pb.GetFactRequest, caller: Caller) -> pb.GetFactResponse:
        space = await self._space_with(request, caller)

        def read(connection: Connection) -> core_pb2.Fact:
            latest = latest_version(connection, space.id, request.id)
            for fact in fact_messages.describe(connection, space.id, [latest], facts.NOW):
                return fact
            raise not_found("fact", request.id)

        return pb.GetFactResponse(fact=await self._database.read(read))

    async def get_history(self, request: pb.GetHistoryRequest, caller: Caller) -> pb.GetHistoryResponse:
        page, space = Page(request, 0), await self._space_with(request, caller)
        found, following = await self._database.read(history.page, space, request.id, page.cursor, page.size)
        return pb.GetHistoryResponse(changes=found, next_page_token=page.token(following))

    async def _edit(
        self,
        request: Any,
        caller: Caller,
        make: Callable[[Transaction, Edit], Edited],
        readings: ReadBefore | None = None,
    ) -> pb.FactResult:
        write, edit = self._committer.write_for(request, caller), fact_requests.read_edit(request)

        def apply(tx: Transaction) -> list[Reply]:
            change, verdict = make(tx, edit)
            return [reply_of(tx.writer, change.id if change else "", verdict)]

        return (await self._committer.transact(write, apply, fact_replies.results, readings))[0]

    async def invalidate_fact(self, request: pb.InvalidateFactRequest, caller: Caller) -> pb.InvalidateFactResponse:
        valid_to = fields.instant(request, "valid_to")
        result = await self._edit(request, caller, lambda tx, edit: editing.invalidate(tx, edit, valid_to))
        return pb.InvalidateFactResponse(result=result)

    async def change_fact(self, request: pb.ChangeFactRequest, caller: Caller) -> pb.ChangeFactResponse:
        write, edit = self._committer.write_for(request, caller), fact_requests.read_edit(request)
        given = fact_requests.read_successor(request)
        readings = await read_drafts(self._database, write.space, [given] if given.text else [])

        def apply(tx: Transaction) -> list[Reply]:
            made, verdict = editing.succeed(tx, edit, given)
            return [reply_of(tx.writer, _AND.join(made), verdict)]

        [result] = await self._committer.transact(write, apply, fact_replies.results, readings)
        return pb.ChangeFactResponse(result=result)

    async def correct_fact(self, request: pb.CorrectFactRequest, caller: Caller) -> pb.CorrectFactResponse:
        given = fact_requests.read_correction(request)
        # What has to be read depends on the fact, which a first attempt finds.
        result = await self._edit(request, caller, lambda tx, edit: editing.correct(tx, edit, given), ReadBefore())
        return pb.CorrectFactResponse(result=result)

    async def retract_fact(self, request: pb.RetractFactRequest, caller: Caller) -> pb.RetractFactResponse:
        return pb.RetractFactResponse(result=await self._edit(request, caller, editing.retract))

    async def pin_fact(self, request: pb.PinFactRequest, caller: Caller) -> pb.PinFactResponse:
        return pb.PinFactResponse(result=await self._edit(request, caller, lambda b, e: editing.set_pinned(b, e, True)))

    async def unpin_fact(self, request: pb.UnpinFactRequest, caller: Caller) -> pb.UnpinFactResponse:
        result = await self._edit(request, caller, lambda tx, edit: editing.set_pinned(tx, edit, False))
        return pb.UnpinFactResponse(result=result)

    async def list_conflicts(self, request: pb.ListConflictsRequest, caller: Caller) -> pb.ListConflictsResponse:
        name, page = caller.space(request.space), Page(request, 0)
        if (space := await self._database.read(spaces.find, name)) is None:
            return pb.ListConflictsResponse()
        conflicts, following = await self._database.read(conflict_lists.in_space, space, page.cursor, page.size)
        return pb.ListConflictsResponse(conflicts=conflicts, next_page_token=page.token(following))

    async def _change(self, request: Any, caller: Caller, make: Callable[[Transaction], Change]) -> pb.Change:
        write = self._committer.write_for(request, caller)
        return await self._committer.transact(write, lambda tx: make(tx).recorded_at, history.of_entry)

    async def resolve_conflict(self, request: pb.ResolveConflictRequest, caller: Caller) -> pb.ResolveConflictResponse:
        edit = fact_requests.read_edit(request)
        if bool(request.keep) == request.replace:
            raise invalid("keep", "must name the facts that are true, or else be empty with replace set")
        change = await self._change(request, caller, lambda b: editing.decide(b, edit, request.keep, request.remember))
        return pb.ResolveConflictResponse(change=change)

    async def undo_change(self, request: pb.UndoChangeRequest, caller: Caller) -> pb.UndoChangeResponse:
        target, reason = fields.item_id(request.id), fields.reason(request.reason)

        def undo(tx: Transaction) -> Change:
            for each in reversed(target.split(_AND)):
                change = editing.undo(tx, each, reason)
                undone = changes.by_revisions(tx.connection, tx.space_id, change.body.get("undoes", ()))
                if any(made.action not in _WRITERS_ACTIONS for made in undone.values()):
                    caller.require(Role.REVIEWER, "undoing a pin, a decision, a rule, a merge or a run's change")
            return change

        return pb.UndoChangeResponse(change=await self._change(request, caller, undo))

    async def _relate(self, request: Any, caller: Caller, field: str, *, same: bool) -> pb.Change:
        name = fields.required_text(request.name, "name", fields.NAME_BYTES)
        other = fields.required_text(getattr(request, field), field, fields.NAME_BYTES)
        reason = fields.reason(request.reason)
        return await self._change(request, caller, lambda tx: editing.relate(tx, name, other, reason, same=same))

    async def merge_entities(self, request: pb.MergeEntitiesRequest, caller: Caller) -> pb.MergeEntitiesResponse:
        return pb.MergeEntitiesResponse(change=await self._relate(request, caller, "into", same=True))

    async def split_entities(self, request: pb.SplitEntitiesRequest, caller: Caller) -> pb.SplitEntitiesResponse:
        return pb.SplitEntitiesResponse(change=await self._relate(request, caller, "other", same=False))

    async def set_attribute_rule(
        self, request: pb.SetAttributeRuleRequest, caller: Caller
    ) -> pb.SetAttributeRuleResponse:
        write, reason = self._committer.write_for(request, caller), fields.reason(request.reason)
        amend = attribute_rules.read_amendment(request)

        def apply(tx: Transaction) -> int:
            return editing.set_rule(tx, amend(tx.vocabulary.attributes), reason).revision

        def answer(connection: Connection, space_id: int, revision: int) -> pb.SetAttributeRuleResponse:
            if (change := changes.by_revisions(connection, space_id, [revision]).get(revision)) is None:
                return pb.SetAttributeRuleResponse()
            then, own = changes.vocabulary_at(connection, space_id, change.recorded_at).attributes, change.body["rule"]
            stands = own["key"] in then.rules
            rule = attribute_rules.rule_in_force(then, own["key"]) if stands else attribute_rules.rule_message(own)
            return pb.SetAttributeRuleResponse(rule=rule, change_id=change.id)

        return await self._committer.transact(write, apply, answer)

    async def list_attribute_rules(
        self, request: pb.ListAttributeRulesRequest, caller: Caller
    ) -> pb.ListAttributeRulesResponse:
        name, page = caller.space(request.space), Page(request, "")
        attributes = await self._database.read(_attributes, name)
        keys = sorted(key for key in attributes.rules if key > page.cursor)
        return pb.ListAttributeRulesResponse(
            rules=[attribute_rules.rule_in_force(attributes, key) for key in keys[: page.size]],
            next_page_token=page.token(keys[page.size - 1] if len(keys) > page.size else None),
        )


def _attributes(connection: Connection, name: SpaceName) -> Attributes:
    if (space := spaces.find(connection, name)) and space.revision:
        return changes.vocabulary_at(connection, space.id).attributes
    return Attributes((), defaults.latest(connection, name.tenant).body["rules"])


def _check_sources(connection: Connection, name: SpaceName, drafts: Sequence[Draft]) -> None:
    space = spaces.find(connection, name)
    for number, draft in enumerate(drafts):
        find_sources(connection, space.id if space else None, draft.sources, f"claims[{number}].")
