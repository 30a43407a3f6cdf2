"""A transport for the gateway and the worker, whose address may stand for several replicas."""

from typing import Any

from google.protobuf.message import Message

from everwhen.hosting.routing.replicas import Replicas
from everwhen_client.tls import Tls
from everwhen_client.transport import AsyncTransport


class RoutedTransport(AsyncTransport):
    """For unary calls. It pauses and tries again only when every replica has failed."""

    def __init__(self, address: str, timeout: float, retry_seconds: float, tls: Tls | None) -> None:
        super().__init__(address, None, timeout, retry_seconds, tls)
        self.replicas = Replicas(address, tls)

    def _callable(self, request: Message) -> Any:
        return self.replicas.call

    async def close(self) -> None:
        await self.replicas.close()
