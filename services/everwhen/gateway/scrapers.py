"""Who may read the metrics of a gateway that runs alone, and so has no database to look in."""

from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager

from everwhen.gateway.backends import Services
from everwhen.hosting.data_folder import OWNER_KEY_PREFIX
from everwhen.hosting.settings import Settings
from everwhen.hosting.telemetry.scraping import Judge
from everwhen_client import access
from everwhen_client.transport import RelayTransport, bearer


@asynccontextmanager
async def judge_through(settings: Settings, addresses: Mapping[str, str]) -> AsyncIterator[Judge]:
    """Ingest says whether it is open, or the key its owner's. It tells no admin whether there are other tenants."""
    services = Services(addresses, settings.client_tls)

    async def judge(token: str | None) -> bool:
        await RelayTransport(services, bearer(token)).run(access.caller())
        return token is None or token.startswith(OWNER_KEY_PREFIX)

    try:
        yield judge
    finally:
        await services.close()
