"""The operator's work on the database itself, for which no server need be running."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any, TypeVar

from google.protobuf.message import Message

from everwhen.access.key_service import AccessService
from everwhen.access.limit_service import LimitService
from everwhen.hosting.auth.caller import LOCAL
from everwhen.hosting.data_folder import DataFolder
from everwhen.hosting.rpc.handlers import method_of
from everwhen.hosting.settings import Settings, reveal
from everwhen.store.database import Database, open_database, sqlite_url
from everwhen_client.plans import Plan
from everwhen_client.transport import Metadata, RelayTransport

T = TypeVar("T")


@asynccontextmanager
async def _opened(settings: Settings) -> AsyncIterator[Database]:
    folder, url = DataFolder(settings.data), reveal(settings.database_url)
    if url is None:
        folder.create()
    database = await open_database(url or sqlite_url(folder.database))
    try:
        yield database
    finally:
        await database.close()


class _Direct:
    def __init__(self, database: Database) -> None:
        self._services = AccessService(database), LimitService(database)

    async def send(self, request: Message, metadata: Metadata) -> Any:
        rpc = request.DESCRIPTOR.name.removesuffix("Request")
        [service] = (each for each in self._services if rpc in each.descriptor.methods_by_name)
        return await method_of(service, rpc)(request, LOCAL)


def administer(settings: Settings, plan: Plan[T]) -> T:
    """Carry out one of the client's plans for keys or limits, as the operator."""

    async def run() -> T:
        async with _opened(settings) as database:
            return await RelayTransport(_Direct(database), None).run(plan)

    return asyncio.run(run())


def migrate(settings: Settings) -> str:
    """Create the tables or bring them up to date. Returns the kind of database."""

    async def run() -> str:
        async with _opened(settings) as database:
            return database.dialect

    return asyncio.run(run())
