"""How the operator's commands reach the database."""

from pathlib import Path
from typing import TypeVar

from everwhen.hosting.settings import load_settings, reveal
from everwhen_client.plans import Plan
from everwhen_client.transport import BlockingTransport

T = TypeVar("T")


def carry_out(plan: Plan[T], data: Path | None, address: str | None) -> T:
    """On the database itself where the settings name one, so that the first key can be made before any server runs."""
    settings = load_settings(data=data, address=address)
    if not address and (not settings.address or settings.is_set("data") or settings.database_url):
        from everwhen.server.administration import administer

        return administer(settings, plan)
    transport = BlockingTransport(settings.address or "", reveal(settings.api_key), 60, 10, settings.client_tls)
    try:
        return transport.run(plan)
    finally:
        transport.close()
