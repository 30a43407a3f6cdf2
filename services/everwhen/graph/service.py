"""The RPCs of `GraphService`."""

from collections.abc import Callable
from typing import Any, TypeVar

from everwhen.graph import answers
from everwhen.graph.reader import GraphReader
from everwhen.hosting.api import fields
from everwhen.hosting.api.moments import Moments, fix_moments, read_moments
from everwhen.hosting.api.paging import Page
from everwhen.hosting.auth.caller import Caller
from everwhen.hosting.rpc.handlers import Service
from everwhen.store.database import Database
from everwhen.store.graph import View
from everwhen_client.errors import NotFoundError, Reason
from everwhen_client.v1 import core_pb2
from everwhen_client.v1 import graph_pb2 as pb

T = TypeVar("T")

_FAN_OUT = 25
_PATH_FAN_OUT = 100


def _name(request: Any, field: str) -> str:
    return fields.required_text(getattr(request, field), field, fields.NAME_BYTES)


class GraphService(Service):
    descriptor = pb.DESCRIPTOR.services_by_name["GraphService"]

    def __init__(self, database: Database) -> None:
        self._database = database

    async def _moments(self, request: Any, caller: Caller) -> Moments:
        return await read_moments(self._database, [caller.space(request.space)], request)

    async def _read(
        self, at: Moments, fan_out: int, answer: Callable[[GraphReader], T], *, links: bool = True
    ) -> T | None:
        """None if the space does not exist."""
        if not at.spaces:
            return None
        view = View(at.spaces[0].id, at.valid_at, at.known_at)
        return await self._database.read(lambda connection: answer(GraphReader(connection, view, fan_out, links=links)))

    async def get_related(self, request: pb.GetRelatedRequest, caller: Caller) -> pb.GetRelatedResponse:
        name, depth = _name(request, "name"), fields.size(request.depth, "depth", default=2, most=4)
        fan_out = fields.size(request.fan_out, "fan_out", default=_FAN_OUT, most=200)
        limit, at = fields.size(request.limit, "limit", default=100), await self._moments(request, caller)
        found = await self._read(at, fan_out, lambda reader: answers.related(reader, name, depth, fan_out, limit))
        response = found or pb.GetRelatedResponse()
        response.notices.extend(at.notices)
        return response

    async def find_path(self, request: pb.FindPathRequest, caller: Caller) -> pb.FindPathResponse:
        start, end = _name(request, "start"), _name(request, "end")
        depth, at = fields.size(request.depth, "depth", default=4, most=6), await self._moments(request, caller)
        found = await self._read(at, _PATH_FAN_OUT, lambda reader: answers.path(reader, start, end, depth))
        response = found or pb.FindPathResponse()
        response.notices.extend(at.notices)
        return response

    async def get_profile(self, request: pb.GetProfileRequest, caller: Caller) -> pb.GetProfileResponse:
        name, limit = _name(request, "name"), fields.size(request.limit, "limit", default=100)
        found = await self._read(await self._moments(request, caller), limit, lambda r: answers.profile(r, name, limit))
        if found is None:
            raise NotFoundError(f"this space knows no entity named {name!r}", Reason.ITEM_NOT_FOUND, {"id": name})
        return found

    async def weigh_facts(self, request: pb.WeighFactsRequest, caller: Caller) -> pb.WeighFactsResponse:
        at = await self._moments(request, caller)
        found = await self._read(at, _FAN_OUT, lambda r: answers.weighed(r, request.query, _FAN_OUT), links=False)
        return pb.WeighFactsResponse(facts=found)

    async def list_merge_proposals(
        self, request: pb.ListMergeProposalsRequest, caller: Caller
    ) -> pb.ListMergeProposalsResponse:
        page, at = Page(request, ("", "")), await fix_moments(self._database, [caller.space(request.space)], None)

        def answer(reader: GraphReader) -> pb.ListMergeProposalsResponse:
            found, partial = answers.proposals(reader)
            ahead = [each for each in found if each[:2] > page.cursor]
            notice = core_pb2.Notice(missing="entities", message="There are too many names for all to be compared.")
            return pb.ListMergeProposalsResponse(
                proposals=[
                    pb.MergeProposal(entity=reader.entity(first), into=reader.entity(second), reason=reason)
                    for first, second, reason in ahead[: page.size]
                ],
                next_page_token=page.token(ahead[page.size - 1][:2] if len(ahead) > page.size else None),
                notices=[notice] if partial else (),
            )

        return await self._read(at, _FAN_OUT, answer, links=False) or pb.ListMergeProposalsResponse()
