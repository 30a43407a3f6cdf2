"""The RPCs of `TenantService`."""

from collections.abc import Callable
from typing import Any

from sqlalchemy import Connection

from everwhen.hosting.api import attribute_rules, conflict_lists, fields, messages, policies
from everwhen.hosting.api.paging import Page
from everwhen.hosting.auth.caller import Caller
from everwhen.hosting.background import Signal, wait
from everwhen.hosting.rpc.handlers import Service
from everwhen.memory.attributes import Attributes
from everwhen.memory.defaults import BUILT_IN, MOST_RULES, SETTINGS, Defaults
from everwhen.store import defaults
from everwhen.store.database import Database
from everwhen.store.defaults import Version
from everwhen_client.errors import Reason, invalid
from everwhen_client.v1 import tenants_pb2 as pb

_WAIT_SECONDS = 1.0


class TenantService(Service):
    descriptor = pb.DESCRIPTOR.services_by_name["TenantService"]

    def __init__(self, database: Database, changed: Signal, propagated: Signal) -> None:
        """Ingest copies the defaults into the spaces. The signals save a poll where it runs in this process."""
        self._database = database
        self._changed = changed
        self._propagated = propagated

    async def get_defaults(self, request: pb.GetDefaultsRequest, caller: Caller) -> pb.GetDefaultsResponse:
        return pb.GetDefaultsResponse(defaults=_message(await self._database.read(defaults.latest, _tenant(caller))))

    async def update_defaults(self, request: pb.UpdateDefaultsRequest, caller: Caller) -> pb.UpdateDefaultsResponse:
        tenant = _tenant(caller)
        fields.resets(request, ("policy", *SETTINGS))
        given: Any = {name: value for name, value in BUILT_IN.items() if name in request.reset}
        given |= {field.name: value for field, value in request.ListFields() if field.name in SETTINGS}
        given |= {"policy": policies.read(request.policy)} if request.HasField("policy") else {}
        if not given:
            raise invalid("policy", "or receipts, extraction or reset must be set")
        return pb.UpdateDefaultsResponse(defaults=await self._change(request, tenant, caller, lambda old: old | given))

    async def set_default_attribute_rule(
        self, request: pb.SetDefaultAttributeRuleRequest, caller: Caller
    ) -> pb.SetDefaultAttributeRuleResponse:
        tenant, amend = _tenant(caller), attribute_rules.read_amendment(request)

        def change(old: Defaults) -> Defaults:
            rule = amend(Attributes((), own=old["rules"]))
            rules = Attributes((), own=[*old["rules"], rule]).rules
            if len(rules) > MOST_RULES:
                raise invalid("attribute", f"would be one too many: the defaults can have {MOST_RULES} rules")
            return old | {"rules": [rules[key] for key in sorted(rules)]}

        return pb.SetDefaultAttributeRuleResponse(defaults=await self._change(request, tenant, caller, change))

    async def _change(
        self, request: Any, tenant: str, caller: Caller, change: Callable[[Defaults], Defaults]
    ) -> pb.Defaults:
        identity, reason = fields.request(request, request.request_id), fields.reason(request.reason)

        def write(connection: Connection) -> Version:
            if identity.id and (earlier := defaults.by_request(connection, tenant, identity.id)):
                if earlier.request_digest != identity.digest:
                    raise invalid("request_id", "was already used for a different request", Reason.REQUEST_ID_REUSED)
                return earlier
            old, now = defaults.latest(connection, tenant), self._database.clock()
            new = Version(old.version + 1, change(old.body), caller.actor, reason, now, identity.id, identity.digest)
            defaults.add(connection, tenant, new)
            return new

        made = await self._database.write(defaults.lock_of(tenant), write)
        self._changed.fire()
        return _message(made)

    async def settle_defaults(self, request: pb.SettleDefaultsRequest, caller: Caller) -> pb.SettleDefaultsResponse:
        tenant, finished = _tenant(caller), self._propagated.next()
        fields.not_negative(request.version, "version")
        latest = (await self._database.read(defaults.latest, tenant)).version
        version = min(request.version or latest, latest)
        if pending := await self._database.read(defaults.count_behind, tenant, version):
            await wait(finished, _WAIT_SECONDS)
            pending = await self._database.read(defaults.count_behind, tenant, version)
        return pb.SettleDefaultsResponse(pending=pending)

    async def list_tenant_conflicts(
        self, request: pb.ListTenantConflictsRequest, caller: Caller
    ) -> pb.ListTenantConflictsResponse:
        page = Page(request, ("", 0))
        found, following = await self._database.read(conflict_lists.across_spaces, caller, page.cursor, page.size)
        return pb.ListTenantConflictsResponse(conflicts=found, next_page_token=page.token(following))


def _tenant(caller: Caller) -> str:
    caller.require_all_spaces("managing defaults")
    return caller.tenant


def _message(made: Version) -> pb.Defaults:
    policy = made.body["policy"]
    return pb.Defaults(
        version=made.version,
        policy=policies.message(policy) if policy else None,
        rules=map(attribute_rules.rule_message, made.body["rules"]),
        receipts=made.body["receipts"],
        extraction=made.body["extraction"],
        actor=made.actor,
        reason=made.reason,
        recorded_at=messages.timestamp(made.recorded_at if made.version else None),
    )
