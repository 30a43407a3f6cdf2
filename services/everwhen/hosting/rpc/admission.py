"""Which calls a server process takes on. One that is over a limit is refused at once, and waits in no queue."""

import time
from collections import Counter
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager

from google.protobuf.descriptor import MethodDescriptor

from everwhen.hosting.auth.authentication import TRUSTED_SECONDS
from everwhen.hosting.auth.caller import Caller, Role
from everwhen.hosting.settings import Settings
from everwhen.store import limits
from everwhen.store.database import Database
from everwhen.store.limits import Limits
from everwhen_client.errors import Reason, ResourceExhaustedError

_BUSY_SECONDS = 0.1
# The gateway asks this before each MCP request, which would otherwise count twice.
_FREE_OF_RATE = "GetCaller"
# Those who sign in have no tenant yet. With one bucket for them all, anyone could stop every tenant's refreshes.
_UNMETERED = Role.ANYONE, Role.OPERATOR


class TokenBucket:
    """Holds one second's worth of requests, and begins full."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._spent = 0.0
        self._at = clock()

    def take(self, rate: int) -> float:
        """0 if there was a token, and otherwise the seconds until there is one."""
        now = self._clock()
        self._spent, self._at = min(rate, max(0.0, self._spent - (now - self._at) * rate)), now
        if (lacking := self._spent + 1 - rate) > 0:
            return lacking / rate
        self._spent += 1
        return 0.0


class Admission:
    def __init__(self, database: Database, settings: Settings) -> None:
        self._database = database
        self._most_calls = settings.max_calls_in_flight
        self._usual = Limits(*(getattr(settings, f"limit_{name}") for name in Limits._fields))
        self._limits: dict[str, tuple[float, Limits]] = {}
        self._buckets: dict[str, TokenBucket] = {}
        self._in_flight: Counter[tuple[str | None, bool]] = Counter()

    async def limits_of(self, tenant: str) -> Limits:
        """While one call reads them anew, the others go by the old ones, so that a refusal waits for no database."""
        now = time.monotonic()
        if known := self._limits.get(tenant):
            if now < known[0]:
                return known[1]
            self._limits[tenant] = now + TRUSTED_SECONDS, known[1]
        found = self._usual._replace(**await self._database.read(limits.own, tenant))
        self._limits[tenant] = now + TRUSTED_SECONDS, found
        return found

    @asynccontextmanager
    async def place_for(self, caller: Caller, method: MethodDescriptor) -> AsyncIterator[None]:
        """A service's call is part of one that has a place. Streams stay for long, and so are counted apart."""
        if caller.is_service:
            yield
            return
        with self._place(None, method.server_streaming, self._most_calls):
            allowed = await self.limits_of(caller.tenant)
            with self._place(caller.tenant, method.server_streaming, allowed.calls_in_flight):
                if allowed.requests_per_second and caller.role not in _UNMETERED and method.name != _FREE_OF_RATE:
                    self._spend(caller.tenant, allowed.requests_per_second)
                yield

    @contextmanager
    def _place(self, tenant: str | None, is_stream: bool, most: int) -> Iterator[None]:
        """One of the tenant's places, or with None of the process's."""
        if most and self._in_flight[tenant, is_stream] >= most:
            who, what = "tenant" if tenant else "server", "streams" if is_stream else "calls"
            message = f"the {who} is at its limit of {most:,} {what} in flight"
            raise ResourceExhaustedError(message, Reason.OVERLOADED, {"limit": str(most)}, _BUSY_SECONDS)
        self._in_flight[tenant, is_stream] += 1
        try:
            yield
        finally:
            self._in_flight[tenant, is_stream] -= 1

    def _spend(self, tenant: str, rate: int) -> None:
        if seconds := self._buckets.setdefault(tenant, TokenBucket()).take(rate):
            message = f"the tenant is over its limit of requests, which is {rate:,} a second"
            raise ResourceExhaustedError(message, Reason.RATE_LIMITED, {"limit": str(rate)}, seconds)
