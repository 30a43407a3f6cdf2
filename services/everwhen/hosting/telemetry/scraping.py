"""`/metrics`, and who may read it. Its figures cover all tenants, so a tenant's key does only if there is no other."""

import hmac
from collections.abc import Awaitable, Callable, Iterable
from typing import TypeAlias

from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, Metric, generate_latest
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response

from everwhen.hosting.auth.authentication import Authenticator, digest_of
from everwhen.hosting.auth.caller import Role
from everwhen.hosting.auth.local_requests import is_owners_request
from everwhen.hosting.settings import Settings, reveal
from everwhen.hosting.telemetry.gauges import Gauges
from everwhen.hosting.telemetry.meter import Meter
from everwhen.store import monitoring
from everwhen.store.database import Database
from everwhen_client.errors import EverwhenError, UnauthenticatedError

Judge: TypeAlias = Callable[[str | None], Awaitable[bool]]
"""Whether a bearer token, or the owner with none, may read the metrics. An `UnauthenticatedError` if it is nobody's."""

_ADVICE = "send the setting metrics_token, or the owner's key, as `Authorization: Bearer TOKEN`\n"


def judge_by(authenticator: Authenticator, database: Database, settings: Settings) -> Judge:
    async def judge(token: str | None) -> bool:
        caller = await authenticator.caller([("authorization", f"Bearer {token}")] if token else [], lambda: True)
        if caller.role == Role.OPERATOR:
            return True
        if settings.metrics_token or caller.role != Role.ADMIN or caller.spaces:
            return False
        return await database.read(monitoring.is_only_tenant, caller.tenant)

    return judge


class _Snapshot:
    def __init__(self, metrics: Iterable[Metric]) -> None:
        self._metrics = metrics

    def collect(self) -> Iterable[Metric]:
        return self._metrics


class MetricsPage:
    """With a credential it answers under any Host, since a scraper knows the server by its IP address."""

    def __init__(self, settings: Settings, meter: Meter, judge: Judge, gauges: Gauges | None) -> None:
        token = reveal(settings.metrics_token)
        self._token_digest = digest_of(token) if token else b""
        self._may_be_open = settings.is_on_loopback
        self._meter = meter
        self._judge = judge
        self._gauges = gauges

    async def answer(self, request: Request) -> Response:
        try:
            if not await self._admits(request):
                return PlainTextResponse(f"this key does not read the metrics; {_ADVICE}", 403)
        except UnauthenticatedError:
            return PlainTextResponse(_ADVICE, 401, {"WWW-Authenticate": "Bearer"})
        except EverwhenError as error:
            return PlainTextResponse(f"no key can be checked at present ({error.code}); metrics_token works\n", 503)
        gauges = await self._gauges.read() if self._gauges else []
        page = generate_latest(_Snapshot([*self._meter.registry.collect(), *gauges]))
        return Response(page, headers={"Content-Type": CONTENT_TYPE_PLAIN_0_0_4, "Cache-Control": "no-store"})

    async def _admits(self, request: Request) -> bool:
        given = request.headers.getlist("authorization")
        if not given and self._may_be_open and is_owners_request(request):
            return await self._judge(None)
        scheme, _, token = (given[0] if len(given) == 1 else "").partition(" ")
        if scheme.lower() != "bearer" or not (token := token.strip()) or not (token.isascii() and token.isprintable()):
            raise UnauthenticatedError("one bearer token is needed")
        return hmac.compare_digest(digest_of(token), self._token_digest) or await self._judge(token)
