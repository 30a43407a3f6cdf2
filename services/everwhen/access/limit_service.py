"""The RPCs of `LimitService`."""

import asyncio

from sqlalchemy import Connection

from everwhen.hosting.api import fields
from everwhen.hosting.auth.authentication import TRUSTED_SECONDS
from everwhen.hosting.auth.caller import Caller
from everwhen.hosting.rpc.handlers import Service
from everwhen.store import backlog, limits
from everwhen.store.database import Database
from everwhen_client.v1 import tenants_pb2 as pb


class LimitService(Service):
    descriptor = pb.DESCRIPTOR.services_by_name["LimitService"]

    def __init__(self, database: Database) -> None:
        self._database = database

    async def get_limits(self, request: pb.GetLimitsRequest, caller: Caller) -> pb.GetLimitsResponse:
        tenant = fields.space_name(request.tenant or caller.tenant, "tenant")
        return pb.GetLimitsResponse(tenant_limits=await self._database.read(_described, tenant))

    async def update_limits(self, request: pb.UpdateLimitsRequest, caller: Caller) -> pb.UpdateLimitsResponse:
        tenant = fields.space_name(request.tenant or caller.tenant, "tenant")
        given = {f.name: fields.not_negative(value, f"limits.{f.name}") for f, value in request.limits.ListFields()}

        def write(connection: Connection) -> None:
            limits.replace(connection, tenant, given if request.reset else limits.own(connection, tenant) | given)

        await self._database.write(limits.LOCK, write)
        await asyncio.sleep(TRUSTED_SECONDS)
        return pb.UpdateLimitsResponse(tenant_limits=await self._database.read(_described, tenant))


def _described(connection: Connection, tenant: str) -> pb.TenantLimits:
    return pb.TenantLimits(
        tenant=tenant,
        limits=pb.Limits(**limits.own(connection, tenant)),
        used_stored_bytes=limits.bytes_of_tenant(connection, tenant),
        used_backlog=backlog.count_for_tenant(connection, tenant),
    )
